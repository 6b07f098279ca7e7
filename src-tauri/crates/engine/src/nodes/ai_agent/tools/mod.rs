//! An agent's tools. Each is made from a grant while the node is checked, and holds only what that grant gives it.

mod actions;
mod delegate;
mod knowledge;
mod library;
mod mcp;
mod person;
mod records;
mod script;
mod variables;
mod web;

use serde_json::Value;

pub use actions::RecordGrant;
pub use delegate::run_workflow;
pub use knowledge::search_knowledge;
pub use library::read_library;
pub use mcp::mcp;
pub use person::ask_person;
pub use records::find_records;
pub use script::run_javascript;
pub use variables::{SET_VARIABLE, set_variable};
pub use web::{read_page, search_need, search_web};

use crate::ai::schemas::text;

/// `schema`, with these optional properties too.
fn with_optional<'a>(mut schema: Value, properties: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value {
    properties.into_iter().for_each(|(name, description)| schema["properties"][name] = text(description));
    schema
}

/// Empty where it was left out.
fn argument<'a>(arguments: &'a Value, name: &str) -> &'a str {
    arguments[name].as_str().unwrap_or_default()
}

/// A name of the user's, as part of a tool's.
fn slug(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}
