//! How a run went.

use std::path::PathBuf;

use indexmap::IndexMap;
use jiff::Timestamp;
use rowmill_llm::Usd;
use rowmill_table::RowCounts;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Ending, Halt, Mode, NodeRecord, Run, RunId};
use crate::Result;
use crate::ai::{CascadeReport, Estimate};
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

pub(super) fn line_of(lines: &[SpendLine], node: &NodeId) -> SpendLine {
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
