//! Making new tables out of the columns and rows of others.

use std::sync::Arc;

use crate::infer::{self, POINT};
use crate::number::is_digits;
use crate::table::salted;
use crate::value::{Typing, is_null_marker};
use crate::{Cell, Cells, Column, ColumnType, Heading, RowId, Table};

const STRAY_CHARS_SHOWN: usize = 40;

impl Column {
    /// A column whose type is worked out from its cells.
    pub fn inferred(heading: Heading, cells: Cells) -> Column {
        Column::new(heading, cells, Typing::Inferred { point_is_usual: true })
    }

    pub fn renamed(&self, heading: Heading) -> Column {
        Column { heading, ..self.clone() }
    }

    /// Why the column cannot be added up. One stray word makes a whole column text, and it is that word
    /// which needs putting right.
    pub fn why_not_numbers(&self) -> String {
        let cells = &self.stored.cells;
        let stray = infer::best_as(ColumnType::Number, cells, &[POINT]).misfits(cells).next();
        let held = stray.map_or("text".to_owned(), |row| {
            format!("\"{}\"", cells.get(row).text().chars().take(STRAY_CHARS_SHOWN).collect::<String>())
        });
        format!("\"{}\" is not a column of numbers: it holds {held}.", self.name())
    }

    /// Whether it is text only because of a few stray words among its numbers.
    pub fn is_nearly_numbers(&self) -> bool {
        let cells = &self.stored.cells;
        let words = || {
            let misfits = infer::best_as(ColumnType::Number, cells, &[POINT]).misfits(cells);
            // Digits alone are a code or a long id, which reads as a number wherever one is needed.
            misfits.filter(|row| !is_digits(cells.get(*row).text().trim())).count()
        };
        let filled = || cells.iter().filter(|cell| !is_null_marker(cell.text())).count();
        self.stored.typing != Typing::Declared(ColumnType::Text.into())
            && self.kind() == ColumnType::Text
            && (1..=filled() / 2).contains(&words())
    }

    /// A column of other `cells`, which calculate as these do.
    pub fn refilled(&self, cells: Cells) -> Column {
        Column::new(self.heading.clone(), cells, self.settled_typing())
    }

    /// The cells at these rows, with `gap` where there is none. They calculate as they did here.
    pub fn gathered(&self, rows: impl IntoIterator<Item = Option<usize>>, gap: Cell) -> Column {
        self.refilled(rows.into_iter().map(|row| row.map_or(gap, |row| self.cell(row))).collect())
    }
}

impl Table {
    pub fn with_columns(&self, columns: impl IntoIterator<Item = Column>) -> Table {
        let columns: Arc<[Column]> = columns.into_iter().collect();
        assert!(columns.iter().all(|column| column.len() == self.len()), "a column has a cell for every row");
        Table { columns, ..self.clone() }
    }

    pub fn with_ids(&self, ids: impl Into<Arc<[RowId]>>) -> Table {
        let ids = ids.into();
        assert_eq!(ids.len(), self.len(), "every row has an id");
        Table { ids, ..self.clone() }
    }

    /// The same table, with ids that follow all of its cells.
    pub fn identified_by_content(&self) -> Table {
        self.with_ids(salted(RowId::of_rows(&self.columns, self.len()), &self.lineage.source))
    }

    /// As `pick`, where the new order is the one that a later merge is to restore.
    pub fn reordered(&self, rows: impl IntoIterator<Item = usize>) -> Table {
        let picked = self.pick(rows);
        let mut ranks: Vec<u32> = (0..picked.len()).map(|row| picked.rank(row)).collect();
        ranks.sort_unstable();
        Table { ranks: Some(ranks.into()), ..picked }
    }
}
