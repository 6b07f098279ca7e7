//! A person's look at one row's answer, and the correction that comes of it.

use indexmap::IndexMap;
use rowmill_table::{Cell, Cells, Column, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::by_hand::{HandForm, choices_of, is_list, to_text};
use super::question::Question;
use super::step::AiStep;
use super::subject::Subject;
use crate::kind::{Inputs, Moment};
use crate::workflow::Correction;

/// Stands in a cell to find out whether the prompt reads it.
pub(super) const PROBE: &str = "\u{1}";

#[derive(Debug, Clone, Serialize, TS)]
pub struct Review {
    pub fields: Vec<AnswerField>,
    /// Whether the row has a correction, lapsed or not.
    pub corrected: bool,
    /// Why that correction no longer holds.
    pub lapse: Option<String>,
}

/// A part of an answer that can be corrected. Each value is text as it would be typed, and null where there is none.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AnswerField {
    pub field: String,
    pub column: String,
    pub choices: Vec<String>,
    /// Whether it holds several items, one on each line.
    pub is_list: bool,
    pub by_model: Option<String>,
    pub fixed: Option<String>,
    pub confirmed: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Judgement {
    /// The model's answer is right, in every field that is not fixed.
    Confirm,
    /// What was typed, by field.
    Fix {
        texts: IndexMap<String, String>,
    },
    Withdraw,
}

/// One row of a node's input, with all that is known about its answer.
pub struct Examined<'a> {
    step: &'a AiStep,
    inputs: &'a Inputs,
    moment: &'a Moment<'a>,
    question: Question,
    subject: Subject,
    row: usize,
    form: HandForm,
    /// The model's own answer, as JSON text.
    answer: Option<String>,
    /// The row's correction, and why it has lapsed if it has.
    correction: Option<(Correction, Option<String>)>,
}

impl AiStep {
    /// `answer` is the journal's, for that row.
    pub fn examine<'a>(
        &'a self,
        inputs: &'a Inputs,
        moment: &'a Moment<'a>,
        row: usize,
        answer: Option<String>,
    ) -> Result<Examined<'a>, String> {
        let (question, subject) =
            (self.question(inputs, moment)?, self.subject(inputs, None, self.shown_reach(), moment));
        if !subject.rows.statuses()[row].is_ok() {
            return Err("This row has not come through the nodes before this one yet.".to_owned());
        }
        let placed = self.place(&question, &subject)?;
        let correction = placed.on(row).map(|(correction, lapse)| (correction.clone(), lapse));
        let form = HandForm::of(&question.frame)?;
        Ok(Examined { step: self, inputs, moment, question, subject, row, form, answer, correction })
    }

    /// The columns that make a difference to what is asked about the only row of `one`.
    pub(super) fn columns_read(&self, one: &Table, inputs: &Inputs, moment: &Moment) -> Vec<String> {
        let prompt = |table: Table| {
            let bindings = self.bindings(table, inputs, moment);
            let query = self.grounding.as_ref().and_then(|it| it.query(&self.message, &bindings, Some(0)).ok());
            self.message.render(&bindings, Some(0), None).ok().map(|filled| (filled.prompt, query))
        };
        let usual = prompt(one.clone());
        let is_read = |column: &&Column| {
            let probe = Column::inferred(column.heading().clone(), [Cell::Text(PROBE)].into_iter().collect());
            let probed = one.columns().iter().map(|other| if other.name() == column.name() { &probe } else { other });
            prompt(one.with_columns(probed.cloned())) != usual
        };
        let mut names: Vec<String> =
            one.columns().iter().filter(is_read).map(|column| column.name().to_owned()).collect();
        names.extend(self.search.iter().flat_map(|search| search.columns_read(one, inputs, moment)));
        names.extend(self.attachments.iter().flat_map(|named| named.columns.clone()));
        names.sort();
        names.dedup();
        names
    }
}

