//! A small picture of a column's values, for its header.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use crate::{Cell, Column, ColumnType, thousands};

const BARS: usize = 6;
/// With more distinct values than this, the commonest few say little about a column.
const MAX_CATEGORIES: usize = 24;

/// `bars` are heights from 0 to 1: the commonest values, a histogram, or none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct ColumnProfile {
    pub bars: Vec<f64>,
    pub caption: String,
}

impl Column {
    /// Describes the cells that are not missing.
    pub fn profile(&self) -> ColumnProfile {
        let mut counts = HashMap::<Cow<str>, usize>::new();
        for cell in (0..self.len()).map(|row| self.cell(row)).filter(|cell| *cell != Cell::Missing) {
            let text = if let Cell::Text(text) = cell { text.trim().into() } else { cell.flat_text() };
            *counts.entry(text).or_default() += 1;
        }
        let present: usize = counts.values().sum();
        let empty = counts.remove("").unwrap_or(0);
        let percent = |count: usize| (count * 100 / present).max(1);
        let is_unique = counts.len() == present - empty;

        let (bars, summary) = if counts.is_empty() {
            (Vec::new(), None)
        } else if self.doubt().is_some() {
            (Vec::new(), Some("ambiguous: set a locale".to_owned()))
        } else if !is_unique && counts.len() <= MAX_CATEGORIES {
            let mut commonest: Vec<_> = counts.into_iter().collect();
            commonest.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
            let (ref top, count) = commonest[0];
            let summary = format!("{} ({}%)", top.chars().take(24).collect::<String>(), percent(count));
            (commonest.iter().take(BARS).map(|(_, count)| *count).collect(), Some(summary))
        } else if let Some((bars, low, high)) = self.histogram() {
            (bars, Some(format!("{low} to {high}")))
        } else if is_unique {
            (Vec::new(), Some("all unique".to_owned()))
        } else {
            (Vec::new(), Some(format!("{} values", thousands(counts.len()))))
        };
        let tallest = bars.iter().copied().max().unwrap_or(1) as f64;
        let empty = (empty > 0).then(|| format!("{}% empty", percent(empty)));
        ColumnProfile {
            bars: bars.into_iter().map(|count| count as f64 / tallest).collect(),
            caption: summary.into_iter().chain(empty).collect::<Vec<_>>().join(" · "),
        }
    }

    /// Counts in equal bands, with the text of the lowest and the highest number.
    fn histogram(&self) -> Option<(Vec<usize>, &str, &str)> {
        let rows = if self.kind() == ColumnType::Number { self.len() } else { 0 };
        let numbers = || (0..rows).filter_map(|row| Some((self.value(row).as_f64()?, row)));
        let (low, low_row) = numbers().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (high, high_row) = numbers().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(high, _)| *high > low)?;
        let mut bars = vec![0; BARS];
        for (number, _) in numbers() {
            bars[(((number - low) / (high - low) * BARS as f64) as usize).min(BARS - 1)] += 1;
        }
        Some((bars, self.cell(low_row).text(), self.cell(high_row).text()))
    }
}
