//! Cells as calculations see them, and how a column's type is inferred.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::number::{self, DecimalMark};
use crate::{Cell, Cells};

/// In a column of numbers, dates or yes/no, these mean "no value". In a text column they are text.
const NULL_MARKERS: [&str; 8] = ["", "na", "n/a", "#n/a", "null", "nan", "none", "-"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ColumnType {
    Text,
    Number,
    Date,
    Boolean,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Date(Date),
    Text(&'a str),
    /// An array or an object, as JSON text.
    Json(&'a str),
}

impl Value<'_> {
    pub fn as_f64(self) -> Option<f64> {
        match self {
            Value::Int(whole) => Some(whole as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }
}

/// Where a column's type comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Typing {
    Declared(Reading),
    /// `point_is_usual` settles `1.234`, which reads differently under each decimal mark. Without
    /// it, a column that could be either stays text.
    Inferred {
        point_is_usual: bool,
    },
}

/// How a column's text becomes values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reading {
    Number(DecimalMark),
    Other(ColumnType),
}

impl Typing {
    pub fn resolve(self, cells: &Cells) -> Reading {
        const POINT: Reading = Reading::Number(DecimalMark::Point);
        const COMMA: Reading = Reading::Number(DecimalMark::Comma);
        const TEXT: Reading = Reading::Other(ColumnType::Text);
        let point_is_usual = match self {
            Typing::Declared(reading) => return reading,
            Typing::Inferred { point_is_usual } => point_is_usual,
        };
        let filled = || cells.iter().filter(|cell| !is_null_marker(cell.text()));
        let fits = |reading: &Reading| filled().all(|cell| reading.parse(cell).is_some());
        if filled().next().is_none() {
            return TEXT;
        }
        let others = [ColumnType::Boolean, ColumnType::Date, ColumnType::Json].map(Reading::Other);
        let is_ambiguous = || fits(&COMMA) && filled().any(|cell| POINT.parse(cell) != COMMA.parse(cell));
        match [POINT, COMMA].into_iter().chain(others).find(fits) {
            Some(POINT) if !point_is_usual && is_ambiguous() => TEXT,
            reading => reading.unwrap_or(TEXT),
        }
    }
}

impl From<ColumnType> for Reading {
    fn from(kind: ColumnType) -> Reading {
        if kind == ColumnType::Number { Reading::Number(DecimalMark::Point) } else { Reading::Other(kind) }
    }
}

impl Reading {
    pub fn kind(self) -> ColumnType {
        match self {
            Reading::Number(_) => ColumnType::Number,
            Reading::Other(kind) => kind,
        }
    }

    pub fn value(self, cell: Cell<'_>) -> Value<'_> {
        match cell {
            Cell::Null | Cell::Missing => Value::Null,
            Cell::Json(json) => json_value(json),
            Cell::Text(text) if matches!(self.kind(), ColumnType::Text | ColumnType::Json) => Value::Text(text),
            Cell::Text(text) if is_null_marker(text) => Value::Null,
            Cell::Text(text) => self.parse(cell).unwrap_or(Value::Text(text)),
        }
    }

    /// The cell's value, if it is of this type.
    fn parse(self, cell: Cell<'_>) -> Option<Value<'_>> {
        let text = cell.text().trim();
        match self {
            Reading::Number(mark) => number::parse(text, mark),
            Reading::Other(ColumnType::Boolean) => parse_bool(text).map(Value::Bool),
            Reading::Other(ColumnType::Date) => parse_date(text).map(Value::Date),
            Reading::Other(ColumnType::Json) => matches!(cell, Cell::Json(_)).then(|| json_value(text)),
            Reading::Other(_) => None,
        }
        .filter(|value| self.kind() != ColumnType::Json || matches!(value, Value::Json(_)))
    }
}

fn json_value(json: &str) -> Value<'_> {
    match json {
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        _ if json.starts_with(['[', '{']) => Value::Json(json),
        _ => number::parse(json, DecimalMark::Point).unwrap_or(Value::Text(json)),
    }
}

pub(crate) fn is_null_marker(text: &str) -> bool {
    NULL_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text.trim()))
}

fn parse_bool(text: &str) -> Option<bool> {
    let words = [("true", true), ("yes", true), ("false", false), ("no", false)];
    words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value)
}

fn parse_date(text: &str) -> Option<Date> {
    // jiff also takes 20260702, which in a table is more often a code.
    text.get(4..5).filter(|mark| *mark == "-").and_then(|_| text.parse().ok())
}
