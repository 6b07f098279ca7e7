//! Running another workflow as one step of this one, under the same cap and the same Stop.

use std::sync::Arc;

use rowmill_table::{RowStatus, Table};

use super::{Context, Course, Ending, Focus, Halt, Mode, Reach, Run};
use crate::check::Callee;
use crate::workflow::{MAIN, NodeId};

/// What a run inside another knows of it.
pub(super) struct Caller {
    pub cx: Context,
    /// The node that gives `table` in place of its own rows.
    pub entry: NodeId,
    pub table: Table,
}

impl Context {
    /// Runs `callee` on `table`. Its calls, notes and failed rows count as this node's.
    pub async fn call_workflow(&self, callee: &Callee, table: Table) -> Result<Table, Halt> {
        let outer = &self.run;
        let focus = outer.course.focus.as_ref().map(|_| {
            let rows = match self.reach() {
                Reach::Rows(ids) => ids.iter().copied().collect(),
                Reach::First(_) => table.ids().to_vec(),
            };
            Focus { node: callee.exit.clone(), rows, fresh: self.is_fresh() }
        });
        let course = Course { focus, sample: None, ..outer.course.clone() };
        let caller = Caller { cx: self.clone(), entry: callee.entry.clone(), table: table.clone() };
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

    /// The node of the outermost workflow that this one's calls are booked under.
    pub(super) fn booked_node(&self) -> &NodeId {
        self.run.caller.as_ref().map_or(&self.node, |caller| caller.cx.booked_node())
    }
}
