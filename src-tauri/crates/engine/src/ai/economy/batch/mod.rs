//! Buying answers from a provider's batch service.
//!
//! Each time that a node runs, it collects the batches that hold its rows if they have ended, sends the rows that are
//! in none, and halts if any are out. So a wait needs no task or memory, and resuming is simply running again.

mod collect;
mod send;

use ahash::HashMap;
use rowmill_llm::{Fault, FaultKind};
use rowmill_table::counted;

use self::collect::{Leftover, Post};
use self::send::Pending;
use crate::ai::ask::Asker;
use crate::ai::buy::Sink;
use crate::ai::question::Question;
use crate::ai::step::AiStep;
use crate::ai::survey::Job;
use crate::ai::trail::{Start, Step};
use crate::journal::{Batch, Key, Purpose};
use crate::run::{Context, Halt, Mode};
use crate::store::RunLock;

/// How many refused rows are asked directly, to find whether a setting was the cause.
const MAX_PILOTS: usize = 3;
/// A refusal is free, so a refused row is sent this many times whatever Retries says, the last of them alone.
const TRIES_WHEN_REFUSED: u32 = 3;

impl AiStep {
    /// The open batches that may be this node's business. A real run minds them even where the node no longer asks for
    /// batches, since their rows are being paid for.
    pub(super) async fn batches_about(&self, cx: &Context, question: &Question) -> Result<Vec<Batch>, Halt> {
        let Some(run) = cx.run_id().filter(|_| cx.mode() == Mode::Real && !question.manner.searches) else {
            return Ok(Vec::new());
        };
        let (question, place) = (question.identity(), cx.path());
        Ok(cx.library().batches(move |batches| batches.about(question, run, &place)).await?)
    }

    /// Taken before the survey, so that no other run can send or collect a row between that and this node's sending it.
    pub(in crate::ai) async fn lock_batches(&self, cx: &Context, question: &Question) -> Result<Option<RunLock>, Halt> {
        let is_needed =
            cx.run_id().is_some() && self.is_batched(cx) || !self.batches_about(cx, question).await?.is_empty();
        if is_needed { cx.lock_batches(question.identity()).await.map(Some) } else { Ok(None) }
    }
}

/// Where the rows go that are neither answered nor out.
#[derive(Default)]
struct Plan<'a> {
    batched: Vec<Pending<'a>>,
    /// Those that a batch's provider would not take.
    refused: Vec<(Pending<'a>, Fault)>,
    direct: Vec<&'a Job>,
    starts: HashMap<Key, Start>,
}

impl<'a> Plan<'a> {
    fn ask_directly(&mut self, job: &'a Job, start: Start) {
        self.direct.push(job);
        self.starts.insert(job.key, start);
    }

    fn place(&mut self, job: &'a Job, Leftover { start: Start { verdict, step }, tries }: Leftover, retries: u32) {
        use FaultKind::*;
        let Step::GiveUp(fault) = step else { return self.ask_directly(job, Start { verdict, step }) };
        let pending = Pending { job, verdict, tries, is_alone: false };
        match fault.kind {
            Rejected | SchemaUnsupported if tries < TRIES_WHEN_REFUSED => {
                self.refused.push((Pending { is_alone: tries + 1 == TRIES_WHEN_REFUSED, ..pending }, fault));
            }
            Unreachable | RateLimited | Unavailable | Lost | TimedOut if tries <= retries => self.batched.push(pending),
            // That a batch never got to a row says nothing about whether the provider can be reached.
            Unreachable => self.give_up(pending, Fault::new(Rejected, fault.message)),
            _ => self.give_up(pending, fault),
        }
    }

    fn give_up(&mut self, Pending { job, verdict, .. }: Pending<'a>, fault: Fault) {
        self.ask_directly(job, Start { verdict, step: Step::GiveUp(fault) });
    }
}

impl Asker<'_> {
    /// A test does not wait for a batch, and does not pay again for a row that is in one unless told to ask again.
    pub(super) async fn leave_rows_in_batches(&self, jobs: &mut Vec<&Job>, sink: &Sink<'_>) -> Result<(), Halt> {
        if self.cx.mode() != Mode::Test || self.cx.is_fresh() {
            return Ok(());
        }
        let question = self.question.identity();
        let out = self.cx.library().batches(move |batches| batches.keys_out(question)).await?;
        let left = Vec::from_iter(jobs.extract_if(.., |job| out.contains(&job.key)).flat_map(Job::rows));
        if !left.is_empty() {
            self.cx.note(format!(
                "{} not asked about, because a batch that holds the same question is being paid for. Ask again buys it now.",
                counted(left.len(), "row")
            ));
        }
        sink.results.leave(left);
        Ok(())
    }

    pub(super) async fn answer_by_batch(
        &self,
        mut jobs: Vec<&Job>,
        mut post: Post,
        sink: &Sink<'_>,
    ) -> Result<(), Halt> {
        self.show_known(&mut jobs, &post.verdicts, sink)?;
        jobs.retain(|job| !post.keys_out.contains(&job.key));
        if self.cx.waited().is_some_and(|wait| wait.winds_up)
            && (post.has_collected || post.is_waiting() || !jobs.is_empty())
        {
            return Err(match post.is_waiting() {
                true => Halt::Waiting(
                    "Its batch has not ended yet. What that has answered will be kept, and the run will stop."
                        .to_owned(),
                ),
                false => Halt::Stopped,
            });
        }
        if !self.step.is_batched(self.cx) {
            self.ask_now(&jobs, self.step.pack_size(jobs.iter().copied()), HashMap::default(), sink).await?;
            return post.outcome();
        }

        let mut plan = Plan::default();
        for job in jobs {
            match post.leftovers.remove(&job.key) {
                Some(leftover) => plan.place(job, leftover, self.step.limits.retries),
                None => plan.batched.push(Pending { job, verdict: self.no_verdict(), tries: 0, is_alone: false }),
            }
        }
        let mended = plan.starts.values().filter(|start| !matches!(start.step, Step::GiveUp(_))).count();
        self.pilot(&mut plan, sink).await?;
        self.ask_now(&plan.direct, 1, plan.starts, sink).await?;
        if mended > 0 {
            self.cx.note(format!(
                "{} came back unusable from the batch, and had to be asked directly, at the full price.",
                counted(mended, "row")
            ));
        }
        if let Some(reason) = post.setback.take().filter(|_| !plan.batched.is_empty()) {
            return Err(Halt::Paused(reason));
        }
        self.send_batches(plan.batched, &mut post, sink).await?;
        post.outcome()
    }

    /// Which settings a model takes is learnt only from direct calls. So a few refused rows are asked directly, and
    /// if one is answered, the rest go in another batch.
    async fn pilot<'j>(&self, plan: &mut Plan<'j>, sink: &Sink<'_>) -> Result<(), Halt> {
        let mut refused = std::mem::take(&mut plan.refused).into_iter();
        for _ in 0..MAX_PILOTS {
            let Some((Pending { job, verdict, .. }, _)) = refused.next() else { break };
            let start = HashMap::from_iter([(job.key, Start { verdict, step: Step::Ask(Purpose::Retry) })]);
            if self.ask_now(&[job], 1, start, sink).await? == 0 {
                plan.batched.extend(refused.by_ref().map(|(pending, _)| pending));
            }
        }
        refused.for_each(|(pending, fault)| plan.give_up(pending, fault));
        Ok(())
    }
}
