//! Reading the log: what was changed, when, and by whom.

use std::collections::HashMap;

use jiff::Timestamp;
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use ts_rs::TS;

use super::record::{Change, Part};
use super::{Actor, RecordTable, RecordTableId};
use crate::Result;
use crate::run::RunId;
use crate::store::sql::{self, RowExt};

/// The most changes that are listed at once.
pub const MAX_LISTED: usize = 500;
const QUOTED_CHARS: usize = 80;

/// Each change `c`, with its action `a` and its record `r`.
pub(super) const LOG: &str =
    "record_changes c JOIN record_actions a ON a.id = c.action JOIN records r ON r.id = c.record";

/// Whether somebody else has since changed the same part or, where `c` made the record, any part of it.
pub(super) const IS_OVERTAKEN: &str = r#"EXISTS (SELECT 1 FROM record_changes l JOIN record_actions la ON la.id = l.action
    WHERE l.record = c.record AND l.id > c.id AND NOT l.void AND c.part IN (l.part, '"made"')
    AND NOT coalesce(la.run = a.run, la.id = a.id))"#;

/// `before` and `after` are whole, and the description quotes their beginnings.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordChange {
    pub id: i64,
    #[ts(type = "string")]
    pub at: Timestamp,
    /// "You", "AI Agent", "Undo", or a node's id.
    pub actor: String,
    pub run: Option<RunId>,
    pub workflow: Option<String>,
    pub table: String,
    pub key: String,
    pub description: String,
    /// Null unless it was the key, the status or a field that changed.
    pub column: Option<String>,
    pub before: String,
    pub after: String,
    pub undone: bool,
    /// Whether an undo would leave it, because of a later change.
    pub edited_since: bool,
}

impl Change {
    fn column<'a>(&self, table: &'a RecordTable) -> Option<&'a str> {
        match self.part {
            Part::Key => Some(&table.key),
            Part::Status => Some(super::STATUS),
            Part::Field(place) => table.fields.get(place).map(|field| field.name.as_str()),
            Part::Made | Part::Deleted | Part::Tag(_) => None,
        }
    }

    fn describe(&self, column: &str) -> String {
        let [before, after] = [&self.before, &self.after].map(|text| match text.char_indices().nth(QUOTED_CHARS) {
            Some((end, _)) => format!("“{}…”", &text[..end]),
            None => format!("“{text}”"),
        });
        match (&self.part, self.before.is_empty(), self.after.is_empty()) {
            (Part::Made, ..) => "Created the record".to_owned(),
            (Part::Deleted, true, _) => "Deleted the record".to_owned(),
            (Part::Deleted, false, _) => "Restored the record".to_owned(),
            (Part::Tag(_), true, _) => format!("Added the tag {after}"),
            (Part::Tag(_), false, _) => format!("Removed the tag {before}"),
            (_, true, _) => format!("Set {column} to {after}"),
            (_, _, true) => format!("Cleared {column}, which was {before}"),
            _ => format!("Changed {column} from {before} to {after}"),
        }
    }
}

/// The first of the changes that a condition on the [`LOG`], with its order, selects.
pub fn changes(db: &Connection, selection: &str, params: impl Params) -> Result<Vec<RecordChange>> {
    let tables: HashMap<RecordTableId, RecordTable> =
        RecordTable::all(db)?.into_iter().map(|table| (table.id, table)).collect();
    let query = format!(
        "SELECT c.part, c.before, c.after, c.id, a.at, a.actor, a.node, a.run, (SELECT name FROM runs WHERE id = a.run),
                r.record_table, r.key, c.void, NOT c.void AND {IS_OVERTAKEN}
         FROM {LOG} WHERE c.id IN (SELECT c.id FROM {LOG} WHERE {selection} LIMIT {MAX_LISTED})"
    );
    let read = |row: &Row| {
        let (change, actor, table) = (Change::read(row)?, row.word(5)?, &tables[&row.get(9)?]);
        let column = change.column(table);
        Ok(RecordChange {
            id: row.get(3)?,
            at: row.time(4)?,
            actor: match actor {
                Actor::User => "You".to_owned(),
                Actor::Agent => "AI Agent".to_owned(),
                Actor::Undo => "Undo".to_owned(),
                Actor::Node => row.get(6)?,
            },
            run: row.get(7)?,
            workflow: row.get(8)?,
            table: table.name.clone(),
            key: row.get(10)?,
            description: change.describe(column.unwrap_or_default()),
            column: column.map(str::to_owned),
            before: change.before,
            after: change.after,
            undone: row.get::<_, bool>(11)? && actor != Actor::Undo,
            edited_since: row.get(12)?,
        })
    };
    let mut changes = sql::all(db, &query, params, read)?;
    changes.sort_by_key(|change| change.id);
    Ok(changes)
}
