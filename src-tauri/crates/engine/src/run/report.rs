//! How a run is going, and how it went.

use std::path::PathBuf;

use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use jiff::Timestamp;
use rowmill_llm::Usd;
use rowmill_table::{RowCounts, counted};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::dispatch::Dispatch;
use super::{Halt, Mode, RowResults, Run, RunId};
use crate::Result;
use crate::ai::{CascadeReport, Estimate};
use crate::check::Fingerprint;
use crate::store::{RunHead, SpendLine, Store, WorkflowId};
use crate::workflow::NodeId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RunStatus {
    Running,
    Done,
    Incomplete,
    Paused,
    /// For batches or for a person, with no task or memory held.
    Waiting,
    Stopped,
    Failed,
}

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
    pub has_called_attention: bool,
    pub dispatch: Option<Arc<Dispatch>>,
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

impl NodeState {
    fn progress(&self) -> NodeProgress {
        let idle = NodeProgress {
            finished: self.ended,
            waiting: self.record.wait.is_some(),
            in_inbox: self.record.in_inbox,
            ..NodeProgress::default()
        };
        if let Some((stage, done, total)) = self.errand.filter(|_| self.download.is_none()) {
            return NodeProgress { stage: Some(stage), done, total, ..idle };
        }
        match (self.download, &self.work, &self.inner) {
            (Some((done, total)), ..) => {
                NodeProgress { downloading: true, done: done as usize, total: total as usize, ..idle }
            }
            (_, &Some(Work { began, tally: Tally { done, failed }, total, .. }), _) => {
                let seconds_left = (done > 0 && self.stage.is_none())
                    .then(|| began.elapsed().as_secs_f64() * (total - done) as f64 / done as f64);
                NodeProgress {
                    done,
                    total,
                    failed,
                    seconds_left,
                    stage: self.stage.as_ref().map(|stage| stage.0),
                    ..idle
                }
            }
            (.., Some(inner)) => inner
                .nodes
                .values()
                .map(|state| state.lock().progress())
                .find(|node| node.done < node.total)
                .unwrap_or(idle),
            _ => idle,
        }
    }

    pub fn saw_output(&mut self, tokens: u64) {
        self.longest_output = self.longest_output.max(Some(tokens));
    }
}

