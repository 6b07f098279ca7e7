//! Records: the user's own lasting tables, in which each row has a key, a status, tags and fields.
//!
//! Every write goes through a `Clerk`, which logs each changed part with the value before it. History, undo and the
//! snapshots that tables are read from all follow from that log.

mod action;
mod clerk;
mod layout;
mod query;
mod record;
mod snapshot;

pub(crate) use action::{Acted, Action};
pub use clerk::Actor;
pub(crate) use clerk::{Author, Clerk, Place};
pub use layout::{RecordField, RecordTable, RecordTableId};
pub(crate) use query::Query;
pub(crate) use snapshot::Snapshots;

/// The columns that every table of records has, after its key.
pub(crate) const STATUS: &str = "status";
pub(crate) const TAGS: &str = "tags";
/// What the key is called where nothing says otherwise.
pub(crate) const DEFAULT_KEY: &str = "id";
