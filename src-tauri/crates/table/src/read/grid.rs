//! Rows of cells, from a delimited file or a sheet, made into named columns.

use super::draft::Draft;
use super::header::{self, is_filled};
use super::{Error, MAX_HEADER_LINE, Options, check_size, footer};
use crate::number::{self, DecimalMark};
use crate::{Cell, Cells, counted};

const EMPTY: Cell = Cell::Text("");

/// Where a row is, in whatever measure its reader has to hand.
pub(super) type Place = u64;

struct Waiting {
    place: Place,
    cells: Cells,
    blanks_above: usize,
}

pub(super) struct Grid<'a> {
    options: &'a Options,
    /// "line" or "row".
    unit: &'static str,
    line_at: &'a dyn Fn(Place) -> u64,
    /// The first rows, until there are enough to find the header among them.
    waiting: Option<Vec<Waiting>>,
    header: Option<(Place, Cells)>,
    draft: Draft,
    blanks: usize,
    first_overflow: Option<Place>,
}

impl<'a> Grid<'a> {
    pub fn new(options: &'a Options, unit: &'static str, line_at: &'a dyn Fn(Place) -> u64) -> Grid<'a> {
        let (waiting, draft) = (Some(Vec::new()), Draft::default());
        Grid { options, unit, line_at, waiting, header: None, draft, blanks: 0, first_overflow: None }
    }

    pub fn push<'c>(&mut self, place: Place, row: impl Iterator<Item = Cell<'c>> + Clone) -> Result<(), Error> {
        if !row.clone().any(is_filled) {
            self.skip_blanks(1);
            return Ok(());
        }
        let Some(waiting) = &mut self.waiting else { return self.append(place, row) };
        let span = header::span(row.clone());
        check_size(1, span)?;
        waiting.push(Waiting { place, cells: row.collect(), blanks_above: self.blanks });
        if waiting.len() as u64 == MAX_HEADER_LINE { self.settle_header() } else { Ok(()) }
    }

    pub fn skip_blanks(&mut self, count: usize) {
        self.blanks += count;
    }

    fn settle_header(&mut self) -> Result<(), Error> {
        let Some(mut rows) = self.waiting.take() else { return Ok(()) };
        if rows.is_empty() {
            return Err(Error::Empty);
        }
        let start = match self.options.header_line {
            None => header::find_start(rows.iter().map(|row| &row.cells)),
            Some(line) => match rows.partition_point(|row| (self.line_at)(row.place) < line) {
                row if row < rows.len() && line <= MAX_HEADER_LINE => header::Start { row, is_header: line > 0 },
                _ => return Err(Error::NoHeaderLine(line)),
            },
        };
        let mut titles = start.row;
        if let [.., above, names] = &mut rows[..=start.row]
            && start.is_header
            && self.options.header_line.is_none()
            && above.blanks_above == names.blanks_above
            && let Some(joined) = header::with_groups(&above.cells, &names.cells)
        {
            (names.cells, titles) = (joined, titles - 1);
        }
        if titles > 0 {
            self.draft.notes.push(format!("Left out {} above the table.", counted(titles, self.unit)));
        }
        self.blanks -= rows[start.row].blanks_above;
        let mut rows = rows.into_iter().skip(start.row).map(|row| (row.place, row.cells));
        self.header = if start.is_header { rows.next() } else { None };
        let width = self.header.as_ref().map_or(0, |(_, names)| header::span(names.iter()));
        (0..width).for_each(|_| self.add_column());
        rows.try_for_each(|(place, row)| {
            self.draft.has_decimal_commas |= row.iter().any(has_decimal_comma);
            self.append(place, row.iter())
        })
    }

    fn add_column(&mut self) {
        let position = self.draft.columns.len();
        let header = self.header.as_ref().filter(|(_, names)| position < names.len());
        let name = header.map_or("", |(_, names)| names.get(position).text()).trim().to_owned();
        self.draft.columns.push((name, std::iter::repeat_n(EMPTY, self.draft.rows).collect()));
    }

    fn append<'c>(&mut self, place: Place, mut row: impl Iterator<Item = Cell<'c>> + Clone) -> Result<(), Error> {
        for (_, cells) in &mut self.draft.columns {
            cells.push(row.next().unwrap_or(EMPTY));
        }
        let overflow = header::span(row.clone());
        check_size(self.draft.rows + 1, self.draft.columns.len() + overflow)?;
        for cell in row.take(overflow) {
            self.first_overflow.get_or_insert(place);
            self.add_column();
            self.draft.columns.last_mut().expect("a column was just added").1.push(cell);
        }
        self.draft.rows += 1;
        Ok(())
    }

    /// `layout` says how the rows were found, and gains where the header was.
    pub fn finish(mut self, layout: &str) -> Result<Draft, Error> {
        self.settle_header()?;
        let Grid { unit, line_at, mut draft, .. } = self;
        draft.layout = Some(match &self.header {
            Some((place, _)) => format!("{layout} · column names on {unit} {}", line_at(*place)),
            None => format!("{layout} · no column names"),
        });
        if let (None, Some((_, names))) = (self.options.header_line, &self.header)
            && let Some(figure) = header::unlikely_name(names)
        {
            draft.notes.push(format!("A column is named \"{figure}\". If that {unit} is data, set Header row to 0."));
        }
        if let Some(place) = self.first_overflow.filter(|_| self.header.is_some()) {
            let row = format!("{}{} {}", unit[..1].to_uppercase(), &unit[1..], line_at(place));
            draft
                .notes
                .push(format!("{row} has more cells than there are column names; they are kept in added columns."));
        }
        if self.blanks > 0 {
            draft.notes.push(format!("Left out {}.", counted(self.blanks, "blank row")));
        }
        // A margin, or a separator at the end of each line, makes a column with no name and nothing in it.
        draft.columns.retain(|(name, cells)| !(name.is_empty() && cells.is_blank()));
        footer::settle(&mut draft, self.options.footer_rows);
        Ok(draft)
    }
}

fn has_decimal_comma(cell: Cell) -> bool {
    let reads = |mark| number::parse(cell.text().trim(), mark).is_some();
    cell.text().contains(',') && reads(DecimalMark::Comma) && !reads(DecimalMark::Point)
}
