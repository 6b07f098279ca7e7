//! Finding the rows that a node's corrections are about, and putting them in.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ahash::{HashMap as FastMap, HashSet as FastSet};
use parking_lot::Mutex;
use rowmill_table::{Column, RowId, Table};

use super::attachments;
use super::by_hand::HandForm;
use super::question::Question;
use super::standing::{Mark, Standing, Standings};
use super::step::AiStep;
use super::subject::Subject;
use crate::run::RowResults;
use crate::workflow::Correction;

const CHANGED: &str = "The row's input has changed since.";
const GONE: &str = "Its row has changed or is gone.";
const HASH_CHARS: usize = 16;

/// A node's corrections, each on its row of one input.
#[derive(Default)]
pub struct Placed {
    /// None where there are no corrections.
    form: Option<HandForm>,
    rows: FastMap<usize, Placement>,
    /// Those that no row answers to.
    strays: Vec<RowId>,
}

struct Placement {
    correction: Correction,
    lapse: Mutex<Option<String>>,
}

impl AiStep {
    /// A hash of what `row` has in the `reads` columns. None where one of them is gone.
    pub(super) fn input_hash(&self, subject: &Subject, row: usize, reads: &[String]) -> Option<String> {
        let columns = reads.iter().map(|name| subject.seen.column(name)).collect::<Option<Vec<_>>>()?;
        Some(self.hash_cells(subject, row, &columns))
    }

    fn hash_cells(&self, subject: &Subject, row: usize, columns: &[&Column]) -> String {
        let mut hasher = blake3::Hasher::new();
        for cell in columns.iter().flat_map(|column| subject.seen_rows(row).map(|row| column.cell(row))) {
            // No text holds the byte 0xff.
            hasher.update(cell.text().as_bytes()).update(&[0xff]);
        }
        for path in self.attachments.iter().flat_map(|named| named.paths(subject, row).unwrap_or_default()) {
            hasher.update(&attachments::digest(&path).map(|digest| digest.hash).unwrap_or_default());
        }
        hasher.finalize().to_hex()[..HASH_CHARS].to_owned()
    }

    pub(super) fn place(&self, question: &Question, subject: &Subject) -> Result<Placed, String> {
        self.place_these(&self.corrections, question, subject)
    }

    pub(super) fn place_these(
        &self,
        corrections: &[Correction],
        question: &Question,
        subject: &Subject,
    ) -> Result<Placed, String> {
        if corrections.is_empty() {
            return Ok(Placed::default());
        }
        let form = HandForm::of(&question.frame)?;
        let mut unplaced: FastMap<RowId, &Correction> = corrections.iter().map(|one| (one.row, one)).collect();
        let by_id = subject.rows.ids().iter().enumerate().filter_map(|(row, id)| Some((row, unplaced.remove(id)?)));
        let mut found: FastMap<usize, &Correction> = by_id.collect();
        for (row, correction) in self.find_by_input(subject, unplaced.values().copied()) {
            if let Entry::Vacant(place) = found.entry(row) {
                place.insert(correction);
                unplaced.remove(&correction.row);
            }
        }
        let placement = |(row, correction): (usize, &Correction)| {
            let is_changed = self.input_hash(subject, row, &correction.reads).as_ref() != Some(&correction.input);
            let lapse = is_changed.then(|| CHANGED.to_owned()).or(form.check(&correction.fixed).err());
            (row, Placement { correction: correction.clone(), lapse: Mutex::new(lapse) })
        };
        // A row that is still waiting for its own input cannot be told to have changed.
        let rows = found.into_iter().filter(|(row, _)| subject.rows.statuses()[*row].is_ok()).map(placement).collect();
        let strays = unplaced.into_keys().filter(|id| !self.pinned.contains(id)).collect();
        Ok(Placed { form: Some(form), rows, strays })
    }

