//! Workflows that start themselves, on a clock that the test sets.

mod events;
mod files;
mod switching;
mod template;
mod timetables;
mod webhooks;

use jiff::SignedDuration;
use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

const TERMS: TriggerTerms = TriggerTerms { cap_usd: Some(Usd::dollars(1)), port: None, discard: false };

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

/// Some seconds into the test.
fn second(seconds: i64) -> Timestamp {
    at("2027-03-01T00:00Z") + SignedDuration::from_secs(seconds)
}

/// Lets the scheduler do all that there is to do at `now`.
async fn settle(scheduler: &mut Scheduler, now: Timestamp) -> Vec<News> {
    let mut heard = Vec::new();
    loop {
        let before = heard.len();
        scheduler.look(now).await.unwrap();
        while let Some(news) = scheduler.hear().await {
            heard.extend(news);
        }
        if heard.len() == before {
            return heard;
        }
    }
}

async fn runs_at(scheduler: &mut Scheduler, now: Timestamp) -> Vec<RunReport> {
    let report = |news| if let News::Ended(report) = news { Some(*report) } else { None };
    settle(scheduler, now).await.into_iter().filter_map(report).collect()
}

async fn runs_during(scheduler: &mut Scheduler, seconds: std::ops::Range<i64>) -> Vec<RunReport> {
    let mut runs = Vec::new();
    for now in seconds.step_by(5) {
        runs.extend(runs_at(scheduler, second(now)).await);
    }
    runs
}

fn prompt(id: &'static str, text: &str) -> (&'static str, &'static str, Value) {
    (id, "ai.prompt", json!({ "prompt": text, "runOn": "all" }))
}

impl Editor {
    /// Two tickets and a prompt, with a timetable that is not switched on.
    async fn timetabled(timetable: Value) -> Editor {
        let editor = Editor::new(2, json!({})).await;
        editor.add("when", "trigger.schedule", timetable, None);
        editor
    }

    fn scheduler(&self) -> Scheduler {
        Scheduler::new(&self.engine)
    }

    /// Another workflow in the library. A wire is written as `from>to`.
    fn another(&self, name: &str, nodes: &[(&str, &str, Value)], wires: &[&str]) -> WorkflowId {
        let nodes = nodes.iter().map(|(id, kind, config)| json!({ "id": id, "kind": kind, "config": config }));
        let edges =
            wires.iter().filter_map(|wire| wire.split_once('>')).map(|(from, to)| json!({ "from": from, "to": to }));
        let workflow =
            json!({ "rowmill": 1, "name": name, "nodes": Value::from_iter(nodes), "edges": Value::from_iter(edges) });
        self.engine.create_workflow(&serde_json::from_value(workflow).unwrap()).unwrap()
    }

    async fn switch_on(&self, id: WorkflowId, now: Timestamp) -> Option<String> {
        self.engine.switch_on(id, TERMS, now).await.unwrap()
    }

    fn trigger(&self, id: WorkflowId) -> TriggerStatus {
        self.engine.trigger(id, second(0)).unwrap().unwrap()
    }

    fn column_in(&self, run: &RunReport, node: &str, column: &str) -> Vec<String> {
        self.cells(&TableRef { workflow: run.workflow, run: Some(run.run), ..self.at(node) }, column)
    }

    fn prompts(&self) -> Vec<String> {
        let mut prompts: Vec<_> = self.provider.calls().iter().map(|call| call.prompt().to_owned()).collect();
        prompts.sort();
        prompts
    }
}
