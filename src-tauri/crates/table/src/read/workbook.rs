//! XLSX, XLS and ODS.

use std::io::Cursor;
use std::panic::catch_unwind;

use calamine::{
    Data, DataRef, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsx, XlsxError,
};

use super::draft::Draft;
use super::grid::Grid;
use super::{
    Error, MAX_SHEET_AREA, MAX_UNPACKED_BYTES, Options, check_size, check_unpacked_size, ods, sheet_cell, xls,
};
use crate::{Cell, Cells, counted, find_name};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// What XLSX and ODS start with, and what XLS does.
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
/// A sheet with one column and no more rows than this is likely a cover.
const MAX_COVER_ROWS: usize = 10;

pub(super) fn is_one(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Draft, Error> {
    catch_unwind(|| read_chosen_sheet(open(bytes)?, options))
        .unwrap_or_else(|_| Err(Error::damaged("its parts do not agree")))
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, Error> {
    let input = Cursor::new(bytes);
    if bytes.starts_with(COMPOUND_FILE) {
        xls::check_unpacked_size(bytes)?;
        let mut limits = XlsOptions::default();
        limits.max_cells = MAX_SHEET_AREA;
        return Xls::new_with_options(input, limits).map(Sheets::Xls).map_err(|error| match error {
            XlsError::CellLimitExceeded { .. } => Error::AreaTooLarge,
            error => Error::damaged(error),
        });
    }
    check_unpacked_size(bytes, MAX_UNPACKED_BYTES)?;
    if ods::is_one(bytes) {
        ods::check_area(bytes)?;
        return Ods::new(input).map(Sheets::Ods).map_err(Error::damaged);
    }
    Xlsx::new(input).map(Sheets::Xlsx).map_err(Error::damaged)
}

/// The sheet that `options` name, or else the first that has a table on it.
fn read_chosen_sheet(mut workbook: Workbook, options: &Options) -> Result<Draft, Error> {
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let visible = listed.iter().filter(|sheet| sheet.visible == SheetVisible::Visible).count();
    let sheets: Vec<String> = listed.into_iter().map(|sheet| sheet.name).collect();

    let Some(wanted) = options.sheet.clone() else {
        let mut drafts = (0..sheets.len()).map(|at| (at, read_sheet(&mut workbook, &sheets[at], options)));
        let (mut at, draft) = drafts.find(|(_, draft)| !matches!(draft, Err(Error::Empty))).ok_or(Error::Empty)?;
        let mut draft = draft?;
        if draft.columns.len() == 1 && draft.rows <= MAX_COVER_ROWS {
            let mut later =
                drafts.take(visible.saturating_sub(at + 1)).filter_map(|(at, draft)| Some((at, draft.ok()?)));
            (at, draft) = later.find(|(_, draft)| draft.columns.len() > 1).unwrap_or((at, draft));
        }
        let name = &sheets[at];
        if sheets.len() > 1 {
            draft.notes.push(format!("Read only \"{name}\" of {} sheets. To read another, set Sheet.", sheets.len()));
        }
        return Ok(Draft { sheets, ..draft });
    };
    let Some(position) = find_name(sheets.iter().map(String::as_str), &wanted) else {
        return Err(Error::NoSheet { wanted, sheets });
    };
    match read_sheet(&mut workbook, &sheets[position], options) {
        Err(Error::Empty) => Err(Error::EmptySheet { wanted, sheets }),
        draft => Ok(Draft { sheets, ..draft? }),
    }
}

fn read_sheet(workbook: &mut Workbook, name: &str, options: &Options) -> Result<Draft, Error> {
    let grid = Grid::new(options, "row", &|row| row + 1);
    let mut rows = Rows { grid, number: None, cells: Cells::default(), text_bytes: 0 };
    let mut uncalculated = None;
    if let Sheets::Xlsx(workbook) = workbook {
        let mut has_empty_cells = false;
        // Cell by cell, because one stray cell in a far corner would make a range of billions.
        let mut reader = workbook.worksheet_cells_reader(name).map_err(Error::damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(Error::damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (row, column) = cell.get_position();
            let format = format.map(|format| format.format_code.as_str());
            has_empty_cells |= *cell.get_value() == DataRef::Empty;
            rows.put(row.into(), column as usize, &cell.get_value().clone().into(), format)?;
        }
        drop(reader);
        if has_empty_cells {
            uncalculated = uncalculated_formulas(workbook, name).map_err(Error::damaged)?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(Error::damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            rows.put(u64::from(top) + row as u64, left as usize + column, data, None)?;
        }
    }
    rows.end_row()?;
    let mut draft = rows.grid.finish(&format!("Sheet \"{name}\""))?;
    draft.notes.extend(uncalculated);
    Ok(Draft { is_workbook: true, ..draft })
}

/// A note about formulas that have no saved value, as in a workbook that a program wrote.
fn uncalculated_formulas(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Option<String>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let (mut count, mut first_row) = (0, None);
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            count += 1;
            first_row.get_or_insert(cell.pos.0 + 1);
        }
    }
    Ok(first_row.map(|row| {
        let formulas = counted(count, "formula");
        format!(
            "Read {formulas} with no saved value as empty, the first in row {row}. \
             To calculate them, open the workbook in a spreadsheet and save it."
        )
    }))
}

/// Gathers cells, which come in reading order, into rows.
struct Rows<'a> {
    grid: Grid<'a>,
    /// Of the row in `cells`.
    number: Option<u64>,
    cells: Cells,
    /// A text is stored once however many cells show it, so the archive's size does not bound this.
    text_bytes: u64,
}

impl Rows<'_> {
    fn put(&mut self, row: u64, column: usize, data: &Data, format: Option<&str>) -> Result<(), Error> {
        if *data == Data::Empty {
            return Ok(());
        }
        check_size(1, column + 1)?;
        if self.number != Some(row) {
            self.end_row()?;
            self.grid.skip_blanks(self.number.map_or(0, |above| row.saturating_sub(above + 1)) as usize);
            self.number = Some(row);
        }
        if column < self.cells.len() {
            return Err(Error::damaged(format!("the cells of row {} are out of order", row + 1)));
        }
        self.cells.pad(column, Cell::Text(""));
        sheet_cell::push(&mut self.cells, data, format);
        self.text_bytes += self.cells.get(column).text().len() as u64;
        if self.text_bytes > MAX_UNPACKED_BYTES { Err(Error::TooLargeUnpacked(MAX_UNPACKED_BYTES)) } else { Ok(()) }
    }

    fn end_row(&mut self) -> Result<(), Error> {
        let cells = std::mem::take(&mut self.cells);
        self.number.map_or(Ok(()), |number| self.grid.push(number, cells.iter()))
    }
}
