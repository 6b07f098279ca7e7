//! `rowmill records`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{Engine, Error, Imported, RecordEdit, RecordImport, RecordQuery, RecordTable, Result, TableEdit};

use crate::arguments::pair;
use crate::{print, undo};

#[derive(Subcommand)]
pub enum Action {
    /// List the tables
    List,
    /// Print a table's records, as CSV
    Show(Selection),
    /// Save a table's records to a file, in the format that its ending names
    Export {
        #[command(flatten)]
        selection: Selection,
        file: PathBuf,
    },
    /// Add or update a record for each row of a file. A table that is not there is made
    Import {
        table: String,
        file: PathBuf,
        /// The column that tells the records apart [default: the table's key, or in a new table a number for each]
        #[arg(long, value_name = "COLUMN")]
        key: Option<String>,
        /// The sheet of a workbook
        #[arg(long)]
        sheet: Option<String>,
    },
    /// Change one record
    Set {
        table: String,
        key: String,
        /// Such as status=won or phone=0123
        #[arg(value_name = "COLUMN=TEXT", value_parser = pair::<String>)]
        cells: Vec<(String, String)>,
        #[arg(long, value_name = "TAG")]
        add_tag: Vec<String>,
        #[arg(long, value_name = "TAG")]
        remove_tag: Vec<String>,
        /// Make the record, and any table or field, that is not there
        #[arg(long)]
        new: bool,
    },
    /// List the changes to a record, and who made each
    History { table: String, key: String },
    /// Give a table another name. Workflows still find it by the old one
    Rename { table: String, name: String },
    /// Delete these records or, with no key, the table. Either can be restored
    Delete { table: String, keys: Vec<String> },
    /// Bring back these deleted records or, with no key, a deleted table
    Restore { table: String, keys: Vec<String> },
}

#[derive(Args)]
pub struct Selection {
    table: String,
    /// Only the record with this key
    #[arg(long)]
    key: Option<String>,
    /// Only records that have one of these statuses
    #[arg(long)]
    status: Vec<String>,
    /// Only records that have all of these tags
    #[arg(long)]
    tag: Vec<String>,
    /// Only records that hold this text in this column
    #[arg(long = "where", value_name = "COLUMN=TEXT", value_parser = pair::<String>)]
    fields: Vec<(String, String)>,
    /// Only records that hold this text anywhere
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

pub fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<()> {
    let find = |Selection { table, key, status, tag, fields, search }| {
        engine.find_records(
            &table,
            &RecordQuery { key, statuses: status, tags: tag, fields, search, ..RecordQuery::default() },
        )
    };
    let rows = |table: &str, keys: &[String]| -> Result<_> {
        keys.iter().map(|key| engine.record_with_key(table, key)).collect()
    };
    match action.unwrap_or(Action::List) {
        Action::List if json => print::json(&engine.record_tables()?),
        Action::List => print::aligned(["TABLE", "RECORDS", "KEY", "FIELDS"], engine.record_tables()?.iter().map(line)),
        Action::Show(selection) => print::table(&find(selection)?, json),
        Action::Export { selection, file } => {
            let path = std::path::absolute(&file).unwrap_or(file);
            print::message(engine.save_table(&find(selection)?, &path)?);
        }
        Action::Import { table, file, key, sheet } => {
            report(&engine.import_records(RecordImport { path: file, sheet, table, key })?, json);
        }
        Action::Set { table, key, cells, add_tag, remove_tag, new } => {
            report(&engine.set_record((&table, &key), &cells, [&add_tag, &remove_tag], new)?, json);
        }
        Action::History { table, key } => {
            let history = engine.record_detail(&table, engine.record_with_key(&table, &key)?)?.history;
            if json { print::json(&history) } else { undo::print_changes(&history) }
        }
        Action::Rename { table, name } => {
            engine.edit_record_table(engine.record_table(&table)?.id, &TableEdit::Rename { name })?;
        }
        Action::Delete { table, keys } if keys.is_empty() => {
            let table = engine.record_table(&table)?;
            engine.edit_record_table(table.id, &TableEdit::Delete)?;
            let records = counted(table.records, "record");
            print::message(format!("Deleted {}, with {records}. rowmill records restore brings it back.", table.name));
        }
        Action::Restore { table, keys } if keys.is_empty() => {
            let mut deleted = engine.record_tables()?.into_iter().filter(|other| other.deleted);
            let found = deleted.rfind(|other| other.name.to_lowercase() == table.to_lowercase());
            let found = found.ok_or_else(|| Error::Refused(format!("No deleted table is called \"{table}\".")))?;
            engine.edit_record_table(found.id, &TableEdit::Restore)?;
        }
        Action::Delete { table, keys } => {
            engine.edit_records(&table, &RecordEdit::Delete { rows: rows(&table, &keys)? })?;
        }
        Action::Restore { table, keys } => {
            engine.edit_records(&table, &RecordEdit::Restore { rows: rows(&table, &keys)? })?;
        }
    }
    Ok(())
}

fn line(table: &RecordTable) -> [String; 4] {
    let fields = table.fields.iter().filter(|field| !field.deleted).map(|field| field.name.as_str());
    let name = if table.deleted { format!("{} (deleted)", table.name) } else { table.name.clone() };
    [name, thousands(table.records), table.key.clone(), Vec::from_iter(fields).join(", ")]
}

fn report(imported: &Imported, json: bool) {
    let [created, updated, unchanged] = [imported.created, imported.updated, imported.unchanged].map(thousands);
    imported.notes.iter().for_each(print::message);
    print::message(format!("{created} created, {updated} updated, {unchanged} unchanged."));
    if json {
        print::json(imported);
    }
}
