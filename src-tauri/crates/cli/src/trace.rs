//! `runs --steps`: what Brains and Agents did.

use rowmill_engine::table::counted;
use rowmill_engine::{Error, Expense, Result, StepView, ToolState, ToolUse, TraceView};
use serde_json::Value;

use crate::print;

/// `--json` has the whole of a longer text, and each prompt.
const SHOWN_CHARS: usize = 300;

pub fn show(traces: &[TraceView], json: bool) -> Result<()> {
    if json {
        print::json(&traces);
    } else if traces.is_empty() {
        return Err(Error::Refused("No Brain or Agent worked on that in this run.".to_owned()));
    } else {
        traces.iter().flat_map(describe).for_each(print::line);
    }
    Ok(())
}

fn describe(TraceView { node, row, steps, ending, expense, .. }: &TraceView) -> Vec<String> {
    let mut lines = vec![format!("{node}, row {}: {} · {}", row + 1, counted(steps.len(), "step"), took(expense))];
    for (number, StepView { role, model, said, error, calls, expense, reused, .. }) in (1..).zip(steps) {
        let taken = if *reused { "reused".to_owned() } else { took(expense) };
        lines.push(format!("  {number}. {role} · {} · {taken}", model.as_deref().unwrap_or("no model")));
        lines.extend(said.iter().map(|(name, value)| format!("     {name}: {}", shown(value))));
        lines.extend(error.iter().map(|error| format!("     {error}")));
        lines.extend(calls.iter().flat_map(describe_call));
    }
    lines.extend([
        format!("  {}", ending.as_deref().map_or("It has not finished.".to_owned(), one_line)),
        String::new(),
    ]);
    lines
}

fn describe_call(ToolUse { tool, arguments, state, result, action, .. }: &ToolUse) -> [String; 2] {
    let state = match state {
        ToolState::Done => "done",
        ToolState::Listed => "listed, not applied",
        ToolState::Refused => "refused",
        ToolState::Failed => "failed",
        ToolState::WithAPerson | ToolState::Waiting => "waiting",
        ToolState::Expired => "expired",
        ToolState::Unknown => "outcome unknown",
    };
    let outcome = action.as_ref().filter(|_| result == "Done." || state != "done").unwrap_or(result);
    [format!("     → {} {}", one_line(tool), shown(arguments)), format!("       {state}: {}", one_line(outcome))]
}

fn took(expense: &Expense) -> String {
    format!("{:.1} s · {}", expense.elapsed_ms as f64 / 1000.0, print::cost(expense.cost_usd))
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| one_line(&value.to_string()), one_line)
}

fn one_line(text: &str) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    let start: String = letters.by_ref().take(SHOWN_CHARS).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
