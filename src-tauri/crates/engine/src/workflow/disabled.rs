//! What is left of a workflow once its disabled nodes are taken out.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Edge, MAIN, NodeId, Workflow, split_end};

impl Workflow {
    /// Rows go around a disabled node, from its main input to its main output. A node is left out too when that leaves
    /// one of its inputs with no wire, so a disabled filter or source lets nothing through.
    pub(crate) fn enabled(&self) -> Cow<'_, Workflow> {
        let mut left = Cow::Borrowed(self);
        for node in self.nodes.iter().filter(|node| node.disabled) {
            left.to_mut().bypass(&node.id);
        }
        while let Some(node) = left.cut_off(&self.edges) {
            left.to_mut().remove(&node);
        }
        left
    }

    fn bypass(&mut self, node: &NodeId) {
        let main = (node.as_str(), MAIN);
        let sources = self.edges.iter().filter(|edge| split_end(&edge.to) == main);
        let targets = self.edges.iter().filter(|edge| split_end(&edge.from) == main);
        let around = sources
            .flat_map(|source| targets.clone().map(|target| Edge { from: source.from.clone(), to: target.to.clone() }));
        self.edges.extend(around.collect::<Vec<_>>());
        self.remove(node);
    }

    fn remove(&mut self, id: &NodeId) {
        self.nodes.retain(|node| node.id != *id);
        self.edges.retain(|edge| [&edge.from, &edge.to].iter().all(|end| split_end(end).0 != id.as_str()));
    }

    /// A node with an input that one of the `drawn` wires fed, and that none feeds now.
    fn cut_off(&self, drawn: &[Edge]) -> Option<NodeId> {
        let fed: HashSet<_> = self.edges.iter().map(|edge| split_end(&edge.to)).collect();
        let starved: HashSet<_> =
            drawn.iter().map(|edge| split_end(&edge.to)).filter(|end| !fed.contains(end)).map(|end| end.0).collect();
        self.nodes.iter().map(|node| &node.id).find(|id| starved.contains(id.as_str())).cloned()
    }
}
