//! Records as a `Table`. The last few are kept, and brought up to date from the log.

use parking_lot::Mutex;
use rowmill_table::{Cell, Cells, Column, Heading, RowId, Table};
use rusqlite::{Connection, Params, params};

use super::layout::Slot;
use super::record::{COLUMNS, Record, RecordId, folded_key};
use super::{Query, RecordTable};
use crate::store::{Store, sql};
use crate::{Error, Result};

const SNAPSHOTS_KEPT: usize = 4;

/// The records of a table, or its deleted ones, in the order of their ids, which are also the rows' ids.
struct Snapshot {
    head: RecordTable,
    deleted: bool,
    last_change: i64,
    rows: Table,
}

/// The lock is held while reading, so that requests which overlap read a large table once.
#[derive(Default)]
pub struct Snapshots(Mutex<Vec<Snapshot>>);

/// The records that meet `condition`.
fn load(db: &Connection, head: &RecordTable, condition: &str, params: impl Params) -> Result<Table> {
    let (mut ids, mut columns) = (Vec::new(), Vec::from_iter(head.columns().map(|column| (column, Cells::default()))));
    let mut query = db.prepare_cached(&format!("SELECT {COLUMNS} FROM records WHERE {condition} ORDER BY id"))?;
    for found in query.query_map(params, Record::read)? {
        let (id, record) = found?;
        ids.push(id.row());
        for ((_, slot), cells) in &mut columns {
            match *slot {
                Slot::Key => cells.push(Cell::Text(&record.key)),
                Slot::Status => cells.push(Cell::Text(&record.status)),
                Slot::Tags => cells.push(Cell::Json(&serde_json::json!(record.tags).to_string())),
                Slot::Field(place) => cells.push(Cell::Text(record.field(place))),
            }
        }
    }
    Ok(rows(ids).with_columns(columns.into_iter().map(|((name, _), cells)| column(name, cells))))
}

fn rows(ids: Vec<RowId>) -> Table {
    Table::of_rows("", ids.iter().copied()).with_ids(ids)
}

/// A column of records, whose type follows from its cells as a file's does.
pub fn column(name: &str, cells: Cells) -> Column {
    Column::inferred(Heading { name: name.to_owned(), origin: String::new(), field: name.to_owned() }, cells)
}

impl RecordTable {
    /// Its columns, with no rows.
    pub(crate) fn shape(&self) -> Table {
        rows(Vec::new()).with_columns(self.names().map(|name| column(name, Cells::default())))
    }
}

/// `old` with `fresh` in place of the records that were `touched`. A column that is the same is not copied.
fn merge(old: &Table, touched: &ahash::HashSet<RowId>, fresh: &Table) -> Table {
    let stays = |&row: &usize| !touched.contains(&old.ids()[row]);
    let mut sources = Vec::from_iter((0..old.len()).filter(stays).map(|row| (old.ids()[row], false, row)));
    sources.extend((0..fresh.len()).map(|row| (fresh.ids()[row], true, row)));
    sources.sort_by_key(|(id, ..)| id.0);
    let ids = Vec::from_iter(sources.iter().map(|(id, ..)| *id));
    let has_same_rows = ids == old.ids();
    let replaced = Vec::from_iter(sources.iter().enumerate().filter(|(_, (_, is_fresh, _))| *is_fresh));
    let merged = |(old, fresh): (&Column, &Column)| {
        if has_same_rows && replaced.iter().all(|(was, (.., row))| old.cell(*was) == fresh.cell(*row)) {
            return old.clone();
        }
        let cells = sources.iter().map(|&(_, is_fresh, row)| if is_fresh { fresh.cell(row) } else { old.cell(row) });
        column(old.name(), cells.collect())
    };
    let table = if has_same_rows { old.clone() } else { rows(ids) };
    table.with_columns(old.columns().iter().zip(fresh.columns()).map(merged))
}

impl Snapshot {
    fn take(db: &Connection, name: &str, deleted: bool, old: Option<Snapshot>) -> Result<Snapshot> {
        let head = RecordTable::named(db, name)?;
        let last_change = db.query_one("SELECT coalesce(max(id), 0) FROM record_changes", [], |row| row.get(0))?;
        let is_near = |old: &Snapshot| {
            old.head.id == head.id
                && old.head.columns().eq(head.columns())
                && last_change - old.last_change <= old.rows.len() as i64
        };
        let rows = match old.filter(is_near) {
            None => load(db, &head, "record_table = ? AND deleted = ?", params![head.id, deleted])?,
            Some(old) => {
                let since = "SELECT record FROM record_changes WHERE id > ?";
                let touched = sql::all(db, since, [old.last_change], |row| row.get(0).map(RecordId::row))?;
                let condition = format!("id IN ({since}) AND +record_table = ? AND deleted = ?");
                let fresh = load(db, &head, &condition, params![old.last_change, head.id, deleted])?;
                merge(&old.rows, &touched.into_iter().collect(), &fresh)
            }
        };
        Ok(Snapshot { head, deleted, last_change, rows })
    }
}

impl Store {
    /// The table's records, or its deleted ones. The columns are the key, the status, the tags and the fields.
    pub fn snapshot(&self, name: &str, deleted: bool) -> Result<Table> {
        let mut kept = self.snapshots.0.lock();
        let head = RecordTable::named(&self.db(), name)?;
        let known = kept.iter().position(|other| other.head.id == head.id && other.deleted == deleted);
        let snapshot = match known.map(|place| kept.remove(place)) {
            Some(snapshot) if snapshot.head.revision == head.revision => snapshot,
            old => {
                let db = self.connect()?;
                db.execute_batch("BEGIN DEFERRED")?;
                Snapshot::take(&db, name, deleted, old)?
            }
        };
        kept.insert(0, snapshot);
        kept.truncate(SNAPSHOTS_KEPT);
        Ok(kept[0].rows.clone())
    }

    pub fn find_records(&self, name: &str, query: &Query) -> Result<Table> {
        let records = match &query.key {
            None => self.snapshot(name, false)?,
            Some(key) => {
                let db = self.db();
                let head = RecordTable::named(&db, name)?;
                load(
                    &db,
                    &head,
                    "record_table = ? AND folded_key = ? AND NOT deleted",
                    params![head.id, folded_key(key)],
                )?
            }
        };
        query.select(&records).map_err(Error::Refused)
    }

    /// Every tag that some record of the table has. A table that is not there has none.
    pub fn tags_in_use(&self, name: &str) -> Result<Vec<String>> {
        self.distinct("value FROM records, json_each(tags) WHERE tags != '[]'", name)
    }

    pub fn statuses_in_use(&self, name: &str) -> Result<Vec<String>> {
        self.distinct("status FROM records WHERE status != ''", name)
    }

    fn distinct(&self, selection: &str, table: &str) -> Result<Vec<String>> {
        let db = self.connect()?;
        let query = format!("SELECT DISTINCT {selection} AND record_table = ? AND deleted = 0 ORDER BY 1");
        Ok(sql::all(&db, &query, [RecordTable::find(&db, table)?.map(|table| table.id)], |row| row.get(0))?)
    }
}
