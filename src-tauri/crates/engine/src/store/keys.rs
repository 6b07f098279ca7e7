//! Keeping the library's own keys out of the workflows in it.

use rowmill_llm::Secret;
use rusqlite::params;
use serde_json::Value;

use super::Store;
use super::sql::{self, Json, RowExt};
use crate::Result;
use crate::keys::REMOVED;
use crate::models::{KeySource, secrets};

/// A shorter one is a placeholder such as "none", and cannot be told from ordinary text.
const MIN_LENGTH: usize = 8;
const DOCUMENTS: [(&str, &str); 5] = [
    ("workflows", "document"),
    ("versions", "document"),
    ("runs", "frozen"),
    ("triggers", "frozen"),
    ("presets", "config"),
];

impl Store {
    /// The keychain's entries for the library's providers, secrets and MCP connections.
    pub fn keychain_entries(&self) -> Result<Vec<String>> {
        let of_providers = self.providers()?.into_iter().map(|stored| stored.keychain_entry);
        let of_secrets = self.secrets()?.into_iter().map(|stored| stored.keychain_entry);
        let of_connections = self.connections()?.into_iter().flat_map(|stored| stored.keychain_entries.into_values());
        Ok(of_providers.chain(of_secrets).flatten().chain(of_connections).collect())
    }

    /// Those in the environment, and those that this process has had from the keychain, which it leaves alone.
    pub fn known_keys(&self) -> Result<Vec<Secret>> {
        let of_providers = self.providers()?.into_iter().filter_map(|stored| match stored.provider.key {
            KeySource::Env { name } => Some(name),
            KeySource::Keychain | KeySource::None => None,
        });
        let variables = of_providers.chain(self.secrets()?.into_iter().filter_map(|stored| stored.about.variable));
        let of_connections = self.connections()?.into_iter().flat_map(|stored| stored.about.secrets);
        let variables = variables.chain(of_connections.filter_map(|secret| secret.variable));
        let seen = self.keychain_entries()?.into_iter().filter_map(|entry| secrets::seen(&entry));
        let keys = variables.filter_map(|name| secrets::from_environment(&name).ok()).chain(seen);
        Ok(keys.filter(|key| key.expose().len() >= MIN_LENGTH).collect())
    }

    /// Takes the known keys out of all that was saved before they were known.
    pub fn sweep_keys(&self) -> Result<()> {
        let (mut known, mut swept) = (self.known_keys()?, self.swept.lock());
        known.retain(|key| !swept.contains(key));
        if known.is_empty() {
            return Ok(());
        }
        let (mut db, mut is_changed) = (self.connect()?, false);
        for (key, (table, column)) in known.iter().flat_map(|key| DOCUMENTS.map(|at| (key.expose(), at))) {
            let (transaction, quoted) = (db.transaction()?, Value::from(key).to_string());
            let query = format!("SELECT rowid, {column} FROM {table} WHERE instr({column}, ?)");
            let holders: Vec<(i64, Value)> =
                sql::all(&transaction, &query, [&quoted[1..quoted.len() - 1]], |row| Ok((row.get(0)?, row.json(1)?)))?;
            for (row, mut json) in holders {
                remove(key, &mut json);
                transaction
                    .execute(&format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), params![Json(json), row])?;
                is_changed = true;
            }
            transaction.commit()?;
        }
        swept.extend(known);
        // Earlier copies of the changed pages would otherwise stay in the file.
        if is_changed { self.compact() } else { Ok(()) }
    }
}

fn remove(key: &str, json: &mut Value) {
    match json {
        Value::String(text) => *text = text.replace(key, REMOVED),
        Value::Array(items) => items.iter_mut().for_each(|item| remove(key, item)),
        Value::Object(entries) => entries.values_mut().for_each(|value| remove(key, value)),
        _ => {}
    }
}
