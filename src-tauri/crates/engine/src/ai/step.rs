//! The step of an AI node.

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use ahash::HashSet;
use async_trait::async_trait;
use rowmill_table::{Cell, Field, RowId, Table, counted};

use super::agent::Conduct;
use super::attachments::Attachments;
use super::brief::FrameMaker;
use super::corrections::Placed;
use super::economy::Economy;
use super::economy::cascade::Cascade;
use super::grounding::Grounding;
use super::message::Filled;
use super::question::{Manner, Question};
use super::search::{FINDINGS, with_sources};
use super::subject::Subject;
use super::survey::Survey;
use super::{Branching, Mark, Message, RunOn, Standings};
use crate::background::blocking;
use crate::check::LabelColumns;
use crate::kind::ports::CORRECTIONS;
use crate::kind::{Inputs, Moment, Outputs, Step, main_output};
use crate::knowledge::sources;
use crate::run::{Context, Halt, Mode, Reach, Routes, RowResults, failed_at};
use crate::template::{Bindings, RenderError};
use crate::workflow::{Correction, NodeId};

/// In a quote, about as long as what a search that is yet to be made will find.
const STAND_IN_FINDINGS_BYTES: usize = 1200;

pub struct AiStep {
    pub(super) manner: Manner,
    pub(super) message: Message,
    pub(super) frame: FrameMaker,
    pub(super) fields: Vec<Field>,
    pub(super) branching: Option<Branching>,
    pub(super) conduct: Option<Arc<Conduct>>,
    pub(super) attachments: Option<Attachments>,
    pub(super) search: Option<Arc<AiStep>>,
    pub(super) grounding: Option<Grounding>,
    pub(super) corrections: Vec<Correction>,
    /// The ids of the node's pinned rows, whose corrections are not missed in its input.
    pub(super) pinned: Vec<RowId>,
    pub(super) labels: LabelColumns,
    pub(super) node: NodeId,
    pub(super) prefix: String,
    pub(super) limits: Limits,
    pub(super) economy: Economy,
    pub(super) cascade: Option<Cascade>,
    pub(super) run_on: RunOn,
    pub(super) per_row: bool,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub max_input_tokens: Option<u64>,
    pub max_output_tokens: u32,
    pub timeout: Duration,
    pub retries: u32,
}

/// What is known about the rows ahead of a step's own question.
#[derive(Default)]
struct Lead {
    /// The input with what a search found.
    searched: Option<Table>,
    /// The rows that there is no point in asking about.
    needless: HashSet<usize>,
}

impl From<RenderError> for Halt {
    fn from(error: RenderError) -> Halt {
        Halt::Failed(unmade(&error))
    }
}

pub(super) fn unmade(error: &RenderError) -> String {
    format!("The prompt cannot be made: {error}.")
}

impl AiStep {
    pub(super) fn render(&self, subject: &Subject, row: usize) -> Result<Filled, RenderError> {
        let stand_in;
        let findings = match subject.findings(row) {
            Some(Cell::Missing) => {
                stand_in = format!("{row:STAND_IN_FINDINGS_BYTES$}");
                Some(stand_in.as_str())
            }
            found => found.map(Cell::text).filter(|text| !text.is_empty()),
        };
        let filled = self.message.render(&subject.bindings, subject.template_row(row), findings)?;
        let filled = self.grounded(filled, subject, row)?;
        Ok(if subject.seen.is_empty() { Filled { text: String::new(), ..filled } } else { filled })
    }

    pub(super) fn question(&self, inputs: &Inputs, moment: &Moment) -> Result<Question, String> {
        let frame = (self.frame)(&inputs.without(&self.labels))?;
        let question = Question::new(self.manner.clone(), frame, self.fields.clone(), moment.now.timestamp());
        Ok(self.conduct.iter().fold(question, |question, conduct| question.set_apart(&conduct.identity)))
    }

    /// `searched` is the input with what a search found, where the node makes one.
    pub(super) fn subject(&self, inputs: &Inputs, searched: Option<&Table>, reach: Reach, moment: &Moment) -> Subject {
        let inputs = searched.map_or_else(
            || inputs.clone(),
            |searched| {
                inputs.with_main(&inputs.main().with_statuses(Vec::from_iter(searched.statuses().iter().cloned())))
            },
        );
        let findings = searched.and_then(|searched| searched.field(self.node.as_str(), FINDINGS)).cloned();
        Subject::new(&inputs, (!self.per_row).then_some((&self.node, reach)), findings, |table| {
            self.bindings(table, &inputs, moment)
        })
    }

    /// What its templates see, which is never a label.
    pub(super) fn bindings(&self, table: Table, inputs: &Inputs, moment: &Moment) -> Bindings {
        moment.bindings(self.labels.hidden_in(&table), &inputs.without(&self.labels))
    }

    pub(super) fn results_for(&self, rows: Table) -> RowResults {
        RowResults::new(rows, &self.node, &self.prefix, &self.fields)
    }

    /// The rows that will get no call, and so need no search ahead of one.
    fn rows_not_asked(&self, cx: &Context, inputs: &Inputs) -> Result<HashSet<usize>, Halt> {
        let (moment, reach) = (cx.moment(), cx.reach());
        let (question, subject) = (self.question(inputs, &moment)?, self.subject(inputs, None, cx.reach(), &moment));
        let mut rows =
            if cx.is_tested() { HashSet::default() } else { self.place(&question, &subject)?.wholly_fixed() };
        for (row, _) in subject.rows.ids().iter().enumerate().filter(|&(row, &id)| reach.covers(row, id)) {
            cx.control().check()?;
            let is_empty = self.request_for(&question, &subject, row).is_ok_and(|request| request.is_empty);
            rows.extend((!subject.bindings.has_guessed() && is_empty).then_some(row));
        }
        Ok(rows)
    }

