//! Rows as a script sees them, and the cells that it gives back.

use rowmill_table::{Cell, Table, Value, is_iso};
use serde_json::value::RawValue;

/// Beyond this, JavaScript's numbers skip whole numbers.
const MAX_EXACT: f64 = 9_007_199_254_740_991.0;

/// A row that a script returned: where it was in the input, if it was there, and its new cells.
pub type Returned<'a> = (Option<usize>, Vec<&'a RawValue>);

/// Cells have their column's type. A number too long for JavaScript, such as a 19-digit id, is text.
pub fn row_json(table: &Table, row: usize) -> String {
    let mut json = String::from("{");
    for (position, column) in table.columns().iter().enumerate() {
        json.push_str(if position > 0 { "," } else { "" });
        Cell::Text(column.name()).write_json(&mut json);
        json.push(':');
        let value = column.value(row);
        match (value, value.as_f64().filter(|number| number.abs() <= MAX_EXACT)) {
            (_, Some(number)) => json.push_str(&number.to_string()),
            (Value::Null, _) => json.push_str("null"),
            (Value::Bool(yes), _) => json.push_str(&yes.to_string()),
            (Value::Json(text), _) => json.push_str(text),
            // One that is ISO already keeps its zone.
            (Value::Date(_), _) if !is_iso(column.cell(row).text()) => {
                Cell::Text(&column.iso_date(row).unwrap_or_default().replace(' ', "T")).write_json(&mut json)
            }
            _ => Cell::Text(column.cell(row).text()).write_json(&mut json),
        }
    }
    json + "}"
}

pub fn rows_json(table: &Table) -> String {
    format!("[{}]", (0..table.len()).map(|row| row_json(table, row)).collect::<Vec<_>>().join(","))
}

/// A script can tamper with its harness, so what comes out is not taken on trust.
pub fn returned(json: &str, columns: usize) -> Result<Vec<Returned<'_>>, String> {
    let rows = serde_json::from_str::<Vec<Returned>>(json).ok();
    rows.filter(|rows| rows.iter().all(|(_, cells)| cells.len() == columns))
        .ok_or_else(|| "What it returns cannot be made into cells.".to_owned())
}
