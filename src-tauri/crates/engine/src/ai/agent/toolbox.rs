//! What a model may call. A name that is not here, or arguments that do not fit, reach nothing.

use jsonschema::Validator;
use serde_json::{Map, Value, json};

use super::Tool;
use crate::ai::answer::{compile, describe};
use crate::ai::conform::Conformer;
use crate::ai::schemas::{list, object, one_of};
use crate::error::unknown;

pub(super) const CALLS: &str = "calls";
const MAX_CALLS_IN_A_STEP: usize = 8;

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

    pub(super) fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.0.iter().map(|(offer, _)| offer)
    }

    pub fn can_act(&self) -> bool {
        self.0.iter().any(|(offer, _)| offer.acts)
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
