//! Rows stay in Rust. The editor asks for the window that it shows.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::write::Contents;
use rowmill_table::{Cell, Column, ColumnInfo, ColumnProfile, RowCounts, RowId, RowStatus, Table, thousands};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::view::Seen;
use super::{ColumnValues, Engine, View};
use crate::ai::{Doubt, Mark, Standings};
use crate::check::row_to_pin;
use crate::files::Access;
use crate::kind::plain;
use crate::kind::ports::CORRECTIONS;
use crate::run::RunId;
use crate::store::WorkflowId;
use crate::workflow::NodeId;
use crate::{Error, Result};

const MAX_WINDOW_ROWS: usize = 1000;
const MAX_CELL_CHARS: usize = 500;
const MAX_CELLS_COPIED: usize = 1_000_000;
/// With `pinned`, the port that stands for the pinned rows themselves.
const PINNED_INPUT: &str = "#input";
const RECORDS: &str = "#records";
const DELETED_RECORDS: &str = "#deletedRecords";

/// Cells by the names of their columns.
pub type PinnedRow = Map<String, Value>;

/// Without `run`, the table as the workflow stands now. With it, as that run left it. At the ports
/// `#records` and `#deletedRecords`, `node` is the name of a table of records.
#[derive(Debug, Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TableRef {
    /// Null for a run of a file.
    #[ts(optional = false)]
    pub workflow: Option<WorkflowId>,
    pub node: NodeId,
    pub port: String,
    pub run: Option<RunId>,
    /// What the node makes of its pinned rows, or at the port `#input` those rows.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub pinned: bool,
}

/// The rows at up to `limit` positions of a view.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct RowQuery {
    #[serde(flatten)]
    pub view: View,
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
    /// By the place of the cell.
    pub marks: IndexMap<usize, Mark>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct RowWindow {
    pub columns: Vec<ColumnInfo>,
    pub counts: RowCounts,
    /// The rows that the model was unsure of.
    pub unsure: usize,
    /// The rows that have a correction.
    pub corrected: usize,
    /// The node's corrections that no longer hold, by the row that each names.
    pub lapsed: Vec<RowId>,
    pub matching: usize,
    /// Such as "288 of 300 rows", where the table was made from part of its input.
    pub incomplete: Option<String>,
    pub rows: Vec<RowView>,
}

/// A table, as a view shows it.
struct Viewed {
    table: Table,
    seen: Arc<Seen>,
    /// Of each node that gave the table a column.
    standings: IndexMap<String, Standings>,
}

impl Viewed {
    fn marks(&self, row: usize, doubt: Option<&Doubt>) -> IndexMap<usize, Mark> {
        let mark = |(place, column): (usize, &Column)| {
            let heading = column.heading();
            let standing = self.standings.get(&heading.origin).and_then(|all| all.0.get(&self.table.ids()[row]));
            let is_unsure = doubt.is_some_and(|doubt| doubt.choice.name() == column.name() && doubt.is_about(row));
            let corrected = standing.and_then(|standing| standing.marks.get(&heading.field).copied());
            Some((place, corrected.or(is_unsure.then_some(Mark::Unsure))?))
        };
        self.table.columns().iter().enumerate().filter_map(mark).collect()
    }
}

impl Engine {
    /// None while the node has no table.
    pub fn table(&self, at: &TableRef) -> Result<Option<Table>> {
        let session = self.session(at.workflow);
        Ok(match at.run {
            None if [RECORDS, DELETED_RECORDS].contains(&at.port.as_str()) => {
                Error::as_refusal(self.store().snapshot(at.node.as_str(), at.port == DELETED_RECORDS))?.ok()
            }
            None if at.pinned && at.port == PINNED_INPUT => {
                self.checked_at(at)?.0.nodes.get(&at.node).and_then(|node| node.pinned.clone())
            }
            None => session.board_of(at.pinned).table(&at.node, &at.port),
            Some(run) => session.saved_outputs(self.store(), run, &at.node)?.swap_remove(&at.port),
        })
    }

    fn viewed(&self, at: &TableRef, view: &View) -> Result<Option<Viewed>> {
        let Some(table) = self.table(at)? else { return Ok(None) };
        let mut standings = IndexMap::new();
        // The node that began the table is passed over, since a past run would have to load it for nothing.
        let origins = table.columns().iter().map(|column| column.heading().origin.as_str());
        let source = origins.clone().next();
        for origin in origins.filter(|origin| Some(*origin) != source).chain([at.node.as_str()]) {
            if !standings.contains_key(origin) {
                let own = self.table(&TableRef { node: origin.into(), port: CORRECTIONS.to_owned(), ..at.clone() })?;
                standings.insert(origin.to_owned(), own.as_ref().map(Standings::of_table).unwrap_or_default());
            }
        }
        let corrected = standings.values().flat_map(|all| all.0.keys().copied()).collect();
        let seen = self.session(at.workflow).views.see(&table, view, &corrected)?;
        Ok(Some(Viewed { table, seen, standings }))
    }

