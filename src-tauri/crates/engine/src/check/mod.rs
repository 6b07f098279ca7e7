//! Checking a workflow: everything that can be known about it without spending anything.

mod scope;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::ColumnInfo;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use scope::Scope;

use crate::ai::RunOn;
use crate::error::unknown;
use crate::files::{Access, Sources};
use crate::kind::{About, ERROR, Inputs, Outputs, Step};
use crate::models::{Model, Models};
use crate::run::with_error_column;
use crate::store::Store;
use crate::template::Variable;
use crate::workflow::{Graph, MAIN, Node, NodeId, Workflow};
use crate::{Error, Problem, Result, nodes};

/// What a check may consult.
pub(crate) struct Surroundings<'a> {
    pub store: &'a Store,
    pub models: &'a Models,
    pub access: &'a Access,
    pub sources: &'a Sources,
    /// Outputs that a run being resumed has already saved. Those nodes are taken as they were.
    pub restored: &'a HashMap<NodeId, Outputs>,
}

pub(crate) struct Checked {
    pub graph: Graph,
    /// In an order in which they can run.
    pub nodes: IndexMap<NodeId, CheckedNode>,
    pub problems: Vec<Problem>,
}

#[derive(Default)]
pub(crate) struct CheckedNode {
    /// None where the node, or one before it, has a problem.
    pub step: Option<Arc<dyn Step>>,
    pub is_restored: bool,
    /// The columns on each output port, as tables with no rows.
    pub shapes: Outputs,
    pub models: Vec<Model>,
    pub fingerprint: Fingerprint,
    pub reads_clock: bool,
    pub reads: Vec<PathBuf>,
    pub writes: Vec<PathBuf>,
    pub summary: String,
    /// For the node view.
    pub details: Vec<String>,
    /// For the node view, and for the report of every run.
    pub notes: Vec<String>,
    pub run_on: Option<RunOn>,
    pub whole_table: bool,
    pub variables: Vec<Variable>,
}

/// Tells whether a node would now do what it did in an earlier run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// Of its settings, and the file or the model that they lead to.
    pub own: u64,
    /// Of everything before it.
    pub upstream: u64,
}

