//! What a tool is given, and what it gives back.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use rowmill_table::{RowId, Table, counted};
use serde_json::Value;

use super::crew::Crew;
use crate::ai::Estimate;
use crate::ai::survey::Job;
use crate::journal::Expense;
use crate::kind::Inputs;
use crate::run::{Context, Errand, Halt, Reuse, Unanswered};

const MAX_ROWS_SHOWN: usize = 50;

#[async_trait]
pub trait Tool: Send + Sync {
    /// `arguments` fit the tool's schema. After a crash it may be called again with the same visit, and must then not
    /// repeat what it has changed.
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback>;

    /// What it would buy, were it called once for each of these rows. None where it asks no model of its own.
    async fn quote(&self, _cx: &Context, _inputs: &Inputs) -> Option<Estimate> {
        None
    }
}

/// What a tool is called for.
pub struct Visit<'a> {
    pub cx: &'a Context,
    /// The node's inputs, with only the row that is being worked on and no label.
    pub inputs: &'a Inputs,
    pub row: RowId,
    /// Which of the row's entries it is. A replay gives it the same number.
    pub number: u32,
    /// When it was first made, where the run has waited since.
    pub since: Timestamp,
    pub time_left: Duration,
    pub(super) crew: &'a Crew<'a>,
    pub(super) job: &'a Job,
}

impl Visit<'_> {
    pub fn rows(&self) -> Table {
        self.inputs.main()
    }

    pub fn errand(&self) -> Errand {
        Errand { row: self.id(), step: 0, is_due: true, reuse: Reuse::Never }
    }

    /// Stands for this call among all of the node's.
    pub fn id(&self) -> RowId {
        self.row.derive(self.number.into())
    }
}

pub struct Done {
    /// What the model is told. An action says the same in a test, so that a run can reuse the steps after it.
    pub result: String,
    /// What it changed, or in a test would have, such as `add the tag "vip" to ada in contacts`.
    pub action: Option<String>,
    pub expense: Expense,
}

impl Done {
    pub fn found(result: impl ToString) -> Done {
        Done { result: result.to_string(), action: None, expense: Expense::NOTHING }
    }

    pub fn acted(action: String) -> Done {
        Done { action: Some(action), ..Done::found("Done.") }
    }
}

/// Why a tool gave no result.
pub enum Setback {
    /// The call is outside what was granted. The model is told, as it is of `Failed`, and goes on.
    Refused(String),
    Failed(String),
    /// It would change something, and this is a test.
    NotInATest(String),
    /// The row is left not run, and the call is made again once the person has answered.
    WithAPerson,
    Expired(String),
    Unknown(String),
    Halted(Halt),
}

impl From<String> for Setback {
    fn from(reason: String) -> Setback {
        Setback::Failed(reason)
    }
}

impl From<Halt> for Setback {
    fn from(halt: Halt) -> Setback {
        match halt {
            // What the model asked for must not be able to fail the other rows.
            Halt::Failed(reason) => Setback::Failed(reason),
            halt => Setback::Halted(halt),
        }
    }
}

impl From<crate::Error> for Setback {
    fn from(error: crate::Error) -> Setback {
        Halt::from(error).into()
    }
}

impl Setback {
    /// `call` says what a test has left undone.
    pub fn of(unanswered: Unanswered, call: impl Into<String>) -> Setback {
        match unanswered {
            Unanswered::Failed(reason) => Setback::Failed(reason),
            Unanswered::Unknown(reason) => Setback::Unknown(reason),
            Unanswered::Pending | Unanswered::NotRun => Setback::NotInATest(call.into()),
            Unanswered::Halted(halt) => halt.into(),
        }
    }
}

/// The first rows of `table` as a JSON list, with a word on any that are left out. A row that failed or was not run
/// must not pass for a result.
pub fn rows_for_a_model(table: &Table) -> Result<String, String> {
    if let Some(status) = table.statuses().iter().find(|status| !status.is_ok()) {
        return Err(status.failure().map_or("A row was not run.".to_owned(), |failure| failure.reason.clone()));
    }
    let mut json = String::from("[");
    for row in 0..table.len().min(MAX_ROWS_SHOWN) {
        json.push_str(if row > 0 { "," } else { "" });
        table.write_row_json(row, &mut json);
    }
    let rest = (table.len() > MAX_ROWS_SHOWN)
        .then(|| format!("\nThese are the first {MAX_ROWS_SHOWN} of {}.", counted(table.len(), "row")));
    let lack = table.incompleteness().map(|how| format!("\nIt is incomplete: {how}."));
    Ok(json + "]" + &rest.unwrap_or_default() + &lack.unwrap_or_default())
}
