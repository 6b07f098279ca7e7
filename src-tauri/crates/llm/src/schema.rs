//! Cutting a user's schema down to what a provider accepts.

use std::sync::OnceLock;

use serde_json::{Map, Value, json};

use crate::ProviderKind;

const KEPT: [&str; 4] = ["type", "title", "description", "enum"];
const BOUNDS: [&str; 4] = ["minimum", "maximum", "minItems", "maxItems"];
/// Rules that no dialect enforces. The model is told of them, and the caller's validation checks them.
const TOLD: [&str; 7] =
    ["exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern", "uniqueItems"];
const FORMATS: [&str; 9] = ["date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

/// A JSON Schema with an object at its root, and the forms of it that go on the wire. Each form is
/// made once, however many rows are asked about.
#[derive(Debug)]
pub struct Schema {
    full: Value,
    text: String,
    forms: [OnceLock<Option<Form>>; 3],
}

#[derive(Debug)]
struct Form {
    schema: Value,
    bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// OpenAI's: closed objects in which every property is required, and an optional one may be null.
    Strict,
    /// Closed objects, and no bounds.
    Anthropic,
    /// Objects as they are, and no `const`.
    Gemini,
}

impl Schema {
    pub fn new(full: Value) -> Schema {
        Schema { text: full.to_string(), full, forms: Default::default() }
    }

    pub fn full(&self) -> &Value {
        &self.full
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// None for a schema that the dialect cannot express.
    pub(crate) fn in_dialect(&self, dialect: Dialect) -> Option<&Value> {
        self.form(dialect).map(|form| &form.schema)
    }

    /// The schema for a provider that also takes it unenforced, and whether it is in the dialect.
    pub(crate) fn nearest(&self, dialect: Dialect) -> (&Value, bool) {
        self.in_dialect(dialect).map_or((&self.full, false), |schema| (schema, true))
    }

    /// How many bytes longer it is in the dialect.
    pub(crate) fn growth(&self, dialect: Dialect) -> usize {
        self.form(dialect).map_or(0, |form| form.bytes.saturating_sub(self.text.len()))
    }

    fn form(&self, dialect: Dialect) -> Option<&Form> {
        let make = || {
            let schema = dialect.cut(&self.full)?;
            let fits = dialect != Dialect::Strict || Size::of(&schema).fits_strict_mode();
            (fits && schema["type"] == "object").then(|| Form { bytes: schema.to_string().len(), schema })
        };
        self.forms[dialect as usize].get_or_init(make).as_ref()
    }
}

impl Dialect {
    pub fn of(kind: ProviderKind) -> Dialect {
        match kind {
            ProviderKind::Anthropic => Dialect::Anthropic,
            ProviderKind::Gemini => Dialect::Gemini,
            _ => Dialect::Strict,
        }
    }

    fn cut(self, schema: &Value) -> Option<Value> {
        let schema = schema.as_object()?;
        if let Some(reference) = schema.get("$ref") {
            return Some(json!({ "$ref": reference }));
        }
        let mut out = self.plain_keywords(schema);
        for key in ["$defs", "definitions"] {
            if let Some(definitions) = schema.get(key) {
                out.insert(key.into(), self.cut_each(definitions)?.into());
            }
        }
        let has_type = |name: &str| schema.get("type").is_some_and(|kind| kind == name || lists(kind, name));
        if has_type("array") {
            out.insert("items".into(), self.cut(schema.get("items")?)?);
        }
        if has_type("object") {
            out.extend(self.object_keywords(schema)?);
        }
        // Options may not stand beside a type, which then says enough to generate from.
        if let Some(options) = schema.get("anyOf").or(schema.get("oneOf")).filter(|_| !out.contains_key("type")) {
            out.insert(
                "anyOf".into(),
                options.as_array()?.iter().map(|option| self.cut(option)).collect::<Option<_>>()?,
            );
        }
        ["type", "enum", "const", "anyOf"].iter().any(|key| out.contains_key(*key)).then_some(out.into())
    }

    fn cut_each(self, schemas: &Value) -> Option<Map<String, Value>> {
        schemas.as_object()?.iter().map(|(name, schema)| Some((name.clone(), self.cut(schema)?))).collect()
    }

    /// The keywords that hold no further schema.
    fn plain_keywords(self, schema: &Map<String, Value>) -> Map<String, Value> {
        let (mut kept, mut told) = (Map::new(), Map::new());
        for (key, value) in schema {
            let is_kept = match key.as_str() {
                "const" if self == Dialect::Gemini => {
                    kept.insert("enum".into(), json!([value]));
                    continue;
                }
                "const" => true,
                "format" => FORMATS.iter().any(|format| value == format),
                key if KEPT.contains(&key) => true,
                key if BOUNDS.contains(&key) => self != Dialect::Anthropic,
                key if TOLD.contains(&key) => false,
                _ => continue,
            };
            if is_kept { &mut kept } else { &mut told }.insert(key.clone(), value.clone());
        }
        if !told.is_empty() {
            let description = kept.get("description").and_then(Value::as_str).unwrap_or_default();
            let description = format!("{description} {}", Value::from(told));
            kept.insert("description".into(), description.trim_start().into());
        }
        kept
    }

    fn object_keywords(self, schema: &Map<String, Value>) -> Option<Map<String, Value>> {
        // Closing a map would leave no room for its entries.
        if schema.get("additionalProperties").is_some_and(Value::is_object) {
            return None;
        }
        let mut properties = self.cut_each(schema.get("properties")?)?;
        let mut required = Vec::new();
        for (name, property) in &mut properties {
            if !schema.get("required").is_some_and(|names| lists(names, name)) {
                if self != Dialect::Strict {
                    continue;
                }
                *property = json!({ "anyOf": [property.take(), { "type": "null" }] });
            }
            required.push(name.clone());
        }
        let mut out = Map::from_iter([("properties".into(), properties.into()), ("required".into(), required.into())]);
        if self != Dialect::Gemini {
            out.insert("additionalProperties".into(), false.into());
        }
        Some(out)
    }
}

fn lists(list: &Value, name: &str) -> bool {
    list.as_array().is_some_and(|entries| entries.iter().any(|entry| entry == name))
}

/// What OpenAI's strict mode puts limits on.
#[derive(Default)]
struct Size {
    depth: usize,
    properties: usize,
    enum_values: usize,
    characters: usize,
    has_oversized_enum: bool,
}

impl Size {
    fn of(schema: &Value) -> Size {
        let mut size = Size::default();
        size.add(schema, 0);
        size
    }

    fn add(&mut self, schema: &Value, depth: usize) {
        let depth = depth + usize::from(schema["properties"].is_object() || schema["items"].is_object());
        self.depth = self.depth.max(depth);
        if let Some(values) = schema["enum"].as_array() {
            let characters: usize = values.iter().filter_map(Value::as_str).map(|value| value.chars().count()).sum();
            self.enum_values += values.len();
            self.characters += characters;
            self.has_oversized_enum |= values.len() > 250 && characters > 15_000;
        }
        self.properties += schema["properties"].as_object().map_or(0, Map::len);
        for (name, inner) in
            ["properties", "$defs", "definitions"].iter().filter_map(|key| schema[key].as_object()).flatten()
        {
            self.characters += name.chars().count();
            self.add(inner, depth);
        }
        for inner in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
            self.add(inner, depth);
        }
    }

    fn fits_strict_mode(&self) -> bool {
        self.depth <= 10
            && self.properties <= 5_000
            && self.enum_values <= 1_000
            && self.characters <= 120_000
            && !self.has_oversized_enum
    }
}
