//! How a run is going.

use indexmap::IndexMap;
use rowmill_llm::Usd;
use serde::Serialize;
use ts_rs::TS;

use super::Run;
use super::report::line_of;
use super::state::{NodeState, Tally, Work};
use crate::Result;
use crate::store::SpendLine;
use crate::workflow::NodeId;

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
}
