//! Runs, and which process owns each.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use indexmap::IndexMap;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use rowmill_llm::Usd;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::sql::{self, Json, RowExt, Word};
use super::{Store, WorkflowId, firings};
use crate::run::{Frozen, NodeRecord, RunId, RunStatus, Wait};
use crate::workflow::NodeId;
use crate::{Error, Result};

const HEAD: &str = "SELECT id, workflow, name, test, status, message, started_at, elapsed_ms, cap,
    (SELECT started_by FROM triggered_runs WHERE run = id) FROM runs WHERE NOT expired";
/// Of a run `r` whose place no later one can take: it has asked a person, or is for a file, post or event of its own.
const KEEPS_ITS_ROWS: &str = "(EXISTS (SELECT 1 FROM requests WHERE run = r.id)
    OR EXISTS (SELECT 1 FROM triggered_runs WHERE run = r.id AND has_own_rows))";
const NEXT_VERDICT: &str = "(SELECT coalesce(max(id), 0) + 1 FROM verdicts)";
pub const INTERRUPTED: &str = "Rowmill closed during this run. Every answer received is kept.";

#[derive(Debug, Clone)]
pub struct RunHead {
    pub id: RunId,
    pub workflow: Option<WorkflowId>,
    pub name: String,
    pub test: bool,
    pub status: RunStatus,
    pub message: Option<String>,
    pub started_at: Timestamp,
    pub elapsed_ms: u64,
    pub cap: Option<Usd>,
    pub started_by: Option<String>,
}

impl RunHead {
    /// What `now` means in the run's templates.
    pub fn local_start(&self) -> ZonedDateTime {
        self.started_at.to_zoned_datetime(TimeZone::system())
    }
}

fn read_head(row: &Row) -> rusqlite::Result<RunHead> {
    Ok(RunHead {
        id: row.get(0)?,
        workflow: row.get(1)?,
        name: row.get(2)?,
        test: row.get(3)?,
        status: row.word(4)?,
        message: row.get(5)?,
        started_at: row.time(6)?,
        elapsed_ms: row.get(7)?,
        cap: row.usd(8)?,
        started_by: row.get(9)?,
    })
}

/// Ownership of a run, or of a question's batches. The system releases it when its process ends, however that comes about.
pub struct RunLock {
    file: File,
}

impl Drop for RunLock {
    /// Closing the file is not enough while a child that is being started has a copy of it.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}

impl Store {
    pub fn begin_run(
        &self,
        workflow: Option<WorkflowId>,
        test: bool,
        cap: Option<Usd>,
        frozen: &Frozen,
    ) -> Result<(RunHead, RunLock)> {
        self.recover_runs()?;
        let mut db = self.db();
        let transaction = db.transaction()?;
        require_idle(&transaction, workflow.filter(|_| !test), None)?;
        let query = &format!(
            "INSERT INTO runs (workflow, name, test, status, started_at, cap, frozen, first_verdict)
                     VALUES (?, ?, ?, 'running', ?, ?, ?, {NEXT_VERDICT}) RETURNING id"
        );
        let params = params![workflow, frozen.workflow.name, test, sql::now(), cap.map(Usd::picodollars), Json(frozen)];
        let id: RunId = transaction.query_one(query, params, |row| row.get(0))?;
        frozen.firing.iter().try_for_each(|firing| firings::take(&transaction, firing, id))?;
        // Taken before the run can be seen, so that no other process takes it for abandoned.
        let lock = self.lock_run(id)?;
        transaction.commit()?;
        drop(db);
        Ok((self.run(id)?, lock))
    }

    /// Fails while another process, or this one, is working on the run.
    pub fn lock_run(&self, id: RunId) -> Result<RunLock> {
        self.try_lock_run(id)?.ok_or_else(|| Error::Refused(format!("Run {id} is under way already.")))
    }

    pub fn try_lock_run(&self, id: RunId) -> Result<Option<RunLock>> {
        self.try_lock(&lock_name(id))
    }

