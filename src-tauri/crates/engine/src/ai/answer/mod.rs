//! The form that an answer must have, and the columns that it makes.

mod reply;

use std::sync::Arc;

use jsonschema::Validator;
use rowmill_llm::{ANSWER_TOOL, Output, Schema};
use rowmill_table::{ColumnType, Field};
use serde_json::{Value, json};

pub use self::reply::{Rejection, without_thinking};
use super::schemas::{list, object};
use super::search::FINDINGS;

pub(super) const RESULT: &str = "result";
const MAX_ERROR_CHARS: usize = 200;

pub enum AnswerForm {
    Text,
    Json,
    Schema(Box<Structured>),
    /// Text, with the pages that a search drew on.
    Findings,
}

pub struct Structured {
    schema: Arc<Schema>,
    validator: Validator,
    mends_labels: bool,
}

pub(super) fn compile(schema: &Value) -> Result<Validator, String> {
    let built = jsonschema::options().should_validate_formats(true).build(schema);
    built.map_err(|error| format!("The schema is not valid: {}.", describe(&error)))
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
        let mut validator = compile(&schema)?;
        if schema["type"] == "object" {
            check_columns(&schema)?;
        } else {
            schema = as_result_property(schema);
            validator = compile(&schema)?;
        }
        Ok(AnswerForm::Schema(Box::new(Structured {
            schema: Arc::new(Schema::new(schema)),
            validator,
            mends_labels: false,
        })))
    }

    /// For a schema that a kind built itself. Text that is unmistakably one of a property's choices is
    /// taken as that choice. The `lenient` properties are asked for as they stand, and may come back as anything.
    pub fn built(schema: Value, lenient: &[&str]) -> AnswerForm {
        let mut checked = schema.clone();
        lenient.iter().for_each(|name| checked["properties"][name] = true.into());
        let validator = compile(&checked).expect("a kind builds a valid schema");
        AnswerForm::Schema(Box::new(Structured {
            schema: Arc::new(Schema::new(schema)),
            validator,
            mends_labels: true,
        }))
    }

    /// For asking about several rows at once. Each row's answer is checked by this form, and nothing by the one returned.
    pub(super) fn for_packs(&self) -> AnswerForm {
        let mut answer = match self {
            AnswerForm::Json => return AnswerForm::Json,
            AnswerForm::Text | AnswerForm::Findings => json!({ "type": "string" }),
            AnswerForm::Schema(structured) => structured.schema.full().clone(),
        };
        let mut schema = root_for(&mut answer, "answers");
        schema["properties"] =
            json!({ "answers": list(object([("id", json!({ "type": "string" })), ("answer", answer)])) });
        let validator = compile(&true.into()).expect("true is a schema");
        AnswerForm::Schema(Box::new(Structured {
            schema: Arc::new(Schema::new(schema)),
            validator,
            mends_labels: false,
        }))
    }

    pub fn mending_labels(mut self) -> AnswerForm {
        if let AnswerForm::Schema(structured) = &mut self {
            structured.mends_labels = true;
        }
        self
    }

    pub(super) fn mending_no_labels(mut self) -> AnswerForm {
        if let AnswerForm::Schema(structured) = &mut self {
            structured.mends_labels = false;
        }
        self
    }

    /// The schema of an object with `before`, this form's answer as `result`, and `after`.
    pub fn among(
        &self,
        before: (&'static str, Value),
        after: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Value {
        let mut answer = match self {
            AnswerForm::Schema(structured) => structured.schema.full().clone(),
            _ => json!({ "type": "string" }),
        };
        let mut root = root_for(&mut answer, RESULT);
        let whole = object([before, (RESULT, answer)].into_iter().chain(after));
        ["properties", "required"].into_iter().for_each(|keyword| root[keyword] = whole[keyword].clone());
        root
    }

    pub fn schema_of(&self, property: &str) -> Option<&Value> {
        self.properties()?.get(property)
    }

    pub fn requires(&self, property: &str) -> bool {
        matches!(self, AnswerForm::Schema(structured) if structured.schema.full()["required"].as_array().is_some_and(|names| names.contains(&property.into())))
    }

    /// Whether an answer goes whole into one column.
    pub fn is_one_value(&self) -> bool {
        self.properties().is_none() && !matches!(self, AnswerForm::Findings)
    }

    pub fn has_schema(&self) -> bool {
        matches!(self, AnswerForm::Schema(_))
    }

    /// Tells forms apart in the journal's keys.
    pub fn identity(&self) -> &str {
        match self {
            AnswerForm::Text => "text",
            AnswerForm::Json => "json",
            AnswerForm::Findings => FINDINGS,
            AnswerForm::Schema(structured) => structured.schema.text(),
        }
    }

    /// The schema of an object with a property for each field.
    pub(super) fn schema_by_field(&self) -> Value {
        match self {
            AnswerForm::Schema(structured) if !self.is_one_value() => structured.schema.full().clone(),
            AnswerForm::Schema(structured) => as_result_property(structured.schema.full().clone()),
            AnswerForm::Json => as_result_property(json!({})),
            AnswerForm::Text | AnswerForm::Findings => as_result_property(json!({ "type": "string" })),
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
    pub fn request(&self, by_tool: bool, model_sees_schema: bool) -> (Option<String>, Output) {
        match self {
            AnswerForm::Text | AnswerForm::Findings => (None, Output::Text),
            AnswerForm::Json => (Some("Reply with one JSON value and nothing else.".to_owned()), Output::Json),
            AnswerForm::Schema(structured) if by_tool => (
                Some(format!("Give your answer by calling {ANSWER_TOOL} once.")),
                Output::Tool(structured.schema.clone()),
            ),
            AnswerForm::Schema(structured) if model_sees_schema => (None, Output::Schema(structured.schema.clone())),
            // A local server holds the model to the schema without showing it, descriptions and all.
            AnswerForm::Schema(structured) => (
                Some(format!("Reply with only a JSON object that fits this schema: {}", structured.schema.text())),
                Output::Schema(structured.schema.clone()),
            ),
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
    let mut root = root_for(&mut schema, RESULT);
    root["properties"] = json!({ RESULT: schema });
    root
}

/// An object that requires `property`, and takes over what must stay at the root when `schema` goes inside it.
fn root_for(schema: &mut Value, property: &str) -> Value {
    let mut root = json!({ "type": "object", "required": [property] });
    for keyword in ["$schema", "$defs", "definitions"] {
        if let Some(value) = schema.as_object_mut().and_then(|schema| schema.shift_remove(keyword)) {
            root[keyword] = value;
        }
    }
    root
}

pub(super) fn column_type(schema: &Value) -> ColumnType {
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    match types.iter().filter_map(Value::as_str).find(|kind| *kind != "null") {
        Some("number" | "integer") => ColumnType::Number,
        Some("boolean") => ColumnType::Boolean,
        Some("array" | "object") => ColumnType::Json,
        _ if schema["format"] == "date" => ColumnType::Date,
        _ => ColumnType::Text,
    }
}

pub(super) fn describe(error: &jsonschema::ValidationError) -> String {
    let cause: String = error.to_string().chars().take(MAX_ERROR_CHARS).collect();
    match error.instance_path().as_str().trim_start_matches('/') {
        "" => cause,
        place => format!("at {place}, {cause}"),
    }
}
