//! Running a checked workflow. The runner knows no kind of node by name.

mod aside;
mod batches;
mod board;
mod call;
mod context;
mod control;
mod course;
mod dispatch;
mod effect;
mod events;
mod fetch;
mod finished;
mod knowledge;
mod memo;
mod nested;
mod notices;
mod people;
mod progress;
mod records;
mod report;
mod routing;
mod rows;
mod runner;
mod state;
mod tools;

use std::collections::HashMap;
use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;

use serde::{Deserialize, Serialize};

pub(crate) use aside::{Patience, SideEnd};
pub(crate) use batches::Whereabouts;
pub(crate) use board::Board;
pub(crate) use call::{Call, Called, settlement};
pub(crate) use context::Context;
pub(crate) use control::{Control, Halt};
pub(crate) use course::{Course, Mode, Reach, Sample, Wait};
pub use course::{Focus, Trial};
pub(crate) use dispatch::Dispatching;
pub(crate) use effect::{Errand, Reuse, Unanswered};
pub(crate) use memo::Memo;
pub(crate) use notices::Notice;
pub(crate) use people::shown_cells;
pub use progress::{NodeProgress, Progress};
pub use report::{NodeReport, Quote, RunReport, RunStatus};
pub(crate) use routing::{Routes, failed_at, route_failures};
pub(crate) use rows::RowResults;
pub(crate) use state::{Ending, NodeRecord, Tally};

use crate::ai::RunOn;
use crate::check::{CalledWorkflow, Checked};
use crate::desktop::Desktop;
use crate::files::Access;
use crate::journal::Journal;
use crate::knowledge::Knowledge;
use crate::mcp::Sessions;
use crate::models::Models;
use crate::store::sql::row_id;
use crate::store::{SavedParts, Store};
use crate::trigger::Firing;
use crate::workflow::{NodeId, Workflow};

row_id!(
    #[serde(into = "String", try_from = "String")]
    #[ts(type = "string")]
    RunId
);

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for RunId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<RunId, ParseIntError> {
        text.parse().map(RunId)
    }
}

impl From<RunId> for String {
    fn from(id: RunId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for RunId {
    type Error = ParseIntError;

    fn try_from(text: String) -> Result<RunId, ParseIntError> {
        text.parse()
    }
}

/// What a run was asked to do, kept so that it can be resumed and opened later.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Frozen {
    pub workflow: Workflow,
    pub called: IndexMap<String, CalledWorkflow>,
    /// Its id in the library, or its file's path.
    pub identity: String,
    /// The code of each saved function that it calls.
    pub functions: IndexMap<String, String>,
    /// How many fields each table of records that it reads had.
    pub field_counts: IndexMap<String, usize>,
    pub access: Access,
    pub run_on: Option<RunOn>,
    pub up_to: Option<NodeId>,
    pub fresh: bool,
    /// What a trigger started it for.
    pub firing: Option<Firing>,
}

impl Frozen {
    /// For a run of the whole workflow, just as it is.
    pub fn of(workflow: Workflow, identity: String, access: Access) -> Frozen {
        let (called, functions, field_counts, run_on, up_to, fresh) = Default::default();
        Frozen { workflow, called, identity, functions, field_counts, access, run_on, up_to, fresh, firing: None }
    }
}

/// The part of the engine that every run shares.
#[derive(Clone)]
pub(crate) struct Library {
    pub store: Arc<Store>,
    pub journal: Arc<Journal>,
    pub models: Arc<Models>,
    pub desktop: Desktop,
    pub knowledge: Arc<Knowledge>,
}

/// One pass through a workflow: a preview, a quote, a test or a real run.
pub(crate) struct Run {
    /// None for a pass that spends nothing, and so leaves no record.
    pub id: Option<RunId>,
    pub course: Course,
    pub checked: Arc<Checked>,
    pub control: Control,
    /// Where tables are shown as they come.
    pub board: Arc<Board>,
    library: Library,
    /// Set for a workflow that another one called.
    caller: Option<nested::Caller>,
    nodes: IndexMap<NodeId, Mutex<state::NodeState>>,
    stamps: HashMap<NodeId, u64>,
    saved_parts: SavedParts,
    /// A lock for each question that is being asked.
    turns: Mutex<HashMap<[u8; 32], Arc<tokio::sync::Mutex<()>>>>,
    sessions: Sessions,
}

impl Run {
    pub fn new(
        id: Option<RunId>,
        course: Course,
        checked: Arc<Checked>,
        control: Control,
        board: Arc<Board>,
        library: Library,
    ) -> Run {
        let nodes = course.nodes(&checked).into_iter().map(|(id, _)| (id.clone(), Mutex::default())).collect();
        let stamps = memo::stamps(&course, &checked);
        let (caller, saved_parts, turns, sessions) = Default::default();
        Run { id, course, checked, control, board, library, caller, nodes, stamps, saved_parts, turns, sessions }
    }
}
