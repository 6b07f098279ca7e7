//! One table's cells on a sheet: numbers and dates as such, and all else as text, never as a formula.

use std::collections::HashMap;
use std::ops::Range;

use rust_xlsxwriter::{Color, ExcelDateTime, Format, FormatBorder, Worksheet, XlsxError};

use crate::date::{self, Moment};
use crate::number::{self, DecimalMark};
use crate::value::{Reading, Typing};
use crate::{Cell, Column, Table, Value, find_name};

/// Excel's limit, in UTF-16 code units.
pub(super) const MAX_CELL_UNITS: usize = 32_767;
const ROWS_MEASURED: usize = 1000;
const COLUMN_WIDTHS: Range<usize> = 8..60;
/// In characters, for the button beside each name.
const FILTER_WIDTH: usize = 4;
const HEADER_FILL: Color = Color::RGB(0xF2F2F2);

/// Where a table's columns go. One with text too long for a cell takes several.
pub(super) struct Layout<'a> {
    table: &'a Table,
    places: Vec<Range<usize>>,
}

impl<'a> Layout<'a> {
    pub fn of(table: &'a Table) -> Layout<'a> {
        let mut end = 0;
        let place = |column: &Column| {
            let start = end;
            end += (0..table.len()).map(|row| pieces(&column.cell(row).flat_text()).count()).fold(1, usize::max);
            start..end
        };
        Layout { table, places: table.columns().iter().map(place).collect() }
    }

    pub fn width(&self) -> u16 {
        narrow(self.places.last().map_or(0, |place| place.end))
    }

    pub fn position_of(&self, column: &str) -> Option<u16> {
        find_name(self.table.names(), column).map(|position| narrow(self.places[position].start))
    }

    /// The names of the columns that take more than one.
    pub fn continued(&self) -> impl Iterator<Item = &str> {
        self.columns().filter(|(_, place)| place.len() > 1).map(|(column, _)| column.name())
    }

    fn columns(&self) -> impl Iterator<Item = (&Column, Range<usize>)> {
        self.table.columns().iter().zip(self.places.iter().cloned())
    }

    pub fn fill(&self, sheet: &mut Worksheet, rows: Range<usize>) -> Result<(), XlsxError> {
        let heading = Format::new().set_bold().set_background_color(HEADER_FILL).set_border_bottom(FormatBorder::Thin);
        for (column, place) in self.columns() {
            let lengths = rows.clone().take(ROWS_MEASURED).map(|row| column.cell(row).text().chars().count() + 2);
            let width = lengths.fold(column.name().chars().count() + FILTER_WIDTH, usize::max);
            for (part, at) in place.map(narrow).enumerate() {
                let name =
                    if part == 0 { column.name().to_owned() } else { format!("{} ({})", column.name(), part + 1) };
                sheet.write_string_with_format(0, at, name, &heading)?;
                sheet.set_column_width(at, width.clamp(COLUMN_WIDTHS.start, COLUMN_WIDTHS.end) as f64)?;
            }
        }
        if let Some(last) = self.width().checked_sub(1) {
            sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, rows.len() as u32, last)?;
        }
        let mut formats = HashMap::new();
        for (line, row) in (1..).zip(rows) {
            for (column, place) in self.columns() {
                let at = narrow(place.start);
                if let Some((number, code)) = as_number(column, row) {
                    let format = formats.entry(code).or_insert_with_key(|code| Format::new().set_num_format(code));
                    sheet.write_number_with_format(line, at, number, format)?;
                } else if let (Cell::Json(_), Value::Bool(truth)) = (column.cell(row), column.value(row)) {
                    sheet.write_boolean(line, at, truth)?;
                } else {
                    for (at, piece) in place.zip(pieces(&column.cell(row).flat_text())) {
                        sheet.write_string(line, narrow(at), piece)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// A position too large for a sheet stays too large, and is refused when it is written to.
fn narrow(position: usize) -> u16 {
    u16::try_from(position).unwrap_or(u16::MAX - 1)
}

/// A number or a date as a spreadsheet holds it, with its format. None where that would lose something.
fn as_number(column: &Column, row: usize) -> Option<(f64, String)> {
    let (cell, value) = (column.cell(row), column.value(row));
    // A workbook's own numbers are not text, and its own dates are ISO text.
    let was_text = matches!((column.stored.typing, cell), (Typing::OfWorkbook(_), Cell::Text(_)));
    if let Some(moment) = column.moment(row) {
        return as_serial(moment).filter(|_| !was_text || date::is_iso(cell.text()));
    }
    let number = value.as_f64().filter(|_| !was_text)?;
    let (mark, is_computed) = match (cell, column.reading()) {
        (Cell::Text(_), Reading::Number(mark)) => (mark, false),
        _ => (DecimalMark::Point, matches!(value, Value::Float(_))),
    };
    let format = number::display_format(cell.text().trim(), mark)?;
    Some((number, if is_computed { "General".to_owned() } else { format }))
}

fn as_serial(Moment { date, time, is_zoned }: Moment) -> Option<(f64, String)> {
    // Spreadsheets have no time zones, and disagree about the days before March 1900.
    if is_zoned || (date.year(), date.month()) < (1900, 3) {
        return None;
    }
    let day = ExcelDateTime::from_ymd(date.year() as u16, date.month() as u8, date.day() as u8).ok()?;
    let Some(time) = time else { return Some((day.to_excel(), "yyyy-mm-dd".to_owned())) };
    let seconds = f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9;
    let moment = day.and_hms(time.hour() as u16, time.minute() as u8, seconds).ok()?;
    Some((moment.to_excel(), "yyyy-mm-dd hh:mm:ss".to_owned()))
}

/// `text` in pieces that each fit a cell.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut units = 0;
        let overflows = |c: char| {
            units += c.len_utf16();
            units > MAX_CELL_UNITS
        };
        let end = if text.len() > MAX_CELL_UNITS { text.find(overflows) } else { None };
        let piece;
        (piece, text) = text.split_at(end.unwrap_or(text.len()));
        (!piece.is_empty()).then_some(piece)
    })
}
