use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lineage::Lineage;
use crate::statuses::Statuses;
use crate::value::Typing;
use crate::{Cell, Cells, Column, ColumnType, Heading, RowCounts, RowId, RowStatus};
use crate::{counted, find_name, thousands, unused_name};

/// How much of its input a whole-table result was made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub used: usize,
    pub total: usize,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} rows", thousands(self.used), thousands(self.total))
    }
}

/// Ordered, named columns, and for each row an id and a status.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) columns: Arc<[Column]>,
    pub(crate) ids: Arc<[RowId]>,
    pub(crate) statuses: Statuses,
    pub(crate) coverage: Option<Coverage>,
    pub(crate) lineage: Arc<Lineage>,
    /// Each row's position in the table that its source made, once rows have been picked.
    pub(crate) ranks: Option<Arc<[u32]>>,
}

impl Table {
    /// A table of these rows, which `origin` made, with no columns yet.
    pub fn of_rows(origin: &str, ids: impl IntoIterator<Item = RowId>) -> Table {
        let ids = salted(ids, origin);
        Table {
            columns: Arc::new([]),
            statuses: Statuses::all_ok(ids.len()),
            ids,
            coverage: None,
            ranks: None,
            lineage: Arc::new(Lineage::of(origin)),
        }
    }

    /// A table of one row, whose cells are typed as a file's would be. None is a missing cell.
    pub fn of_texts<'a>(origin: &str, cells: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Table {
        let column = |(name, text): (&str, Option<&str>)| {
            (name.to_owned(), [text.map_or(Cell::Missing, Cell::Text)].into_iter().collect())
        };
        Table::from_source(
            origin,
            1,
            cells.into_iter().map(column).collect(),
            Typing::Inferred { point_is_usual: true },
        )
    }

    /// A table as a file gave it. Columns with no name, or a repeated one, get names of their own.
    pub(crate) fn from_source(origin: &str, len: usize, named: Vec<(String, Cells)>, typing: Typing) -> Table {
        let given: HashSet<String> = named.iter().map(|(name, _)| name.clone()).collect();
        let mut used = HashSet::new();
        let mut columns = Vec::new();
        for (position, (mut name, cells)) in named.into_iter().enumerate() {
            if name.is_empty() || used.contains(&name) {
                let stem = if name.is_empty() { format!("column_{}", position + 1) } else { name };
                name = unused_name(&stem, |name| given.contains(name) || used.contains(name));
            }
            used.insert(name.clone());
            let heading = Heading { field: name.clone(), name, origin: origin.to_owned() };
            columns.push(Column::new(heading, cells, typing));
        }
        let rows = Table::of_rows(origin, RowId::of_rows(&columns, len));
        Table { columns: columns.into(), ..rows }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(Column::name)
    }

    /// The column of that name, matched as [`find_name`] does.
    pub fn column(&self, name: &str) -> Option<&Column> {
        find_name(self.names(), name).map(|position| &self.columns[position])
    }

    pub fn ids(&self) -> &[RowId] {
        &self.ids
    }

    pub fn statuses(&self) -> &Statuses {
        &self.statuses
    }

    pub fn counts(&self) -> RowCounts {
        RowCounts::of(self.statuses.iter())
    }

    /// Set where the table was made from only part of its input.
    pub fn coverage(&self) -> Option<Coverage> {
        self.coverage
    }

    /// What the table lacks, apart from any rows in it that failed or were not run.
    pub fn incompleteness(&self) -> Option<String> {
        let held =
            (self.held_back() > 0).then(|| format!("{} held back at a branch", counted(self.held_back(), "row")));
        self.coverage.map(|coverage| coverage.to_string()).or(held)
    }

    pub fn is_complete(&self) -> bool {
        self.incompleteness().is_none() && self.statuses.iter().all(RowStatus::is_ok)
    }

    /// The same table with row ids that follow `key` alone, so they survive edits to other cells.
    pub fn keyed_by(&self, key: &Column) -> Table {
        Table {
            ids: salted(RowId::of_rows(std::slice::from_ref(key), self.len()), &self.lineage.source),
            ..self.clone()
        }
    }

    pub fn with_column(&self, heading: Heading, kind: ColumnType, cells: Cells) -> Table {
        assert_eq!(cells.len(), self.len(), "a column has a cell for every row");
        let column = Column::new(heading, cells, Typing::Declared(kind.into()));
        Table { columns: self.columns.iter().cloned().chain([column]).collect(), ..self.clone() }
    }

    /// The column that node `origin` added as `field`, whatever it has come to be called.
    pub fn field(&self, origin: &str, field: &str) -> Option<&Column> {
        self.columns.iter().rfind(|column| column.heading.origin == origin && column.heading.field == field)
    }

    pub fn with_statuses(&self, statuses: impl AsRef<[RowStatus]>) -> Table {
        let statuses = statuses.as_ref();
        assert_eq!(statuses.len(), self.len(), "every row has a status");
        let is_unchanged = self.statuses.iter().eq(statuses);
        if is_unchanged { self.clone() } else { Table { statuses: statuses.iter().cloned().collect(), ..self.clone() } }
    }

    /// The same table with new statuses for the rows at these positions.
    pub fn with_changed_statuses(&self, changes: impl IntoIterator<Item = (usize, RowStatus)>) -> Table {
        let mut changed: Option<Vec<RowStatus>> = None;
        for (row, status) in changes {
            changed.get_or_insert_with(|| self.statuses.iter().cloned().collect())[row] = status;
        }
        changed.map_or_else(|| self.clone(), |statuses| self.with_statuses(statuses))
    }

    pub fn has_pending(&self) -> bool {
        self.statuses.iter().any(RowStatus::is_pending)
    }

    /// The same table once it is clear that its pending rows will not be run.
    pub fn without_pending(&self) -> Table {
        let give_up = |status: &RowStatus| if status.is_pending() { RowStatus::NotRun } else { status.clone() };
        Table { statuses: self.statuses.iter().map(give_up).collect(), ..self.clone() }
    }

    /// Whether both are the very same table, which is far quicker to tell than whether they are alike.
    pub fn is(&self, other: &Table) -> bool {
        Arc::ptr_eq(&self.columns, &other.columns) && self.statuses.is(&other.statuses)
    }

    pub fn with_coverage(&self, coverage: Option<Coverage>) -> Table {
        Table { coverage: coverage.filter(|coverage| coverage.used < coverage.total), ..self.clone() }
    }

    /// The rows at these positions, in this order. No cell is copied.
    pub fn pick(&self, rows: impl IntoIterator<Item = usize>) -> Table {
        let rows: Arc<[u32]> = rows.into_iter().map(|row| row as u32).collect();
        // Columns that were picked together share their order, and go on sharing it.
        let mut orders = HashMap::new();
        let mut pick_order = |order: &Option<Arc<[u32]>>| match order {
            None => Some(rows.clone()),
            Some(order) => Some(orders.entry(Arc::as_ptr(order)).or_insert_with(|| pick_from(order, &rows)).clone()),
        };
        Table {
            columns: self
                .columns
                .iter()
                .map(|column| Column { order: pick_order(&column.order), ..column.clone() })
                .collect(),
            ids: pick_from(&self.ids, &rows),
            statuses: self.statuses.pick(&rows),
            coverage: self.coverage,
            lineage: self.lineage.clone(),
            ranks: pick_order(&self.ranks),
        }
    }

    /// The rows whose status passes `keep`.
    pub fn filter_by_status(&self, keep: impl Fn(&RowStatus) -> bool) -> Table {
        self.pick((0..self.len()).filter(|&row| keep(&self.statuses[row])))
    }

    /// Appends a row as a JSON object, in column order. A missing cell is left out.
    pub fn write_row_json(&self, row: usize, out: &mut String) {
        out.push('{');
        let present = self.columns.iter().filter(|column| column.cell(row) != Cell::Missing);
        for (position, column) in present.enumerate() {
            if position > 0 {
                out.push(',');
            }
            Cell::Text(column.name()).write_json(out);
            out.push(':');
            column.cell(row).write_json(out);
        }
        out.push('}');
    }
}

fn pick_from<T: Clone>(items: &[T], rows: &[u32]) -> Arc<[T]> {
    rows.iter().map(|&row| items[row as usize].clone()).collect()
}

pub(crate) fn salted(ids: impl IntoIterator<Item = RowId>, node: &str) -> Arc<[RowId]> {
    let salt = RowId::salt(node);
    ids.into_iter().map(|id| id.derive(salt)).collect()
}
