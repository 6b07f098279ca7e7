//! Several rows in one call.
//!
//! A row's answer is journalled under the same key as if it had been asked alone. So it is found again whichever rows it
//! went with, and whatever the size of the packs.

pub(in crate::ai) mod prompt;
mod reply;

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use rowmill_llm::Message;
use rowmill_table::counted;

pub use self::reply::unpack;
use crate::ai::ask::{Asker, Silence};
use crate::ai::buy::Sink;
use crate::ai::estimate::{ID_TOKENS, tokens_in};
use crate::ai::question::Question;
use crate::ai::step::{AiStep, Limits};
use crate::ai::subject::Subject;
use crate::ai::survey::Job;
use crate::ai::trail::{Start, Step, Trail};
use crate::ai::{Frame, Rejection};
use crate::journal::{Purpose, Verdict};
use crate::run::{Halt, Tally};
use crate::template::RenderError;

/// Long rows go in smaller packs, which stay well within a model's context and its cheapest tier of prices.
const MAX_INPUT_TOKENS: u64 = 80_000;
/// Many models refuse a higher limit.
const MAX_OUTPUT_TOKENS: u32 = 16_384;
const MAX_TIMEOUT: Duration = Duration::from_secs(600);
/// How many packs a quote writes out, to see how much they save.
const SAMPLED_PACKS: usize = 50;

pub struct Packing {
    /// The node's question, as it is put about several rows.
    pub question: Question,
    overhead: u64,
    /// How many rows got no answer from their pack, and why the first did not.
    misses: Mutex<Option<(usize, String)>>,
}

impl Packing {
    pub fn new(single: &Question) -> Packing {
        let mut manner = single.manner.clone();
        manner.guidance.push(prompt::RULE.to_owned());
        let frame = Frame::new(&single.frame.instructions, single.frame.form.for_packs());
        let question = Question::new(manner, Arc::new(frame), Vec::new(), jiff::Timestamp::UNIX_EPOCH);
        Packing { overhead: question.overhead().1, question, misses: Mutex::default() }
    }

    /// Our own count of each row's share of the input of a pack with this prompt.
    pub fn share_size(&self, prompt: &str, rows: usize) -> u64 {
        (self.overhead + tokens_in(prompt)).div_ceil(rows as u64)
    }

    /// The share that packs of so many `rows` leave of the input that `jobs` would take alone.
    pub fn shrinkage(&self, step: &AiStep, subject: &Subject, jobs: &[Job], rows: usize) -> f64 {
        let sizes = |pack: &[Job]| {
            let alone: u64 = pack.iter().map(|job| job.size).sum();
            let prompt = step.pack_prompt(subject, &Vec::from_iter(pack)).ok().filter(|_| pack.len() > 1);
            (prompt.map_or(alone, |prompt| self.overhead + tokens_in(&prompt)), alone)
        };
        let sample = jobs.chunks(rows).step_by(jobs.len().div_ceil(rows * SAMPLED_PACKS));
        let (packed, alone) = sample.map(sizes).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        packed as f64 / alone as f64
    }

    pub fn miss(&self, reason: String) {
        self.misses.lock().get_or_insert((0, reason)).0 += 1;
    }

    pub fn note(&self) -> Option<String> {
        let (rows, reason) = self.misses.lock().clone()?;
        Some(format!("{} had to be asked again alone. For the first, {reason}.", counted(rows, "row")))
    }
}

impl Limits {
    /// The limits of one call about so many rows.
    pub(in crate::ai) fn for_rows(self, rows: usize) -> Limits {
        let (Limits { max_output_tokens: each, timeout, .. }, rows) = (self, rows as u32);
        let together = (each + ID_TOKENS).saturating_mul(rows).min(each.max(MAX_OUTPUT_TOKENS));
        Limits {
            max_output_tokens: if rows == 1 { each } else { together },
            timeout: (timeout * rows).min(timeout.max(MAX_TIMEOUT)),
            ..self
        }
    }
}

