use std::path::{Path, PathBuf};

use rowmill_llm::Usd;
use rusqlite::{OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Store;
use super::sql::{Json, RowExt};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The most that one run may spend. Null is no cap.
    pub cap_usd: Option<Usd>,
    /// The most that all runs and tests may spend in a calendar month. Null is no allowance.
    pub allowance_usd: Option<Usd>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { cap_usd: Some(Usd::dollars(10)), allowance_usd: None }
    }
}

impl Store {
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.setting("budgets")?.unwrap_or_default())
    }

    pub fn save_settings(&self, settings: &Settings) -> Result<()> {
        self.save_setting("budgets", settings)
    }

    /// The folder that the user chose for a built-in model.
    pub fn model_folder(&self, variant: &str) -> Result<Option<PathBuf>> {
        Ok(self.setting(&format!("modelFolder/{variant}"))?.flatten())
    }

    pub fn save_model_folder(&self, variant: &str, folder: Option<&Path>) -> Result<()> {
        self.save_setting(&format!("modelFolder/{variant}"), &folder)
    }

    pub(super) fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.db().query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.json(0)).optional()?)
    }

    pub(super) fn save_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.db().execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", params![name, Json(value)])?;
        Ok(())
    }
}
