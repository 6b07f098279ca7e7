//! Workflows that other workflows call.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::{Column, Table};
use serde::{Deserialize, Serialize};

use super::{Checked, CheckedNode, Restored, Scope, Surroundings, check};
use crate::error::unknown;
use crate::files::{Access, Sources};
use crate::kind::ports::{ONLY_ROW, VARIABLES};
use crate::kind::{Inputs, Outputs, main_output};
use crate::share::Need;
use crate::workflow::{Bundle, Graph, MAIN, NodeId, Workflow, is_file};
use crate::{Error, Result};

/// Counting calls within calls, which could otherwise multiply without end.
const MAX_CALLS: usize = 200;

/// A called workflow that has passed its check.
pub struct Callee {
    pub name: String,
    pub description: Option<String>,
    pub checked: Arc<Checked>,
    /// The node whose rows the caller's replace.
    pub entry: NodeId,
    /// The node whose rows go back to the caller.
    pub exit: NodeId,
}

/// A called workflow as it was when it was first read, which is frozen with the caller's run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CalledWorkflow {
    pub workflow: Workflow,
    /// Where its relative paths start.
    base: PathBuf,
}

/// The workflows that one check has come across, by their file's path or their name.
#[derive(Default)]
pub struct Callees {
    pub read: RefCell<IndexMap<String, CalledWorkflow>>,
    /// The saved functions that it has come across, by name.
    pub functions: RefCell<IndexMap<String, String>>,
    /// The tables of records that it has come across, each with how many fields it had then.
    pub field_counts: RefCell<IndexMap<String, usize>>,
    stack: RefCell<Vec<String>>,
    count: Cell<usize>,
}

impl Callees {
    pub fn knowing(
        read: IndexMap<String, CalledWorkflow>,
        functions: IndexMap<String, String>,
        field_counts: IndexMap<String, usize>,
    ) -> Callees {
        Callees {
            read: read.into(),
            functions: functions.into(),
            field_counts: field_counts.into(),
            ..Callees::default()
        }
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.stack.borrow().is_empty()
    }

    /// For checking a workflow that is no part of this one's run. None where `key` is being checked already.
    pub(super) fn apart(&self, key: String) -> Option<Callees> {
        let mut stack = self.stack.borrow().clone();
        (!stack.contains(&key)).then(|| {
            stack.push(key);
            Callees { stack: stack.into(), ..Callees::default() }
        })
    }
}

fn find(reference: &str, bundle: &Bundle, around: &Surroundings) -> Result<(String, CalledWorkflow)> {
    let Surroundings { access, store, callees, .. } = around;
    if let Some(own) = bundle.workflow(reference) {
        let uses = if own.uses.is_empty() { bundle } else { &own.uses }.clone();
        let called = CalledWorkflow { workflow: Workflow { uses, ..own.clone() }, base: access.base.clone() };
        return Ok((format!("uses/{reference}"), called));
    }
    let path = is_file(reference).then(|| access.readable(reference)).transpose().map_err(Error::Refused)?;
    let key = path.as_ref().map_or(reference.to_owned(), |path| path.display().to_string());
    if let Some(known) = callees.read.borrow().get(&key) {
        return Ok((key, known.clone()));
    }
    let (workflow, base) = match &path {
        Some(path) => (Workflow::read(path)?, path.parent().map(Path::to_owned)),
        None => {
            access.allow(&Need::Workflow(reference.to_owned())).map_err(Error::Refused)?;
            let workflow = store.workflow(store.workflow_named(reference)?)?;
            (workflow.clone(), workflow.input_folder())
        }
    };
    let called = CalledWorkflow { workflow, base: base.unwrap_or_else(|| access.base.clone()) };
    callees.read.borrow_mut().insert(key.clone(), called.clone());
    Ok((key, called))
}

