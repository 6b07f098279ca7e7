//! Every text in a workflow, and where it is.
//!
//! The workflow is walked as JSON, so that a field which is added later cannot be overlooked.

use serde_json::Value;

use super::Spot;
use crate::kind::Widget;
use crate::nodes;
use crate::workflow::{Workflow, title_of};

#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    /// In words, such as "Headers of Look up".
    pub words: &'a str,
    /// The node's id, where it is in the workflow itself and not in one that goes with it.
    pub node: Option<&'a str>,
    pub is_script: bool,
    /// In rows, and not in a setting.
    pub is_data: bool,
    pub spot: Spot<'a>,
}

type Edit<'e> = dyn FnMut(&Place, &mut String) + 'e;

pub fn edit_texts(workflow: Workflow, edit: &mut Edit) -> Workflow {
    let mut json = serde_json::to_value(&workflow).expect("a workflow is plain data");
    in_workflow(&mut json, None, edit);
    // This fails only for a key that is spelt like a field of the format itself, and so is no secret.
    serde_json::from_value(json).unwrap_or(workflow)
}

fn fields(object: &mut Value) -> impl Iterator<Item = (&str, &mut Value)> {
    object.as_object_mut().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn text(object: &Value, field: &str) -> String {
    object[field].as_str().unwrap_or_default().to_owned()
}

fn in_workflow(workflow: &mut Value, called: Option<&str>, edit: &mut Edit) {
    let within = called.map_or(String::new(), |name| format!(" in “{name}”"));
    for (field, value) in fields(workflow) {
        match field {
            "edges" => {}
            "nodes" => items(value).for_each(|node| in_node(node, &within, edit)),
            "uses" => in_bundle(value, edit),
            _ => {
                let (words, is_variable) = (&format!("The workflow's {field}{within}"), field == "variables");
                each_text(
                    value,
                    Place { words, spot: Spot { is_variable, ..Spot::default() }, ..Place::default() },
                    edit,
                );
            }
        }
    }
}

fn in_bundle(bundle: &mut Value, edit: &mut Edit) {
    for (list, parts) in fields(bundle) {
        for part in items(parts) {
            let (name, spot) = (text(part, "name"), Spot { is_sent: list == "functions", ..Spot::default() });
            let words = &format!("The {} “{name}”", list.trim_end_matches('s'));
            match list {
                "workflows" => in_workflow(part, Some(&name), edit),
                _ => each_text(part, Place { words, spot, ..Place::default() }, edit),
            }
        }
    }
}

fn in_node(node: &mut Value, within: &str, edit: &mut Edit) {
    let (id, kind) = (text(node, "id"), nodes::find(&text(node, "kind")));
    let title = format!("“{}”{within}", title_of(&id, node["label"].as_str()));
    let at = Place { node: within.is_empty().then_some(&id), ..Place::default() };
    for (field, value) in fields(node) {
        match (field, kind) {
            ("id" | "kind" | "sample", _) => {}
            ("config", Some(kind)) => {
                for (setting, value) in fields(value) {
                    let place = Place {
                        words: &format!("{} of {title}", kind.title_of(setting)),
                        is_script: kind.settings(Widget::Script).any(|name| name == setting),
                        is_data: kind.settings(Widget::Rows).any(|name| name == setting),
                        spot: Spot { is_sent: kind.sends.contains(&setting), ..Spot::default() },
                        ..at
                    };
                    each_text(value, place, edit);
                }
            }
            ("compare", _) => {
                for (part, value) in fields(value) {
                    let words = &format!("The comparison of {title}");
                    each_text(value, Place { words, is_data: part == "shared", ..at }, edit);
                }
            }
            ("config" | "label", _) => each_text(value, Place { words: &title, ..at }, edit),
            _ => each_text(value, Place { words: &format!("The rows of {title}"), is_data: true, ..at }, edit),
        }
    }
}

/// The names in an object are text too, since a key can be pasted into either box of a pair.
fn each_text(value: &mut Value, place: Place, edit: &mut Edit) {
    match value {
        Value::String(text) => edit(&place, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, place, edit)),
        Value::Object(entries) => {
            for (mut name, mut value) in std::mem::take(entries) {
                each_text(&mut value, Place { spot: Spot { name: &name, ..place.spot }, ..place }, edit);
                edit(&Place { spot: Spot::default(), ..place }, &mut name);
                entries.insert(name, value);
            }
        }
        _ => {}
    }
}
