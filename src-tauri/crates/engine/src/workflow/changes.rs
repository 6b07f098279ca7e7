//! What changed from one version of a workflow to another, in plain words.

use std::collections::HashMap;

use indexmap::IndexSet;
use rowmill_table::counted;
use serde_json::{Map, Value, json};

use super::{Edge, MAIN, Node, Workflow, split_end};
use crate::kind::Widget;

/// Up to this length, the old and the new value are named in the sentence itself.
const SHORT: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub words: String,
    /// What a long text was, and what it became.
    pub texts: Option<(String, String)>,
}

impl From<String> for Change {
    fn from(words: String) -> Change {
        Change { words, texts: None }
    }
}

impl Workflow {
    /// Where nodes are on the canvas is left out, since it means nothing.
    pub(crate) fn changes_since(&self, old: &Workflow) -> Vec<Change> {
        let earlier = earlier_selves(&old.nodes, &self.nodes);
        let mut changes = Vec::new();
        for node in &self.nodes {
            match earlier.get(node.id.as_str()) {
                Some(old) => changes.extend(of_node(old, node)),
                None => changes.push(format!("Added {}", quoted(node)).into()),
            }
        }
        let stays = |node: &&Node| earlier.values().any(|kept| kept.id == node.id);
        changes.extend(
            old.nodes.iter().filter(|node| !stays(node)).map(|node| format!("Removed {}", quoted(node)).into()),
        );

        // Wires are told by the nodes as they are now, so that one which came or went with its node is not told again.
        let now = self.nodes.iter().filter_map(|node| Some((earlier.get(node.id.as_str())?.id.as_str(), node)));
        let then: HashMap<&str, &Node> = now.collect();
        let before = wires(&old.edges, &then);
        let after = wires(&self.edges, &then.values().map(|node| (node.id.as_str(), *node)).collect());
        changes.extend(after.difference(&before).map(|(from, to)| format!("Wired {from} to {to}").into()));
        changes.extend(before.difference(&after).map(|(from, to)| format!("Unwired {from} from {to}").into()));

        for (name, old, new) in differing(&old.variables, &self.variables) {
            changes.push(of_value(&format!("the variable {name}"), old, new));
        }
        let notes =
            |workflow: &Workflow| workflow.notes.iter().map(|note| &*note.text).collect::<Vec<_>>().join("\n\n");
        let texts = |workflow: &Workflow| {
            fields(&json!({ "name": workflow.name, "description": workflow.description, "notes": notes(workflow) }))
        };
        for (field, old, new) in differing(&texts(old), &texts(self)) {
            changes.push(of_value(&format!("the workflow's {field}"), old, new));
        }
        changes
    }
}

impl Node {
    /// The title of its label and of each setting that differs, with what that was and what it is.
    pub(crate) fn settings_since<'a>(&'a self, old: &'a Node) -> Vec<(&'a str, String, String)> {
        let label = (old.title() != self.title()).then(|| ("Label", old.title(), self.title()));
        let settings = differing(&old.config, &self.config).into_iter();
        label
            .into_iter()
            .chain(settings.map(|(name, old, new)| (self.title_of_setting(name), plain(old), plain(new))))
            .collect()
    }
}

/// For each node's id, the node that it was. One that was given another id is still where it was.
fn earlier_selves<'a>(old: &'a [Node], new: &'a [Node]) -> HashMap<&'a str, &'a Node> {
    let is_gone = |old: &&Node| !new.iter().any(|node| node.id == old.id);
    let gone: Vec<_> = old.iter().filter(is_gone).filter(|old| old.position.is_some()).collect();
    let earlier = |node: &'a Node| {
        let renamed = || gone.iter().copied().find(|old| (&old.kind, old.position) == (&node.kind, node.position));
        let same = old.iter().find(|old| (&old.id, &old.kind) == (&node.id, &node.kind));
        Some((node.id.as_str(), same.or_else(renamed)?))
    };
    new.iter().filter_map(earlier).collect()
}

fn quoted(node: &Node) -> String {
    format!("“{}”", node.title())
}

