//! The one way to write records. A change and its entry in the log are in the same transaction.

use rowmill_table::RowId;
use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::RecordTable;
use super::record::{COLUMNS, Change, Record, RecordId, folded_key};
use crate::run::RunId;
use crate::store::sql::{self, Json, RowExt, Word, row_id};
use crate::{Error, Result};

row_id!(ActionId);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Actor {
    User,
    /// Shown as "AI Agent".
    Agent,
    Node,
    Undo,
}

#[derive(Debug, Clone)]
pub struct Author {
    pub actor: Actor,
    pub run: Option<RunId>,
    /// With the nodes that called its workflow.
    pub node: Option<String>,
}

/// One thing that a run asks for, wherever and however often it asks.
#[derive(Debug, Clone, Copy)]
pub struct Place([u8; 16]);

impl Author {
    pub const USER: Author = Author { actor: Actor::User, run: None, node: None };

    pub fn place(&self, row: RowId, step: u32, asked: &impl Serialize) -> Place {
        let text = serde_json::to_vec(&(&self.node, row.0, step, asked)).expect("plain data always encodes");
        Place(*blake3::hash(&text).as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

/// Works on one table, within its caller's transaction.
pub struct Clerk<'a> {
    db: &'a Connection,
    author: &'a Author,
    pub table: RecordTable,
    /// Whether it only works out what would change.
    is_dry: bool,
    /// What the next changes are logged under.
    action: Option<ActionId>,
    has_written: bool,
    /// How many fields the table had.
    fields: usize,
}

impl<'a> Clerk<'a> {
    pub fn new(db: &'a Connection, author: &'a Author, table: RecordTable, is_dry: bool) -> Clerk<'a> {
        Clerk { db, author, fields: table.fields.len(), table, is_dry, action: None, has_written: false }
    }

    /// As `new`, for the table of this name. If there is none it is made, with a key called `key`.
    pub fn making(db: &'a Connection, author: &'a Author, name: &str, key: &str, is_dry: bool) -> Result<Clerk<'a>> {
        let table = match RecordTable::find(db, name)? {
            Some(table) => table,
            None if is_dry => RecordTable::draft(name, key)?,
            None => RecordTable::draft(name, key)?.insert(db)?,
        };
        Ok(Clerk::new(db, author, table, is_dry))
    }

    pub fn author(&self) -> &'a Author {
        self.author
    }

    pub fn find(&self, key: &str) -> Result<Option<(RecordId, Record)>> {
        let query = format!("SELECT {COLUMNS} FROM records WHERE record_table = ? AND folded_key = ? AND NOT deleted");
        Ok(self
            .db
            .prepare_cached(&query)?
            .query_row(params![self.table.id, folded_key(key)], Record::read)
            .optional()?)
    }

    /// The next number that is no record's key.
    pub fn free_key(&self) -> Result<String> {
        let mut number = self.table.records + self.table.deleted_records + 1;
        while self.find(&number.to_string())?.is_some() {
            number += 1;
        }
        Ok(number.to_string())
    }

    /// What came of it when the run asked for this before.
    pub fn recall<T: DeserializeOwned>(&self, Place(place): Place) -> Result<Option<T>> {
        let mut query = self.db.prepare_cached("SELECT outcome FROM record_actions WHERE run = ? AND place = ?")?;
        Ok(query.query_row(params![self.author.run, place], |row| row.json(0)).optional()?)
    }

    /// Notes what came of `place`, and logs the changes that follow under it.
    pub fn remember(&mut self, Place(place): Place, outcome: &impl Serialize) -> Result<()> {
        if !self.is_dry {
            self.begin_action(Some(place), Some(Json(outcome)))?;
        }
        Ok(())
    }

    fn begin_action(&mut self, place: Option<[u8; 16]>, outcome: Option<Json<impl Serialize>>) -> Result<ActionId> {
        let Author { actor, run, node } = self.author;
        let mut insert = self.db.prepare_cached("INSERT INTO record_actions VALUES (NULL, ?, ?, ?, ?, ?, ?)")?;
        let id = insert.insert(params![sql::now(), Word(actor), run, node, place, outcome])?;
        Ok(*self.action.insert(ActionId(id)))
    }

    /// Writes `new` in place of `old`, unless they are alike.
    pub fn put(&mut self, old: Option<&(RecordId, Record)>, new: &Record) -> Result<()> {
        let changes = new.changes_from(old.map(|(_, old)| old));
        let takes_key =
            old.is_some_and(|(_, old)| !new.deleted && (old.deleted || folded_key(&old.key) != folded_key(&new.key)));
        if takes_key && self.find(&new.key)?.is_some() {
            return Err(self.key_is_taken(&new.key));
        }
        if changes.is_empty() || self.is_dry {
            return Ok(());
        }
        let Record { key, status, tags, cells, deleted } = new;
        let query = "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id)
                     DO UPDATE SET key = ?3, status = ?4, tags = ?5, cells = ?6, deleted = ?7 RETURNING id";
        let values = params![old.map(|(id, _)| id), self.table.id, key, status, Json(tags), Json(cells), deleted];
        let record: RecordId = self.db.prepare_cached(query)?.query_one(values, |row| row.get(0))?;

        let action = self.action.map_or_else(|| self.begin_action(None, None::<Json<()>>), Ok)?;
        let mut log = self.db.prepare_cached("INSERT INTO record_changes VALUES (NULL, ?, ?, ?, ?, ?, ?)")?;
        for Change { part, before, after } in &changes {
            log.execute(params![action, record, Json(part), before, after, self.author.actor == Actor::Undo])?;
        }
        if let Some((_, old)) = old {
            *self.count_of(old) -= 1;
        }
        *self.count_of(new) += 1;
        self.has_written = true;
        Ok(())
    }

    pub fn amend(&mut self, id: RecordId, change: impl FnOnce(&mut Record) -> Result<()>) -> Result<()> {
        let old = self.table.record(self.db, id)?;
        let mut new = old.clone();
        change(&mut new)?;
        self.put(Some(&(id, old)), &new)
    }

    pub fn key_is_taken(&self, key: &str) -> Error {
        Error::Refused(format!("{} has a record with the {} \"{key}\" already.", self.table.name, self.table.key))
    }

    fn count_of(&mut self, record: &Record) -> &mut usize {
        if record.deleted { &mut self.table.deleted_records } else { &mut self.table.records }
    }

    /// Saves the table's counts and new fields. Gives the action that the last change was logged under.
    pub fn finish(self) -> Result<Option<ActionId>> {
        if self.has_written || !self.is_dry && self.table.fields.len() > self.fields {
            self.table.save(self.db)?;
        }
        Ok(self.action)
    }
}
