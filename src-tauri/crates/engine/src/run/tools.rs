//! A node's way to MCP tools. It applies test mode and the journal to each call.

use serde_json::{Map, Value};

use super::effect::Outcome;
use super::{Context, Errand, Halt, Unanswered};
use crate::journal::{Key, Standing};
use crate::mcp::{Sessions, Tool, ToolResult};
use crate::web::excerpt;

impl Outcome for ToolResult {
    fn doubt(&self) -> String {
        "The tool's result is in doubt.".to_owned()
    }
}

impl Context {
    /// What `tool` gives for `arguments`, from the journal where that may answer, and else from its server.
    ///
    /// A server that cannot be reached pauses the run.
    pub async fn call_tool(
        &self,
        tool: &Tool,
        arguments: Map<String, Value>,
        errand: Errand,
    ) -> Result<ToolResult, Unanswered> {
        let changes = !tool.about.is_safe;
        let deed = self.deed(errand, Key::of(&(tool.id(), &arguments)), changes)?;
        if let Some(effect) = self.recall(&deed).await? {
            return effect.replay();
        }
        let run = self.doer(&deed)?;
        if changes && !self.run.course.has_effects() {
            self.note_if_room(format!(
                "Would call {} with {}",
                tool.id(),
                excerpt(&Value::from(arguments).to_string())
            ));
            // It is recorded so that a preview can follow the test's steps.
            return self.perform(run, &deed, async { (Standing::Void, Ok(ToolResult::Withheld)) }).await?.replay();
        }
        let session =
            self.control().unless_halted(self.sessions().of(&tool.connection)).await?.map_err(Halt::Paused)?;
        let call = async {
            let outcome = session.call(&tool.about.name, arguments).await;
            let standing = match outcome {
                Ok(_) => Standing::Done,
                Err(_) if changes => Standing::Unknown,
                Err(_) => Standing::Void,
            };
            (standing, outcome)
        };
        self.perform(run, &deed, call).await?.replay()
    }

    /// A called workflow shares its caller's.
    fn sessions(&self) -> &Sessions {
        self.run.caller.as_ref().map_or(&self.run.sessions, |caller| caller.cx.sessions())
    }
}
