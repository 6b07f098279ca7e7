//! Making new tables out of the columns and rows of others.

use std::sync::Arc;

use crate::table::salted;
use crate::value::{Typing, is_null_marker};
use crate::{Cell, Cells, Column, Heading, RowId, Table, Value};

impl Column {
    /// A column whose type is worked out from its cells.
    pub fn inferred(heading: Heading, cells: Cells) -> Column {
        Column::new(heading, cells, Typing::Inferred { point_is_usual: true })
    }

    pub fn renamed(&self, heading: Heading) -> Column {
        Column { heading, ..self.clone() }
    }

    /// Why the column cannot be added up, given a `value` of it that is no number.
    pub fn why_not_numbers(&self, value: Value) -> String {
        // One stray word makes a whole column text, and it is that word which needs putting right.
        let texts = (0..self.len()).map(|row| self.cell(row).text());
        let stray = texts
            .into_iter()
            .find(|text| !Table::of_texts("", [("", Some(*text))]).columns()[0].holds_a_number_or_null());
        let shown = stray.or(if let Value::Text(text) = value { Some(text) } else { None }).unwrap_or_default();
        format!(
            "\"{}\" is not a column of numbers: it holds \"{}\".",
            self.name(),
            shown.chars().take(40).collect::<String>()
        )
    }

    fn holds_a_number_or_null(&self) -> bool {
        self.value(0).as_f64().is_some() || is_null_marker(self.cell(0).text())
    }

    /// The cells at these rows, with `gap` where there is none. They calculate as they did here.
    pub fn gathered(&self, rows: impl IntoIterator<Item = Option<usize>>, gap: Cell) -> Column {
        let cells = rows.into_iter().map(|row| row.map_or(gap, |row| self.cell(row))).collect();
        Column::new(self.heading.clone(), cells, self.settled_typing())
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
