//! How each of a node's corrections stands. It leaves the node as a table, and so is kept with every run.

use std::collections::HashMap;

use indexmap::IndexMap;
use rowmill_table::{Cell, Cells, ColumnType, Heading, RowId, Table};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What is to be said about a cell, beside its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Mark {
    Fixed,
    Confirmed,
    /// It is not the answer that was confirmed.
    Disputed,
    /// Its correction no longer holds.
    Lapsed,
    Unsure,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Standing {
    /// The row that the correction names, which after a change to the file may not be the one that it is on.
    pub correction: RowId,
    /// By field.
    pub marks: IndexMap<String, Mark>,
    /// Why it no longer holds.
    pub lapse: Option<String>,
}

/// By the row that each correction is on.
#[derive(Debug, Default)]
pub struct Standings(pub HashMap<RowId, Standing>);

impl Standings {
    pub fn to_table(&self) -> Table {
        let mut cells = Cells::default();
        for standing in self.0.values() {
            cells.push(Cell::Json(&serde_json::to_string(standing).expect("plain data always encodes")));
        }
        let heading = Heading { name: String::new(), origin: String::new(), field: String::new() };
        let ids: Vec<RowId> = self.0.keys().copied().collect();
        Table::of_rows("", ids.clone()).with_ids(ids).with_column(heading, ColumnType::Json, cells)
    }

    pub fn of_table(table: &Table) -> Standings {
        let entry = |(row, id): (usize, &RowId)| {
            Some((*id, serde_json::from_str(table.columns().first()?.cell(row).text()).ok()?))
        };
        Standings(table.ids().iter().enumerate().filter_map(entry).collect())
    }
}
