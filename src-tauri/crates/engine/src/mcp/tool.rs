//! A server's tools, and what they give back.

use std::sync::Arc;

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::StoredConnection;

/// A longer result would not fit in a model's context, and nothing is cut silently.
const MAX_RESULT_BYTES: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct McpTool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    #[ts(type = "Record<string, unknown>")]
    pub arguments: Map<String, Value>,
    /// The server's own word, which allows nothing.
    pub claims_read_only: bool,
    /// The user's word that it changes nothing, so that a test may call it.
    pub is_safe: bool,
}

impl From<rmcp::model::Tool> for McpTool {
    fn from(tool: rmcp::model::Tool) -> McpTool {
        McpTool {
            name: tool.name.into_owned(),
            description: tool.description.unwrap_or_default().into_owned(),
            arguments: Arc::unwrap_or_clone(tool.input_schema),
            claims_read_only: tool.annotations.and_then(|claims| claims.read_only_hint).unwrap_or(false),
            is_safe: false,
        }
    }
}

/// A tool that a node has been checked to have.
#[derive(Debug, Clone)]
pub(crate) struct Tool {
    pub connection: Arc<StoredConnection>,
    pub about: McpTool,
}

impl Tool {
    /// As a workflow names it: `connection/tool`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.connection.about.name, self.about.name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", content = "text", rename_all = "camelCase")]
pub enum ToolResult {
    Answered(String),
    /// The server said that the call went wrong.
    Failed(String),
    /// It was not called, since this is a test and the user has not marked it as safe.
    Withheld,
}

impl ToolResult {
    pub(super) fn of(result: CallToolResult, scrub: impl Fn(String) -> String) -> ToolResult {
        let text = match result.structured_content {
            Some(value) if result.content.is_empty() => value.to_string(),
            _ => result.content.into_iter().map(text_of).collect::<Vec<_>>().join("\n"),
        };
        match result.is_error {
            _ if text.len() > MAX_RESULT_BYTES => ToolResult::Failed(format!(
                "The tool was called, but its result is larger than the limit of {} MB.",
                MAX_RESULT_BYTES / 1_000_000
            )),
            Some(true) => ToolResult::Failed(scrub(text)),
            _ => ToolResult::Answered(scrub(text)),
        }
    }
}

fn text_of(block: ContentBlock) -> String {
    let left_out = |what: &str| format!("[{what}, which is left out]");
    match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::ResourceLink(link) => format!("[A link to {}: {}]", link.name, link.uri),
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => left_out("A file that is not text"),
        },
        ContentBlock::Image(_) => left_out("An image"),
        _ => left_out("Something that is not text"),
    }
}
