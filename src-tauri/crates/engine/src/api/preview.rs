//! The workflow as it stands, with every answer that the journal holds: what the editor shows.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rowmill_llm::Usd;
use rowmill_table::{RowCounts, Table};
use serde::Serialize;
use ts_rs::TS;

use super::job::Prepared;
use super::{Engine, Job};
use crate::Result;
use crate::ai::{Estimate, RunOn};
use crate::check::{Checked, CheckedNode};
use crate::run::{Board, Course, Ending, Focus, Mode, NodeRecord, Quote, Run, RunReport, RunStatus};
use crate::store::WorkflowId;
use crate::workflow::{MAIN, NodeId};

/// `quote` is null while the workflow has problems.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub nodes: IndexMap<NodeId, NodePreview>,
    pub quote: Option<Quote>,
    pub last_run: Option<RunReport>,
    /// Whether the last run stopped short or failed rows, and nothing has been changed since.
    pub can_resume: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NodeState {
    NeedsSetup,
    Blocked,
    Ready,
    Done,
    Partial,
    Stale,
    Paused,
    Waiting,
    InInbox,
    Failed,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NodePreview {
    pub state: NodeState,
    /// Why it is blocked, stale, paused or failed.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub counts: RowCounts,
    /// The rows on each output port.
    pub ports: IndexMap<String, usize>,
    /// The rows that take no branch, because they have failed or are not run.
    pub held_back: usize,
    /// What answering every row would take, whatever Run on says. Null without a model.
    pub all: Option<Estimate>,
    /// Absent until a run reaches a node that calls a model, and null when unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub last_run_cost_usd: Option<Option<Usd>>,
}

impl Engine {
    /// Fills the workflow's tables, and spends nothing. None if a newer preview, or a run, took over.
    pub async fn preview(&self, id: WorkflowId) -> Result<Option<Preview>> {
        let session = self.session(id);
        let Some(control) = session.begin_preview() else { return Ok(None) };
        let Prepared { checked, course, .. } = self.prepare(Job::of_saved(id), session.clone()).await?;
        if control.is_halted() {
            return Ok(None);
        }
        // A formula is faulty for most of the time that it is being typed, so its node's last rows stay in view.
        let stays = |node: &CheckedNode| node.step.is_some() || !node.wires.is_empty();
        session.board.keep_only(|node| checked.nodes.get(node).is_some_and(stays));
        let showing = Course { mode: Mode::Preview, now: self.shown_time(id)?, ..course.clone() };
        let pass = |course, board: &Arc<Board>| {
            Arc::new(Run::new(None, course, checked.clone(), control.clone(), board.clone(), self.library.clone()))
        };
        session.memo.keep_only(|node| checked.nodes.contains_key(node));
        session.pinned.keep_only(|node| checked.nodes.get(node).is_some_and(|node| node.pinned.is_some()));
        for (node, _) in checked.nodes.iter().filter(|(_, node)| node.pinned.is_some()) {
            let focus = Some(Focus { node: node.clone(), rows: Vec::new(), fresh: false, pinned: true });
            pass(Course { focus, ..showing.clone() }, &session.pinned).execute().await;
        }
        let run = pass(showing, &session.board);
        run.execute().await;

        let (shown, all) = (run.records(), run.quote());
        let quote = match checked.problems[..] {
            [_, ..] => None,
            [] if shows_what_would_run(&checked, &shown) => Some(all.clone()),
            [] => self.dry_run(course, checked.clone(), control.clone()).await.ok(),
        };
        let last_run = self.runs(Some(id), 1)?.pop();
        let mut past =
            last_run.as_ref().map(|report| self.store().node_records(report.run)).transpose()?.unwrap_or_default();
        if last_run.as_ref().is_some_and(|report| report.in_inbox == 0) {
            past.values_mut().for_each(|record| record.in_inbox = 0);
        }
        let node = |(id, node): (&NodeId, &CheckedNode)| {
            let (state, reason) = match checked.problems.iter().any(|problem| problem.node.as_ref() == Some(id)) {
                true => (NodeState::NeedsSetup, None),
                false => state_of(node, shown.get(id), past.get(id)),
            };
            let NodeRecord { counts, ports, held_back, .. } = shown.get(id).cloned().unwrap_or_default();
            let reported = last_run.as_ref().and_then(|report| report.nodes.get(id)).filter(|_| node.asks);
            let last_run_cost_usd = reported.map(|report| report.last_run_cost_usd);
            (
                id.clone(),
                NodePreview {
                    state,
                    reason,
                    counts,
                    ports,
                    held_back,
                    all: all.nodes.get(id).copied(),
                    last_run_cost_usd,
                },
            )
        };
        let nodes = checked.nodes.iter().map(node).collect();
        let can_resume = match &last_run {
            // A run up to one node is done without having reached the others.
            Some(report) if report.status == RunStatus::Done => false,
            Some(report) if checked.nodes.keys().any(|id| !past.get(id).is_some_and(|record| record.is_final)) => {
                let is_unchanged = |(id, record): (&NodeId, &NodeRecord)| {
                    checked.nodes.get(id).is_some_and(|node| node.fingerprint == record.fingerprint)
                };
                past.iter().all(is_unchanged)
                    && self.run_workflow(report.run)?.does_the_same_as(&self.store().workflow(id)?)
            }
            _ => false,
        };
        Ok((!control.is_halted()).then_some(Preview { nodes, quote, last_run, can_resume }))
    }

    /// The tables of a preview that is kept off the screen, and among them the input of `node`.
    pub(super) async fn show_input(
        &self,
        Prepared { checked, course, .. }: &Prepared,
        node: &NodeId,
    ) -> (Arc<Board>, Option<Table>) {
        let board = self.show(Course { mode: Mode::Preview, ..course.clone() }, checked).await;
        let wire = checked.graph.wires_into(node).iter().find(|wire| wire.port == MAIN);
        let input = wire.and_then(|wire| board.table(&wire.from.node, &wire.from.port));
        (board, input)
    }

    /// The time that prompts are shown with: that of the last run or test, so that its answers are found.
    pub(super) fn shown_time(&self, id: WorkflowId) -> Result<jiff::ZonedDateTime> {
        Ok(self.store().last_started(id)?.unwrap_or_else(Timestamp::now).to_zoned_datetime(TimeZone::system()))
    }
}

/// Whether the preview's own tally is also the quote, which spares a second pass over every row.
fn shows_what_would_run(checked: &Checked, shown: &IndexMap<NodeId, NodeRecord>) -> bool {
    let asking: Vec<_> = checked.nodes.values().filter(|node| node.asks).collect();
    asking.len() <= 1
        && asking.iter().all(|node| node.run_on == Some(RunOn::All))
        && checked.nodes.values().all(|node| !node.reads_clock)
        && shown.values().all(|record| record.is_final)
}

fn state_of(node: &CheckedNode, shown: Option<&NodeRecord>, past: Option<&NodeRecord>) -> (NodeState, Option<String>) {
    let Some(shown) = shown else {
        return (NodeState::Blocked, Some("A node before it is not ready.".to_owned()));
    };
    let is_answered = shown.asks && shown.is_complete;
    let stale = |reason: &str| (NodeState::Stale, Some(reason.to_owned()));
    match past {
        _ if shown.ending == Ending::Failed => (NodeState::Failed, shown.error.clone()),
        Some(past) if past.in_inbox > 0 => (NodeState::InInbox, past.awaits()),
        _ if is_answered => (NodeState::Done, None),
        None => (NodeState::Ready, None),
        Some(past) if past.fingerprint.own != node.fingerprint.own && !node.reads.is_empty() => {
            stale("The file changed since the last run.")
        }
        Some(past) if past.fingerprint.own != node.fingerprint.own => stale("Its settings changed since the last run."),
        Some(past) if past.fingerprint.upstream != node.fingerprint.upstream => {
            stale("Its input changed since the last run.")
        }
        Some(past) => match past.ending {
            Ending::Failed => (NodeState::Failed, past.error.clone()),
            Ending::Halted if past.wait.is_some() => (NodeState::Waiting, past.wait.clone()),
            Ending::Halted => (NodeState::Paused, past.error.clone()),
            Ending::Finished if past.is_complete && shown.is_complete => (NodeState::Done, None),
            Ending::Finished => (NodeState::Partial, None),
        },
    }
}
