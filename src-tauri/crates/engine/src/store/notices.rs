//! The notices that each run has shown.

use rusqlite::params;

use super::Store;
use crate::Result;
use crate::run::{Notice, RunId};

impl Store {
    /// Records `notices` as shown, and gives those that were not already.
    pub fn claim_notices(&self, run: RunId, node: &str, notices: Vec<Notice>) -> Result<Vec<Notice>> {
        let (mut db, mut unshown) = (self.connect()?, Vec::new());
        let transaction = db.transaction()?;
        for notice in notices {
            let content =
                blake3::Hasher::new().update(notice.title.as_bytes()).update(notice.body.as_bytes()).finalize();
            let params = params![run, node, notice.row.0.cast_signed(), content.as_bytes()];
            if transaction.prepare_cached("INSERT OR IGNORE INTO notices VALUES (?, ?, ?, ?)")?.execute(params)? > 0 {
                unshown.push(notice);
            }
        }
        transaction.commit()?;
        Ok(unshown)
    }
}
