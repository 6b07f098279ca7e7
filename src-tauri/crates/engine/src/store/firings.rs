//! The queue between a trigger and its runs. A firing joins it in the commit that uses up its cause, and leaves it in the
//! commit that records its run, so no kill can lose one or run it twice.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rowmill_llm::Usd;
use rusqlite::{Connection, OptionalExtension, params};

use super::runs::INTERRUPTED;
use super::sql::{self, Json, RowExt};
use super::{Store, WorkflowId};
use crate::files::Stamp;
use crate::run::RunId;
use crate::trigger::{Cause, Firing, FiringId, MAX_DEPTH};
use crate::{Error, Result};

/// A run that has taken its process down this often is left for the user.
const MAX_REVIVALS: u32 = 3;

/// A time that comes while the last run waits for a batch is held back, since its run would take that one's place.
const READY: &str = "FROM firings JOIN triggers USING (workflow) WHERE is_on AND workflow = ?1
    AND NOT (cue ->> 'type' = 'schedule' AND EXISTS (SELECT 1 FROM awaited JOIN runs r ON r.id = run
        WHERE r.workflow = ?1 AND status = 'waiting'))";

pub(super) fn queue(
    db: &Connection,
    workflow: WorkflowId,
    cause: &Cause,
    after: Option<RunId>,
) -> rusqlite::Result<()> {
    let depth = db.query_row("SELECT depth FROM triggered_runs WHERE run = ?", [after], |row| row.get(0)).optional()?;
    if let Some(run) = after.filter(|_| depth >= Some(MAX_DEPTH)) {
        let note =
            format!("Run {run} did not start it, since a chain of runs that start one another ends after {MAX_DEPTH}.");
        return db.execute("UPDATE triggers SET note = ? WHERE workflow = ?", params![note, workflow]).map(drop);
    }
    let query = "INSERT INTO firings (workflow, after_run, cause) VALUES (?, ?, ?)";
    db.prepare_cached(query)?.execute(params![workflow, after, Json(cause)]).map(drop)
}

/// Makes `run` the one run of `firing`.
pub(super) fn take(db: &Connection, Firing { id, cause, after }: &Firing, run: RunId) -> Result<()> {
    let query = "DELETE FROM firings WHERE id = ? AND workflow IN (SELECT workflow FROM triggers WHERE is_on)";
    if db.execute(query, [id])? == 0 {
        return Err(Error::Refused("The trigger has been switched off.".to_owned()));
    }
    db.execute(
        "INSERT INTO triggered_runs (run, started_by, has_own_rows, first_run, depth) VALUES (?1, ?2, ?3,
         coalesce((SELECT first_run FROM triggered_runs WHERE run = ?4), ?4),
         coalesce((SELECT depth FROM triggered_runs WHERE run = ?4), 0) + (?4 IS NOT NULL))",
        params![run, cause.title(), !matches!(cause, Cause::Schedule { .. }), after],
    )?;
    db.execute("UPDATE triggers SET note = NULL WHERE workflow = (SELECT workflow FROM runs WHERE id = ?)", [run])?;
    Ok(())
}

pub(super) fn note_seen(db: &Connection, workflow: WorkflowId, path: &Path, stamp: Stamp) -> rusqlite::Result<()> {
    let params = params![workflow, path.to_string_lossy(), stamp.bytes, stamp.modified_ns];
    db.prepare_cached("INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?, ?)")?.execute(params).map(drop)
}

pub(super) fn count(db: &Connection, workflow: WorkflowId) -> rusqlite::Result<usize> {
    db.prepare_cached("SELECT count(*) FROM firings WHERE workflow = ?")?.query_one([workflow], |row| row.get(0))
}

impl Store {
    /// Times that have not had their run yet come to one, the latest.
    pub fn fire_time(&self, workflow: WorkflowId, due: Timestamp) -> Result<()> {
        self.in_transaction(|db| {
            let query = "UPDATE triggers SET fired_until = ?1 WHERE workflow = ?2 AND is_on AND fired_until < ?1";
            if db.execute(query, params![due.as_millisecond(), workflow])? > 0 {
                db.execute("DELETE FROM firings WHERE workflow = ?", [workflow])?;
                queue(db, workflow, &Cause::Schedule { due }, None)?;
            }
            Ok(())
        })
    }

