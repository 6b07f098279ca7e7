//! When an agent is done, and what its row is given.

use indexmap::IndexMap;
use rowmill_table::{RowStatus, Table, counted};
use serde_json::{Map, Value, json};

use super::tools::SET_VARIABLE;
use crate::ai::agent::{History, Policy, Stop};
use crate::check::Scope;
use crate::journal::{ToolState, ToolUse};
use crate::kind::{Inputs, Outputs, ports};
use crate::run::Context;

pub const AGENT: &str = "agent";
/// The column of what each row set.
pub const VARIABLES: &str = "variables";

pub struct Assignment {
    /// Those that it may set.
    variables: Vec<String>,
}

fn makes_calls(step: &Value) -> bool {
    step["calls"].as_array().is_some_and(|calls| !calls.is_empty())
}

pub fn flaw(step: &Value) -> Option<&'static str> {
    let has_answer = step["answer"].as_str().is_some_and(|answer| !answer.trim().is_empty());
    match step.get("response") {
        _ if makes_calls(step) => None,
        _ if !has_answer => Some("it makes no call, and gives no answer"),
        Some(Value::Null) => Some("it gives an answer, and picks no response"),
        _ => None,
    }
}

impl Assignment {
    pub fn new(scope: &mut Scope, variables: &[String]) -> Assignment {
        if !variables.is_empty() {
            let row = Table::of_texts(scope.node().as_str(), variables.iter().map(|name| (name.as_str(), None)));
            scope.predict_port(ports::VARIABLES, &row);
        }
        Assignment { variables: variables.to_vec() }
    }
}

impl Policy for Assignment {
    fn next(&self, history: &History, _: usize) -> Option<&'static str> {
        history.latest().next().is_none_or(|(_, step)| makes_calls(step)).then_some(AGENT)
    }

    fn outcome(&self, history: &History, stop: Stop) -> (Value, String) {
        let listed = |ToolUse { action, state, .. }: &ToolUse| {
            Some(format!("{}{}", if *state == ToolState::Listed { "would " } else { "" }, action.as_ref()?))
        };
        let set = history.calls().filter(|call| call.tool == SET_VARIABLE && call.state == ToolState::Done);
        let set = set.map(|call| {
            (call.arguments["name"].as_str().unwrap_or_default().to_owned(), call.arguments["value"].clone())
        });
        let mut outcome = json!({ "actions": history.calls().filter_map(listed).collect::<Vec<_>>(), VARIABLES: set.collect::<Map<_, _>>() });
        outcome["isUnknown"] = matches!(stop, Stop::Unknown(_)).into();
        let failure = match stop {
            Stop::Finished => {
                let (_, last) = history.latest().next().expect("it finishes by a step");
                (outcome["answer"], outcome["response"]) = (last["answer"].clone(), last["response"].clone());
                outcome["failure"] = "".into();
                let picked = last["response"].as_str().map(|response| format!(", and picked {response}"));
                return (outcome, format!("It answered{}.", picked.unwrap_or_default()));
            }
            Stop::StepLimit => {
                format!("It had no answer after its limit of {}.", counted(history.turns().count(), "step"))
            }
            Stop::TimeLimit => "It had no answer when its time ran out.".to_owned(),
            Stop::Expired(reason) | Stop::Failed(reason) | Stop::Unknown(reason) => reason,
        };
        outcome["failure"] = failure.as_str().into();
        (outcome, failure)
    }

    /// Each variable as the last row to set it left it, or else as it was.
    fn hand_on(&self, table: &Table, cx: &Context, inputs: &Inputs) -> Outputs {
        let Some(column) = table.field(cx.node().as_str(), VARIABLES) else { return Outputs::new() };
        let mut values: IndexMap<_, _> =
            self.variables.iter().map(|name| (name.clone(), variable(name, cx, inputs))).collect();
        for row in 0..table.len() {
            values
                .extend(serde_json::from_str::<IndexMap<String, String>>(column.cell(row).text()).unwrap_or_default());
        }
        let row = Table::of_texts(
            cx.node().as_str(),
            values.iter().map(|(name, value)| (name.as_str(), Some(value.as_str()))),
        );
        let row = if table.has_pending() { row.with_statuses([RowStatus::Pending]) } else { row };
        Outputs::from([(ports::VARIABLES.to_owned(), row)])
    }
}

/// As the nodes before the agent left it. Empty if there is none of that name.
pub fn variable(name: &str, cx: &Context, inputs: &Inputs) -> String {
    let set = inputs.variables().filter_map(|row| row.column(name).filter(|_| !row.is_empty())).last();
    match (set, cx.moment().variables.get(name)) {
        (Some(column), _) => column.cell(0).text().to_owned(),
        (None, Some(Value::String(text))) => text.clone(),
        (None, own) => own.map(Value::to_string).unwrap_or_default(),
    }
}

/// A failure is handled only where there is a wired `fallback` to handle it. A call whose outcome is unknown never is.
pub fn cells(mut outcome: Value, fallback: Option<&str>) -> Result<Value, String> {
    let Some(failure) = outcome["failure"].as_str().filter(|failure| !failure.is_empty()) else { return Ok(outcome) };
    let Some(port) = fallback.filter(|_| outcome["isUnknown"] != true) else {
        let actions = outcome["actions"].as_array().map_or(0, Vec::len);
        let taken = (actions > 0).then(|| format!(" Its trace lists {} before that.", counted(actions, "action")));
        return Err(format!("{failure}{}", taken.unwrap_or_default()));
    };
    outcome["response"] = port.into();
    Ok(outcome)
}
