//! What a node would ask about one row, for the editor to show.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rowmill_llm::Usd;
use rowmill_table::{RowStatus, Table};
use serde::Serialize;
use ts_rs::TS;

use super::RunOn;
use super::economy::cascade::{Docket, standing_answer};
use super::estimate::{Estimator, Size, Terms, tokens_in};
use super::question::{Question, Respondent};
use super::step::{AiStep, unmade};
use super::subject::Subject;
use crate::journal::{Key, PackText, Reader, Verdict};
use crate::kind::{Inputs, Moment};
use crate::knowledge::Passage;
use crate::run::Reach;
use crate::template::PromptPart;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PromptView {
    pub system: Option<String>,
    pub parts: Vec<PromptPart>,
    /// Those of a knowledge base that are in it, the best first.
    pub passages: Vec<Arc<Passage>>,
    pub tokens: u64,
    pub low_usd: Option<Usd>,
    pub high_usd: Option<Usd>,
}

impl PromptView {
    /// The call that the row went in with others, if it did, with the longest stretch of its own text picked out.
    pub(crate) fn sent_in(self, pack: Option<&PackText>) -> PromptView {
        let Some(PackText { system, prompt }) = pack else { return self };
        let inserted = self.parts.iter().filter(|part| part.inserted).map(|part| part.text.as_str());
        let own = inserted.max_by_key(|text| text.len()).unwrap_or_default();
        // The closing marker tells the row's whole text from a part of another's.
        let at = ["\n</data-", "</data-"].iter().find_map(|marker| prompt.find(&format!("{own}{marker}")));
        let (start, end) = at.map_or((0, 0), |at| (at, at + own.len()));
        let parts = [(&prompt[..start], false), (&prompt[start..end], true), (&prompt[end..], false)];
        let parts = parts.into_iter().filter(|(text, _)| !text.is_empty());
        PromptView {
            parts: parts.map(|(text, inserted)| PromptPart { text: text.to_owned(), inserted }).collect(),
            tokens: tokens_in(prompt) + system.as_deref().map_or(0, tokens_in),
            system: system.clone(),
            ..self
        }
    }
}

pub struct Explanation {
    pub prompt: PromptView,
    pub key: Key,
    /// Of a cascade's ruling on the row.
    ruling_key: Option<Key>,
}

impl Explanation {
    /// What last came of asking, unless a cheap stage has answered in its place.
    pub fn verdict(&self, journal: &Reader) -> crate::Result<Option<Verdict>> {
        let own = journal.verdict(self.key)?;
        let Some(key) = self.ruling_key.filter(|_| own.as_ref().is_none_or(|own| own.answer.is_err())) else {
            return Ok(own);
        };
        Ok(journal.verdict(key)?.and_then(standing_answer).or(own))
    }
}

impl AiStep {
    /// The rows that go into the node as the editor shows it.
    pub(super) fn shown_reach(&self) -> Reach {
        if self.run_on == RunOn::Test { Reach::ALL } else { Reach::First(self.run_on.rows()) }
    }

    pub fn explain(&self, inputs: &Inputs, moment: &Moment, row: usize) -> Option<Result<Explanation, String>> {
        let searched = self.search.as_ref().and_then(|search| search.known_answer(inputs, moment, row));
        let subject = self.subject(inputs, searched.as_ref(), self.shown_reach(), moment);
        (row < subject.rows.len()).then(|| self.explain_row(&self.question(inputs, moment)?, &subject, row))
    }

    fn explain_row(&self, question: &Question, subject: &Subject, row: usize) -> Result<Explanation, String> {
        self.look_up_passages(subject, row, true).map_err(|error| error.to_string())?;
        let request = self.request_for(question, subject, row).map_err(|flaw| flaw.to_string())?;
        let earlier =
            (0..if question.varies() { row } else { 0 }).filter(|&row| subject.rows.statuses()[row].is_usable());
        let repeats = earlier
            .filter(|&row| self.request_for(question, subject, row).is_ok_and(|other| other.key == request.key))
            .count();
        let (system, overhead) = question.overhead();
        let (fewest, more) = request.filled.awaited_tokens.clone().map_or((0, 0), RangeInclusive::into_inner);
        let tokens = overhead + request.tokens + more;
        let (low_usd, high_usd) = Estimator::default().range(
            &[(Size { least: tokens - more + fewest, most: tokens, is_certain: true }, 1)],
            question,
            &self.limits,
            Terms::default(),
        );
        let parts = match question.manner.respondent {
            Respondent::BuiltIn(_) => vec![PromptPart { text: request.filled.text, inserted: true }],
            Respondent::Models(_) => self
                .message
                .parts(&request.filled, &subject.bindings, subject.template_row(row))
                .map_err(|error| unmade(&error))?,
        };
        let passages = self.passages(subject, row).unwrap_or_default().to_vec();
        let prompt =
            PromptView { system: system.map(|text| text.to_string()), parts, passages, tokens, low_usd, high_usd };
        let key = question.key_of_repeat(request.key, repeats as u64);
        Ok(Explanation { prompt, key, ruling_key: Docket::new(self, question).ruling_key(key) })
    }

    /// The input, with the journal's answer for one row if it has any.
    pub(super) fn known_answer(&self, inputs: &Inputs, moment: &Moment, row: usize) -> Option<Table> {
        let (question, subject) = (self.question(inputs, moment).ok()?, self.subject(inputs, None, Reach::ALL, moment));
        let key = self.request_for(&question, &subject, Some(row).filter(|row| *row < subject.rows.len())?).ok()?.key;
        let answer = moment.read_journal().ok()?.verdict(key).ok()??.answer.ok()?;
        let results = self.results_for(subject.rows);
        results.answer([row], |columns| question.fill(&answer, columns));
        Some(results.table().with_statuses(vec![RowStatus::Ok; inputs.main().len()]))
    }
}
