//! Checking a workflow: everything that can be known about it without spending anything.

mod aside;
mod callee;
mod cues;
mod knowledge;
mod labels;
mod models;
mod outline;
mod pinned;
mod reading;
mod records;
mod scope;
mod templates;
mod trust;
mod wires;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::Table;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use callee::{CalledWorkflow, Callee, Callees, entry_outputs};
pub(crate) use cues::Publisher;
pub(crate) use labels::LabelColumns;
pub use outline::{NodeOutline, Outline};
pub(crate) use pinned::row_to_pin;
pub(crate) use scope::Scope;

use crate::ai::RunOn;
use crate::error::unknown;
use crate::files::{Access, Sources, listing};
use crate::kind::ports::{Branch, CTX, ERROR, ONLY_ROW};
use crate::kind::{Inputs, Outputs, Step};
use crate::knowledge::Knowledge;
use crate::models::{Model, Models};
use crate::run::route_failures;
use crate::store::Store;
use crate::template::Variable;
use crate::trigger::{Cause, Cue};
use crate::web::StoredSecret;
use crate::workflow::{Graph, MAIN, Node, NodeId, Wire, Workflow};
use crate::{Error, Problem, Result, nodes};

/// What a check may consult.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub store: &'a Store,
    pub models: &'a Models,
    pub knowledge: &'a Arc<Knowledge>,
    pub access: &'a Access,
    pub sources: &'a Sources,
    pub callees: &'a Callees,
    /// Nodes that are taken to give these outputs, such as those that a resumed run has finished.
    pub restored: &'a HashMap<NodeId, Restored>,
    pub labels: &'a LabelColumns,
    /// Names the outermost workflow across runs.
    pub identity: &'a str,
    /// What its trigger is starting it for.
    pub cause: Option<&'a Cause>,
}

#[derive(Clone)]
pub(crate) struct Restored {
    pub outputs: Outputs,
    pub fingerprint: Fingerprint,
}

pub(crate) struct Checked {
    pub graph: Graph,
    /// In an order in which they can run.
    pub nodes: IndexMap<NodeId, CheckedNode>,
    /// The disabled nodes, and those that they cut off.
    pub skipped: Vec<NodeId>,
    pub problems: Vec<Problem>,
    pub variables: Map<String, Value>,
    pub labels: LabelColumns,
}

#[derive(Default)]
pub(crate) struct CheckedNode {
    /// None where the node, or one before it, has a problem.
    pub step: Option<Arc<dyn Step>>,
    pub is_restored: bool,
    /// All that reaches it, hidden wires included.
    pub wires: Vec<Wire>,
    /// The output ports that can be wired.
    pub ports: Vec<Branch>,
    /// The columns on each output port, as tables with no rows.
    pub shapes: Outputs,
    pub fingerprint: Fingerprint,
    /// The rows that it can be tested on in place of its input, if it has any.
    pub pinned: Option<Table>,

    pub asks: bool,
    pub hides_labels: bool,
    pub models: Vec<Model>,
    pub secrets: Vec<StoredSecret>,
    pub run_on: Option<RunOn>,
    pub whole_table: bool,
    pub makes_new_rows: bool,
    /// Whether what it makes of one row depends on the others.
    pub needs_every_row: bool,
    pub reads_clock: bool,
    /// Changes with the records that it reads or writes. A run that changed them can still be resumed, so this is
    /// no part of its fingerprint.
    pub records_seen: u64,
    pub reads: Vec<PathBuf>,
    pub writes: Vec<PathBuf>,
    /// What it waits for, if it is a trigger that can be switched on.
    pub cue: Option<Cue>,

    pub title: String,
    pub summary: String,
    /// For the node view.
    pub details: Vec<String>,
    /// For the node view, and for the report of every run.
    pub notes: Vec<String>,
    pub variables: Vec<Variable>,
    pub generated: Map<String, Value>,
    /// As [`Outline::inner`].
    pub inner: IndexMap<String, NodeOutline>,
}

/// Tells whether a node would now do what it did in an earlier run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// Of its settings, and the file or the model that they lead to.
    pub own: u64,
    /// Of everything before it, and the documents that it searches.
    pub upstream: u64,
    /// Of the answers that were fixed by hand.
    pub fixes: u64,
}

/// A label column may be marked after a node that must not read it, so a workflow that has one is gone through twice.
pub(crate) fn check(drawn: &Workflow, around: &Surroundings) -> Checked {
    let checked = check_once(drawn, around);
    let labels = around.labels.with_those_in(drawn, &checked);
    let mut checked = if labels == *around.labels {
        checked
    } else {
        check_once(drawn, &Surroundings { labels: &labels, ..*around })
    };
    checked.problems.extend(labels::misspelt(drawn, &checked));
    checked
}

