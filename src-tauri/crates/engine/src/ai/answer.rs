//! What counts as an answer, and how one becomes cells. Anything in doubt fails.

use std::collections::HashMap;
use std::sync::Arc;

use jsonschema::Validator;
use rowmill_llm::{ANSWER_TOOL, Output, Reply, Schema, Stop};
use rowmill_table::{Cell, Cells, ColumnType, Field};
use serde_json::value::RawValue;
use serde_json::{Value, json};

const RESULT: &str = "result";
const MAX_ERROR_CHARS: usize = 200;

pub enum AnswerForm {
    Text,
    Json,
    Schema(Box<Structured>),
}

pub struct Structured {
    schema: Arc<Schema>,
    validator: Validator,
}

/// Why a reply is not an answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rejection {
    /// A request for a correction may help.
    Malformed(String),
    Truncated,
    Refused(String),
}

impl AnswerForm {
    /// `schema` may also be JSON text, which is how the editor saves a draft.
    pub fn from_schema(schema: Value) -> Result<AnswerForm, String> {
        let mut schema = match schema {
            Value::String(draft) => {
                serde_json::from_str(&draft).map_err(|error| format!("The schema is not valid JSON: {error}."))?
            }
            schema => schema,
        };
        if !schema.is_object() {
            return Err(r#"The schema must be an object, such as {"type": "object", "properties": {…}}."#.to_owned());
        }
        if schema.get("type").is_none() && schema.get("properties").is_some() {
            schema["type"] = "object".into();
        }
        let compile = |schema: &Value| {
            let built = jsonschema::options().should_validate_formats(true).build(schema);
            built.map_err(|error| format!("The schema is not valid: {}.", describe(&error)))
        };
        let mut validator = compile(&schema)?;
        if schema["type"] == "object" {
            check_columns(&schema)?;
        } else {
            schema = as_result_property(schema);
            validator = compile(&schema)?;
        }
        Ok(AnswerForm::Schema(Box::new(Structured { schema: Arc::new(Schema::new(schema)), validator })))
    }

    pub fn has_schema(&self) -> bool {
        matches!(self, AnswerForm::Schema(_))
    }

    /// Tells forms apart in the journal's keys.
    pub fn identity(&self) -> &str {
        match self {
            AnswerForm::Text => "text",
            AnswerForm::Json => "json",
            AnswerForm::Schema(structured) => structured.schema.text(),
        }
    }

    /// The schema's properties, where each is to be a column.
    fn properties(&self) -> Option<&serde_json::Map<String, Value>> {
        let AnswerForm::Schema(structured) = self else { return None };
        structured.schema.full()["properties"].as_object().filter(|properties| !properties.is_empty())
    }

    pub fn fields(&self) -> Vec<Field> {
        let whole = if matches!(self, AnswerForm::Text) { ColumnType::Text } else { ColumnType::Json };
        match self.properties() {
            Some(properties) => properties
                .iter()
                .map(|(name, schema)| Field { name: name.clone(), kind: column_type(schema) })
                .collect(),
            None => vec![Field { name: RESULT.to_owned(), kind: whole }],
        }
    }

    /// The fewest and the most tokens that an answer is likely to take, before any has been seen.
    pub fn likely_tokens(&self) -> (u64, u64) {
        let of_property = |schema: &Value| match column_type(schema) {
            ColumnType::Json => (6, 250),
            ColumnType::Text if schema.get("enum").is_none() => (6, 150),
            _ => (5, 15),
        };
        self.properties()
            .map_or((2, 500), |all| all.values().map(of_property).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1)))
    }

    /// What to tell the model about the form, and how to ask the provider for it.
    pub fn request(&self, by_tool: bool) -> (Option<String>, Output) {
        match self {
            AnswerForm::Text => (None, Output::Text),
            AnswerForm::Json => (Some("Reply with one JSON value and nothing else.".to_owned()), Output::Json),
            AnswerForm::Schema(structured) if by_tool => (
                Some(format!("Give your answer by calling {ANSWER_TOOL} once.")),
                Output::Tool(structured.schema.clone()),
            ),
            // A local server holds the model to the schema without showing it, descriptions and all.
            AnswerForm::Schema(structured) => (
                Some(format!("Reply with only a JSON object that fits this schema: {}", structured.schema.text())),
                Output::Schema(structured.schema.clone()),
            ),
        }
    }

    /// The answer in `reply`, as JSON text.
    pub fn read(&self, reply: &Reply, output: &Output) -> Result<String, Rejection> {
        match &reply.stop {
            Stop::Truncated => return Err(Rejection::Truncated),
            Stop::Refused(reason) => return Err(Rejection::Refused(reason.clone())),
            Stop::Finished => {}
        }
        let said = match (output, &reply.tool_calls[..]) {
            (Output::Tool(_), [call]) if call.name == ANSWER_TOOL => Ok(call.arguments.trim()),
            (Output::Tool(_), [] | [_]) => Err(format!("it did not call {ANSWER_TOOL}")),
            (Output::Tool(_), _) => Err("it made more than one tool call".to_owned()),
            _ => without_thinking(&reply.text),
        };
        said.and_then(|said| self.validate(said)).map_err(Rejection::Malformed)
    }

    fn validate(&self, said: &str) -> Result<String, String> {
        if said.is_empty() {
            return Err("it is empty".to_owned());
        }
        if let AnswerForm::Text = self {
            return Ok(Value::from(said).to_string());
        }
        let parse = |text| {
            let json = without_fence(text);
            serde_json::from_str::<Value>(json).map(|value| (json, value))
        };
        // Some chat templates open the thinking themselves, so that only its closing tag comes back.
        let parsed =
            parse(said).or_else(|error| said.split_once("</think>").map_or(Err(error), |(_, rest)| parse(rest.trim())));
        let (json, mut value) = parsed.map_err(|error| format!("it is not one JSON value ({error})"))?;
        if let AnswerForm::Schema(structured) = self {
            drop_optional_nulls(&mut value, structured.schema.full(), structured.schema.full());
            structured.validator.validate(&value).map_err(|error| describe(&error))?;
        }
        Ok(json.to_owned())
    }

    /// Adds an answer's cells to `columns`. A property that it leaves out was not found.
    pub fn fill(&self, answer: &str, columns: &mut [Cells]) {
        let mut values = match self.properties() {
            Some(properties) => {
                let found: HashMap<String, &RawValue> = serde_json::from_str(answer).unwrap_or_default();
                properties.keys().map(|name| found.get(name).copied()).collect()
            }
            None => vec![serde_json::from_str(answer).ok()],
        }
        .into_iter();
        for cells in columns {
            match values.next().flatten() {
                Some(value) => cells.push_json(value),
                None => cells.push(Cell::Null),
            }
        }
    }
}

