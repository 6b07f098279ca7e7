//! What has been said and done about one row.

use std::fmt::Write;

use serde_json::Value;

use crate::journal::{Expense, ToolState, ToolUse, TraceEntry, Turn};
use crate::template::as_data;

#[derive(Default)]
pub struct History(pub(super) Vec<TraceEntry>);

impl History {
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.0.iter().filter_map(|entry| if let TraceEntry::Turn(turn) = entry { Some(turn) } else { None })
    }

    pub fn calls(&self) -> impl Iterator<Item = &ToolUse> {
        self.0.iter().filter_map(call_of)
    }

    /// Each role that has answered, with what it said, the latest first.
    pub fn latest(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.turns().rev().filter_map(|turn| Some((turn.role.as_str(), turn.answer.as_ref().ok()?)))
    }

    /// The calls of the latest step that `role` took.
    pub fn latest_calls(&self, role: &str) -> impl Iterator<Item = &ToolUse> {
        let turn = self.0.iter().rposition(|entry| matches!(entry, TraceEntry::Turn(turn) if turn.role == role));
        self.0[turn.map_or(self.0.len(), |turn| turn + 1)..].iter().map_while(call_of)
    }

    pub fn expense(&self) -> Expense {
        self.turns().map(|turn| turn.expense).chain(self.calls().map(|call| call.expense)).sum()
    }
}

fn call_of(entry: &TraceEntry) -> Option<&ToolUse> {
    if let TraceEntry::Call(call) = entry { Some(call) } else { None }
}

/// What a model is told after these entries. It only ever grows at its end, so that providers can cache the rest.
pub(super) fn prompt_after(entries: &[TraceEntry], cue: Option<&str>) -> String {
    let (mut text, mut steps) = (String::new(), 0);
    for entry in entries {
        let written = match entry {
            TraceEntry::Opening { prompt, .. } => write!(text, "{prompt}"),
            TraceEntry::Turn(Turn { role, answer: Ok(said), .. }) => {
                steps += 1;
                write!(text, "\n\nStep {steps}, by the {role}:\n{said}")
            }
            TraceEntry::Call(ToolUse { tool, state, result, .. }) => {
                let heading = match state {
                    ToolState::Refused => "A call was refused".to_owned(),
                    ToolState::Failed => format!("{tool} failed"),
                    _ => format!("{tool} gave"),
                };
                write!(text, "\n\n{heading}:\n{}", as_data(&format!("\n{result}\n")))
            }
            TraceEntry::Turn(_) | TraceEntry::Closing(_) => Ok(()),
        };
        written.expect("a string takes any text");
    }
    text.extend(cue.into_iter().flat_map(|cue| ["\n\n", cue]));
    text
}
