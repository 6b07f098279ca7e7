//! The step that asks for edits. It is never on a canvas, and shares the limits, repair and ledger of any AI node.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Edits;
use super::catalogue::INSTRUCTIONS;
use crate::ai::{AiKind, AnswerForm, Brief, Frame, Message, Rejection, about};
use crate::check::Scope;
use crate::kind::About;

/// The column of its one input row, and that of its answer.
pub const MESSAGE: &str = "message";
pub const EDITS: &str = "result";

#[derive(Deserialize, JsonSchema)]
pub struct Drafting {}

impl AiKind for Drafting {
    const ABOUT: About = about("ai.assistant", "Assistant", "Drafts changes to a workflow.", &[]);

    fn brief(self, scope: &mut Scope) -> Option<Brief> {
        let message = scope.template(MESSAGE, &format!("{{{{ rows[0].{MESSAGE} }}}}")).map(Message::Verbatim);
        // Providers' schema modes have no room for an object whose names are open, as a node's settings are.
        let frame = Frame::new(INSTRUCTIONS.as_str(), AnswerForm::Json)
            .read_by(|reply, _| Edits::read(&reply.to_string()).map(|_| None).map_err(Rejection::Malformed));
        Some(Brief::new(message, frame))
    }
}
