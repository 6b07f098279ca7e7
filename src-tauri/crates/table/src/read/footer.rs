//! Notes and totals beneath a table.

use super::draft::Draft;
use super::header::is_filled;
use crate::infer::{self, POINT};
use crate::value::is_null_marker;
use crate::{Cell, Cells, ColumnType, counted};

/// More short rows than this at the end are taken for data.
const MAX_LIKELY_ROWS: usize = 10;
const TOTAL_WORDS: [&str; 8] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal"];

/// Leaves out the last `count` rows. Without a count, notes cannot be told from short rows for certain, so
/// they are kept and pointed out. But a total that adds up is certain, and would double every sum.
pub(super) fn settle(draft: &mut Draft, count: Option<usize>) {
    if let Some(count) = count.map(|count| count.min(draft.rows)) {
        draft.notes.extend((count > 0).then(|| format!("Left out {} below the table.", counted(count, "row"))));
        return keep_first(draft, draft.rows - count);
    }
    let count = likely_rows(draft);
    let rows = |count| counted(count, "row");
    if let Some(total) = (draft.rows - count..draft.rows).find(|row| is_total(draft, *row) && adds_up(draft, *row)) {
        let left_out = rows(draft.rows - total);
        draft.notes.push(format!(
            "Left out {left_out} below the table, from its total on. To keep all, set Footer rows to 0."
        ));
        keep_first(draft, total);
    } else if count > 0 {
        draft.notes.push(format!(
            "The table ends in {} of what may be notes or totals. If so, set Footer rows to {count}.",
            rows(count)
        ));
    }
}

fn keep_first(draft: &mut Draft, rows: usize) {
    if rows < draft.rows {
        draft.rows = rows;
        draft.columns.iter_mut().for_each(|(_, cells)| *cells = cells.iter().take(rows).collect());
    }
}

fn filled(draft: &Draft, row: usize) -> impl Iterator<Item = Cell<'_>> {
    draft.columns.iter().map(move |(_, cells)| cells.get(row)).filter(|cell| is_filled(*cell))
}

fn is_total(draft: &Draft, row: usize) -> bool {
    let label = filled(draft, row).next().map_or("", Cell::text).trim().trim_end_matches(':');
    TOTAL_WORDS.iter().any(|word| word.eq_ignore_ascii_case(label))
}

/// Whether a number in `row` is the sum of two or more above it.
fn adds_up(draft: &Draft, row: usize) -> bool {
    let is_sum = |cells: &Cells| {
        let reading = infer::best_as(ColumnType::Number, cells, &[POINT]);
        let numbers = || cells.iter().take(row).filter_map(|cell| reading.parse(cell)?.as_f64());
        let total = reading.parse(cells.get(row)).and_then(|total| total.as_f64());
        total.is_some_and(|total| {
            numbers().filter(|number| *number != 0.0).count() > 1
                && (numbers().sum::<f64>() - total).abs() <= total.abs() * 1e-9
        })
    };
    draft.columns.iter().any(|(_, cells)| !is_null_marker(cells.get(row).text()) && is_sum(cells))
}

/// How many rows at the end look like notes or totals.
fn likely_rows(draft: &Draft) -> usize {
    let is_short = |row: &usize| filled(draft, *row).count() * 2 <= draft.columns.len() && draft.columns.len() > 2;
    let last = || (0..draft.rows).rev().take(MAX_LIKELY_ROWS * 2);
    let count = last().take_while(|row| is_short(row) || is_total(draft, *row)).count();
    // Short rows at the end say nothing where the table has others like them.
    let stands_out = count * 2 < draft.rows && !last().skip(count).any(|row| is_short(&row));
    let is_likely = count <= MAX_LIKELY_ROWS && (stands_out || last().take(count).any(|row| is_total(draft, row)));
    if is_likely { count } else { 0 }
}
