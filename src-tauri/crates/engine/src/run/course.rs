//! What a pass is for, and so which rows each node works on.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::ZonedDateTime;
use rowmill_table::{RowId, RowStatus, Table};
use serde::Deserialize;
use ts_rs::TS;

use super::RunId;
use crate::ai::RunOn;
use crate::check::Checked;
use crate::journal::Limits;
use crate::workflow::{Graph, NodeId, Workflow};

/// How many rows a sample has where none are pinned.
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
    pinned: HashSet<RowId>,
    for_real: bool,
    /// False inside a call whose own rows are not the sample.
    applies: bool,
}

impl Sample {
    pub fn of(workflow: &Workflow, Trial { for_real }: Trial) -> Sample {
        Sample {
            pinned: workflow.nodes.iter().flat_map(|node| node.sample.iter().flatten()).copied().collect(),
            for_real,
            applies: true,
        }
    }

    /// Whether the sample is what `node` works on, and not a table that is only consulted.
    pub fn reaches(&self, node: &NodeId, graph: &Graph) -> bool {
        self.applies && graph.leads_to_a_result(node)
    }

    pub fn inside(self, caller: &NodeId, graph: &Graph) -> Sample {
        Sample { applies: self.reaches(caller, graph), ..self }
    }

    /// The rows that are pinned at any node, or else the first few.
    pub fn take_from(&self, table: &Table) -> Table {
        let mut rows: Vec<usize> = (0..table.len()).filter(|&row| self.pinned.contains(&table.ids()[row])).collect();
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
    Rows(Arc<HashSet<RowId>>),
}

impl Reach {
    pub const ALL: Reach = Reach::First(usize::MAX);

    pub fn covers(&self, index: usize, id: RowId) -> bool {
        match self {
            Reach::First(count) => index < *count,
            Reach::Rows(ids) => ids.contains(&id),
        }
    }

    pub fn statuses_in<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a RowStatus> {
        (0..table.len()).filter(|&row| self.covers(row, table.ids()[row])).map(|row| &table.statuses()[row])
    }
}

#[derive(Debug, Clone)]
pub struct Course {
    pub mode: Mode,
    /// Overrides every node's own.
    pub run_on: Option<RunOn>,
    pub fresh: bool,
    pub focus: Option<Focus>,
    pub sample: Option<Sample>,
    /// Names the workflow across runs.
    pub identity: String,
    /// The run that this pass continues, or quotes the rest of.
    pub resumes: Option<RunId>,
    pub now: ZonedDateTime,
    pub limits: Limits,
}

impl Course {
    pub fn focus(&self) -> Option<&NodeId> {
        self.focus.as_ref().map(|focus| &focus.node)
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
            (Mode::Preview, _) if !own.whole_table => Reach::ALL,
            (Mode::Test, None) if self.sample.as_ref().is_some_and(|sample| sample.reaches(node, &checked.graph)) => {
                self.run_on.map_or(Reach::ALL, |run_on| Reach::First(run_on.rows()))
            }
            (Mode::Test, None) if limit == 0 && !own.whole_table => Reach::First(SAMPLE_ROWS),
            (Mode::Test, Some(focus)) if carries_rows(node, &focus.node, checked) => {
                Reach::Rows(Arc::new(focus.rows.iter().copied().collect()))
            }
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
