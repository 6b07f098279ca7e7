//! Getting one answer: retries, fallbacks, and one request for a correction.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rowmill_llm::{Attachment, Fault, FaultKind, Message, Output, Reply, Request};

use super::economy::Packing;
use super::health::Health;
use super::message::Filled;
use super::question::Question;
use super::settings::Structuring;
use super::step::AiStep;
use super::subject::Subject;
use super::survey::Job;
use super::trail::{Start, Step, Trail, correction};
use super::{Rejection, attachments};
use crate::background::blocking;
use crate::journal::{Purpose, Verdict};
use crate::models::Model;
use crate::run::{Call, Context, Halt};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
const MAX_HINTED_BACKOFF: Duration = Duration::from_secs(120);

/// Asks one node's question about row after row.
pub struct Asker<'a> {
    pub step: &'a AiStep,
    pub question: &'a Question,
    pub subject: &'a Subject,
    pub cx: &'a Context,
    pub packing: Packing,
    pub candidates: Vec<Candidate<'a>>,
}

pub struct Candidate<'a> {
    pub model: &'a Model,
    health: Mutex<Health>,
    pub by_tool: AtomicBool,
    /// The system text and the form of output, for one row and for a pack: by schema mode, and by tool.
    framings: [[(Option<Arc<str>>, Output); 2]; 2],
}

/// Why a model gave no reply.
pub enum Silence {
    /// It is no longer called for any row.
    Down,
    Fault(Fault),
    Halted(Halt),
}

impl From<Halt> for Silence {
    fn from(halt: Halt) -> Silence {
        Silence::Halted(halt)
    }
}

impl Candidate<'_> {
    fn give_up(&self, fault: Fault, failed_before: bool) -> Silence {
        if self.health.lock().gave_up(self.model, &fault, failed_before) {
            Silence::Down
        } else {
            Silence::Fault(fault)
        }
    }
}

