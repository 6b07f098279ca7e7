//! Taking in what ended batches have brought.

use std::sync::atomic::Ordering;
use std::time::Duration;

use ahash::{HashMap, HashSet};
use jiff::Timestamp;
use rowmill_llm::{Closing, Fault, FaultKind, Reply};
use rowmill_table::counted;

use crate::ai::Rejection;
use crate::ai::ask::Asker;
use crate::ai::economy::pack::{unpack, unsound};
use crate::ai::survey::Job;
use crate::ai::trail::{Start, Step, charge};
use crate::journal::{Batch, BatchCall, Charge, Key, Purpose, Share, Verdict};
use crate::run::{Called, Halt, Whereabouts, settlement};

/// How a node's batches stand, and what those that have ended brought for its rows.
#[derive(Default)]
pub struct Post {
    pub has_collected: bool,
    /// These are in the journal.
    pub verdicts: HashMap<Key, Verdict>,
    pub leftovers: HashMap<Key, Leftover>,
    /// The requests that are in batches still.
    pub keys_out: HashSet<Key>,
    /// The provider that has them.
    pub provider: String,
    /// More to say about the wait.
    pub remark: Option<String>,
    /// Why nothing more should be sent until the user says so.
    pub setback: Option<String>,
    /// Set once the provider has said that a batch was more than it lets the account queue.
    pub most_calls: Option<usize>,
}

/// A row that a batch did not settle.
pub struct Leftover {
    pub start: Start,
    pub tries: u32,
}

/// What came of one row.
enum Fate {
    Verdict(Result<String, String>),
    Next(Step),
}

impl Post {
    pub fn is_waiting(&self) -> bool {
        !self.keys_out.is_empty()
    }

    pub fn outcome(&self) -> Result<(), Halt> {
        let (provider, rows) = (&self.provider, counted(self.keys_out.len(), "row"));
        let remark = self.remark.as_ref().map(|remark| format!(" {remark}")).unwrap_or_default();
        match self.is_waiting() {
            true => {
                Err(Halt::Waiting(format!("{rows} in a batch at {provider}, which answers within 24 hours.{remark}")))
            }
            false => Ok(()),
        }
    }
}

