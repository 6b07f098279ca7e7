//! Which triggers are on. That is the library's to know, and is never in a workflow's file.

use std::path::PathBuf;

use jiff::Timestamp;
use rowmill_llm::Usd;
use rusqlite::{Connection, Row, params};

use super::sql::{self, Json, RowExt};
use super::{Store, WorkflowId, firings};
use crate::files::Stamp;
use crate::run::{Frozen, RunId};
use crate::trigger::Cue;
use crate::{Error, Result};

const TRIGGER: &str =
    "SELECT workflow, is_on, cue, summary, cap, fired_until, port, token_hash, note, obstacle FROM triggers";

/// A trigger as it was last switched on.
#[derive(Debug, Clone, PartialEq)]
pub struct Trigger {
    pub workflow: WorkflowId,
    pub is_on: bool,
    pub cue: Cue,
    pub summary: String,
    pub cap: Option<Usd>,
    /// No time up to this one is owed a run.
    pub fired_until: Timestamp,
    pub port: Option<u16>,
    pub token_hash: Option<[u8; 32]>,
    /// Why it was switched off, or passed over.
    pub note: Option<String>,
    /// What keeps it from hearing its cue just now.
    pub obstacle: Option<String>,
}

fn read(row: &Row) -> rusqlite::Result<Trigger> {
    Ok(Trigger {
        workflow: row.get(0)?,
        is_on: row.get(1)?,
        cue: row.json(2)?,
        summary: row.get(3)?,
        cap: row.usd(4)?,
        fired_until: row.time(5)?,
        port: row.get(6)?,
        token_hash: row.get(7)?,
        note: row.get(8)?,
        obstacle: row.get(9)?,
    })
}

/// What it has accepted stays in the queue, apart from a time, which would be long past.
pub(super) fn switch_off(db: &Connection, workflow: WorkflowId, note: Option<&str>) -> rusqlite::Result<()> {
    let query = "UPDATE triggers SET is_on = 0, note = ?, obstacle = NULL WHERE workflow = ? AND is_on";
    db.execute(query, params![note, workflow])?;
    db.execute("DELETE FROM firings WHERE workflow = ? AND cause ->> 'type' = 'schedule'", [workflow]).map(drop)
}

impl Store {
    pub fn trigger(&self, workflow: WorkflowId) -> Result<Option<Trigger>> {
        Ok(sql::all(&self.db(), &format!("{TRIGGER} WHERE workflow = ?"), [workflow], read)?.pop())
    }

    pub fn triggers_on(&self) -> Result<Vec<Trigger>> {
        Ok(sql::all(&self.db(), &format!("{TRIGGER} WHERE is_on ORDER BY workflow"), [], read)?)
    }

    /// The workflow as it was switched on.
    pub fn trigger_frozen(&self, workflow: WorkflowId) -> Result<Frozen> {
        Ok(self.db().query_one("SELECT frozen FROM triggers WHERE workflow = ?", [workflow], |row| row.json(0))?)
    }

    pub fn count_firings(&self, workflow: WorkflowId) -> Result<usize> {
        Ok(firings::count(&self.db(), workflow)?)
    }

    /// `present` is the files that are not to count as new, where it is to start afresh.
    pub fn switch_on(
        &self,
        trigger: &Trigger,
        frozen: &Frozen,
        present: Option<Vec<(PathBuf, Stamp)>>,
        discards: bool,
    ) -> Result<()> {
        let Trigger { workflow, cue, summary, cap, fired_until, port, token_hash, .. } = trigger;
        self.in_transaction(|db| {
            let query = "DELETE FROM firings WHERE workflow = ?1 AND (?2 OR cause ->> 'type' = 'schedule' AND ?3 ->> 'type' != 'schedule')";
            db.execute(query, params![workflow, discards, Json(cue)])?;
            let query = "SELECT 1 FROM firings WHERE workflow = ? AND cause ->> 'type' != ? ->> 'type'";
            if db.prepare(query)?.exists(params![workflow, Json(cue)])? {
                return Err(Error::Refused(
                    "Runs are waiting that another kind of trigger accepted. Discard them (--discard), or put that trigger back.".to_owned(),
                ));
            }
            db.execute(
                "INSERT OR REPLACE INTO triggers (workflow, is_on, cue, summary, cap, fired_until, port, token_hash, frozen)
                 VALUES (?, 1, ?, ?, ?, ?, ?, ?, ?)",
                params![workflow, Json(cue), summary, cap.map(Usd::picodollars), fired_until.as_millisecond(), port, token_hash, Json(frozen)],
            )?;
            if let Some(present) = present {
                db.execute("DELETE FROM seen_files WHERE workflow = ?", [workflow])?;
                present.iter().try_for_each(|(path, stamp)| firings::note_seen(db, *workflow, path, *stamp))?;
            }
            Ok(())
        })
    }

    pub fn switch_off(&self, workflow: WorkflowId, note: Option<&str>) -> Result<()> {
        self.in_transaction(|db| Ok(switch_off(db, workflow, note)?))
    }

    pub fn save_token_hash(&self, workflow: WorkflowId, hash: &[u8; 32]) -> Result<()> {
        Ok(self
            .db()
            .execute("UPDATE triggers SET token_hash = ? WHERE workflow = ?", params![hash, workflow])
            .map(drop)?)
    }

    pub fn note_obstacle(&self, trigger: &Trigger, obstacle: Option<String>) -> Result<()> {
        if trigger.obstacle != obstacle {
            let query = "UPDATE triggers SET obstacle = ? WHERE workflow = ? AND is_on";
            self.db().execute(query, params![obstacle, trigger.workflow])?;
        }
        Ok(())
    }

    /// Notes how a triggered run came to rest. Returns how many in a row have now lacked the means, while the trigger is on.
    pub fn count_strikes(&self, workflow: WorkflowId, run: RunId, lacked_means: Option<bool>) -> Result<u32> {
        self.in_transaction(|db| {
            db.execute("UPDATE triggered_runs SET revivals = 0 WHERE run = ?", [run])?;
            let query = "UPDATE triggers SET strikes = coalesce((strikes + 1) * ?, strikes) WHERE workflow = ? AND is_on RETURNING strikes";
            Ok(sql::all(db, query, params![lacked_means, workflow], |row| row.get(0))?.pop().unwrap_or(0))
        })
    }
}