fn check_once(drawn: &Workflow, around: &Surroundings) -> Checked {
    let workflow = &*drawn.enabled();
    let mut problems = Vec::new();
    let graph = Graph::new(workflow, &mut problems);
    let by_id: HashMap<&NodeId, &Node> = workflow.nodes.iter().map(|node| (&node.id, node)).collect();
    let mut nodes = IndexMap::<NodeId, CheckedNode>::new();
    for id in graph.order() {
        let mut wires = wires::with_inherited(graph.wires_into(id), &nodes);
        // A trigger that a caller's rows replace has no payload.
        wires.retain(|wire| wire.port != CTX || nodes[&wire.from.node].shapes.contains_key(CTX));
        let inputs = Inputs::gather(&wires, |wire| nodes[&wire.from.node].shapes.get(&wire.from.port).cloned());
        let mut checked = check_node(Scope::new(workflow, by_id[id], inputs, around, &mut problems), &wires, &nodes);

        let sources = || wires.iter().map(|wire| (&wire.from.port, &nodes[&wire.from.node]));
        checked.step = checked.step.filter(|_| sources().all(|(_, source)| source.step.is_some()));
        let wired = Vec::from_iter(sources().map(|(port, source)| (port, source.fingerprint)));
        checked.fingerprint.upstream = scope::hash(&(checked.fingerprint.upstream, wired));
        match around.restored.get(id) {
            Some(restored) => checked.fingerprint = restored.fingerprint,
            None => add_usual_ports(&mut checked, id, &graph),
        }
        nodes.insert(id.clone(), CheckedNode { wires, ..checked });
    }
    problems.extend(clashing_files(&nodes));
    around.sources.forget_all_but(|node| nodes.contains_key(node));
    let skipped = drawn.nodes.iter().map(|node| &node.id).filter(|id| !by_id.contains_key(id)).cloned().collect();
    Checked { graph, nodes, skipped, problems, variables: workflow.variables.clone(), labels: around.labels.clone() }
}

fn check_node(mut scope: Scope, wires: &[Wire], earlier: &IndexMap<NodeId, CheckedNode>) -> CheckedNode {
    let node = scope.node;
    let kind = nodes::find(&node.kind);
    scope.found.pinned = scope.input().filter(|_| !node.pinned.is_empty()).map(|shape| pinned::table(node, &shape));
    scope.found.ports = kind.iter().flat_map(|kind| kind.about.outputs).map(|port| Branch::new(*port)).collect();
    let step = match (scope.around.restored.get(&node.id), kind) {
        (Some(restored), _) => scope.restore(&restored.outputs),
        (None, None) => scope.refuse(None, unknown("kind of node", &node.kind, nodes::names())),
        (None, Some(kind)) => {
            wires::check(&kind.about, wires, earlier, &mut scope);
            kind.check(&node.config, &mut scope)
        }
    };
    let has_sound_sources = wires.iter().all(|wire| earlier[&wire.from.node].step.is_some());
    if step.is_none() && scope.is_sound && has_sound_sources {
        scope.problem(None, "Its columns cannot be told from what is wired to it.");
    }
    // A node with no output port still shows, and can hand back to a caller, the rows that it took.
    if let Some(input) = scope.input().filter(|_| step.is_some() && !scope.found.shapes.contains_key(MAIN)) {
        scope.predict(&input);
    }
    scope.finish(step)
}

/// The ports that the runner fills for any node.
fn add_usual_ports(checked: &mut CheckedNode, id: &NodeId, graph: &Graph) {
    if let Some(main) = checked.shapes.get(MAIN).filter(|_| checked.whole_table) {
        checked.shapes.insert(ONLY_ROW.to_owned(), main.clone());
    }
    if checked.ports.iter().any(|output| output.port == ERROR) {
        let mut routed = checked.shapes.clone();
        route_failures(&mut routed, id);
        checked.shapes.extend(routed.into_iter().filter(|(port, _)| port == ERROR || graph.is_wired(id, ERROR)));
    }
}

fn clashing_files(nodes: &IndexMap<NodeId, CheckedNode>) -> Vec<Problem> {
    let reads = nodes.iter().flat_map(|(id, node)| node.reads.iter().map(move |path| (path, (id, "reads"))));
    let mut users: HashMap<&PathBuf, (&NodeId, &str)> = reads.collect();
    let mut problems = Vec::new();
    for (id, path) in nodes.iter().flat_map(|(id, node)| node.writes.iter().map(move |path| (id, path))) {
        let by_pattern = users.iter().find(|(source, _)| listing::covers(source, path)).map(|(_, user)| *user);
        if let Some((other, verb)) = users.insert(path, (id, "also writes")).or(by_pattern) {
            problems.push(Problem::of_node(
                id,
                format!("It would replace {}, which {other} {verb}. Choose another file.", path.display()),
            ));
        }
    }
    problems
}

impl Checked {
    /// Every node, or with `focus` that node and those that it needs.
    pub fn needed(&self, focus: Option<&NodeId>) -> Vec<(&NodeId, &CheckedNode)> {
        let upstream = focus.map(|node| self.graph.with_upstream(node));
        self.nodes.iter().filter(|(id, _)| upstream.as_ref().is_none_or(|upstream| upstream.contains(id))).collect()
    }

    /// Fails on any problem, or with `focus` on one that bears on that node.
    pub fn require_sound(&self, focus: Option<&NodeId>) -> Result<()> {
        if let Some(node) = focus.filter(|node| self.skipped.contains(node)) {
            return Err(Error::Invalid(vec![Problem::of_node(node, "It is disabled, or a node that it needs is.")]));
        }
        let focus = focus.filter(|node| self.nodes.contains_key(*node));
        let needed = self.needed(focus);
        let bears =
            |problem: &&Problem| focus.is_none() || needed.iter().any(|(id, _)| problem.node.as_ref() == Some(id));
        let problems: Vec<Problem> = self.problems.iter().filter(bears).cloned().collect();
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
    }
}
