//! What the editor's passes have worked out, so that an edit or a test repeats only what it changes.

use std::any::Any;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Context, Course};
use crate::check::Checked;
use crate::kind::ports::ERROR;
use crate::workflow::{NodeId, Wire};

type Kept = Arc<dyn Any + Send + Sync>;

/// One thing for each node, with the stamp of all that it was worked out from. A real run does without.
#[derive(Debug, Default)]
pub struct Memo(Mutex<HashMap<NodeId, (u64, Kept)>>);

impl Memo {
    pub fn keep_only(&self, keep: impl Fn(&NodeId) -> bool) {
        self.0.lock().retain(|node, _| keep(node));
    }
}

/// A stamp for each node whose input follows from the workflow, its files and its records alone, with no answer, call or
/// clock before it.
pub(super) fn stamps(course: &Course, checked: &Checked) -> HashMap<NodeId, u64> {
    let mut stamps = HashMap::new();
    if course.memo.is_none() || course.sample.is_some() || course.pinned_at().is_some() {
        return stamps;
    }
    for (id, node) in checked.nodes.iter().filter(|(_, node)| !node.reads_clock) {
        let source = |Wire { from, port }: &Wire| {
            let is_pure = checked.nodes[&from.node].step.as_ref()?.is_pure();
            Some((*stamps.get(&from.node).filter(|_| is_pure)?, from.port.clone(), port.clone()))
        };
        if let Some(sources) = node.wires.iter().map(source).collect::<Option<Vec<_>>>() {
            let mut hasher = DefaultHasher::new();
            (id, node.fingerprint.own, node.records_seen, checked.graph.is_wired(id, ERROR), sources).hash(&mut hasher);
            stamps.insert(id.clone(), hasher.finish());
        }
    }
    stamps
}

impl Context {
    fn memo(&self) -> Option<(&Memo, u64)> {
        Some((self.run.course.memo.as_ref()?, *self.run.stamps.get(&self.node)?))
    }

    /// Whether this node's input is the same in every pass, and so has no row that waits for an answer.
    pub fn can_keep(&self) -> bool {
        self.memo().is_some()
    }

    /// What an earlier pass kept for this node, if neither its settings nor its input have changed.
    pub fn kept<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        let (memo, stamp) = self.memo()?;
        memo.0.lock().get(&self.node).filter(|(known, _)| *known == stamp)?.1.clone().downcast().ok()
    }

    pub fn keep<T: Send + Sync + 'static>(&self, value: Arc<T>) {
        if let Some((memo, stamp)) = self.memo() {
            memo.0.lock().insert(self.node.clone(), (stamp, value));
        }
    }
}
