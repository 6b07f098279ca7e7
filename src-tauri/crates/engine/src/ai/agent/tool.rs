//! What a model may call. A name that is not here, or arguments that do not fit, reach nothing.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use jsonschema::Validator;
use rowmill_table::{RowId, Table, counted};
use serde_json::{Map, Value, json};

use super::crew::Crew;
use crate::ai::answer::{compile, describe};
use crate::ai::conform::Conformer;
use crate::ai::schemas::{list, object, one_of};
use crate::ai::survey::Job;
use crate::error::unknown;
use crate::journal::Expense;
use crate::kind::Inputs;
use crate::run::{Context, Errand, Halt, Reuse, Unanswered};

pub(super) const CALLS: &str = "calls";
const MAX_CALLS_IN_A_STEP: usize = 8;
const MAX_ROWS_SHOWN: usize = 50;

#[async_trait]
pub trait Tool: Send + Sync {
    /// `arguments` fit the tool's schema. After a crash it may be called again with the same visit, and must then not
    /// repeat what it has changed.
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback>;
}

/// What a tool is called for.
pub struct Visit<'a> {
    pub cx: &'a Context,
    /// The node's inputs, with only the row that is being worked on and no label.
    pub inputs: &'a Inputs,
    pub row: RowId,
    /// Which of the row's entries it is. A replay gives it the same number.
    pub number: u32,
    /// When it was first made, where the run has waited since.
    pub since: Timestamp,
    pub time_left: Duration,
    pub(super) crew: &'a Crew<'a>,
    pub(super) job: &'a Job,
}

impl Visit<'_> {
    pub fn rows(&self) -> Table {
        self.inputs.main()
    }

    pub fn errand(&self) -> Errand {
        Errand { row: self.id(), step: 0, is_due: true, reuse: Reuse::Never }
    }

    /// Stands for this call among all of the node's.
    pub fn id(&self) -> RowId {
        self.row.derive(self.number.into())
    }
}

pub struct Done {
    /// What the model is told. An action says the same in a test, so that a run can reuse the steps after it.
    pub result: String,
    /// What it changed, or in a test would have, such as `add the tag "vip" to ada in contacts`.
    pub action: Option<String>,
    pub expense: Expense,
}

impl Done {
    pub fn found(result: impl ToString) -> Done {
        Done { result: result.to_string(), action: None, expense: Expense::NOTHING }
    }

    pub fn acted(action: String) -> Done {
        Done { action: Some(action), ..Done::found("Done.") }
    }
}

/// Why a tool gave no result.
pub enum Setback {
    /// The call is outside what was granted. The model is told, as it is of `Failed`, and goes on.
    Refused(String),
    Failed(String),
    /// It would change something, and this is a test.
    NotInATest(String),
    /// The row is left not run, and the call is made again once the person has answered.
    WithAPerson,
    Expired(String),
    Unknown(String),
    Halted(Halt),
}

impl From<String> for Setback {
    fn from(reason: String) -> Setback {
        Setback::Failed(reason)
    }
}

impl From<Halt> for Setback {
    fn from(halt: Halt) -> Setback {
        match halt {
            // What the model asked for must not be able to fail the other rows.
            Halt::Failed(reason) => Setback::Failed(reason),
            halt => Setback::Halted(halt),
        }
    }
}

impl From<crate::Error> for Setback {
    fn from(error: crate::Error) -> Setback {
        Halt::from(error).into()
    }
}

impl Setback {
    /// `call` says what a test has left undone.
    pub fn of(unanswered: Unanswered, call: impl Into<String>) -> Setback {
        match unanswered {
            Unanswered::Failed(reason) => Setback::Failed(reason),
            Unanswered::Unknown(reason) => Setback::Unknown(reason),
            Unanswered::Pending | Unanswered::NotRun => Setback::NotInATest(call.into()),
            Unanswered::Halted(halt) => halt.into(),
        }
    }
}

/// A tool, as a model is told of it.
pub struct Offer {
    pub name: String,
    pub description: String,
    /// The schema of its arguments, which is an object's.
    pub arguments: Value,
    /// Whether it may change anything.
    pub acts: bool,
    pub tool: Box<dyn Tool>,
}

impl Offer {
    pub fn reading(
        name: impl Into<String>,
        description: impl Into<String>,
        arguments: Value,
        tool: impl Tool + 'static,
    ) -> Offer {
        Offer { name: name.into(), description: description.into(), arguments, acts: false, tool: Box::new(tool) }
    }

    pub fn acting(
        name: impl Into<String>,
        description: impl Into<String>,
        arguments: Value,
        tool: impl Tool + 'static,
    ) -> Offer {
        Offer { acts: true, ..Offer::reading(name, description, arguments, tool) }
    }

