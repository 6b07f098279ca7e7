//! A kind's settings schema, and checking a node's settings against it.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

use crate::check::Scope;
use crate::error::unknown;
use crate::keys;

/// The sorts of setting that refer to something outside the node, or hold data, as their `x-widget` tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Widget {
    Read,
    /// Those of `Read` that take a folder.
    Folder,
    Write,
    Preset,
    Model,
    Fallbacks,
    Workflow,
    /// The name of a knowledge base, or a list of them.
    Knowledge,
    Script,
    Rows,
    Query,
    /// Nodes within the node, each with a `kind` and a `config`.
    Capabilities,
    /// All that an agent may reach, as one object.
    Grants,
}

/// A flat schema with no references, which a form can draw from top to bottom.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(RecursiveTransform(tidy)).into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.insert("additionalProperties".to_owned(), false.into());
    schema.into()
}

/// An optional setting is simply left out, so the schema need not also offer null.
fn tidy(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| !(keyword == "default" && value.is_null() || keyword == "format"));
    if let Some(Value::Array(types)) = keywords.get("type")
        && let [kind, null] = &types[..]
        && null == "null"
    {
        keywords["type"] = kind.clone();
    }
    if let Some(Value::Array(options)) = keywords.get("anyOf")
        && let [Value::Object(inner), null] = &options[..]
        && null["type"] == "null"
    {
        let inner = inner.clone();
        keywords.shift_remove("anyOf");
        for (keyword, value) in inner {
            keywords.entry(keyword).or_insert(value);
        }
    }
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

pub fn drawn_by(schema: &Value, widget: Widget) -> impl Iterator<Item = &str> {
    let names: &[&str] = match widget {
        Widget::Read => &["openFile", "openFolder"],
        Widget::Folder => &["openFolder"],
        Widget::Write => &["saveFile"],
        Widget::Preset => &["agent"],
        Widget::Model => &["model"],
        Widget::Fallbacks => &["models"],
        Widget::Workflow => &["workflow"],
        Widget::Knowledge => &["knowledge"],
        Widget::Script => &["javascript"],
        Widget::Rows => &["rows"],
        Widget::Query => &["sql"],
        Widget::Capabilities => &["capabilities"],
        Widget::Grants => &["grants"],
    };
    properties(schema)
        .filter(|(_, property)| names.iter().any(|name| property["x-widget"] == *name))
        .map(|(name, _)| name.as_str())
}

/// Reports every setting that is unknown or of the wrong form, and returns the others. A required
/// text that is absent counts as empty, so that the kind can say what belongs there.
pub fn validate(schema: &Value, config: &Map<String, Value>, scope: &mut Scope) -> Option<Value> {
    let mut sound = sound_settings(schema, config, "", scope)?;
    for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let property = &schema["properties"][name];
        match (sound.contains_key(name), config.get(name).is_some_and(|value| !value.is_null())) {
            (true, _) => {}
            (false, true) => return None,
            (false, false) if property["type"] == "string" => drop(sound.insert(name.to_owned(), "".into())),
            (false, false) => return scope.refuse(Some(name), format!("{} must be filled in.", title(property, name))),
        }
    }
    Some(sound.into())
}

/// A problem with a setting inside a group is put down to `group.setting`.
fn sound_settings(
    schema: &Value,
    config: &Map<String, Value>,
    group: &str,
    scope: &mut Scope,
) -> Option<Map<String, Value>> {
    let mut sound = Map::new();
    for (name, value) in config.iter().filter(|(_, value)| !value.is_null()) {
        let path = format!("{group}{name}");
        match (schema["properties"].get(name), value) {
            (None, _) => {
                scope.problem(Some(&path), unknown("setting", name, properties(schema).map(|(name, _)| name.as_str())))
            }
            _ if keys::was_removed_from(value) => return scope.refuse(Some(&path), keys::CURE),
            (Some(property), Value::Object(inner)) if is_group(property) => {
                sound.insert(name.clone(), sound_settings(property, inner, &format!("{path}."), scope)?.into());
            }
            (Some(property), _) if !jsonschema::draft202012::is_valid(property, value) => {
                scope.problem(Some(&path), format!("{} must be {}.", title(property, name), expectation(property)));
            }
            // JSON Schema takes 5.0 for a whole number, and serde does not.
            (Some(property), Value::Number(number)) if property["type"] == "integer" && number.is_f64() => {
                sound.insert(name.clone(), number.as_f64().map(|whole| whole as i64).into());
            }
            _ => drop(sound.insert(name.clone(), value.clone())),
        }
    }
    Some(sound)
}

fn is_group(property: &Value) -> bool {
    ["group", "cascade", "grants"].iter().any(|name| property["x-widget"] == *name)
}

/// Each setting by its name, with those of a group in its place.
pub fn flattened(schema: &Value) -> Vec<(String, &Value)> {
    let own = |(name, property): (&String, _)| match is_group(property) {
        true => {
            flattened(property).into_iter().map(|(inner, property)| (format!("{name}.{inner}"), property)).collect()
        }
        false => vec![(name.clone(), property)],
    };
    properties(schema).flat_map(own).collect()
}

pub fn title<'a>(property: &'a Value, name: &'a str) -> &'a str {
    property["title"].as_str().unwrap_or(name)
}

/// What a setting takes, in words.
pub fn expectation(property: &Value) -> String {
    if let Some(words) = property["x-expects"].as_str() {
        return words.to_owned();
    }
    if let Some(choices) = property["oneOf"].as_array() {
        return format!(
            "one of {}",
            choices.iter().map(|choice| choice["const"].to_string()).collect::<Vec<_>>().join(", ")
        );
    }
    let noun = match property["type"].as_str() {
        Some("string") => "text",
        Some("integer") => "a whole number",
        Some("number") => "a number",
        Some("boolean") => "true or false",
        Some("array") if property["items"]["properties"].is_object() => {
            let names: Vec<_> = properties(&property["items"]).map(|(name, _)| name.as_str()).collect();
            return format!("a list of objects with {}", names.join(", "));
        }
        Some("object") if property["additionalProperties"]["type"] == "string" => "an object of names and texts",
        Some("array") if property["items"]["type"] == "object" => "a list of objects",
        Some("array") => "a list of names",
        _ => "an object",
    };
    match [&property["minimum"], &property["maximum"], &property["maxItems"]].map(Value::as_f64) {
        [Some(low), Some(high), _] => format!("{noun} from {low} to {high}"),
        [Some(low), None, _] => format!("{noun} from {low} up"),
        [_, _, Some(most)] => format!("{noun}, at most {most}"),
        _ => noun.to_owned(),
    }
}
