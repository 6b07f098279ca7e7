use async_trait::async_trait;
use serde_json::{Value, json};

use super::{argument, with_optional};
use crate::Result;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::schemas::object;
use crate::assistant::settings_without_data;
use crate::background::blocking;
use crate::check::Scope;
use crate::run::RunReport;
use crate::share::Need;
use crate::store::{Shelf, Store};
use crate::workflow::Node;

const RUNS_SHOWN: usize = 10;

pub fn read_library(scope: &mut Scope) -> Option<Offer> {
    scope.require("", [Need::Library])?;
    let arguments = with_optional(object([]), [("workflow", "A workflow's name. Leave it out to list them all.")]);
    let description = "Lists the user's workflows, or gives one's nodes and how its latest runs went.";
    Some(Offer::reading("read_workflows", description, arguments, ReadLibrary))
}

struct ReadLibrary;

#[async_trait]
impl Tool for ReadLibrary {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let (store, name) = (visit.cx.library().store.clone(), argument(&arguments, "workflow").trim().to_owned());
        Ok(Done::found(
            blocking(move || if name.is_empty() { listing(&store) } else { workflow(&store, &name) }).await?,
        ))
    }
}

fn listing(store: &Store) -> Result<Value> {
    let heads = store.workflows(Shelf::Ready)?.into_iter();
    Ok(heads.map(|head| json!({ "name": head.name, "description": head.description, "nodes": head.nodes })).collect())
}

/// Its settings and its figures, with none of the rows that it holds or has seen.
fn workflow(store: &Store, name: &str) -> Result<Value> {
    let id = store.workflow_named(name)?;
    let workflow = store.workflow(id)?;
    let node = |node: &Node| json!({ "id": node.id, "kind": node.kind, "config": settings_without_data(node) });
    let run = |head| {
        let RunReport { run, status, started_at, calls, cost_usd, nodes, .. } = RunReport::load(store, head)?;
        let nodes: Value = nodes.into_iter().map(|(id, node)| (id.to_string(), json!(node.counts))).collect();
        Ok(
            json!({ "run": run, "status": status, "startedAt": started_at, "calls": calls, "costUsd": cost_usd, "nodes": nodes }),
        )
    };
    let runs = store.runs(Some(id), RUNS_SHOWN)?.into_iter().map(run).collect::<Result<Vec<_>>>()?;
    let nodes = Vec::from_iter(workflow.nodes.iter().map(node));
    Ok(json!({ "name": workflow.name, "runs": runs, "nodes": nodes, "edges": workflow.edges }))
}