    /// None while another has the lock of this name, in any process.
    pub fn try_lock(&self, name: &str) -> Result<Option<RunLock>> {
        let failed = |error| Error::Failed(format!("The lock {name} could not be taken: {error}."));
        let file = File::create(self.lock_path(name)).map_err(failed)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(RunLock { file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(failed(error)),
        }
    }

    fn lock_path(&self, name: &str) -> PathBuf {
        self.home.join("locks").join(name)
    }

    /// None unless the run is waiting.
    pub fn wait_of(&self, id: RunId) -> Result<Option<Wait>> {
        let query = "SELECT first_verdict, winds_up FROM runs WHERE id = ? AND status = 'waiting'";
        let read = |row: &Row| Ok(Wait { first_verdict: row.get(0)?, winds_up: row.get(1)? });
        Ok(self.db().query_row(query, [id], read).optional()?)
    }

    /// Has the run wait for its batches, collect them, and do no more.
    pub fn wind_up_run(&self, id: RunId, message: &str, _owner: &RunLock) -> Result<()> {
        let query = "UPDATE runs SET status = 'waiting', winds_up = 1, message = ? WHERE id = ?";
        Ok(self.db().execute(query, params![message, id]).map(drop)?)
    }

    /// The waiting runs of saved workflows, the oldest first.
    pub fn waiting_runs(&self) -> Result<Vec<RunHead>> {
        let query = format!("{HEAD} AND status = 'waiting' AND workflow IS NOT NULL ORDER BY id");
        Ok(sql::all(&self.db(), &query, [], read_head)?)
    }

    /// Whether the run's workflow has been deleted, or run again, since.
    pub fn is_superseded(&self, id: RunId) -> Result<bool> {
        let query = &format!(
            "SELECT EXISTS (SELECT 1 FROM runs r JOIN workflows w ON w.id = r.workflow WHERE r.id = ?1
                     AND (w.deleted OR EXISTS (SELECT 1 FROM runs WHERE workflow = w.id AND id > ?1 AND NOT test)
                     AND NOT {KEEPS_ITS_ROWS}))"
        );
        Ok(self.db().query_one(query, [id], |row| row.get(0))?)
    }

    pub fn workflows_running(&self) -> Result<Vec<WorkflowId>> {
        let query = "SELECT workflow FROM runs WHERE status = 'running' AND NOT test AND workflow IS NOT NULL";
        Ok(sql::all(&self.db(), query, [], |row| row.get(0))?)
    }

    pub fn reopen_run(&self, head: &RunHead, _owner: &RunLock) -> Result<()> {
        self.recover_runs()?;
        let mut library = self.db();
        let db = library.transaction()?;
        require_idle(&db, head.workflow, Some(head.id))?;
        release_holds(&db, head.id)?;
        db.execute("DELETE FROM broadcasts WHERE run = ?", [head.id])?;
        // It will say again which of other runs' batches it still needs.
        db.execute(
            "DELETE FROM awaited WHERE run = ?1 AND batch NOT IN (SELECT id FROM batches WHERE run = ?1)",
            [head.id],
        )?;
        db.execute("UPDATE requests SET has_news = 0 WHERE run = ?", [head.id])?;
        let query = &format!(
            "UPDATE runs SET status = 'running', message = NULL, cap = ?, winds_up = winds_up AND status = 'waiting',
             first_verdict = iif(status = 'waiting', first_verdict, {NEXT_VERDICT}) WHERE id = ?"
        );
        db.execute(query, params![head.cap.map(Usd::picodollars), head.id])?;
        Ok(db.commit()?)
    }

    pub fn end_run(&self, head: &RunHead, _owner: RunLock) -> Result<()> {
        let db = self.db();
        release_holds(&db, head.id)?;
        let query = "UPDATE runs SET status = ?, message = ?, elapsed_ms = ? WHERE id = ?";
        db.execute(query, params![Word(head.status), head.message, head.elapsed_ms, head.id])?;
        // A run that can be resumed keeps its file, since removing one that others may be opening
        // could give the run two owners.
        if head.status == RunStatus::Done || head.test {
            std::fs::remove_file(self.lock_path(&lock_name(head.id))).ok();
        }
        Ok(())
    }