impl Examined<'_> {
    pub fn review(&self) -> Review {
        let (by_model, correction) = (self.by_model(), self.correction.as_ref());
        let shape = self.step.results_for(self.subject.rows.pick([])).table();
        let field = |(field, schema): (&String, &Value)| {
            let text_in = |values: &Map<String, Value>| values.get(field).map(to_text);
            Some(AnswerField {
                field: field.clone(),
                column: shape.field(self.step.node.as_str(), field)?.name().to_owned(),
                choices: choices_of(schema),
                is_list: is_list(schema),
                by_model: text_in(&by_model),
                fixed: correction.and_then(|(correction, _)| text_in(&correction.fixed)),
                confirmed: correction.and_then(|(correction, _)| text_in(&correction.confirmed)),
            })
        };
        Review {
            fields: self.form.fields().filter_map(field).collect(),
            corrected: correction.is_some(),
            lapse: correction.and_then(|(_, lapse)| lapse.clone()),
        }
    }

    /// All of the node's corrections, as they are after `judgement`.
    pub fn judge(&self, judgement: Judgement) -> Result<Vec<Correction>, String> {
        let holding = self.correction.clone().filter(|(_, lapse)| lapse.is_none());
        let (mut fixed, mut confirmed) = holding.map(|(old, _)| (old.fixed, old.confirmed)).unwrap_or_default();
        match judgement {
            Judgement::Withdraw => (fixed, confirmed) = Default::default(),
            Judgement::Confirm => {
                confirmed = self.by_model();
                confirmed.retain(|field, _| !fixed.contains_key(field));
                if confirmed.is_empty() || self.form.check(&confirmed).is_err() {
                    return Err("The model gave no answer here that could be confirmed. Fix it instead.".to_owned());
                }
            }
            Judgement::Fix { texts } => {
                fixed.extend(texts.iter().map(|(field, text)| (field.clone(), self.form.parse(field, text))));
                confirmed.retain(|field, _| !fixed.contains_key(field));
                self.form.check(&fixed)?;
                let amended = self.form.amend(self.answer.as_deref(), &fixed);
                self.cells(&amended.ok_or("The model has not answered this row, so fill in every column.")?)?;
            }
        }

        let (row, earlier) = (self.subject.rows.ids()[self.row], self.correction.as_ref().map(|(old, _)| old.row));
        let mut all = self.step.corrections.clone();
        all.retain(|other| Some(other.row) != earlier);
        if !(fixed.is_empty() && confirmed.is_empty()) {
            let reads = match self.step.per_row {
                true => self.step.columns_read(&self.subject.seen.pick([self.row]), self.inputs, self.moment),
                false => self.subject.seen.names().map(str::to_owned).collect(),
            };
            let input = self.step.input_hash(&self.subject, self.row, &reads).unwrap_or_default();
            all.push(Correction { row, reads, input, fixed, confirmed });
        }
        Ok(all)
    }

    /// A cell for each of the node's fields.
    fn cells(&self, answer: &str) -> Result<Vec<Cells>, String> {
        let text = self.step.render(&self.subject, self.row).map(|filled| filled.text).unwrap_or_default();
        let json =
            self.question.cells(answer, &self.subject.asked(self.row, &text)).map_err(|why| why.broken_rule())?;
        let mut columns = vec![Cells::default(); self.step.fields.len()];
        self.question.fill(&json, &mut columns);
        Ok(columns)
    }

    /// What the model said in each field that can be corrected.
    fn by_model(&self) -> Map<String, Value> {
        let Some(answer) = &self.answer else { return Map::new() };
        let Ok(columns) = self.cells(answer) else {
            // It lacks something that the node wants, and the rest of it is still the place to start from.
            return serde_json::from_str(answer).unwrap_or_default();
        };
        let value = |(name, _): (&String, &Value)| {
            let position = self.step.fields.iter().position(|field| field.name == *name)?;
            Some((name.clone(), self.form.value_of(columns[position].get(0))?))
        };
        self.form.fields().filter_map(value).collect()
    }
}
