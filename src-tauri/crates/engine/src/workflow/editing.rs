//! Small changes to a workflow's nodes and wires.

use serde_json::Value;

use super::{Edge, Node, NodeId, Workflow, split_end};
use crate::kind::Widget;
use crate::nodes;

impl Edge {
    /// The node and the port at each end, which are the same for both spellings of a main port.
    pub(crate) fn ends(&self) -> [(&str, &str); 2] {
        [split_end(&self.from), split_end(&self.to)]
    }
}

impl Node {
    /// Null clears it.
    pub(crate) fn set(&mut self, setting: &str, value: &Value) {
        match value {
            Value::Null => self.config.shift_remove(setting),
            value => self.config.insert(setting.to_owned(), value.clone()),
        };
    }

    /// Whether `setting` is of this sort.
    pub(crate) fn has(&self, widget: Widget, setting: &str) -> bool {
        self.settings(widget).any(|name| name == setting)
    }

    /// Whether its kind has such a setting.
    pub(crate) fn knows(&self, setting: &str) -> bool {
        nodes::find(&self.kind).is_some_and(|kind| kind.schema()["properties"].get(setting).is_some())
    }

    pub(crate) fn title_of_setting<'a>(&self, setting: &'a str) -> &'a str {
        nodes::find(&self.kind).map_or(setting, |kind| kind.title_of(setting))
    }
}

impl Workflow {
    pub(crate) fn node(&self, id: &NodeId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == *id)
    }

    /// Its wires go with it.
    pub(crate) fn remove_node(&mut self, id: &NodeId) {
        self.nodes.retain(|node| node.id != *id);
        self.edges.retain(|edge| edge.ends().iter().all(|(node, _)| *node != id.as_str()));
    }

    pub(crate) fn has_wire(&self, edge: &Edge) -> bool {
        self.edges.iter().any(|own| own.ends() == edge.ends())
    }

    pub(crate) fn add_wire(&mut self, edge: &Edge) {
        if !self.has_wire(edge) {
            self.edges.push(edge.clone());
        }
    }

    /// Its wires that `other` lacks.
    pub(crate) fn wires_not_in(&self, other: &Workflow) -> Vec<Edge> {
        self.edges.iter().filter(|edge| !other.has_wire(edge)).cloned().collect()
    }
}
