//! What a workflow can be started by. The `scheduler` does the starting.

mod event;
mod folder;
mod timetable;

use std::path::PathBuf;

use jiff::Timestamp;
use rowmill_table::{Table, read};
use serde::{Deserialize, Serialize};

pub use event::EventKind;
pub(crate) use event::{Event, EventId, Publication, Selection, Subscription};
pub(crate) use folder::Watch;
pub(crate) use timetable::Timetable;

use crate::files::{Stamp, file_name};
use crate::run::RunId;
use crate::store::sql::row_id;

/// How long a chain of runs that start one another may grow, after its first.
pub(crate) const MAX_DEPTH: u32 = 3;

/// What a trigger that has passed its check waits for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Cue {
    Schedule(Timetable),
    File(Watch),
    Post { per_minute: u32 },
    Event(Subscription),
}

/// One time that a [`Cue`] came.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Cause {
    Schedule { due: Timestamp },
    File { path: PathBuf, stamp: Stamp },
    Post { body: String },
    Event { event: EventId, workflow: String },
}

impl Cause {
    /// Goes on from "Started by".
    pub fn title(&self) -> String {
        match self {
            Cause::Schedule { .. } => "its timetable".to_owned(),
            Cause::File { path, .. } => format!("the file {}", file_name(path)),
            Cause::Post { .. } => "a post".to_owned(),
            Cause::Event { workflow, .. } => format!("an event in “{workflow}”"),
        }
    }

    /// A file that has changed again is fired anew once it has settled, and must not be read before then.
    pub fn has_lapsed(&self) -> bool {
        matches!(self, Cause::File { path, stamp } if Stamp::of(path).ok() != Some(*stamp))
    }
}

row_id!(FiringId);

/// A cause that waits in the library for its run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Firing {
    pub id: FiringId,
    pub cause: Cause,
    /// The run that brought it about, if one did.
    pub after: Option<RunId>,
}

/// The rows of a post: one for an object, or one for each in a list.
pub(crate) fn rows_of_post(body: &str, origin: &str) -> Result<Table, String> {
    let unusable =
        |cause: &dyn std::fmt::Display| format!("The post must be a JSON object or a list of them: {cause}.");
    // To the file reader, an object that holds only a list is that list.
    let list = if body.trim_start().starts_with('{') { &format!("[{body}]") } else { body };
    let table = read::from_json(list, origin).map_err(|error| unusable(&error))?;
    if table.is_empty() { Err(unusable(&"the list is empty")) } else { Ok(table) }
}
