use serde_json::{Value, json};

use super::{FORMAT, Workflow};
use crate::nodes;

/// The JSON Schema of a workflow file, with the settings of every kind of node.
pub fn file_schema() -> Value {
    let mut schema = schemars::schema_for!(Workflow).to_value();
    schema["properties"]["rowmill"] = json!({ "description": "The version of the format.", "const": FORMAT });
    let node = &mut schema["$defs"]["Node"];
    node["properties"]["kind"] = json!({ "enum": nodes::names().collect::<Vec<_>>() });
    let settings_of = |kind| {
        json!({
            "if": { "properties": { "kind": { "const": kind } } },
            "then": { "properties": { "config": { "$ref": format!("#/$defs/{kind}") } } },
        })
    };
    node["allOf"] = nodes::names().map(settings_of).collect();
    for kind in nodes::kinds() {
        let mut settings = kind.schema.clone();
        // A draft may be exported, and only a run needs every setting.
        settings
            .as_object_mut()
            .into_iter()
            .for_each(|schema| schema.retain(|key, _| key != "$schema" && key != "required"));
        schema["$defs"][kind.about.kind] = settings;
    }
    schema
}
