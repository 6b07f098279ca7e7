//! Keeps the order of a node's settings on their way through the editor.
//!
//! JavaScript moves a key such as "2024" to the front of its object, and here the order of keys is that of formulas and
//! columns. So such a key travels behind an invisible mark, which no file and no node sees.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

const MARK: char = '\u{2060}';

pub fn serialize<S: Serializer>(config: &Map<String, Value>, serializer: S) -> Result<S::Ok, S::Error> {
    let mark = |key: String| if key.parse::<u32>().is_ok() { format!("{MARK}{key}") } else { key };
    with_keys(config.clone(), mark).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Map<String, Value>, D::Error> {
    Ok(with_keys(Map::deserialize(deserializer)?, |key| key.strip_prefix(MARK).map(str::to_owned).unwrap_or(key)))
}

/// JSON text that holds a workflow, as it is to be saved in a file.
pub fn unmarked(json: &str) -> String {
    regex::Regex::new(&format!(r#""{MARK}(\+?\d+":)"#)).expect("it is a pattern").replace_all(json, "\"$1").into_owned()
}

fn with_keys(object: Map<String, Value>, change: fn(String) -> String) -> Map<String, Value> {
    fn within(value: Value, change: fn(String) -> String) -> Value {
        match value {
            Value::Object(object) => with_keys(object, change).into(),
            Value::Array(items) => items.into_iter().map(|item| within(item, change)).collect(),
            plain => plain,
        }
    }
    object.into_iter().map(|(key, value)| (change(key), within(value, change))).collect()
}
