use std::sync::Arc;

use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::check::{Checked, Publisher, Scope};
use crate::error::unknown;
use crate::kind::ports::ERROR;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::share::Need;
use crate::trigger::{Cause, Cue, Event, EventKind, Subscription};
use crate::workflow::{MAIN, NodeId, title_of};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EventTrigger {
    /// The name of a workflow in the library.
    #[schemars(title = "Workflow", extend("x-widget" = "publisher"))]
    pub workflow: Option<String>,
    /// One of its AI nodes.
    #[schemars(title = "Node", extend("x-widget" = "offered"))]
    pub node: Option<String>,
    /// Each comes at most once in a real run, with the rows that it is about. A run by hand takes the last.
    #[schemars(title = "When it")]
    pub event: EventKind,
    /// Takes only the rows that left by this branch, and starts no run if there are none.
    #[schemars(title = "Branch", extend("x-widget" = "offered", "x-when" = { "event": ["ai.agent.completed"] }))]
    branch: Option<String>,
}

impl Kind for EventTrigger {
    const ABOUT: About = About {
        kind: "trigger.event",
        title: "After another workflow",
        description: "Starts the workflow with the rows that an AI node of another was asked about, answered or failed on.",
        category: Category::Trigger,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::asking(
            "Where the workflow Flow has asked a model for a greeting",
            r#"{ "workflow": "Flow", "node": "greet", "event": "ai.agent.completed" }"#,
            "name\nAda\n",
            &["Hello, Ada!"],
            "name,result\nAda,\"Hello, Ada!\"\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let Some(name) = &self.workflow else {
            return scope.refuse(Some("workflow"), "Choose the workflow to follow.");
        };
        scope.summarise(format!("Starts {}", self.when()));
        let (event, shape) = match scope.cause() {
            Some(Cause::Event { event, .. }) => {
                let event = scope.accept("event", scope.store().event(*event))?;
                (Some(scope.accept("event", event.ok_or("The run that it came from is no longer kept."))?), None)
            }
            _ => {
                let publisher = scope.publisher("workflow", name)?;
                let (subscription, shape) = self.subscribe(&publisher, scope)?;
                let event = scope.accept("event", scope.store().last_event(&subscription))?;
                scope.waits_for(Cue::Event(subscription));
                (event, shape)
            }
        };
        scope.depends_on(&event.as_ref().map(|event| event.id));
        scope.detail(match (&event, &shape) {
            (Some(event), _) => format!("These rows are from run {} of “{name}”.", event.run),
            (None, Some(_)) => format!("There has been no such event yet. Run “{name}” to have rows to try."),
            (None, None) => format!("Its columns will be known once “{name}” has run."),
        });
        let owner = scope.node();
        let rows = event.as_ref().and_then(|event| event.rows(self.branch(), owner));
        let rows = rows
            .or(shape.map(|shape| Event::adopted(&shape, owner)))
            .unwrap_or_else(|| Table::of_rows(owner.as_str(), []));
        let (kind, run) = (json!(self.event), event.map(|event| event.run.to_string()));
        let about = [
            ("event", kind.as_str()),
            ("workflow", Some(&**name)),
            ("node", self.node.as_deref()),
            ("branch", self.branch()),
            ("run", run.as_deref()),
        ];
        scope.give_with_payload(
            rows,
            Table::of_texts(owner.as_str(), about.map(|(name, text)| (name, text.or(Some(""))))),
        )
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        let settings = EventTrigger::deserialize(config).unwrap_or_default();
        let trigger = ("event", Need::Trigger(settings.when()));
        [trigger].into_iter().chain(settings.workflow.map(|name| ("workflow", Need::Events(name)))).collect()
    }
}

impl EventTrigger {
    pub fn branch(&self) -> Option<&str> {
        self.branch.as_deref().filter(|_| self.event == EventKind::Completed)
    }

    fn when(&self) -> String {
        let (Some(workflow), Some(node)) = (&self.workflow, &self.node) else {
            return "after another workflow".to_owned();
        };
        let branch = self.branch().map(|branch| format!(" {branch}")).unwrap_or_default();
        format!("when {} in “{workflow}” {}{branch}", title_of(node, None), self.event.verb())
    }

    /// Offers the publisher's nodes and branches to the form. Gives the columns of the event's rows where they can be told.
    fn subscribe(&self, publisher: &Publisher, scope: &mut Scope) -> Option<(Subscription, Option<Table>)> {
        let Publisher { id, workflow, checked } = publisher;
        // A node with a problem may not have said yet that it asks a model.
        let may_ask = |id: &NodeId| {
            checked
                .as_ref()
                .is_none_or(|checked| checked.nodes.get(id).is_some_and(|node| node.asks || node.step.is_none()))
        };
        let askers: Vec<_> = workflow.nodes.iter().filter(|node| may_ask(&node.id)).collect();
        scope.generate(
            "node",
            Value::from_iter(askers.iter().map(|node| json!({ "value": node.id, "label": node.title() }))),
        );
        let Some(node) = self.node.as_deref().map(NodeId::from) else {
            let cure = if askers.is_empty() { "That workflow has no AI node." } else { "Choose the node to follow." };
            return scope.refuse(Some("node"), cure);
        };
        if !askers.iter().any(|asker| asker.id == node) {
            return scope
                .refuse(Some("node"), unknown("AI node", node.as_str(), askers.iter().map(|node| node.id.as_str())));
        }
        if let Some(own) = checked.as_ref().map(|checked| &checked.nodes[&node]) {
            let branches: Vec<_> = own.ports.iter().filter(|branch| ![MAIN, ERROR].contains(&&*branch.port)).collect();
            let offers = branches.iter().map(|branch| json!({ "value": branch.port, "label": branch.label }));
            if !branches.is_empty() || self.branch.is_some() {
                scope.generate("branch", Value::from_iter([json!({ "label": "All rows" })].into_iter().chain(offers)));
            }
            let keys = || branches.iter().map(|branch| branch.port.as_str());
            if let Some(wanted) = self.branch().filter(|wanted| own.step.is_some() && !keys().any(|key| key == *wanted))
            {
                return scope.refuse(Some("branch"), unknown("branch", wanted, keys()));
            }
        }
        let shape = checked.as_ref().and_then(|checked| self.shape_in(checked, &node));
        Some((Subscription { workflow: *id, node, kind: self.event, branch: self.branch().map(str::to_owned) }, shape))
    }

    fn shape_in(&self, checked: &Checked, node: &NodeId) -> Option<Table> {
        let (holder, port) = match self.event {
            EventKind::Completed => (node, self.branch().unwrap_or(MAIN)),
            EventKind::Failed => (node, ERROR),
            EventKind::Requested => {
                let source = &checked.graph.wires_into(node).iter().find(|wire| wire.port == MAIN)?.from;
                (&source.node, source.port.as_str())
            }
        };
        checked.nodes[holder].shapes.get(port).cloned()
    }
}
