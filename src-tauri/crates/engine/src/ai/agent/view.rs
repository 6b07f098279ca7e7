//! A trace, as the editor and the command line show it.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::history::{History, prompt_after};
use super::toolbox::CALLS;
use crate::Result;
use crate::ai::step::AiStep;
use crate::journal::{AttemptView, Expense, Key, Reader, ToolUse, TraceEntry};
use crate::run::RunId;

#[derive(Debug, Clone, Serialize, TS)]
pub struct TraceView {
    pub run: RunId,
    pub node: String,
    /// From 0.
    pub row: usize,
    pub steps: Vec<StepView>,
    /// How it ended. Null while it waits, or where the run was cut short.
    pub ending: Option<String>,
    pub expense: Expense,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct StepView {
    pub role: String,
    pub model: Option<String>,
    /// The role's instructions, where the node is at hand.
    pub system: Option<String>,
    pub prompt: String,
    /// Each thing that it said, by name, less its calls and what it left empty.
    #[ts(type = "Record<string, JsonValue>")]
    pub said: serde_json::Map<String, Value>,
    pub error: Option<String>,
    pub calls: Vec<ToolUse>,
    pub attempts: Vec<AttemptView>,
    pub expense: Expense,
    pub reused: bool,
}

impl TraceView {
    pub(crate) fn read(journal: &Reader, run: RunId, key: Key) -> Result<Option<TraceView>> {
        let history = History(journal.trace_of(run, key)?);
        let Some(TraceEntry::Opening { node, row, .. }) = history.0.first() else { return Ok(None) };
        let (mut steps, mut ending) = (Vec::<StepView>::new(), None);
        for (position, entry) in history.0.iter().enumerate() {
            match entry {
                TraceEntry::Opening { .. } => {}
                TraceEntry::Closing(words) => ending = Some(words.clone()),
                TraceEntry::Call(call) => steps.last_mut().into_iter().for_each(|step| step.calls.push(call.clone())),
                TraceEntry::Turn(turn) => {
                    let mut said = turn.answer.iter().find_map(Value::as_object).cloned().unwrap_or_default();
                    said.retain(|name, value| name != CALLS && !value.is_null() && value != "");
                    steps.push(StepView {
                        role: turn.role.clone(),
                        model: turn.model.clone(),
                        system: None,
                        prompt: prompt_after(&history.0[..position], turn.cue.as_deref()),
                        said,
                        error: turn.answer.clone().err(),
                        calls: Vec::new(),
                        attempts: turn.last_attempt.map(|last| journal.trace(last)).transpose()?.unwrap_or_default(),
                        expense: turn.expense,
                        reused: turn.is_reused,
                    });
                }
            }
        }
        Ok(Some(TraceView { run, node: node.clone(), row: *row, steps, ending, expense: history.expense() }))
    }
}

impl AiStep {
    /// The work on the request with this key, in `run` or else the latest. None for a node that takes no steps.
    pub fn trace(&self, journal: &Reader, run: Option<RunId>, key: Key) -> Result<Option<TraceView>> {
        let Some(conduct) = &self.conduct else { return Ok(None) };
        let Some((run, key)) = journal.work_on(key, run)? else { return Ok(None) };
        let mut trace = TraceView::read(journal, run, key)?;
        for step in trace.iter_mut().flat_map(|trace| &mut trace.steps) {
            let role = conduct.roles.iter().find(|role| role.name == step.role);
            let system = role.and_then(|role| role.question(self, jiff::Timestamp::UNIX_EPOCH).overhead().0);
            step.system = system.map(|text| text.to_string());
        }
        Ok(trace)
    }
}
