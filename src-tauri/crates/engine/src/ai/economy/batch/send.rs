//! Splitting rows into batches, and recording, reserving and sending each.

use std::sync::atomic::Ordering;
use std::time::Duration;

use rowmill_llm::{Batches, Draft, Fault, FaultKind, Message, Request, Usd};

use super::collect::{Post, UNCONFIRMED};
use crate::ai::ask::Asker;
use crate::ai::buy::Sink;
use crate::ai::estimate::{ID_TOKENS, THINKING_TOKENS};
use crate::ai::survey::Job;
use crate::ai::trail::Trail;
use crate::journal::{Attempt, Batch, BatchHead, Order, Purpose, Shortfall, Verdict};
use crate::run::{Halt, settlement};

/// How long to wait for direct calls elsewhere in the run to give back what they have reserved.
const RESERVATION_INTERVAL: Duration = Duration::from_secs(1);
/// For a batch to fit under a cap, a row's output limit may be lowered to this many times its likely longest answer.
const OUTPUT_HEADROOM: u64 = 2;

/// A row that is to go in a batch.
pub struct Pending<'a> {
    pub job: &'a Job,
    /// What has been spent on it so far.
    pub verdict: Verdict,
    /// How many batches it has been in.
    pub tries: u32,
    pub is_alone: bool,
}

/// A batch that is ready to be recorded.
struct Parcel {
    head: BatchHead,
    draft: Draft,
    calls: Vec<(Attempt, Order)>,
}

