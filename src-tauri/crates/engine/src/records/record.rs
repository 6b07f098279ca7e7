//! One record, and the parts of it that can change.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rowmill_table::{RowId, thousands};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::layout::Slot;
use crate::store::sql::{RowExt, row_id};
use crate::{Error, Result};

const MAX_LABEL_CHARS: usize = 500;
const MAX_TAGS: usize = 100;
const MAX_CELL_BYTES: usize = 1_000_000;
const TAG_SEPARATORS: [char; 2] = [';', ','];

/// What [`Record::read`] reads.
pub(super) const COLUMNS: &str = "id, key, status, tags, cells, deleted";

row_id!(RecordId);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Record {
    pub key: String,
    pub status: String,
    pub tags: BTreeSet<String>,
    /// By the place of each field. Those past its end are empty.
    pub cells: Vec<String>,
    pub deleted: bool,
}

/// Each has a text. That of a tag is the tag or nothing, and that of `Made` and `Deleted` the key or nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Made,
    Deleted,
    Key,
    Status,
    Tag(String),
    Field(usize),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub part: Part,
    pub before: String,
    pub after: String,
}

/// A name, a key or a tag, without the space around it.
pub fn label(what: &str, text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::Refused(format!("{what} cannot be empty."))),
        text if text.chars().nth(MAX_LABEL_CHARS).is_some() => {
            Err(Error::Refused(format!("{what} has at most {MAX_LABEL_CHARS} characters.")))
        }
        text => Ok(text.to_owned()),
    }
}

/// A key as it is compared, which the column `folded_key` also works out. Two ids may differ only in their letter case,
/// but two email addresses do not.
pub fn folded_key(key: &str) -> Cow<'_, str> {
    if key.contains('@') { key.trim().to_ascii_lowercase().into() } else { key.trim().into() }
}

pub fn is_alike(a: &str, b: &str) -> bool {
    let folded = |text| str::chars(str::trim(text)).flat_map(char::to_lowercase);
    folded(a).eq(folded(b))
}

/// The tags in a cell such as `vip; late`.
pub fn tags_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(TAG_SEPARATORS).map(str::trim).filter(|tag| !tag.is_empty())
}

impl RecordId {
    pub fn row(self) -> RowId {
        RowId(self.0.cast_unsigned())
    }
}

impl From<RowId> for RecordId {
    fn from(row: RowId) -> RecordId {
        RecordId(row.0.cast_signed())
    }
}

impl Change {
    /// From the first three columns.
    pub(super) fn read(row: &Row) -> rusqlite::Result<Change> {
        Ok(Change { part: row.json(0)?, before: row.get(1)?, after: row.get(2)? })
    }
}

impl Record {
    pub fn new(key: &str) -> Result<Record> {
        Ok(Record { key: label("A record's key", key)?, ..Record::default() })
    }

    pub(super) fn read(row: &Row) -> rusqlite::Result<(RecordId, Record)> {
        let (key, status, deleted) = (row.get(1)?, row.get(2)?, row.get(5)?);
        Ok((row.get(0)?, Record { key, status, tags: row.json(3)?, cells: row.json(4)?, deleted }))
    }

    pub fn field(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    pub fn text(&self, slot: Slot) -> String {
        match slot {
            Slot::Key => self.key.clone(),
            Slot::Status => self.status.clone(),
            Slot::Tags => Vec::from_iter(self.tags.iter().map(String::as_str)).join("; "),
            Slot::Field(place) => self.field(place).to_owned(),
        }
    }

    /// Puts `text` in a column.
    pub fn set(&mut self, slot: Slot, text: &str) -> Result<()> {
        match slot {
            Slot::Key => self.key = label("A record's key", text)?,
            Slot::Status if text.trim().is_empty() => self.status.clear(),
            Slot::Status => self.status = label("A status", text)?,
            Slot::Tags => {
                self.tags.clear();
                tags_in(text).try_for_each(|tag| self.add_tag(tag))?;
            }
            Slot::Field(_) if text.len() > MAX_CELL_BYTES => {
                return Err(Error::Refused(format!("A field holds at most {} bytes.", thousands(MAX_CELL_BYTES))));
            }
            Slot::Field(place) => {
                self.cells.resize(self.cells.len().max(place + 1), String::new());
                text.clone_into(&mut self.cells[place]);
            }
        }
        Ok(())
    }

    /// A tag that it has in another letter case stays as it is.
    pub fn add_tag(&mut self, tag: &str) -> Result<()> {
        if tag.contains(TAG_SEPARATORS) {
            return Err(Error::Refused("A tag cannot hold a comma or a semicolon.".to_owned()));
        }
        if !self.tags.iter().any(|own| is_alike(own, tag)) {
            self.tags.insert(label("A tag", tag)?);
        }
        match self.tags.len() {
            ..=MAX_TAGS => Ok(()),
            _ => Err(Error::Refused(format!("A record has at most {MAX_TAGS} tags."))),
        }
    }

    pub fn remove_tag(&mut self, tag: &str) {
        self.tags.retain(|own| !is_alike(own, tag));
    }

    pub fn retag<'a>(
        &mut self,
        mut added: impl Iterator<Item = &'a str>,
        removed: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        removed.for_each(|tag| self.remove_tag(tag));
        added.try_for_each(|tag| self.add_tag(tag))
    }

    /// Puts back what `change` replaced. A record that it made is deleted, and so can still be restored.
    pub fn revert(&mut self, Change { part, before, .. }: &Change) -> Result<()> {
        match part {
            Part::Made => self.deleted = true,
            Part::Deleted => self.deleted = !before.is_empty(),
            Part::Key => self.set(Slot::Key, before)?,
            Part::Status => self.set(Slot::Status, before)?,
            Part::Field(place) => self.set(Slot::Field(*place), before)?,
            Part::Tag(tag) if before.is_empty() => drop(self.tags.remove(tag)),
            Part::Tag(tag) => drop(self.tags.insert(tag.clone())),
        }
        Ok(())
    }

    /// How it differs from `old`, which is None where it is new.
    pub fn changes_from(&self, old: Option<&Record>) -> Vec<Change> {
        let change = |(part, before, after): (Part, &str, &str)| {
            (before != after).then(|| Change { part, before: before.to_owned(), after: after.to_owned() })
        };
        let Some(old) = old else { return change((Part::Made, "", &self.key)).into_iter().collect() };
        let key_if = |deleted| if deleted { self.key.as_str() } else { "" };
        let own = [
            (Part::Deleted, key_if(old.deleted), key_if(self.deleted)),
            (Part::Key, &old.key, &self.key),
            (Part::Status, &old.status, &self.status),
        ];
        let removed = old.tags.difference(&self.tags).map(|tag| (Part::Tag(tag.clone()), tag.as_str(), ""));
        let added = self.tags.difference(&old.tags).map(|tag| (Part::Tag(tag.clone()), "", tag.as_str()));
        let places = 0..old.cells.len().max(self.cells.len());
        let fields = places.map(|place| (Part::Field(place), old.field(place), self.field(place)));
        own.into_iter().chain(removed).chain(added).chain(fields).filter_map(change).collect()
    }
}
