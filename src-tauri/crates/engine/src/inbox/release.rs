//! When decisions become final, and so when a run that waits for a person can go on.

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, params};

use super::RequestId;
use crate::Result;
use crate::run::RunId;
use crate::store::{Store, sql};

/// The last decision of a request sets its run going, and can be undone for this long.
pub const SECOND_THOUGHTS: SignedDuration = SignedDuration::from_secs(10);

const OPEN: &str = "SELECT 1 FROM asks WHERE request = requests.id AND decision IS NULL";
const DECIDED: &str =
    "SELECT 1 FROM asks WHERE request = requests.id AND decision IN ('approved', 'rejected') AND NOT released";

pub(super) fn release(db: &Connection, request: RequestId) -> rusqlite::Result<usize> {
    let query = "UPDATE asks SET released = 1 WHERE request = ? AND decision IS NOT NULL AND NOT released";
    let released = db.execute(query, [request])?;
    db.execute("UPDATE requests SET has_news = 1 WHERE id = ? AND ?", params![request, released > 0])?;
    Ok(released)
}

pub(super) fn expire(db: &Connection, request: RequestId, now: Timestamp) -> rusqlite::Result<()> {
    let query = "UPDATE asks INDEXED BY asks_by_deadline SET decision = 'timedOut', released = 1
                 WHERE request = ? AND decision IS NULL AND deadline <= ?";
    if db.execute(query, params![request, now.as_millisecond()])? > 0 {
        db.execute("UPDATE requests SET has_news = 1 WHERE id = ?", [request])?;
    }
    Ok(())
}

impl Store {
    /// Ends the run's waits that are overdue, and releases each of its requests that has nothing left to decide.
    pub fn settle_requests(&self, run: RunId, now: Timestamp) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let requests = |condition: &str| {
            let query = format!("SELECT id FROM requests WHERE run = ? AND {condition}");
            sql::all(&transaction, &query, [run], |row| row.get::<_, RequestId>(0))
        };
        for request in requests("true")? {
            expire(&transaction, request, now)?;
        }
        for request in requests(&format!("NOT EXISTS ({OPEN})"))? {
            release(&transaction, request)?;
        }
        Ok(transaction.commit()?)
    }

    /// Whether a node of the run would hear something new, were its requests settled at `now`.
    pub fn has_news(&self, run: RunId, now: Timestamp) -> Result<bool> {
        let query = format!(
            "SELECT EXISTS (SELECT 1 FROM requests WHERE run = ?1 AND (has_news OR EXISTS ({OPEN} AND deadline <= ?2)
             OR decided_at <= ?3 AND NOT EXISTS ({OPEN}) AND EXISTS ({DECIDED})))"
        );
        let params = params![run, now.as_millisecond(), (now - SECOND_THOUGHTS).as_millisecond()];
        Ok(self.db().prepare_cached(&query)?.query_one(params, |row| row.get(0))?)
    }

    pub fn awaits_a_person(&self, run: RunId) -> Result<bool> {
        let query =
            format!("SELECT EXISTS (SELECT 1 FROM requests WHERE run = ? AND (EXISTS ({OPEN}) OR EXISTS ({DECIDED})))");
        Ok(self.db().prepare_cached(&query)?.query_one([run], |row| row.get(0))?)
    }
}