impl Asker<'_> {
    /// Sends as many of `rows` as the cap and the provider leave room for. The rest follow once those are collected.
    pub(super) async fn send_batches(
        &self,
        mut rows: Vec<Pending<'_>>,
        post: &mut Post,
        sink: &Sink<'_>,
    ) -> Result<(), Halt> {
        if rows.is_empty() {
            return Ok(());
        }
        let size = self.step.pack_size(rows.iter().map(|row| row.job));
        let alone = Vec::from_iter(rows.extract_if(.., |row| row.is_alone));
        let calls = Vec::from_iter(rows.chunks(size).chain(alone.chunks(1)));
        let (connection, each) = (&self.candidates[0].model.connection, self.output_limit(&calls).await?);
        let (service, mut rest) = (connection.batches().await?, &calls[..]);
        post.provider = connection.provider().to_owned();
        while !rest.is_empty() {
            let parcel = self.gather(&service, &mut rest, each, post.most_calls, sink).await?;
            if parcel.calls.is_empty() {
                break;
            }
            let is_whole = self.dispatch(&service, parcel, post).await?;
            if !is_whole || post.most_calls.is_some() && !rest.is_empty() {
                post.remark
                    .get_or_insert_with(|| "The other rows follow after that, when there is room for them.".to_owned());
                break;
            }
        }
        Ok(self.cx.library().journal.flush().await?)
    }

    /// The call about `rows`, with an output limit of at most `each` for a row. Fails for a row whose attachment does.
    async fn batch_call(
        &self,
        rows: &[Pending<'_>],
        each: u32,
        by_tool: bool,
    ) -> Result<Result<(Request, Attempt, Order), String>, Halt> {
        let jobs = Vec::from_iter(rows.iter().map(|row| row.job));
        let (prompt, attachments) = match jobs[..] {
            [job] => (self.step.render(self.subject, job.row)?.prompt, self.attachments(job).await),
            _ => (self.step.pack_prompt(self.subject, &jobs)?, Ok(Vec::new())),
        };
        let order = Order {
            keys: jobs.iter().map(|job| job.key).collect(),
            tries: 1 + rows.iter().map(|row| row.tries).max().unwrap_or(0),
            share_size: (rows.len() > 1).then(|| self.packing.share_size(&prompt, rows.len())),
        };
        Ok(attachments.map(|attachments| {
            let purpose = if order.tries > 1 { Purpose::Retry } else { Purpose::First };
            let trail = Trail {
                attachments,
                purpose,
                ..Trail::new(rows.iter().map(|row| (row.job, row.verdict.clone())).collect())
            };
            let (call, mut request) = self.call(&self.candidates[0], &[Message::User(prompt)], &trail, by_tool);
            request.max_output_tokens = request.max_output_tokens.min(each.saturating_mul(rows.len() as u32));
            let attempt = self.cx.attempt(&call, &request);
            (request, Attempt { reserved: attempt.reserved.halved(), is_batched: true, ..attempt }, order)
        }))
    }

    /// The most output for a row: no less than the node allows, unless a lower limit lets more calls in under the cap.
    /// Every call's worst case is reserved at once, and what does not fit must wait for another day.
    async fn output_limit(&self, calls: &[&[Pending<'_>]]) -> Result<u32, Halt> {
        let (account, limits) = (self.cx.account(self.candidates[0].model), self.cx.limits());
        let Some(room) = self.cx.library().batches(move |batches| batches.room(&account, limits)).await? else {
            return Ok(u32::MAX);
        };
        let thinking = if self.question.manner.thinking { THINKING_TOKENS.1 } else { 0 };
        let least = ((self.question.frame.form.likely_tokens().1 + thinking) * OUTPUT_HEADROOM) as u32 + ID_TOKENS;
        let mut each = self.step.limits.max_output_tokens + ID_TOKENS;
        while each > least {
            let typical =
                self.batch_call(calls[0], each, false).await?.map_or(Usd::ZERO, |(_, attempt, _)| attempt.reserved);
            // Other calls may be somewhat longer than the first.
            if typical.times(calls.len() as u64 * 11 / 10) <= room {
                break;
            }
            each = least.max(each / 2);
        }
        Ok(each)
    }

    /// Takes as many calls from the front of `rest` as one batch holds.
    async fn gather(
        &self,
        service: &Batches<'_>,
        rest: &mut &[&[Pending<'_>]],
        each: u32,
        most_calls: Option<usize>,
        sink: &Sink<'_>,
    ) -> Result<Parcel, Halt> {
        let candidate = &self.candidates[0];
        let mut head = BatchHead {
            account: self.cx.account(candidate.model),
            place: self.cx.path(),
            question: self.question.identity(),
            label: format!("rowmill-{:016x}", fastrand::u64(..)),
            by_tool: candidate.by_tool.load(Ordering::Relaxed),
            is_squeezed: each < self.step.limits.max_output_tokens,
        };
        let (mut draft, mut calls) = (Draft::new(&head.label, &candidate.model.name), Vec::new());
        while let [rows, later @ ..] = *rest
            && most_calls.is_none_or(|most| calls.len() < most)
        {
            tokio::task::coop::consume_budget().await;
            self.cx.control().check()?;
            let failure = match self.batch_call(rows, each, head.by_tool).await? {
                Err(reason) => Some(reason),
                Ok((request, attempt, order)) => match service.add(&mut draft, &request) {
                    Ok(false) => break,
                    Ok(true) => {
                        calls.push((Attempt { account: head.account.clone(), ..attempt }, order));
                        None
                    }
                    Err(fault) if calls.is_empty() && self.turns_to_tool(candidate, &fault, head.by_tool) => {
                        head.by_tool = true;
                        continue;
                    }
                    Err(fault) if fault.kind == FaultKind::Rejected => {
                        Some(format!("It cannot go in a batch: {fault}."))
                    }
                    Err(fault) => return Err(self.refusal(&fault)),
                },
            };
            if let Some(reason) = failure {
                for Pending { job, verdict, .. } in *rows {
                    sink.conclude(job, (Verdict { answer: Err(reason.clone()), ..verdict.clone() }, String::new()));
                }
            }
            *rest = later;
        }
        Ok(Parcel { head, draft, calls })
    }

    /// Records and sends as much of the parcel as there is room for, and says whether that was all of it.
    async fn dispatch(
        &self,
        service: &Batches<'_>,
        Parcel { head, mut draft, mut calls }: Parcel,
        post: &mut Post,
    ) -> Result<bool, Halt> {
        let (library, limits) = (self.cx.library(), self.cx.limits());
        let batch = loop {
            let (head, recorded) = (head.clone(), calls);
            let record =
                library.batches(move |batches| batches.record(head, &recorded, limits).map(|batch| (batch, recorded)));
            let (batch, recorded) = record.await?;
            calls = recorded;
            match batch {
                Ok(batch) => break batch,
                Err(Shortfall::ForNow) => self.cx.sleep(RESERVATION_INTERVAL).await?,
                Err(Shortfall::Reached(_)) if post.is_waiting() => return Ok(false),
                Err(Shortfall::Reached(limit)) => return Err(self.cx.halt_at(limit).await),
            }
        };
        let (count, is_whole) = (batch.calls, batch.calls == calls.len());
        draft.truncate(count);
        match self.cx.control().unless_abandoned(service.send(draft)).await? {
            Ok(remote) => library.batches(move |batches| batches.confirm(&batch, &remote)).await?,
            Err(fault) if fault.may_be_billed() => post.remark = Some(UNCONFIRMED.to_owned()),
            Err(fault) => {
                self.withdraw(batch, &fault).await?;
                let may_follow = fault.kind == FaultKind::RateLimited && post.is_waiting();
                return if may_follow { Ok(false) } else { Err(self.refusal(&fault)) };
            }
        }
        let seats = calls.iter().take(count).flat_map(|(attempt, _)| &attempt.seats);
        self.cx.mark_dispatched(seats.map(|seat| seat.row_id).collect()).await?;
        post.keys_out.extend(calls.into_iter().take(count).flat_map(|(_, order)| order.keys));
        Ok(is_whole)
    }

    /// Settles a batch that the provider certainly did not start.
    async fn withdraw(&self, batch: Batch, fault: &Fault) -> Result<(), Halt> {
        let unsent = Err(Fault::new(FaultKind::Unreachable, format!("the batch was not started: {fault}")));
        let unsent = settlement(self.candidates[0].model, &unsent, Duration::ZERO);
        let close = self.cx.library().batches(move |batches| {
            let settled = Vec::from_iter(batches.calls(&batch)?.into_iter().map(|call| (call.booking, unsent.clone())));
            batches.close(&batch, &settled, &[])
        });
        Ok(close.await?)
    }

    fn refusal(&self, fault: &Fault) -> Halt {
        self.cx.control().note_fault(fault);
        let provider = self.candidates[0].model.connection.provider();
        Halt::Paused(format!("{provider} did not take the batch, and it cost nothing. Resume to try again. ({fault})"))
    }
}
