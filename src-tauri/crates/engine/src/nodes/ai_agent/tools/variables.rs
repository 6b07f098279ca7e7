use async_trait::async_trait;
use serde_json::Value;

use super::argument;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::{object, one_of, text};
use crate::check::Scope;
use crate::nodes::ai_agent::policy::variable;
use crate::nodes::check_names;

pub const SET_VARIABLE: &str = "set_variable";

pub fn set_variable(scope: &mut Scope, names: &[String]) -> Option<Offer> {
    scope.accept("", check_names("variable", 0, names.iter().map(String::as_str)))?;
    let arguments = object([("name", one_of(names.iter().map(String::as_str))), ("value", text(""))]);
    Some(Offer::reading(
        SET_VARIABLE,
        "Sets a variable for the steps of the workflow after this one.",
        arguments,
        SetVariable,
    ))
}

/// The call in the trace is all that there is to it: the node hands the values on once every row is done.
struct SetVariable;

#[async_trait]
impl Tool for SetVariable {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let before = variable(argument(&arguments, "name"), visit.cx, visit.inputs);
        Ok(Done::found(format!("Done. It was {}.", Value::from(before))))
    }
}
