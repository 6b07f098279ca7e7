//! A workflow's wires, resolved, and the order in which its nodes can run.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;

use super::{MAIN, Node, NodeId, Workflow};
use crate::Problem;
use crate::error::unknown;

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
                let (node, port) = end.split_once('.').unwrap_or((end, MAIN));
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
                if !inputs[&to.node].contains(&wire) {
                    inputs[&to.node].push(wire);
                }
            }
        }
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

    pub fn main_source(&self, node: &NodeId) -> Option<&Source> {
        self.wires_into(node).iter().find(|wire| wire.port == MAIN).map(|wire| &wire.from)
    }

    pub fn is_wired(&self, node: &NodeId, port: &str) -> bool {
        self.inputs.values().flatten().any(|wire| wire.from.node == *node && wire.from.port == port)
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
