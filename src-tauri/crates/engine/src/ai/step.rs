use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::ZonedDateTime;
use parking_lot::Mutex;
use rowmill_llm::Usd;
use rowmill_table::{Coverage, RowId, RowStatus, Table, thousands};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::RunOn;
use super::ask::Asker;
use super::estimate::{Estimator, tokens_in};
use super::question::Question;
use super::settings::Structuring;
use super::survey::{Job, Survey};
use crate::background::blocking;
use crate::journal::Key;
use crate::kind::{Inputs, Outputs, Step, main_output};
use crate::run::{Context, Halt, Mode, Reach};
use crate::template::{Bindings, PromptPart, RenderError, Template};
use crate::workflow::NodeId;

/// What a provider counts around the messages themselves.
const MESSAGE_TOKENS: u64 = 8;

pub struct AiStep {
    pub(super) question: Question,
    pub(super) prompt: Template,
    pub(super) per_row: bool,
    pub(super) node: NodeId,
    pub(super) prefix: String,
    pub(super) variables: Map<String, Value>,
    pub(super) max_input_tokens: Option<u64>,
    pub(super) max_output_tokens: u32,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
    pub(super) run_on: RunOn,
}

/// What a node asks about: each row of its input, or one row that stands for the whole of it.
pub struct Subject {
    pub rows: Table,
    pub bindings: Bindings,
    /// A whole table with no rows, about which there is nothing to ask.
    pub is_blank: bool,
    /// Whether a table that is read in full has answers still to come.
    pub is_provisional: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PromptView {
    pub system: Option<String>,
    pub parts: Vec<PromptPart>,
    pub tokens: u64,
    pub low_usd: Option<Usd>,
    pub high_usd: Option<Usd>,
}

pub struct Explanation {
    pub prompt: PromptView,
    pub key: Key,
}

fn coverage_of(table: &Table) -> Option<Coverage> {
    let used = table.statuses().iter().filter(|status| status.is_usable()).count();
    (used < table.len()).then_some(Coverage { used, total: table.len() }).or(table.coverage())
}

impl AiStep {
    fn subject(&self, inputs: &Inputs, reach: &Reach, now: &ZonedDateTime) -> Subject {
        let main = inputs.main();
        let (mut rows, seen) = if self.per_row {
            (main.clone(), main)
        } else {
            let goes_in = |&row: &usize| main.statuses()[row].is_usable() && reach.covers(row, main.ids()[row]);
            let seen = main.pick((0..main.len()).filter(goes_in));
            let one = Table::of_rows(self.node.as_str(), [RowId(0)]);
            let rows = match (seen.len(), main.len()) {
                (0, 0) if reach.covers(0, RowId(0)) => one,
                (0, _) => one.with_statuses([RowStatus::NotRun]),
                (used, total) => {
                    one.with_coverage((used < total).then_some(Coverage { used, total }).or(main.coverage()))
                }
            };
            (rows, seen)
        };
        match inputs.lookups().filter_map(|(_, table)| coverage_of(table)).min_by_key(|coverage| coverage.used) {
            // An answer made without any of the table that it was meant to consult would mislead.
            Some(Coverage { used: 0, .. }) => {
                let hold = |status: &RowStatus| if status.is_usable() { RowStatus::NotRun } else { status.clone() };
                rows = rows.with_statuses(rows.statuses().iter().map(hold).collect::<Vec<_>>());
            }
            partial => rows = rows.with_coverage(rows.coverage().or(partial)),
        }
        Subject {
            rows,
            is_blank: !self.per_row && seen.is_empty(),
            is_provisional: inputs.lookups().any(|(_, table)| table.has_pending())
                || !self.per_row && seen.has_pending(),
            bindings: Bindings::new(seen, inputs, &self.variables, now),
        }
    }

    pub(super) fn render(&self, subject: &Subject, row: usize) -> Result<String, RenderError> {
        self.prompt.render(&subject.bindings, self.per_row.then_some(row))
    }

    fn system_text(&self) -> Option<Arc<str>> {
        self.question.framing(self.question.structuring == Structuring::Tool).0
    }

    /// The tokens in a request besides its prompt.
    pub(super) fn framing_tokens(&self) -> u64 {
        let by_tool = self.question.structuring == Structuring::Tool;
        let tool = if by_tool { tokens_in(self.question.form.identity()) } else { 0 };
        MESSAGE_TOKENS + tool + self.system_text().as_deref().map_or(0, tokens_in)
    }

    pub(super) fn cost_range(&self, estimator: &Estimator, sizes: &[u64]) -> (Option<Usd>, Option<Usd>) {
        estimator.range(
            sizes,
            self.question.form.likely_tokens(),
            self.max_output_tokens,
            &self.question.model().pricing,
        )
    }

