//! Telling which rows are alike, and which comes first.

use std::cmp::Ordering;
use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_128;

use crate::number::{self, CURRENCIES, DecimalMark};
use crate::{Column, Value};

/// Stands for a row's values in some columns. `1.0` and `1.00` have the same key, as do two spellings of a date.
pub type Key = u128;

pub struct Keys<'a> {
    columns: Vec<&'a Column>,
    /// Whether letter case and spacing are ignored.
    is_loose: bool,
    text: String,
}

impl<'a> Keys<'a> {
    pub fn new(columns: Vec<&'a Column>, is_loose: bool) -> Keys<'a> {
        Keys { columns, is_loose, text: String::new() }
    }

    pub fn of(&mut self, row: usize) -> Key {
        self.text.clear();
        for column in &self.columns {
            match column.value(row) {
                Value::Null => {}
                Value::Text(text) if self.is_loose => {
                    text.split_whitespace().for_each(|word| self.text.push_str(&word.to_lowercase()))
                }
                Value::Text(text) | Value::Json(text) => self.text.push_str(text),
                Value::Bool(yes) => self.text.push_str(if yes { "true" } else { "false" }),
                Value::Int(whole) => write!(self.text, "{whole}").expect("a string takes any text"),
                Value::Float(number) => write!(self.text, "{number}").expect("a string takes any text"),
                Value::Date(date) => {
                    let time = column.time(row).unwrap_or_default();
                    write!(self.text, "{date} {time}").expect("a string takes any text")
                }
            }
            // No cell holds a NUL.
            self.text.push('\0');
        }
        xxh3_128(self.text.as_bytes())
    }

    /// None where any of the row's values is null or blank.
    pub fn of_filled(&mut self, row: usize) -> Option<Key> {
        self.columns.iter().all(|column| !column.value(row).is_blank()).then(|| self.of(row))
    }
}

impl Value<'_> {
    pub fn is_blank(self) -> bool {
        self == Value::Null || matches!(self, Value::Text(text) if text.trim().is_empty())
    }

    /// As a spreadsheet sorts: numbers, then dates, then text in any letter case, then yes/no.
    pub fn sort_order(self, other: Value) -> Ordering {
        let class = |value: Value| match value {
            Value::Int(_) | Value::Float(_) => 0,
            Value::Date(_) => 1,
            Value::Text(_) | Value::Json(_) => 2,
            Value::Bool(_) => 3,
            Value::Null => 4,
        };
        match (self, other) {
            (Value::Text(a), Value::Text(b)) => {
                size_of_text(a).total_cmp(&size_of_text(b)).then_with(|| alphabetical(a, b))
            }
            (Value::Json(a), Value::Json(b)) => a.cmp(b),
            (Value::Text(_), Value::Json(_)) => Ordering::Less,
            (Value::Json(_), Value::Text(_)) => Ordering::Greater,
            (Value::Date(a), Value::Date(b)) => a.cmp(&b),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(&b),
            (a, b) => a.as_f64().zip(b.as_f64()).map_or_else(|| class(a).cmp(&class(b)), |(a, b)| a.total_cmp(&b)),
        }
    }
}

/// One stray word makes a column text, and its 9 must still come before its 10. Words follow every number.
fn size_of_text(text: &str) -> f64 {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || CURRENCIES.contains(&c)) {
        return f64::INFINITY;
    }
    let spelled =
        || [DecimalMark::Point, DecimalMark::Comma].into_iter().find_map(|mark| number::parse(text, mark)?.as_f64());
    text.parse().ok().or_else(spelled).unwrap_or(f64::INFINITY)
}

fn alphabetical(a: &str, b: &str) -> Ordering {
    if a.is_ascii() && b.is_ascii() {
        a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
    } else {
        sort_letters(a).cmp(sort_letters(b))
    }
}

/// Without case or accents, so that Émile stands among the Es.
fn sort_letters(text: &str) -> impl Iterator<Item = char> {
    use unicode_normalization::UnicodeNormalization;
    text.nfd().filter(|c| !unicode_normalization::char::is_combining_mark(*c)).flat_map(char::to_lowercase)
}