impl Asker<'_> {
    /// Collects the batches that this node sent, or that hold any of `jobs`, once they have all ended. None where
    /// batches have no part in the node's work.
    pub(in crate::ai::economy) async fn collect(&self, jobs: &[&Job]) -> Result<Option<Post>, Halt> {
        let (cx, library, run) = (self.cx, self.cx.library(), self.no_verdict().run);
        let open = self.step.batches_about(cx, self.question).await?;
        if open.is_empty() && !self.step.is_batched(cx) && cx.waited().is_none() {
            return Ok(None);
        }
        let jobs = HashMap::from_iter(jobs.iter().map(|&job| (job.key, job)));
        let (mut post, mut found) = (Post::default(), Vec::new());
        for batch in open {
            let (batch, calls) =
                library.batches(move |batches| batches.calls(&batch).map(|calls| (batch, calls))).await?;
            let is_own = batch.head.account.run == run && batch.head.place == cx.path();
            if is_own || keys_of(&calls).any(|key| jobs.contains_key(&key)) {
                let whereabouts = cx.control().unless_halted(library.look_up(&batch)).await??;
                found.push((batch, calls, whereabouts));
            }
        }
        let is_early = found.iter().any(|(.., at)| matches!(at, Whereabouts::UnderWay(_) | Whereabouts::Unheard(_)));
        for (batch, calls, whereabouts) in found {
            let provider = library.model_of(&batch).await?.connection.provider().to_owned();
            let keys = Vec::from_iter(keys_of(&calls));
            let whereabouts = match whereabouts {
                Whereabouts::Refused(fault) => Some(Whereabouts::Refused(fault)),
                other if is_early => Some(other),
                other => self.take_in(&batch, calls, other, &jobs, &mut post).await?,
            };
            match whereabouts {
                None => continue,
                Some(Whereabouts::Refused(fault)) => {
                    return Err(Halt::Paused(format!(
                        "{provider} will not hand over the batch. Check the key, and resume. ({fault})"
                    )));
                }
                Some(Whereabouts::Forgotten) if !is_early => {
                    return Err(Halt::Paused(format!(
                        "{provider} no longer knows the batch. If the key has changed, put the old one back and resume. \
                         Otherwise stop the batch (rowmill cancel), and its rows can be sent again."
                    )));
                }
                Some(Whereabouts::Unheard(fault)) => {
                    post.remark = Some(format!("It cannot be asked just now: {fault}"))
                }
                Some(Whereabouts::UnderWay(None)) => post.remark = Some(UNCONFIRMED.to_owned()),
                Some(_) => {}
            }
            post.provider = provider;
            post.keys_out.extend(keys);
            library.batches(move |batches| batches.wait_for(&batch, run)).await?;
        }
        Ok(Some(post))
    }

    /// Settles a batch that is over. Where that cannot be done, says how it stands.
    async fn take_in(
        &self,
        batch: &Batch,
        calls: Vec<BatchCall>,
        whereabouts: Whereabouts,
        jobs: &HashMap<Key, &Job>,
        post: &mut Post,
    ) -> Result<Option<Whereabouts>, Halt> {
        let (model, mut results) = (self.cx.library().model_of(batch).await?, Vec::new());
        let (provider, skipped) =
            (model.connection.provider(), |reason: &str| Fault::new(FaultKind::Unreachable, reason));
        let winds_up = self.cx.waited().is_some_and(|wait| wait.winds_up);
        let absence = match whereabouts {
            Whereabouts::NeverArrived => skipped("the batch never reached the provider"),
            Whereabouts::Forgotten if winds_up => Fault::new(FaultKind::Lost, "the provider no longer knows the batch"),
            Whereabouts::Ended(closing, state) => {
                let service = model.connection.batches().await?;
                results = match self
                    .cx
                    .control()
                    .unless_halted(service.results(&state, &batch.head.label, batch.calls))
                    .await?
                {
                    Ok(results) => results,
                    Err(fault) if fault.kind == FaultKind::UnknownModel && winds_up => Vec::new(),
                    Err(fault) if fault.kind == FaultKind::UnknownModel => return Ok(Some(Whereabouts::Forgotten)),
                    Err(fault) => return Ok(Some(fault.into())),
                };
                match closing {
                    Closing::Completed => Fault::new(FaultKind::Lost, "the batch's results left it out"),
                    Closing::Expired => skipped("the batch expired before the provider got to it"),
                    Closing::Cancelled => {
                        let is_own = Some(batch.head.account.run) == self.cx.run_id();
                        post.setback = is_own.then(|| {
                            "The batch was cancelled. Resume to send the rows that it had not answered.".to_owned()
                        });
                        skipped("the batch was cancelled")
                    }
                    Closing::Overfull(reason) if batch.calls > 1 => {
                        post.most_calls = Some(post.most_calls.unwrap_or(usize::MAX).min(batch.calls / 2));
                        skipped(&reason)
                    }
                    Closing::Overfull(reason) | Closing::Failed(reason) => {
                        post.setback =
                            Some(format!("The batch failed at {provider}. Resume to send it again. ({reason})"));
                        skipped(&reason)
                    }
                }
            }
            other => return Ok(Some(other)),
        };
        // The batch's own fault uses up none of its rows' retries.
        let is_excused = post.most_calls.is_some() || post.setback.is_some();
        self.candidates[0].by_tool.fetch_or(batch.head.by_tool, Ordering::Relaxed);

        let elapsed = Duration::try_from(Timestamp::now().duration_since(batch.sent_at)).unwrap_or_default();
        let (mut settled, mut verdicts, mut results) = (Vec::new(), Vec::new(), results.into_iter());
        for BatchCall { booking, order } in calls {
            let outcome = results.next().flatten().unwrap_or_else(|| Err(absence.clone()));
            let mut settlement = settlement(&model, &outcome, elapsed);
            if let Charge::Known(cost) = &mut settlement.charge {
                *cost = cost.halved();
            }
            let called = Called {
                attempt: booking.first,
                outcome,
                cost: settlement.charge.known(),
                elapsed: settlement.elapsed,
            };
            let fates = match &called.outcome {
                Ok(reply) => self.fates(reply, &order.keys, batch, jobs)?,
                Err(fault) => order.keys.iter().map(|_| Fate::Next(Step::GiveUp(fault.clone()))).collect(),
            };
            for ((key, fate), share) in order.keys.iter().zip(fates).zip(Share::each_of(booking.rows)) {
                let mut verdict = Verdict { share_size: order.share_size, ..self.no_verdict() };
                charge(&mut verdict, &called, share);
                match fate {
                    Fate::Verdict(answer) => verdicts.push((*key, Verdict { answer, ..verdict })),
                    Fate::Next(step) => {
                        let tries = order.tries - u32::from(is_excused);
                        post.leftovers.insert(*key, Leftover { start: Start { verdict, step }, tries });
                    }
                }
            }
            settled.push((booking, settlement));
        }
        let batch = batch.clone();
        let close =
            self.cx.library().batches(move |batches| batches.close(&batch, &settled, &verdicts).map(|()| verdicts));
        post.verdicts.extend(close.await?);
        post.has_collected = true;
        Ok(None)
    }

    /// What `reply` means for each of its rows. One that this run does not have is judged by the form alone, and its
    /// answer is kept for whichever run comes to need it.
    fn fates(&self, reply: &Reply, keys: &[Key], batch: &Batch, jobs: &HashMap<Key, &Job>) -> Result<Vec<Fate>, Halt> {
        let (form, again) = (&self.question.frame.form, || Fate::Next(Step::Ask(Purpose::Retry)));
        let admit = |key: &Key, answer: Result<String, Rejection>| -> Result<_, Halt> {
            let Some(job) = jobs.get(key) else { return Ok(answer) };
            let text = self.step.render(self.subject, job.row)?.text;
            Ok(answer.and_then(|answer| self.question.admit(answer, &self.subject.asked(job.row, &text))))
        };
        if let [key] = keys {
            return Ok(vec![match admit(key, form.read(reply, &form.request(batch.head.by_tool, true).1))? {
                Err(Rejection::Malformed(flaw)) => Fate::Next(Step::Repair(Box::new(reply.clone()), flaw)),
                Err(Rejection::Truncated) if batch.head.is_squeezed => again(),
                other => {
                    Fate::Verdict(other.map_err(|rejection| rejection.explain(self.step.limits.max_output_tokens)))
                }
            }]);
        }
        let fate = |(key, answer): (&Key, Result<String, String>)| {
            let answer = match answer {
                Ok(answer) => admit(key, Ok(answer))?.map_err(unsound),
                missing => missing,
            };
            Ok(match answer {
                Ok(answer) => Fate::Verdict(Ok(answer)),
                Err(reason) => {
                    self.packing.miss(reason);
                    again()
                }
            })
        };
        keys.iter().zip(unpack(reply, keys, form)).map(fate).collect()
    }
}

pub const UNCONFIRMED: &str =
    "It has not confirmed that the batch arrived, and nothing is sent again until that is clear.";

fn keys_of(calls: &[BatchCall]) -> impl Iterator<Item = Key> {
    calls.iter().flat_map(|call| call.order.keys.iter().copied())
}
