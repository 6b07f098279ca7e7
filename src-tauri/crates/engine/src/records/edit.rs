//! What the user changes by hand: records, and the tables that hold them.

use rowmill_table::{RowId, unused_name};
use rusqlite::{Connection, params};
use serde::Deserialize;
use ts_rs::TS;

use super::layout::Slot;
use super::record::{Record, label, tags_in};
use super::{Clerk, RecordTable};
use crate::{Error, Result};

/// A row's id is the one that it has in the table's grid.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum RecordEdit {
    /// An empty key stands for the next number.
    Add {
        key: String,
    },
    /// `cells` has a line for each row, or fewer, which are then repeated.
    Set {
        rows: Vec<RowId>,
        columns: Vec<String>,
        cells: Vec<Vec<String>>,
    },
    Tag {
        rows: Vec<RowId>,
        add: String,
        remove: String,
    },
    Delete {
        rows: Vec<RowId>,
    },
    Restore {
        rows: Vec<RowId>,
    },
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum TableEdit {
    Rename {
        name: String,
    },
    Delete,
    Restore,
    AddField {
        name: String,
    },
    RenameColumn {
        column: String,
        name: String,
    },
    DeleteField {
        column: String,
    },
    /// By its place among all the fields.
    RestoreField {
        place: usize,
    },
}

impl RecordEdit {
    pub(crate) fn apply(&self, clerk: &mut Clerk) -> Result<()> {
        match self {
            RecordEdit::Add { key } => {
                let record = Record::new(&if key.trim().is_empty() { clerk.free_key()? } else { key.clone() })?;
                if clerk.find(&record.key)?.is_some() {
                    return Err(clerk.key_is_taken(&record.key));
                }
                clerk.put(None, &record)
            }
            RecordEdit::Set { rows, columns, cells } => {
                let slots = columns.iter().map(|name| clerk.table.known_slot(name)).collect::<Result<Vec<_>>>()?;
                rows.iter().zip(cells.iter().cycle()).try_for_each(|(&row, line)| {
                    let mut cells = slots.iter().zip(line.iter().cycle());
                    clerk.amend(row.into(), |record| cells.try_for_each(|(&slot, text)| record.set(slot, text)))
                })
            }
            RecordEdit::Tag { rows, add, remove } => rows
                .iter()
                .try_for_each(|&row| clerk.amend(row.into(), |record| record.retag(tags_in(add), tags_in(remove)))),
            RecordEdit::Delete { rows } | RecordEdit::Restore { rows } => rows.iter().try_for_each(|&row| {
                clerk.amend(row.into(), |record| {
                    record.deleted = matches!(self, RecordEdit::Delete { .. });
                    Ok(())
                })
            }),
        }
    }
}

impl TableEdit {
    pub(crate) fn apply(&self, db: &Connection, mut table: RecordTable) -> Result<()> {
        match self {
            TableEdit::Rename { name } => table.name = label("A table's name", name)?,
            TableEdit::Delete => table.deleted = true,
            TableEdit::Restore => {
                let others = RecordTable::all(db)?.into_iter().filter(|other| !other.deleted && other.id != table.id);
                let taken = Vec::from_iter(others.map(|other| other.name.to_lowercase()));
                table.name = unused_name(&table.name, |name| taken.contains(&name.to_lowercase()));
                table.deleted = false;
            }
            TableEdit::AddField { name } => {
                require_free(&table, name, None)?;
                table.slot_or_new(name)?;
            }
            TableEdit::RenameColumn { column, name } => {
                let (slot, name) = (table.known_slot(column)?, label("A column's name", name)?);
                require_free(&table, &name, Some(slot))?;
                match slot {
                    Slot::Key => table.key = name,
                    Slot::Field(place) => table.fields[place].name = name,
                    Slot::Status | Slot::Tags => return Err(is_built_in(column)),
                }
            }
            TableEdit::DeleteField { column } => match table.known_slot(column)? {
                Slot::Field(place) => table.fields[place].deleted = true,
                _ => return Err(is_built_in(column)),
            },
            TableEdit::RestoreField { place } => {
                let known = table.clone();
                for field in table.fields.get_mut(*place).into_iter().filter(|field| field.deleted) {
                    field.name = unused_name(&field.name, |name| known.slot(name).is_some());
                    field.deleted = false;
                }
            }
        }
        if !table.deleted {
            table.claim_name(db)?;
        }
        table.save(db)
    }
}

fn require_free(table: &RecordTable, name: &str, except: Option<Slot>) -> Result<()> {
    match table.slot(name).filter(|slot| Some(*slot) != except) {
        Some(_) => Err(Error::Refused(format!("There is a column called \"{}\" already.", name.trim()))),
        None => Ok(()),
    }
}

fn is_built_in(column: &str) -> Error {
    Error::Refused(format!("Every record has its {column}, so that column stays as it is."))
}

impl RecordTable {
    /// Removes the table for good, with its records and their history.
    pub(crate) fn erase(&self, db: &Connection) -> Result<()> {
        let own = "FROM record_changes WHERE record IN (SELECT id FROM records WHERE record_table = ?1)";
        let statements = [
            // An action is never about more than one table.
            &format!("DELETE FROM record_actions WHERE id IN (SELECT action {own})"),
            &format!("DELETE {own}"),
            "DELETE FROM records WHERE record_table = ?1",
            "DELETE FROM record_names WHERE record_table = ?1",
            "DELETE FROM record_tables WHERE id = ?1",
        ];
        Ok(statements.into_iter().try_for_each(|statement| db.execute(statement, params![self.id]).map(drop))?)
    }
}
