//! The person's side: what waits, and deciding it.

use indexmap::IndexMap;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use ts_rs::TS;

use super::listing::live_form;
use super::release::{expire, release};
use super::{Decision, RequestForm, RequestId, RequestKind, Shown};
use crate::error::unknown;
use crate::store::Store;
use crate::store::sql::{self, Json, RowExt, Word};
use crate::{Error, Result};

/// Far more than anyone types, and little enough to show at once.
const MOST_BYTES: usize = 1_000_000;
const ASK: &str = "SELECT number, shown, edits, answer, decision, released FROM asks";

/// An ask, as it stands. `edits` holds the new text of each cell that was changed.
#[derive(Debug, Clone, Serialize, TS)]
pub struct AskView {
    pub number: u32,
    #[serde(flatten)]
    pub shown: Shown,
    pub edits: IndexMap<String, String>,
    pub answer: String,
    pub decision: Option<Decision>,
    pub released: bool,
}

fn read_decision(row: &Row, column: usize) -> rusqlite::Result<Option<Decision>> {
    Ok(row.get::<_, Option<Word<Decision>>>(column)?.map(|Word(decision)| decision))
}

fn read_ask(row: &Row) -> rusqlite::Result<AskView> {
    Ok(AskView {
        number: row.get(0)?,
        shown: row.json(1)?,
        edits: row.json(2)?,
        answer: row.get(3)?,
        decision: read_decision(row, 4)?,
        released: row.get(5)?,
    })
}

/// The rows that were just decided, by the decision that they had before.
pub type Undo = Vec<(Option<Decision>, Vec<u32>)>;

/// A request that a person is changing, in one transaction.
pub struct Review<'a> {
    db: &'a Connection,
    id: RequestId,
    form: RequestForm,
    now: Timestamp,
}

impl Store {
    /// Up to `limit` asks, from the one with this `number`.
    pub fn asks(&self, request: RequestId, number: u32, limit: u32) -> Result<Vec<AskView>> {
        let query = format!("{ASK} WHERE request = ? AND number >= ? ORDER BY number LIMIT ?");
        Ok(sql::all(&self.db(), &query, params![request, number, limit], read_ask)?)
    }

    /// The first open ask after the one with this `number`, or else the first of all.
    pub fn next_open(&self, request: RequestId, number: u32) -> Result<Option<u32>> {
        let open = "SELECT min(number) FROM asks WHERE request = ?1 AND decision IS NULL AND released = 0";
        let query = format!("SELECT coalesce(({open} AND number > ?2), ({open}))");
        Ok(self.db().prepare_cached(&query)?.query_one(params![request, number], |row| row.get(0))?)
    }

    /// Makes all of `change` or none.
    pub fn review<T>(&self, id: RequestId, now: Timestamp, change: impl FnOnce(&Review) -> Result<T>) -> Result<T> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let form = live_form(&transaction, id)?;
        expire(&transaction, id, now)?;
        let outcome = change(&Review { db: &transaction, id, form, now })?;
        transaction.commit()?;
        Ok(outcome)
    }
}

impl Review<'_> {
    /// Decides the rows with these numbers, or with None every open one. No decision opens them again.
    pub fn decide(&self, rows: Option<Vec<u32>>, decision: Option<Decision>) -> Result<Undo> {
        self.require(RequestKind::Approval)?;
        if matches!(decision, Some(Decision::Answered | Decision::TimedOut)) {
            return Err(Error::Refused("A row can be approved or rejected.".to_owned()));
        }
        self.touch()?;
        let chosen = match &rows {
            Some(_) => "request = ?1 AND number IN (SELECT value FROM json_each(?2))",
            None => "request = ?1 AND ?2 IS NULL AND decision IS NULL",
        };
        let listed = rows.as_ref().map(Json);
        let query = format!("SELECT number, decision FROM asks WHERE {chosen} AND NOT released");
        let read = |row: &Row| Ok((row.get(0)?, read_decision(row, 1)?));
        let found: IndexMap<u32, _> = sql::all(self.db, &query, params![self.id, listed], read)?.into_iter().collect();
        if let Some(&amiss) = rows.iter().flatten().find(|number| !found.contains_key(*number)) {
            self.changeable(amiss)?;
        }
        let query = format!("UPDATE asks SET decision = ?3 WHERE {chosen}");
        self.db.prepare_cached(&query)?.execute(params![self.id, listed, decision.map(Word)])?;
        let mut undo = IndexMap::<_, Vec<u32>>::new();
        found.into_iter().for_each(|(number, before)| undo.entry(before).or_default().push(number));
        Ok(undo.into_iter().collect())
    }

    pub fn edit(&self, number: u32, column: &str, text: &str) -> Result<()> {
        self.require(RequestKind::Approval)?;
        require_fit(text)?;
        let RequestForm { columns, editable, .. } = &self.form;
        let Some(at) = columns.iter().position(|name| name == column).filter(|&at| editable.contains(&columns[at]))
        else {
            return Err(Error::Refused(unknown("editable column", column, editable.iter().map(String::as_str))));
        };
        let AskView { shown, mut edits, .. } = self.changeable(number)?;
        match shown.cells[at] == text {
            true => edits.shift_remove(column),
            false => edits.insert(column.to_owned(), text.to_owned()),
        };
        let query = "UPDATE asks SET edits = ? WHERE request = ? AND number = ?";
        self.db.execute(query, params![Json(edits), self.id, number])?;
        self.touch()
    }

    /// An answer is released at once, since an agent may have more to ask.
    pub fn answer(&self, number: u32, text: &str) -> Result<()> {
        self.require(RequestKind::Question)?;
        require_fit(text)?;
        if text.trim().is_empty() {
            return Err(Error::Refused("The answer is empty.".to_owned()));
        }
        self.changeable(number)?;
        let query = "UPDATE asks SET decision = 'answered', answer = ? WHERE request = ? AND number = ?";
        self.db.execute(query, params![text, self.id, number])?;
        self.release().map(drop)
    }

    /// Gives how many rows it released.
    pub fn release(&self) -> Result<usize> {
        Ok(release(self.db, self.id)?)
    }

    fn touch(&self) -> Result<()> {
        let query = "UPDATE requests SET decided_at = ? WHERE id = ?";
        Ok(self.db.execute(query, params![self.now.as_millisecond(), self.id]).map(drop)?)
    }

    fn changeable(&self, number: u32) -> Result<AskView> {
        let query = format!("{ASK} WHERE request = ? AND number = ?");
        let refusal = match self.db.prepare_cached(&query)?.query_row(params![self.id, number], read_ask).optional()? {
            Some(ask) if !ask.released => return Ok(ask),
            Some(AskView { decision: Some(Decision::TimedOut), .. }) => format!("Row {number} has timed out."),
            Some(_) => format!("Row {number} has gone on with its run, and can no longer be changed."),
            None => format!("There is no row {number} in request {}.", self.id),
        };
        Err(Error::Refused(refusal))
    }

    fn require(&self, kind: RequestKind) -> Result<()> {
        let wants = match self.form.kind {
            own if own == kind => return Ok(()),
            RequestKind::Approval => "rows to approve or reject, and no question",
            RequestKind::Question => "questions to answer, and no rows to approve or edit",
        };
        Err(Error::Refused(format!("Request {} has {wants}.", self.id)))
    }
}

fn require_fit(text: &str) -> Result<()> {
    if text.len() > MOST_BYTES {
        Err(Error::Refused("The text is longer than the limit of 1 MB.".to_owned()))
    } else {
        Ok(())
    }
}
