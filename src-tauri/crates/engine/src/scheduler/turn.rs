//! One workflow's turn: at most one run, from its start to what follows from how it ended.

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::News;
use super::agenda::Chores;
use crate::background::blocking;
use crate::run::{Halt, RunId, RunReport, RunStatus};
use crate::store::{INTERRUPTED, WorkflowId};
use crate::{Engine, Error, Result, RunHandle};

/// This many runs in a row without credit, allowance or a valid key switch a trigger off.
const MAX_STRIKES: u32 = 3;

pub struct Turn {
    pub engine: Engine,
    pub workflow: WorkflowId,
    pub now: Timestamp,
    pub closing: CancellationToken,
}

#[derive(Default)]
pub struct Outcome {
    /// The waiting runs that were asked about, each with why it could not be picked up, if it was due.
    pub enquiries: Vec<(RunId, Option<String>)>,
    pub news: Vec<News>,
}

impl Turn {
    pub async fn take(self, chores: Chores) -> Outcome {
        let mut outcome = Outcome::default();
        let work = async {
            let Some(run) = self.begin(chores, &mut outcome.enquiries).await? else { return Ok(Vec::new()) };
            self.see_through(run).await
        };
        match work.await {
            Ok(news) => outcome.news = news,
            // The user got in first, and the next look will find the chore again.
            Err(Error::Refused(_)) => {}
            Err(_) => tracing::error!(workflow = ?self.workflow, "a run could not be started"),
        }
        self.engine.release_unless_shown(self.workflow);
        outcome
    }

    async fn begin(&self, chores: Chores, enquiries: &mut Vec<(RunId, Option<String>)>) -> Result<Option<RunHandle>> {
        let engine = &self.engine;
        if let Some(run) = chores.interrupted {
            return engine.revive(run).await.map(Some);
        }
        for run in chores.waiting {
            // Where its provider cannot be used, picking it up says why.
            if !engine.is_due(run, self.now).await.unwrap_or(true) {
                enquiries.push((run, None));
                continue;
            }
            match engine.pick_up(run, self.now).await {
                Ok(handle) => {
                    enquiries.push((run, None));
                    return Ok(Some(handle));
                }
                Err(Error::Refused(_)) => {}
                Err(error) => enquiries.push((run, Some(error.to_string()))),
            }
        }
        if chores.has_firing { engine.fire(self.workflow).await } else { Ok(None) }
    }

    async fn see_through(&self, run: RunHandle) -> Result<Vec<News>> {
        let control = run.control();
        let close = async {
            self.closing.cancelled().await;
            control.halt(Halt::Paused(INTERRUPTED.to_owned()));
            std::future::pending().await
        };
        let report = tokio::select! {
            report = run.finish_in_public(drop) => report?,
            never = close => never,
        };
        let (engine, workflow, lacked_means) = (self.engine.clone(), self.workflow, control.lacked_means());
        blocking(move || {
            let off = judge(&engine, workflow, &report, lacked_means)?;
            let off = off.map(|reason| News::SwitchedOff { name: report.name.clone(), reason });
            Ok([News::Ended(Box::new(report))].into_iter().chain(off).collect())
        })
        .await
    }
}

/// Switches the trigger off where its runs keep lacking the means, and says why.
fn judge(engine: &Engine, workflow: WorkflowId, report: &RunReport, lacked_means: bool) -> Result<Option<String>> {
    let verdict = match report.status {
        _ if report.started_by.is_none() => return Ok(None),
        RunStatus::Paused if lacked_means => Some(true),
        // A run that needed no call proves nothing about the key.
        RunStatus::Done | RunStatus::Incomplete | RunStatus::Waiting if report.calls > 0 => Some(false),
        _ => None,
    };
    if engine.store().count_strikes(workflow, report.run, verdict)? < MAX_STRIKES {
        return Ok(None);
    }
    let cause = report.message.as_deref().unwrap_or_default();
    let reason = format!("It was switched off after {MAX_STRIKES} runs in a row could not go on. {cause}");
    engine.store().switch_off(workflow, Some(&reason)).map(|()| Some(reason))
}
