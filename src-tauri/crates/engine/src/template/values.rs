//! Tables, rows and cells as templates see them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use jiff::ZonedDateTime;
use minijinja::value::{DynObject, Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Error, ErrorKind, Value};
use rowmill_table::{Cell, Column, RowStatus, Table};
use serde_json::{Map, Value as Json};

use crate::error::unknown;
use crate::kind::Inputs;

/// In a quote, about as long as an answer that an earlier node has yet to give.
const STAND_IN: &str = "an answer that an earlier step has yet to give, which for the sake of a quote is taken to be \
                        a sentence or two of about this length, for row";

pub(super) const CLOCK_FIELDS: [(&str, &str); 3] = [("date", "%Y-%m-%d"), ("time", "%H:%M"), ("weekday", "%A")];

/// What the names in a template stand for during one run of one node.
pub struct Bindings(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    table: Arc<Table>,
    lookups: Value,
    /// Lookup tables of exactly one row, which `outputs` can also name.
    single_rows: Vec<Table>,
    variables: Value,
    now: Value,
}

impl Bindings {
    /// `table` stands for the main input. Of a lookup table, failed and not-run rows are left out.
    pub fn new(table: Table, inputs: &Inputs, variables: &Map<String, Json>, now: &ZonedDateTime) -> Bindings {
        let usable = || inputs.lookups().map(|(node, table)| (node, table.filter_by_status(RowStatus::is_usable)));
        let lookups = usable().map(|(node, table)| (node.as_str(), Value::from_object(Rows(Arc::new(table)))));
        Bindings(Arc::new(Shared {
            table: Arc::new(table),
            lookups: Value::from_pairs(lookups),
            single_rows: usable().map(|(_, table)| table).filter(|table| table.len() == 1).collect(),
            variables: Value::from_pairs(variables.iter().map(|(name, value)| (name.as_str(), variable(value)))),
            now: Value::from_object(Clock(now.clone())),
        }))
    }

    pub(super) fn root(&self, row: Option<usize>) -> Value {
        Value::from_object(Root { shared: self.0.clone(), row })
    }
}

#[derive(Debug)]
struct Root {
    shared: Arc<Shared>,
    row: Option<usize>,
}

impl Object for Root {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        let shared = &self.shared;
        Some(match name {
            "row" => Value::from_object(Row { table: shared.table.clone(), index: self.row? }),
            "rowIndex" => self.row?.into(),
            "numRows" => shared.table.len().into(),
            "rows" => Value::from_object(Rows(shared.table.clone())),
            "lookups" => shared.lookups.clone(),
            "outputs" => self.outputs(),
            "variables" => shared.variables.clone(),
            "now" => shared.now.clone(),
            _ => return None,
        })
    }
}

impl Root {
    fn outputs(&self) -> Value {
        let this_row = self.row.map(|row| (&*self.shared.table, row));
        let mut by_node = indexmap::IndexMap::<&str, Vec<(&str, Value)>>::new();
        for (table, row) in self.shared.single_rows.iter().map(|table| (table, 0)).chain(this_row) {
            for column in table.columns() {
                let heading = column.heading();
                by_node.entry(&heading.origin).or_default().push((&heading.field, cell(table, column, row)));
            }
        }
        Value::from_pairs(by_node.into_iter().map(|(node, fields)| (node, Value::from_pairs(fields))))
    }
}

#[derive(Debug)]
struct Rows(Arc<Table>);

impl Object for Rows {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let index = key.as_usize().filter(|index| *index < self.0.len())?;
        Some(Value::from_object(Row { table: self.0.clone(), index }))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.len())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&to_json(&Value::from_dyn_object(self.clone())).map_err(|_| fmt::Error)?)
    }
}

#[derive(Debug)]
struct Row {
    table: Arc<Table>,
    index: usize,
}

impl Object for Row {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        Some(match self.table.column(name) {
            Some(column) => cell(&self.table, column, self.index),
            None => Error::new(ErrorKind::UndefinedError, unknown("column", name, self.table.names())).into(),
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.table.names().map(Value::from).collect())
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = String::new();
        self.table.write_row_json(self.index, &mut json);
        f.write_str(&json)
    }
}

fn cell(table: &Table, column: &Column, row: usize) -> Value {
    use rowmill_table::Value as Typed;
    let cell = column.cell(row);
    if cell == Cell::Missing && table.statuses()[row] == RowStatus::Pending {
        return format!("{STAND_IN} {row}").into();
    }
    let value = match column.value(row) {
        Typed::Text(text) => return text.into(),
        Typed::Json(json) => return serde_json::from_str(json).map_or_else(|_| json.into(), |json| from_json(&json)),
        Typed::Date(date) => date.to_string().into(),
        Typed::Null => Value::from(()),
        Typed::Bool(yes) => yes.into(),
        Typed::Int(whole) => whole.into(),
        Typed::Float(number) => number.into(),
    };
    Value::from_object(Spelled { text: cell.text().to_owned(), value })
}

/// A variable from the command line is always text, so one that spells a number also counts as it.
fn variable(json: &Json) -> Value {
    match json.as_str().and_then(|text| Some((text, text.parse::<serde_json::Number>().ok()?))) {
        Some((text, number)) => Value::from_object(Spelled { text: text.to_owned(), value: from_json(&number.into()) }),
        None => from_json(json),
    }
}

fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(yes) => (*yes).into(),
        Json::Number(number) => {
            number.as_i128().map(Value::from).or(number.as_f64().map(Value::from)).unwrap_or(Value::from(()))
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(entries) => Value::from_pairs(entries.iter().map(|(key, value)| (key.as_str(), from_json(value)))),
    }
}

/// A cell that shows as its `text` and calculates as its `value`: `1.00` and 1, or `NA` and null.
#[derive(Debug)]
pub(super) struct Spelled {
    pub text: String,
    pub value: Value,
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
struct Clock(ZonedDateTime);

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
        row.table.write_row_json(row.index, out);
        return Ok(());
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
pub(super) fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}
