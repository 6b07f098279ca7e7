//! Taking back the changes of a run, or of one edit.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use rusqlite::{Connection, ToSql};
use serde::Serialize;
use ts_rs::TS;

use super::history::{self, IS_OVERTAKEN, LOG};
use super::record::{Change, RecordId};
use super::{ActionId, Actor, Author, Clerk, RecordChange, RecordTable, RecordTableId};
use crate::run::RunId;
use crate::store::sql;
use crate::{Error, Result};

/// Changes that are undone together.
#[derive(Debug, Clone, Copy)]
pub enum Deed {
    Run(RunId),
    Edit(ActionId),
}

/// What a run did to records. Of a long list, the changes that are not undone come first.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RunChanges {
    pub total: usize,
    pub undone: usize,
    pub changes: Vec<RecordChange>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Undone {
    pub undone: usize,
    /// The changes that stay, because their records were edited since.
    pub left: usize,
    /// The first of those.
    pub conflicts: Vec<RecordChange>,
}

impl Deed {
    /// A condition on the log, and its parameter.
    fn selection(&self) -> (&'static str, [&dyn ToSql; 1]) {
        match self {
            Deed::Run(run) => ("a.run = ? AND a.actor != 'undo'", [run]),
            Deed::Edit(action) => ("a.id = ? AND a.actor != 'undo'", [action]),
        }
    }

    pub fn changes(&self, db: &Connection) -> Result<RunChanges> {
        let (own, params) = self.selection();
        let query = format!("SELECT count(*), coalesce(sum(c.void), 0) FROM {LOG} WHERE {own}");
        let (total, undone) = db.query_one(&query, params, |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut changes = history::changes(db, &format!("{own} ORDER BY c.void, c.id"), params)?;
        changes.sort_by_key(|change| change.undone);
        Ok(RunChanges { total, undone, changes })
    }

    /// Puts back what each change replaced, the latest first. What has been edited since is left alone.
    pub fn undo(&self, db: &Connection) -> Result<Undone> {
        let (own, params) = self.selection();
        let standing = format!("{own} AND NOT c.void ORDER BY c.id");
        let ids: Vec<i64> =
            sql::all(db, &format!("SELECT c.id FROM {LOG} WHERE {standing}"), params, |row| row.get(0))?;
        let run = if let Deed::Run(run) = *self { Some(run) } else { None };
        let author = Author { actor: Actor::Undo, run, node: None };
        let query = format!(
            "SELECT c.part, c.before, c.after, r.record_table, r.id FROM {LOG} WHERE c.id = ? AND NOT {IS_OVERTAKEN}"
        );
        let (mut clerks, mut undone) = (HashMap::<RecordTableId, Clerk>::new(), 0);
        for id in ids.iter().rev() {
            let found: Vec<(Change, RecordTableId, RecordId)> =
                sql::all(db, &query, [id], |row| Ok((Change::read(row)?, row.get(3)?, row.get(4)?)))?;
            let [(change, table, record)] = &found[..] else { continue };
            let clerk = match clerks.entry(*table) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Clerk::new(db, &author, RecordTable::get(db, *table)?, false)),
            };
            // Another record may have taken the key that this one would get back.
            if Error::as_refusal(clerk.amend(*record, |record| record.revert(change)))?.is_ok() {
                undone += db.prepare_cached("UPDATE record_changes SET void = 1 WHERE id = ?")?.execute([id])?;
            }
        }
        clerks.into_values().try_for_each(|clerk| clerk.finish().map(drop))?;
        Ok(Undone { undone, left: ids.len() - undone, conflicts: history::changes(db, &standing, params)? })
    }
}
