//! The first pass over a node's rows: everything that can be settled without a call.

use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;
use rowmill_llm::Usd;
use rowmill_table::{Cell, RowStatus};

use super::corrections::{Filling, Placed};
use super::economy::cascade::Docket;
use super::estimate::{Estimator, Size, tokens_in};
use super::message::Filled;
use super::question::Question;
use super::step::{AiStep, unmade};
use super::subject::Subject;
use super::{Estimate, Rejection, attachments};
use crate::journal::{Key, Verdict};
use crate::run::{Context, Halt, Mode, Reach, RowResults};
use crate::template::{RenderError, without_guesses};

/// In a larger table, a test does not wait to look up the rows that it is not about.
const MAX_ROWS_SHOWN_IN_A_TEST: usize = 50_000;

/// One request, and the rows that wait for its answer.
#[derive(Clone)]
pub struct Job {
    pub key: Key,
    pub row: usize,
    /// Later rows with the very same request.
    pub twins: Vec<usize>,
    pub failed_before: bool,
    /// Our own count of its input tokens, were it asked alone.
    pub size: u64,
}

impl Job {
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        [self.row].into_iter().chain(self.twins.iter().copied())
    }
}

pub struct Survey {
    pub question: Arc<Question>,
    pub subject: Arc<Subject>,
    pub results: Arc<RowResults>,
    pub placed: Arc<Placed>,
    pub jobs: Vec<Job>,
    pub estimate: Estimate,
    pub reuse: Reuse,
    pub docket: Docket,
}

impl Survey {
    /// For buying only `jobs`, into the same results.
    pub fn part(&self, jobs: Vec<Job>) -> Survey {
        Survey {
            question: self.question.clone(),
            subject: self.subject.clone(),
            results: self.results.clone(),
            placed: self.placed.clone(),
            jobs,
            estimate: self.estimate,
            reuse: Reuse::default(),
            docket: Docket::default(),
        }
    }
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

/// What would be sent about one row.
pub(super) struct RowRequest {
    pub filled: Filled,
    pub key: Key,
    /// Of the prompt and the attachments.
    pub tokens: u64,
    /// There is nothing to ask about.
    pub is_empty: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error("{}", unmade(.0))]
    Template(#[from] RenderError),
    #[error("{0}")]
    Attachment(String),
}

impl AiStep {
    pub(super) fn request_for(&self, question: &Question, subject: &Subject, row: usize) -> Result<RowRequest, Flaw> {
        let filled = self.render(subject, row)?;
        let (key, tokens, is_empty) =
            (question.key(&filled.prompt), tokens_in(&filled.prompt), filled.text.trim().is_empty());
        let mut request = RowRequest { filled, key, tokens, is_empty };
        for path in self
            .attachments
            .iter()
            .map(|named| named.paths(subject, row))
            .next()
            .transpose()
            .map_err(Flaw::Attachment)?
            .unwrap_or_default()
        {
            let digest = attachments::digest(&path).map_err(Flaw::Attachment)?;
            (request.key, request.tokens, request.is_empty) =
                (question.key_varied(request.key, &digest.hash), request.tokens + digest.tokens, false);
        }
        Ok(request)
    }

    /// The journal's answer to `question` for each of `rows`, where it has one.
    pub(super) fn answers(
        &self,
        cx: &Context,
        question: &Question,
        subject: &Subject,
        rows: &[usize],
    ) -> Result<Vec<Option<Verdict>>, Halt> {
        let journal = cx.moment().read_journal()?;
        let answer = |&row: &usize| {
            let Ok(request) = self.request_for(question, subject, row) else { return Ok(None) };
            Ok(journal.verdict(request.key)?.filter(|verdict| verdict.answer.is_ok()))
        };
        rows.iter().map(answer).collect()
    }

