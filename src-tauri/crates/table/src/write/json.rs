//! JSON and JSON Lines.

use std::io::{self, Write};

use super::Written;
use crate::Table;

pub(super) fn array(table: &Table, mut out: impl Write) -> io::Result<Written> {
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

pub(super) fn lines(table: &Table, mut out: impl Write) -> io::Result<Written> {
    let mut line = String::new();
    for row in 0..table.len() {
        line.clear();
        table.write_row_json(row, &mut line);
        // A list or object keeps the layout that it came with. Within a string, a line break is escaped.
        line.retain(|c| c != '\n' && c != '\r');
        writeln!(out, "{line}")?;
    }
    out.flush()?;
    Ok(Written::default())
}