impl Scope<'_> {
    /// Checks the workflow that `reference` names, as it would be with this node's input in place of
    /// its `entry`, and takes on its columns, models, files and problems.
    pub fn callee(
        &mut self,
        setting: &str,
        reference: &str,
        entry: Option<&str>,
        exit: Option<&str>,
    ) -> Option<Callee> {
        let (input, inputs) = (self.input()?, self.inputs()?);
        let callee = self.called(setting, reference, (entry, exit), &inputs)?;
        let Callee { checked, exit, name, .. } = &callee;
        self.summarise(name);
        let gives_one_row =
            |node: &CheckedNode| node.whole_table || node.is_restored && node.shapes.contains_key(ONLY_ROW);
        self.found.whole_table = checked
            .graph
            .main_chain(exit)
            .map(|id| &checked.nodes[id])
            .find(|node| gives_one_row(node) || node.makes_new_rows)
            .is_some_and(gives_one_row);
        self.found.makes_new_rows = checked.graph.main_chain(exit).any(|id| checked.nodes[id].makes_new_rows);
        self.predict(&checked.nodes.get(exit)?.shapes.get(MAIN)?.attributed_to(self.node().as_str(), &input));
        Some(callee)
    }

    /// As `callee`, with these `inputs`, for a node whose rows stay its own.
    pub fn called(
        &mut self,
        setting: &str,
        reference: &str,
        (entry, exit): (Option<&str>, Option<&str>),
        inputs: &Inputs,
    ) -> Option<Callee> {
        let callees = self.around.callees;
        let (key, CalledWorkflow { workflow, base }) =
            self.accept(setting, find(reference, &self.workflow.uses, self.around))?;
        let mut workflow = workflow.enabled().into_owned();
        callees.count.set(callees.count.get() + 1);
        if callees.stack.borrow().contains(&key) {
            return self.refuse(Some(setting), format!("\"{}\" ends up calling itself.", workflow.name));
        } else if callees.count.get() > MAX_CALLS {
            return self.refuse(
                Some(setting),
                format!("The workflow makes more than the limit of {MAX_CALLS} calls to others."),
            );
        }
        let graph = Graph::new(&workflow, &mut Vec::new());
        let (entry, exit) = graph.ends(entry, exit).map_err(|(end, fault)| self.problem(Some(end), fault)).ok()?;
        workflow.edges.retain(|edge| edge.to.split('.').next() != Some(entry.as_str()));
        workflow.variables.extend(self.variables().clone());

        let access = Access { base, ..self.around.access.clone() };
        let entered = entry_outputs(inputs);
        let mut restored =
            HashMap::from([(entry.clone(), Restored { outputs: entered, fingerprint: Default::default() })]);
        restored.extend(self.saved_inside(&graph, &entry));
        callees.stack.borrow_mut().push(key);
        let checked = check(
            &workflow,
            &Surroundings { access: &access, sources: &Sources::default(), restored: &restored, ..*self.around },
        );
        callees.stack.borrow_mut().pop();

        for problem in &checked.problems {
            self.problem(Some(setting), format!("In \"{}\", {problem}", workflow.name));
        }
        checked.nodes.values().for_each(|inner| self.take_on(inner));
        let Workflow { name, description, .. } = workflow;
        Some(Callee { checked: Arc::new(checked), entry, exit, name, description })
    }

    /// Makes all that a node inside this one uses this one's own.
    pub(super) fn take_on(&mut self, inner: &CheckedNode) {
        self.depends_on(&inner.fingerprint);
        self.found.asks |= inner.asks;
        self.found.reads_clock |= inner.reads_clock;
        self.found.models.extend(inner.models.iter().cloned());
        self.sends(&inner.secrets);
        self.found.reads.extend(inner.reads.iter().cloned());
        self.found.writes.extend(inner.writes.iter().cloned());
    }

    /// What a resumed run saved of the called workflow's nodes, by the names that they have inside it.
    fn saved_inside(&self, graph: &Graph, entry: &NodeId) -> HashMap<NodeId, Restored> {
        let prefix = format!("{}/", self.node());
        let inside = self
            .around
            .restored
            .iter()
            .filter_map(|(id, saved)| Some((NodeId::from(id.as_str().strip_prefix(&prefix)?), saved.clone())));
        let mut saved: HashMap<NodeId, Restored> = inside.collect();
        for id in graph.order() {
            if !graph.wires_into(id).iter().all(|wire| wire.from.node == *entry || saved.contains_key(&wire.from.node))
            {
                saved.remove(id);
            }
        }
        saved
    }
}

/// What a called workflow's entry gives: the caller's rows, and the variables that were set before them.
pub fn entry_outputs(inputs: &Inputs) -> Outputs {
    let latest: IndexMap<&str, &Column> =
        inputs.variables().flat_map(Table::columns).map(|column| (column.name(), column)).collect();
    let carrier = inputs.variables().find(|row| row.has_pending()).or(inputs.variables().last());
    let mut outputs = main_output(inputs.main().handed_over());
    outputs.extend(carrier.map(|row| (VARIABLES.to_owned(), row.with_columns(latest.into_values().cloned()))));
    outputs
}

impl Graph {
    /// Where a caller's rows go in and come out, or which of the two is at fault and why.
    pub fn ends(&self, entry: Option<&str>, exit: Option<&str>) -> Result<(NodeId, NodeId), (&'static str, String)> {
        let pick = |wanted: Option<&str>, usual: Option<&NodeId>| match wanted {
            Some(id) => (self.order().find(|node| node.as_str() == id).cloned())
                .ok_or_else(|| unknown("node", id, self.order().map(NodeId::as_str))),
            None => usual.cloned().ok_or_else(|| "That workflow has no nodes that can run.".to_owned()),
        };
        let exit = pick(exit, self.order().last()).map_err(|fault| ("output", fault))?;
        let entry = pick(entry, self.main_chain(&exit).last()).map_err(|fault| ("input", fault))?;
        Ok((entry, exit))
    }
}
