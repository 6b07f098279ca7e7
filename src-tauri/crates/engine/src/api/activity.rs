//! Following what a window did not start: the scheduler's runs, and the command line's.

use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::{Engine, RunHandle};
use crate::Result;
use crate::background::blocking;
use crate::run::{Progress, RunId, RunReport};
use crate::store::{Trigger, WorkflowId};

const WHILE_RUNNING: Duration = Duration::from_millis(250);
const WHILE_IDLE: Duration = Duration::from_secs(1);
/// Of the runs that ended between two looks.
const MOST_REPORTED: usize = 5;

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub running: Vec<LiveRun>,
    /// The latest of those that have ended since the last report.
    pub ended: Vec<RunReport>,
    pub triggers_changed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LiveRun {
    pub run: RunId,
    pub workflow: WorkflowId,
    #[ts(as = "Progress")]
    pub progress: Value,
    /// Whether it is in this process, which then has its rows as they come, and would cut it short by quitting.
    pub is_here: bool,
}

/// What one reader has been told so far.
pub struct Follower {
    engine: Engine,
    running: Vec<LiveRun>,
    ended_until: Timestamp,
    triggers: Vec<Trigger>,
    pause: Duration,
}

impl Follower {
    /// Waits until there is something new.
    pub async fn next(&mut self) -> Result<Activity> {
        loop {
            tokio::time::sleep(std::mem::replace(&mut self.pause, WHILE_IDLE)).await;
            let (engine, since) = (self.engine.clone(), self.ended_until);
            let look = move || {
                let store = engine.store();
                Result::<_>::Ok((store.broadcasts()?, store.broadcasts_ended_after(since)?, store.triggers_on()?))
            };
            let (running, ended, triggers) = blocking(look).await?;
            let live = |(run, workflow, progress)| LiveRun {
                run,
                workflow,
                progress,
                is_here: self.engine.is_running_here(workflow),
            };
            let running: Vec<_> = running.into_iter().map(live).collect();
            if !running.is_empty() {
                self.pause = WHILE_RUNNING;
            }
            let triggers_changed = triggers != self.triggers;
            if running != self.running || !ended.is_empty() || triggers_changed {
                self.ended_until = ended.last().map_or(since, |(_, time)| *time);
                (self.running, self.triggers) = (running.clone(), triggers);
                let latest = &ended[ended.len().saturating_sub(MOST_REPORTED)..];
                let ended = latest.iter().filter_map(|(run, _)| self.engine.run_report(*run).ok()).collect();
                return Ok(Activity { running, ended, triggers_changed });
            }
        }
    }
}

impl Engine {
    /// Tells of the runs that are under way, and of those that end after `since`.
    pub fn follow(&self, since: std::time::SystemTime) -> Follower {
        let ended_until = Timestamp::try_from(since).unwrap_or_default();
        Follower { engine: self.clone(), running: Vec::new(), ended_until, triggers: Vec::new(), pause: Duration::ZERO }
    }
}

impl RunHandle {
    /// As [`RunHandle::finish`], where any window on the library can follow the run, and stop it.
    pub async fn finish_in_public(self, mut watch: impl FnMut(Progress)) -> Result<RunReport> {
        if self.head.workflow.is_none() || self.head.test {
            return self.finish(watch).await;
        }
        let (engine, run, stop, latest) = (self.engine.clone(), self.id(), self.stopper(), Mutex::new(None));
        let relay = async {
            let mut heeded = 0;
            loop {
                tokio::time::sleep(WHILE_RUNNING).await;
                let (engine, Some(progress)) = (engine.clone(), latest.lock().take()) else { continue };
                let stops = blocking(move || engine.store().broadcast(run, &progress)).await.unwrap_or(heeded);
                (heeded..stops).for_each(|_| stop());
                heeded = stops;
            }
        };
        let work = self.finish(|progress| {
            *latest.lock() = Some(progress.clone());
            watch(progress);
        });
        let report = tokio::select! {
            report = work => report,
            never = relay => never,
        };
        if blocking(move || engine.store().end_broadcast(run)).await.is_err() {
            tracing::warn!(%run, "the end of a run could not be told to the window");
        }
        report
    }
}
