//! Rows that a node keeps by value.

use rowmill_table::{Cell, Cells, Column, ColumnType, RowId, Table};
use serde_json::value::to_raw_value;
use serde_json::{Map, Value};

use crate::workflow::Node;

/// The editor holds numbers as doubles, which keep no more digits than this.
const MAX_NUMBER_CHARS: usize = 15;

/// The pinned rows of `node` under the columns of its input, so that whatever reads the input can read them.
pub fn table(node: &Node, shape: &Table) -> Table {
    let rows = Table::of_rows(node.id.as_str(), (0..node.pinned.len() as u64).map(RowId));
    let add = |table: Table, like: &Column| {
        let mut cells = Cells::default();
        for row in &node.pinned {
            cells.push_json(&to_raw_value(row.get(like.name()).unwrap_or(&"".into())).expect("a value is JSON"));
        }
        match like.kind() {
            // How numbers and dates are spelled is told from the cells, as it is for a file.
            ColumnType::Number | ColumnType::Date => table
                .with_columns(table.columns().iter().cloned().chain([Column::inferred(like.heading().clone(), cells)])),
            kind => table.with_column(like.heading().clone(), kind, cells),
        }
    };
    shape.columns().iter().fold(rows, add).identified_by_content()
}

/// A row in the form that gives the same cells, and so the same prompt, once it is pinned.
pub fn row_to_pin(table: &Table, row: usize) -> Map<String, Value> {
    let value = |cell: Cell| match cell {
        Cell::Null | Cell::Missing => Value::Null,
        Cell::Json(json) => serde_json::from_str(json)
            .ok()
            .filter(|value: &Value| !value.is_number() || json.len() <= MAX_NUMBER_CHARS && !ends_in_zero(json))
            .unwrap_or_else(|| json.into()),
        Cell::Text(text) => text.into(),
    };
    table.columns().iter().map(|column| (column.name().to_owned(), value(column.cell(row)))).collect()
}

/// As `99.50` does, which a double would spell otherwise.
fn ends_in_zero(number: &str) -> bool {
    number.contains('.') && number.ends_with('0')
}
