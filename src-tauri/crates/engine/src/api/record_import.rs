//! Bringing rows from outside into a table of records.

use std::path::{Path, PathBuf};

use rowmill_table::read::{self, Loaded, Options};
use rowmill_table::{Cell, Cells, Column, Table, find_name, thousands, unused_name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Engine;
use crate::kind::plain::column;
use crate::records::{
    ActionId, Author, Clerk, DEFAULT_KEY, RecordTable, RecordTableId, STATUS, Saved, TAGS, Upsert, Which, faulty_keys,
    record_column,
};
use crate::{Error, Result};

/// An import is one transaction, for which everything else that writes has to wait.
const MAX_ROWS: usize = 2_000_000;

/// What a file holds. `keys` are the columns in which every row has a value of its own.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ImportSource {
    pub rows: usize,
    pub columns: Vec<String>,
    pub keys: Vec<String>,
    pub sheets: Vec<String>,
    pub notes: Vec<String>,
}

/// Without `key`, the column that is called as the table's key is. In a new table, the rows are then numbered.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct RecordImport {
    pub path: PathBuf,
    pub sheet: Option<String>,
    pub table: String,
    pub key: Option<String>,
}

/// `edit` undoes it, and is null where nothing changed.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Imported {
    pub table: RecordTableId,
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub edit: Option<ActionId>,
    pub notes: Vec<String>,
}

fn load(path: &Path, sheet: Option<String>) -> Result<Loaded> {
    let refusal = |cause| Error::Refused(format!("{} cannot be imported: {cause}.", path.display()));
    let loaded = read::from_path(path, "", &Options { sheet, ..Options::default() });
    match loaded.map_err(|error| refusal(error.to_string()))? {
        loaded if loaded.table.len() <= MAX_ROWS => Ok(loaded),
        _ => Err(refusal(format!("it has more than the limit of {} rows", thousands(MAX_ROWS)))),
    }
}

fn numbers_for(rows: &Table) -> Column {
    let (name, mut cells) = (unused_name(DEFAULT_KEY, |name| rows.column(name).is_some()), Cells::default());
    (1..=rows.len()).for_each(|number| cells.push(Cell::Text(&number.to_string())));
    record_column(&name, cells)
}

impl Engine {
    pub fn import_source(&self, path: &Path, sheet: Option<String>) -> Result<ImportSource> {
        let Loaded { table, sheets, notes, .. } = load(path, sheet)?;
        let is_key = |column: &&Column| {
            find_name([STATUS, TAGS].into_iter(), column.name()).is_none()
                && faulty_keys(column, 0..table.len()).next().is_none()
        };
        let keys = table.columns().iter().filter(is_key).map(|column| column.name().to_owned()).collect();
        Ok(ImportSource { rows: table.len(), columns: table.names().map(str::to_owned).collect(), keys, sheets, notes })
    }

    /// Adds and updates a record for every row, or for none. A table that is not there is made.
    pub fn import_records(&self, RecordImport { path, sheet, table, key }: RecordImport) -> Result<Imported> {
        let Loaded { table: rows, notes, .. } = load(&path, sheet)?;
        let known = RecordTable::find(&self.store().db(), &table)?;
        let key = match key.or(known.map(|known| known.key)) {
            Some(name) => {
                column(&rows, &name).map_err(|cause| Error::Refused(format!("For the key: {cause}")))?.clone()
            }
            None => numbers_for(&rows),
        };
        let columns = rows.columns().iter().filter(|column| column.name() != key.name()).cloned().collect();
        let upsert = Upsert { which: Which::All, key, columns, add_tags: None, remove_tags: None };
        let at_row =
            |row: usize, cause| format!("Nothing was imported, because of row {}. {cause}", thousands(row + 1));
        Ok(Imported { notes, ..self.upsert(&table, &upsert, rows.len(), at_row)? })
    }

    /// Changes one record. Only with `may_add` are a table, a record or a field made that are not there.
    pub fn set_record(
        &self,
        (table, key): (&str, &str),
        cells: &[(String, String)],
        [add_tags, remove_tags]: [&[String]; 2],
        may_add: bool,
    ) -> Result<Imported> {
        if !may_add {
            let known = self.record_table(table)?;
            cells.iter().try_for_each(|(name, _)| known.known_slot(name).map(drop))?;
            Clerk::new(&self.store().db(), &Author::USER, known.clone(), true).find(key)?.ok_or(known.lacks(key))?;
        }
        let single = |name: &str, text: &str| record_column(name, Cells::from_iter([Cell::Text(text)]));
        let upsert = Upsert {
            which: Which::All,
            key: single(DEFAULT_KEY, key),
            columns: cells.iter().map(|(name, text)| single(name, text)).collect(),
            add_tags: Some(single(TAGS, &add_tags.join(";"))),
            remove_tags: Some(single(TAGS, &remove_tags.join(";"))),
        };
        self.upsert(table, &upsert, 1, |_, cause| cause)
    }

    fn upsert(&self, table: &str, upsert: &Upsert, rows: usize, word: fn(usize, String) -> String) -> Result<Imported> {
        if let Some((row, cause)) = faulty_keys(&upsert.key, 0..rows).next() {
            return Err(Error::Refused(word(row, cause)));
        }
        self.write_records(|db| {
            let mut clerk = Clerk::making(db, &Author::USER, table, upsert.key.name(), false)?;
            let (table, slots) = (clerk.table.id, upsert.slots(&mut clerk.table)?);
            let (mut created, mut updated, mut unchanged) = (0, 0, 0);
            for row in 0..rows {
                match Error::as_refusal(upsert.save(&mut clerk, &slots, row, None))? {
                    Ok(Saved::Created) => created += 1,
                    Ok(Saved::Updated) => updated += 1,
                    Ok(Saved::Unchanged | Saved::Skipped) => unchanged += 1,
                    Err(cause) => return Err(Error::Refused(word(row, cause))),
                }
            }
            Ok(Imported { table, created, updated, unchanged, edit: clerk.finish()?, notes: Vec::new() })
        })
    }
}
