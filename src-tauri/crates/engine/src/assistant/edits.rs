//! A model's reply. It has no words for a node's rows, labels of answers, comparisons or place, so it cannot touch them.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::privacy::restore_data;
use crate::error::unknown;
use crate::workflow::{Edge, Node, NodeId, Workflow};
use crate::{Problem, nodes};

const MAX_BYTES: usize = 200_000;
const MAX_NODES: usize = 60;
const MAX_NAME_CHARS: usize = 80;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    pub reply: String,
    name: Option<String>,
    #[serde(default)]
    nodes: Vec<NodeEdit>,
    #[serde(default)]
    remove: Vec<NodeId>,
    #[serde(default)]
    unwire: Vec<Edge>,
    #[serde(default)]
    wire: Vec<Edge>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NodeEdit {
    id: NodeId,
    kind: Option<String>,
    label: Option<String>,
    #[serde(default)]
    config: Map<String, Value>,
}

impl Edits {
    /// An error goes on from "That reply cannot be used:".
    pub fn read(json: &str) -> Result<Edits, String> {
        if json.len() > MAX_BYTES {
            return Err(format!("it is longer than the limit of {} kB", MAX_BYTES / 1000));
        }
        let edits: Edits = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let ids = edits.nodes.iter().map(|node| node.id.as_str());
        let mut names =
            edits.nodes.iter().flat_map(|node| &node.label).chain(&edits.name).map(String::as_str).chain(ids);
        if edits.nodes.len() > MAX_NODES {
            Err(format!("it has more than the limit of {MAX_NODES} nodes"))
        } else if names.any(|name| name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control)) {
            Err(format!("an id, a label or a name is not one line of at most {MAX_NAME_CHARS} characters"))
        } else {
            Ok(edits)
        }
    }

    pub fn apply(&self, start: &Workflow) -> Result<Workflow, Vec<Problem>> {
        let (mut workflow, mut faults) = (start.clone(), Vec::new());
        if let Some(name) = self.name.as_ref().filter(|name| start.nodes.is_empty() && !name.trim().is_empty()) {
            workflow.name.clone_from(name);
        }
        for edit in &self.nodes {
            faults.extend(edit.apply(&mut workflow).err().map(|fault| Problem::of_node(&edit.id, fault)));
        }
        for edge in self.unwire.iter().filter(|edge| !start.has_wire(edge)) {
            faults.push(Problem::of_workflow(format!("There is no wire from {} to {} to remove.", edge.from, edge.to)));
        }
        workflow.edges.retain(|edge| !self.unwire.iter().any(|other| other.ends() == edge.ends()));
        for id in &self.remove {
            faults.extend(workflow.node_mut(id.as_str()).err().map(|fault| Problem::of_workflow(fault.to_string())));
            workflow.remove_node(id);
        }
        self.wire.iter().for_each(|edge| workflow.add_wire(edge));
        if faults.is_empty() { Ok(workflow) } else { Err(faults) }
    }
}

impl NodeEdit {
    fn apply(&self, workflow: &mut Workflow) -> Result<(), String> {
        match (workflow.node(&self.id), self.kind.as_deref()) {
            (Some(node), Some(kind)) if node.kind != kind => {
                return Err(format!("It is a {}, and keeps its kind. Add a node with another id.", node.kind));
            }
            (Some(_), _) => {}
            (None, None) => return Err("There is no such node. To add one, give its kind.".to_owned()),
            (None, Some(kind)) if !nodes::names().any(|name| name == kind) => {
                return Err(unknown("kind of node", kind, nodes::names()));
            }
            (None, Some(kind)) => workflow.nodes.push(Node::bare(self.id.as_str(), kind, Map::new())),
        }
        let node = workflow.node_mut(self.id.as_str()).map_err(|fault| fault.to_string())?;
        node.label = self.label.clone().or(node.label.take());
        for (setting, value) in &self.config {
            let value = restore_data(node, setting, value.clone());
            node.set(setting, &value);
        }
        Ok(())
    }
}
