//! Which of the first rows of a file or a sheet names the columns.

use std::collections::HashMap;
use std::ops::Range;

use crate::date::{self, DateOrder};
use crate::value::is_error_value;
use crate::{Cell, Cells};

const SAMPLE_ROWS: usize = 100;
/// How far down a header is looked for beneath notes that are as wide as the table.
const MAX_WIDE_TITLES: usize = 10;
const YEARS: Range<u16> = 1700..2200;

/// Where the table starts among the first rows.
pub(super) struct Start {
    pub row: usize,
    pub is_header: bool,
}

/// What a row looks like from a distance.
struct Shape {
    /// The empty cells before its first.
    margin: usize,
    /// Its cells up to the last that holds something.
    span: usize,
    filled: usize,
    figures: usize,
    /// Whether it has a digit or an @ anywhere, as data does more often than names do.
    has_marks: bool,
    /// Whether it starts as `# Source` or `Exported:` does.
    is_remark: bool,
}

impl Shape {
    fn of(row: &Cells) -> Shape {
        let filled = || row.iter().filter(|cell| is_filled(*cell));
        Shape {
            margin: row.iter().take_while(|cell| !is_filled(*cell)).count(),
            span: span(row.iter()),
            filled: filled().count(),
            figures: filled().filter(|cell| is_figure(*cell)).count(),
            has_marks: filled().any(|cell| cell.text().contains(|c: char| c.is_ascii_digit() || c == '@')),
            is_remark: filled().next().map(Cell::text).is_some_and(|text| {
                text.starts_with("# ") || text.starts_with("##") || text.ends_with(':') && filled().count() <= 2
            }),
        }
    }
}

pub(super) fn is_filled(cell: Cell) -> bool {
    !cell.text().trim_start().is_empty()
}

/// How many cells a row has, up to its last one that holds something.
pub(super) fn span<'a>(row: impl Iterator<Item = Cell<'a>>) -> usize {
    row.enumerate().filter(|(_, cell)| is_filled(*cell)).last().map_or(0, |(position, _)| position + 1)
}

/// Whether a cell is a value, of a sort that seldom names a column.
fn is_figure(cell: Cell) -> bool {
    let text = cell.text().trim();
    matches!(cell, Cell::Json(_))
        || text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic)
        || is_error_value(text)
        || date::parse(text, DateOrder::Unknown).is_some()
}

/// A cell of a header which suggests that it is really data. Years do name columns.
pub(super) fn unlikely_name(names: &Cells) -> Option<&str> {
    let is_year = |text: &str| text.parse().is_ok_and(|year: u16| YEARS.contains(&year));
    names.iter().filter(|cell| is_figure(*cell)).map(|cell| cell.text().trim()).find(|text| !is_year(text))
}

/// The names of a header of two rows, where `above` has a name over each group of columns in `names` and
/// over each column that has none there. None if `names` can stand alone, or `above` is a title.
pub(super) fn with_groups(above: &Cells, names: &Cells) -> Option<Cells> {
    let own = |position: usize| if position < names.len() { names.get(position).text().trim() } else { "" };
    let mut counts = HashMap::<&str, usize>::new();
    (0..names.len()).for_each(|position| *counts.entry(own(position)).or_default() += 1);
    let is_repeated = |name: &str| !name.is_empty() && counts[name] > 1;
    if above.iter().filter(|cell| is_filled(*cell)).count() < 2 || !counts.keys().any(|name| is_repeated(name)) {
        return None;
    }
    let (mut joined, mut group) = (Cells::default(), "");
    for position in 0..names.len().max(above.len()) {
        let over =
            (position < above.len()).then(|| above.get(position)).filter(|cell| is_filled(*cell)).map(Cell::text);
        group = over.unwrap_or(group);
        joined.push(Cell::Text(&match own(position) {
            "" => over.unwrap_or_default().to_owned(),
            name if is_repeated(name) => format!("{} {name}", group.trim()),
            name => name.to_owned(),
        }));
    }
    Some(joined)
}

/// Finds the first row that is as wide as the table. Narrower rows above it are titles.
pub(super) fn find_start<'a>(rows: impl Iterator<Item = &'a Cells>) -> Start {
    let rows: Vec<Shape> = rows.take(SAMPLE_ROWS).map(Shape::of).collect();
    // A remark directly above figures is their header after all.
    let remarks =
        rows.windows(2).take_while(|pair| pair[0].is_remark && (pair[1].is_remark || pair[1].figures == 0)).count();
    let remarks = if rows.get(remarks + 1).is_some_and(|data| data.figures > 0) { remarks } else { 0 };
    let start = start_among(&rows[remarks..]);
    Start { row: remarks + start.row, ..start }
}

fn start_among(rows: &[Shape]) -> Start {
    let mut spans: Vec<usize> = rows.iter().map(|row| row.span).collect();
    spans.sort_unstable();
    let usual = spans.get(spans.len() / 2).copied().unwrap_or(0);
    let Some(row) = rows.iter().position(|row| row.span >= usual) else { return Start { row: 0, is_header: false } };

    // Notes can reach the table's far edge too, but they have gaps, and names over figures have none.
    let is_full = |row: &Shape| row.span >= usual && row.margin + row.filled == row.span && row.filled > 2;
    if let Some(full) = rows.iter().take(row + MAX_WIDE_TITLES).position(is_full).filter(|full| *full > row)
        && rows[full].figures == 0
        && rows[full - 1].filled * 3 <= rows[full].filled * 2
        && rows.get(full + 1).is_some_and(|next| next.figures > 0)
    {
        return Start { row: full, is_header: true };
    }
    // A header may leave its last columns unnamed, and is then narrower than the rows beneath it.
    let is_all_text = rows[row..].iter().all(|row| row.figures == 0);
    let is_data = |above: &Shape| rows[row].figures > 0 || is_all_text && rows[row].has_marks && !above.has_marks;
    if row > 0 && rows[row - 1].filled * 2 > usual.saturating_sub(rows[row].margin) && is_data(&rows[row - 1]) {
        return Start { row: row - 1, is_header: true };
    }
    Start { row, is_header: rows[row].figures < rows[row].filled }
}
