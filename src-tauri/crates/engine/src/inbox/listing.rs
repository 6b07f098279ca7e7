//! Which requests are in the Inbox, and how far each has got.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;
use ts_rs::TS;

use super::{RequestForm, RequestId};
use crate::run::{RunId, RunStatus};
use crate::store::sql::{self, RowExt};
use crate::store::{Store, WorkflowId};
use crate::{Error, Result};

/// A run that is stopped, or whose workflow is deleted, keeps its decisions for when it is brought back.
const LIVE: &str = "FROM requests q JOIN runs r ON r.id = q.run
    WHERE r.status IN ('running', 'waiting', 'paused') AND NOT r.winds_up
    AND NOT EXISTS (SELECT 1 FROM workflows WHERE id = r.workflow AND deleted)";

/// A request. `approved` and `rejected` count the decisions that are not released yet.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InboxEntry {
    pub id: RequestId,
    pub run: RunId,
    pub status: RunStatus,
    /// Null for a run of a file.
    pub workflow: Option<WorkflowId>,
    /// The workflow's.
    pub name: String,
    pub node: String,
    #[serde(flatten)]
    pub form: RequestForm,
    #[ts(type = "string")]
    pub asked_at: Timestamp,
    /// When the first of its open asks times out.
    #[ts(type = "string | null")]
    pub deadline: Option<Timestamp>,
    /// Whether its workflow has been run again since.
    pub is_overtaken: bool,
    pub total: usize,
    pub open: usize,
    pub approved: usize,
    pub rejected: usize,
}

fn read_entry(row: &Row) -> rusqlite::Result<InboxEntry> {
    Ok(InboxEntry {
        id: row.get(0)?,
        run: row.get(1)?,
        status: row.word(2)?,
        workflow: row.get(3)?,
        name: row.get(4)?,
        node: row.get(5)?,
        form: row.json(6)?,
        asked_at: row.time(7)?,
        deadline: row.get::<_, Option<i64>>(8)?.map(|_| row.time(8)).transpose()?,
        is_overtaken: row.get(9)?,
        total: row.get(10)?,
        open: row.get(11)?,
        approved: row.get(12)?,
        rejected: row.get(13)?,
    })
}

pub(super) fn live_form(db: &Connection, id: RequestId) -> Result<RequestForm> {
    let query = format!("SELECT q.form {LIVE} AND q.id = ?");
    let found = db.prepare_cached(&query)?.query_row([id], |row| row.json(0)).optional()?;
    found.ok_or_else(|| id.unknown())
}

impl RequestId {
    pub(crate) fn unknown(self) -> Error {
        Error::Refused(format!("There is no request {self} in the Inbox."))
    }
}

impl Store {
    /// The requests that have something to decide, or whose run has yet to hear what was decided. The oldest is first.
    pub fn inbox(&self) -> Result<Vec<InboxEntry>> {
        let own = "FROM asks WHERE request = q.id";
        let count = |decision| format!("(SELECT count(*) {own} AND decision IS {decision} AND released = 0)");
        let [open, approved, rejected] = ["NULL", "'approved'", "'rejected'"].map(count);
        let query = format!(
            "SELECT q.id, q.run, r.status, r.workflow, r.name, q.node, q.form, q.asked_at,
                (SELECT min(deadline) {own} AND decision IS NULL AND deadline IS NOT NULL),
                EXISTS (SELECT 1 FROM runs WHERE workflow = r.workflow AND id > r.id AND NOT test),
                (SELECT coalesce(max(number), 0) {own}), {open}, {approved}, {rejected}, q.has_news
             {LIVE} ORDER BY q.id"
        );
        // Counting a long request must not hold up the next decision on it.
        let entries = sql::all(&self.connect()?, &query, [], |row| Ok((read_entry(row)?, row.get::<_, bool>(14)?)))?;
        let is_due =
            |(entry, has_news): &(InboxEntry, bool)| *has_news || entry.open + entry.approved + entry.rejected > 0;
        Ok(entries.into_iter().filter(is_due).map(|(entry, _)| entry).collect())
    }
}
