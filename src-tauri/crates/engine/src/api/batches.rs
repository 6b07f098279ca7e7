//! Runs that wait for batches or for people: telling when they can go on, picking them up, and cancelling batches.

use jiff::Timestamp;

use super::{Engine, RunHandle};
use crate::background::blocking;
use crate::journal::Batch;
use crate::run::{RunId, RunReport, Whereabouts};
use crate::{Error, Result};

impl Engine {
    /// Whether resuming the run would do more than find that it must wait on. It spends nothing.
    pub async fn is_due(&self, run: RunId, now: Timestamp) -> Result<bool> {
        let engine = self.clone();
        if let Some(is_due) = blocking(move || engine.is_due_for_people(run, now)).await? {
            return Ok(is_due);
        }
        for batch in self.awaited_by(run).await? {
            match self.library.look_up(&batch).await? {
                Whereabouts::UnderWay(_) | Whereabouts::Unheard(_) => return Ok(false),
                Whereabouts::Refused(_) => return Ok(true),
                Whereabouts::Ended(..) | Whereabouts::NeverArrived | Whereabouts::Forgotten => {}
            }
        }
        Ok(true)
    }

    /// None where it is for batches to say.
    fn is_due_for_people(&self, run: RunId, now: Timestamp) -> Result<Option<bool>> {
        let store = self.store();
        if store.wait_of(run)?.is_some_and(|wait| wait.winds_up) {
            return Ok(None);
        } else if store.has_news(run, now)? {
            return Ok(Some(true));
        }
        let awaits_batches = store.node_records(run)?.values().any(|record| record.wait.is_some());
        Ok((!awaits_batches && store.awaits_a_person(run)?).then_some(false))
    }

    /// Resumes a waiting run on the user's behalf. One that a later run has superseded only keeps its batches' answers,
    /// since it would otherwise replace newer results with its own. Waits for a person that are overdue at `now` end.
    pub async fn pick_up(&self, run: RunId, now: Timestamp) -> Result<RunHandle> {
        let lock = self.store().lock_run(run)?;
        if self.store().wait_of(run)?.is_none() {
            return Err(Error::Refused(format!("Run {run} is no longer waiting.")));
        } else if self.store().is_superseded(run)? {
            self.store().wind_up_run(run, "A later run has taken its place.", &lock)?;
        }
        self.store().settle_requests(run, now)?;
        drop(lock);
        self.resume(run, None).await
    }

    /// Asks the providers to end the run's batches. The run waits until they have, keeps what they had answered, and stops.
    pub async fn cancel_batches(&self, run: RunId) -> Result<RunReport> {
        let lock = self.store().lock_run(self.store().run(run)?.id)?;
        let batches = self.awaited_by(run).await?;
        if batches.is_empty() {
            return Err(Error::Refused(format!("Run {run} has no batch under way.")));
        }
        for batch in batches {
            let model = self.library.model_of(&batch).await?;
            let outcome = match self.library.look_up(&batch).await? {
                Whereabouts::UnderWay(Some(remote)) => model.connection.batches().await?.cancel(&remote).await,
                Whereabouts::Unheard(fault) | Whereabouts::Refused(fault) => Err(fault),
                _ => Ok(()),
            };
            outcome.map_err(|fault| {
                Error::Failed(format!("{} did not cancel the batch: {fault}", model.connection.provider()))
            })?;
        }
        let message =
            "The batch is being cancelled, which can take some minutes. Rows answered by then are billed, and kept.";
        self.store().wind_up_run(run, message, &lock)?;
        self.run_report(run)
    }

    async fn awaited_by(&self, run: RunId) -> Result<Vec<Batch>> {
        self.library.batches(move |batches| batches.awaited_by(run)).await
    }
}
