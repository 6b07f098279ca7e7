//! A JSON array of objects.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Error, check_size};
use crate::value::Typing;
use crate::{Cell, Cells, Table};

/// Reads an array of objects, or one object as a single row. Columns come in the order that their
/// keys first appear, and a row that lacks a key has that cell missing.
pub fn from_json(text: &str, origin: &str) -> Result<Table, Error> {
    let items: Vec<&RawValue> = match text.trim_start().chars().next() {
        None => return Err(Error::Empty),
        Some('[') => serde_json::from_str(text)?,
        Some(_) => vec![serde_json::from_str(text)?],
    };
    let mut columns = IndexMap::<String, Cells>::new();
    for (row, item) in items.iter().enumerate() {
        let Entries(entries) = serde_json::from_str(item.get()).map_err(|_| Error::NotAnObject(row + 1))?;
        for (key, value) in entries {
            if columns.get(&key).is_some_and(|cells| cells.len() > row) {
                return Err(Error::RepeatedKey { item: row + 1, key });
            }
            let cells = columns.entry(key).or_default();
            cells.pad(row, Cell::Missing);
            cells.push_json(value);
            check_size(items.len(), columns.len())?;
        }
    }
    columns.values_mut().for_each(|cells| cells.pad(items.len(), Cell::Missing));
    let typing = Typing::Inferred { point_is_usual: true };
    Ok(Table::from_source(origin, items.len(), columns.into_iter().collect(), typing))
}

/// An object's entries in order. A map would silently keep only the last of a repeated key.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
