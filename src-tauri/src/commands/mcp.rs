//! MCP connections. A secret's value comes in through these commands, and never goes out.

use std::collections::BTreeMap;

use rowmill_engine::{McpConnection, McpEntry};
use tauri::command;

use super::settings::secret as typed;
use super::{Answer, Shared, answer, aside};

#[command]
pub async fn list_mcp_connections(engine: Shared<'_>) -> Answer<Vec<McpEntry>> {
    aside(engine, |engine| engine.mcp_connections()).await
}

#[command]
pub async fn save_mcp_connection(
    engine: Shared<'_>,
    connection: McpConnection,
    values: BTreeMap<String, String>,
) -> Answer<McpEntry> {
    let entered = values.into_iter().filter_map(|(name, value)| Some((name, typed(Some(value))?)));
    answer(engine.save_mcp_connection(connection, entered.collect()).await)
}

#[command]
pub async fn test_mcp_connection(engine: Shared<'_>, name: String) -> Answer<McpEntry> {
    answer(engine.test_mcp_connection(&name).await)
}

#[command]
pub async fn mark_mcp_tool(engine: Shared<'_>, tool: String, is_safe: bool) -> Answer<()> {
    aside(engine, move |engine| engine.mark_mcp_tool(&tool, is_safe)).await
}

#[command]
pub async fn delete_mcp_connection(engine: Shared<'_>, name: String) -> Answer<()> {
    answer(engine.delete_mcp_connection(&name).await)
}