fn wires(edges: &[Edge], nodes: &HashMap<&str, &Node>) -> IndexSet<(String, String)> {
    let end = |end: &str| match split_end(end) {
        (node, MAIN) => Some(quoted(nodes.get(node)?)),
        (node, port) => Some(format!("{} ({port})", quoted(nodes.get(node)?))),
    };
    edges.iter().filter_map(|edge| end(&edge.from).zip(end(&edge.to))).collect()
}

fn of_node(old: &Node, new: &Node) -> Vec<Change> {
    let (title, mut changes) = (quoted(new), Vec::new());
    if old == new {
        return changes;
    } else if old.title() != new.title() || old.id != new.id {
        changes.push(format!("Renamed {} to {title}", quoted(old)).into());
    }
    for (setting, before, after) in differing(&old.config, &new.config) {
        let name = new.title_of_setting(setting);
        changes.push(match new.settings(Widget::Rows).any(|rows| rows == setting) {
            true => format!("Edited the rows of {title}, now {}", counted(length(after), "row")).into(),
            false => of_value(&format!("{name} of {title}"), before, after),
        });
    }
    for (field, _, after) in differing(&fields(old), &fields(new)) {
        changes.push(Change::from(match field {
            "id" | "label" | "position" | "config" => continue,
            "disabled" => format!("{} {title}", if after.is_null() { "Enabled" } else { "Disabled" }),
            "sample" => format!("Chose other sample rows for {title}"),
            "compare" => format!("Changed how {title} is compared"),
            "pinned" => format!("Changed the pinned rows of {title}"),
            _ => format!("Changed the {field} of {title}"),
        }));
    }
    changes
}

fn length(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

fn fields(value: &impl serde::Serialize) -> Map<String, Value> {
    serde_json::to_value(value).and_then(serde_json::from_value).expect("a workflow is plain data")
}

/// Each name whose values differ. An absent value is null, and the order within one counts, as it orders columns.
pub(crate) fn differing<'a>(
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> Vec<(&'a str, &'a Value, &'a Value)> {
    let names: IndexSet<&str> = new.keys().chain(old.keys()).map(String::as_str).collect();
    let pair = |name| (name, old.get(name).unwrap_or(&Value::Null), new.get(name).unwrap_or(&Value::Null));
    let spelt = |value: &Value| serde_json::to_vec(value).ok();
    names.into_iter().map(pair).filter(|(_, old, new)| spelt(old) != spelt(new)).collect()
}

fn of_value(what: &str, old: &Value, new: &Value) -> Change {
    let (before, after) = (plain(old), plain(new));
    if [&before, &after].iter().any(|text| text.len() > SHORT || text.contains('\n')) {
        return Change { words: format!("Edited {what}"), texts: Some((before, after)) };
    }
    Change::from(match (before.is_empty(), after.is_empty()) {
        (_, true) => format!("Cleared {what}"),
        (true, _) => format!("Set {what} to “{after}”"),
        _ => format!("Changed {what} from “{before}” to “{after}”"),
    })
}

/// Whether it is a JSON Schema that says no more than the form of output columns can.
fn lists_columns(schema: &Map<String, Value>) -> bool {
    schema.get("properties").is_some_and(Value::is_object)
        && schema.keys().all(|keyword| ["type", "properties", "required"].contains(&keyword.as_str()))
}

/// A value with none of JSON's punctuation.
fn plain(value: &Value) -> String {
    let joined = |parts: Vec<String>, is_flat: bool| parts.join(if is_flat { ", " } else { "\n" });
    match value {
        Value::Null => String::new(),
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(plain).collect(), !items.iter().any(Value::is_object)),
        Value::Object(schema) if lists_columns(schema) => {
            let is_required = |name: &str| value["required"].as_array().is_some_and(|all| all.contains(&name.into()));
            let column = |(name, about): (&String, &Value)| {
                let facts = about.as_object().into_iter().flat_map(Map::values).map(plain);
                let facts: Vec<_> = facts.chain(is_required(name).then(|| "required".to_owned())).collect();
                format!("{name}: {}", facts.join(" · "))
            };
            joined(value["properties"].as_object().into_iter().flatten().map(column).collect(), false)
        }
        Value::Object(entries) => joined(
            entries.iter().map(|(name, value)| format!("{name}: {}", plain(value))).collect(),
            !entries.values().any(Value::is_object),
        ),
    }
}
