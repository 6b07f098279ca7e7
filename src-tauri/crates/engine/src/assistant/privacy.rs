//! Keeping cells from the model.
//!
//! Settings can hold cells, and a problem's message can quote one. So the model is told the problems of a copy of the
//! workflow that has no cell in it to quote.

use std::collections::HashMap;

use rowmill_table::{Cells, Table};
use serde_json::{Map, Value};

use crate::check::{Checked, Restored};
use crate::kind::Widget;
use crate::workflow::{Node, NodeId, Workflow};
use crate::{Problem, nodes};

/// Whether `setting` holds a table of the user's, which is neither shown nor replaced.
pub fn holds_rows(node: &Node, setting: &str) -> bool {
    let is_filled = |value: &Value| *value != Value::Array(Vec::new());
    let within = |(own, inner): (&str, Node)| own == setting && settings_without_data(&inner) != inner.config;
    let is_data = node.has(Widget::Rows, setting) || schema_of(node, setting)["x-data"] == true;
    is_data && node.config.get(setting).is_some_and(is_filled) || node.inner_nodes().any(within)
}

fn schema_of(node: &Node, setting: &str) -> &'static Value {
    nodes::find(&node.kind).map_or(&Value::Null, |kind| &kind.schema()["properties"][setting])
}

/// The properties anywhere in `schema` that are marked `x-data`, as a category's examples are.
fn data_fields(schema: &Value) -> Vec<&str> {
    match schema {
        Value::Array(options) => options.iter().flat_map(data_fields).collect(),
        Value::Object(keywords) => (keywords.iter())
            .flat_map(|(name, inner)| if inner["x-data"] == true { vec![name.as_str()] } else { data_fields(inner) })
            .collect(),
        _ => Vec::new(),
    }
}

fn entries(list: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}

pub fn settings_without_data(node: &Node) -> Map<String, Value> {
    let mut config = node.config.clone();
    config.retain(|setting, _| !holds_rows(node, setting));
    for (setting, value) in &mut config {
        let fields = data_fields(schema_of(node, setting));
        entries(value).for_each(|entry| entry.retain(|field, _| !fields.contains(&field.as_str())));
    }
    config
}

/// A new `value` for a setting, with what the model was not shown put back into the entries that keep their names.
pub fn restore_data(node: &Node, setting: &str, mut value: Value) -> Value {
    let olds = node.config.get(setting).and_then(Value::as_array).into_iter().flatten();
    for field in data_fields(schema_of(node, setting)) {
        for (old, data) in olds.clone().filter_map(|old| Some((old, old.get(field)?))) {
            for entry in value.as_array_mut().into_iter().flatten() {
                if *entry == old["name"] {
                    *entry = serde_json::json!({ "name": old["name"] });
                }
                if entry.is_object() && entry["name"] == old["name"] {
                    entry[field] = data.clone();
                }
            }
        }
    }
    value
}

/// A copy of the workflow that opens no file and holds no cell, and the columns of the nodes that bring cells in.
pub fn blindfold(workflow: &Workflow, checked: &Checked) -> (Workflow, HashMap<NodeId, Restored>) {
    let (mut blind, mut restored) = (Workflow { nodes: Vec::new(), ..workflow.clone() }, HashMap::new());
    for node in &workflow.nodes {
        let opens = |node: &Node| Vec::from_iter(node.settings(Widget::Read).chain(node.settings(Widget::Workflow)));
        let mut opening = opens(node);
        opening.extend(node.inner_nodes().filter(|(_, inner)| !opens(inner).is_empty()).map(|(setting, _)| setting));
        let mut config = settings_without_data(node);
        config.retain(|setting, _| !opening.contains(&setting.as_str()));
        blind.nodes.push(Node { disabled: node.disabled, ..Node::bare(node.id.as_str(), &node.kind, config) });

        let brings_cells = !opening.is_empty() || checked.graph.wires_into(&node.id).is_empty();
        if let Some(found) = checked.nodes.get(&node.id).filter(|found| brings_cells && found.step.is_some()) {
            let outputs = found.shapes.iter().map(|(port, shape)| (port.clone(), columns_of(shape))).collect();
            restored.insert(node.id.clone(), Restored { outputs, fingerprint: Default::default() });
        }
    }
    (blind, restored)
}

/// A table that was cut down to no rows still shares its cells.
fn columns_of(shape: &Table) -> Table {
    let add = |table: Table, like: &rowmill_table::Column| {
        table.with_column(like.heading().clone(), like.kind(), Cells::default())
    };
    shape.columns().iter().fold(shape.with_columns([]), add)
}

/// `problems` in the words of the `blind` copy's check.
pub fn retell(problems: &[Problem], blind: &Checked) -> Vec<Problem> {
    let mut told = Vec::new();
    for problem in problems {
        let is_same = |other: &&Problem| (&other.node, &other.setting) == (&problem.node, &problem.setting);
        let unsaid = Problem { message: "It does not fit the analyst's data or files.".to_owned(), ..problem.clone() };
        let exact = blind.problems.iter().find(|other| *other == problem);
        told.push(exact.or(blind.problems.iter().find(is_same)).cloned().unwrap_or(unsaid));
    }
    told
}
