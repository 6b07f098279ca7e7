//! Putting rows in the order of a column.

use std::sync::Arc;

use crate::{Column, Value};

impl Column {
    /// `rows`, as a spreadsheet sorts them by this column: empty cells last, and ties in the order that they had.
    pub fn sorted(&self, rows: impl IntoIterator<Item = usize>, descending: bool) -> Vec<usize> {
        let mut keyed: Vec<(Value, usize)> = rows.into_iter().map(|row| (self.value(row), row)).collect();
        keyed.sort_by(|&a, &b| match (a.0.is_blank(), b.0.is_blank()) {
            (false, false) if descending => self.sort_order(b, a),
            (false, false) => self.sort_order(a, b),
            (a, b) => a.cmp(&b),
        });
        keyed.into_iter().map(|(_, row)| row).collect()
    }

    /// Whether both are the very same cells in the very same order, which is far quicker to tell than whether they are alike.
    pub fn is(&self, other: &Column) -> bool {
        let order = |column: &Column| column.order.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.stored, &other.stored) && order(self) == order(other)
    }
}