impl<'a> Asker<'a> {
    pub fn new(step: &'a AiStep, question: &'a Question, subject: &'a Subject, cx: &'a Context) -> Asker<'a> {
        let packing = Packing::new(question);
        let candidate = |model| Candidate {
            model,
            health: Mutex::default(),
            by_tool: (question.manner.structuring == Structuring::Tool).into(),
            framings: [question, &packing.question]
                .map(|asked| [false, true].map(|by_tool| asked.framing(model, by_tool))),
        };
        Asker { step, question, subject, cx, candidates: question.models().iter().map(candidate).collect(), packing }
    }

    pub fn no_verdict(&self) -> Verdict {
        Verdict::open(self.cx.run_id().expect("only a recorded run asks"))
    }

    /// The verdict, and the text that it is about. Halts, with the row still unanswered, where no model
    /// can be called at all.
    pub async fn ask(&self, job: &Job, start: Option<Start>) -> Result<(Verdict, String), Halt> {
        let Start { verdict, step } =
            start.unwrap_or_else(|| Start { verdict: self.no_verdict(), step: Step::Ask(Purpose::First) });
        let filled = self.step.render(self.subject, job.row)?;
        let mut trail = Trail::of(job, verdict);
        let answer = match self.attachments(job).await {
            Ok(attachments) => {
                trail.attachments = attachments;
                self.first_to_reply(&filled, step, &mut trail).await?
            }
            Err(reason) => Err(reason),
        };
        Ok((Verdict { answer, share_size: None, ..trail.rows.remove(0).1 }, filled.text))
    }

    /// The verdict on one step of the work on the trail's row.
    pub async fn ask_along(&self, filled: &Filled, trail: &mut Trail<'_>) -> Result<Verdict, Halt> {
        let answer = self.first_to_reply(filled, Step::Ask(Purpose::First), trail).await?;
        Ok(Verdict { answer, ..trail.rows[0].1.clone() })
    }

    pub fn most_at_once(&self) -> usize {
        self.question.models().iter().map(|model| model.connection.limiter.ceiling()).max().unwrap_or(1)
    }

    /// What the user should know about models that others stood in for, and about packs that fell short.
    pub fn notes(&self) -> Vec<String> {
        let outages = Some(self.outages()).filter(|outages| outages.len() < self.candidates.len());
        outages.into_iter().flatten().chain(self.packing.note()).collect()
    }

    fn outages(&self) -> Vec<String> {
        self.candidates.iter().filter_map(|candidate| candidate.health.lock().outage.clone()).collect()
    }

    pub async fn attachments(&self, job: &Job) -> Result<Vec<Attachment>, String> {
        let Some(named) = &self.step.attachments else { return Ok(Vec::new()) };
        let paths = named.paths(self.subject, job.row)?;
        blocking(move || paths.iter().map(|path| Ok(attachments::load(path)?.0)).collect()).await
    }

    async fn first_to_reply(
        &self,
        filled: &Filled,
        mut step: Step,
        trail: &mut Trail<'_>,
    ) -> Result<Result<String, String>, Halt> {
        let mut failure = None;
        for candidate in &self.candidates {
            match self.converse(candidate, filled, step, trail).await {
                Ok(answer) => {
                    return Ok(answer.map_err(|rejection| rejection.explain(self.step.limits.max_output_tokens)));
                }
                Err(Silence::Halted(halt)) => return Err(halt),
                Err(Silence::Fault(fault)) => failure = Some(format!("{} gave no answer: {fault}", candidate.model.id)),
                Err(Silence::Down) => {}
            }
            step = Step::Ask(Purpose::Fallback);
        }
        failure.map(Err).ok_or_else(|| Halt::Paused(self.outages().join(" ")))
    }

    /// The model's answer, or why its replies were none.
    async fn converse(
        &self,
        candidate: &Candidate<'_>,
        filled: &Filled,
        mut step: Step,
        trail: &mut Trail<'_>,
    ) -> Result<Result<String, Rejection>, Silence> {
        let (job, mut messages) = (trail.rows[0].0, vec![Message::User(filled.prompt.clone())]);
        loop {
            trail.purpose = match step {
                Step::Ask(purpose) => purpose,
                Step::Repair(reply, flaw) => {
                    messages.extend(correction(*reply, &flaw));
                    Purpose::Repair
                }
                Step::GiveUp(fault) => return Err(candidate.give_up(fault, job.failed_before)),
            };
            let (reply, output) = self.send(candidate, &messages, trail).await?;
            step = match self.question.accept(&reply, &output, &self.subject.asked(job.row, &filled.text)) {
                Err(Rejection::Malformed(flaw)) if messages.len() == 1 => Step::Repair(Box::new(reply), flaw),
                outcome => return Ok(outcome),
            };
        }
    }

    /// The trail's next call.
    pub fn call<'c>(
        &self,
        candidate: &Candidate<'c>,
        messages: &[Message],
        trail: &Trail,
        by_tool: bool,
    ) -> (Call<'c>, Request) {
        let (manner, model, limits) =
            (&self.question.manner, candidate.model, self.step.limits.for_rows(trail.rows.len()));
        let (system, output) = &candidate.framings[usize::from(trail.rows.len() > 1)][usize::from(by_tool)];
        let request = Request {
            system: system.clone(),
            output: output.clone(),
            temperature: manner.temperature,
            attachments: trail.attachments.clone(),
            thinking: manner.thinking,
            web_search: manner.searches,
            ..Request::new(&model.name, messages.to_vec(), limits.max_output_tokens)
        };
        (Call { model, timeout: limits.timeout, seats: trail.seats(self.subject), purpose: trail.purpose }, request)
    }

    /// Whether a refusal of schema mode leaves a tool call to try. If so, later calls use that.
    pub fn turns_to_tool(&self, candidate: &Candidate, fault: &Fault, by_tool: bool) -> bool {
        let turns = fault.kind == FaultKind::SchemaUnsupported
            && !by_tool
            && self.question.manner.structuring == Structuring::Auto;
        candidate.by_tool.fetch_or(turns, Ordering::Relaxed);
        turns
    }

    /// Sends `messages` until a reply comes, or the retries are spent.
    pub async fn send(
        &self,
        candidate: &Candidate<'_>,
        messages: &[Message],
        trail: &mut Trail<'_>,
    ) -> Result<(Reply, Output), Silence> {
        let (mut retries, mut patience) = (0, 1);
        loop {
            if candidate.health.lock().outage.is_some() {
                return Err(Silence::Down);
            }
            if trail.time_left.is_zero() {
                return Err(out_of_time());
            }
            let by_tool = candidate.by_tool.load(Ordering::Relaxed);
            let (call, request) = self.call(candidate, messages, trail, by_tool);
            let output = request.output.clone();
            let timeout = trail.time_left.min(call.timeout * patience);
            let fault = match trail.add(self.cx.call(Call { timeout, ..call }, request).await?) {
                Ok(reply) => {
                    candidate.health.lock().replied();
                    return Ok((reply, output));
                }
                Err(fault) => fault,
            };
            let may_retry = retries < self.step.limits.retries;
            match fault.kind {
                // A call that was given less than its due says nothing of the model's health.
                FaultKind::TimedOut if trail.time_left.is_zero() => return Err(out_of_time()),
                FaultKind::RateLimited if candidate.health.lock().may_wait(&fault) => continue,
                _ if self.turns_to_tool(candidate, &fault, by_tool) => continue,
                FaultKind::TimedOut if may_retry && patience == 1 => patience = 2,
                FaultKind::Unreachable | FaultKind::Unavailable | FaultKind::Lost if may_retry => {
                    let pause = backoff(retries, &fault).min(trail.time_left);
                    trail.time_left -= pause;
                    self.cx.sleep(pause).await?
                }
                // The schema for a pack may be too much where a row's own is not.
                FaultKind::SchemaUnsupported if trail.rows.len() > 1 => return Err(Silence::Fault(fault)),
                _ => return Err(candidate.give_up(fault, trail.rows.iter().all(|(job, _)| job.failed_before))),
            }
            retries += 1;
        }
    }
}

fn out_of_time() -> Silence {
    Silence::Fault(Fault::new(FaultKind::TimedOut, "the time for the row ran out"))
}

/// Doubles each time, with jitter so that calls which failed together do not return together.
fn backoff(retries: u32, fault: &Fault) -> Duration {
    let doubled = FIRST_BACKOFF.saturating_mul(1 << retries).min(MAX_BACKOFF).mul_f64(1.0 + fastrand::f64());
    fault.retry_after.map_or(doubled, |hint| hint.min(MAX_HINTED_BACKOFF).max(doubled))
}
