//! One row, in full: its cells, its prompt as sent, each attempt, and what a person makes of its answer.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::ZonedDateTime;
use rowmill_table::{RowId, Table};
use serde::Serialize;
use ts_rs::TS;

use super::{CellView, Engine, Job, TableRef};
use crate::ai::{AiStep, Judgement, PromptView, Review, TraceView};
use crate::check::{Checked, Restored};
use crate::files::Sources;
use crate::journal::{AttemptView, Key, Reader, Verdict};
use crate::kind::{Inputs, Moment};
use crate::run::RunId;
use crate::workflow::{Correction, Graph, MAIN, Wire};
use crate::{Error, Result};

/// `prompt` is null where the node has none, or where `problem` says why it cannot be made.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct RowDetail {
    pub cells: Vec<CellView>,
    pub prompt: Option<PromptView>,
    pub problem: Option<String>,
    pub attempts: Vec<AttemptView>,
    /// Null where the answer cannot be corrected.
    pub review: Option<Review>,
    /// Set where the node has worked on the row in steps, which then hold the attempts.
    pub trace: Option<TraceView>,
}

/// Which row of a node's input is meant.
#[derive(Clone, Copy)]
enum InputRow {
    At(usize),
    Id(RowId),
}

/// What a node asks about one row, and the last that came of it.
struct Asking<'a> {
    step: &'a AiStep,
    inputs: &'a Inputs,
    moment: &'a Moment<'a>,
    row: usize,
    prompt: Result<PromptView, String>,
    key: Option<Key>,
    verdict: Option<Verdict>,
}

impl Asking<'_> {
    fn answer(&self) -> Option<String> {
        self.verdict.as_ref()?.answer.clone().ok()
    }
}

impl Engine {
    /// Row `index` of a table, and how its own node came to answer it.
    pub fn inspect_row(&self, at: &TableRef, index: usize) -> Result<RowDetail> {
        let Some(table) = self.table(at)?.filter(|table| index < table.len()) else { return Ok(RowDetail::default()) };
        let detail = self.inspect_answer(at, table.ids()[index])?;
        Ok(RowDetail { cells: CellView::of_row(&table, index, usize::MAX), ..detail })
    }

    /// How a node came to answer a row, which may be looked at further downstream.
    pub fn inspect_answer(&self, at: &TableRef, row: RowId) -> Result<RowDetail> {
        self.explain(at, InputRow::Id(row))
    }

    /// What the saved workflow would ask about row `index` of a node's input.
    pub fn inspect_prompt(&self, at: &TableRef, index: usize) -> Result<RowDetail> {
        self.explain(at, InputRow::At(index))
    }

    /// What a run's Brains and Agents did, step by step: about every row, or only the one at this index of their input.
    pub fn traces(&self, run: RunId, row: Option<usize>) -> Result<Vec<TraceView>> {
        let (run, journal) = (self.store().run(run)?.id, Reader::open(self.store())?);
        journal
            .traced_by(run, row)?
            .into_iter()
            .filter_map(|key| TraceView::read(&journal, run, key).transpose())
            .collect()
    }

    /// The corrections that the node is to have once `judgement` is passed on its answer to `row`. Saving them is
    /// an edit like any other.
    pub fn judge_answer(&self, at: &TableRef, row: RowId, judgement: Judgement) -> Result<Vec<Correction>> {
        let judge = |asking: Asking| {
            let examined = asking.step.examine(asking.inputs, asking.moment, asking.row, asking.answer());
            examined.and_then(|examined| examined.judge(judgement)).map_err(Error::Refused)
        };
        let judged = self.asking(&TableRef { run: None, ..at.clone() }, InputRow::Id(row), judge)?;
        judged.map_err(|problem| Error::Refused(problem.unwrap_or(format!("{} has no answer to this row.", at.node))))
    }

