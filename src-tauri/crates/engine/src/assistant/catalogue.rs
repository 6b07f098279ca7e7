//! What a model is told about Rowmill. It is the same for every request, so that a provider can cache it.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde_json::Value;

use crate::kind::{KindInfo, Widget};
use crate::nodes;
use crate::template::functions;

/// A setting that this many kinds have in common is described once.
const SHARED_BY: usize = 3;

pub static INSTRUCTIONS: LazyLock<String> = LazyLock::new(|| {
    let kinds = nodes::kinds();
    let mut shared = IndexMap::<String, usize>::new();
    kinds.iter().flat_map(settings_of).for_each(|(_, line)| *shared.entry(line).or_default() += 1);
    shared.retain(|_, kinds| *kinds >= SHARED_BY);
    format!(
        "{}\nFunctions: {}.\n\n# Settings that several kinds share\n\n{}\n# Kinds of node\n{}",
        include_str!("guide.md"),
        functions().map(|function| function.signature).collect::<Vec<_>>().join("; "),
        shared.keys().cloned().collect::<String>(),
        kinds.iter().map(|kind| describe(kind, &shared)).collect::<String>()
    )
});

fn describe(kind: &KindInfo, shared: &IndexMap<String, usize>) -> String {
    let about = &kind.about;
    let inputs = about.inputs.iter().map(|port| format!("{}{}", port.name, if port.many { " (many)" } else { "" }));
    let (common, own): (Vec<_>, Vec<_>) = settings_of(kind).partition(|(_, line)| shared.contains_key(line));
    let lists = [
        ("In", inputs.collect::<Vec<_>>().join(", ")),
        ("Out", about.outputs.join(", ")),
        ("Shared settings", common.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")),
    ];
    let mut text = format!("\n## {}\n{}", about.kind, about.description);
    text.extend(lists.iter().filter(|(_, list)| !list.is_empty()).map(|(title, list)| format!(" {title}: {list}.")));
    text.push('\n');
    text.extend(own.into_iter().map(|(_, line)| line));
    if let Some(example) = about.examples.first() {
        let config: Value = serde_json::from_str(example.config).expect("an example runs as a test");
        let columns = example.output.lines().next().unwrap_or_default();
        text += &format!("For example, {config} gives the columns {columns} at the port {}.\n", example.port);
    }
    text
}

/// Each setting's name, and its line.
fn settings_of(kind: &KindInfo) -> impl Iterator<Item = (&'static str, String)> {
    let grants: Vec<_> = nodes::find(kind.about.kind).iter().flat_map(|it| it.settings(Widget::Grants)).collect();
    let schema = kind.schema;
    let line = move |(name, property): (&'static String, &Value)| {
        let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|entry| entry == name));
        let presence = match &property["default"] {
            _ if is_required => ", required".to_owned(),
            Value::Null | Value::Array(_) | Value::Object(_) => String::new(),
            default => format!(" = {default}"),
        };
        let description = property["description"].as_str().unwrap_or_default();
        (name.as_str(), format!("- {name}: {}{presence}. {description}\n", shape(property)))
    };
    properties(schema).filter(move |(name, _)| !grants.contains(&name.as_str())).map(line)
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// A schema in a fraction of its own length, much as TypeScript would write it.
fn shape(schema: &Value) -> String {
    let either = |keyword: &str, each: fn(&Value) -> String| {
        schema[keyword].as_array().map(|options| options.iter().map(each).collect::<Vec<_>>().join("|"))
    };
    if let Some(options) = either("oneOf", shape).or(either("anyOf", shape)).or(either("enum", Value::to_string)) {
        return options;
    }
    let fields: Vec<_> = properties(schema).map(|(name, inner)| format!("{name}: {}", shape(inner))).collect();
    match (schema.get("const"), schema["type"].as_str(), schema["x-widget"].as_str()) {
        (Some(value), ..) => value.to_string(),
        (_, Some("array"), _) => format!("[{}]", shape(&schema["items"])),
        (_, Some("object"), _) if fields.is_empty() => {
            format!("{{<name>: {}}}", shape(&schema["additionalProperties"]))
        }
        (_, Some("object"), _) => format!("{{{}}}", fields.join(", ")),
        (_, Some("string"), Some("template" | "line")) => "template".to_owned(),
        (_, Some(kind), _) if schema["maximum"].is_number() => {
            format!("{kind} {}..{}", schema["minimum"], schema["maximum"])
        }
        (_, Some(kind), _) => kind.to_owned(),
        (_, None, _) => schema["x-expects"].as_str().unwrap_or("any").to_owned(),
    }
}
