//! What an agent did about a row, entry by entry. The same entries are shown to the user, and replayed after a halt.

use jiff::Timestamp;
use rowmill_llm::Usd;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{AttemptId, Key, Reader};
use crate::Result;
use crate::run::RunId;
use crate::store::sql::{self, Json, RowExt};

/// Which entry of which trace.
#[derive(Debug, Clone, Copy)]
pub struct TracePlace {
    pub run: RunId,
    /// Of the node, the row and what it is told of it. That outlasts a change of model between two legs of a run.
    pub work: Key,
    /// Of the row's request, by which the editor finds it, also for an identical row.
    pub request: Key,
    pub number: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TraceEntry {
    /// `node` has the nodes that called its workflow before it, and `row` counts from 0.
    Opening {
        node: String,
        row: usize,
        prompt: String,
    },
    Turn(Turn),
    Call(ToolUse),
    /// How the work ended, in words.
    Closing(String),
}

/// One step of a model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    pub role: String,
    /// What the prompt ended with.
    pub cue: Option<String>,
    pub answer: Result<Value, String>,
    pub model: Option<String>,
    pub last_attempt: Option<AttemptId>,
    pub expense: Expense,
    pub is_reused: bool,
}

/// What a step or a tool took. For a reused answer, that is its tokens and cost when it was first bought.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Expense {
    pub elapsed_ms: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Null when unknown.
    pub cost_usd: Option<Usd>,
}

impl Expense {
    pub(crate) const NOTHING: Expense =
        Expense { elapsed_ms: 0, input_tokens: 0, output_tokens: 0, cost_usd: Some(Usd::ZERO) };
}

impl std::iter::Sum for Expense {
    fn sum<I: Iterator<Item = Expense>>(all: I) -> Expense {
        all.fold(Expense::NOTHING, |a, b| Expense {
            elapsed_ms: a.elapsed_ms + b.elapsed_ms,
            input_tokens: a.input_tokens + b.input_tokens,
            output_tokens: a.output_tokens + b.output_tokens,
            cost_usd: a.cost_usd.zip(b.cost_usd).map(|(a, b)| a + b),
        })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolUse {
    pub tool: String,
    pub arguments: Value,
    pub state: ToolState,
    /// What the model was told.
    pub result: String,
    /// What it changed, or in a test would have.
    pub action: Option<String>,
    #[ts(type = "string")]
    pub began_at: Timestamp,
    pub expense: Expense,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolState {
    Done,
    /// In a test, which applies no action.
    Listed,
    /// It is outside what was granted, and was never tried.
    Refused,
    Failed,
    WithAPerson,
    /// For a batch, inside a workflow that it runs.
    Waiting,
    Expired,
    /// It may or may not have taken effect.
    Unknown,
}

pub(super) fn write(
    db: &Connection,
    TracePlace { run, work, request, number }: &TracePlace,
    entry: &TraceEntry,
) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT OR REPLACE INTO traces VALUES (NULL, ?, ?, ?, ?, ?)")?
        .execute(params![run, work.0, number, (*number == 0).then_some(request.0), Json(entry)])
        .map(drop)
}

impl Reader {
    pub fn trace_of(&self, run: RunId, work: Key) -> Result<Vec<TraceEntry>> {
        let query = "SELECT entry FROM traces WHERE work = ? AND run = ? ORDER BY number";
        Ok(sql::all(&self.db, query, params![work.0, run], |row| row.json(0))?)
    }

    /// The work on this request: in `run`, or else the latest.
    pub fn work_on(&self, request: Key, run: Option<RunId>) -> Result<Option<(RunId, Key)>> {
        let query =
            "SELECT run, work FROM traces WHERE request = ?1 AND (?2 IS NULL OR run = ?2) ORDER BY id DESC LIMIT 1";
        Ok(self.db.query_row(query, params![request.0, run], |row| Ok((row.get(0)?, Key(row.get(1)?)))).optional()?)
    }

    /// The keys of a run's traces, by node and row. `row` keeps to one row of each node.
    pub fn traced_by(&self, run: RunId, row: Option<usize>) -> Result<Vec<Key>> {
        let query =
            "SELECT work FROM traces WHERE run = ?1 AND number = 0 AND (?2 IS NULL OR entry ->> '$.opening.row' = ?2)
                     ORDER BY entry ->> '$.opening.node', entry ->> '$.opening.row'";
        Ok(sql::all(&self.db, query, params![run, row], |row| row.get(0).map(Key))?)
    }
}