    fn explain(&self, at: &TableRef, row: InputRow) -> Result<RowDetail> {
        let explained = self.asking(at, row, |asking| {
            let journal = Reader::open(self.store())?;
            let (mut last, mut review) = (asking.verdict.as_ref().and_then(|verdict| verdict.last_attempt), None);
            match (row, at.run) {
                (InputRow::Id(id), Some(run)) => last = journal.last_attempt(run, &at.node, id)?.or(last),
                (InputRow::Id(_), None) => {
                    let examined = asking.step.examine(asking.inputs, asking.moment, asking.row, asking.answer());
                    review = examined.ok().map(|examined| examined.review());
                }
                (InputRow::At(_), _) => {}
            }
            let key = asking.key.filter(|_| matches!(row, InputRow::Id(_)));
            let trace = key.map(|key| asking.step.trace(&journal, at.run, key)).transpose()?.flatten();
            let attempts =
                last.filter(|_| trace.is_none()).map(|last| journal.trace(last)).transpose()?.unwrap_or_default();
            let pack = attempts.last().and_then(|last| last.pack.as_ref()).filter(|_| matches!(row, InputRow::Id(_)));
            Ok(RowDetail {
                cells: Vec::new(),
                problem: asking.prompt.as_ref().err().cloned(),
                prompt: asking.prompt.ok().map(|alone| alone.sent_in(pack)),
                attempts,
                review,
                trace,
            })
        })?;
        Ok(explained.unwrap_or_else(|problem| RowDetail { problem, ..RowDetail::default() }))
    }

    /// Hands `look` what the node asks about `row`. Where it asks nothing, gives the node's problem if it has one.
    fn asking<T>(
        &self,
        at: &TableRef,
        row: InputRow,
        look: impl FnOnce(Asking) -> Result<T>,
    ) -> Result<Result<T, Option<String>>> {
        let (checked, now) = self.checked_at(at)?;
        let Some(node) = checked.nodes.get(&at.node).filter(|node| node.run_on.is_some()) else { return Ok(Err(None)) };
        let Some(step) = node.step.as_ref().and_then(|step| step.as_ai()) else {
            let problem = checked.problems.iter().find(|problem| problem.node.as_ref() == Some(&at.node));
            return Ok(Err(problem.map(|problem| problem.message.clone())));
        };
        if let Some(run) = at.run {
            step.recall_passages(self.store(), run, at.node.as_str())?;
        }
        let table_on = |Wire { from, port }: &Wire| match at.pinned && port == MAIN {
            true => node.pinned.clone(),
            false => {
                let source = TableRef { node: from.node.clone(), port: from.port.clone(), pinned: false, ..at.clone() };
                self.table(&source).ok().flatten()
            }
        };
        let Some(inputs) = Inputs::gather(&node.wires, table_on) else { return Ok(Err(None)) };
        let place = |input: Table| match row {
            _ if node.whole_table => Some(0),
            InputRow::At(index) => Some(index),
            InputRow::Id(id) => input.ids().iter().position(|other| *other == id),
        };
        let moment = Moment { now: &now, variables: &checked.variables, store: self.store() };
        let explained = place(inputs.main()).and_then(|row| Some((row, step.explain(&inputs, &moment, row)?)));
        let Some((row, explanation)) = explained else { return Ok(Err(None)) };
        let verdict = match &explanation {
            Ok(explanation) => explanation.verdict(&Reader::open(self.store())?)?,
            Err(_) => None,
        };
        let key = explanation.as_ref().ok().map(|explanation| explanation.key);
        let prompt = explanation.map(|explanation| explanation.prompt);
        look(Asking { step, inputs: &inputs, moment: &moment, row, prompt, key, verdict }).map(Ok)
    }

    /// The workflow as it stands, or as a past run had it, and the time that its prompts were made with.
    pub(super) fn checked_at(&self, at: &TableRef) -> Result<(Arc<Checked>, ZonedDateTime)> {
        let &TableRef { workflow, run, ref node, .. } = at;
        let session = self.session(workflow);
        let Some(run) = run else {
            let workflow = workflow.ok_or_else(|| Error::Refused("Name a workflow or a run.".to_owned()))?;
            let checked =
                self.check_frozen(&mut self.freeze(&Job::of_saved(workflow))?, &session.sources, &HashMap::new());
            return Ok((checked, self.shown_time(workflow)?));
        };
        let mut frozen = self.store().frozen(run)?;
        let graph = Graph::new(&frozen.workflow, &mut Vec::new());
        let needed = graph.with_upstream(node);
        // The others are not checked, and still say which columns were kept from the prompt as labels.
        frozen.workflow.nodes.iter_mut().for_each(|other| other.disabled |= !needed.contains(&other.id));
        let earlier = needed.iter().filter(|id| **id != node || graph.wires_into(node).is_empty());
        let restored = earlier
            .map(|id| {
                Ok((
                    (*id).clone(),
                    Restored {
                        outputs: session.saved_outputs(self.store(), run, id)?,
                        fingerprint: Default::default(),
                    },
                ))
            })
            .collect::<Result<_>>()?;
        let checked = self.check_frozen(&mut frozen, &Sources::default(), &restored);
        Ok((checked, self.store().run(run)?.local_start()))
    }
}
