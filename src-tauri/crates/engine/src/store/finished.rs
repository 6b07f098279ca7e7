use std::collections::HashSet;

use rowmill_table::RowId;

use super::{Store, sql};
use crate::Result;
use crate::run::RunId;

impl Store {
    pub fn finished_keys(&self, place: &str) -> Result<HashSet<RowId>> {
        let keys = sql::all(&self.connect()?, "SELECT key FROM finished_rows WHERE place = ?", [place], |row| {
            row.get::<_, i64>(0)
        })?;
        Ok(keys.into_iter().map(|key| RowId(key.cast_unsigned())).collect())
    }

    /// The keys that runs which are not over have claimed, apart from `own`.
    pub fn claimed_keys(&self, place: &str, own: Option<RunId>) -> Result<HashSet<RowId>> {
        let query = "SELECT key FROM claimed_rows WHERE place = ? AND run IN
                     (SELECT id FROM runs WHERE status IN ('running', 'waiting', 'paused') AND id IS NOT ?)";
        let keys = sql::all(&self.db(), query, (place, own), |row| row.get::<_, i64>(0))?;
        Ok(keys.into_iter().map(|key| RowId(key.cast_unsigned())).collect())
    }

    pub fn claim_keys(&self, place: &str, run: RunId, keys: impl Iterator<Item = RowId>) -> Result<()> {
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        for key in keys {
            transaction.prepare_cached("INSERT OR IGNORE INTO claimed_rows VALUES (?, ?, ?)")?.execute((
                place,
                run,
                key.0.cast_signed(),
            ))?;
        }
        Ok(transaction.commit()?)
    }

    pub fn add_finished_keys(&self, place: &str, mut keys: Vec<RowId>) -> Result<()> {
        keys.sort_unstable_by_key(|key| key.0.cast_signed());
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        for key in keys {
            transaction
                .prepare_cached("INSERT OR IGNORE INTO finished_rows VALUES (?, ?)")?
                .execute((place, key.0.cast_signed()))?;
        }
        Ok(transaction.commit()?)
    }
}
