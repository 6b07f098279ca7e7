//! Parts that the AI kinds build their answers' schemas from.

use serde_json::{Value, json};

/// An object that must have all of these properties, which a model writes in this order.
pub fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: serde_json::Map<_, _> =
        properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "properties": properties, "required": properties.keys().collect::<Vec<_>>() })
}

pub fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

pub fn one_of<'a>(choices: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "type": "string", "enum": choices.into_iter().collect::<Vec<_>>() })
}

pub fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

/// Put first, so that the model has looked at the evidence before it commits. Some providers refuse
/// a request for step-by-step reasoning, so this asks for a short explanation.
pub fn reasoning() -> Value {
    text("One short sentence that names the evidence for the answer.")
}

pub fn confidence() -> Value {
    json!({ "type": "number", "minimum": 0, "maximum": 1, "description": "The chance that the answer is right: 0.5 is a toss-up, and 0.95 leaves almost no doubt." })
}
