//! Approving rows and answering questions.

use jiff::Timestamp;

use super::{Engine, RunHandle};
use crate::inbox::{AskView, Decision, InboxEntry, RequestId, Undo};
use crate::run::{RunId, RunReport, RunStatus};
use crate::{Error, Result};

impl Engine {
    /// All that waits for a person, the oldest first.
    pub fn inbox(&self) -> Result<Vec<InboxEntry>> {
        self.store().inbox()
    }

    pub fn inbox_entry(&self, request: RequestId) -> Result<InboxEntry> {
        self.inbox()?.into_iter().find(|entry| entry.id == request).ok_or_else(|| request.unknown())
    }

    /// Up to `limit` of the request's rows, which are numbered from 1.
    pub fn asks(&self, request: RequestId, first: u32, limit: u32) -> Result<Vec<AskView>> {
        self.store().asks(request, first, limit)
    }

    /// The next row to decide after this one, going round to the top.
    pub fn next_open(&self, request: RequestId, after: u32) -> Result<Option<u32>> {
        self.store().next_open(request, after)
    }

    /// Approves or rejects `rows`, or with None all that are open. No decision opens them again.
    pub fn decide(
        &self,
        request: RequestId,
        rows: Option<Vec<u32>>,
        decision: Option<Decision>,
        now: Timestamp,
    ) -> Result<Undo> {
        self.store().review(request, now, |review| review.decide(rows, decision))
    }

    pub fn edit_ask(&self, request: RequestId, row: u32, column: &str, text: &str, now: Timestamp) -> Result<()> {
        self.store().review(request, now, |review| review.edit(row, column, text))
    }

    pub fn answer_ask(&self, request: RequestId, row: u32, text: &str, now: Timestamp) -> Result<()> {
        self.store().review(request, now, |review| review.answer(row, text))
    }

    /// Makes the request's decisions final, which makes its run due. The open rows go on waiting.
    pub fn release(&self, request: RequestId, now: Timestamp) -> Result<usize> {
        self.store().review(request, now, |review| review.release())
    }

    /// Goes on with a run that is in the Inbox, whether it waits or has paused. None where it is under way already, as
    /// when a scheduler was quicker, or is left for the scheduler because its workflow is busy.
    pub async fn go_on(&self, run: RunId, now: Timestamp) -> Result<Option<RunHandle>> {
        let is_free = self.store().try_lock_run(run)?.is_some();
        let head = self.store().run(run)?;
        match head.status {
            RunStatus::Waiting if is_free => match self.pick_up(run, now).await {
                Err(Error::Refused(_)) if head.workflow.is_some() && self.has_scheduler()? => Ok(None),
                outcome => outcome.map(Some),
            },
            RunStatus::Paused if is_free => self.resume(run, None).await.map(Some),
            _ => Ok(None),
        }
    }

    /// Stops a run that waits for a person. Resuming it brings its rows back to the Inbox, as they were left.
    pub async fn withdraw(&self, run: RunId) -> Result<RunReport> {
        if !self.inbox()?.iter().any(|entry| entry.run == run) {
            return Err(Error::Refused(format!("Run {run} has nothing in the Inbox.")));
        } else if self.run_report(run)?.batches > 0 {
            return self.cancel_batches(run).await;
        }
        let lock = self.store().lock_run(run)?;
        let mut head = self.store().run(run)?;
        (head.status, head.message) = (RunStatus::Stopped, Some("It was taken out of the Inbox.".to_owned()));
        self.store().end_run(&head, lock)?;
        self.run_report(run)
    }
}
