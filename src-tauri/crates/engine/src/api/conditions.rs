//! Filters on one column of a table.

use ahash::{HashMap, HashSet};
use regex::Regex;
use rowmill_table::{Column, ColumnType, Table, Value};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result};

const VALUES_LISTED: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Condition {
    pub column: String,
    pub test: CellTest,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum CellTest {
    /// An empty value stands for every empty cell.
    OneOf {
        values: Vec<String>,
    },
    Empty,
    Filled,
    Contains {
        text: String,
    },
    /// Of numbers or dates, with both ends included. A blank end is open.
    Between {
        from: String,
        to: String,
    },
}

/// The commonest values of a column, with how many rows have each.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct ColumnValues {
    pub commonest: Vec<(String, usize)>,
    /// How many different values there are, listed or not.
    pub distinct: usize,
}

impl ColumnValues {
    /// Only those that hold `search`.
    pub(super) fn of(column: &Column, rows: impl Iterator<Item = usize>, search: &str) -> Result<ColumnValues> {
        let (pattern, mut counts) = (finder(search)?, HashMap::default());
        for text in rows.map(|row| column.cell(row).flat_text()) {
            *counts.entry(if text.trim().is_empty() { "".into() } else { text }).or_default() += 1;
        }
        let mut found: Vec<_> = counts.into_iter().filter(|(text, _)| pattern.is_match(text)).collect();
        let distinct = found.len();
        let order = |a: &(_, usize), b: &(_, usize)| b.1.cmp(&a.1).then_with(|| Ord::cmp(&a.0, &b.0));
        if distinct > VALUES_LISTED {
            found.select_nth_unstable_by(VALUES_LISTED, order);
            found.truncate(VALUES_LISTED);
        }
        found.sort_unstable_by(order);
        Ok(ColumnValues { commonest: found.into_iter().map(|(text, rows)| (text.into(), rows)).collect(), distinct })
    }
}

/// Finds `text` in any letter case.
pub(super) fn finder(text: &str) -> Result<Regex> {
    let pattern = regex::RegexBuilder::new(&regex::escape(text.trim())).case_insensitive(true).build();
    pattern.map_err(|_| Error::Refused("That is too long to search for.".to_owned()))
}

impl CellTest {
    /// Leaves in `rows` those whose cell in `column` passes.
    pub(super) fn keep(&self, column: &Column, rows: &mut Vec<usize>) -> Result<()> {
        let is_empty = |row| column.value(row).is_blank() || column.value(row) == Value::Json("[]");
        match self {
            CellTest::Empty => rows.retain(|&row| is_empty(row)),
            CellTest::Filled => rows.retain(|&row| !is_empty(row)),
            CellTest::OneOf { values } => {
                let wanted: HashSet<&str> = values.iter().map(String::as_str).collect();
                let is_wanted = |text: &str| wanted.contains(if text.trim().is_empty() { "" } else { text });
                rows.retain(|&row| is_wanted(&column.cell(row).flat_text()));
            }
            CellTest::Contains { text } => {
                let pattern = finder(text)?;
                rows.retain(|&row| pattern.is_match(column.cell(row).text()));
            }
            CellTest::Between { from, to } => {
                let ends = Table::of_texts("", [("from", Some(from.trim())), ("to", Some(to.trim()))]);
                let is_comparable = |value: Value| match column.kind() {
                    ColumnType::Date => matches!(value, Value::Date(_)),
                    _ => value.as_f64().is_some(),
                };
                let [from, to] = [0, 1].map(|end| Some(ends.columns()[end].value(0)).filter(|end| !end.is_blank()));
                if !from.into_iter().chain(to).all(is_comparable) {
                    let like = if column.kind() == ColumnType::Date { "dates, such as 2026-07-02" } else { "numbers" };
                    return Err(Error::Refused(format!("The ends of a range of {} must be {like}.", column.name())));
                }
                rows.retain(|&row| {
                    let value = column.value(row);
                    is_comparable(value)
                        && from.is_none_or(|from| from.sort_order(value).is_le())
                        && to.is_none_or(|to| value.sort_order(to).is_le())
                });
            }
        }
        Ok(())
    }
}
