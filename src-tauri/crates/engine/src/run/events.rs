//! The events that a node publishes: each at most once, and only where it asks a model in a real run.

use rowmill_table::{RowStatus, Table};

use super::{Context, Ending, Mode, NodeRecord, failed_at};
use crate::Result;
use crate::kind::ports::{ERROR, is_hidden};
use crate::kind::{Inputs, Outputs};
use crate::trigger::{EventKind, Publication, Selection};
use crate::workflow::MAIN;

impl Context {
    /// The nodes of a called workflow speak through the node that calls it.
    pub(super) fn publishes(&self) -> bool {
        let run = &self.run;
        run.id.is_some() && self.mode() == Mode::Real && run.caller.is_none() && run.checked.nodes[&self.node].asks
    }

    /// It blocks. The event comes only once, so it waits for any rows that are with a person.
    pub(super) fn publish_request(&self, inputs: &Inputs) -> Result<()> {
        let has_rows = self.reach().statuses_in(&inputs.main()).any(RowStatus::is_ok);
        match (self.run.id, self.about_input(EventKind::Requested, None)) {
            (Some(run), Some(request)) if has_rows && !self.run.has_rows_to_come(&self.node) => {
                self.run.library.store.publish(run, &self.node, &request)
            }
            _ => Ok(()),
        }
    }

    /// A node that has paused or waits has more to do, and publishes nothing yet.
    pub(super) fn closing_events(&self, record: &NodeRecord, outputs: &Outputs) -> Vec<Publication> {
        let own = |kind, port, branches| Publication {
            kind,
            holder: self.node.clone(),
            selection: Selection::of_port(port),
            branches,
        };
        let has_answers = |table: &Table| table.statuses().iter().any(RowStatus::is_ok);
        match record.ending {
            _ if !self.publishes() || record.in_inbox > 0 || self.run.has_rows_to_come(&self.node) => Vec::new(),
            Ending::Halted => Vec::new(),
            Ending::Failed => Vec::from_iter(self.about_input(EventKind::Failed, record.error.clone())),
            Ending::Finished => {
                let taken =
                    outputs.iter().filter(|(port, table)| !is_hidden(port) && *port != ERROR && has_answers(table));
                let branches: Vec<String> = taken.map(|(port, _)| port.clone()).collect();
                let has_failures = |port: &&str| {
                    let mut statuses = outputs.get(*port).into_iter().flat_map(Table::statuses);
                    statuses.any(|status| *port == ERROR || failed_at(status, &self.node))
                };
                let failed =
                    [ERROR, MAIN].into_iter().find(has_failures).map(|port| own(EventKind::Failed, port, Vec::new()));
                let completed = (!branches.is_empty()).then(|| own(EventKind::Completed, MAIN, branches));
                completed.into_iter().chain(failed).collect()
            }
        }
    }

    fn about_input(&self, kind: EventKind, error: Option<String>) -> Option<Publication> {
        let source = &self.run.checked.graph.wires_into(&self.node).iter().find(|wire| wire.port == MAIN)?.from;
        let first = Some(self.reach().most()).filter(|most| *most < usize::MAX);
        let selection = Selection { first, error, ..Selection::of_port(&source.port) };
        Some(Publication { kind, holder: source.node.clone(), selection, branches: Vec::new() })
    }
}
