//! Writing tables. A cell goes out as it came in, unless a spreadsheet would run it.

mod chart;
mod delimited;
mod json;
mod sheet;
mod workbook;

use std::io::{self, Write};

pub use chart::{Chart, ChartKind};

use crate::{Cell, Cells, ColumnType, Format, Heading, RowStatus, Separator, Table, unused_name};

/// What goes into one file.
#[derive(Debug, Clone, Default)]
pub struct Contents {
    /// Named tables. Only a workbook holds more than one.
    pub sheets: Vec<(String, Table)>,
    /// For CSV, where it is not to be a comma.
    pub separator: Option<Separator>,
    /// For a workbook's first sheet.
    pub chart: Option<Chart>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Written {
    /// Cells that were given a leading `'` so that they stay text.
    pub defused: usize,
    /// What did not fit where it belongs, and where it went.
    pub notes: Vec<String>,
}

impl Contents {
    pub fn of(table: &Table) -> Contents {
        Contents { sheets: vec![("Results".to_owned(), table.clone())], ..Contents::default() }
    }

    pub fn rows(&self) -> usize {
        self.sheets.iter().map(|(_, table)| table.len()).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.sheets.iter().all(|(_, table)| table.is_complete())
    }

    /// An incomplete table gains a `_status` column, so that an empty cell is never taken for an answer.
    pub fn write(&self, format: Format, out: impl Write) -> io::Result<Written> {
        let marked = |table: &Table| if table.is_complete() { table.clone() } else { with_status_column(table) };
        let sheets: Vec<_> = self.sheets.iter().map(|(name, table)| (name.as_str(), marked(table))).collect();
        match (format, &sheets[..]) {
            (Format::Xlsx, _) => workbook::write(&sheets, self.chart.as_ref(), out),
            (Format::Csv, [(_, table)]) => delimited::write(table, self.separator.unwrap_or(Separator::Comma), out),
            (Format::Tsv, [(_, table)]) => delimited::write(table, Separator::Tab, out),
            (Format::Json, [(_, table)]) => json::array(table, out),
            (Format::Jsonl, [(_, table)]) => json::lines(table, out),
            _ => Err(io::Error::other("this format cannot hold it; save it as .xlsx")),
        }
    }
}

/// Writes one table to `out`.
pub fn to_writer(table: &Table, format: Format, separator: Option<Separator>, out: impl Write) -> io::Result<Written> {
    Contents { separator, ..Contents::of(table) }.write(format, out)
}

fn with_status_column(table: &Table) -> Table {
    let ok = table.incompleteness().map_or("ok".to_owned(), |how| format!("incomplete: {how}"));
    let mut cells = Cells::default();
    for status in table.statuses() {
        match status {
            RowStatus::Ok => cells.push(Cell::Text(&ok)),
            RowStatus::Pending | RowStatus::Possible | RowStatus::NotRun => cells.push(Cell::Text("not run")),
            RowStatus::Failed(failure) => {
                cells.push(Cell::Text(&format!("failed: {}: {}", failure.node, failure.reason)))
            }
        }
    }
    let name = unused_name("_status", |name| table.names().any(|taken| taken == name));
    table.with_column(Heading { field: name.clone(), name, origin: String::new() }, ColumnType::Text, cells)
}