    fn plan(&self, cx: &Context, inputs: &Inputs, Lead { searched, needless }: &Lead) -> Result<Survey, Halt> {
        let survey = |inputs| {
            let question = self.question(inputs, &cx.moment()).map_err(Halt::Failed)?;
            let subject = self.subject(inputs, searched.as_ref(), cx.reach(), &cx.moment());
            self.survey(cx, question, Arc::new(subject), needless)
        };
        let due = self.quote_cascade(cx, survey(inputs)?)?;
        if cx.mode() == Mode::Preview && (inputs.are_provisional() || !self.per_row && due.subject.seen.has_pending()) {
            // The last run may have made do with the rows that are answered, and its result is worth showing.
            let settled = inputs.without_pending().held_to_lookups();
            if let Some(known) = survey(&settled).ok().filter(|known| known.estimate.reused > 0) {
                return Ok(Survey { estimate: due.estimate, ..known });
            }
        }
        Ok(due)
    }

    /// The input, or one row for the whole of it, with a column for each field.
    async fn answer(
        self: &Arc<Self>,
        cx: &Context,
        inputs: &Inputs,
        lead: Lead,
    ) -> Result<(Table, Arc<Placed>, Arc<Subject>), Halt> {
        let question = self.question(inputs, &cx.moment()).map_err(Halt::Failed)?;
        let _turn = cx.take_turn(question.hash_with(self.message.source().as_bytes())).await?;
        let _lock = self.lock_batches(cx, &question).await?;
        let (step, context, inputs) = (self.clone(), cx.clone(), inputs.clone());
        let mut survey = blocking(move || step.plan(&context, &inputs, &lead)).await?;
        cx.tally(survey.estimate, survey.reuse.rows, survey.reuse.saved);
        let mut hindrance = None;
        if cx.run_id().is_some() {
            hindrance = self.run_cascade(cx, &mut survey).await?;
            let (jobs, reuse) = (take(&mut survey.jobs), take(&mut survey.reuse));
            self.buy(cx, Survey { reuse, ..survey.part(jobs) }).await?;
        } else if let Some(conduct) = self.conduct.as_ref().filter(|_| cx.mode() != Mode::Preview) {
            conduct.quote_tools(self, &survey.subject, &survey.jobs, cx).await;
        }
        let (step, cx) = (self.clone(), cx.clone());
        blocking(move || Ok((step.account_for_cascade(&cx, &survey, hindrance)?, survey.placed, survey.subject))).await
    }

    /// Says in the report how many answers are a person's, and how many corrections no longer hold.
    fn report(&self, Standings(standings): &Standings, cx: &Context) {
        let fixed = standings.values().filter(|one| one.marks.values().any(|mark| *mark == Mark::Fixed)).count();
        let lapsed = standings.values().filter(|one| one.lapse.is_some()).count();
        if fixed > 0 {
            cx.note(format!("{} fixed by hand.", counted(fixed, "answer")));
        }
        if lapsed > 0 {
            cx.note(format!("{} lapsed, and not applied.", counted(lapsed, "correction")));
        }
    }

    fn route(&self, table: &Table, cx: &Context) -> Outputs {
        let Some(Branching { branches, field, ways, on_failure }) = &self.branching else {
            return main_output(table.clone());
        };
        let (mut routes, column) = (Routes::new(branches), table.field(self.node.as_str(), field));
        for (row, status) in table.statuses().iter().enumerate() {
            let takes_failures =
                on_failure.filter(|_| failed_at(status, &self.node) && !cx.leaves_by_error_port(status));
            match (column.map_or(Cell::Missing, |column| column.cell(row)), takes_failures) {
                (_, Some(branch)) => routes.send_in_doubt(row, branch),
                (Cell::Missing, _) => routes.hold(row, status, cx),
                (cell, _) => ways(cell, cx).into_iter().for_each(|branch| routes.send(row, branch)),
            }
        }
        routes.outputs(table, &self.node)
    }
}

#[async_trait]
impl Step for AiStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        if matches!(cx.reach(), Reach::First(0)) {
            cx.note("Run on is set to Test only, so no row was asked about.".to_owned());
        }
        self.find_passages(&cx, &inputs).await?;
        let mut searched = None;
        if let Some(search) = &self.search {
            let (step, context, given) = (self.clone(), cx.clone(), inputs.clone());
            let needless = blocking(move || step.rows_not_asked(&context, &given)).await?;
            searched = Some(search.answer(&cx, &inputs, Lead { searched: None, needless }).await?.0);
        }
        let (mut table, placed, subject) =
            self.answer(&cx, &inputs, Lead { searched: searched.clone(), ..Lead::default() }).await?;
        Ok(blocking(move || {
            if searched.is_some() || self.grounding.is_some() {
                let cited = |row| self.passages(&subject, row).map(|found| sources(&found)).unwrap_or_default();
                table = with_sources(&table, &self.node, &self.prefix, searched.as_ref(), cited);
            }
            // A row that is only held back upstream is not gone.
            let has_every_row = cx.has_whole_input() && table.incompleteness().is_none();
            let standings = placed.standings(&table, self.node.as_str(), has_every_row);
            self.report(&standings, &cx);
            let mut outputs = self.route(&table, &cx);
            self.conduct.iter().for_each(|conduct| conduct.complete(&mut outputs, &cx, &inputs));
            outputs.extend((!standings.0.is_empty()).then(|| (CORRECTIONS.to_owned(), standings.to_table())));
            outputs
        })
        .await)
    }

    fn as_ai(&self) -> Option<&AiStep> {
        Some(self)
    }
}
