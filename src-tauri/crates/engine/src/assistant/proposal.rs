//! A draft as the user is shown it.

use serde::Serialize;
use ts_rs::TS;

use super::Draft;
use crate::Problem;
use crate::api::{ChangeView, Stretch, stretches};
use crate::check::Outline;
use crate::workflow::{Edge, MAIN, Node, NodeId, Workflow};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    /// For a follow-up, or to make the proposal anew after an edit.
    pub draft: Draft,
    /// What accepting gives. New nodes have no position.
    pub workflow: Workflow,
    pub outline: Outline,
    pub nodes: Vec<NodeChange>,
    pub added_wires: Vec<Edge>,
    pub removed_wires: Vec<Edge>,
    /// What the workflow would newly read, write and contact. Each goes on from "It".
    pub reaches: Vec<String>,
    /// What was not the assistant's to do, and what the user has yet to fill in.
    pub left: Vec<Problem>,
    /// Only an edit that was made meanwhile gives any. With any, `workflow` is the user's own, unchanged.
    pub faults: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChangeMark {
    Added,
    Changed,
    Removed,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct NodeChange {
    pub id: NodeId,
    pub kind: String,
    pub title: String,
    pub mark: ChangeMark,
    /// Each under its title in the form.
    pub settings: Vec<ChangeView>,
    /// The columns that it newly makes.
    pub columns: Vec<String>,
}

impl Proposal {
    pub fn changes_anything(&self) -> bool {
        !(self.nodes.is_empty() && self.added_wires.is_empty() && self.removed_wires.is_empty())
    }
}

impl NodeChange {
    /// Each workflow comes with its outline. Nodes are in the order in which rows reach them, and removed ones last.
    pub(crate) fn between(old: (&Workflow, &Outline), new: (&Workflow, &Outline)) -> Vec<NodeChange> {
        let change = |node: &Node, mark, settings, columns| NodeChange {
            id: node.id.clone(),
            kind: node.kind.clone(),
            title: node.title(),
            mark,
            settings,
            columns,
        };
        let mut changes = Vec::new();
        for node in new.0.nodes.iter().filter(|node| old.0.node(&node.id) != Some(node)) {
            let (before, made_before) = (old.0.node(&node.id), columns_made(old.1, &node.id));
            let columns = columns_made(new.1, &node.id).into_iter().filter(|it| !made_before.contains(it)).collect();
            let blank = Node { config: Default::default(), ..node.clone() };
            let view = |(title, old, new): (&str, String, String)| ChangeView {
                words: title.to_owned(),
                text: if before.is_some() { stretches(&old, &new) } else { vec![Stretch::Same(new)] },
            };
            let settings = node.settings_since(before.unwrap_or(&blank)).into_iter().map(view).collect();
            changes.push(change(node, before.map_or(ChangeMark::Added, |_| ChangeMark::Changed), settings, columns));
        }
        changes.sort_by_key(|change| new.1.nodes.get_index_of(&change.id));
        let removed = old.0.nodes.iter().filter(|node| new.0.node(&node.id).is_none());
        changes.extend(removed.map(|node| change(node, ChangeMark::Removed, Vec::new(), Vec::new())));
        changes
    }
}

fn columns_made(outline: &Outline, id: &NodeId) -> Vec<String> {
    let ports = outline.nodes.get(id).map_or(&[][..], |node| &node.outputs);
    let port = ports.iter().find(|port| port.port == MAIN).or(ports.first());
    let own = port.into_iter().flat_map(|port| &port.columns).filter(|column| column.origin == id.as_str());
    own.map(|column| column.name.clone()).collect()
}