/// What the editor draws a workflow from.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Outline {
    pub problems: Vec<Problem>,
    pub nodes: IndexMap<NodeId, NodeOutline>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NodeOutline {
    /// A line for under the node's title.
    pub summary: String,
    pub notes: Vec<String>,
    /// Set for a node that calls a model.
    pub run_on: Option<RunOn>,
    /// Whether the node gives one row for the whole table.
    pub whole_table: bool,
    pub outputs: Vec<PortOutline>,
    pub variables: Vec<Variable>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct PortOutline {
    pub port: String,
    pub columns: Vec<ColumnInfo>,
}

pub(crate) fn check(workflow: &Workflow, around: &Surroundings) -> Checked {
    let mut problems = Vec::new();
    let graph = Graph::new(workflow, &mut problems);
    let by_id: HashMap<&NodeId, &Node> = workflow.nodes.iter().map(|node| (&node.id, node)).collect();
    let mut nodes = IndexMap::<NodeId, CheckedNode>::new();
    for id in graph.order() {
        let node = by_id[id];
        let inputs = Inputs::gather(&graph, id, |source| nodes[&source.node].shapes.get(&source.port).cloned());
        let mut scope = Scope::new(workflow, node, inputs, around, &mut problems);
        let step = match (around.restored.get(id), nodes::find(&node.kind)) {
            (Some(outputs), _) => scope.restore(outputs),
            (None, None) => scope.refuse(None, unknown("kind of node", &node.kind, nodes::names())),
            (None, Some(kind)) => {
                check_wires(&kind.about, &graph, &by_id, &mut scope);
                kind.check(&node.config, &mut scope)
            }
        };
        let sources = || graph.wires_into(id).iter().map(|wire| (wire, &nodes[&wire.from.node]));
        let mut checked = scope.finish(step.filter(|_| sources().all(|(_, source)| source.step.is_some())));
        checked.fingerprint.upstream =
            scope::hash(&sources().map(|(wire, source)| (&wire.from.port, source.fingerprint)).collect::<Vec<_>>());
        let has_error_port = nodes::find(&node.kind).is_some_and(|kind| kind.about.outputs.contains(&ERROR));
        if let Some(main) = checked.shapes.get(MAIN).filter(|_| has_error_port) {
            checked.shapes.insert(ERROR.to_owned(), with_error_column(main, id));
        }
        nodes.insert(id.clone(), checked);
    }
    problems.extend(clashing_files(&nodes));
    around.sources.forget_all_but(|node| nodes.get(node).is_some_and(|node| !node.reads.is_empty()));
    Checked { graph, nodes, problems }
}

fn check_wires(about: &About, graph: &Graph, nodes: &HashMap<&NodeId, &Node>, scope: &mut Scope) {
    let wires = graph.wires_into(scope.node());
    for wire in wires {
        if about.inputs.is_empty() {
            scope.problem(None, format!("It takes no input. Remove the wire from {}.", wire.from.node));
        } else if !about.inputs.iter().any(|port| port.name == wire.port) {
            scope.problem(None, unknown("input port", &wire.port, about.inputs.iter().map(|port| port.name)));
        }
        let outputs = nodes::find(&nodes[&wire.from.node].kind).map(|kind| kind.about.outputs);
        if let Some(outputs) = outputs.filter(|outputs| !outputs.contains(&wire.from.port.as_str())) {
            let cause = unknown("output port", &wire.from.port, outputs.iter().copied());
            scope.problem(None, format!("The wire from {} is loose. {cause}", wire.from.node));
        }
    }
    for port in about.inputs {
        match wires.iter().filter(|wire| wire.port == port.name).count() {
            0 if port.required => scope.problem(None, "Wire a table into it."),
            2.. if !port.many => scope.problem(None, format!("Its {} input takes only one wire.", port.name)),
            _ => {}
        }
    }
}

fn clashing_files(nodes: &IndexMap<NodeId, CheckedNode>) -> Vec<Problem> {
    let reads = nodes.iter().flat_map(|(id, node)| node.reads.iter().map(move |path| (path, (id, "reads"))));
    let mut users: HashMap<&PathBuf, (&NodeId, &str)> = reads.collect();
    let mut problems = Vec::new();
    for (id, path) in nodes.iter().flat_map(|(id, node)| node.writes.iter().map(move |path| (id, path))) {
        if let Some((other, verb)) = users.insert(path, (id, "also writes")) {
            problems.push(Problem::of_node(
                id,
                format!("It would replace {}, which {other} {verb}. Choose another file.", path.display()),
            ));
        }
    }
    problems
}

impl Checked {
    /// Fails on any problem, or with `focus` on one that bears on that node.
    pub fn require_sound(&self, focus: Option<&NodeId>) -> Result<()> {
        let needed = focus.filter(|node| self.nodes.contains_key(*node)).map(|node| self.graph.with_upstream(node));
        let bears = |problem: &&Problem| {
            needed.as_ref().is_none_or(|needed| problem.node.as_ref().is_some_and(|node| needed.contains(node)))
        };
        let problems: Vec<Problem> = self.problems.iter().filter(bears).cloned().collect();
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
    }

    pub fn outline(&self) -> Outline {
        let outline = |node: &CheckedNode| NodeOutline {
            summary: node.summary.clone(),
            notes: [&node.details[..], &node.notes].concat(),
            run_on: node.run_on,
            whole_table: node.whole_table,
            outputs: (node.shapes.iter())
                .map(|(port, shape)| PortOutline {
                    port: port.clone(),
                    columns: shape.columns().iter().map(|c| c.info()).collect(),
                })
                .collect(),
            variables: node.variables.clone(),
        };
        Outline {
            problems: self.problems.clone(),
            nodes: self.nodes.iter().map(|(id, node)| (id.clone(), outline(node))).collect(),
        }
    }
}
