//! Where each named secret is kept and may go. Its value is never here.

use rusqlite::params;

use super::Store;
use super::sql::{self, Json, RowExt};
use crate::error::unknown;
use crate::web::StoredSecret;
use crate::{Error, Result};

impl Store {
    pub fn secrets(&self) -> Result<Vec<StoredSecret>> {
        Ok(sql::all(&self.db(), "SELECT config, keychain_entry FROM secrets ORDER BY name", [], |row| {
            Ok(StoredSecret { about: row.json(0)?, keychain_entry: row.get(1)? })
        })?)
    }

    pub fn secret(&self, name: &str) -> Result<StoredSecret> {
        let all = self.secrets()?;
        let found = all.iter().find(|stored| stored.about.name == name).cloned();
        found
            .ok_or_else(|| Error::Refused(unknown("secret", name, all.iter().map(|stored| stored.about.name.as_str()))))
    }

    pub fn save_secret(&self, StoredSecret { about, keychain_entry }: &StoredSecret) -> Result<()> {
        self.db().execute(
            "INSERT OR REPLACE INTO secrets VALUES (?, ?, ?)",
            params![about.name, Json(about), keychain_entry],
        )?;
        Ok(())
    }

    pub fn delete_secret(&self, name: &str) -> Result<()> {
        self.db().execute("DELETE FROM secrets WHERE name = ?", [name])?;
        Ok(())
    }
}