impl AiStep {
    /// How many of `jobs` go in each call.
    pub(super) fn pack_size<'a>(&self, jobs: impl ExactSizeIterator<Item = &'a Job>) -> usize {
        let room = MAX_INPUT_TOKENS * jobs.len() as u64 / jobs.map(|job| job.size).sum::<u64>().max(1);
        self.economy.rows_per_call().min(room as usize).max(1)
    }

    pub(super) fn pack_prompt(&self, subject: &Subject, jobs: &[&Job]) -> Result<String, RenderError> {
        let row = |(job, id): (&&Job, String)| {
            let filled = self.render(subject, job.row)?;
            let (parts, own) = self.message.for_pack(&filled, &subject.bindings, subject.template_row(job.row))?;
            Ok(prompt::Row { id, parts, own })
        };
        let ids = prompt::ids(&Vec::from_iter(jobs.iter().map(|job| job.key)));
        Ok(prompt::compose(&jobs.iter().zip(ids).map(row).collect::<Result<Vec<_>, RenderError>>()?))
    }
}

impl Asker<'_> {
    /// Asks about `jobs` together, and then alone about each that this left without an answer.
    pub(super) async fn ask_pack(&self, jobs: &[&Job], sink: &Sink<'_>) -> Result<Tally, Halt> {
        let prompt = self.step.pack_prompt(self.subject, jobs)?;
        let share_size = Some(self.packing.share_size(&prompt, jobs.len()));
        let rows = jobs.iter().map(|&job| (job, Verdict { share_size, ..self.no_verdict() })).collect();
        let mut trail = Trail::new(rows);
        let answers = self.send_pack(prompt, &mut trail).await?;
        // These are journalled before anything more is sent, so that no crash or pause can lose them.
        let (mut tallies, mut missed) = (Vec::new(), Vec::new());
        for ((job, verdict), answer) in trail.rows.into_iter().zip(answers) {
            let text = self.step.render(self.subject, job.row)?.text;
            let admit = |answer| self.question.admit(answer, &self.subject.asked(job.row, &text)).map_err(unsound);
            match answer.and_then(admit) {
                Ok(answer) => tallies.push(sink.conclude(job, (Verdict { answer: Ok(answer), ..verdict }, text))),
                Err(reason) => missed.push((job, Start { verdict, step: Step::Ask(Purpose::Retry) }, reason)),
            }
        }
        let alone = missed.into_iter().map(|(job, start, reason)| async move {
            let found = self.ask(job, Some(start)).await?;
            self.packing.miss(reason);
            Ok::<_, Halt>(sink.conclude(job, found))
        });
        join_all(alone).await.into_iter().chain(tallies.into_iter().map(Ok)).sum()
    }

    async fn send_pack(&self, prompt: String, trail: &mut Trail<'_>) -> Result<Vec<Result<String, String>>, Halt> {
        let (messages, keys) = ([Message::User(prompt)], Vec::from_iter(trail.rows.iter().map(|(job, _)| job.key)));
        let mut reason = "no model could be called".to_owned();
        for candidate in &self.candidates {
            match self.send(candidate, &messages, trail).await {
                Ok((reply, _)) => return Ok(unpack(&reply, &keys, &self.question.frame.form)),
                Err(Silence::Halted(halt)) => return Err(halt),
                Err(Silence::Down) => trail.purpose = Purpose::Fallback,
                // One row may be the cause, and the others should still get the first model's answer.
                Err(Silence::Fault(fault)) => {
                    reason = format!("the call failed: {fault}");
                    break;
                }
            }
        }
        Ok(vec![Err(reason); keys.len()])
    }
}

/// Why an answer that fits the form is none.
pub fn unsound(rejection: Rejection) -> String {
    match rejection {
        Rejection::Malformed(flaw) => format!("its answer was malformed: {flaw}"),
        other => other.explain(0),
    }
}