/// A node appears once it has started.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub cost_usd: Option<Usd>,
    pub nodes: IndexMap<NodeId, NodeProgress>,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NodeProgress {
    pub finished: bool,
    /// For a batch.
    pub waiting: bool,
    /// For a person.
    pub in_inbox: usize,
    /// While this is set, `done` and `total` are bytes of the built-in model.
    pub downloading: bool,
    /// What `done` and `total` count, where it only leads up to the node's own work.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub stage: Option<&'static str>,
    pub done: usize,
    pub total: usize,
    pub failed: usize,
    pub seconds_left: Option<f64>,
    pub cost_usd: Option<Usd>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Quote {
    #[serde(flatten)]
    pub total: Estimate,
    pub nodes: IndexMap<NodeId, Estimate>,
}

/// Calls and money cover the whole run, however often it was resumed.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunReport {
    pub run: RunId,
    pub status: RunStatus,
    pub calls: usize,
    pub reused: usize,
    pub cost_usd: Option<Usd>,
    /// The most that calls with no known outcome can have cost, beyond `costUsd`.
    pub possibly_billed_usd: Usd,
    /// How many batches it has yet to collect, and the most that its own can cost.
    pub batches: usize,
    pub reserved_usd: Usd,
    /// How many rows it left waiting for a person. One that has stopped or failed has none in the Inbox.
    pub in_inbox: usize,
    /// What the reused answers had cost when they were first bought.
    pub saved_usd: Usd,
    /// Null for no cap.
    pub cap_usd: Option<Usd>,
    pub message: Option<String>,
    /// Null for a run of a file.
    pub workflow: Option<WorkflowId>,
    pub name: String,
    pub test: bool,
    /// Such as "its timetable". Null where the user started it.
    pub started_by: Option<String>,
    #[ts(type = "string")]
    pub started_at: Timestamp,
    pub elapsed_ms: u64,
    pub nodes: IndexMap<NodeId, NodeReport>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NodeReport {
    #[serde(flatten)]
    pub counts: RowCounts,
    pub last_run_cost_usd: Option<Usd>,
    pub calls: usize,
    pub reused: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The rows that left by each port.
    pub ports: IndexMap<String, usize>,
    pub held_back: usize,
    pub in_inbox: usize,
    /// The file that it saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub written: Option<PathBuf>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cascade: Option<CascadeReport>,
    pub error: Option<String>,
}

fn line_of(lines: &[SpendLine], node: &NodeId) -> SpendLine {
    lines.iter().find(|line| line.label == node.as_str()).cloned().unwrap_or_default()
}

impl RunReport {
    pub(crate) fn load(store: &Store, head: RunHead) -> Result<RunReport> {
        let records = store.node_records(head.id)?;
        RunReport::new(store, head, records)
    }

    pub(crate) fn new(store: &Store, head: RunHead, mut records: IndexMap<NodeId, NodeRecord>) -> Result<RunReport> {
        let (lines, total) = (store.spend_by_node(head.id)?, store.spend_of_run(head.id)?);
        // A node that was at work in a crash has spent, and has left no record.
        for line in &lines {
            records.entry(line.label.as_str().into()).or_default();
        }
        if !matches!(head.status, RunStatus::Running | RunStatus::Waiting | RunStatus::Paused) {
            records.values_mut().for_each(|record| record.in_inbox = 0);
        }
        let node = |(id, record): (NodeId, NodeRecord)| {
            let line = line_of(&lines, &id);
            let NodeRecord { counts, reused, ports, held_back, in_inbox, written, notes, cascade, error, .. } = record;
            let SpendLine { calls, input_tokens, output_tokens, .. } = line;
            (
                id,
                NodeReport {
                    counts,
                    last_run_cost_usd: line.exact_cost(),
                    calls,
                    reused,
                    input_tokens,
                    output_tokens,
                    ports,
                    held_back,
                    in_inbox,
                    written,
                    notes,
                    cascade,
                    error,
                },
            )
        };
        let (batches, reserved_usd) = store.batches_of_run(head.id)?;
        Ok(RunReport {
            batches,
            reserved_usd,
            in_inbox: records.values().map(|record| record.in_inbox).sum(),
            run: head.id,
            status: head.status,
            calls: total.calls,
            reused: records.values().map(|record| record.reused).sum(),
            cost_usd: total.exact_cost(),
            possibly_billed_usd: total.possibly_billed_usd,
            saved_usd: records.values().map(|record| record.saved_usd).sum(),
            cap_usd: head.cap,
            message: head.message,
            workflow: head.workflow,
            name: head.name,
            test: head.test,
            started_by: head.started_by,
            started_at: head.started_at,
            elapsed_ms: head.elapsed_ms,
            nodes: records.into_iter().map(node).collect(),
        })
    }
}

impl Run {
    pub fn progress(&self) -> Result<Progress> {
        let lines = self.id.map(|id| self.library.store.spend_by_node(id)).transpose()?.unwrap_or_default();
        let node = |(id, state): (&NodeId, &parking_lot::Mutex<NodeState>)| {
            let state = state.lock();
            state
                .started
                .then(|| (id.clone(), NodeProgress { cost_usd: line_of(&lines, id).exact_cost(), ..state.progress() }))
        };
        Ok(Progress {
            cost_usd: lines.iter().map(SpendLine::exact_cost).sum(),
            nodes: self.nodes.iter().filter_map(node).collect(),
        })
    }

    /// The records of the nodes that have ended.
    pub fn records(&self) -> IndexMap<NodeId, NodeRecord> {
        let ended = self.nodes.iter().map(|(id, state)| (id, state.lock())).filter(|(_, state)| state.ended);
        ended.map(|(id, state)| (id.clone(), state.record.clone())).collect()
    }

    pub fn quote(&self) -> Quote {
        let nodes: IndexMap<_, _> =
            self.nodes.iter().filter_map(|(id, state)| Some((id.clone(), state.lock().estimate?))).collect();
        Quote { total: nodes.values().copied().sum(), nodes }
    }

    /// How the run stands once `execute` has returned, and why if it was cut short.
    pub fn outcome(&self) -> (RunStatus, Option<String>) {
        let records = self.records();
        let finished = records.values().filter(|record| record.ending == Ending::Finished).count() == self.nodes.len();
        let is_whole =
            |record: &NodeRecord| if self.course.mode == Mode::Test { record.is_final } else { record.is_complete };
        let wait = records.iter().find_map(|(id, record)| Some(format!("{id}: {}", record.awaits()?)));
        match self.control.cause() {
            Some(Halt::Failed(message)) => (RunStatus::Failed, Some(message.clone())),
            Some(Halt::Paused(message)) => (RunStatus::Paused, Some(message.clone())),
            None if wait.is_some() => (RunStatus::Waiting, wait),
            _ if !finished => (RunStatus::Stopped, None),
            _ if records.values().all(is_whole) => (RunStatus::Done, None),
            _ => (RunStatus::Incomplete, None),
        }
    }
}
