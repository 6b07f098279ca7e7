//! What a run knows of each node: while it is at work, and for good.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use rowmill_llm::Usd;
use rowmill_table::{RowCounts, counted};
use serde::{Deserialize, Serialize};

use super::dispatch::Dispatch;
use super::{RowResults, Run};
use crate::ai::{CascadeReport, Estimate};
use crate::check::Fingerprint;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Ending {
    #[default]
    Halted,
    Finished,
    Failed,
}

/// What is kept of one node in one run, beside its tables.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NodeRecord {
    pub ending: Ending,
    pub error: Option<String>,
    /// The batch that it waits for.
    pub wait: Option<String>,
    /// How many of its rows wait for a person.
    pub in_inbox: usize,
    pub written: Option<PathBuf>,
    pub notes: Vec<String>,
    pub counts: RowCounts,
    pub ports: IndexMap<String, usize>,
    pub held_back: usize,
    pub is_complete: bool,
    /// Whether resuming would leave it as it is: it and every node before it finished, and failed no row.
    pub is_final: bool,
    pub asks: bool,
    pub reused: usize,
    pub saved_usd: Usd,
    pub fingerprint: Fingerprint,
    pub cascade: Option<CascadeReport>,
}

impl NodeRecord {
    /// What keeps the node waiting, if anything does.
    pub fn awaits(&self) -> Option<String> {
        let people = || format!("{} waiting for a person, in the Inbox.", counted(self.in_inbox, "row"));
        self.wait.clone().or_else(|| (self.in_inbox > 0).then(people))
    }
}

#[derive(Default)]
pub(super) struct NodeState {
    pub started: bool,
    pub ended: bool,
    pub record: NodeRecord,
    pub estimate: Option<Estimate>,
    pub work: Option<Work>,
    pub stage: Option<(&'static str, Arc<RowResults>)>,
    pub download: Option<(u64, u64)>,
    /// Work ahead of its rows: a word for it, and how much is done of how much.
    pub errand: Option<(&'static str, usize, usize)>,
    pub longest_output: Option<u64>,
    /// The workflow that the node is running, if it calls one.
    pub inner: Option<Arc<Run>>,
    pub has_unfinished_inside: bool,
    pub has_incomplete_inside: bool,
    /// Whether it asks, when its run is resumed, for the rows that it gave.
    pub looks_back: bool,
    pub has_called_attention: bool,
    pub dispatch: Option<Arc<Dispatch>>,
}

impl NodeState {
    pub fn saw_output(&mut self, tokens: u64) {
        self.longest_output = self.longest_output.max(Some(tokens));
    }
}

pub(super) struct Work {
    pub results: Arc<RowResults>,
    pub began: Instant,
    pub tally: Tally,
    pub total: usize,
}

/// Requests that are done, and how many of those failed.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub done: usize,
    pub failed: usize,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(tallies: I) -> Tally {
        tallies.fold(Tally::default(), |a, b| Tally { done: a.done + b.done, failed: a.failed + b.failed })
    }
}
