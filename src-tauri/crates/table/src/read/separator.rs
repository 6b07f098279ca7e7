//! Working out a delimited file's separator.

use std::cmp::Reverse;

use csv::StringRecord;

use crate::Separator;
use crate::number::{self, DecimalMark};
use crate::value::is_null_marker;

const SAMPLE_ROWS: usize = 100;

/// A parser that splits at `separator`, or without one gives each row a single cell.
pub(super) fn parser(separator: Option<Separator>) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    // Decoded text never holds a NUL.
    builder.has_headers(false).flexible(true).delimiter(separator.map_or(0, Separator::byte));
    builder
}

fn sample(text: &str, separator: Option<Separator>) -> Vec<StringRecord> {
    let rows = parser(separator).from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    rows.filter(|row| !row.as_slice().trim().is_empty()).take(SAMPLE_ROWS).collect()
}

/// The separator that a first line such as `sep=;` declares, and the length of that line.
pub(super) fn declared_separator(text: &str) -> Option<(Separator, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let declared = line.trim_matches('"').strip_prefix("sep=")?.as_bytes().first()?;
    let separator = Separator::ALL.into_iter().find(|separator| separator.byte() == *declared)?;
    Some((separator, line.len()))
}

/// The separator that splits the most rows into the same number of cells. None for one column.
pub(super) fn guess_separator(text: &str) -> Option<Separator> {
    let score = |separator| {
        let rows = sample(text, Some(separator));
        // The right separator takes off the quotes around cells, and a wrong one leaves them in.
        let quotes_left: usize = rows.iter().map(|row| row.as_slice().matches('"').count()).sum();
        Some(((regularity(&rows)?, Reverse(quotes_left)), separator))
    };
    if is_one_column_of_numbers(text) {
        return None;
    }
    let best = Separator::ALL.into_iter().filter_map(score).max_by_key(|(score, _)| *score);
    best.map(|(_, separator)| separator)
}

/// A name above `1,5` and `12,25` heads one column with decimal commas, and is no title over two.
fn is_one_column_of_numbers(text: &str) -> bool {
    let is_number = |line: &str| number::parse(line.trim(), DecimalMark::Comma).is_some() || is_null_marker(line);
    let mut lines = text.split(['\r', '\n']).filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    lines.next().is_some_and(|name| !name.bytes().any(|byte| Separator::ALL.map(Separator::byte).contains(&byte)))
        && lines.all(is_number)
}

/// The share of `rows`, in thousandths, that have the commonest width. None if the split is chance.
fn regularity(rows: &[StringRecord]) -> Option<usize> {
    let split = || rows.iter().filter(|row| row.len() > 1);
    let alike = split().map(|row| split().filter(|other| other.len() == row.len()).count()).max()?;
    if rows[0].len() == 1 {
        // The first line is a title, or else the name of the only column. Sentences put a space
        // after a comma, and tables do not.
        let is_prose = split().next()?.iter().skip(1).all(|cell| cell.starts_with(' '));
        let is_split_throughout =
            rows.iter().skip_while(|row| row.len() == 1).filter(|row| row.len() == 1).count() < alike;
        if is_prose || alike < 2 || !is_split_throughout {
            return None;
        }
    }
    Some(alike * 1000 / rows.len())
}