    /// Each file as it was when it was last fired, or when the trigger was switched on.
    pub fn seen_files(&self, workflow: WorkflowId) -> Result<HashMap<PathBuf, Stamp>> {
        let query = "SELECT path, bytes, modified_ns FROM seen_files WHERE workflow = ?";
        let read = |row: &rusqlite::Row| {
            Ok((row.get::<_, String>(0)?.into(), Stamp { bytes: row.get(1)?, modified_ns: row.get(2)? }))
        };
        Ok(sql::all(&self.db(), query, [workflow], read)?.into_iter().collect())
    }

    /// A file that the workflow wrote itself is only noted, as is one whose rows will all come again.
    pub fn fire_file(&self, workflow: WorkflowId, path: &Path, stamp: Stamp) -> Result<()> {
        let writer = self.writer_of(path, stamp)?;
        let is_passed_over =
            writer.as_ref().is_some_and(|writer| writer.is_interim || writer.identity == workflow.identity());
        self.in_transaction(|db| {
            note_seen(db, workflow, path, stamp)?;
            if !is_passed_over {
                queue(db, workflow, &Cause::File { path: path.to_owned(), stamp }, writer.map(|writer| writer.run))?;
            }
            Ok(())
        })
    }

    /// False, with nothing kept, where `most` are waiting already.
    pub fn fire_post(&self, workflow: WorkflowId, body: String, most: usize) -> Result<bool> {
        self.in_transaction(|db| {
            let has_room = count(db, workflow)? < most;
            if has_room {
                queue(db, workflow, &Cause::Post { body }, None)?;
            }
            Ok(has_room)
        })
    }

    pub fn has_firing(&self, workflow: WorkflowId) -> Result<bool> {
        Ok(self.db().prepare_cached(&format!("SELECT 1 {READY}"))?.exists([workflow])?)
    }

    pub fn next_firing(&self, workflow: WorkflowId) -> Result<Option<Firing>> {
        let read = |row: &rusqlite::Row| Ok(Firing { id: row.get(0)?, cause: row.json(1)?, after: row.get(2)? });
        let query = format!("SELECT id, cause, after_run {READY} ORDER BY id LIMIT 1");
        Ok(sql::all(&self.db(), &query, [workflow], read)?.pop())
    }

    pub fn drop_firing(&self, id: FiringId) -> Result<()> {
        Ok(self.db().execute("DELETE FROM firings WHERE id = ?", [id]).map(drop)?)
    }

    /// The runs that a trigger which is still on began, and that their process did not see to the end.
    pub fn interrupted_runs(&self) -> Result<Vec<(RunId, WorkflowId)>> {
        let query = "SELECT id, workflow FROM runs INDEXED BY runs_paused JOIN triggered_runs ON run = id JOIN triggers USING (workflow)
                     WHERE status = 'paused' AND message = ? AND is_on AND revivals < ? AND (has_own_rows OR NOT EXISTS
                     (SELECT 1 FROM runs later WHERE later.workflow = runs.workflow AND later.id > runs.id AND NOT later.test))
                     ORDER BY id";
        Ok(sql::all(&self.db(), query, params![INTERRUPTED, MAX_REVIVALS], |row| row.try_into())?)
    }

    pub fn count_revival(&self, run: RunId) -> Result<()> {
        Ok(self.db().execute("UPDATE triggered_runs SET revivals = revivals + 1 WHERE run = ?", [run]).map(drop)?)
    }

    /// The run that began the chain which `run` is in, and its cap, if it has one.
    pub fn shared_cap(&self, run: RunId) -> Result<Option<(RunId, Usd)>> {
        let query = "SELECT id, cap FROM triggered_runs JOIN runs ON id = first_run WHERE run = ?";
        let first = self.db().query_row(query, [run], |row| Ok((row.get(0)?, row.usd(1)?))).optional()?;
        Ok(first.and_then(|(first, cap)| Some((first, cap?))))
    }
}
