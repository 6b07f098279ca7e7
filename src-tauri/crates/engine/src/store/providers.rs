use rusqlite::params;

use super::Store;
use super::sql::{self, Json, RowExt};
use crate::error::unknown;
use crate::models::{Preset, StoredProvider};
use crate::{Error, Result};

impl Store {
    /// The default first.
    pub fn providers(&self) -> Result<Vec<StoredProvider>> {
        let query = "SELECT config, keychain_entry FROM providers ORDER BY rank DESC, rowid";
        Ok(sql::all(&self.db(), query, [], |row| {
            Ok(StoredProvider { provider: row.json(0)?, keychain_entry: row.get(1)? })
        })?)
    }

    pub fn provider(&self, name: &str) -> Result<StoredProvider> {
        let all = self.providers()?;
        let found = all.iter().find(|stored| stored.provider.name == name).cloned();
        found.ok_or_else(|| {
            Error::Refused(unknown("provider", name, all.iter().map(|stored| stored.provider.name.as_str())))
        })
    }

    pub fn save_provider(&self, stored: &StoredProvider) -> Result<()> {
        let query = "INSERT INTO providers (name, config, keychain_entry) VALUES (?1, ?2, ?3)
                     ON CONFLICT DO UPDATE SET config = ?2, keychain_entry = ?3";
        self.db().execute(query, params![stored.provider.name, Json(&stored.provider), stored.keychain_entry])?;
        Ok(())
    }

    pub fn make_default_provider(&self, name: &str) -> Result<()> {
        self.db()
            .execute("UPDATE providers SET rank = (SELECT max(rank) + 1 FROM providers) WHERE name = ?", [name])?;
        Ok(())
    }

    pub fn delete_provider(&self, name: &str) -> Result<()> {
        self.db().execute("DELETE FROM providers WHERE name = ?", [name])?;
        Ok(())
    }

    /// The built-in one first.
    pub fn presets(&self) -> Result<Vec<Preset>> {
        let saved = sql::all(&self.db(), "SELECT config FROM presets ORDER BY id", [], |row| row.json(0))?;
        Ok([vec![Preset::default()], saved].concat())
    }

    pub fn preset(&self, id: &str) -> Result<Preset> {
        let all = self.presets()?;
        let found = all.iter().find(|preset| preset.id == id).cloned();
        found.ok_or_else(|| Error::Refused(unknown("agent", id, all.iter().map(|preset| preset.id.as_str()))))
    }

    pub fn save_preset(&self, preset: &Preset) -> Result<()> {
        self.db().execute("INSERT OR REPLACE INTO presets VALUES (?, ?)", params![preset.id, Json(preset)])?;
        Ok(())
    }

    pub fn delete_preset(&self, id: &str) -> Result<()> {
        self.db().execute("DELETE FROM presets WHERE id = ?", [id])?;
        Ok(())
    }
}
