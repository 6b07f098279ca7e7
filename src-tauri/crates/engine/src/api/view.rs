//! Looking at a table through filters and in an order. It changes nothing that flows on.

use std::sync::{Arc, OnceLock};

use ahash::HashSet;
use parking_lot::Mutex;
use rowmill_table::{Column, ColumnProfile, RowCounts, RowId, Table};
use serde::Deserialize;
use ts_rs::TS;

use super::conditions::{Condition, finder};
use crate::ai::{Doubt, unsure_rows};
use crate::{Error, Result};

/// The node view shows two tables at once, each of them whole and filtered.
const VIEWS_KEPT: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowFilter {
    #[default]
    All,
    Failed,
    NotRun,
    Unsure,
    Corrected,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
pub struct SortOrder {
    pub column: String,
    pub descending: bool,
}

/// A sort or a condition that names no column of the table is passed over.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(default)]
pub struct View {
    #[ts(as = "Option<RowFilter>", optional)]
    pub filter: RowFilter,
    #[ts(as = "Option<String>", optional)]
    pub search: String,
    #[ts(as = "Option<Vec<Condition>>", optional)]
    pub conditions: Vec<Condition>,
    #[ts(optional)]
    pub sort: Option<SortOrder>,
}

/// What a view shows of one table.
pub(super) struct Seen {
    /// None for every row, in the table's own order.
    rows: Option<Vec<usize>>,
    pub counts: RowCounts,
    pub unsure: usize,
    pub corrected: usize,
}

impl Seen {
    fn new(table: &Table, view: &View, corrected: &HashSet<RowId>) -> Result<Seen> {
        Ok(Seen {
            rows: (*view != View::default()).then(|| view.rows_of(table, corrected)).transpose()?,
            counts: table.counts(),
            unsure: unsure_rows(table).count(),
            corrected: table.ids().iter().filter(|id| corrected.contains(id)).count(),
        })
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.counts.rows, Vec::len)
    }

    /// The table's rows at up to `limit` positions from `offset` on.
    pub fn rows(&self, offset: usize, limit: usize) -> impl Iterator<Item = usize> {
        (offset..self.len()).take(limit).map(|position| self.rows.as_ref().map_or(position, |rows| rows[position]))
    }
}

impl View {
    fn rows_of(&self, table: &Table, corrected: &HashSet<RowId>) -> Result<Vec<usize>> {
        let doubt = Doubt::of(table);
        let in_filter = |&row: &usize| match (self.filter, &table.statuses()[row]) {
            (RowFilter::All, _) => true,
            (RowFilter::Failed, status) => status.failure().is_some(),
            (RowFilter::NotRun, status) => !status.is_ok() && status.failure().is_none(),
            (RowFilter::Unsure, _) => doubt.as_ref().is_some_and(|doubt| doubt.is_about(row)),
            (RowFilter::Corrected, _) => corrected.contains(&table.ids()[row]),
        };
        let mut rows: Vec<usize> = (0..table.len()).filter(in_filter).collect();
        for Condition { column, test } in &self.conditions {
            table.column(column).map(|column| test.keep(column, &mut rows)).transpose()?;
        }
        if !self.search.trim().is_empty() {
            let pattern = finder(&self.search)?;
            rows.retain(|&row| table.columns().iter().any(|column| pattern.is_match(column.cell(row).text())));
        }
        Ok(match self.sort.as_ref().and_then(|sort| Some((table.column(&sort.column)?, sort.descending))) {
            Some((column, descending)) => column.sorted(rows, descending),
            None => rows,
        })
    }
}

/// Set by the first request for a view, while the requests for its other pages wait.
type Slot = Arc<OnceLock<Result<Arc<Seen>, String>>>;

/// What was last worked out about the tables on screen, so that neither scrolling nor an edit elsewhere repeats it.
#[derive(Default)]
pub(super) struct Views {
    seen: Mutex<Vec<(Table, View, Slot)>>,
    profiles: Mutex<Vec<(Column, ColumnProfile)>>,
}

impl Views {
    pub fn see(&self, table: &Table, view: &View, corrected: &HashSet<RowId>) -> Result<Arc<Seen>> {
        let slot = {
            let mut kept = self.seen.lock();
            let known = kept.iter().position(|(other, seen, _)| other.is(table) && seen == view);
            let entry = known.map_or_else(|| (table.clone(), view.clone(), Slot::default()), |at| kept.remove(at));
            kept.insert(0, entry);
            kept.truncate(VIEWS_KEPT);
            kept[0].2.clone()
        };
        let find = || Seen::new(table, view, corrected).map(Arc::new).map_err(|error| error.to_string());
        slot.get_or_init(find).clone().map_err(Error::Refused)
    }

    pub fn profiles(&self, table: &Table) -> Vec<ColumnProfile> {
        let mut kept = self.profiles.lock();
        let profile = |column: &Column| {
            let known = kept.iter().find(|(other, _)| other.is(column));
            (column.clone(), known.map_or_else(|| column.profile(), |(_, profile)| profile.clone()))
        };
        *kept = table.columns().iter().map(profile).collect();
        kept.iter().map(|(_, profile)| profile.clone()).collect()
    }
}
