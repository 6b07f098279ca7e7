//! Tables, rows and cells as templates see them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use jiff::ZonedDateTime;
use minijinja::value::{DynObject, Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, Value};
use rowmill_table::read::MAX_NESTING;
use rowmill_table::{Cell, Column, Table};
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// In a quote, about as long as an answer that an earlier node has yet to give.
const STAND_IN: &str = "an answer that an earlier step has yet to give, which for the sake of a quote is taken to be \
                        a sentence or two of about this length, for row";

/// A rendered text, less what stands in for answers that are yet to come.
pub fn without_guesses(text: &str) -> String {
    text.replace(STAND_IN, "")
}

pub(super) const CLOCK_FIELDS: [(&str, &str); 3] = [("date", "%Y-%m-%d"), ("time", "%H:%M"), ("weekday", "%A")];

/// A table that templates are reading.
#[derive(Debug)]
pub(super) struct View {
    pub table: Table,
    /// Set when an answer that is yet to come is read.
    guessed: Arc<AtomicBool>,
}

impl View {
    pub fn new(table: Table, guessed: Arc<AtomicBool>) -> Arc<View> {
        Arc::new(View { table, guessed })
    }

    pub fn rows(self: &Arc<Self>) -> Value {
        Value::from_object(Rows(self.clone()))
    }

    pub fn row(self: &Arc<Self>, index: usize) -> Value {
        Value::from_object(Row { view: self.clone(), index })
    }

    pub fn cell(&self, column: &Column, row: usize) -> Value {
        use rowmill_table::Value as Typed;
        let cell = column.cell(row);
        if cell == Cell::Missing && self.guesses_at(row) {
            return format!("{STAND_IN} {row}").into();
        }
        let value = match column.value(row) {
            Typed::Text(text) if !text.is_empty() && column.is_doubtful() => {
                return Value::from_object(Spelled { text: text.to_owned(), value: text.into(), is_doubtful: true });
            }
            Typed::Text(text) => return text.into(),
            Typed::Json(json) => {
                return from_json(json);
            }
            Typed::Date(_) => column.iso_date(row).into(),
            Typed::Null => Value::from(()),
            Typed::Bool(yes) => yes.into(),
            Typed::Int(whole) => whole.into(),
            Typed::Float(number) => number.into(),
        };
        Value::from_object(Spelled { text: cell.text().to_owned(), value, is_doubtful: false })
    }

    fn write_row_json(&self, row: usize, out: &mut String) {
        self.table.write_row_json(row, out);
        if self.guesses_at(row) {
            out.push_str(STAND_IN);
        }
    }

    fn guesses_at(&self, row: usize) -> bool {
        let is_pending = self.table.statuses()[row].is_pending();
        self.guessed.fetch_or(is_pending, Relaxed);
        is_pending
    }
}

#[derive(Debug)]
struct Rows(Arc<View>);

impl Object for Rows {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let index = key.as_usize().filter(|index| *index < self.0.table.len())?;
        Some(self.0.row(index))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.table.len())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_json(&Value::from_dyn_object(self.clone())).map_err(|_| fmt::Error)?)
    }
}

#[derive(Debug)]
struct Row {
    view: Arc<View>,
    index: usize,
}

impl Object for Row {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        Some(self.view.cell(self.view.table.column(name)?, self.index))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.view.table.names().map(Value::from).collect())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = String::new();
        self.view.write_row_json(self.index, &mut json);
        f.write_str(&json)
    }
}

/// A variable from the command line is always text, so one that spells a number also counts as it.
pub(super) fn variable(json: &Json) -> Value {
    from_json(
        &json
            .as_str()
            .filter(|text| text.parse::<serde_json::Number>().is_ok())
            .map_or_else(|| json.to_string(), str::to_owned),
    )
}

/// Numbers keep their spelling, however deep they lie.
fn from_json(json: &str) -> Value {
    from_json_at(json, 0)
}

fn from_json_at(json: &str, depth: usize) -> Value {
    let inner = |value: &RawValue| from_json_at(value.get(), depth + 1);
    let parsed = match json.as_bytes().first() {
        // A site or a script can give any depth, and what the stack might not hold stays text.
        _ if depth >= MAX_NESTING => None,
        Some(b'[') => {
            serde_json::from_str::<Vec<&RawValue>>(json).ok().map(|items| items.into_iter().map(inner).collect())
        }
        Some(b'{') => serde_json::from_str::<IndexMap<String, &RawValue>>(json)
            .ok()
            .map(|entries| Value::from_pairs(entries.into_iter().map(|(key, value)| (key, inner(value))))),
        Some(b'"') => serde_json::from_str::<String>(json).ok().map(Value::from),
        Some(b't' | b'f') => Some((json == "true").into()),
        Some(b'n') => Some(Value::from(())),
        _ => json
            .parse::<i128>()
            .map(Value::from)
            .or(json.parse::<f64>().map(Value::from))
            .ok()
            .map(|value| Value::from_object(Spelled { text: json.to_owned(), value, is_doubtful: false })),
    };
    parsed.unwrap_or_else(|| json.into())
}