    pub(super) fn survey(
        &self,
        cx: &Context,
        question: Question,
        subject: Arc<Subject>,
        needless: &HashSet<usize>,
    ) -> Result<Survey, Halt> {
        let results = Arc::new(self.results_for(subject.rows.clone()));
        let placed = Arc::new(self.place(&question, &subject)?);
        let filling = Filling { step: self, question: &question, subject: &subject, results: &results };
        let mut by_hand = placed.wholly_fixed();
        by_hand.retain(|&row| placed.apply(row, None, &filling));
        let reach = if self.per_row { cx.reach() } else { Reach::ALL };
        let prepared = self.prepared(cx, &question, &subject, reach.most() >= subject.rows.len())?;
        let journal = cx.moment().read_journal()?;
        let lookups = subject.rows.len().min(if prepared.is_some() { journal.size() } else { usize::MAX });
        let is_shown_whole = lookups <= MAX_ROWS_SHOWN_IN_A_TEST && !cx.keeps_to_focus();
        let shows_known = cx.has_focus() && (is_shown_whole || question.varies());
        let visits = subject.rows.len().min(if shows_known { usize::MAX } else { reach.most() });
        let mut surveyor = Surveyor {
            to: &filling,
            cx,
            placed: &placed,
            journal: journal.ready_for(visits)?,
            overhead: question.overhead().1,
            is_fresh: cx.is_fresh(),
            found: Found { docket: Docket::new(self, &question).for_pass(cx), ..Found::default() },
        };
        for (row, (status, &id)) in subject.rows.statuses().iter().zip(subject.rows.ids()).enumerate() {
            cx.control().check()?;
            let is_due = reach.covers(row, id);
            // A test of the node is there to see what the model says, also where a person has answered.
            if !status.is_usable() || !(is_due || shows_known) || by_hand.contains(&row) && !(is_due && cx.is_tested())
            {
                continue;
            } else if needless.contains(&row) {
                results.answer([row], |columns| question.fill("null", columns));
            } else if let Some((key, tokens)) = prepared.as_ref().and_then(|prepared| prepared.of(row)) {
                surveyor.look_up(row, is_due, key, tokens, None)?;
            } else {
                surveyor.visit(row, is_due)?;
            }
        }
        by_hand.into_iter().for_each(|row| _ = placed.apply(row, None, &filling));
        let Found { jobs, sizes, estimator, reuse, docket, repeats, .. } = surveyor.found;
        let (calls, terms) = self.terms(cx, &question, &subject, &jobs);
        let sizes = Vec::from_iter(sizes);
        let (low_usd, high_usd) = estimator.range(&sizes, &question, &self.limits, terms);
        let estimate = Estimate {
            calls,
            rows: jobs.len(),
            batched: if terms.is_batched { calls } else { 0 },
            reused: reuse.answered,
            low_usd,
            high_usd,
        };
        let estimate =
            self.conduct.iter().fold(estimate, |once, conduct| conduct.quote(self, once, &estimator, &sizes, repeats));
        Ok(Survey { question: Arc::new(question), subject, results, placed, jobs, estimate, reuse, docket })
    }
}

struct Surveyor<'a> {
    to: &'a Filling<'a>,
    cx: &'a Context,
    placed: &'a Placed,
    journal: crate::journal::Reader,
    overhead: u64,
    is_fresh: bool,
    found: Found,
}

#[derive(Default)]
struct Found {
    jobs: Vec<Job>,
    /// How many of the jobs are of each size.
    sizes: HashMap<Size, u64>,
    job_of: HashMap<Key, usize>,
    occurrences: HashMap<Key, u64>,
    estimator: Estimator,
    reuse: Reuse,
    docket: Docket,
    /// How many rows are to be worked on in steps once more.
    repeats: usize,
}