    /// References lead to the root of a schema, and so would go astray inside that of a step.
    fn can_be_nested(&self) -> bool {
        !self.arguments.to_string().contains("\"$ref\"")
    }
}

#[derive(Default)]
pub struct Toolbox(Vec<(Offer, Validator)>);

impl Toolbox {
    pub fn add(&mut self, mut offer: Offer) -> Result<(), String> {
        if self.0.iter().any(|(other, _)| other.name == offer.name) {
            return Err(format!("{} is listed twice.", offer.name));
        }
        let is_plain = |schema: &&mut Map<String, Value>| {
            schema.contains_key("properties")
                && !["allOf", "anyOf", "oneOf"].iter().any(|key| schema.contains_key(*key))
        };
        if let Some(keywords) = offer.arguments.as_object_mut().filter(is_plain) {
            keywords.entry("additionalProperties").or_insert(false.into());
        }
        let validator = compile(&offer.arguments)?;
        self.0.push((offer, validator));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line for each tool, for a role's instructions.
    pub fn listing(&self) -> String {
        let line = |(offer, _): &(Offer, _)| match offer.can_be_nested() {
            true => format!("- {}: {}", offer.name, offer.description),
            false => {
                format!("- {}: {} Its arguments fit this schema: {}", offer.name, offer.description, offer.arguments)
            }
        };
        self.0.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The property by which a role calls tools.
    pub fn calls(&self) -> (&'static str, Value) {
        let call = |(offer, _): &(Offer, _)| {
            let mut arguments =
                if offer.can_be_nested() { offer.arguments.clone() } else { json!({ "type": "object" }) };
            arguments.as_object_mut().map(|keywords| keywords.shift_remove("$schema"));
            object([("tool", one_of([offer.name.as_str()])), ("arguments", arguments)])
        };
        let mut calls = list(json!({ "anyOf": self.0.iter().map(call).collect::<Vec<_>>() }));
        calls["maxItems"] = MAX_CALLS_IN_A_STEP.into();
        (CALLS, calls)
    }

    /// The tool that a call is for, if it keeps to what was granted.
    pub(super) fn admit(&self, name: &str, arguments: &mut Value) -> Result<&Offer, String> {
        let names = self.0.iter().map(|(offer, _)| offer.name.as_str());
        let (offer, validator) =
            self.0.iter().find(|(offer, _)| offer.name == name).ok_or_else(|| unknown("tool", name, names))?;
        Conformer { root: &offer.arguments, mends_labels: true, has_mended: false }
            .conform(arguments, &offer.arguments);
        validator
            .validate(arguments)
            .map_err(|error| format!("Its arguments are not allowed: {}.", describe(&error)))?;
        Ok(offer)
    }
}

/// The name and the arguments of each call that a step makes.
pub(super) fn calls_in(step: &Value) -> Result<Vec<(String, Value)>, String> {
    let calls = match &step[CALLS] {
        Value::Null => &[][..],
        Value::Array(calls) if calls.len() <= MAX_CALLS_IN_A_STEP => calls,
        _ => return Err(format!("calls must be a list of at most {MAX_CALLS_IN_A_STEP}")),
    };
    let read = |call: &Value| match (call["tool"].as_str(), &call["arguments"]) {
        (Some(tool), Value::Null) => Ok((tool.to_owned(), json!({}))),
        (Some(tool), arguments @ Value::Object(_)) => Ok((tool.to_owned(), arguments.clone())),
        _ => Err("each call must have a tool's name, and an object of arguments".to_owned()),
    };
    calls.iter().map(read).collect()
}

/// The first rows of `table` as a JSON list, with a word on any that are left out. A row that failed or was not run
/// must not pass for a result.
pub fn rows_for_a_model(table: &Table) -> Result<String, String> {
    if let Some(status) = table.statuses().iter().find(|status| !status.is_ok()) {
        return Err(status.failure().map_or("A row was not run.".to_owned(), |failure| failure.reason.clone()));
    }
    let mut json = String::from("[");
    for row in 0..table.len().min(MAX_ROWS_SHOWN) {
        json.push_str(if row > 0 { "," } else { "" });
        table.write_row_json(row, &mut json);
    }
    let rest = (table.len() > MAX_ROWS_SHOWN)
        .then(|| format!("\nThese are the first {MAX_ROWS_SHOWN} of {}.", counted(table.len(), "row")));
    let lack = table.incompleteness().map(|how| format!("\nIt is incomplete: {how}."));
    Ok(json + "]" + &rest.unwrap_or_default() + &lack.unwrap_or_default())
}
