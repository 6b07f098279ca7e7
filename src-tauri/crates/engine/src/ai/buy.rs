//! The second pass over a node's rows: getting the answers that the survey found missing.

use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_table::thousands;

use super::ask::Asker;
use super::builtin::{Chooser, ROWS_AT_ONCE};
use super::corrections::Filling;
use super::question::Respondent;
use super::step::AiStep;
use super::survey::{Job, Survey};
use crate::journal::Verdict;
use crate::run::{Context, Halt, RowResults, Tally};

/// Where verdicts go.
pub struct Sink<'a> {
    pub cx: &'a Context,
    pub results: &'a Arc<RowResults>,
    /// Fills in a job's rows, given the text that the verdict is about.
    pub show: &'a (dyn Fn(&Job, &Verdict, &str) -> Tally + Sync),
}

impl Sink<'_> {
    /// Shows a new verdict, and journals it.
    pub fn conclude(&self, job: &Job, (verdict, text): (Verdict, String)) -> Tally {
        let tally = (self.show)(job, &verdict, &text);
        self.cx.conclude(job.key, verdict);
        tally
    }
}

impl AiStep {
    pub(super) async fn buy(&self, cx: &Context, survey: Survey) -> Result<(), Halt> {
        let Survey { question, subject, results, placed, jobs, reuse, .. } = survey;
        let filling = Filling { step: self, question: &question, subject: &subject, results: &results };
        let reuse = Mutex::new(reuse);
        let show = |job: &Job, verdict: &Verdict, text: &str| {
            let cells = verdict.answer.as_deref().map_err(Clone::clone).and_then(|answer| {
                question
                    .cells(answer, &subject.asked(job.row, text))
                    .map_err(|rejection| rejection.explain(self.limits.max_output_tokens))
            });
            match &cells {
                Ok(cells) => {
                    results.answer(job.rows(), |columns| question.fill(cells, columns));
                    reuse.lock().count_model(verdict.served_model.clone());
                }
                Err(reason) => results.fail(job.rows(), reason),
            }
            let amended = job.rows().filter(|&row| placed.apply(row, verdict.answer.as_deref().ok(), &filling)).count();
            Tally { done: 1, failed: (cells.is_err() && amended < job.rows().count()).into() }
        };
        let sink = Sink { cx, results: &results, show: &show };
        let outcome = match (&question.manner.respondent, &self.conduct) {
            (_, Some(conduct)) => conduct.work(self, &subject, Vec::from_iter(&jobs), &sink).await,
            (Respondent::BuiltIn(_), _) if jobs.is_empty() => Ok(()),
            (Respondent::BuiltIn(model), _) => {
                let chooser = Chooser::new(model, &question, cx).await?;
                let work = async |jobs: &[Job]| {
                    let verdicts = chooser.choose(self, &subject, jobs, cx).await?;
                    Ok(jobs.iter().zip(verdicts).map(|(job, found)| sink.conclude(job, found)).sum())
                };
                let at_once = std::thread::available_parallelism().map_or(1, usize::from);
                cx.work_through(&results, &jobs, ROWS_AT_ONCE, at_once, &work).await
            }
            (Respondent::Models(_), _) => {
                let asker = Asker::new(self, &question, &subject, cx);
                let outcome = asker.answer_all(Vec::from_iter(&jobs), &sink).await;
                asker.notes().into_iter().for_each(|note| cx.note(note));
                outcome
            }
        };
        let served_by = &reuse.lock().served_by;
        if served_by.len() > 1 {
            let shares: Vec<_> =
                served_by.iter().map(|(model, answers)| format!("{model} ({})", thousands(*answers))).collect();
            cx.note(format!("Answered by more than one model: {}.", shares.join(", ")));
        }
        outcome
    }
}