    /// Marks as paused each run whose process ended without a word.
    pub fn recover_runs(&self) -> Result<()> {
        let under_way: Vec<RunId> =
            sql::all(&self.db(), "SELECT id FROM runs WHERE status = 'running'", [], |row| row.get(0))?;
        for id in under_way {
            if let Some(_lock) = self.try_lock_run(id)? {
                let db = self.db();
                release_holds(&db, id)?;
                db.execute(
                    "UPDATE runs SET status = 'paused', message = ? WHERE id = ? AND status = 'running'",
                    params![INTERRUPTED, id],
                )?;
            }
        }
        Ok(())
    }

    pub fn run(&self, id: RunId) -> Result<RunHead> {
        let head = self.db().query_row(&format!("{HEAD} AND id = ?"), [id], read_head).optional()?;
        head.ok_or_else(|| Error::Refused(format!("There is no run {id}.")))
    }

    /// The latest real runs, of one workflow or of any, the newest first.
    pub fn runs(&self, workflow: Option<WorkflowId>, limit: usize) -> Result<Vec<RunHead>> {
        let of_workflow = if workflow.is_some() { "workflow = ?1" } else { "?1 IS NULL" };
        let query = format!("{HEAD} AND {of_workflow} AND NOT test ORDER BY id DESC LIMIT ?2");
        Ok(sql::all(&self.db(), &query, params![workflow, limit], read_head)?)
    }

    /// When the workflow's latest run or test began.
    pub fn last_started(&self, workflow: WorkflowId) -> Result<Option<Timestamp>> {
        let query = "SELECT started_at FROM runs WHERE workflow = ? ORDER BY id DESC LIMIT 1";
        Ok(self.db().query_row(query, [workflow], |row| row.time(0)).optional()?)
    }

    /// When each of the latest runs and tests of a workflow began, and the workflow then, the newest first.
    pub fn latest_of(
        &self,
        workflow: Option<WorkflowId>,
        identity: &str,
        limit: usize,
    ) -> Result<Vec<(Timestamp, Frozen)>> {
        let query =
            "SELECT started_at, frozen FROM runs WHERE workflow IS ? AND NOT expired AND frozen ->> 'identity' = ?
                     ORDER BY id DESC LIMIT ?";
        Ok(sql::all(&self.db(), query, params![workflow, identity, limit], |row| Ok((row.time(0)?, row.json(1)?)))?)
    }

    pub fn frozen(&self, id: RunId) -> Result<Frozen> {
        let id = self.run(id)?.id;
        Ok(self.db().query_row("SELECT frozen FROM runs WHERE id = ?", [id], |row| row.json(0))?)
    }

    pub fn node_records(&self, id: RunId) -> Result<IndexMap<NodeId, NodeRecord>> {
        self.records(id, false)
    }

    /// Of the nodes inside called workflows, each named `<caller>/<node>`.
    pub fn inner_records(&self, id: RunId) -> Result<IndexMap<NodeId, NodeRecord>> {
        self.records(id, true)
    }

    fn records(&self, id: RunId, inner: bool) -> Result<IndexMap<NodeId, NodeRecord>> {
        let query = "SELECT node, record FROM run_nodes WHERE run = ? AND (node LIKE '%/%') = ? ORDER BY rowid";
        let records = sql::all(&self.db(), query, params![id, inner], |row| {
            Ok((row.get_ref(0)?.as_str()?.into(), row.json(1)?))
        })?;
        Ok(records.into_iter().collect())
    }
}

/// A saved workflow has one real run at a time, whatever processes are at work.
fn require_idle(db: &Connection, workflow: Option<WorkflowId>, apart_from: Option<RunId>) -> Result<()> {
    let query = "SELECT id FROM runs INDEXED BY runs_under_way WHERE status = 'running' AND NOT test AND workflow = ? AND id IS NOT ?";
    match db.query_row(query, params![workflow, apart_from], |row| row.get::<_, RunId>(0)).optional()? {
        Some(other) => Err(Error::Refused(format!("This workflow is running already, as run {other}."))),
        None => Ok(()),
    }
}

fn lock_name(run: RunId) -> String {
    format!("run-{run}")
}

/// What is still reserved when no call is in flight belongs to calls that were possibly billed.
fn release_holds(db: &Connection, run: RunId) -> rusqlite::Result<usize> {
    db.execute("UPDATE spend SET doubtful = doubtful + held, held = 0 WHERE run = ? AND held != 0", [run])
}