    fn plan(&self, cx: &Context, inputs: &Inputs) -> Result<Survey, Halt> {
        let survey = |inputs| self.survey(cx, self.subject(inputs, &cx.reach(), cx.now()));
        let due = survey(inputs)?;
        if cx.mode() == Mode::Preview && due.subject.is_provisional {
            // The last run may have made do with the rows that are answered, and its result is worth showing.
            let settled = inputs.without_pending();
            let known = survey(&settled)?;
            if known.estimate.reused > 0 {
                return Ok(Survey { estimate: due.estimate, ..known });
            }
        }
        Ok(due)
    }

    async fn buy(&self, cx: &Context, survey: Survey) -> Result<(), Halt> {
        let Survey { subject, results, jobs, reuse, .. } = survey;
        let (asker, reuse) = (Asker::new(self, cx), Mutex::new(reuse));
        let (subject, results, asker, reuse) = (&subject, &results, &asker, &reuse);
        let work = |job: Job| async move {
            let prompt = self.render(subject, job.row).map_err(|error| Halt::Failed(error.to_string()))?;
            let verdict = asker.ask(&job, results.input().ids()[job.row], prompt).await?;
            match &verdict.answer {
                Ok(answer) => {
                    results.answer(job.rows(), |columns| self.question.form.fill(answer, columns));
                    reuse.lock().count_model(verdict.served_model.clone());
                }
                Err(reason) => results.fail(job.rows(), reason),
            }
            let is_answered = verdict.answer.is_ok();
            cx.conclude(job.key, verdict);
            Ok(is_answered)
        };
        let at_once = self.question.models.iter().map(|model| model.connection.limiter.ceiling()).max().unwrap_or(1);
        let outcome = cx.work_through(results, jobs, at_once, work).await;
        asker.notes().into_iter().for_each(|note| cx.note(note));
        let served_by = &reuse.lock().served_by;
        if served_by.len() > 1 {
            let shares: Vec<_> =
                served_by.iter().map(|(model, answers)| format!("{model} ({})", thousands(*answers))).collect();
            cx.note(format!("Answered by more than one model: {}.", shares.join(", ")));
        }
        outcome
    }
}

#[async_trait]
impl Step for AiStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let _turn = cx.take_turn(self.question.hash_with(self.prompt.source().as_bytes())).await?;
        if matches!(cx.reach(), Reach::First(0)) {
            cx.note("Run on is set to Test only, so no row was asked about.".to_owned());
        }
        for (node, _) in
            inputs.lookups().filter(|(_, table)| coverage_of(table).is_some_and(|coverage| coverage.used == 0))
        {
            cx.note(format!("No row was asked about, because the lookup table from {node} has no finished row."));
        }
        let survey = blocking({
            let (step, cx) = (self.clone(), cx.clone());
            move || step.plan(&cx, &inputs)
        })
        .await?;
        cx.tally(survey.estimate, survey.reuse.rows, survey.reuse.saved);
        let results = survey.results.clone();
        if cx.run_id().is_some() {
            self.buy(&cx, survey).await?;
        }
        Ok(main_output(blocking(move || results.table()).await))
    }

    fn explain(&self, inputs: &Inputs, now: &ZonedDateTime, row: usize) -> Option<Result<Explanation, String>> {
        let reach = if self.run_on == RunOn::Test { Reach::ALL } else { Reach::First(self.run_on.rows()) };
        let subject = self.subject(inputs, &reach, now);
        let row = Some(if self.per_row { row } else { 0 }).filter(|row| *row < subject.rows.len())?;
        let explain = || {
            let prompt = self.render(&subject, row)?;
            let first = self.question.key(&prompt);
            let earlier = (0..if self.question.varies() { row } else { 0 })
                .filter(|&row| subject.rows.statuses()[row].is_usable());
            let repeats = earlier.filter(|&row| self.render(&subject, row).is_ok_and(|other| other == prompt)).count();
            let tokens = self.framing_tokens() + tokens_in(&prompt);
            let (low_usd, high_usd) = self.cost_range(&Estimator::default(), &[tokens]);
            let parts = self.prompt.render_parts(&subject.bindings, self.per_row.then_some(row))?;
            let prompt = PromptView {
                system: self.system_text().map(|text| text.to_string()),
                parts,
                tokens,
                low_usd,
                high_usd,
            };
            Ok(Explanation { prompt, key: self.question.key_of_repeat(first, repeats as u64) })
        };
        Some(explain().map_err(|error: RenderError| format!("The prompt cannot be made: {error}.")))
    }
}
