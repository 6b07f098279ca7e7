//! The status of each of a table's rows.

use std::iter::repeat_n;
use std::ops::Deref;
use std::sync::Arc;

use crate::RowStatus;

/// Most tables have only sound rows, so those picked from one borrow the start of its statuses.
#[derive(Debug, Clone)]
pub(crate) struct Statuses {
    shared: Arc<[RowStatus]>,
    len: usize,
}

impl Statuses {
    pub fn all_ok(len: usize) -> Statuses {
        repeat_n(RowStatus::Ok, len).collect()
    }

    pub fn pick(&self, rows: &[u32]) -> Statuses {
        let picked = rows.iter().map(|&row| &self[row as usize]);
        match self.shared.get(..rows.len()) {
            Some(start) if picked.clone().eq(start) => Statuses { shared: self.shared.clone(), len: rows.len() },
            _ => picked.cloned().collect(),
        }
    }

    /// Whether both are the very same statuses, and not just alike.
    pub fn is(&self, other: &Statuses) -> bool {
        std::ptr::eq::<[RowStatus]>(&**self, &**other)
    }
}

impl Deref for Statuses {
    type Target = [RowStatus];

    fn deref(&self) -> &[RowStatus] {
        &self.shared[..self.len]
    }
}

impl From<Arc<[RowStatus]>> for Statuses {
    fn from(shared: Arc<[RowStatus]>) -> Statuses {
        Statuses { len: shared.len(), shared }
    }
}

impl FromIterator<RowStatus> for Statuses {
    fn from_iter<I: IntoIterator<Item = RowStatus>>(statuses: I) -> Statuses {
        Arc::from_iter(statuses).into()
    }
}