impl Surveyor<'_> {
    /// A row that is not due only shows what is known about it.
    fn visit(&mut self, row: usize, is_due: bool) -> Result<(), Halt> {
        let Filling { step, question, subject, results } = *self.to;
        if !is_due {
            step.look_up_passages(subject, row, false)?;
        }
        let request = step.request_for(question, subject, row);
        let awaited = request.as_ref().ok().and_then(|request| request.filled.awaited_tokens.clone());
        let is_guess =
            subject.bindings.has_guessed() || subject.findings(row) == Some(Cell::Missing) || awaited.is_some();
        let request = match request {
            Err(Flaw::Template(error @ RenderError::TooMuchWork)) => return Err(error.into()),
            // It depends on an answer that is yet to come, so all that can be told is its rough size.
            _ if is_guess => {
                let prompt = request.map_or_else(|_| step.message.source(), |request| request.filled.prompt);
                let [least, most] = [&without_guesses(&prompt), &prompt].map(|text| self.overhead + tokens_in(text));
                let (fewest, more) = awaited.map_or((0, 0), RangeInclusive::into_inner);
                let (least, most) = (least + fewest, most + more);
                if is_due {
                    results.expect(row);
                    self.add_job(
                        Job {
                            key: question.key_varied(question.key(""), &row.to_le_bytes()),
                            row,
                            twins: Vec::new(),
                            failed_before: false,
                            size: most,
                        },
                        least,
                    );
                }
                return Ok(());
            }
            Err(flaw) => {
                results.fail(is_due.then_some(row), &flaw.to_string());
                return Ok(());
            }
            Ok(request) if request.is_empty => {
                results.answer([row], |columns| question.fill("null", columns));
                return Ok(());
            }
            Ok(request) => request,
        };
        self.look_up(row, is_due, request.key, request.tokens, Some(&request.filled.text))
    }

    /// Answers the row from the journal, or makes a job of it. `text` is the row's, if it has been rendered.
    fn look_up(&mut self, row: usize, is_due: bool, key: Key, tokens: u64, text: Option<&str>) -> Result<(), Halt> {
        let Filling { step, question, results, .. } = *self.to;
        let size = self.overhead + tokens;
        let occurrence =
            question.varies().then(|| *self.found.occurrences.entry(key).and_modify(|seen| *seen += 1).or_default());
        let key = question.key_of_repeat(key, occurrence.unwrap_or(0));
        let Err(failure) = self.reuse(row, is_due, key, size, text)? else { return Ok(()) };

        match &failure {
            Some(reason) if !is_due || self.cx.mode() == Mode::Preview => results.fail([row], reason),
            _ if is_due => results.expect(row),
            _ => {}
        }
        match step.limits.excess(size) {
            _ if !is_due => {}
            Some(excess) => results.fail([row], &excess),
            None => self.add_job(Job { key, row, twins: Vec::new(), failed_before: failure.is_some(), size }, size),
        }
        Ok(())
    }

    /// Answers the row from the journal. Where that has no answer, returns the last failure, if any.
    fn reuse(
        &mut self,
        row: usize,
        is_due: bool,
        key: Key,
        size: u64,
        text: Option<&str>,
    ) -> Result<Result<(), Option<String>>, Halt> {
        let (cx, &Filling { step, question, subject, results }) = (self.cx, self.to);
        let must_be_new = self.is_fresh && is_due;
        // What tools found and did belongs to one run. Another takes the steps again, and reuses each that it can.
        let must_be_own = step.conduct.is_some() && is_due && cx.mode() != Mode::Preview;
        let holds = |verdict: &Verdict| match cx.run_id().or(cx.resumes()) {
            run if must_be_own => run == Some(verdict.run),
            run => !must_be_new || run.is_some_and(|run| verdict.run >= run),
        };
        let Some(verdict) = self.found.docket.verdict(&self.journal, (row, key, is_due), holds)? else {
            return Ok(Err(None));
        };
        if verdict.answer.is_ok() {
            self.found.estimator.learn(size, &verdict);
            self.found.repeats += usize::from(must_be_own && !must_be_new && !holds(&verdict));
        }
        let needs_text = text.is_none() && question.frame.reading.is_some();
        let rendered = needs_text.then(|| step.render(subject, row)).transpose()?;
        let text = rendered.as_ref().map(|filled| filled.text.as_str()).or(text).unwrap_or_default();
        // An answer may break a rule that has been added since it was given.
        match verdict.answer.as_deref().map(|answer| question.cells(answer, &subject.asked(row, text))) {
            _ if !holds(&verdict) => return Ok(Err(None)),
            Err(reason) => return Ok(Err(Some(reason.clone()))),
            Ok(_) if self.placed.apply(row, verdict.answer.as_deref().ok(), self.to) => {}
            Ok(Err(Rejection::Wanting(reason))) => return Ok(Err(Some(reason))),
            Ok(Err(_)) => return Ok(Err(None)),
            Ok(Ok(cells)) => results.answer([row], |columns| question.fill(&cells, columns)),
        }
        if is_due {
            self.found.reuse.count(verdict, cx);
        }
        Ok(Ok(()))
    }

    fn add_job(&mut self, job: Job, least: u64) {
        let Found { jobs, sizes, job_of, reuse, .. } = &mut self.found;
        match job_of.entry(job.key) {
            Entry::Occupied(first) => {
                jobs[*first.get()].twins.push(job.row);
                reuse.answered += 1;
                reuse.rows += 1;
            }
            Entry::Vacant(slot) => {
                slot.insert(jobs.len());
                let is_certain = self.to.subject.rows.statuses()[job.row] != RowStatus::Possible;
                *sizes.entry(Size { least, most: job.size, is_certain }).or_default() += 1;
                jobs.push(job);
            }
        }
    }
}
