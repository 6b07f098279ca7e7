//! Answers that a person gives. They are held to the same schema and rules as a model's.

use indexmap::IndexMap;
use jsonschema::Validator;
use rowmill_table::{Cell, ColumnType};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use super::Frame;
use super::answer::{RESULT, column_type, compile};
use super::schemas::object;

const REASON: &str = "Set by hand.";
/// The editor holds numbers as doubles, which would silently change a longer one.
const MAX_DIGITS: usize = 15;

/// The one choice that an answer comes down to.
#[derive(Clone)]
pub struct Pick {
    pub field: &'static str,
    pub schema: Value,
    /// The choice, from the value in the field's cell.
    pub of_cell: fn(Value) -> Value,
    /// The node's settings that decide which choice an answer comes to, such as a threshold.
    pub rule: Value,
}

impl Pick {
    pub fn new(field: &'static str, schema: Value) -> Pick {
        Pick { field, schema, of_cell: |value| value, rule: Value::Null }
    }
}

/// What a person can set in a node's answers.
pub struct HandForm {
    properties: Map<String, Value>,
    required: Vec<Value>,
    validator: Validator,
    pick: Option<Pick>,
    is_one_value: bool,
}

impl HandForm {
    pub fn of(frame: &Frame) -> Result<HandForm, String> {
        if frame.is_of_steps {
            return Err(
                "A node that works in steps cannot be corrected or scored. Send its rows to an approval.".to_owned()
            );
        }
        let mut schema = match &frame.pick {
            Some(pick) => object([(pick.field, pick.schema.clone())]),
            None => frame.form.schema_by_field(),
        };
        // A correction may be of a single field.
        let required = std::mem::replace(&mut schema["required"], json!([]));
        Ok(HandForm {
            properties: schema["properties"].as_object().cloned().unwrap_or_default(),
            required: required.as_array().cloned().unwrap_or_default(),
            validator: compile(&schema)?,
            pick: frame.pick.clone(),
            is_one_value: frame.form.is_one_value(),
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.properties.iter()
    }

    /// Whether `values` leave nothing for a model to say.
    pub fn is_whole(&self, values: &Map<String, Value>) -> bool {
        self.properties.keys().all(|field| values.contains_key(field))
    }

    pub fn check(&self, values: &Map<String, Value>) -> Result<(), String> {
        values.iter().try_for_each(|(field, value)| {
            let schema = self.properties.get(field).ok_or_else(|| format!("There is no column {field} to correct."))?;
            if value.is_null() && !self.required.contains(&field.as_str().into()) {
                return Ok(());
            } else if value.is_number() && value.to_string().matches(char::is_numeric).count() > MAX_DIGITS {
                return Err(format!("{field} can have at most {MAX_DIGITS} digits. Make it a text column for more."));
            }
            self.validator.validate(&json!({ field: value })).map_err(|error| {
                match (&choices_of(schema)[..], column_type(schema)) {
                    ([_, ..], _) => format!("{field} must be one of {}.", choices_of(schema).join(", ")),
                    _ if value.is_null() => format!("{field} cannot be left empty."),
                    (_, ColumnType::Number) if value.is_string() => format!("{field} must be a number, such as 12.5."),
                    (_, ColumnType::Date) => format!("{field} must be a date, such as 2026-07-02."),
                    _ => format!("{field} does not fit its column: {error}."),
                }
            })
        })
    }

    /// The model's `answer` with `values` put in, as JSON text. None where they need an answer to go into.
    pub fn amend(&self, answer: Option<&str>, values: &Map<String, Value>) -> Option<String> {
        match &self.pick {
            Some(Pick { field, .. }) => {
                Some(json!({ *field: values.get(*field)?, "confidence": 1, "reasoning": REASON }).to_string())
            }
            None if self.is_one_value => values.get(RESULT).map(Value::to_string),
            None => {
                // The model's own text keeps every digit of the numbers that stay.
                let answer = answer.or(self.is_whole(values).then_some("{}"))?;
                let mut fields: IndexMap<String, Box<RawValue>> = serde_json::from_str(answer).ok()?;
                for (field, value) in values {
                    fields.insert(field.clone(), to_raw_value(value).ok()?);
                }
                serde_json::to_string(&fields).ok()
            }
        }
    }

    /// What a cell of one of the fields says. None where it has no answer.
    pub fn value_of(&self, cell: Cell) -> Option<Value> {
        let value = match cell {
            Cell::Missing => return None,
            Cell::Null => Value::Null,
            Cell::Text(text) => text.into(),
            Cell::Json(json) => serde_json::from_str(json).ok()?,
        };
        Some(self.pick.iter().fold(value, |value, pick| (pick.of_cell)(value)))
    }

    pub fn parse(&self, field: &str, text: &str) -> Value {
        parse(text, self.properties.get(field).unwrap_or(&Value::Null))
    }
}

/// What the field, or each item of it, is chosen among.
pub fn choices_of(schema: &Value) -> Vec<String> {
    match schema["enum"].as_array().or(schema["items"]["enum"].as_array()) {
        Some(choices) => choices.iter().filter(|choice| !choice.is_null()).map(to_text).collect(),
        None if column_type(schema) == ColumnType::Boolean => vec!["true".to_owned(), "false".to_owned()],
        None => Vec::new(),
    }
}

/// Whether it is typed as one item on each line.
pub fn is_list(schema: &Value) -> bool {
    schema["items"].is_object() && column_type(&schema["items"]) != ColumnType::Json
}

/// A value as a person would type it.
pub fn to_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(|item| !item.is_array() && !item.is_object()) => {
            items.iter().map(to_text).collect::<Vec<_>>().join("\n")
        }
        other => other.to_string(),
    }
}

/// Text that is not of the schema's type stays text, for the check to refuse.
fn parse(text: &str, schema: &Value) -> Value {
    let chosen = schema["enum"].as_array().into_iter().flatten().find(|choice| to_text(choice) == text.trim());
    let is_text = matches!(column_type(schema), ColumnType::Text | ColumnType::Date) && schema.get("type").is_some();
    match chosen {
        Some(choice) => choice.clone(),
        None if is_list(schema) => {
            text.lines().filter(|line| !line.trim().is_empty()).map(|line| parse(line, &schema["items"])).collect()
        }
        None if text.trim().is_empty() => Value::Null,
        None if is_text => text.trim().into(),
        None => serde_json::from_str(text).unwrap_or_else(|_| text.trim().into()),
    }
}
