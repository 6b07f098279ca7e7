//! How a window follows, and stops, a run that it did not start, in whichever process that is.

use jiff::Timestamp;
use rusqlite::params;
use serde_json::Value;

use super::sql::{self, Json, RowExt};
use super::{Store, WorkflowId};
use crate::Result;
use crate::run::{Progress, RunId};

/// Long enough for any window to have heard of a run's end.
const KEPT_MS: i64 = 60_000;

impl Store {
    /// Returns how often Stop has been pressed.
    pub fn broadcast(&self, run: RunId, progress: &Progress) -> Result<u32> {
        let query = "INSERT INTO broadcasts (run, progress) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET progress = ?2 RETURNING stops";
        Ok(self.db().query_one(query, params![run, Json(progress)], |row| row.get(0))?)
    }

    pub fn end_broadcast(&self, run: RunId) -> Result<()> {
        self.in_transaction(|db| {
            db.execute("DELETE FROM broadcasts WHERE ended_at < ?", [sql::now() - KEPT_MS])?;
            // No two ends share a time, so that a reader can go on from the last that it saw.
            let query = "INSERT OR REPLACE INTO broadcasts (run, ended_at)
                         VALUES (?, max(?, (SELECT coalesce(max(ended_at), 0) + 1 FROM broadcasts)))";
            Ok(db.execute(query, params![run, sql::now()]).map(drop)?)
        })
    }

    pub fn ask_to_stop(&self, workflow: WorkflowId) -> Result<()> {
        let query =
            "INSERT INTO broadcasts (run, stops) SELECT id, 1 FROM runs WHERE workflow = ? AND status = 'running'
                     ON CONFLICT DO UPDATE SET stops = stops + 1";
        Ok(self.db().execute(query, [workflow]).map(drop)?)
    }

    pub fn broadcasts(&self) -> Result<Vec<(RunId, WorkflowId, Value)>> {
        let query = "SELECT id, workflow, progress FROM runs INDEXED BY runs_under_way JOIN broadcasts ON run = id
                     WHERE status = 'running' AND progress IS NOT NULL AND ended_at IS NULL ORDER BY id";
        Ok(sql::all(&self.db(), query, [], |row| Ok((row.get(0)?, row.get(1)?, row.json(2)?)))?)
    }

    /// The earliest first.
    pub fn broadcasts_ended_after(&self, time: Timestamp) -> Result<Vec<(RunId, Timestamp)>> {
        let query = "SELECT run, ended_at FROM broadcasts WHERE ended_at > ? ORDER BY ended_at";
        Ok(sql::all(&self.db(), query, [time.as_millisecond()], |row| Ok((row.get(0)?, row.time(1)?)))?)
    }
}
