//! Getting one answer: retries, fallbacks, and one request for a correction.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rowmill_llm::{Fault, FaultKind, Message, Output, Reply, Request, Usage, Usd};
use rowmill_table::{RowId, thousands};

use super::answer::Rejection;
use super::health::Health;
use super::settings::Structuring;
use super::step::AiStep;
use super::survey::Job;
use crate::journal::{Purpose, Verdict};
use crate::models::Model;
use crate::run::{Call, Called, Context, Halt};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
const MAX_HINTED_BACKOFF: Duration = Duration::from_secs(120);

/// Asks one node's question about row after row.
pub struct Asker<'a> {
    step: &'a AiStep,
    cx: &'a Context,
    candidates: Vec<Candidate<'a>>,
    /// The system text and the form of output: by schema mode, and by tool.
    framings: [(Option<Arc<str>>, Output); 2],
}

struct Candidate<'a> {
    model: &'a Model,
    health: Mutex<Health>,
    by_tool: AtomicBool,
}

/// The attempts at one row.
struct Trail<'a> {
    job: &'a Job,
    row_id: RowId,
    purpose: Purpose,
    verdict: Verdict,
}

/// Why a model gave no reply.
enum Silence {
    /// It is no longer called for any row.
    Down,
    Fault(Fault),
}

impl<'a> Asker<'a> {
    pub fn new(step: &'a AiStep, cx: &'a Context) -> Asker<'a> {
        let by_tool = step.question.structuring == Structuring::Tool;
        let candidate = |model| Candidate { model, health: Mutex::default(), by_tool: by_tool.into() };
        let candidates = step.question.models.iter().map(candidate).collect();
        Asker { step, cx, candidates, framings: [false, true].map(|by_tool| step.question.framing(by_tool)) }
    }

    /// Halts, with the row still unanswered, where no model can be called at all.
    pub async fn ask(&self, job: &Job, row_id: RowId, prompt: String) -> Result<Verdict, Halt> {
        let run = self.cx.run_id().expect("only a recorded run asks");
        let verdict = Verdict {
            run,
            last_attempt: None,
            answer: Err(String::new()),
            served_model: None,
            usage: Usage::default(),
            cost: Usd::ZERO,
        };
        let mut trail = Trail { job, row_id, purpose: Purpose::First, verdict };
        let mut last_fault = None;
        for candidate in &self.candidates {
            match self.converse(candidate, &prompt, &mut trail).await? {
                Ok(answer) => return Ok(Verdict { answer, ..trail.verdict }),
                Err(Silence::Fault(fault)) => last_fault = Some((candidate.model, fault)),
                Err(Silence::Down) => {}
            }
            trail.purpose = Purpose::Fallback;
        }
        match last_fault {
            Some((model, fault)) => {
                Ok(Verdict { answer: Err(format!("{} gave no answer: {fault}", model.id)), ..trail.verdict })
            }
            None => Err(Halt::Paused(self.outages().join(" "))),
        }
    }

    /// What the user should know about models that others stood in for.
    pub fn notes(&self) -> Vec<String> {
        Some(self.outages()).filter(|outages| outages.len() < self.candidates.len()).unwrap_or_default()
    }

    fn outages(&self) -> Vec<String> {
        self.candidates.iter().filter_map(|candidate| candidate.health.lock().outage.clone()).collect()
    }

    /// The model's answer, or why its replies were none.
    async fn converse(
        &self,
        candidate: &Candidate<'_>,
        prompt: &str,
        trail: &mut Trail<'_>,
    ) -> Result<Result<Result<String, String>, Silence>, Halt> {
        let mut messages = vec![Message::User(prompt.to_owned())];
        loop {
            let (reply, output) = match self.send(candidate, &messages, trail).await? {
                Ok(replied) => replied,
                Err(silence) => return Ok(Err(silence)),
            };
            let is_repair = messages.len() > 1;
            return Ok(Ok(match self.step.question.form.read(&reply, output) {
                Ok(answer) => Ok(answer),
                Err(Rejection::Malformed(flaw)) if !is_repair => {
                    messages.extend(correction(reply, &flaw));
                    trail.purpose = Purpose::Repair;
                    continue;
                }
                Err(Rejection::Malformed(flaw)) => {
                    Err(format!("The reply was malformed, also after a request to correct it: {flaw}."))
                }
                Err(Rejection::Refused(reason)) => Err(format!("The model refused: {reason}")),
                Err(Rejection::Truncated) => Err(format!(
                    "The reply was truncated, by the limit of {} output tokens or by the model's context.",
                    thousands(self.step.max_output_tokens as usize)
                )),
            }));
        }
    }

    /// Sends `messages` until a reply comes, or the retries are spent.
    async fn send(
        &self,
        candidate: &Candidate<'_>,
        messages: &[Message],
        trail: &mut Trail<'_>,
    ) -> Result<Result<(Reply, &Output), Silence>, Halt> {
        let (step, model) = (self.step, candidate.model);
        let (mut retries, mut timeout) = (0, step.timeout);
        loop {
            if candidate.health.lock().outage.is_some() {
                return Ok(Err(Silence::Down));
            }
            let by_tool = candidate.by_tool.load(Ordering::Relaxed);
            let (system, output) = &self.framings[usize::from(by_tool)];
            let request = Request {
                system: system.clone(),
                output: output.clone(),
                temperature: step.question.temperature,
                ..Request::new(&model.name, messages.to_vec(), step.max_output_tokens)
            };
            let Trail { job, row_id, purpose, .. } = *trail;
            let call =
                Call { model, timeout, row_id, row_index: job.row, purpose, previous: trail.verdict.last_attempt };
            let fault = match trail.add(self.cx.call(call, request).await?) {
                Ok(reply) => {
                    candidate.health.lock().replied();
                    return Ok(Ok((reply, output)));
                }
                Err(fault) => fault,
            };
            let may_retry = retries < step.retries;
            match fault.kind {
                FaultKind::RateLimited if candidate.health.lock().may_wait(&fault) => continue,
                FaultKind::SchemaUnsupported
                    if !by_tool
                        && step.question.structuring == Structuring::Auto
                        && step.question.form.has_schema() =>
                {
                    candidate.by_tool.store(true, Ordering::Relaxed);
                    continue;
                }
                FaultKind::TimedOut if may_retry && timeout == step.timeout => timeout *= 2,
                FaultKind::Unreachable | FaultKind::Unavailable | FaultKind::Lost if may_retry => {
                    self.cx.sleep(backoff(retries, &fault)).await?
                }
                _ if candidate.health.lock().gave_up(model, &fault, job.failed_before) => {
                    return Ok(Err(Silence::Down));
                }
                _ => return Ok(Err(Silence::Fault(fault))),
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
