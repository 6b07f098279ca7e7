//! How much the library holds, and for how long.

use super::Engine;
use crate::Result;
use crate::store::Storage;

impl Engine {
    pub fn storage(&self) -> Result<Storage> {
        self.store().storage()
    }

    /// How many runs would go at once, were they kept for so many days.
    pub fn count_old_runs(&self, days: u16) -> Result<usize> {
        self.store().count_old_runs(days)
    }

    /// Lets go of older runs, now and from now on. Their answers, and what they spent, stay.
    pub fn keep_runs_for(&self, days: Option<u16>) -> Result<()> {
        self.store().save_keep_days(days)?;
        self.store().expire_old_runs()
    }

    /// Housekeeping, which must not get in the way of what the user asked for.
    pub(super) fn tidy(&self) {
        if self.store().expire_old_runs().is_err() {
            tracing::warn!("old runs could not be removed");
        }
    }
}
