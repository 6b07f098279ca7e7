//! Writing tables. A cell goes out as it came in, unless a spreadsheet would run it.

use std::io::{self, Write};

use crate::number::{self, DecimalMark};
use crate::{Cell, Cells, ColumnType, Format, Heading, RowStatus, Separator, Table, unused_name};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Written {
    /// Cells that were given a leading `'` so that they stay text.
    pub defused: usize,
}

/// Writes `table` to `out`. An incomplete table gains a `_status` column, so that an empty cell is
/// never taken for an answer.
pub fn to_writer(table: &Table, format: Format, separator: Option<Separator>, out: impl Write) -> io::Result<Written> {
    let table = if table.is_complete() { table.clone() } else { with_status_column(table) };
    match format {
        Format::Csv => delimited(&table, separator.unwrap_or(Separator::Comma), out),
        Format::Tsv => delimited(&table, Separator::Tab, out),
        Format::Json => json(&table, out),
    }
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

fn delimited(table: &Table, separator: Separator, mut out: impl Write) -> io::Result<Written> {
    // Without a byte order mark Excel reads UTF-8 in the computer's legacy encoding.
    if !table.columns().iter().all(|column| column.name().is_ascii() && column.stored.cells.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(separator.byte()).from_writer(out);
    let mut written = Written::default();
    let mut write_cell = |writer: &mut csv::Writer<_>, text: &str| {
        if !would_run_as_formula(text) {
            return writer.write_field(text);
        }
        written.defused += 1;
        writer.write_field(format!("'{text}"))
    };
    table.names().try_for_each(|name| write_cell(&mut writer, name))?;
    writer.write_record(None::<&[u8]>)?;
    for row in 0..table.len() {
        table.columns().iter().try_for_each(|column| write_cell(&mut writer, &column.cell(row).flat_text()))?;
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()?;
    Ok(written)
}

fn would_run_as_formula(text: &str) -> bool {
    let text = text.trim_start();
    let Some(rest) = text.strip_prefix(['+', '-']) else {
        return text.starts_with(['=', '@']) && text.len() > 1;
    };
    let is_figure = rest.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "()-.,/%$€£'".contains(c));
    !is_figure && number::parse(rest, DecimalMark::Point).is_none()
}

fn json(table: &Table, mut out: impl Write) -> io::Result<Written> {
    let mut line = String::new();
    out.write_all(b"[")?;
    for row in 0..table.len() {
        line.clear();
        line.push_str(if row == 0 { "\n  " } else { ",\n  " });
        table.write_row_json(row, &mut line);
        out.write_all(line.as_bytes())?;
    }
    out.write_all(b"\n]\n")?;
    out.flush()?;
    Ok(Written::default())
}
