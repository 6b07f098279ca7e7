//! Which workflows start which.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Engine, TriggerStatus};
use crate::Result;
use crate::kind::Kind;
use crate::nodes::EventTrigger;
use crate::share::{Need, needs_of};
use crate::store::{Shelf, WorkflowId};
use crate::trigger::{Cue, EventKind, Subscription};
use crate::workflow::{Bundle, Graph, MAIN, Node, Workflow};

/// The workflows that have a trigger or a link.
#[derive(Debug, Clone, Serialize, TS)]
pub struct WorkflowMap {
    pub workflows: Vec<MappedWorkflow>,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct MappedWorkflow {
    pub id: WorkflowId,
    pub name: String,
    pub trigger: Option<TriggerStatus>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Link {
    pub from: WorkflowId,
    /// The title of the node there that publishes the event, or makes the call.
    pub node: String,
    /// The key of the branch whose rows go along the link.
    pub branch: Option<String>,
    /// Null for a call.
    pub event: Option<EventKind>,
    pub to: WorkflowId,
}

impl Engine {
    /// It reads only settings. A trigger that is on is shown as it was switched on.
    pub fn map(&self, now: Timestamp) -> Result<WorkflowMap> {
        let (store, nothing, mut links) = (self.store(), Bundle::default(), Vec::new());
        let read = |head: crate::store::WorkflowHead| Ok((head.id, store.workflow(head.id)?.enabled().into_owned()));
        let mut all: Vec<(WorkflowId, Workflow)> =
            store.workflows(Shelf::Ready)?.into_iter().map(read).collect::<Result<_>>()?;
        all.sort_by_key(|(id, _)| *id);
        let named = |name: &str| all.iter().find(|(_, workflow)| workflow.name == name).map(|(id, _)| *id);
        for (id, workflow) in &all {
            let graph = Graph::new(workflow, &mut Vec::new());
            for node in &workflow.nodes {
                let mut sources = graph.main_chain(&node.id).flat_map(|id| graph.wires_into(id));
                let branch =
                    sources.find(|wire| wire.port == MAIN && wire.from.port != MAIN).map(|wire| &wire.from.port);
                let call = |to| Link { from: *id, node: node.title(), branch: branch.cloned(), event: None, to };
                let called = |(_, need)| if let Need::Workflow(name) = need { named(&name) } else { None };
                links.extend(needs_of(node, &nothing, &nothing).into_iter().filter_map(called).map(call));
            }
            let subscription = match store.trigger(*id)?.filter(|trigger| trigger.is_on).map(|trigger| trigger.cue) {
                Some(Cue::Event(subscription)) => Some(subscription),
                Some(_) => None,
                None => workflow.nodes.iter().find_map(|node| drawn_subscription(node, named)),
            };
            links.extend(subscription.and_then(|Subscription { workflow: from, node, kind, branch }| {
                let (_, publisher) = all.iter().find(|(id, _)| *id == from)?;
                let node = publisher.nodes.iter().find(|own| own.id == node)?.title();
                Some(Link { from, node, branch, event: Some(kind), to: *id })
            }));
        }
        let mut workflows = Vec::new();
        for (id, Workflow { name, .. }) in all {
            let trigger = self.trigger(id, now)?;
            if trigger.is_some() || links.iter().any(|link| link.from == id || link.to == id) {
                workflows.push(MappedWorkflow { id, name, trigger });
            }
        }
        Ok(WorkflowMap { workflows, links })
    }
}

fn drawn_subscription(node: &Node, named: impl Fn(&str) -> Option<WorkflowId>) -> Option<Subscription> {
    let settings = EventTrigger::deserialize(&node.config).ok().filter(|_| node.kind == EventTrigger::ABOUT.kind)?;
    Some(Subscription {
        workflow: named(settings.workflow.as_ref()?)?,
        node: settings.node.as_deref()?.into(),
        kind: settings.event,
        branch: settings.branch().map(str::to_owned),
    })
}