fn check_columns(schema: &Value) -> Result<(), String> {
    let Some(properties) = schema["properties"].as_object() else { return Ok(()) };
    if properties.keys().any(|name| name.trim().is_empty()) {
        return Err("Give every output column a name.".to_owned());
    }
    if let Some((name, _)) = properties.iter().find(|(_, schema)| schema["enum"].as_array().is_some_and(Vec::is_empty))
    {
        return Err(format!("List the choices for the column \"{name}\"."));
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|name| !properties.contains_key(*name)) {
        Some(name) => Err(format!("The schema requires \"{name}\", which is not among its properties.")),
        None => Ok(()),
    }
}

/// Providers want an object at the root, so any other schema becomes that of one property.
fn as_result_property(mut schema: Value) -> Value {
    let mut root = json!({ "type": "object", "required": [RESULT] });
    for keyword in ["$schema", "$defs", "definitions"] {
        if let Some(value) = schema.as_object_mut().and_then(|schema| schema.shift_remove(keyword)) {
            root[keyword] = value;
        }
    }
    root["properties"] = json!({ RESULT: schema });
    root
}

fn column_type(schema: &Value) -> ColumnType {
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    match types.iter().filter_map(Value::as_str).find(|kind| *kind != "null") {
        Some("number" | "integer") => ColumnType::Number,
        Some("boolean") => ColumnType::Boolean,
        Some("array" | "object") => ColumnType::Json,
        _ if schema["format"] == "date" => ColumnType::Date,
        _ => ColumnType::Text,
    }
}

fn describe(error: &jsonschema::ValidationError) -> String {
    let cause: String = error.to_string().chars().take(MAX_ERROR_CHARS).collect();
    match error.instance_path().as_str().trim_start_matches('/') {
        "" => cause,
        place => format!("at {place}, {cause}"),
    }
}

fn without_thinking(text: &str) -> Result<&str, String> {
    match text.trim().strip_prefix("<think>") {
        None => Ok(text.trim()),
        Some(thinking) => thinking
            .split_once("</think>")
            .map(|(_, rest)| rest.trim())
            .ok_or_else(|| "it holds only thinking".to_owned()),
    }
}

/// The text inside one code fence around the whole of `text`. Backticks within it are its own.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.strip_prefix("json").or(inside.strip_prefix("JSON")).unwrap_or(inside).trim())
}

/// A provider's strict mode has no optional properties, and says null for one that is left out.
fn drop_optional_nulls(value: &mut Value, schema: &Value, root: &Value) {
    let target = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let schema = target.unwrap_or(schema);
    let options = ["anyOf", "oneOf"].iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
    let container = if value.is_array() { "items" } else { "properties" };
    let schema = options.into_iter().find(|option| option.get(container).is_some()).unwrap_or(schema);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| drop_optional_nulls(item, &schema["items"], root)),
        Value::Object(entries) => entries.retain(|name, value| {
            let Some(property) = schema["properties"].get(name) else { return true };
            drop_optional_nulls(value, property, root);
            !value.is_null()
                || schema["required"].as_array().is_some_and(|required| required.iter().any(|entry| entry == name))
        }),
        _ => {}
    }
}
