//! A node's way to records. In a test, a preview or a quote, a change is only worked out.

use rowmill_table::{RowId, Table};
use rusqlite::Connection;
use rusqlite::TransactionBehavior::Deferred;

use super::{Context, Halt};
use crate::background::blocking;
use crate::records::{Acted, Action, Actor, Author, Query};
use crate::workflow::MAIN;
use crate::{Error, Result};

impl Context {
    /// The wanted records as they are now, or why the query cannot be answered.
    pub async fn find_records(&self, table: &str, query: Query) -> Result<Result<Table, String>, Halt> {
        let (store, table) = (self.run.library.store.clone(), table.to_owned());
        Ok(Error::as_refusal(blocking(move || store.find_records(&table, &query)).await)?)
    }

    /// All the records of a table, for a step that is off the threads that drive calls. None where there is no such table.
    pub fn records_now(&self, table: &str) -> Result<Option<Table>> {
        Ok(Error::as_refusal(self.run.library.store.snapshot(table, false))?.ok())
    }

    /// What the node gave before its run was resumed.
    pub fn earlier_rows(&self) -> Result<Option<Table>> {
        self.state().looks_back = true;
        let Some(run) = self.resumes() else { return Ok(None) };
        Ok(self.run.library.store.saved_outputs(run, &self.path().as_str().into())?.swap_remove(MAIN))
    }

    /// Reads the whole table, so it is best asked once for a node.
    pub async fn tags_in_use(&self, table: &str) -> Result<Vec<String>, Halt> {
        let (store, table) = (self.run.library.store.clone(), table.to_owned());
        Ok(blocking(move || store.tags_in_use(&table)).await?)
    }

    /// Takes `action`, or gives the reason why it cannot be taken. Asked for the same action at the same `row` and
    /// `step`, a resumed run changes nothing and gives the same outcome.
    pub async fn act_on_record(
        &self,
        actor: Actor,
        (row, step): (RowId, u32),
        table: &str,
        action: Action,
    ) -> Result<Result<Acted, String>, Halt> {
        let table = table.to_owned();
        self.work_on_records(actor, move |db, author, is_dry| {
            action.take(db, &table, (author, author.place(row, step, &(&table, &action))), is_dry)
        })
        .await
    }

    pub fn changes_records(&self) -> bool {
        self.has_effects()
    }

    /// Has `work` done in the journal's next commit, or else tells it that it is to write nothing.
    pub async fn work_on_records<T: Send + 'static>(
        &self,
        actor: Actor,
        work: impl FnOnce(&Connection, &Author, bool) -> Result<T> + Send + 'static,
    ) -> Result<T, Halt> {
        let author = Author { actor, run: self.run.id.or(self.resumes()), node: Some(self.path()) };
        if self.changes_records() {
            return Ok(self.run.library.journal.transact(move |db| work(db, &author, false)).await?);
        }
        let store = self.run.library.store.clone();
        Ok(blocking(move || work(&*store.db().transaction_with_behavior(Deferred)?, &author, true)).await?)
    }
}
