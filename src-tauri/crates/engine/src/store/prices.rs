use jiff::Timestamp;
use rowmill_llm::{ListedModel, Price};
use rusqlite::{OptionalExtension, params};

use super::Store;
use super::sql::{Json, RowExt};
use crate::Result;

impl Store {
    /// The published price list, if the user has ever fetched a newer one than came with Rowmill.
    pub fn price_list(&self) -> Result<Option<String>> {
        self.setting("priceList")
    }

    pub fn prices_refreshed_at(&self) -> Result<Option<Timestamp>> {
        self.setting("pricesRefreshedAt")
    }

    pub fn save_price_list(&self, json: &str) -> Result<()> {
        self.save_setting("priceList", &json)?;
        self.save_setting("pricesRefreshedAt", &Timestamp::now())
    }

    /// What the provider's own list of models said, when it was last asked.
    pub fn listed_price(&self, base_url: &str, model: &str) -> Result<Option<Price>> {
        let query = "SELECT price FROM listed_prices WHERE base_url = ? AND model = ?";
        Ok(self.db().query_row(query, [base_url, model], |row| row.json(0)).optional()?)
    }

    pub fn save_listed_prices(&self, base_url: &str, models: &[ListedModel]) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        transaction.execute("DELETE FROM listed_prices WHERE base_url = ?", [base_url])?;
        for (model, price) in models.iter().filter_map(|model| Some((&model.name, model.price?))) {
            transaction.prepare_cached("INSERT OR REPLACE INTO listed_prices VALUES (?, ?, ?)")?.execute(params![
                base_url,
                model,
                Json(price)
            ])?;
        }
        Ok(transaction.commit()?)
    }
}
