//! What a comparison needs to know about a node's rows, beyond the table that it gave.

use std::collections::HashMap;

use rowmill_llm::Usd;
use rowmill_table::{Cell, Column, ColumnType, Table};

use super::by_hand::{HandForm, choices_of, is_list, to_text};
use super::question::{Question, Respondent};
use super::review::PROBE;
use super::step::AiStep;
use super::subject::Subject;
use crate::journal::{Key, Reader};
use crate::kind::{Inputs, Moment};
use crate::run::Reach;
use crate::workflow::Correction;
use crate::{Error, Result};

/// A part of an answer that can have a label.
#[derive(Clone)]
pub struct ScoredField {
    pub name: String,
    pub kind: ColumnType,
    pub choices: Vec<String>,
    pub is_list: bool,
}

/// What a row's answer took when it was bought.
#[derive(Clone, Copy)]
pub struct Bill {
    pub cost: Option<Usd>,
    /// None for the built-in model, which answers many rows at once.
    pub elapsed_ms: Option<u64>,
    /// Whether it came in a pack or a batch.
    pub is_discounted: bool,
}

pub struct Scrutiny<'a> {
    step: &'a AiStep,
    inputs: Inputs,
    moment: &'a Moment<'a>,
    question: Question,
    subject: Subject,
    form: HandForm,
}

impl AiStep {
    pub fn scrutinise<'a>(&'a self, inputs: Inputs, moment: &'a Moment<'a>) -> Result<Scrutiny<'a>> {
        let question = self.question(&inputs, moment).map_err(Error::Refused)?;
        let form = HandForm::of(&question.frame).map_err(Error::Refused)?;
        let subject = self.subject(&inputs, None, Reach::ALL, moment);
        Ok(Scrutiny { step: self, inputs, moment, question, subject, form })
    }

    /// The model that is asked first.
    pub fn model_id(&self) -> String {
        match &self.manner.respondent {
            Respondent::Models(models) => models[0].id.to_string(),
            Respondent::BuiltIn(model) => model.id(),
        }
    }
}

impl Scrutiny<'_> {
    pub fn fields(&self) -> Vec<ScoredField> {
        let field = |(name, schema): (&String, _)| {
            let kind = self.step.fields.iter().find(|field| field.name == *name)?.kind;
            Some(ScoredField { name: name.clone(), kind, choices: choices_of(schema), is_list: is_list(schema) })
        };
        self.form.fields().filter_map(field).collect()
    }

    /// What a cell of the node's output says, as a person would type it. None where it has no answer.
    pub fn text_of(&self, cell: Cell) -> Option<String> {
        self.form.value_of(cell).as_ref().map(to_text)
    }

    /// What those of `corrections` that still hold say about `field`, by row.
    pub fn labels(&self, corrections: &[Correction], field: &str) -> Result<HashMap<usize, String>> {
        let placed = self.step.place_these(corrections, &self.question, &self.subject).map_err(Error::Refused)?;
        let label = |row| match placed.on(row)? {
            (Correction { fixed, confirmed, .. }, None) => {
                Some((row, to_text(fixed.get(field).or(confirmed.get(field))?)))
            }
            (_, Some(_)) => None,
        };
        Ok(placed.rows().filter_map(label).collect())
    }

    pub fn columns_read(&self, row: usize) -> Vec<String> {
        self.step.columns_read(&self.subject.seen.pick([row]), &self.inputs, self.moment)
    }

    /// All that the model is told besides the row that it is asked about.
    pub fn fixed_text(&self) -> String {
        let one = self.subject.seen.pick(0..self.subject.seen.len().min(1));
        let blank = |column: &Column| {
            Column::inferred(column.heading().clone(), one.ids().iter().map(|_| Cell::Text(PROBE)).collect())
        };
        let blanked: Table = one.with_columns(one.columns().iter().map(blank));
        let bindings = self.step.bindings(blanked, &self.inputs, self.moment);
        let rendered = (!one.is_empty()).then(|| self.step.message.render(&bindings, Some(0), None).ok()).flatten();
        let message = rendered.map_or_else(|| self.step.message.source(), |filled| filled.prompt);
        let parts = [&self.question.frame.instructions, &message].into_iter().chain(&self.question.manner.guidance);
        parts.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// The examples that go with its categories.
    pub fn examples(&self) -> impl Iterator<Item = &String> {
        self.question.frame.choices.iter().flat_map(|choices| &choices.labels).flat_map(|label| &label.examples)
    }

    /// For each of `rows`, which are in order. None where nothing was ever asked.
    pub fn bills(&self, rows: &[usize]) -> Result<Vec<Option<Bill>>> {
        let (journal, repeats) = (self.moment.read_journal()?, self.repeats_before(rows));
        let bill = |row: &usize| {
            let search = self.step.search.as_deref();
            let searched = search.and_then(|search| search.known_answer(&self.inputs, self.moment, *row));
            let subject = self.step.subject(&self.inputs, searched.as_ref(), Reach::ALL, self.moment);
            self.step.look_up_passages(&subject, *row, true)?;
            let Ok(request) = self.step.request_for(&self.question, &subject, *row) else { return Ok(None) };
            if request.is_empty {
                return Ok(Some(Bill { cost: Some(Usd::ZERO), elapsed_ms: None, is_discounted: false }));
            }
            let own = self.question.key_of_repeat(request.key, repeats.get(row).copied().unwrap_or(0));
            let ahead = search.and_then(|search| Some(search.explain(&self.inputs, self.moment, *row)?.ok()?.key));
            self.bill([own].into_iter().chain(ahead), &journal)
        };
        rows.iter().map(bill).collect()
    }

    fn bill(&self, keys: impl Iterator<Item = Key>, journal: &Reader) -> Result<Option<Bill>> {
        let (mut cost, mut attempts) = (Usd::ZERO, Vec::new());
        for key in keys {
            let Some(verdict) = journal.verdict(key)? else { return Ok(None) };
            cost += verdict.cost;
            attempts.extend(verdict.last_attempt.map(|last| journal.trace(last)).transpose()?.unwrap_or_default());
        }
        let is_unpriced = attempts.iter().any(|attempt| attempt.reply.is_some() && attempt.cost_usd.is_none());
        let elapsed_ms = attempts.iter().filter_map(|attempt| attempt.elapsed_ms).reduce(|a, b| a + b);
        let is_discounted = attempts.iter().any(|attempt| attempt.batched || attempt.rows_in_call > 1);
        Ok(Some(Bill { cost: (!is_unpriced).then_some(cost), elapsed_ms, is_discounted }))
    }

    /// Where identical rows get separate answers, how many are ahead of each of `rows`.
    fn repeats_before(&self, rows: &[usize]) -> HashMap<usize, u64> {
        let end = rows.last().filter(|_| self.question.varies()).map_or(0, |last| last + 1);
        let mut seen = HashMap::new();
        let count = |row| {
            let key = self.step.request_for(&self.question, &self.subject, row).ok()?.key;
            Some((row, *seen.entry(key).and_modify(|seen| *seen += 1).or_default()))
        };
        let counted = (0..end).filter(|&row| self.subject.rows.statuses()[row].is_usable()).filter_map(count);
        counted.filter(|(_, repeats)| *repeats > 0).collect()
    }
}