    pub fn read_rows(&self, at: &TableRef, query: &RowQuery) -> Result<Option<RowWindow>> {
        let Some(viewed) = self.viewed(at, &query.view)? else { return Ok(None) };
        let Viewed { table, seen, standings } = &viewed;
        let (is_running, doubt) = (self.session(at.workflow).running().is_some(), Doubt::of(table));
        let view = |index: usize| {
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
                cells: CellView::of_row(table, index, MAX_CELL_CHARS),
                marks: viewed.marks(index, doubt.as_ref()),
            }
        };
        let own = standings[at.node.as_str()].0.values();
        Ok(Some(RowWindow {
            columns: table.columns().iter().map(Column::info).collect(),
            counts: seen.counts,
            unsure: seen.unsure,
            corrected: seen.corrected,
            lapsed: own.filter(|standing| standing.lapse.is_some()).map(|standing| standing.correction).collect(),
            matching: seen.len(),
            incomplete: table.incompleteness(),
            rows: seen.rows(query.offset, query.limit.min(MAX_WINDOW_ROWS)).map(view).collect(),
        }))
    }

    /// The rows that `query` selects, as a table of their own.
    fn selection(&self, at: &TableRef, query: &RowQuery) -> Result<Table> {
        let viewed =
            self.viewed(at, &query.view)?.ok_or_else(|| Error::Refused("There are no rows yet.".to_owned()))?;
        Ok(viewed.table.pick(viewed.seen.rows(query.offset, query.limit)))
    }

    pub fn row_ids(&self, at: &TableRef, query: &RowQuery) -> Result<Vec<RowId>> {
        Ok(self.selection(at, query)?.ids().to_vec())
    }

    /// The uncut text of these columns, row by row.
    pub fn read_cells(&self, at: &TableRef, query: &RowQuery, columns: &[String]) -> Result<Vec<Vec<String>>> {
        let table = self.selection(at, query)?;
        if table.len() * columns.len() > MAX_CELLS_COPIED {
            let most = thousands(MAX_CELLS_COPIED);
            return Err(Error::Refused(format!("At most {most} cells can be copied at once. Save the table instead.")));
        }
        let columns = plain::columns(&table, columns).map_err(Error::Refused)?;
        let line = |row| columns.iter().map(|column| column.cell(row).flat_text().into_owned()).collect();
        Ok((0..table.len()).map(line).collect())
    }

    /// These rows, in the form in which a node keeps them.
    pub fn rows_to_pin(&self, at: &TableRef, ids: &[RowId]) -> Result<Vec<PinnedRow>> {
        let Some(table) = self.table(at)? else { return Ok(Vec::new()) };
        let rows: Vec<usize> = (0..table.len()).filter(|&row| ids.contains(&table.ids()[row])).collect();
        match rows.iter().find(|&&row| !table.statuses()[row].is_ok()) {
            Some(row) => Err(Error::Refused(format!(
                "Row {} has not come through the nodes before this one. Test it first, and then pin it.",
                thousands(row + 1)
            ))),
            None => Ok(rows.into_iter().map(|row| row_to_pin(&table, row)).collect()),
        }
    }

    /// The values of `column` that hold `search`, among the rows that `view` shows.
    pub fn column_values(&self, at: &TableRef, view: &View, column: &str, search: &str) -> Result<ColumnValues> {
        let Some(Viewed { table, seen, .. }) = self.viewed(at, view)? else { return Ok(ColumnValues::default()) };
        ColumnValues::of(plain::column(&table, column).map_err(Error::Refused)?, seen.rows(0, usize::MAX), search)
    }

    pub fn profile_columns(&self, at: &TableRef) -> Result<Vec<ColumnProfile>> {
        Ok(self.table(at)?.map(|table| self.session(at.workflow).views.profiles(&table)).unwrap_or_default())
    }

    /// Writes `table` to a path that the user has just picked, and says what was written.
    pub fn save_table(&self, table: &Table, path: &Path) -> Result<String> {
        let access = Access::new(path.to_owned(), true);
        access.destination(&path.to_string_lossy()).map_err(Error::Refused)?.replace(&Contents::of(table), self.store())
    }
}
