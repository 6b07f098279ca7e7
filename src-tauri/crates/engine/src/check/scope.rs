use std::sync::Arc;

use rowmill_table::{RowId, Table};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{CheckedNode, LabelColumns, Surroundings};
use crate::Problem;
use crate::ai::RunOn;
use crate::files::{Access, Destination};
use crate::kind::ports::{Branch, CTX, ONLY_ROW, is_hidden};
use crate::kind::{Given, Inputs, Outputs, Step};
use crate::run::Routes;
use crate::web::StoredSecret;
use crate::workflow::{Correction, MAIN, Node, NodeId, Workflow, split_end};

/// All that one node sees of the world while it is checked, and where it reports what it finds.
///
/// A method that returns None has already reported the problem, so a kind can go on to find others.
pub struct Scope<'a> {
    pub(super) workflow: &'a Workflow,
    pub(super) node: &'a Node,
    /// None where a node before this one could not say what its columns are.
    pub(super) inputs: Option<Inputs>,
    pub(super) around: &'a Surroundings<'a>,
    problems: &'a mut Vec<Problem>,
    pub(super) is_sound: bool,
    /// Whether its templates are rendered for each row, or once.
    pub(super) per_row: bool,
    pub(super) found: CheckedNode,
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
        let mut scope = Scope {
            workflow,
            node,
            inputs,
            around,
            problems,
            is_sound: true,
            per_row: true,
            found: CheckedNode::default(),
        };
        scope.found.title = scope.title_of(&node.id);
        let mut settings: Vec<_> = node.config.iter().collect();
        settings.sort_by_key(|(name, _)| *name);
        scope.depends_on(&(&node.kind, settings));
        let fixes = node.corrections.iter().filter(|correction| !correction.fixed.is_empty());
        scope.found.fingerprint.fixes = hash(&fixes.map(|fix| (&fix.row, &fix.input, &fix.fixed)).collect::<Vec<_>>());
        scope
    }

    pub(super) fn restore(&mut self, outputs: &Outputs) -> Option<Arc<dyn Step>> {
        self.found.is_restored = true;
        self.found.ports = outputs.keys().filter(|port| !is_hidden(port)).map(Branch::new).collect();
        self.found.shapes = outputs.iter().map(|(port, table)| (port.clone(), table.pick([]))).collect();
        Some(Arc::new(Given(outputs.clone())))
    }

    pub(super) fn finish(self, step: Option<Arc<dyn Step>>) -> CheckedNode {
        CheckedNode { step: step.filter(|_| self.is_sound), ..self.found }
    }

    pub fn node(&self) -> &'a NodeId {
        &self.node.id
    }

    /// What the canvas calls a node.
    pub fn title_of(&self, id: &NodeId) -> String {
        let node = self.workflow.nodes.iter().find(|node| node.id == *id);
        node.and_then(|node| node.label.clone()).unwrap_or_else(|| id.to_string())
    }

    pub fn corrections(&self) -> &'a [Correction] {
        &self.node.corrections
    }

    /// The ids of the node's pinned rows.
    pub fn pinned_ids(&self) -> Vec<RowId> {
        self.found.pinned.iter().flat_map(Table::ids).copied().collect()
    }

    pub fn variables(&self) -> &'a Map<String, Value> {
        &self.workflow.variables
    }

    /// The columns of the main input, where they are known.
    pub fn input(&self) -> Option<Table> {
        self.inputs.as_ref()?.all_main().next().cloned()
    }

    /// After `hide_labels`, they have no label columns.
    pub fn inputs(&self) -> Option<Inputs> {
        let inputs = self.inputs.as_ref()?;
        Some(if self.found.hides_labels { inputs.without(self.labels()) } else { inputs.clone() })
    }

    pub fn labels(&self) -> &'a LabelColumns {
        self.around.labels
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

    /// Does `check`, and puts any problem that it finds down to `setting`.
    pub fn within<T>(&mut self, setting: &str, check: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.problems.len();
        let outcome = check(self);
        self.problems[known..].iter_mut().for_each(|problem| problem.setting = Some(setting.to_owned()));
        outcome
    }

    pub fn is_wired(&self, port: &str) -> bool {
        self.workflow.edges.iter().any(|edge| split_end(&edge.from) == (self.node.id.as_str(), port))
    }

    /// Stands for the node and its settings, less those that do not bear on what it makes of a row.
    pub fn settings_less(&self, left_out: &[&str]) -> String {
        let mut settings: Vec<_> =
            self.node.config.iter().filter(|(name, _)| !left_out.contains(&name.as_str())).collect();
        settings.sort_by_key(|(name, _)| *name);
        format!("{:x}", hash(&(self.node(), settings)))
    }

    /// Sets the line under the node's title.
    pub fn summarise(&mut self, summary: impl Into<String>) {
        self.found.summary = summary.into();
    }

    /// As `summarise`, after the kind's `title` where the node's own label has taken its place.
    pub fn summarise_after(&mut self, title: &str, summary: &str) {
        let is_relabelled = self.node.label.as_ref().is_some_and(|label| !label.starts_with(title));
        self.summarise(if is_relabelled { format!("{title} · {summary}") } else { summary.to_owned() });
    }

    /// Adds a line to the node view.
    pub fn detail(&mut self, line: impl Into<String>) {
        self.found.details.push(line.into());
    }

    /// Points something out, in the node view and in every run's report, that does not stop the node.
    pub fn note(&mut self, line: impl Into<String>) {
        self.found.notes.push(line.into());
    }

    /// Shows the editor something that the node makes from its other settings, beside `setting`.
    pub fn generate(&mut self, setting: &str, value: impl Into<Value>) {
        self.found.generated.insert(setting.to_owned(), value.into());
    }

    /// Says which columns the main output will have.
    pub fn predict(&mut self, shape: &Table) {
        self.predict_port(MAIN, shape);
    }

    pub fn predict_port(&mut self, port: &str, shape: &Table) {
        self.found.shapes.insert(port.to_owned(), shape.pick([]));
    }

    /// Says that the node's rows, whose columns may not be known yet, leave by these branches.
    pub fn predict_branches(&mut self, shape: Option<&Table>, branches: &[Branch]) {
        let others = self.found.ports.iter().filter(|own| !branches.iter().any(|branch| branch.port == own.port));
        let (first, last): (Vec<_>, Vec<_>) = others.cloned().partition(|own| own.port == MAIN);
        self.found.ports = [first, branches.to_vec(), last].concat();
        self.found.shapes.extend(shape.iter().flat_map(|shape| Routes::new(branches).outputs(shape, &self.node.id)));
    }

    /// The step of a node whose rows are known already.
    pub fn give(&mut self, table: Table) -> Option<Arc<dyn Step>> {
        let only_row = (table.len() == 1).then_some(ONLY_ROW);
        self.give_at([MAIN].into_iter().chain(only_row), &table)
    }

    /// As `give`, for a trigger's one row.
    pub fn give_payload(&mut self, row: Table) -> Option<Arc<dyn Step>> {
        self.give_at([MAIN, ONLY_ROW, CTX], &row)
    }

    fn give_at(&mut self, ports: impl IntoIterator<Item = &'static str>, table: &Table) -> Option<Arc<dyn Step>> {
        self.give_each(ports.into_iter().map(|port| (port, table.clone())))
    }

    pub(super) fn give_each(&mut self, tables: impl Iterator<Item = (&'static str, Table)>) -> Option<Arc<dyn Step>> {
        let outputs: Outputs = tables.map(|(port, table)| (port.to_owned(), table)).collect();
        outputs.iter().for_each(|(port, table)| self.predict_port(port, table));
        Some(Arc::new(Given(outputs)))
    }

    /// Marks the node as one that asks a model, for each row or once. Call it before `template`.
    pub fn asks(&mut self, run_on: RunOn, whole_table: bool) {
        (self.found.asks, self.found.run_on) = (true, Some(run_on));
        self.hide_labels();
        self.works_on(!whole_table);
    }

    /// Keeps label columns from the node's templates, since a model may see what they make.
    pub fn hide_labels(&mut self) {
        self.found.hides_labels = true;
        let hidden: Vec<_> = self.inputs.iter().flat_map(|inputs| inputs.labels(self.labels())).collect();
        if !hidden.is_empty() {
            self.depends_on(&hidden);
        }
    }

    /// Says that the node's rows are not those of its input, and whether it gives just one.
    pub fn makes_new_rows(&mut self, only_one: bool) {
        (self.found.makes_new_rows, self.found.whole_table) = (true, only_one);
    }

    /// Says that what the node makes of one row depends on the others, so that it cannot take them a few at a time.
    pub fn needs_every_row(&mut self) {
        self.found.needs_every_row = true;
    }

    /// Says whether the node works on each row, or on the whole table at once.
    pub fn works_on(&mut self, per_row: bool) {
        self.found.whole_table = !per_row;
        self.offer_names(per_row);
    }

    /// Says that the node's answers hold for one run only.
    pub fn reads_the_world(&mut self) {
        self.found.reads_clock = true;
    }

    /// Says that the node cannot run without these secrets' values.
    pub fn sends(&mut self, secrets: &[StoredSecret]) {
        self.found.secrets.extend_from_slice(secrets);
    }

    pub fn access(&self) -> &'a Access {
        self.around.access
    }

    /// A file that the workflow is allowed to write.
    pub fn destination(&mut self, setting: &str, path: &str) -> Option<Destination> {
        let destination = self.accept(setting, self.around.access.destination(path))?;
        self.found.writes.push(destination.path().to_owned());
        self.found.details.push(format!("Saves to {}", destination.path().display()));
        self.accept(setting, destination.check(self.around.store))?;
        Some(destination)
    }

    /// Makes the node stale when `value` changes.
    pub fn depends_on(&mut self, value: &impl Serialize) {
        self.found.fingerprint.own = hash(&(self.found.fingerprint.own, value));
    }
}
