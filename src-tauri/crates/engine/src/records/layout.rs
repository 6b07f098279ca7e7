//! A table of records, apart from the records in it: its name, its key and its fields.

use rowmill_table::find_name;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::record::{COLUMNS, Record, RecordId, folded_key, label};
use super::{STATUS, TAGS};
use crate::error::unknown;
use crate::store::sql::{self, Json, RowExt, row_id};
use crate::{Error, Result};

const MAX_FIELDS: usize = 500;
const HEAD: &str = "SELECT id, name, key, fields, records, deleted_records, revision, deleted FROM record_tables";

row_id!(RecordTableId);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordTable {
    pub id: RecordTableId,
    pub name: String,
    /// What the key's column is called.
    pub key: String,
    pub fields: Vec<RecordField>,
    pub records: usize,
    pub deleted_records: usize,
    /// Rises with every change to the table.
    pub revision: u64,
    pub deleted: bool,
}

/// A deleted field keeps its cells, so that it can be restored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RecordField {
    pub name: String,
    pub deleted: bool,
}

/// Where the cells of a column are in a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Key,
    Status,
    Tags,
    Field(usize),
}

fn read(row: &Row) -> rusqlite::Result<RecordTable> {
    Ok(RecordTable {
        id: row.get(0)?,
        name: row.get(1)?,
        key: row.get(2)?,
        fields: row.json(3)?,
        records: row.get(4)?,
        deleted_records: row.get(5)?,
        revision: row.get(6)?,
        deleted: row.get(7)?,
    })
}

impl RecordTable {
    /// An empty table that is not in the library, until it is `insert`ed.
    pub(crate) fn draft(name: &str, key: &str) -> Result<RecordTable> {
        let (name, key) = (label("A table's name", name)?, label("The key's name", key)?);
        if find_name([STATUS, TAGS].into_iter(), &key).is_some() {
            return Err(Error::Refused(format!("Every record has its own {key}, so that cannot be the key.")));
        }
        let (fields, records, deleted_records, revision, deleted) = Default::default();
        Ok(RecordTable { id: RecordTableId(0), name, key, fields, records, deleted_records, revision, deleted })
    }

    pub(crate) fn all(db: &Connection) -> Result<Vec<RecordTable>> {
        Ok(sql::all(db, &format!("{HEAD} ORDER BY name COLLATE NOCASE, id"), [], read)?)
    }

    pub(crate) fn get(db: &Connection, id: RecordTableId) -> Result<RecordTable> {
        let found = db.query_row(&format!("{HEAD} WHERE id = ?"), [id], read).optional()?;
        found.ok_or_else(|| Error::Refused("That table of records has been erased.".to_owned()))
    }

    pub(crate) fn find(db: &Connection, name: &str) -> Result<Option<RecordTable>> {
        let query = format!("{HEAD} WHERE id = (SELECT record_table FROM record_names WHERE name = ?) AND NOT deleted");
        Ok(db.prepare_cached(&query)?.query_row([name.trim().to_lowercase()], read).optional()?)
    }

    pub(crate) fn named(db: &Connection, name: &str) -> Result<RecordTable> {
        if let Some(table) = RecordTable::find(db, name)? {
            return Ok(table);
        }
        let all = RecordTable::all(db)?;
        let names = all.iter().filter(|table| !table.deleted).map(|table| table.name.as_str());
        Err(Error::Refused(unknown("table of records", name, names)))
    }

    pub(crate) fn insert(self, db: &Connection) -> Result<RecordTable> {
        let query = "INSERT INTO record_tables (name, key, fields) VALUES (?, ?, ?) RETURNING id";
        let id = db.query_one(query, params![self.name, self.key, Json(&self.fields)], |row| row.get(0))?;
        let table = RecordTable { id, ..self };
        table.claim_name(db)?;
        Ok(table)
    }

    /// Makes its name lead to it. Fails where that is the present name of another.
    pub(crate) fn claim_name(&self, db: &Connection) -> Result<()> {
        let name = self.name.to_lowercase();
        if RecordTable::find(db, &name)?.is_some_and(|other| other.id != self.id && other.name.to_lowercase() == name) {
            return Err(Error::Refused(format!("There is a table called \"{}\" already.", self.name)));
        }
        db.execute("INSERT OR REPLACE INTO record_names VALUES (?, ?)", params![name, self.id])?;
        Ok(())
    }

    pub(crate) fn save(&self, db: &Connection) -> Result<()> {
        let RecordTable { id, name, key, fields, records, deleted_records, deleted, .. } = self;
        let query = "UPDATE record_tables SET name = ?, key = ?, fields = ?, records = ?, deleted_records = ?,
                     deleted = ?, revision = revision + 1 WHERE id = ?";
        db.prepare_cached(query)?.execute(params![name, key, Json(fields), records, deleted_records, deleted, id])?;
        Ok(())
    }

    pub(crate) fn record(&self, db: &Connection, id: RecordId) -> Result<Record> {
        let query = format!("SELECT {COLUMNS} FROM records WHERE id = ? AND record_table = ?");
        let found = db.prepare_cached(&query)?.query_row(params![id, self.id], Record::read).optional()?;
        found.map(|(_, record)| record).ok_or_else(|| Error::Refused(format!("{} has no such record.", self.name)))
    }

    /// The one that has this key or, where none has, the latest that had it and was deleted.
    pub(crate) fn record_with_key(&self, db: &Connection, key: &str) -> Result<RecordId> {
        let query =
            "SELECT coalesce((SELECT id FROM records WHERE record_table = ?1 AND folded_key = ?2 AND NOT deleted),
                     (SELECT max(id) FROM records WHERE record_table = ?1 AND folded_key = ?2 AND deleted = 1))";
        let found: Option<RecordId> = db.query_one(query, params![self.id, folded_key(key)], |row| row.get(0))?;
        found.ok_or_else(|| self.lacks(key))
    }

    pub(crate) fn lacks(&self, key: &str) -> Error {
        Error::Refused(format!("{} has no record with the {} \"{key}\".", self.name, self.key))
    }

    /// The key, the status, the tags, and then each field that is not deleted.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&str, Slot)> + Clone {
        let fields = self.fields.iter().enumerate().filter(|(_, field)| !field.deleted);
        [(self.key.as_str(), Slot::Key), (STATUS, Slot::Status), (TAGS, Slot::Tags)]
            .into_iter()
            .chain(fields.map(|(place, field)| (field.name.as_str(), Slot::Field(place))))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns().map(|(name, _)| name)
    }

    pub(crate) fn slot(&self, name: &str) -> Option<Slot> {
        self.columns().nth(find_name(self.names(), name)?).map(|(_, slot)| slot)
    }

    pub(crate) fn known_slot(&self, name: &str) -> Result<Slot> {
        self.slot(name).ok_or_else(|| Error::Refused(unknown("column", name, self.names())))
    }

    /// As `slot`, where a name that is new adds a field.
    pub(crate) fn slot_or_new(&mut self, name: &str) -> Result<Slot> {
        if let Some(slot) = self.slot(name) {
            return Ok(slot);
        }
        if self.fields.len() == MAX_FIELDS {
            return Err(Error::Refused(format!("A table of records has at most {MAX_FIELDS} fields.")));
        }
        self.fields.push(RecordField { name: label("A field's name", name)?, deleted: false });
        Ok(Slot::Field(self.fields.len() - 1))
    }
}
