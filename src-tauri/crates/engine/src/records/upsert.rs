//! Saving the rows of a table as records, by their keys.

use std::collections::hash_map::Entry;

use ahash::HashMap;
use rowmill_table::{Cell, Column, RowId, thousands};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::Slot;
use super::record::{Record, folded_key, tags_in};
use super::{Clerk, RecordTable};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Which {
    #[default]
    #[schemars(title = "Add and update")]
    All,
    #[schemars(title = "Only add")]
    New,
    #[schemars(title = "Only update")]
    Existing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Saved {
    Created,
    Updated,
    Unchanged,
    Skipped,
}

pub struct Upsert {
    pub which: Which,
    pub key: Column,
    /// Each fills the records' column of its name. A cell that holds no answer leaves that as it is.
    pub columns: Vec<Column>,
    pub add_tags: Option<Column>,
    pub remove_tags: Option<Column>,
}

impl Saved {
    pub const ALL: [Saved; 4] = [Saved::Created, Saved::Updated, Saved::Unchanged, Saved::Skipped];

    pub fn word(self) -> &'static str {
        ["created", "updated", "unchanged", "skipped"][self as usize]
    }
}

/// Those of `rows` whose key is empty or is that of an earlier one, each with the reason.
pub fn faulty_keys(key: &Column, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, String)> {
    let mut firsts = HashMap::default();
    rows.filter_map(move |row| match (key.cell(row).text().trim(), key.name()) {
        ("", name) => Some((row, format!("Its {name} is empty, and a record needs a key."))),
        (text, name) => match firsts.entry(folded_key(text)) {
            Entry::Occupied(first) => {
                Some((row, format!("Row {} has the same {name}, \"{text}\".", thousands(*first.get() + 1))))
            }
            Entry::Vacant(free) => {
                free.insert(row);
                None
            }
        },
    })
}

impl Upsert {
    /// Where each of its columns goes, with a field added to `table` for each that is new.
    pub fn slots(&self, table: &mut RecordTable) -> Result<Vec<Slot>> {
        let mut slots = Vec::new();
        for column in &self.columns {
            let slot = table.slot_or_new(column.name())?;
            if let Some(other) = slots.iter().position(|other| *other == slot) {
                let (one, other) = (self.columns[other].name(), column.name());
                return Err(Error::Refused(format!(
                    "\"{one}\" and \"{other}\" would fill the same field. Rename one."
                )));
            }
            slots.push(slot);
        }
        Ok(slots)
    }

    /// With the row's `id`, a run that has changed a record for it does not do so again.
    pub fn save(&self, clerk: &mut Clerk, slots: &[Slot], row: usize, id: Option<RowId>) -> Result<Saved> {
        let key = self.key.cell(row).text();
        let texts = || self.columns.iter().chain(&self.add_tags).chain(&self.remove_tags).map(|it| it.cell(row).text());
        let place = id.map(|id| clerk.author().place(id, 0, &(key, Vec::from_iter(texts()))));
        if let Some(saved) = place.map(|place| clerk.recall(place)).transpose()?.flatten() {
            return Ok(saved);
        }
        let old = clerk.find(key)?;
        let mut new = match (&old, self.which) {
            (Some(_), Which::New) | (None, Which::Existing) => return Ok(Saved::Skipped),
            (Some((_, old)), _) => old.clone(),
            (None, _) => Record::new(key)?,
        };
        self.fill(&mut new, slots, row)?;
        let saved = match &old {
            Some((_, old)) if new.changes_from(Some(old)).is_empty() => return Ok(Saved::Unchanged),
            Some(_) => Saved::Updated,
            None => Saved::Created,
        };
        place.into_iter().try_for_each(|place| clerk.remember(place, &saved))?;
        clerk.put(old.as_ref(), &new).map(|()| saved)
    }

    fn fill(&self, record: &mut Record, slots: &[Slot], row: usize) -> Result<()> {
        for (column, &slot) in self.columns.iter().zip(slots).filter(|(_, slot)| **slot != Slot::Key) {
            if let cell @ (Cell::Text(_) | Cell::Json(_)) = column.cell(row) {
                record.set(slot, &cell.flat_text())?;
            }
        }
        let [added, removed] = [&self.add_tags, &self.remove_tags]
            .map(|tags| tags.as_ref().map(|tags| tags.cell(row).flat_text()).unwrap_or_default());
        record.retag(tags_in(&added), tags_in(&removed))
    }
}
