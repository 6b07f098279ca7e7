//! Whose turn it is in a Brain, and when a row needs a human.

use serde_json::{Value, json};

use crate::ai::agent::{History, Policy, Stop};
use crate::journal::{ToolState, ToolUse, Turn};

pub const PLANNER: &str = "planner";
pub const WORKER: &str = "worker";
pub const CRITIC: &str = "critic";
const DONE: &str = "done";

pub struct Deliberation {
    pub has_planner: bool,
    pub has_critic: bool,
}

fn said_by<'a>(history: &'a History, role: &str) -> &'a Value {
    history.latest().find(|(speaker, _)| *speaker == role).map_or(&Value::Null, |(_, said)| said)
}

/// Whether the planner has yet to get what it last asked for, or has said that it will want more.
fn wants_more(history: &History) -> bool {
    let is_enough = said_by(history, PLANNER)["isEnough"] == true;
    history.latest_calls(PLANNER).any(|call| !is_enough || call.state != ToolState::Done)
}

impl Policy for Deliberation {
    /// Planning never takes the steps that the result and its check will need.
    fn next(&self, history: &History, steps_left: usize) -> Option<&'static str> {
        let to_finish = 1 + usize::from(self.has_critic);
        let begin = if self.has_planner && steps_left > to_finish { PLANNER } else { WORKER };
        match history.latest().next() {
            None => Some(begin),
            Some((PLANNER, _)) => Some(if wants_more(history) { begin } else { WORKER }),
            Some((WORKER, _)) => self.has_critic.then_some(CRITIC),
            Some((_, verdict)) => (verdict["approved"] != true && steps_left >= to_finish).then_some(begin),
        }
    }

    fn outcome(&self, history: &History, stop: Stop) -> (Value, String) {
        let (work, verdict) = (said_by(history, WORKER), said_by(history, CRITIC));
        let words = |said: &Value| said.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        let (stop_reason, doubt) = match (stop, words(&work["neededEffect"])) {
            (Stop::Failed(reason) | Stop::Unknown(reason) | Stop::Expired(reason), _) => {
                return (json!({ "failure": reason }), format!("It failed. {reason}"));
            }
            (Stop::TimeLimit, _) => ("timeLimit", Some("Its time ran out.".to_owned())),
            _ if verdict["approved"] == false => {
                let objection = words(&verdict["objection"]).unwrap_or_default();
                ("rejected", Some(format!("The critic rejected it, with no steps left to mend it. {objection}")))
            }
            (_, Some(effect)) => ("neededEffect", Some(format!("It needs something done: {effect}"))),
            (stop, _) if stop == Stop::StepLimit || wants_more(history) => {
                ("stepLimit", Some("Its steps ran out before it had all the evidence.".to_owned()))
            }
            _ => (DONE, None),
        };
        let expense = history.expense();
        let served =
            |(position, turn): (usize, &Turn)| json!({ "step": position + 1, "role": turn.role, "model": turn.model });
        let outcome = json!({
            "result": work["result"],
            "reasoning": doubt.iter().cloned().chain(words(&work["reasoning"])).collect::<Vec<_>>().join(" "),
            "evidence": history.calls().map(evidence).collect::<Vec<_>>(),
            "confidence": work["confidence"],
            "steps": history.turns().count(),
            "stopReason": stop_reason,
            "usage": { "inputTokens": expense.input_tokens, "outputTokens": expense.output_tokens, "costUsd": expense.cost_usd },
            "providerTrace": history.turns().enumerate().map(served).collect::<Vec<_>>(),
        });
        (outcome, doubt.unwrap_or_else(|| format!("It has a result, with a confidence of {}.", work["confidence"])))
    }
}

/// What a capability really gave, whatever any model says of it.
fn evidence(ToolUse { tool, arguments, state, result, .. }: &ToolUse) -> Value {
    let mut entry = json!({ "capability": tool, "arguments": arguments });
    entry[if *state == ToolState::Done { "result" } else { "error" }] =
        serde_json::from_str(result).unwrap_or_else(|_| result.as_str().into());
    entry
}

/// The least confidence is applied only here, so that it can be changed with no step taken again.
pub fn cells(mut outcome: Value, least_confidence: f64) -> Result<Value, String> {
    if let Some(reason) = outcome["failure"].as_str() {
        return Err(reason.to_owned());
    }
    if outcome["stopReason"] == DONE
        && outcome["confidence"].as_f64().is_none_or(|confidence| confidence < least_confidence)
    {
        outcome["stopReason"] = "lowConfidence".into();
    }
    outcome["needsHuman"] = (outcome["stopReason"] != DONE).into();
    Ok(outcome)
}
