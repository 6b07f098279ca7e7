//! Waiting for a person.
//!
//! All that one node puts to people in one run is a request, which has an ask for each row and step. An ask is open,
//! then decided, which can be undone, and then released, which cannot. A node hears only of what is released.

mod asks;
mod listing;
mod release;
mod review;

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use indexmap::IndexMap;
use jiff::SignedDuration;
use rowmill_table::RowId;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use listing::InboxEntry;
pub use review::{AskView, Undo};

use crate::store::sql::row_id;

row_id!(RequestId);

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for RequestId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<RequestId, ParseIntError> {
        text.parse().map(RequestId)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RequestKind {
    Approval,
    Question,
}

/// What the asks of a request have in common.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct RequestForm {
    pub kind: RequestKind,
    /// What the canvas calls the node.
    pub title: String,
    pub instructions: String,
    pub columns: Vec<String>,
    /// Those of `columns` that a person may change.
    pub editable: Vec<String>,
}

/// What a person is shown about one row.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Shown {
    /// One for each of the form's columns.
    pub cells: Vec<String>,
    /// Empty in an approval.
    pub question: String,
    /// Answers to pick from. The person may also write another.
    pub choices: Vec<String>,
}

/// A question about one row.
#[derive(Debug, Clone)]
pub(crate) struct Query {
    /// Tells one row's questions apart.
    pub step: u32,
    pub text: String,
    pub choices: Vec<String>,
    /// How long it waits, from when it is first put.
    pub patience: SignedDuration,
}

#[derive(Debug, Clone)]
pub(crate) struct Ask {
    pub row: RowId,
    pub step: u32,
    pub shown: Shown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    Approved,
    Rejected,
    Answered,
    TimedOut,
}

/// What a person made of an ask.
#[derive(Debug, Clone)]
pub(crate) struct Reply {
    pub decision: Decision,
    pub answer: String,
    /// The new text of each cell that was changed, by column.
    pub edits: IndexMap<String, String>,
}

/// What a node learns when it asks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Heard<T> {
    Answered(T),
    Expired,
    /// The node is to leave the row not run, and finish. It is run again once there is news.
    Waiting,
    /// Only a real run puts anything to a person.
    Unasked,
}

impl<T> Heard<T> {
    pub fn map<U>(self, read: impl FnOnce(T) -> U) -> Heard<U> {
        match self {
            Heard::Answered(reply) => Heard::Answered(read(reply)),
            Heard::Expired => Heard::Expired,
            Heard::Waiting => Heard::Waiting,
            Heard::Unasked => Heard::Unasked,
        }
    }
}
