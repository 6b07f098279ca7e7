//! Records: the user's own lasting tables, in which each row has a key, a status, tags and fields.
//!
//! Every write goes through a `Clerk`, which logs each changed part with the value before it. History, undo and the
//! snapshots that tables are read from all follow from that log.

mod action;
mod clerk;
mod edit;
mod history;
mod layout;
mod query;
mod record;
mod snapshot;
mod undo;
mod upsert;

pub(crate) use action::{Acted, Action};
pub use clerk::ActionId;
pub(crate) use clerk::{Actor, Author, Clerk, Place};
pub use edit::{RecordEdit, TableEdit};
pub use history::RecordChange;
pub(crate) use history::changes;
pub use layout::{RecordField, RecordTable, RecordTableId};
pub use query::Query;
pub(crate) use record::{RecordId, folded_key, label};
pub(crate) use snapshot::{Snapshots, column as record_column};
pub(crate) use undo::Deed;
pub use undo::{RunChanges, Undone};
pub(crate) use upsert::{Saved, Upsert, Which, faulty_keys};

/// The columns that every table of records has, after its key.
pub(crate) const STATUS: &str = "status";
pub(crate) const TAGS: &str = "tags";
/// What the key is called where nothing says otherwise.
pub(crate) const DEFAULT_KEY: &str = "id";
/// Few enough that calls which wait for the journal are not held up for long.
pub(crate) const ROWS_PER_COMMIT: usize = 5000;
