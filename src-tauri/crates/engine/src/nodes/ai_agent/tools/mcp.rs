use async_trait::async_trait;
use serde_json::Value;

use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::check::Scope;
use crate::mcp::{self, ToolResult};

pub fn mcp(scope: &mut Scope, id: &str) -> Option<Offer> {
    let tool = scope.tool("", id)?;
    let (about, acts) = (tool.about.clone(), !tool.about.is_safe);
    let description = about.description.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Offer { acts, ..Offer::reading(tool.id(), description, about.arguments.into(), Mcp(tool)) })
}

struct Mcp(mcp::Tool);

#[async_trait]
impl Tool for Mcp {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let (Mcp(tool), arguments) = (self, arguments.as_object().cloned().unwrap_or_default());
        let action = format!("call {}", tool.id());
        match visit.cx.call_tool(tool, arguments, visit.errand()).await.map_err(|why| Setback::of(why, &action))? {
            ToolResult::Answered(text) => {
                Ok(Done { action: (!tool.about.is_safe).then_some(action), ..Done::found(text) })
            }
            ToolResult::Failed(reason) => Err(reason.into()),
            ToolResult::Withheld => Err(Setback::NotInATest(action)),
        }
    }
}
