//! MCP connections, and which of their tools the user holds to be safe.

use std::collections::BTreeMap;

use rowmill_llm::Secret;
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::Engine;
use crate::mcp::{McpConnection, McpTool, Session, StoredConnection, ToolResult};
use crate::models::secrets;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, TS)]
pub struct McpEntry {
    #[serde(flatten)]
    pub connection: McpConnection,
    /// Its command line, or its address.
    pub place: String,
    pub tools: Vec<McpTool>,
}

impl From<StoredConnection> for McpEntry {
    fn from(StoredConnection { about, tools, .. }: StoredConnection) -> McpEntry {
        McpEntry { place: about.server.describe(), connection: about, tools }
    }
}

impl Engine {
    /// With their tools as last listed. It starts no program.
    pub fn mcp_connections(&self) -> Result<Vec<McpEntry>> {
        Ok(self.store().connections()?.into_iter().map(McpEntry::from).collect())
    }

    pub fn mcp_connection(&self, name: &str) -> Result<McpEntry> {
        self.store().connection(name).map(McpEntry::from)
    }

    /// Connects, lists the tools, and only then adds or changes the connection.
    ///
    /// A secret that is not `entered` keeps its value, and an unchanged tool its mark, unless the server is another.
    pub async fn save_mcp_connection(
        &self,
        about: McpConnection,
        mut entered: BTreeMap<String, Secret>,
    ) -> Result<McpEntry> {
        about.validate(&self.store().known_keys()?).map_err(|fault| Error::Refused(fault.to_owned()))?;
        let old = self.store().connections()?.into_iter().find(|old| old.about.name == about.name);
        let same = old.as_ref().filter(|old| old.about.server == about.server);
        let mut keychain_entries = same.map(|old| old.keychain_entries.clone()).unwrap_or_default();
        let is_kept = |name: &String| about.secrets.iter().any(|it| it.name == *name && it.variable.is_none());
        keychain_entries.retain(|name, _| is_kept(name));
        entered.retain(|name, _| is_kept(name));

        let values = about.open_secrets(&entered, &keychain_entries).await.map_err(Error::Refused)?;
        let session = Session::open(&about, &values).await.map_err(Error::Failed)?;
        let listed = session.tools().await;
        session.close().await;
        let mut tools = listed.map_err(Error::Failed)?;
        for tool in &mut tools {
            tool.is_safe = same.is_some_and(|old| old.tools.contains(&McpTool { is_safe: true, ..tool.clone() }));
        }

        for (name, value) in entered {
            let entry = secrets::add(&format!("{} {name}", about.name), value).await?;
            keychain_entries.insert(name, entry);
        }
        let stored = StoredConnection { about, keychain_entries, tools };
        self.store().save_connection(&stored)?;
        for entry in old.iter().flat_map(|old| old.keychain_entries.values()) {
            if !stored.keychain_entries.values().any(|kept| kept == entry) {
                secrets::discard(entry).await;
            }
        }
        self.sweep_keys().await?;
        Ok(stored.into())
    }

    /// Connects, and lists the tools anew.
    pub async fn test_mcp_connection(&self, name: &str) -> Result<McpEntry> {
        self.save_mcp_connection(self.store().connection(name)?.about, BTreeMap::new()).await
    }

    pub async fn delete_mcp_connection(&self, name: &str) -> Result<()> {
        let stored = self.store().connection(name)?;
        self.store().delete_connection(name)?;
        for entry in stored.keychain_entries.values() {
            secrets::discard(entry).await;
        }
        Ok(())
    }

    /// `id` is `connection/tool`.
    pub fn mark_mcp_tool(&self, id: &str, is_safe: bool) -> Result<()> {
        let tool = self.store().tool(id)?;
        let mut stored = (*tool.connection).clone();
        stored.tools.iter_mut().filter(|it| it.name == tool.about.name).for_each(|it| it.is_safe = is_safe);
        self.store().save_connection(&stored)
    }

    /// A call that the user makes in person, outside any run.
    pub async fn call_mcp_tool(&self, id: &str, arguments: Map<String, Value>) -> Result<ToolResult> {
        let tool = self.store().tool(id)?;
        let session = Session::of_stored(&tool.connection).await.map_err(Error::Failed)?;
        let result = session.call(&tool.about.name, arguments).await;
        session.close().await;
        result.map_err(Error::Failed)
    }
}