    /// Without a key column, a row gets a new id when any of its cells changes. It is still the same row to this
    /// node where no other has what it had in the columns that were read.
    fn find_by_input<'a>(
        &self,
        subject: &Subject,
        corrections: impl Iterator<Item = &'a Correction>,
    ) -> Vec<(usize, &'a Correction)> {
        let mut groups = HashMap::<&[String], FastMap<&str, (&Correction, Vec<usize>)>>::new();
        for correction in corrections.filter(|correction| !correction.reads.is_empty()) {
            groups.entry(&correction.reads).or_default().insert(&correction.input, (correction, Vec::new()));
        }
        for (reads, wanted) in &mut groups {
            let Some(columns) = reads.iter().map(|name| subject.seen.column(name)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            for row in 0..subject.rows.len() {
                if let Some((_, rows)) = wanted.get_mut(self.hash_cells(subject, row, &columns).as_str()) {
                    rows.push(row);
                }
            }
        }
        let only = |(correction, rows): (&'a Correction, Vec<usize>)| (rows.len() == 1).then(|| (rows[0], correction));
        groups.into_values().flat_map(FastMap::into_values).filter_map(only).collect()
    }
}

impl Placed {
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows.keys().copied()
    }

    /// The correction on `row`, and why it has lapsed if it has.
    pub fn on(&self, row: usize) -> Option<(&Correction, Option<String>)> {
        self.rows.get(&row).map(|placement| (&placement.correction, placement.lapse.lock().clone()))
    }

    /// The rows whose every field is fixed.
    pub fn wholly_fixed(&self) -> FastSet<usize> {
        let is_whole = |Placement { correction, lapse }: &Placement| {
            lapse.lock().is_none() && self.form.as_ref().is_some_and(|form| form.is_whole(&correction.fixed))
        };
        self.rows.iter().filter(|(_, placement)| is_whole(placement)).map(|(row, _)| *row).collect()
    }

    /// Gives `row` the model's `answer` with what was fixed put in, and returns whether it did.
    pub fn apply(&self, row: usize, answer: Option<&str>, to: &Filling) -> bool {
        let Some((placement, form)) = self.rows.get(&row).zip(self.form.as_ref()) else { return false };
        let (fixed, mut lapse) = (&placement.correction.fixed, placement.lapse.lock());
        let Some(amended) = form.amend(answer, fixed).filter(|_| lapse.is_none() && !fixed.is_empty()) else {
            return false;
        };
        let text = to.step.render(to.subject, row).map(|filled| filled.text).unwrap_or_default();
        match to.question.cells(&amended, &to.subject.asked(row, &text)) {
            Ok(cells) => to.results.answer([row], |columns| to.question.fill(&cells, columns)),
            // The model's part may be what is wanting, which is no fault of the correction.
            Err(_) if !form.is_whole(fixed) => return false,
            Err(rejection) => *lapse = Some(rejection.broken_rule()),
        }
        lapse.is_none()
    }

    /// How each correction stands in `answered`, the table that `node` made.
    pub fn standings(&self, answered: &Table, node: &str, with_strays: bool) -> Standings {
        let standing = |(&row, Placement { correction, lapse }): (&usize, &Placement)| {
            let lapse = lapse.lock().clone();
            let said = |field| self.form.as_ref()?.value_of(answered.field(node, field)?.cell(row));
            let fixed = correction.fixed.keys().map(|field| (field, Mark::Fixed));
            let confirmed = correction.confirmed.iter().map(|(field, value)| {
                let differs = said(field).is_some_and(|said| !is_same(&said, value));
                (field, if differs { Mark::Disputed } else { Mark::Confirmed })
            });
            let marks = fixed.chain(confirmed);
            let marks = marks.map(|(field, mark)| (field.clone(), if lapse.is_some() { Mark::Lapsed } else { mark }));
            (answered.ids()[row], Standing { correction: correction.row, marks: marks.collect(), lapse })
        };
        let stray =
            |&id: &RowId| (id, Standing { correction: id, marks: Default::default(), lapse: Some(GONE.to_owned()) });
        Standings(self.rows.iter().map(standing).chain(self.strays.iter().filter(|_| with_strays).map(stray)).collect())
    }
}

/// The editor writes 1.0 as 1.
fn is_same(a: &serde_json::Value, b: &serde_json::Value) -> bool {
    a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64())
}

/// Where answers go, and what turns one into cells.
pub struct Filling<'a> {
    pub step: &'a AiStep,
    pub question: &'a Question,
    pub subject: &'a Subject,
    pub results: &'a RowResults,
}
