//! What a pass is for, and so which rows each node works on.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::ZonedDateTime;
use rowmill_table::{RowId, RowStatus, Table};
use serde::Deserialize;
use ts_rs::TS;

use super::{Memo, RunId};
use crate::ai::RunOn;
use crate::check::{Checked, CheckedNode};
use crate::journal::Limits;
use crate::workflow::{Graph, NodeId, Workflow};

/// How many rows a sample has where none are ticked.
const SAMPLE_ROWS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Shows every answer that the journal holds, whatever Run on says.
    Preview,
    /// Asks about a few rows. Effects only say what they would do.
    Test,
    Real,
}

/// A test of one node on some of its input rows. `fresh` asks again about those rows.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct Focus {
    pub node: NodeId,
    pub rows: Vec<RowId>,
    pub fresh: bool,
    /// Takes the node's pinned rows in place of its input, and all of them where `rows` is empty.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub pinned: bool,
}

impl Focus {
    fn reach(&self) -> Reach {
        Reach::Rows(Arc::new(self.rows.iter().copied().collect()))
    }
}

/// A test of a whole workflow.
#[derive(Debug, Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// Whether effects happen, or only say what they would do.
    pub for_real: bool,
}

/// The rows that a test of a whole workflow takes from its sources.
#[derive(Debug, Clone)]
pub struct Sample {
    chosen: HashSet<RowId>,
    for_real: bool,
    /// False inside a call whose own rows are not the sample.
    applies: bool,
}

impl Sample {
    /// Of the `selected` rows, or else those that are ticked at any node.
    pub fn of(workflow: &Workflow, Trial { for_real }: Trial, selected: Option<Vec<RowId>>) -> Sample {
        let ticked = || workflow.nodes.iter().flat_map(|node| node.sample.iter().flatten()).copied().collect();
        Sample { chosen: selected.map_or_else(ticked, HashSet::from_iter), for_real, applies: true }
    }

    /// Whether the sample is what `node` works on, and not a table that is only consulted.
    pub fn reaches(&self, node: &NodeId, graph: &Graph) -> bool {
        self.applies && graph.leads_to_a_result(node)
    }

    pub fn inside(self, caller: &NodeId, graph: &Graph) -> Sample {
        Sample { applies: self.reaches(caller, graph), ..self }
    }

    /// The chosen rows, or else the first few.
    pub fn take_from(&self, table: &Table) -> Table {
        let mut rows: Vec<usize> = (0..table.len()).filter(|&row| self.chosen.contains(&table.ids()[row])).collect();
        if rows.is_empty() {
            rows.extend(0..table.len().min(SAMPLE_ROWS));
        }
        // What is really written from a sample must not pass for the whole, or replace it.
        let coverage = table.coverage_using(rows.len()).filter(|_| self.for_real);
        table.pick(rows).with_coverage(coverage)
    }
}

/// The rows that a node is to work on.
#[derive(Debug, Clone)]
pub enum Reach {
    First(usize),
    Rows(Arc<ahash::HashSet<RowId>>),
}

impl Reach {
    pub const ALL: Reach = Reach::First(usize::MAX);

    pub fn covers(&self, index: usize, id: RowId) -> bool {
        match self {
            Reach::First(count) => index < *count,
            Reach::Rows(ids) => ids.contains(&id),
        }
    }

    /// The most rows that it can cover.
    pub fn most(&self) -> usize {
        match self {
            Reach::First(count) => *count,
            Reach::Rows(ids) => ids.len(),
        }
    }

    pub fn statuses_in<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a RowStatus> {
        (0..table.len()).filter(|&row| self.covers(row, table.ids()[row])).map(|row| &table.statuses()[row])
    }
}

/// What a run that waited for batches goes on from. It does not try again what failed before the wait.
#[derive(Debug, Clone, Copy)]
pub struct Wait {
    /// The first verdict since the user started or resumed the run.
    pub first_verdict: i64,
    /// Whether it is to collect its batches, and do no more.
    pub winds_up: bool,
}

