//! Getting one answer: retries, fallbacks, and one request for a correction.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rowmill_llm::{Attachment, Fault, FaultKind, Message, Output, Reply, Request, Usage, Usd};

use super::health::Health;
use super::message::Filled;
use super::question::Question;
use super::settings::Structuring;
use super::step::AiStep;
use super::subject::Subject;
use super::survey::Job;
use super::{Rejection, attachments};
use crate::background::blocking;
use crate::journal::{Purpose, Verdict};
use crate::models::Model;
use crate::run::{Call, Called, Context, Halt};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
const MAX_HINTED_BACKOFF: Duration = Duration::from_secs(120);

/// Asks one node's question about row after row.
pub struct Asker<'a> {
    step: &'a AiStep,
    question: &'a Question,
    subject: &'a Subject,
    cx: &'a Context,
    candidates: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    model: &'a Model,
    health: Mutex<Health>,
    by_tool: AtomicBool,
    /// The system text and the form of output: by schema mode, and by tool.
    framings: [(Option<Arc<str>>, Output); 2],
}

/// The attempts at one row.
struct Trail<'a> {
    job: &'a Job,
    filled: Filled,
    attachments: Vec<Attachment>,
    purpose: Purpose,
    verdict: Verdict,
}

/// Why a model gave no reply.
enum Silence {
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

impl<'a> Asker<'a> {
    pub fn new(step: &'a AiStep, question: &'a Question, subject: &'a Subject, cx: &'a Context) -> Asker<'a> {
        let candidate = |model| Candidate {
            model,
            health: Mutex::default(),
            by_tool: (question.manner.structuring == Structuring::Tool).into(),
            framings: [false, true].map(|by_tool| question.framing(model, by_tool)),
        };
        Asker { step, question, subject, cx, candidates: question.models().iter().map(candidate).collect() }
    }

    /// The verdict, and the text that it is about. Halts, with the row still unanswered, where no model
    /// can be called at all.
    pub async fn ask(&self, job: &Job) -> Result<(Verdict, String), Halt> {
        let run = self.cx.run_id().expect("only a recorded run asks");
        let verdict = Verdict {
            run,
            last_attempt: None,
            answer: Err(String::new()),
            served_model: None,
            usage: Usage::default(),
            cost: Usd::ZERO,
        };
        let filled = self.step.render(self.subject, job.row)?;
        let mut trail = Trail { job, filled, attachments: Vec::new(), purpose: Purpose::First, verdict };
        let answer = match self.attachments(job).await {
            Ok(attachments) => {
                trail.attachments = attachments;
                self.first_to_reply(&mut trail).await?
            }
            Err(reason) => Err(reason),
        };
        Ok((Verdict { answer, ..trail.verdict }, trail.filled.text))
    }

    /// What the user should know about models that others stood in for.
    pub fn notes(&self) -> Vec<String> {
        Some(self.outages()).filter(|outages| outages.len() < self.candidates.len()).unwrap_or_default()
    }

    fn outages(&self) -> Vec<String> {
        self.candidates.iter().filter_map(|candidate| candidate.health.lock().outage.clone()).collect()
    }

    async fn attachments(&self, job: &Job) -> Result<Vec<Attachment>, String> {
        let Some(named) = &self.step.attachments else { return Ok(Vec::new()) };
        let paths = named.paths(self.subject, job.row)?;
        blocking(move || paths.iter().map(|path| Ok(attachments::load(path)?.0)).collect()).await
    }

    async fn first_to_reply(&self, trail: &mut Trail<'_>) -> Result<Result<String, String>, Halt> {
        let mut failure = None;
        for candidate in &self.candidates {
            match self.converse(candidate, trail).await {
                Ok(answer) => {
                    return Ok(answer.map_err(|rejection| rejection.explain(self.step.limits.max_output_tokens)));
                }
                Err(Silence::Halted(halt)) => return Err(halt),
                Err(Silence::Fault(fault)) => failure = Some(format!("{} gave no answer: {fault}", candidate.model.id)),
                Err(Silence::Down) => {}
            }
            trail.purpose = Purpose::Fallback;
        }
        failure.map(Err).ok_or_else(|| Halt::Paused(self.outages().join(" ")))
    }

    /// The model's answer, or why its replies were none.
    async fn converse(
        &self,
        candidate: &Candidate<'_>,
        trail: &mut Trail<'_>,
    ) -> Result<Result<String, Rejection>, Silence> {
        let mut messages = vec![Message::User(trail.filled.prompt.clone())];
        loop {
            let (reply, output) = self.send(candidate, &messages, trail).await?;
            match self.question.accept(&reply, output, &self.subject.asked(trail.job.row, &trail.filled.text)) {
                Err(Rejection::Malformed(flaw)) if messages.len() == 1 => messages.extend(correction(reply, &flaw)),
                outcome => return Ok(outcome),
            }
            trail.purpose = Purpose::Repair;
        }
    }

