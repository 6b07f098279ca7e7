//! Running another workflow as one step of this one, under the same cap and the same Stop.

use std::sync::Arc;

use rowmill_table::{RowStatus, Table};

use super::{Context, Course, Ending, Focus, Halt, Mode, Reach, Run};
use crate::check::{Callee, entry_outputs};
use crate::kind::ports::HELD;
use crate::kind::{Inputs, Outputs};
use crate::workflow::{MAIN, NodeId};

/// What a run inside another knows of it.
pub(super) struct Caller {
    pub cx: Context,
    /// The node that gives `outputs` in place of its own.
    pub entry: NodeId,
    pub outputs: Outputs,
}

impl Context {
    /// Runs `callee` on the main input. Its calls, notes and failed rows count as this node's.
    pub async fn call_workflow(&self, callee: &Callee, inputs: &Inputs) -> Result<Table, Halt> {
        let (outer, table) = (&self.run, inputs.main());
        let focus = outer.course.focus.as_ref().map(|_| {
            let rows = match self.reach() {
                Reach::Rows(ids) => ids.iter().copied().collect(),
                Reach::First(_) => table.ids().to_vec(),
            };
            Focus { node: callee.exit.clone(), rows, fresh: self.is_fresh(), pinned: false }
        });
        let sample = outer.course.sample.clone().map(|sample| sample.inside(&self.node, &outer.checked.graph));
        let course = Course { focus, sample, up_to: None, memo: None, ..outer.course.clone() };
        let caller = Caller { cx: self.clone(), entry: callee.entry.clone(), outputs: entry_outputs(inputs) };
        let inner = Run::new(
            outer.id,
            course,
            callee.checked.clone(),
            outer.control.clone(),
            Arc::default(),
            outer.library.clone(),
        );
        let inner = Arc::new(Run { caller: Some(caller), ..inner });
        self.state().inner = Some(inner.clone());
        inner.execute().await;
        self.state().inner = None;

        let records = inner.records();
        let (reused, saved) =
            (records.values().map(|record| record.reused), records.values().map(|record| record.saved_usd));
        if outer.checked.nodes[&self.node].asks {
            self.tally(inner.quote().total, reused.sum(), saved.sum());
        }
        for (id, record) in &records {
            record.notes.iter().for_each(|note| self.note(format!("{id}: {note}")));
            let mut state = self.state();
            state.record.in_inbox += record.in_inbox;
            state.has_unfinished_inside |= !record.is_final;
            state.has_incomplete_inside |= !record.is_complete;
        }
        let finished = records.values().filter(|record| record.ending == Ending::Finished).count() == inner.nodes.len();
        let result = inner.board.table(&callee.exit, MAIN).filter(|_| finished).ok_or_else(|| {
            match self.state().record.error.clone() {
                Some(error) if self.mode() == Mode::Preview => Halt::Failed(error),
                _ => Halt::Stopped,
            }
        })?;
        // There is no merge outside that could bring back the rows that a branch inside has held.
        let upstream = callee.checked.graph.with_upstream(&callee.exit);
        let held: Vec<Table> =
            upstream.iter().filter_map(|id| inner.board.table(id, HELD)).filter(|held| !held.is_empty()).collect();
        let result = if held.is_empty() { result } else { Table::merge(self.node.as_str(), &[result], &held) };
        Ok(self.own_failures(&result.attributed_to(self.node.as_str(), &table), &table))
    }

    /// `result`, with each failure that was not in `input` put down to this node.
    fn own_failures(&self, result: &Table, input: &Table) -> Table {
        let known: std::collections::HashSet<_> = input.statuses().iter().filter_map(RowStatus::failure).collect();
        let own = |status: &RowStatus| match status.failure().filter(|failure| !known.contains(failure)) {
            Some(failure) => RowStatus::failed(self.node.as_str(), format!("{}: {}", failure.node, failure.reason)),
            None => status.clone(),
        };
        result.with_statuses(result.statuses().iter().map(own).collect::<Vec<_>>())
    }

    /// The node's id, after those of the nodes that called its workflow.
    pub fn path(&self) -> String {
        self.run.caller.as_ref().map_or(self.node.to_string(), |caller| format!("{}/{}", caller.cx.path(), self.node))
    }

    /// Whether resuming would give the node the same rows. A called workflow's entry has its caller's.
    pub(super) fn has_final_inputs(&self) -> bool {
        if let Some(caller) = self.run.caller.as_ref().filter(|caller| caller.entry == self.node) {
            return caller.cx.has_final_inputs();
        }
        let mut sources =
            self.run.checked.nodes[&self.node].wires.iter().filter_map(|wire| self.run.nodes.get(&wire.from.node));
        sources.all(|source| source.lock().record.is_final)
    }

    /// The node of the outermost workflow that this one's calls are booked under.
    pub(super) fn booked_node(&self) -> &NodeId {
        self.run.caller.as_ref().map_or(&self.node, |caller| caller.cx.booked_node())
    }
}
