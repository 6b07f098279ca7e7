use std::sync::Arc;

use rowmill_table::{Table, read};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{CheckedNode, Surroundings};
use crate::Problem;
use crate::ai::RunOn;
use crate::files::Destination;
use crate::kind::{Given, Inputs, Outputs, Step, main_output};
use crate::models::{Model, Preset};
use crate::template::{Names, Template};
use crate::workflow::{MAIN, Node, NodeId, Workflow};

/// All that one node sees of the world while it is checked, and where it reports what it finds.
///
/// A method that returns None has already reported the problem, so a kind can go on to find others.
pub struct Scope<'a> {
    workflow: &'a Workflow,
    node: &'a Node,
    /// None where a node before this one could not say what its columns are.
    inputs: Option<Inputs>,
    around: &'a Surroundings<'a>,
    problems: &'a mut Vec<Problem>,
    is_sound: bool,
    found: CheckedNode,
}

pub(super) fn hash(value: &impl Serialize) -> u64 {
    let mut hasher = blake3::Hasher::new();
    serde_json::to_writer(&mut hasher, value).expect("plain data always encodes");
    u64::from_le_bytes(*hasher.finalize().as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

impl<'a> Scope<'a> {
    pub(super) fn new(
        workflow: &'a Workflow,
        node: &'a Node,
        inputs: Option<Inputs>,
        around: &'a Surroundings<'a>,
        problems: &'a mut Vec<Problem>,
    ) -> Scope<'a> {
        let mut scope =
            Scope { workflow, node, inputs, around, problems, is_sound: true, found: CheckedNode::default() };
        let mut settings: Vec<_> = node.config.iter().collect();
        settings.sort_by_key(|(name, _)| *name);
        scope.depends_on(&(&node.kind, settings));
        scope
    }

    pub(super) fn restore(&mut self, outputs: &Outputs) -> Option<Arc<dyn Step>> {
        self.found.is_restored = true;
        self.found.shapes = outputs.iter().map(|(port, table)| (port.clone(), table.pick([]))).collect();
        Some(Arc::new(Given(outputs.clone())))
    }

    pub(super) fn finish(self, step: Option<Arc<dyn Step>>) -> CheckedNode {
        CheckedNode { step: step.filter(|_| self.is_sound), ..self.found }
    }

    pub fn node(&self) -> &'a NodeId {
        &self.node.id
    }

    pub fn variables(&self) -> &'a Map<String, Value> {
        &self.workflow.variables
    }

    /// The columns of the main input, where they are known.
    pub fn input(&self) -> Option<Table> {
        self.inputs.as_ref().map(Inputs::main).filter(|table| !table.columns().is_empty())
    }

    pub fn problem(&mut self, setting: Option<&str>, message: impl Into<String>) {
        self.is_sound = false;
        self.problems.push(Problem { setting: setting.map(str::to_owned), ..Problem::of_node(self.node(), message) });
    }

    pub fn refuse<T>(&mut self, setting: Option<&str>, message: impl Into<String>) -> Option<T> {
        self.problem(setting, message);
        None
    }

    /// The value in `outcome`. An error becomes a problem with `setting`.
    pub fn accept<T>(&mut self, setting: &str, outcome: Result<T, impl ToString>) -> Option<T> {
        outcome.map_err(|error| self.problem(Some(setting), error.to_string())).ok()
    }

    /// Sets the line under the node's title.
    pub fn summarise(&mut self, summary: impl Into<String>) {
        self.found.summary = summary.into();
    }

    /// Says which columns the main output will have.
    pub fn predict(&mut self, shape: &Table) {
        self.found.shapes.insert(MAIN.to_owned(), shape.pick([]));
    }

    /// The step of a node whose rows are known already.
    pub fn give(&mut self, table: Table) -> Option<Arc<dyn Step>> {
        self.predict(&table);
        Some(Arc::new(Given(main_output(table))))
    }

    /// Marks the node as one that asks a model, for each row or once. Call it before `template`.
    pub fn asks(&mut self, run_on: RunOn, whole_table: bool) {
        self.found.run_on = Some(run_on);
        self.found.whole_table = whole_table;
        self.found.variables = self.names().map(|names| names.variables()).unwrap_or_default();
    }

    fn names(&self) -> Option<Names> {
        self.inputs.as_ref().map(|inputs| Names::new(inputs, self.variables(), !self.found.whole_table))
    }

    pub fn template(&mut self, setting: &str, source: &str) -> Option<Template> {
        let template = self.accept(setting, Template::new(source, &self.names()?))?;
        self.found.reads_clock |= template.reads_clock();
        self.depends_on(self.variables());
        Some(template)
    }

    pub fn preset(&mut self, setting: &str, id: &str) -> Option<Preset> {
        let preset = self.accept(setting, self.around.store.preset(id))?;
        self.depends_on(&(&preset.instructions, preset.temperature));
        Some(preset)
    }

    /// The model that `id` names, or without one the default provider's.
    pub fn model(&mut self, setting: &str, id: Option<&str>) -> Option<Model> {
        let model = self.accept(setting, self.around.models.resolve(self.around.store, id))?;
        self.depends_on(&model.id);
        self.found.models.push(model.clone());
        Some(model)
    }

    /// The table in a file that the workflow is allowed to read.
    pub fn read_table(&mut self, setting: &str, path: &str, options: read::Options) -> Option<Table> {
        let path = self.accept(setting, self.around.access.readable(path))?;
        let loaded = self.around.sources.read(self.node(), &path, options);
        let loaded = loaded.map_err(|error| format!("{} cannot be read: {error}.", path.display()));
        self.found.reads.push(path);
        let (stamp, loaded) = self.accept(setting, loaded)?;
        self.depends_on(&stamp);
        self.found.details.extend(loaded.layout);
        self.found.notes.extend(loaded.notes);
        Some(loaded.table)
    }

    /// A file that the workflow is allowed to write.
    pub fn destination(&mut self, setting: &str, path: &str) -> Option<Destination> {
        let destination = self.accept(setting, self.around.access.destination(path))?;
        self.found.writes.push(destination.path().to_owned());
        self.found.details.push(format!("Saves to {}", destination.path().display()));
        self.accept(setting, destination.check(self.around.store))?;
        Some(destination)
    }

    fn depends_on(&mut self, value: &impl Serialize) {
        self.found.fingerprint.own = hash(&(self.found.fingerprint.own, value));
    }
}
