//! IFERROR. minijinja cannot catch an error, so during an attempt each operator and function notes its
//! failure and gives null.

use minijinja::{Environment, State, Value};

use super::Outcome;
use crate::template::guard::{is_null, typed};

pub const BEGIN: &str = "_begin_attempt";
/// Gives a list of the attempt's value, or an empty one if it failed.
pub const END: &str = "_end_attempt";

/// For each attempt that is under way, whether it has failed.
#[derive(Default)]
struct Attempts(Vec<bool>);

pub fn install(env: &mut Environment) {
    env.add_function(BEGIN, |state: &mut State| state.get_or_insert_extension_with(Attempts::default).0.push(false));
    env.add_function(END, |state: &mut State, _begun: Value, value: Value| {
        let has_failed = state.get_extension_mut::<Attempts>().and_then(|attempts| attempts.0.pop()) == Some(true);
        Value::from_iter(Some(value).filter(|value| !has_failed && !is_null(typed(value))))
    });
}

pub fn excused(state: &mut State, outcome: Outcome) -> Outcome {
    outcome.or_else(|error| {
        *state.get_extension_mut::<Attempts>().and_then(|attempts| attempts.0.last_mut()).ok_or(error)? = true;
        Ok(Value::from(()))
    })
}
