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
use crate::workflow::NodeId;

/// How many rows a test of a whole workflow takes.
const TEST_ROWS: usize = 10;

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
    /// The run that this pass continues, or quotes the rest of.
    pub resumes: Option<RunId>,
    pub now: ZonedDateTime,
    pub limits: Limits,
}

impl Course {
    pub fn focus(&self) -> Option<&NodeId> {
        self.focus.as_ref().map(|focus| &focus.node)
    }

    pub fn reach(&self, node: &NodeId, checked: &Checked) -> Reach {
        let own = &checked.nodes[node];
        let limit = self.run_on.or(own.run_on).unwrap_or(RunOn::All).rows();
        // A node on Test only has no limit of its own when it is tried, or shown.
        let when_tried = if limit == 0 { usize::MAX } else { limit };
        match (self.mode, &self.focus) {
            (Mode::Real, _) => Reach::First(limit),
            (Mode::Preview, _) if !own.whole_table => Reach::ALL,
            (Mode::Test, None) => Reach::First(when_tried.min(TEST_ROWS)),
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
    let upstream = std::iter::successors(Some(target), |id| checked.graph.main_source(id).map(|source| &source.node));
    upstream.take_while(|id| !checked.nodes[*id].whole_table).any(|id| id == node)
}
