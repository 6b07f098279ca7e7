//! CSV and TSV.

use std::io::{self, Write};

use super::Written;
use crate::number::{self, DecimalMark};
use crate::{Separator, Table};

pub(super) fn write(table: &Table, separator: Separator, mut out: impl Write) -> io::Result<Written> {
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
