//! Per-row results, which arrive in any order and each land on their own row.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rowmill_table::{Cell, Cells, ColumnType, Field, Heading, RowStatus, Table};

use crate::workflow::NodeId;

/// A table that is being watched is rebuilt after this many times as long as the last one took, so
/// that watching a million rows does not slow their run.
const REST_FACTOR: u32 = 8;
const NO_CELLS: u32 = u32::MAX;

/// The columns that one node is adding to a table.
pub struct RowResults {
    input: Table,
    node: NodeId,
    columns: Vec<(Heading, ColumnType)>,
    state: Mutex<State>,
    recent: Mutex<Option<(Instant, Table)>>,
}

struct State {
    statuses: Vec<RowStatus>,
    /// For each row, where its cells are in `cells`.
    slots: Vec<u32>,
    /// A column each, in order of arrival.
    cells: Vec<Cells>,
}

impl RowResults {
    /// A row that arrives sound counts as not run until it is given a result.
    pub fn new(input: Table, node: &NodeId, prefix: &str, fields: &[Field]) -> RowResults {
        let headings = Heading::for_fields(input.names(), node.as_str(), prefix, fields);
        let untouched =
            |status: &RowStatus| if status.failure().is_some() { status.clone() } else { RowStatus::NotRun };
        let state = State {
            statuses: input.statuses().iter().map(untouched).collect(),
            slots: vec![NO_CELLS; input.len()],
            cells: vec![Cells::default(); fields.len()],
        };
        RowResults {
            columns: headings.into_iter().zip(fields.iter().map(|field| field.kind)).collect(),
            node: node.clone(),
            input,
            state: Mutex::new(state),
            recent: Mutex::default(),
        }
    }

    pub fn expect(&self, row: usize) {
        let is_possible = self.input.statuses()[row] == RowStatus::Possible;
        self.state.lock().statuses[row] = if is_possible { RowStatus::Possible } else { RowStatus::Pending };
    }

    /// Takes back `expect`.
    pub fn leave(&self, rows: impl IntoIterator<Item = usize>) {
        let statuses = &mut self.state.lock().statuses;
        rows.into_iter().for_each(|row| statuses[row] = RowStatus::NotRun);
    }

    /// Gives each of `rows` the cells that `fill` adds, one to each new column.
    pub fn answer(&self, rows: impl IntoIterator<Item = usize>, fill: impl FnOnce(&mut [Cells])) {
        let state = &mut *self.state.lock();
        let slot = state.cells.first().map_or(0, Cells::len) as u32;
        fill(&mut state.cells);
        for row in rows {
            state.slots[row] = slot;
            state.statuses[row] = self.input.statuses()[row].clone();
        }
    }

    pub fn fail(&self, rows: impl IntoIterator<Item = usize>, reason: &str) {
        let (statuses, failed) = (&mut self.state.lock().statuses, RowStatus::failed(self.node.as_str(), reason));
        rows.into_iter().for_each(|row| statuses[row] = failed.clone());
    }

    /// The input, with the results so far.
    pub fn table(&self) -> Table {
        let state = self.state.lock();
        let table = self.input.with_statuses(state.statuses.as_slice());
        self.columns.iter().zip(&state.cells).fold(table, |table, ((heading, kind), cells)| {
            let cell = |&slot: &u32| if slot == NO_CELLS { Cell::Missing } else { cells.get(slot as usize) };
            table.with_column(heading.clone(), *kind, state.slots.iter().map(cell).collect())
        })
    }

    /// As `table`, but perhaps a moment old.
    pub(super) fn recent_table(&self) -> Table {
        let mut recent = self.recent.lock();
        if let Some((_, table)) = recent.as_ref().filter(|(good_until, _)| Instant::now() < *good_until) {
            return table.clone();
        }
        let began = Instant::now();
        let table = self.table();
        let rest: Duration = began.elapsed() * REST_FACTOR;
        recent.insert((Instant::now() + rest, table)).1.clone()
    }
}