/// A cell that shows as its `text` and calculates as its `value`: `1.00` and 1, or `NA` and null.
#[derive(Debug)]
pub(super) struct Spelled {
    pub text: String,
    pub value: Value,
    /// Whether it is a number or a date with two meanings, and so left as text.
    pub is_doubtful: bool,
}

impl Object for Spelled {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.value.is_true()
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.value.cmp(&other.downcast_ref::<Spelled>()?.value))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Debug)]
pub(super) struct Clock(pub ZonedDateTime);

impl Object for Clock {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (_, format) = CLOCK_FIELDS.iter().find(|(name, _)| key.as_str() == Some(name))?;
        Some(self.0.strftime(format).to_string().into())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.strftime("%Y-%m-%dT%H:%M:%S%:z"))
    }
}

/// The text that `{{ value }}` inserts: nothing for null, and JSON for a list or an object.
pub(super) fn display(value: &Value) -> Result<Cow<'_, str>, Error> {
    Ok(match value.kind() {
        ValueKind::String => value.as_str().unwrap_or_default().into(),
        ValueKind::None | ValueKind::Undefined => "".into(),
        ValueKind::Plain => value.to_string().into(),
        _ => to_json(value)?.into(),
    })
}

pub(super) fn to_json(value: &Value) -> Result<String, Error> {
    let mut json = String::new();
    write_json(value, &mut json, 0)?;
    Ok(json)
}

fn write_json(value: &Value, out: &mut String, depth: usize) -> Result<(), Error> {
    const MAX_DEPTH: usize = 128;
    const MAX_BYTES: usize = 256_000_000;
    if depth > MAX_DEPTH || out.len() > MAX_BYTES {
        return Err(ErrorKind::OutOfFuel.into());
    }
    if let Some(row) = value.downcast_object_ref::<Row>() {
        row.view.write_row_json(row.index, out);
        return Ok(());
    }
    if let Some(Spelled { text, value, .. }) = value.downcast_object_ref() {
        if value.is_number() && text.parse::<serde_json::Number>().is_ok() {
            out.push_str(text);
            return Ok(());
        }
        return write_json(value, out, depth);
    }
    match value.kind() {
        ValueKind::None | ValueKind::Undefined => out.push_str("null"),
        ValueKind::Bool => out.push_str(if value.is_true() { "true" } else { "false" }),
        ValueKind::Number if value.is_integer() => out.push_str(&value.to_string()),
        ValueKind::Number => out.push_str(&rounded(f64::try_from(value.clone())?).to_string()),
        kind @ (ValueKind::Seq | ValueKind::Iterable | ValueKind::Map) => {
            let is_map = kind == ValueKind::Map;
            out.push(if is_map { '{' } else { '[' });
            for (position, mut item) in value.try_iter()?.enumerate() {
                if position > 0 {
                    out.push(',');
                }
                if is_map {
                    Cell::Text(&item.to_string()).write_json(out);
                    out.push(':');
                    item = value.get_item(&item)?;
                }
                write_json(&item, out, depth + 1)?;
            }
            out.push(if is_map { '}' } else { ']' });
        }
        ValueKind::Invalid => return Err(Error::new(ErrorKind::UndefinedError, value.to_string())),
        _ => Cell::Text(&value.to_string()).write_json(out),
    }
    Ok(())
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
pub fn rounded(number: f64) -> f64 {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        number + 0.0
    } else {
        format!("{number:.14e}").parse().unwrap_or(number)
    }
}

/// A sum to 15 digits of the `largest` number that went into it, since what lies below those is only
/// the error of holding decimals in binary. So 100.1 - 100 is 0.1, and a ledger that balances comes to 0.
pub fn rounded_sum(sum: f64, largest: f64) -> f64 {
    let places = 14.0 - largest.abs().max(sum.abs()).log10().floor();
    if (0.0..300.0).contains(&places) { format!("{sum:.*}", places as usize).parse().unwrap_or(sum) + 0.0 } else { sum }
}
