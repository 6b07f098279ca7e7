//! The models that play a node's roles, at work on its rows.

use std::time::Duration;

use parking_lot::Mutex;
use rowmill_llm::{Attachment, Usd};
use rowmill_table::counted;

use super::session::Session;
use super::tool::{Done, Setback, Visit};
use super::{Conduct, SEARCHER};
use crate::ai::ask::Asker;
use crate::ai::buy::Sink;
use crate::ai::estimate::tokens_in;
use crate::ai::message::{Filled, block};
use crate::ai::step::AiStep;
use crate::ai::subject::Subject;
use crate::ai::survey::Job;
use crate::ai::trail::Trail;
use crate::background::blocking;
use crate::journal::{Expense, Reader, Turn, Verdict};
use crate::run::{Context, Halt, RunId, Tally};

pub struct Crew<'a> {
    pub conduct: &'a Conduct,
    pub step: &'a AiStep,
    pub subject: &'a Subject,
    pub cx: &'a Context,
    pub run: RunId,
    pub journal: Mutex<Reader>,
    /// One for each role.
    askers: Vec<Asker<'a>>,
}

/// What a role is asked at one step.
pub struct Consultation<'a> {
    pub role: &'a str,
    pub prompt: String,
    pub job: &'a Job,
    pub attachments: &'a [Attachment],
    pub time_left: Duration,
}

impl Conduct {
    /// Gets an outcome for each of `jobs`. A row that waits, for a person or for a batch, holds no other up.
    pub(in crate::ai) async fn work(
        &self,
        step: &AiStep,
        subject: &Subject,
        mut jobs: Vec<&Job>,
        sink: &Sink<'_>,
    ) -> Result<(), Halt> {
        let (cx, store) = (sink.cx, sink.cx.library().store.clone());
        let questions = Vec::from_iter(self.roles.iter().map(|role| role.question(step, cx.moment().now.timestamp())));
        let crew = Crew {
            journal: blocking(move || Reader::open(&store)?.keeping_up()).await?.into(),
            askers: questions.iter().map(|question| Asker::new(step, question, subject, cx)).collect(),
            run: cx.run_id().expect("only a recorded run asks"),
            conduct: self,
            step,
            subject,
            cx,
        };
        let over = crew.askers[0].failed_before_the_wait(&jobs).await?;
        crew.askers[0].show_known(&mut jobs, &over, sink)?;

        let waits = Mutex::new(Vec::new());
        let work = async |jobs: &[&Job]| match Session::new(&crew, jobs[0])?.work().await {
            Ok(Some(verdict)) => Ok(sink.conclude(jobs[0], (verdict, String::new()))),
            Ok(None) => {
                sink.results.leave(jobs[0].rows());
                Ok(Tally { done: 1, failed: 0 })
            }
            Err(Halt::Waiting(reason)) => {
                waits.lock().push(reason);
                Ok(Tally { done: 1, failed: 0 })
            }
            Err(halt) => Err(halt),
        };
        let at_once = crew.askers.iter().map(Asker::most_at_once).max().unwrap_or(1);
        let outcome = cx.work_through(sink.results, &jobs, 1, at_once, &work).await;
        let notes: indexmap::IndexSet<_> = crew.askers.iter().flat_map(Asker::notes).collect();
        notes.into_iter().for_each(|note| cx.note(note));
        outcome?;
        match &waits.into_inner()[..] {
            [] => Ok(()),
            [only] => Err(Halt::Waiting(only.clone())),
            all => Err(Halt::Waiting(format!("{} wait. The first: {}", counted(all.len(), "row"), all[0]))),
        }
    }
}

impl Crew<'_> {
    pub fn asker(&self, role: &str) -> &Asker<'_> {
        let position = self.conduct.roles.iter().position(|other| other.name == role);
        &self.askers[position.expect("a kind calls only on its own roles")]
    }

    /// The role's answer, from the journal if that holds one.
    pub async fn consult(
        &self,
        Consultation { role, prompt, job, attachments, time_left }: Consultation<'_>,
    ) -> Result<Turn, Halt> {
        let asker = self.asker(role);
        let (question, mut key) = (asker.question, asker.question.key(&prompt));
        // The row's own key stands for its attachments, and for which of several identical rows it is.
        if question.varies() || !attachments.is_empty() {
            key = question.key_varied(key, &job.key.0);
        }
        let known = self.journal.lock().verdict(key)?;
        let known = known.filter(|known| known.answer.is_ok() && (!self.cx.is_fresh() || known.run >= self.run));
        let is_reused = known.as_ref().is_some_and(|known| known.run != self.run);
        let size = question.overhead().1 + tokens_in(&prompt);
        let (verdict, elapsed) = match (known, self.step.limits.excess(size)) {
            (Some(known), _) => (known, Duration::ZERO),
            (None, Some(excess)) => (Verdict { answer: Err(excess), ..asker.no_verdict() }, Duration::ZERO),
            (None, None) => {
                let mut trail =
                    Trail { attachments: attachments.to_vec(), time_left, ..Trail::of(job, asker.no_verdict()) };
                let verdict =
                    asker.ask_along(&Filled { prompt, text: String::new(), awaited_tokens: None }, &mut trail).await?;
                self.cx.conclude(key, verdict.clone());
                (verdict, time_left - trail.time_left)
            }
        };
        if is_reused {
            self.cx.tally(std::iter::empty().sum(), 1, verdict.cost);
        }
        let is_priced =
            verdict.cost > Usd::ZERO || question.models().iter().all(|model| model.pricing.price().is_some());
        Ok(Turn {
            role: role.to_owned(),
            cue: None,
            answer: verdict.answer.and_then(|json| serde_json::from_str(&json).map_err(|error| error.to_string())),
            model: verdict.served_model,
            last_attempt: verdict.last_attempt,
            expense: Expense {
                elapsed_ms: elapsed.as_micros().div_ceil(1000) as u64,
                input_tokens: verdict.usage.input(),
                output_tokens: verdict.usage.output,
                cost_usd: is_priced.then_some(verdict.cost),
            },
            is_reused,
        })
    }
}

impl Visit<'_> {
    /// What the provider's search finds about `subject`, with its sources. The conduct must have a searcher.
    pub async fn search_the_web(&self, subject: &str) -> Result<Done, Setback> {
        let (prompt, job, time_left) = (block("Subject", subject), self.job, self.time_left);
        let turn = self.crew.consult(Consultation { role: SEARCHER, prompt, job, attachments: &[], time_left }).await?;
        Ok(Done { expense: turn.expense, ..Done::found(turn.answer?) })
    }
}
