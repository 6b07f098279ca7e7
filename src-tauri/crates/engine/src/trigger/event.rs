//! What AI nodes publish in a real run, and the rows that each event carries.

use rowmill_table::{Column, Heading, RowStatus, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::kind::ports::ERROR;
use crate::kind::{Outputs, main_output};
use crate::run::{RunId, route_failures};
use crate::store::WorkflowId;
use crate::store::sql::row_id;
use crate::workflow::{MAIN, NodeId};

row_id!(EventId);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
pub enum EventKind {
    #[default]
    #[serde(rename = "ai.agent.completed")]
    #[schemars(title = "Has answered")]
    Completed,
    #[serde(rename = "ai.agent.failed")]
    #[schemars(title = "Has failed")]
    Failed,
    #[serde(rename = "ai.agent.requested")]
    #[schemars(title = "Is asked")]
    Requested,
}

impl EventKind {
    /// Goes on from a node's name.
    pub(crate) fn verb(self) -> &'static str {
        match self {
            EventKind::Completed => "has answered",
            EventKind::Failed => "has failed",
            EventKind::Requested => "is asked",
        }
    }
}

/// The events that a trigger waits for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subscription {
    pub workflow: WorkflowId,
    pub node: NodeId,
    pub kind: EventKind,
    pub branch: Option<String>,
}

/// Where an event's rows are among the tables that a node left.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection {
    pub port: String,
    /// How many of the first rows count, where not all do.
    pub first: Option<usize>,
    /// Why they all failed, where the node did as a whole.
    pub error: Option<String>,
}

impl Selection {
    pub fn of_port(port: &str) -> Selection {
        Selection { port: port.to_owned(), first: None, error: None }
    }
}

/// An event that is about to be kept. It shares the saved tables of `holder`, and so copies no row.
pub struct Publication {
    pub kind: EventKind,
    pub holder: NodeId,
    pub selection: Selection,
    /// The ports that answered rows left by.
    pub branches: Vec<String>,
}

pub struct Event {
    pub id: EventId,
    pub run: RunId,
    pub node: NodeId,
    pub kind: EventKind,
    pub selection: Selection,
    pub outputs: Outputs,
}

impl Event {
    /// Its rows, or those that took `branch`, as a table that `owner` made.
    pub fn rows(&self, branch: Option<&str>, owner: &NodeId) -> Option<Table> {
        let Selection { port, first, error } = &self.selection;
        let table = self.outputs.get(branch.unwrap_or(port))?;
        let mut table = table.pick(0..table.len().min(first.unwrap_or(usize::MAX)));
        if let Some(error) = error {
            table = table.filter_by_status(RowStatus::is_ok);
            table = table.with_statuses(vec![RowStatus::failed(self.node.as_str(), error); table.len()]);
        }
        if self.kind == EventKind::Failed && (error.is_some() || port == MAIN) {
            let mut routed = main_output(table);
            route_failures(&mut routed, &self.node);
            table = routed.swap_remove(ERROR)?;
        }
        Some(Event::adopted(&table.filter_by_status(RowStatus::is_ok), owner))
    }

    /// The nodes and branches that `table` came through are another workflow's, and mean nothing to `owner`.
    pub fn adopted(table: &Table, owner: &NodeId) -> Table {
        let adopt = |column: &Column| {
            let name = column.name().to_owned();
            column.renamed(Heading { origin: owner.to_string(), field: name.clone(), name })
        };
        Table::of_rows(owner.as_str(), table.ids().iter().copied()).with_columns(table.columns().iter().map(adopt))
    }
}
