//! Cutting a user's schema down to what a provider accepts.

use std::sync::OnceLock;

use serde_json::{Map, Value, json};

/// Keywords that strict mode takes as they are. The rest are left to the caller's own validation.
const KEPT: [&str; 11] =
    ["type", "description", "enum", "const", "minimum", "maximum", "minItems", "maxItems", "$ref", "title", "format"];
const FORMATS: [&str; 9] = ["date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// A JSON Schema with an object at its root, and the forms of it that go on the wire. Each form is
/// made once, however many rows are asked about.
#[derive(Debug)]
pub struct Schema {
    full: Value,
    text: String,
    strict: OnceLock<Option<Value>>,
}

impl Schema {
    pub fn new(full: Value) -> Schema {
        Schema { text: full.to_string(), full, strict: OnceLock::new() }
    }

    pub fn full(&self) -> &Value {
        &self.full
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The form that OpenAI's strict mode takes: closed objects in which every property is required,
    /// and an optional one may be null. None for a schema that it cannot express.
    pub(crate) fn strict(&self) -> Option<&Value> {
        self.strict.get_or_init(|| strict(&self.full)).as_ref()
    }
}

fn strict(schema: &Value) -> Option<Value> {
    let schema = schema.as_object()?;
    if let Some(reference) = schema.get("$ref") {
        return Some(json!({ "$ref": reference }));
    }
    let is_kept =
        |key: &str, value: &Value| KEPT.contains(&key) && (key != "format" || FORMATS.iter().any(|f| value == f));
    let mut out: Map<_, _> =
        schema.iter().filter(|(k, v)| is_kept(k, v)).map(|(k, v)| (k.clone(), v.clone())).collect();
    let each = |schemas: &Map<String, Value>| -> Option<Map<_, _>> {
        schemas.iter().map(|(name, schema)| Some((name.clone(), strict(schema)?))).collect()
    };
    for key in ["$defs", "definitions"] {
        if let Some(definitions) = schema.get(key) {
            out.insert(key.into(), each(definitions.as_object()?)?.into());
        }
    }
    if let Some(options) = schema.get("anyOf").or(schema.get("oneOf")) {
        out.insert("anyOf".into(), options.as_array()?.iter().map(strict).collect::<Option<_>>()?);
    }
    let has_type = |name: &str| {
        schema
            .get("type")
            .is_some_and(|kind| kind == name || kind.as_array().is_some_and(|all| all.contains(&name.into())))
    };
    if has_type("array") {
        out.insert("items".into(), strict(schema.get("items")?)?);
    }
    if has_type("object") {
        let mut properties = each(schema.get("properties")?.as_object()?)?;
        let required = schema.get("required").and_then(Value::as_array);
        for (name, property) in &mut properties {
            if !required.is_some_and(|required| required.iter().any(|entry| entry == name)) {
                *property = json!({ "anyOf": [property.take(), { "type": "null" }] });
            }
        }
        let names: Value = properties.keys().cloned().collect();
        out.extend([("properties".into(), properties.into()), ("required".into(), names)]);
        out.insert("additionalProperties".into(), false.into());
    }
    ["type", "enum", "const", "anyOf"].iter().any(|key| out.contains_key(*key)).then_some(out.into())
}
