use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::offsets::Offsets;

/// One cell, spelled exactly as its file or its model spelled it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cell<'a> {
    Text(&'a str),
    /// A JSON number, `true`, `false`, array or object, as JSON text.
    Json(&'a str),
    /// Looked for and not found.
    Null,
    /// Nothing was ever put here. The row's status says why.
    Missing,
}

impl<'a> Cell<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Cell::Text(text) | Cell::Json(text) => text,
            Cell::Null | Cell::Missing => "",
        }
    }

    /// The cell as a spreadsheet shows it: a list of plain values becomes joined text.
    pub fn flat_text(self) -> Cow<'a, str> {
        match self {
            Cell::Json(json) if json.starts_with('[') => join_list(json).map_or(json.into(), Cow::Owned),
            other => other.text().into(),
        }
    }

    /// Appends the cell as a JSON value.
    pub fn write_json(self, out: &mut String) {
        match self {
            Cell::Text(text) => out.push_str(&serde_json::Value::from(text).to_string()),
            Cell::Json(json) => out.push_str(json),
            Cell::Null | Cell::Missing => out.push_str("null"),
        }
    }
}

fn join_list(json: &str) -> Option<String> {
    let mut items = Cells::default();
    for item in serde_json::from_str::<Vec<&RawValue>>(json).ok()? {
        if item.get().starts_with(['[', '{']) {
            return None;
        }
        items.push_json(item);
    }
    Some(items.iter().map(Cell::text).collect::<Vec<_>>().join("; "))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Tag {
    Text,
    Json,
    Null,
    Missing,
}

/// The cells of one column, packed into a single buffer.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cells {
    /// Stored apart from the rest, so that saving need not copy it.
    #[serde(skip)]
    pub(crate) text: String,
    ends: Offsets,
    /// Stops after the last cell that is not text, so a column from a CSV file has none.
    tags: Vec<Tag>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Cell<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends.get(before));
        let text = &self.text[start..self.ends.get(index)];
        match self.tags.get(index).unwrap_or(&Tag::Text) {
            Tag::Text => Cell::Text(text),
            Tag::Json => Cell::Json(text),
            Tag::Null => Cell::Null,
            Tag::Missing => Cell::Missing,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, cell: Cell<'_>) {
        self.text.push_str(cell.text());
        self.ends.push(self.text.len());
        let tag = match cell {
            Cell::Text(_) => return,
            Cell::Json(_) => Tag::Json,
            Cell::Null => Tag::Null,
            Cell::Missing => Tag::Missing,
        };
        self.tags.resize(self.len() - 1, Tag::Text);
        self.tags.push(tag);
    }

    /// Adds a JSON value. A number keeps every digit that it was written with.
    pub fn push_json(&mut self, value: &RawValue) {
        match value.get() {
            "null" => self.push(Cell::Null),
            json if json.starts_with('"') => match serde_json::from_str::<String>(json) {
                Ok(text) => self.push(Cell::Text(&text)),
                // Half of a surrogate pair is valid JSON but no Rust string, so it stays escaped.
                Err(_) => self.push(Cell::Json(json)),
            },
            json => self.push(Cell::Json(json)),
        }
    }

    /// Repeats `cell` until there are `len` cells.
    pub fn pad(&mut self, len: usize, cell: Cell<'_>) {
        while self.len() < len {
            self.push(cell);
        }
    }

    /// Whether no cell holds any text.
    pub(crate) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether any cell has `character` in it.
    pub(crate) fn holds(&self, character: char) -> bool {
        self.text.contains(character)
    }

    pub(crate) fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }
}

impl<'a> FromIterator<Cell<'a>> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell<'a>>>(iter: I) -> Self {
        let mut cells = Cells::default();
        iter.into_iter().for_each(|cell| cells.push(cell));
        cells
    }
}
