//! XLSX. What is too much for one sheet goes on in the next.

use std::io::{self, Write};

use rust_xlsxwriter::{Workbook, XlsxError};

use super::sheet::{Layout, MAX_CELL_UNITS};
use super::{Chart, Written};
use crate::{Table, thousands, unused_name};

/// Excel's limit, less the header.
const MAX_SHEET_ROWS: usize = 1_048_575;
/// Excel allows 31, and this leaves room for a number that tells two sheets apart.
const MAX_NAME_UNITS: usize = 28;
/// A larger sheet goes through a temporary file instead of being held in memory.
const MAX_CELLS_IN_MEMORY: usize = 200_000;

pub(super) fn write(tables: &[(&str, Table)], chart: Option<&Chart>, mut out: impl Write) -> io::Result<Written> {
    let (mut workbook, notes) = build(tables, chart).map_err(io::Error::other)?;
    out.write_all(&workbook.save_to_buffer().map_err(io::Error::other)?)?;
    out.flush()?;
    Ok(Written { notes, ..Written::default() })
}

fn build(tables: &[(&str, Table)], mut chart: Option<&Chart>) -> Result<(Workbook, Vec<String>), XlsxError> {
    let (mut workbook, mut notes) = (Workbook::new(), Vec::new());
    // Excel keeps this name for itself.
    let mut taken = vec!["history".to_owned()];
    for (title, table) in tables {
        let layout = Layout::of(table);
        notes.extend(layout.continued().map(|column| {
            let limit = thousands(MAX_CELL_UNITS);
            format!("Text in \"{column}\" is over Excel's limit of {limit} characters a cell, and goes on in the next column.")
        }));
        for first in (0..table.len().max(1)).step_by(MAX_SHEET_ROWS) {
            let rows = first..table.len().min(first + MAX_SHEET_ROWS);
            let name = unused_name(&sheet_name(title), |name| taken.contains(&name.to_lowercase()));
            taken.push(name.to_lowercase());
            let is_large = rows.len() * usize::from(layout.width()) > MAX_CELLS_IN_MEMORY;
            let sheet =
                if is_large { workbook.add_worksheet_with_constant_memory()? } else { workbook.add_worksheet() };
            layout.fill(sheet.set_name(&name)?, rows.clone())?;
            if first > 0 {
                let [limit, row] = [MAX_SHEET_ROWS, first + 1].map(thousands);
                notes
                    .push(format!("A sheet holds {limit} rows, so from row {row} they go on in the sheet \"{name}\"."));
            }
            if let Some(chart) = chart.take() {
                match chart.draw(&name, rows.len() as u32, |column| layout.position_of(column)) {
                    Some(drawn) if !rows.is_empty() => drop(sheet.insert_chart(1, layout.width() + 1, &drawn)?),
                    _ => notes.push("There is no chart, because there is nothing to draw.".to_owned()),
                }
            }
        }
    }
    Ok((workbook, notes))
}

fn sheet_name(title: &str) -> String {
    let allowed = title.chars().map(|c| if "[]:*?/\\'".contains(c) || c.is_control() { ' ' } else { c });
    let mut units = 0;
    let fits = |c: &char| {
        units += c.len_utf16();
        units <= MAX_NAME_UNITS
    };
    let name: String = allowed.take_while(fits).collect();
    if name.trim().is_empty() { "Sheet" } else { name.trim() }.to_owned()
}
