//! Rows stay in Rust. The editor asks for the window that it shows.

use std::path::Path;
use std::sync::Arc;

use rowmill_table::write::Contents;
use rowmill_table::{Cell, Column, ColumnInfo, ColumnProfile, RowCounts, RowId, RowStatus, Table};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Engine;
use crate::ai::unsure_rows;
use crate::files::Access;
use crate::run::RunId;
use crate::store::WorkflowId;
use crate::workflow::NodeId;
use crate::{Error, Result};

const MAX_WINDOW_ROWS: usize = 1000;
const MAX_CELL_CHARS: usize = 500;
/// The node view shows two tables at once.
const SEARCHES_KEPT: usize = 2;

/// Without `run`, the table as the workflow stands now. With it, as that run left it.
#[derive(Debug, Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TableRef {
    /// Null for a run of a file.
    #[ts(optional = false)]
    pub workflow: Option<WorkflowId>,
    pub node: NodeId,
    pub port: String,
    pub run: Option<RunId>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RowFilter {
    #[default]
    All,
    Failed,
    NotRun,
    Unsure,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct RowQuery {
    pub filter: RowFilter,
    pub search: String,
    pub offset: usize,
    pub limit: usize,
}

/// A string is the cell's text, null is "not found", and false is no answer: see the row's status.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(untagged)]
pub enum CellView {
    Text(String),
    Null,
    Missing(#[ts(type = "false")] bool),
}

impl CellView {
    pub(super) fn of_row(table: &Table, row: usize, max_chars: usize) -> Vec<CellView> {
        let view = |column: &Column| match column.cell(row) {
            Cell::Null => CellView::Null,
            Cell::Missing => CellView::Missing(false),
            cell => CellView::Text(cell.flat_text().chars().take(max_chars).collect()),
        };
        table.columns().iter().map(view).collect()
    }
}

/// `index` is the row's place in the unfiltered table. Long cells are cut.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RowView {
    pub index: usize,
    pub id: RowId,
    #[ts(type = r#""ok" | "pending" | "notRun" | "failed""#)]
    pub status: &'static str,
    pub reason: Option<String>,
    pub cells: Vec<CellView>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct RowWindow {
    pub columns: Vec<ColumnInfo>,
    pub counts: RowCounts,
    /// The rows whose answer is below its node's threshold.
    pub unsure: usize,
    pub matching: usize,
    /// Such as "288 of 300 rows", where the table was made from part of its input.
    pub incomplete: Option<String>,
    pub rows: Vec<RowView>,
}

/// The rows of a table that pass a filter and a search.
#[derive(Clone)]
pub(super) struct Matches {
    table: Table,
    filter: RowFilter,
    search: String,
    counts: RowCounts,
    unsure: usize,
    rows: Arc<[u32]>,
}

impl Matches {
    fn find(table: &Table, query: &RowQuery) -> Result<Matches> {
        let pattern = regex::RegexBuilder::new(&regex::escape(query.search.trim())).case_insensitive(true).build();
        let pattern = pattern.map_err(|_| Error::Refused("That is too long to search for.".to_owned()))?;
        let unsure: Vec<usize> = unsure_rows(table).collect();
        let in_filter = |&row: &usize| match (query.filter, &table.statuses()[row]) {
            (RowFilter::All, _) => true,
            (RowFilter::Failed, status) => status.failure().is_some(),
            (RowFilter::NotRun, status) => !status.is_ok() && status.failure().is_none(),
            (RowFilter::Unsure, _) => unsure.binary_search(&row).is_ok(),
        };
        let is_found = |&row: &usize| {
            pattern.as_str().is_empty()
                || table.columns().iter().any(|column| pattern.is_match(column.cell(row).text()))
        };
        let rows = (0..table.len()).filter(in_filter).filter(is_found).map(|row| row as u32).collect();
        Ok(Matches {
            table: table.clone(),
            filter: query.filter,
            search: query.search.clone(),
            counts: table.counts(),
            unsure: unsure.len(),
            rows,
        })
    }
}

impl Engine {
    /// None while the node has no table.
    pub fn table(&self, at: &TableRef) -> Result<Option<Table>> {
        let session = self.session(at.workflow);
        Ok(match at.run {
            None => session.board.table(&at.node, &at.port),
            Some(run) => session.saved_outputs(self.store(), run, &at.node)?.swap_remove(&at.port),
        })
    }

    pub fn read_rows(&self, at: &TableRef, query: &RowQuery) -> Result<Option<RowWindow>> {
        let Some(table) = self.table(at)? else { return Ok(None) };
        let session = self.session(at.workflow);
        let is_same =
            |known: &&Matches| known.table.is(&table) && known.filter == query.filter && known.search == query.search;
        let known = session.matches.lock().iter().find(is_same).cloned();
        let Matches { counts, unsure, rows, .. } = match known {
            Some(known) => known,
            None => {
                let found = Matches::find(&table, query)?;
                let mut kept = session.matches.lock();
                kept.insert(0, found.clone());
                kept.truncate(SEARCHES_KEPT);
                found
            }
        };
        let is_running = session.running().is_some();
        let view = |&row: &u32| {
            let index = row as usize;
            let status = &table.statuses()[index];
            RowView {
                index,
                id: table.ids()[index],
                status: match status {
                    RowStatus::Ok => "ok",
                    RowStatus::Pending if is_running => "pending",
                    RowStatus::Pending | RowStatus::Possible | RowStatus::NotRun => "notRun",
                    RowStatus::Failed(_) => "failed",
                },
                reason: status.failure().map(|failure| failure.reason.clone()),
                cells: CellView::of_row(&table, index, MAX_CELL_CHARS),
            }
        };
        Ok(Some(RowWindow {
            columns: table.columns().iter().map(Column::info).collect(),
            counts,
            unsure,
            matching: rows.len(),
            incomplete: table.incompleteness(),
            rows: rows.iter().skip(query.offset).take(query.limit.min(MAX_WINDOW_ROWS)).map(view).collect(),
        }))
    }

    pub fn profile_columns(&self, at: &TableRef) -> Result<Vec<ColumnProfile>> {
        Ok(self.table(at)?.iter().flat_map(Table::columns).map(Column::profile).collect())
    }

    /// Writes `table` to a path that the user has just picked, and says what was written.
    pub fn save_table(&self, table: &Table, path: &Path) -> Result<String> {
        let access = Access::new(path.to_owned(), true);
        access.destination(&path.to_string_lossy()).map_err(Error::Refused)?.replace(&Contents::of(table), self.store())
    }
}
