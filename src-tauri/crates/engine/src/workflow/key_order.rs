//! Keeps the order of a node's settings and pinned rows on their way through the editor.
//!
//! JavaScript moves a key such as "2024" to the front of its object, and here the order of keys is that of formulas and
//! columns. So such a key travels behind an invisible mark, which no file and no node sees.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value;

const MARK: char = '\u{2060}';

pub fn serialize<S: Serializer>(objects: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    let mark = |key: String| if key.parse::<u32>().is_ok() { format!("{MARK}{key}") } else { key };
    with_keys(serde_json::to_value(objects).map_err(ser::Error::custom)?, mark).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    let unmark = |key: String| key.strip_prefix(MARK).map(str::to_owned).unwrap_or(key);
    serde_json::from_value(with_keys(Value::deserialize(deserializer)?, unmark)).map_err(de::Error::custom)
}

/// JSON text that holds a workflow, as it is to be saved in a file.
pub fn unmarked(json: &str) -> String {
    regex::Regex::new(&format!(r#""{MARK}(\+?\d+":)"#)).expect("it is a pattern").replace_all(json, "\"$1").into_owned()
}

fn with_keys(value: Value, change: fn(String) -> String) -> Value {
    match value {
        Value::Object(object) => {
            object.into_iter().map(|(key, inner)| (change(key), with_keys(inner, change))).collect()
        }
        Value::Array(items) => items.into_iter().map(|item| with_keys(item, change)).collect(),
        plain => plain,
    }
}
