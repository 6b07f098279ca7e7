//! A workflow's wires, resolved, and the order in which its nodes can run.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;

use super::{MAIN, Node, NodeId, Workflow, split_end};
use crate::error::unknown;
use crate::kind::Category;
use crate::kind::ports::{CTX, HELD, RECORDS_READ, is_hidden};
use crate::{Problem, nodes};

/// An output port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub node: NodeId,
    pub port: String,
}

/// A wire as its target sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wire {
    pub from: Source,
    pub port: String,
}

impl Wire {
    /// Whether it carries the rows that its target works on, and not a table that is only consulted.
    pub fn brings_rows(&self) -> bool {
        [MAIN, HELD, RECORDS_READ].contains(&self.port.as_str())
    }
}

#[derive(Debug, Default)]
pub struct Graph {
    /// The wires into each node, with every node after those that feed it. A node in a cycle, or
    /// after one, is left out.
    inputs: IndexMap<NodeId, Vec<Wire>>,
}

impl Graph {
    pub fn new(workflow: &Workflow, problems: &mut Vec<Problem>) -> Graph {
        let mut inputs = IndexMap::<NodeId, Vec<Wire>>::new();
        for Node { id, .. } in &workflow.nodes {
            if !id.is_well_formed() {
                problems.push(Problem::of_node(id, "A node's id may hold only letters, digits, _ and -."));
            } else if inputs.insert(id.clone(), Vec::new()).is_some() {
                problems.push(Problem::of_node(id, "Two nodes have this id."));
            }
        }
        for edge in &workflow.edges {
            let [from, to] = [&edge.from, &edge.to].map(|end| {
                let (node, port) = split_end(end);
                Source { node: node.into(), port: port.to_owned() }
            });
            if let Some(end) = [&from, &to].into_iter().find(|end| !inputs.contains_key(&end.node)) {
                let cause = unknown("node", end.node.as_str(), inputs.keys().map(NodeId::as_str));
                problems.push(Problem::of_workflow(format!(
                    "The wire from {} to {} is loose. {cause}",
                    edge.from, edge.to
                )));
            } else {
                let wire = Wire { from, port: to.port };
                if is_hidden(&wire.port) || is_hidden(&wire.from.port) {
                    problems.push(Problem::of_node(&to.node, "A port's name cannot start with #."));
                } else if !inputs[&to.node].contains(&wire) {
                    inputs[&to.node].push(wire);
                }
            }
        }
        wire_trigger(workflow, &mut inputs, problems);
        let sorted: IndexMap<_, _> =
            run_order(&inputs).into_iter().map(|id| (id.clone(), inputs[&id].clone())).collect();
        inputs.retain(|id, _| !sorted.contains_key(id));
        problems.extend(cycle_among(&inputs));
        Graph { inputs: sorted }
    }

    pub fn order(&self) -> impl Iterator<Item = &NodeId> {
        self.inputs.keys()
    }

    pub fn wires_into(&self, node: &NodeId) -> &[Wire] {
        self.inputs.get(node).map_or(&[], Vec::as_slice)
    }

    /// The nodes that are wired to the main input of `node`.
    pub fn main_sources<'a>(&'a self, node: &NodeId) -> impl Iterator<Item = &'a NodeId> + use<'a> {
        self.wires_into(node).iter().filter(|wire| wire.port == MAIN).map(|wire| &wire.from.node)
    }

    /// `node`, the first node that feeds its main input, the first that feeds that one, and so on.
    pub fn main_chain<'a>(&'a self, node: &'a NodeId) -> impl Iterator<Item = &'a NodeId> {
        std::iter::successors(Some(node), |id| self.main_sources(id).next())
    }

    pub fn is_wired(&self, node: &NodeId, port: &str) -> bool {
        self.inputs.values().flatten().any(|wire| wire.from.node == *node && wire.from.port == port)
    }

    /// Whether the rows of `node` go from main input to main input, as far as a node with no wire out.
    pub fn leads_to_a_result(&self, node: &NodeId) -> bool {
        let (mut leads, mut feeds) = (HashSet::new(), HashSet::new());
        for (id, wires) in self.inputs.iter().rev() {
            if !feeds.contains(id) || leads.contains(id) {
                leads.extend(self.main_sources(id).chain([id]));
            }
            feeds.extend(wires.iter().filter(|wire| !is_hidden(&wire.port)).map(|wire| &wire.from.node));
        }
        leads.contains(node)
    }

    /// `node`, and everything that it needs.
    pub fn with_upstream<'a>(&'a self, node: &'a NodeId) -> HashSet<&'a NodeId> {
        let mut needed = HashSet::from([node]);
        for (id, wires) in self.inputs.iter().rev() {
            if needed.contains(id) {
                needed.extend(wires.iter().map(|wire| &wire.from.node));
            }
        }
        needed
    }
}

/// Gives every node that takes input a hidden wire from the workflow's trigger.
fn wire_trigger(workflow: &Workflow, inputs: &mut IndexMap<NodeId, Vec<Wire>>, problems: &mut Vec<Problem>) {
    let is_trigger =
        |node: &&Node| nodes::find(&node.kind).is_some_and(|kind| kind.about.category == Category::Trigger);
    let mut triggers =
        workflow.nodes.iter().filter(is_trigger).filter(|node| inputs.get(&node.id).is_some_and(Vec::is_empty));
    let Some(first) = triggers.next() else { return };
    problems.extend(triggers.map(|other| {
        Problem::of_node(&other.id, format!("A workflow has one trigger, and {} is this one's.", first.id))
    }));
    let wire = Wire { from: Source { node: first.id.clone(), port: CTX.to_owned() }, port: CTX.to_owned() };
    inputs.values_mut().filter(|wires| !wires.is_empty()).for_each(|wires| wires.push(wire.clone()));
}

fn run_order(inputs: &IndexMap<NodeId, Vec<Wire>>) -> Vec<NodeId> {
    let mut targets = HashMap::<&NodeId, Vec<usize>>::new();
    for (target, wires) in inputs.values().enumerate() {
        wires.iter().for_each(|wire| targets.entry(&wire.from.node).or_default().push(target));
    }
    let mut awaited: Vec<usize> = inputs.values().map(Vec::len).collect();
    let mut ready: VecDeque<usize> = (0..inputs.len()).filter(|&node| awaited[node] == 0).collect();
    let mut order = Vec::new();
    while let Some((id, _)) = ready.pop_front().and_then(|node| inputs.get_index(node)) {
        order.push(id.clone());
        for &target in targets.get(id).into_iter().flatten() {
            awaited[target] -= 1;
            if awaited[target] == 0 {
                ready.push_back(target);
            }
        }
    }
    order
}

/// Names one cycle among the nodes that could not be ordered, by walking upstream until one repeats.
fn cycle_among(stuck: &IndexMap<NodeId, Vec<Wire>>) -> Option<Problem> {
    let mut walked = indexmap::IndexSet::new();
    let mut node = stuck.keys().next()?;
    while walked.insert(node) {
        node = stuck[node].iter().map(|wire| &wire.from.node).find(|from| stuck.contains_key(*from))?;
    }
    let cycle: Vec<&str> = walked[walked.get_index_of(node)?..].iter().rev().map(|id| id.as_str()).collect();
    let message = format!("The wires make a cycle: {node} → {}. Remove one of them.", cycle.join(" → "));
    Some(Problem::of_node(node, message))
}
