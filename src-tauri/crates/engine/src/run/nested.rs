//! Running another workflow as one step of this one, under the same cap and the same Stop.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{RowStatus, Table};

use super::aside::SideRun;
use super::{Context, Course, Ending, Focus, Halt, Mode, Reach, Run};
use crate::check::{Callee, Checked, entry_outputs};
use crate::kind::ports::HELD;
use crate::kind::{Inputs, Outputs};
use crate::workflow::{MAIN, NodeId};

/// What a run inside another knows of it.
pub(super) struct Caller {
    pub cx: Context,
    /// What some of its nodes give in place of their own outputs.
    pub given: HashMap<NodeId, Outputs>,
    pub side: Option<SideRun>,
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
        let given = HashMap::from([(callee.entry.clone(), entry_outputs(inputs))]);
        let caller = Caller { cx: self.clone(), given, side: None };
        let inner = self.inner_run(Course { focus, ..self.inner_course() }, &callee.checked, caller);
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

    pub(super) fn inner_course(&self) -> Course {
        let Run { course, checked, .. } = &*self.run;
        let sample = course.sample.clone().map(|sample| sample.inside(&self.node, &checked.graph));
        Course { sample, up_to: None, memo: None, ..course.clone() }
    }

    pub(super) fn inner_run(&self, course: Course, checked: &Arc<Checked>, caller: Caller) -> Arc<Run> {
        let Run { id, control, library, .. } = &*self.run;
        let inner = Run::new(*id, course, checked.clone(), control.clone(), Arc::default(), library.clone());
        Arc::new(Run { caller: Some(caller), ..inner })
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
        match &self.run.caller {
            None => self.node.to_string(),
            Some(Caller { cx, side: None, .. }) => format!("{}/{}", cx.path(), self.node),
            Some(Caller { cx, side: Some(side), .. }) => format!("{}/{}", cx.path_aside(side.id), self.node),
        }
    }

    /// Whether resuming would give the node the same rows. A called workflow's entry has its caller's.
    pub(super) fn has_final_inputs(&self) -> bool {
        if let Some(caller) = self.run.caller.as_ref().filter(|caller| caller.given.contains_key(&self.node)) {
            return caller.cx.has_final_inputs();
        }
        let mut sources =
            self.run.checked.nodes[&self.node].wires.iter().filter_map(|wire| self.run.nodes.get(&wire.from.node));
        sources.all(|source| source.lock().record.is_final)
    }

    /// The node of the outermost workflow that this one's calls are booked under.
    pub(super) fn booked_node(&self) -> &NodeId {
        &self.outermost().node
    }

    pub(super) fn outermost(&self) -> &Context {
        self.run.caller.as_ref().map_or(self, |caller| caller.cx.outermost())
    }
}
