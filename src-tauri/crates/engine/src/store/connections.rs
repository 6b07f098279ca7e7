//! MCP connections, with their tools as last listed. No secret's value is here.

use std::sync::Arc;

use rusqlite::params;

use super::Store;
use super::sql::{self, Json, RowExt};
use crate::error::unknown;
use crate::mcp::{StoredConnection, Tool};
use crate::{Error, Result};

impl Store {
    pub(crate) fn connections(&self) -> Result<Vec<StoredConnection>> {
        let query = "SELECT config, keychain_entries, tools FROM mcp_connections ORDER BY name";
        Ok(sql::all(&self.db(), query, [], |row| {
            Ok(StoredConnection { about: row.json(0)?, keychain_entries: row.json(1)?, tools: row.json(2)? })
        })?)
    }

    pub(crate) fn connection(&self, name: &str) -> Result<StoredConnection> {
        let all = self.connections()?;
        let names = all.iter().map(|stored| stored.about.name.as_str());
        let found = all.iter().find(|stored| stored.about.name == name).cloned();
        found.ok_or_else(|| Error::Refused(unknown("MCP connection", name, names)))
    }

    /// `id` is `connection/tool`.
    pub(crate) fn tool(&self, id: &str) -> Result<Tool> {
        let (connection, name) = id
            .split_once('/')
            .ok_or_else(|| Error::Refused(format!("Name the MCP tool \"{id}\" as connection/tool.")))?;
        let connection = Arc::new(self.connection(connection)?);
        let names = connection.tools.iter().map(|tool| tool.name.as_str());
        let about = connection.tools.iter().find(|tool| tool.name == name).cloned();
        Ok(Tool { about: about.ok_or_else(|| Error::Refused(unknown("tool", name, names)))?, connection })
    }

    pub(crate) fn save_connection(&self, stored: &StoredConnection) -> Result<()> {
        let StoredConnection { about, keychain_entries, tools } = stored;
        self.db().execute(
            "INSERT OR REPLACE INTO mcp_connections VALUES (?, ?, ?, ?)",
            params![about.name, Json(about), Json(keychain_entries), Json(tools)],
        )?;
        Ok(())
    }

    pub(crate) fn delete_connection(&self, name: &str) -> Result<()> {
        self.db().execute("DELETE FROM mcp_connections WHERE name = ?", [name])?;
        Ok(())
    }
}
