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

#[derive(Clone)]
enum Shown {
    Live(Arc<RowResults>),
    Done(Outputs),
}

impl Board {
    pub fn table(&self, node: &NodeId, port: &str) -> Option<Table> {
        let shown = self.0.lock().get(node).cloned();
        match shown? {
            Shown::Live(results) => (port == MAIN).then(|| results.recent_table()),
            Shown::Done(outputs) => outputs.get(port).cloned(),
        }
    }

    pub fn keep_only(&self, keep: impl Fn(&NodeId) -> bool) {
        self.0.lock().retain(|node, _| keep(node));
    }

    pub(super) fn show_live(&self, node: &NodeId, results: Arc<RowResults>) {
        self.0.lock().insert(node.clone(), Shown::Live(results));
    }

    /// Shows `outputs`, unless by now a newer pass has taken over.
    pub(super) fn show(&self, node: &NodeId, outputs: &Outputs, is_superseded: impl Fn() -> bool) {
        let mut shown = self.0.lock();
        if !is_superseded() {
            shown.insert(node.clone(), Shown::Done(outputs.clone()));
        }
    }
}
