//! The journal: the one mechanism behind reuse, resume, cost and history.
//!
//! Each attempt is recorded, and its worst-case cost reserved, before it is sent. It is settled as its
//! reply arrives. A request's last attempt is followed by a verdict, which later runs find by key.

mod batches;
mod effects;
mod ledger;
mod reader;
mod records;
mod share;
mod trace;
mod writer;

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use rowmill_llm::{Usage, Usd};
use rowmill_table::RowId;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use batches::{Batch, BatchCall, BatchHead, Batches, Order};
pub(crate) use effects::{Effect, Place, Standing};
pub(crate) use ledger::{Limit, Limits, Shortfall};
pub use reader::AttemptView;
pub(crate) use reader::Reader;
pub(crate) use share::Share;
pub use trace::{Expense, ToolState, ToolUse};
pub(crate) use trace::{TraceEntry, TracePlace, Turn};
pub(crate) use writer::Journal;

use crate::run::RunId;
use crate::store::sql::row_id;
use crate::workflow::NodeId;

row_id!(AttemptId);

impl AttemptId {
    /// The attempt for another row of the call whose first this is.
    pub(crate) fn of_share(self, share: Share) -> AttemptId {
        AttemptId(self.0 + share.position as i64)
    }
}

/// A hash of a logical request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(pub [u8; 16]);

impl Key {
    pub fn of(value: &impl Serialize) -> Key {
        let json = serde_json::to_vec(value).expect("plain data always encodes");
        Key(*blake3::hash(&json).as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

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
    pub seats: Vec<Seat>,
    pub purpose: Purpose,
    pub reserved: Usd,
    /// Set where there are several seats, since which rows went together cannot be worked out later.
    pub pack: Option<PackText>,
    pub is_batched: bool,
}

/// One of the rows that a call is about.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    pub row_id: RowId,
    pub row_index: usize,
    /// The attempt before this one at the same request.
    pub previous: Option<AttemptId>,
}

/// A call about several rows, as it was sent.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PackText {
    pub system: Option<String>,
    pub prompt: String,
}

/// A call that is in the journal, and is yet to be settled.
#[derive(Debug, Clone)]
pub(crate) struct Booking {
    /// The attempt for its first row.
    pub first: AttemptId,
    pub rows: usize,
    pub account: Account,
    pub reserved: Usd,
    pub is_batched: bool,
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

impl Charge {
    pub fn known(self) -> Usd {
        if let Charge::Known(cost) = self { cost } else { Usd::ZERO }
    }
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
    /// Where it was answered in a pack, our own count of its share of that call's input tokens.
    pub share_size: Option<u64>,
}

impl Verdict {
    /// Of a request that has had no attempt yet.
    pub fn open(run: RunId) -> Verdict {
        let (last_attempt, served_model, usage, cost, share_size) = Default::default();
        Verdict { run, last_attempt, answer: Err(String::new()), served_model, usage, cost, share_size }
    }
}
