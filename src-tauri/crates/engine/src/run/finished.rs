//! Remembering, from run to run, which rows a workflow has seen through to the end.

use std::collections::{HashMap, HashSet};

use rowmill_table::{RowId, Table, counted};

use super::{Context, Run};
use crate::Result;
use crate::kind::ports::{KEYS, PUT_OFF};
use crate::kind::{Outputs, main_output};
use crate::workflow::{MAIN, NodeId};

impl Context {
    /// The rows of `table` whose `keys` no earlier run has finished at this node. Those that this run
    /// finishes are remembered at its end. Those that wait for a person in another run are not put to them twice.
    pub fn only_unfinished(&self, table: &Table, keys: Vec<RowId>) -> Result<Outputs> {
        let (store, place) = (&self.run.library.store, self.run.place_of(&self.node));
        let (finished, claimed) = match self.run.course.fresh {
            true => Default::default(),
            false => (store.finished_keys(&place)?, store.claimed_keys(&place, self.resumes())?),
        };
        let mut rows: Vec<usize> = (0..table.len()).collect();
        let mut leave_out = |known: HashSet<RowId>| {
            rows.extract_if(.., |row| table.statuses()[*row].is_usable() && known.contains(&keys[*row])).count()
        };
        self.note(format!("Left out {} that earlier runs finished.", counted(leave_out(finished), "row")));
        if let waiting @ 1.. = leave_out(claimed) {
            self.note(format!("Left out {} that an earlier run has in the Inbox.", counted(waiting, "row")));
        }
        let mut outputs = main_output(table.pick(rows.iter().copied()));
        outputs.insert(
            KEYS.to_owned(),
            outputs[MAIN].with_columns([]).with_ids(rows.iter().map(|&row| keys[row]).collect::<Vec<_>>()),
        );
        Ok(outputs)
    }
}

impl Run {
    /// Names a node across runs.
    fn place_of(&self, node: &NodeId) -> String {
        let workflow = self
            .caller
            .as_ref()
            .map_or_else(|| self.course.identity.clone(), |caller| caller.cx.run.place_of(&caller.cx.node));
        format!("{workflow}/{node}")
    }

    /// For each node that gave keys, remembers those of the rows that nothing after it left unfinished.
    pub(super) fn remember_finished(&self, outputs: &HashMap<NodeId, Outputs>) -> Result<()> {
        for (node, own) in outputs.iter().filter(|(_, own)| own.contains_key(KEYS)) {
            let later = self.nodes.keys().filter(|other| self.checked.graph.with_upstream(other).contains(node));
            let put_off = later.clone().filter_map(|other| outputs.get(other)?.get(PUT_OFF));
            let put_off: HashSet<RowId> = put_off.flat_map(Table::ids).copied().collect();
            let rows = own[MAIN].ids();
            let keyed = || rows.iter().zip(own[KEYS].ids());
            if let Some(run) = self.id.filter(|_| later.clone().any(|other| self.has_rows_to_come(other))) {
                let taken = keyed().filter(|(id, _)| !put_off.contains(id)).map(|(_, key)| *key);
                self.library.store.claim_keys(&self.place_of(node), run, taken)?;
            }
            let Some(later) = later.map(|other| outputs.get(other)).collect::<Option<Vec<_>>>() else { continue };
            let tables = || later.iter().flat_map(|outputs| outputs.iter());
            let unsound = tables()
                .filter(|(port, _)| *port != KEYS)
                .flat_map(|(_, table)| table.ids().iter().zip(table.statuses()))
                .filter(|(_, status)| !status.is_ok());
            let unsound: HashSet<RowId> = unsound.map(|(id, _)| *id).collect();
            // A row that was made from others, such as a group, cannot be traced back to them.
            if unsound.len() > rows.iter().filter(|id| unsound.contains(id)).count() {
                continue;
            }
            let owed: HashSet<&RowId> =
                keyed().filter(|(id, _)| unsound.contains(id) || put_off.contains(id)).map(|(_, key)| key).collect();
            self.library.store.add_finished_keys(
                &self.place_of(node),
                keyed().map(|(_, key)| *key).filter(|key| !owed.contains(key)).collect(),
            )?;
        }
        Ok(())
    }
}
