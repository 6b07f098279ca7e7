//! The journal: the one mechanism behind reuse, resume, cost and history.
//!
//! Each attempt is recorded, and its worst-case cost reserved, before it is sent. It is settled as its
//! reply arrives. A request's last attempt is followed by a verdict, which later runs find by key.

mod effects;
mod ledger;
mod reader;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use rowmill_llm::{Usage, Usd};
use rowmill_table::RowId;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use effects::{Effect, Place, Standing};
pub(crate) use ledger::{Limit, Limits, Shortfall};
pub use reader::AttemptView;
pub(crate) use reader::Reader;
pub(crate) use writer::Journal;

use crate::run::RunId;
use crate::store::sql::row_id;
use crate::workflow::NodeId;

row_id!(AttemptId);

/// A hash of a logical request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub [u8; 16]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    First,
    Retry,
    Repair,
    Fallback,
}

/// What a call's cost is booked under.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Account {
    pub run: RunId,
    pub node: NodeId,
    pub model: Arc<str>,
    pub day: Date,
}

/// A call that is about to be sent.
#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub account: Account,
    pub row_id: RowId,
    pub row_index: usize,
    /// The attempt before this one at the same request.
    pub previous: Option<AttemptId>,
    pub purpose: Purpose,
    pub reserved: Usd,
}

/// What a call came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Charge {
    /// It never reached the provider.
    Unsent,
    Known(Usd),
    /// It was answered, at a price that is not known.
    Unpriced,
    /// It may have arrived, and nothing came back.
    Doubtful,
}

#[derive(Debug, Clone)]
pub(crate) struct Settlement {
    pub charge: Charge,
    pub elapsed: Duration,
    pub served_model: Option<String>,
    pub usage: Option<Usage>,
    pub reply: Option<String>,
    pub error: Option<String>,
}

/// How a request ended, after all its attempts.
#[derive(Debug, Clone)]
pub(crate) struct Verdict {
    pub run: RunId,
    pub last_attempt: Option<AttemptId>,
    /// The validated answer as JSON text, or why there is none. A failure is shown, and never reused.
    pub answer: Result<String, String>,
    pub served_model: Option<String>,
    pub usage: Usage,
    pub cost: Usd,
}
