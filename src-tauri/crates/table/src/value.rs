//! Cells as calculations see them.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Cell;
use crate::date::{self, DateOrder, Moment};
use crate::number::{self, DecimalMark};

/// In a column of numbers, dates or yes/no, these mean "no value". In a text column they are text.
const NULL_MARKERS: [&str; 7] = ["", "na", "n/a", "null", "nan", "none", "-"];
/// What a spreadsheet shows where a formula failed. They count as null markers.
const ERROR_VALUES: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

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
    /// Inferred already, from these cells or those that they were taken from.
    Settled(Reading),
    /// Inferred from a workbook's cells. What it stored as text goes back into a workbook as text.
    OfWorkbook(Reading),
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
    Date(DateOrder),
    Other(ColumnType),
    /// Text, because it could be of this type in more than one way.
    Doubtful(ColumnType),
}

impl From<ColumnType> for Reading {
    fn from(kind: ColumnType) -> Reading {
        match kind {
            ColumnType::Number => Reading::Number(DecimalMark::Point),
            ColumnType::Date => Reading::Date(DateOrder::Unknown),
            other => Reading::Other(other),
        }
    }
}

impl Reading {
    pub fn kind(self) -> ColumnType {
        match self {
            Reading::Number(_) => ColumnType::Number,
            Reading::Date(_) => ColumnType::Date,
            Reading::Other(kind) => kind,
            Reading::Doubtful(_) => ColumnType::Text,
        }
    }

    pub fn value(self, cell: Cell<'_>) -> Value<'_> {
        match cell {
            Cell::Null | Cell::Missing => Value::Null,
            Cell::Json(json) => json_value(json),
            Cell::Text(text) if matches!(self.kind(), ColumnType::Text | ColumnType::Json) => Value::Text(text),
            Cell::Text(text) => {
                self.parse(cell).unwrap_or_else(|| if is_null_marker(text) { Value::Null } else { Value::Text(text) })
            }
        }
    }

    pub fn moment(self, cell: Cell<'_>) -> Option<Moment> {
        let Reading::Date(order) = self else { return None };
        date::parse(cell.text().trim(), order)
    }

    /// The cell's value, if it is of this type.
    pub fn parse(self, cell: Cell<'_>) -> Option<Value<'_>> {
        let text = cell.text().trim();
        let is_typed = matches!(cell, Cell::Json(_));
        match self {
            // A number that its file stored as a number has no local spelling.
            Reading::Number(mark) => number::parse(text, if is_typed { DecimalMark::Point } else { mark }),
            Reading::Date(_) => self.moment(cell).map(|moment| Value::Date(moment.date)),
            Reading::Other(ColumnType::Boolean) => parse_bool(text).map(Value::Bool),
            Reading::Other(ColumnType::Json) => (is_typed && text.starts_with(['[', '{'])).then_some(Value::Json(text)),
            Reading::Other(_) | Reading::Doubtful(_) => None,
        }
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
    let text = text.trim();
    NULL_MARKERS.iter().chain(&ERROR_VALUES).any(|marker| marker.eq_ignore_ascii_case(text))
}

pub(crate) fn is_error_value(text: &str) -> bool {
    ERROR_VALUES.contains(&text)
}

fn parse_bool(text: &str) -> Option<bool> {
    let words = [("true", true), ("yes", true), ("false", false), ("no", false)];
    words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value)
}
