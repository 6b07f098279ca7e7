//! Calls that look at the world or change it, each recorded for its own run.

use jiff::Timestamp;
use rowmill_table::RowId;
use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Key;
use crate::Result;
use crate::run::RunId;
use crate::store::Store;
use crate::store::sql::{self, Json, RowExt, Word};

/// Which call of a run an effect is.
#[derive(Debug, Clone)]
pub struct Place {
    /// With the nodes that called its workflow, if any did.
    pub node: String,
    pub row: RowId,
    pub step: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    /// It happened, and is never repeated.
    Done,
    /// It changed nothing, so it may be tried again.
    Void,
    /// It may have changed something. Only the user can have it sent again.
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Effect {
    pub run: RunId,
    pub content: Key,
    pub standing: Standing,
    pub outcome: Result<Value, String>,
}

/// Adds an effect, or settles the one at its place. `once` is what it shares with calls that it stands for.
pub(super) fn write(db: &Connection, place: &Place, once: Option<Key>, effect: &Effect) -> rusqlite::Result<()> {
    let (Place { node, row, step }, Effect { run, content, standing, outcome }) = (place, effect);
    let (row, once) = (row.0.cast_signed(), once.map(|key| key.0));
    db.prepare_cached("INSERT OR REPLACE INTO effects VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![run, node, row, step, content.0, once, sql::now(), Word(standing), Json(outcome)])
        .map(drop)
}

impl Store {
    pub fn effect_at(&self, run: RunId, place: &Place) -> Result<Option<Effect>> {
        let params = params![run, place.node, place.row.0.cast_signed(), place.step];
        self.latest_effect("run = ? AND node = ? AND row_id = ? AND step = ?", params)
    }

    /// What this very call came to when it was last made for this row, in any run or test.
    pub fn effect_last_seen(&self, place: &Place, content: Key) -> Result<Option<Effect>> {
        self.latest_effect(
            "content = ? AND row_id = ? AND node = ?",
            params![content.0, place.row.0.cast_signed(), place.node],
        )
    }

    pub fn effect_done_since(&self, content: Key, since: Timestamp) -> Result<Option<Effect>> {
        self.latest_effect("content = ? AND standing = 'done' AND at >= ?", params![content.0, since.as_millisecond()])
    }

    pub fn effect_once(&self, key: Key) -> Result<Option<Effect>> {
        self.latest_effect("once = ? AND standing != 'void'", [key.0])
    }

    pub fn count_unknown_effects(&self, run: RunId) -> Result<usize> {
        let query = "SELECT count(*) FROM effects WHERE run = ? AND standing = 'unknown'";
        Ok(self.db().query_one(query, [run], |row| row.get(0))?)
    }

    /// Among the effects of the nodes that are inside the one at `path`.
    pub fn has_unknown_effect_within(&self, run: RunId, path: &str) -> Result<bool> {
        // A range can use the index, and `0` is the character after `/`.
        let query =
            "SELECT 1 FROM effects WHERE run = ?1 AND node > ?2 || '/' AND node < ?2 || '0' AND standing = 'unknown'";
        Ok(self.db().prepare_cached(query)?.exists(params![run, path])?)
    }

    pub fn void_unknown_effects(&self, run: RunId) -> Result<()> {
        self.db().execute("UPDATE effects SET standing = 'void' WHERE run = ? AND standing = 'unknown'", [run])?;
        Ok(())
    }

    fn latest_effect(&self, condition: &str, params: impl Params) -> Result<Option<Effect>> {
        let query =
            format!("SELECT run, content, standing, outcome FROM effects WHERE {condition} ORDER BY id DESC LIMIT 1");
        let db = self.db();
        let found = db.prepare_cached(&query)?.query_row(params, |row| {
            Ok(Effect { run: row.get(0)?, content: Key(row.get(1)?), standing: row.word(2)?, outcome: row.json(3)? })
        });
        Ok(found.optional()?)
    }
}
