use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_table::Table;

use super::RowResults;
use crate::kind::Outputs;
use crate::workflow::{MAIN, NodeId};

/// Each node's latest tables, for the editor to read while a pass goes on and after it.
#[derive(Default)]
pub struct Board(Mutex<HashMap<NodeId, Shown>>);

#[derive(Default)]
struct Shown {
    /// The main output, while it is being filled.
    live: Option<Arc<RowResults>>,
    done: Outputs,
}

impl Board {
    pub fn table(&self, node: &NodeId, port: &str) -> Option<Table> {
        let live = match self.0.lock().get(node)? {
            Shown { live: Some(results), .. } if port == MAIN => results.clone(),
            Shown { done, .. } => return done.get(port).cloned(),
        };
        Some(live.recent_table())
    }

    pub fn keep_only(&self, keep: impl Fn(&NodeId) -> bool) {
        self.0.lock().retain(|node, _| keep(node));
    }

    pub(super) fn show_live(&self, node: &NodeId, results: Arc<RowResults>) {
        self.0.lock().entry(node.clone()).or_default().live = Some(results);
    }

    /// Shows `outputs`, unless by now a newer pass has taken over.
    pub(super) fn show(&self, node: &NodeId, outputs: &Outputs, is_superseded: impl Fn() -> bool) {
        let mut shown = self.0.lock();
        if !is_superseded() {
            shown.insert(node.clone(), Shown { live: None, done: outputs.clone() });
        }
    }
}
