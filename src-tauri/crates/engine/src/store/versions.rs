//! Earlier states of each workflow, which are kept without being asked for.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::sql::{self, Json, RowExt, Word, row_id};
use super::{Store, WorkflowId};
use crate::keys::{Likeness, Sieve, edit_texts};
use crate::workflow::Workflow;
use crate::{Error, Result};

row_id!(VersionId);

/// After a pause this long, what was left standing is worth keeping.
const PAUSE_MS: i64 = 2 * 60_000;
/// Editing that never pauses still gets a version this often.
const STRETCH_MS: i64 = 10 * 60_000;
/// Of older versions than these, only the last of each day stays.
const RECENT: usize = 50;
const SELECT: &str = "SELECT id, at, occasion, document FROM versions WHERE workflow = ?";

/// Why a version was kept. Where there are several reasons, the one listed last is told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Occasion {
    Edited,
    BeforeRestore,
    Tested,
    Run,
    Created,
    Imported,
}

pub struct StoredVersion {
    pub id: VersionId,
    pub at: Timestamp,
    pub occasion: Occasion,
    pub workflow: Workflow,
}

fn read(row: &Row) -> rusqlite::Result<StoredVersion> {
    Ok(StoredVersion { id: row.get(0)?, at: row.time(1)?, occasion: row.word(2)?, workflow: row.json(3)? })
}

/// A version outlives the mending of a slip, so it is held to more than the workflow itself is.
const SIEVE: Sieve = Sieve { least: Likeness::Likely, known: &[] };

pub fn as_version(workflow: Workflow) -> Workflow {
    SIEVE.clean(workflow)
}

/// `version`, with what was left out of it wherever the workflow still has the same text.
pub fn as_restored(version: Workflow, current: Workflow) -> Workflow {
    let mut whole = HashMap::new();
    edit_texts(current, &mut |place, text| {
        let kept = SIEVE.cleaned(text, place);
        whole.extend(kept.map(|kept| ((place.words.to_owned(), kept), text.clone())));
    });
    edit_texts(version, &mut |place, text| {
        if let Some(original) = whole.get(&(place.words.to_owned(), text.clone())) {
            text.clone_from(original);
        }
    })
}

/// Keeps the saved workflow as a version, unless the latest is the same.
pub(super) fn keep(db: &Connection, id: WorkflowId, occasion: Occasion) -> rusqlite::Result<()> {
    let query = "UPDATE workflows SET versioned_at = ? WHERE id = ? RETURNING document, updated_at";
    let (workflow, edited_at): (Workflow, i64) =
        db.query_one(query, params![sql::now(), id], |row| Ok((row.json(0)?, row.get(1)?)))?;
    let workflow = as_version(workflow);
    let latest = db.query_row(&format!("{SELECT} ORDER BY id DESC LIMIT 1"), [id], read).optional()?;
    if let Some(latest) = latest.filter(|latest| workflow.changes_since(&latest.workflow).is_empty()) {
        // Nodes that were only moved make no new version, and the latest one takes their places.
        let query = "UPDATE versions SET occasion = ?, document = ? WHERE id = ?";
        return db.execute(query, params![Word(occasion.max(latest.occasion)), Json(workflow), latest.id]).map(drop);
    }
    let query = "INSERT INTO versions (workflow, at, occasion, document) VALUES (?, ?, ?, ?)";
    db.execute(query, params![id, edited_at, Word(occasion), Json(workflow)])?;
    let query = "DELETE FROM versions WHERE workflow = ?1
                 AND id NOT IN (SELECT id FROM versions WHERE workflow = ?1 ORDER BY id DESC LIMIT ?2)
                 AND id NOT IN (SELECT max(id) FROM versions WHERE workflow = ?1 GROUP BY date(at / 1000, 'unixepoch', 'localtime'))";
    db.execute(query, params![id, RECENT]).map(drop)
}

/// Keeps what `next` is about to replace, after a pause, after a long stretch, or if it loses a node.
pub(super) fn keep_if_due(db: &Connection, id: WorkflowId, next: &Workflow) -> rusqlite::Result<()> {
    let query = "SELECT updated_at < ?2 OR versioned_at < ?3 OR json_array_length(document, '$.nodes') > ?4
                 FROM workflows WHERE id = ?1 AND held_in IS NULL";
    let params = params![id, sql::now() - PAUSE_MS, sql::now() - STRETCH_MS, next.nodes.len()];
    match db.query_row(query, params, |row| row.get(0)).optional()? {
        Some(true) => keep(db, id, Occasion::Edited),
        _ => Ok(()),
    }
}

impl Store {
    pub fn keep_version(&self, id: WorkflowId, occasion: Occasion) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        keep(&transaction, id, occasion)?;
        Ok(transaction.commit()?)
    }

    /// The oldest first.
    pub fn versions(&self, id: WorkflowId) -> Result<Vec<StoredVersion>> {
        Ok(sql::all(&self.connect()?, &format!("{SELECT} ORDER BY id"), [id], read)?)
    }

    pub fn version(&self, id: WorkflowId, version: VersionId) -> Result<Workflow> {
        let found = self.db().query_row(&format!("{SELECT} AND id = ?"), params![id, version], read).optional()?;
        Ok(found.ok_or_else(|| Error::Refused("That version is no longer kept.".to_owned()))?.workflow)
    }
}