    /// Sends `messages` until a reply comes, or the retries are spent.
    async fn send<'c>(
        &self,
        candidate: &'c Candidate<'_>,
        messages: &[Message],
        trail: &mut Trail<'_>,
    ) -> Result<(Reply, &'c Output), Silence> {
        let (limits, manner, model, job) = (&self.step.limits, &self.question.manner, candidate.model, trail.job);
        let (mut retries, mut timeout) = (0, limits.timeout);
        loop {
            if candidate.health.lock().outage.is_some() {
                return Err(Silence::Down);
            }
            let by_tool = candidate.by_tool.load(Ordering::Relaxed);
            let (system, output) = &candidate.framings[usize::from(by_tool)];
            let request = Request {
                system: system.clone(),
                output: output.clone(),
                temperature: manner.temperature,
                attachments: trail.attachments.clone(),
                thinking: manner.thinking,
                web_search: manner.searches,
                ..Request::new(&model.name, messages.to_vec(), limits.max_output_tokens)
            };
            let row_id = self.subject.rows.ids()[job.row];
            let call = Call {
                model,
                timeout,
                row_id,
                row_index: job.row,
                purpose: trail.purpose,
                previous: trail.verdict.last_attempt,
            };
            let fault = match trail.add(self.cx.call(call, request).await?) {
                Ok(reply) => {
                    candidate.health.lock().replied();
                    return Ok((reply, output));
                }
                Err(fault) => fault,
            };
            let may_retry = retries < limits.retries;
            match fault.kind {
                FaultKind::RateLimited if candidate.health.lock().may_wait(&fault) => continue,
                FaultKind::SchemaUnsupported if !by_tool && manner.structuring == Structuring::Auto => {
                    candidate.by_tool.store(true, Ordering::Relaxed);
                    continue;
                }
                FaultKind::TimedOut if may_retry && timeout == limits.timeout => timeout *= 2,
                FaultKind::Unreachable | FaultKind::Unavailable | FaultKind::Lost if may_retry => {
                    self.cx.sleep(backoff(retries, &fault)).await?
                }
                _ if candidate.health.lock().gave_up(model, &fault, job.failed_before) => return Err(Silence::Down),
                _ => return Err(Silence::Fault(fault)),
            }
            retries += 1;
        }
    }
}

impl Trail<'_> {
    fn add(&mut self, Called { attempt, outcome, cost }: Called) -> Result<Reply, Fault> {
        let verdict = &mut self.verdict;
        verdict.last_attempt = Some(attempt);
        verdict.cost += cost;
        self.purpose = Purpose::Retry;
        outcome.inspect(|reply| {
            let (before, usage) = (verdict.usage, reply.usage.unwrap_or_default());
            let uncached = before.uncached_input + usage.uncached_input + usage.cache_write;
            verdict.usage = Usage {
                cache_read: before.cache_read + usage.cache_read,
                ..Usage::plain(uncached, before.output + usage.output)
            };
            verdict.served_model.clone_from(&reply.served_model);
        })
    }
}

/// The model's own turn, and what was wrong with it. Each tool call must have a result.
fn correction(reply: Reply, flaw: &str) -> Vec<Message> {
    let request =
        format!("That reply cannot be used: {flaw}. Give the whole answer again, in the form that was asked for.");
    let result =
        |call: &rowmill_llm::ToolCall| Message::ToolResult { call_id: call.id.clone(), content: request.clone() };
    let mut messages: Vec<Message> = reply.tool_calls.iter().map(result).collect();
    if messages.is_empty() {
        messages.push(Message::User(request));
    }
    // Providers refuse a turn with nothing in it.
    if !(reply.text.trim().is_empty() && reply.tool_calls.is_empty()) {
        messages.insert(0, Message::Assistant(Box::new(reply)));
    }
    messages
}

/// Doubles each time, with jitter so that calls which failed together do not return together.
fn backoff(retries: u32, fault: &Fault) -> Duration {
    let doubled = FIRST_BACKOFF.saturating_mul(1 << retries).min(MAX_BACKOFF).mul_f64(1.0 + fastrand::f64());
    fault.retry_after.map_or(doubled, |hint| hint.min(MAX_HINTED_BACKOFF).max(doubled))
}