#[derive(Debug, Clone)]
pub struct Course {
    pub mode: Mode,
    /// Overrides every node's own.
    pub run_on: Option<RunOn>,
    pub fresh: bool,
    pub focus: Option<Focus>,
    /// Whether nobody will look at any other rows than those of the focus, even in a preview.
    pub keeps_to_focus: bool,
    /// The last node of a real run that leaves the rest of the workflow alone.
    pub up_to: Option<NodeId>,
    pub sample: Option<Sample>,
    /// Names the workflow across runs.
    pub identity: String,
    /// The run that this pass continues, or quotes the rest of.
    pub resumes: Option<RunId>,
    pub waited: Option<Wait>,
    pub now: ZonedDateTime,
    pub limits: Limits,
    pub memo: Option<Arc<Memo>>,
}

impl Course {
    /// The node that the pass ends at, unless it is of the whole workflow.
    pub fn goal(&self) -> Option<&NodeId> {
        self.focus.as_ref().map(|focus| &focus.node).or(self.up_to.as_ref())
    }

    /// The node whose pinned rows the pass is about.
    pub fn pinned_at(&self) -> Option<&NodeId> {
        self.focus.as_ref().filter(|focus| focus.pinned).map(|focus| &focus.node)
    }

    /// The nodes that the pass goes through. Pinned rows stand in for all that would have brought the input.
    pub fn nodes<'a>(&self, checked: &'a Checked) -> Vec<(&'a NodeId, &'a CheckedNode)> {
        let mut nodes = checked.needed(self.goal());
        if let Some((last, node)) = self.pinned_at().and_then(|id| checked.nodes.get_key_value(id)) {
            let consulted = node.wires.iter().filter(|wire| !wire.brings_rows());
            let needed: HashSet<_> = consulted.flat_map(|wire| checked.graph.with_upstream(&wire.from.node)).collect();
            nodes.retain(|(id, _)| *id == last || needed.contains(id));
        }
        nodes
    }

    pub fn has_effects(&self) -> bool {
        self.mode == Mode::Real || self.sample.as_ref().is_some_and(|sample| sample.for_real)
    }

    pub fn reach(&self, node: &NodeId, checked: &Checked) -> Reach {
        let own = &checked.nodes[node];
        let limit = self.run_on.or(own.run_on).unwrap_or(RunOn::All).rows();
        // A node on Test only has no limit of its own when it is tried, or shown.
        let when_tried = if limit == 0 { usize::MAX } else { limit };
        match (self.mode, &self.focus) {
            (Mode::Real, _) => Reach::First(limit),
            (_, Some(focus)) if self.keeps_to_focus && carries_rows(node, &focus.node, checked) => focus.reach(),
            (Mode::Preview, _) if !own.whole_table => Reach::ALL,
            _ if self.pinned_at() == Some(node) => match self.focus.as_ref().filter(|focus| !focus.rows.is_empty()) {
                Some(focus) => focus.reach(),
                None => Reach::ALL,
            },
            (Mode::Test, None) if self.sample.as_ref().is_some_and(|sample| sample.reaches(node, &checked.graph)) => {
                self.run_on.map_or(Reach::ALL, |run_on| Reach::First(run_on.rows()))
            }
            (Mode::Test, None) if limit == 0 && !own.whole_table => Reach::First(SAMPLE_ROWS),
            (Mode::Test, Some(focus)) if carries_rows(node, &focus.node, checked) => focus.reach(),
            _ => Reach::First(when_tried),
        }
    }

    /// Whether the node must ask again about the rows in its reach.
    pub fn is_fresh(&self, node: &NodeId) -> bool {
        self.fresh || self.focus.as_ref().is_some_and(|focus| focus.fresh && focus.node == *node)
    }
}

/// Whether the rows of `node` flow into `target` and out of it one for one.
fn carries_rows(node: &NodeId, target: &NodeId, checked: &Checked) -> bool {
    let mut carriers = HashSet::from([target]);
    for (id, other) in checked.nodes.iter().rev() {
        if other.whole_table || other.makes_new_rows {
            carriers.remove(id);
        } else if carriers.contains(id) {
            carriers.extend(checked.graph.main_sources(id));
        }
    }
    carriers.contains(node)
}
