//! A kind's page in the reference, as Markdown that also reads well in a terminal.

use std::fmt;

use serde_json::Value;

use super::KindInfo;
use super::settings::{expectation, flattened};
use crate::workflow::MAIN;

impl fmt::Display for KindInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = &self.about;
        writeln!(f, "## {}: {}\n\n{}\n", about.kind, about.title, about.description)?;
        for port in about.inputs {
            writeln!(f, "- Input `{}`: {}.", port.name, port.description)?;
        }
        if !about.outputs.is_empty() {
            writeln!(f, "- Outputs: `{}`.", about.outputs.join("`, `"))?;
        }
        writeln!(f, "\nSettings:\n")?;
        for (name, property) in flattened(self.schema) {
            let is_required =
                self.schema["required"].as_array().is_some_and(|all| all.iter().any(|entry| *entry == name));
            let presence = match &property["default"] {
                _ if is_required => "; required".to_owned(),
                Value::Null | Value::Array(_) => String::new(),
                default => format!("; default {default}"),
            };
            writeln!(
                f,
                "- `{name}` ({}{presence}). {}",
                expectation(property),
                property["description"].as_str().unwrap_or_default()
            )?;
        }
        for example in about.examples {
            writeln!(f, "\n### Example: {}\n\n```json\n{}\n```", example.title, example.config)?;
            if !example.input.is_empty() {
                writeln!(f, "\nFrom:\n\n```csv\n{}```", example.input)?;
            }
            let port = if example.port == MAIN { String::new() } else { format!(", by its `{}` port", example.port) };
            writeln!(f, "\nIt gives{port}:\n\n```csv\n{}```", example.output)?;
        }
        Ok(())
    }
}
