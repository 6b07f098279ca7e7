//! The status of each of a table's rows.

use std::iter::{Chain, RepeatN, repeat_n};
use std::ops::Index;
use std::slice;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::RowStatus;

static OK: RowStatus = RowStatus::Ok;

/// Most tables have only sound rows, and those take no memory.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Statuses {
    /// None where every row is sound.
    each: Option<Arc<[RowStatus]>>,
    len: usize,
}

impl Statuses {
    pub(crate) fn all_ok(len: usize) -> Statuses {
        Statuses { each: None, len }
    }

    pub fn iter(&self) -> <&Statuses as IntoIterator>::IntoIter {
        let each = self.each.as_deref().unwrap_or_default();
        repeat_n(&OK, self.len - each.len()).chain(each)
    }

    pub(crate) fn pick(&self, rows: &[u32]) -> Statuses {
        match &self.each {
            None => Statuses::all_ok(rows.len()),
            Some(each) => rows.iter().map(|&row| each[row as usize].clone()).collect(),
        }
    }

    /// Whether both are the very same statuses, and not just alike.
    pub(crate) fn is(&self, other: &Statuses) -> bool {
        self.len == other.len && self.each.as_ref().map(Arc::as_ptr) == other.each.as_ref().map(Arc::as_ptr)
    }
}

impl Index<usize> for Statuses {
    type Output = RowStatus;

    #[inline]
    fn index(&self, row: usize) -> &RowStatus {
        assert!(row < self.len, "the row is in the table");
        self.each.as_ref().map_or(&OK, |each| &each[row])
    }
}

impl<'a> IntoIterator for &'a Statuses {
    type Item = &'a RowStatus;
    type IntoIter = Chain<RepeatN<&'a RowStatus>, slice::Iter<'a, RowStatus>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FromIterator<RowStatus> for Statuses {
    fn from_iter<I: IntoIterator<Item = RowStatus>>(statuses: I) -> Statuses {
        let each = Arc::from_iter(statuses);
        Statuses { len: each.len(), each: Some(each).filter(|each| !each.iter().all(RowStatus::is_ok)) }
    }
}
