//! A JSON array of objects, or an object on each line.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::draft::Draft;
use super::{Error, MAX_NESTING, Options, check_size};
use crate::{Cell, Cells, Table, find_name};

/// Reads an array of objects, or one object as a single row. Columns come in the order that their
/// keys first appear, and a row that lacks a key has that cell missing.
pub fn from_json(text: &str, origin: &str) -> Result<Table, Error> {
    let options = Options::default();
    Ok(read(text, &options)?.finish(origin, &options).table)
}

pub(super) fn read(text: &str, options: &Options) -> Result<Draft, Error> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<&RawValue>, _>>()?;
    match values[..] {
        [] => Err(Error::Empty),
        [list] if list.get().starts_with('[') => of_list(list),
        [object] => of_object(object, options),
        _ => of_items(&values),
    }
}

fn of_list(list: &RawValue) -> Result<Draft, Error> {
    of_items(&serde_json::from_str::<Vec<&RawValue>>(list.get())?)
}

/// An API wraps its rows, as in `{"data": [...]}`. Each such list is offered as a sheet.
fn of_object(object: &RawValue, options: &Options) -> Result<Draft, Error> {
    let Entries(entries) = serde_json::from_str(object.get()).map_err(|_| Error::NotAnObject(1))?;
    let holds_rows =
        |value: &RawValue| value.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let (sheets, lists): (Vec<_>, Vec<_>) = entries.iter().filter(|(_, value)| holds_rows(value)).cloned().unzip();
    let draft = match (&options.sheet, &lists[..]) {
        (_, []) => of_items(&[object])?,
        (None, [list]) if entries.len() == 1 => of_list(list)?,
        (None, _) => {
            let note = format!("Read as one row. For a row for each item of \"{}\", set Sheet to that.", sheets[0]);
            Draft { notes: vec![note], ..of_items(&[object])? }
        }
        (Some(wanted), _) => match find_name(sheets.iter().map(String::as_str), wanted) {
            Some(position) => of_list(lists[position])?,
            None => return Err(Error::NoSheet { wanted: wanted.clone(), sheets }),
        },
    };
    Ok(Draft { sheets, ..draft })
}

fn of_items(items: &[&RawValue]) -> Result<Draft, Error> {
    let mut columns = IndexMap::<String, Cells>::new();
    for (row, item) in items.iter().enumerate() {
        let Entries(entries) = serde_json::from_str(item.get()).map_err(|_| Error::NotAnObject(row + 1))?;
        for (key, value) in entries {
            if columns.get(&key).is_some_and(|cells| cells.len() > row) {
                return Err(Error::RepeatedKey { item: row + 1, key });
            }
            if nesting(value.get()) > MAX_NESTING {
                return Err(Error::TooDeep(row + 1));
            }
            let cells = columns.entry(key).or_default();
            cells.pad(row, Cell::Missing);
            cells.push_json(value);
            check_size(items.len(), columns.len())?;
        }
    }
    columns.values_mut().for_each(|cells| cells.pad(items.len(), Cell::Missing));
    Ok(Draft { rows: items.len(), columns: columns.into_iter().collect(), ..Draft::default() })
}

/// How many lists and objects lie one inside another in valid JSON.
fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_text) = (0, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_text = !in_text,
            b'[' | b'{' if !in_text => depth += 1,
            b']' | b'}' if !in_text => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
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
