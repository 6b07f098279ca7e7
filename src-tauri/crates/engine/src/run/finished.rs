//! Remembering, from run to run, which rows a workflow has seen through to the end.

use std::collections::{HashMap, HashSet};

use rowmill_table::{RowId, Table};

use super::{Context, Run};
use crate::Result;
use crate::kind::ports::{KEYS, PUT_OFF};
use crate::kind::{Outputs, main_output};
use crate::workflow::{MAIN, NodeId};

impl Context {
    /// The rows of `table` whose `keys` no earlier run has finished at this node. Those that this run
    /// finishes are remembered at its end.
    pub fn only_unfinished(&self, table: &Table, keys: Vec<RowId>) -> Result<Outputs> {
        let finished = if self.run.course.fresh {
            HashSet::new()
        } else {
            self.run.library.store.finished_keys(&self.run.place_of(&self.node))?
        };
        let rows: Vec<usize> = (0..table.len())
            .filter(|&row| !table.statuses()[row].is_usable() || !finished.contains(&keys[row]))
            .collect();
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
            let Some(later) = later.map(|other| outputs.get(other)).collect::<Option<Vec<_>>>() else { continue };
            let tables = || later.iter().flat_map(|outputs| outputs.iter());
            let put_off: HashSet<RowId> =
                tables().filter(|(port, _)| *port == PUT_OFF).flat_map(|(_, table)| table.ids()).copied().collect();
            let unsound = tables()
                .filter(|(port, _)| *port != KEYS)
                .flat_map(|(_, table)| table.ids().iter().zip(table.statuses()))
                .filter(|(_, status)| !status.is_ok());
            let unsound: HashSet<RowId> = unsound.map(|(id, _)| *id).collect();
            let rows = own[MAIN].ids();
            // A row that was made from others, such as a group, cannot be traced back to them.
            if unsound.len() > rows.iter().filter(|id| unsound.contains(id)).count() {
                continue;
            }
            let keyed = || rows.iter().zip(own[KEYS].ids());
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
