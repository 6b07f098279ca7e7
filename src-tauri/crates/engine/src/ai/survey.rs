//! The first pass over a node's rows: everything that can be settled without a call.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_llm::Usd;
use rowmill_table::{RowStatus, thousands};

use super::Estimate;
use super::estimate::{Estimator, tokens_in};
use super::step::{AiStep, Subject};
use crate::journal::{Key, Verdict};
use crate::run::{Context, Halt, Mode, Reach, RowResults};
use crate::template::RenderError;

/// One request, and the rows that wait for its answer.
pub struct Job {
    pub key: Key,
    pub row: usize,
    /// Later rows with the very same request.
    pub twins: Vec<usize>,
    pub failed_before: bool,
}

impl Job {
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        [self.row].into_iter().chain(self.twins.iter().copied())
    }
}

pub struct Survey {
    pub subject: Subject,
    pub results: Arc<RowResults>,
    pub jobs: Vec<Job>,
    pub estimate: Estimate,
    pub reuse: Reuse,
}

#[derive(Default)]
pub struct Reuse {
    /// Rows that need no call, though some may have had theirs earlier in this run.
    answered: usize,
    /// Rows that this run has never had to pay for.
    pub rows: usize,
    pub saved: Usd,
    /// How many answers each model gave.
    pub served_by: IndexMap<String, usize>,
}

impl Reuse {
    pub fn count_model(&mut self, served_model: Option<String>) {
        if let Some(model) = served_model {
            *self.served_by.entry(model).or_default() += 1;
        }
    }

    fn count(&mut self, verdict: Verdict, cx: &Context) {
        self.answered += 1;
        if cx.run_id() != Some(verdict.run) {
            self.rows += 1;
            self.saved += verdict.cost;
        }
        self.count_model(verdict.served_model);
    }
}

impl AiStep {
    pub(super) fn survey(&self, cx: &Context, subject: Subject) -> Result<Survey, Halt> {
        let question = &self.question;
        let results =
            Arc::new(RowResults::new(subject.rows.clone(), &self.node, &self.prefix, &question.form.fields()));
        let reach = if self.per_row { cx.reach() } else { Reach::ALL };
        let (is_fresh, shows_known) = (cx.is_fresh(), cx.shows_known_answers());
        let framing_tokens = self.framing_tokens();
        let journal = cx.read_journal()?;

        let (mut jobs, mut sizes) = (Vec::<Job>::new(), Vec::new());
        let mut job_of = HashMap::<Key, usize>::new();
        let mut occurrences = HashMap::<Key, u64>::new();
        let (mut estimator, mut reuse) = (Estimator::default(), Reuse::default());
        for (row, (status, &id)) in subject.rows.statuses().iter().zip(subject.rows.ids()).enumerate() {
            cx.control().check()?;
            let is_due = reach.covers(row, id);
            if !status.is_usable() || !(is_due || shows_known) {
                continue;
            }
            let prompt = match self.render(&subject, row) {
                Ok(prompt) => prompt,
                Err(error @ RenderError::TooMuchWork) => {
                    return Err(Halt::Failed(format!("The prompt cannot be made: {error}.")));
                }
                // The stand-in for an answer that is yet to come need not suit the template.
                Err(_) if *status == RowStatus::Pending || subject.is_provisional => {
                    format!("{} {row}", self.prompt.source())
                }
                Err(error) => {
                    results.fail(is_due.then_some(row), &format!("The prompt cannot be made: {error}."));
                    continue;
                }
            };
            if prompt.trim().is_empty() || subject.is_blank {
                results.answer([row], |columns| question.form.fill("null", columns));
                continue;
            }
            let size = framing_tokens + tokens_in(&prompt);
            let mut key = question.key(&prompt);
            if question.varies() {
                key = question.key_of_repeat(key, *occurrences.entry(key).and_modify(|seen| *seen += 1).or_default());
            }

            let verdict = journal.verdict(key)?;
            if let Some(verdict) = verdict.as_ref().filter(|verdict| verdict.answer.is_ok()) {
                estimator.learn(size, &verdict.usage);
            }

            let counts = |verdict: &Verdict| {
                !(is_fresh && is_due) || cx.run_id().or(cx.resumes()).is_some_and(|run| verdict.run >= run)
            };
            let failure = match verdict.filter(counts) {
                Some(Verdict { answer: Err(reason), .. }) => Some(reason),
                Some(verdict) => {
                    results.answer([row], |columns| {
                        question.form.fill(verdict.answer.as_deref().unwrap_or_default(), columns)
                    });
                    if is_due {
                        reuse.count(verdict, cx);
                    }
                    continue;
                }
                None => None,
            };
            match &failure {
                Some(reason) if !is_due || cx.mode() == Mode::Preview => results.fail([row], reason),
                _ if is_due => results.expect(row),
                _ => {}
            }
            if !is_due {
                continue;
            }
            if let Some(most) = self.max_input_tokens.filter(|most| size > *most) {
                let [size, most] = [size, most].map(|tokens| thousands(tokens as usize));
                results.fail([row], &format!("The input is too long: about {size} tokens, and the limit is {most}."));
                continue;
            }
            match job_of.entry(key) {
                Entry::Occupied(job) => {
                    jobs[*job.get()].twins.push(row);
                    reuse.answered += 1;
                    reuse.rows += 1;
                }
                Entry::Vacant(slot) => {
                    slot.insert(jobs.len());
                    jobs.push(Job { key, row, twins: Vec::new(), failed_before: failure.is_some() });
                    sizes.push(size);
                }
            }
        }
        let (low_usd, high_usd) = self.cost_range(&estimator, &sizes);
        let estimate = Estimate { calls: jobs.len(), reused: reuse.answered, low_usd, high_usd };
        Ok(Survey { subject, results, jobs, estimate, reuse })
    }
}
