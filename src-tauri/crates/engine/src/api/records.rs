//! Tables of records: reading them, editing them by hand, their history, and undo.

use rowmill_table::{RowId, Table};
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::records::{
    self, ActionId, Author, Clerk, Deed, Query, RecordChange, RecordEdit, RecordId, RecordTable, RecordTableId,
    RunChanges, TableEdit, Undone,
};
use crate::run::RunId;
use crate::{Error, Result};

/// Bulk writes touch their indexes all over.
const CACHE_KIB: i64 = 128 * 1024;
const LABELS_OFFERED: usize = 200;

/// `cells` are whole, in the order of the table's columns. `history` has the latest changes, the oldest first.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RecordDetail {
    pub cells: Vec<String>,
    pub history: Vec<RecordChange>,
}

/// The statuses and the tags that a table's records have.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RecordLabels {
    pub statuses: Vec<String>,
    pub tags: Vec<String>,
}

impl Engine {
    /// Deleted ones too, by name.
    pub fn record_tables(&self) -> Result<Vec<RecordTable>> {
        RecordTable::all(&self.store().db())
    }

    pub fn record_table(&self, name: &str) -> Result<RecordTable> {
        RecordTable::named(&self.store().db(), name)
    }

    /// `key` is what the key's column is to be called.
    pub fn create_record_table(&self, name: &str, key: &str) -> Result<RecordTable> {
        self.write_records(|db| RecordTable::draft(name, key)?.insert(db))
    }

    pub fn edit_record_table(&self, id: RecordTableId, edit: &TableEdit) -> Result<()> {
        self.write_records(|db| edit.apply(db, RecordTable::get(db, id)?))
    }

    /// Removes a deleted table for good.
    pub fn erase_record_table(&self, id: RecordTableId) -> Result<()> {
        self.write_records(|db| match RecordTable::get(db, id)? {
            table if table.deleted => table.erase(db),
            table => Err(Error::Refused(format!("Delete {} before you erase it.", table.name))),
        })?;
        self.store().compact()
    }

    /// The columns are the key, the status, the tags and the fields.
    pub fn find_records(&self, table: &str, query: &Query) -> Result<Table> {
        self.store().find_records(table, query)
    }

    /// The row of the record that has this key or, where there is none, of the latest that had it and was deleted.
    pub fn record_with_key(&self, table: &str, key: &str) -> Result<RowId> {
        let db = self.store().db();
        RecordTable::named(&db, table)?.record_with_key(&db, key).map(RecordId::row)
    }

    pub fn record_detail(&self, table: &str, row: RowId) -> Result<RecordDetail> {
        let db = self.store().db();
        let table = RecordTable::named(&db, table)?;
        let record = table.record(&db, row.into())?;
        Ok(RecordDetail {
            cells: table.columns().map(|(_, slot)| record.text(slot)).collect(),
            history: records::changes(&db, "c.record = ? ORDER BY c.id DESC", [RecordId::from(row)])?,
        })
    }

    /// The first of each, in alphabetical order, to offer as choices.
    pub fn record_labels(&self, table: &str) -> Result<RecordLabels> {
        let mut labels = [self.store().statuses_in_use(table)?, self.store().tags_in_use(table)?];
        labels.iter_mut().for_each(|labels| labels.truncate(LABELS_OFFERED));
        let [statuses, tags] = labels;
        Ok(RecordLabels { statuses, tags })
    }

    /// Makes all of the edit or none. Gives what undoes it, unless it changed nothing.
    pub fn edit_records(&self, table: &str, edit: &RecordEdit) -> Result<Option<ActionId>> {
        self.write_records(|db| {
            let mut clerk = Clerk::new(db, &Author::USER, RecordTable::named(db, table)?, false);
            edit.apply(&mut clerk)?;
            clerk.finish()
        })
    }

    pub fn undo_edit(&self, edit: ActionId) -> Result<Undone> {
        self.write_records(|db| Deed::Edit(edit).undo(db))
    }

    pub fn run_changes(&self, run: RunId) -> Result<RunChanges> {
        Deed::Run(run).changes(&self.store().connect()?)
    }

    /// Takes back what the run did to records. Resuming it does not do those things again.
    pub fn undo_run(&self, run: RunId) -> Result<Undone> {
        // A run's changes outlive the run itself, where old runs are let go.
        if self.run_changes(run)?.total == 0 {
            self.store().run(run)?;
        }
        let _lock = self.store().lock_run(run).map_err(|error| match error {
            Error::Refused(_) => Error::Refused(format!("Run {run} is under way. Stop it, and then undo it.")),
            other => other,
        })?;
        self.write_records(|db| Deed::Run(run).undo(db))
    }

    /// Does `work` in one transaction.
    pub(super) fn write_records<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = self.store().connect()?;
        db.pragma_update(None, "cache_size", -CACHE_KIB)?;
        let transaction = db.transaction()?;
        let done = work(&transaction)?;
        transaction.commit()?;
        Ok(done)
    }
}
