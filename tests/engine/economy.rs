//! Packs and batches, as the editor sees them.

use rowmill_engine::*;
use scripted_provider::Ending;
use serde_json::json;

use crate::editor::Editor;

async fn batched(tickets: usize) -> Editor {
    let editor = Editor::new(tickets, json!({ "modelId": "slow/small", "economy": { "batch": true } })).await;
    let slow = json!({
        "name": "slow", "kind": "openai", "baseUrl": editor.provider.url(), "model": "small",
        "key": { "type": "none" }, "price": { "input": 1, "output": 2 },
    });
    editor.engine.save_provider(serde_json::from_value(slow).unwrap(), None).await.unwrap();
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("ask"));
    editor
}

impl Editor {
    pub async fn pick_up_due_runs(&self, now: Timestamp) -> Vec<RunStatus> {
        let mut scheduler = Scheduler::new(&self.engine);
        scheduler.look(now).await.unwrap();
        let status = |news| if let News::Ended(report) = news { report.status } else { panic!("{news:?}") };
        scheduler.hear().await.into_iter().flatten().map(status).collect()
    }
}

#[tokio::test]
async fn the_inspector_shows_the_pack_as_it_was_sent_and_the_rows_share_of_it() {
    let editor = Editor::new(3, json!({ "economy": { "pack": 3 } })).await;
    let report = editor.run().await;
    let details = [0, 1, 2].map(|row| editor.engine.inspect_row(&editor.at("ask"), row).unwrap());
    let (call, prompt, attempt) =
        (&editor.provider.calls()[0], details[1].prompt.as_ref().unwrap(), &details[1].attempts[0]);
    assert_eq!(prompt.system.as_deref(), call.system());
    assert_eq!(prompt.parts.iter().map(|part| part.text.as_str()).collect::<String>(), call.prompt());
    assert_eq!(prompt.parts.iter().find(|part| part.inserted).unwrap().text, "ticket 1");
    assert!(attempt.rows_in_call == 3 && attempt.reply.as_ref().unwrap().contains("ticket 2"));
    assert_eq!(details.iter().map(|detail| detail.attempts[0].cost_usd).sum::<Option<Usd>>(), report.cost_usd);
}

#[tokio::test]
async fn a_waiting_run_comes_due_when_its_batch_ends_also_after_a_restart() {
    let mut editor = batched(3).await;
    assert_eq!(editor.run_job(editor.focus("ask", &[1], false).await).await.status, RunStatus::Done);
    assert_eq!(editor.run().await.status, RunStatus::Waiting);
    assert_eq!(editor.state("ask").await.0, NodeState::Waiting);
    editor.reopen();
    assert_eq!(editor.pick_up_due_runs(Timestamp::now()).await, []);
    editor.provider.end_batches(Ending::Completed);
    assert_eq!(editor.pick_up_due_runs(Timestamp::now()).await, [RunStatus::Done]);
    editor.preview().await;
    assert_eq!(editor.answers(&editor.at("ask")), ["About ticket 0", "About ticket 1", "About ticket 2"]);
    assert_eq!(editor.provider.batch_sizes(), [2]);
}

#[tokio::test]
async fn a_superseded_run_keeps_its_answers_and_leaves_the_newer_file_alone() {
    let editor = batched(3).await;
    editor.run().await;
    editor.set("ask", json!({ "prompt": "Anew {{ row.text }}", "economy": {} }));
    assert_eq!(editor.run().await.status, RunStatus::Done);
    editor.provider.end_batches(Ending::Completed);
    assert_eq!(editor.pick_up_due_runs(Timestamp::now()).await, [RunStatus::Stopped]);
    assert!(std::fs::read_to_string(editor.path("out.csv")).unwrap().contains("Anew ticket 0"));
    editor.set("ask", json!({ "prompt": "About {{ row.text }}" }));
    assert_eq!(editor.run().await.calls, 0);
}

#[tokio::test]
async fn a_batch_in_a_called_workflow_makes_its_caller_wait() {
    let editor = batched(2).await;
    let inner = json!({
        "rowmill": 1, "name": "Inner", "edges": [{ "from": "start", "to": "ask" }],
        "nodes": [
            { "id": "start", "kind": "trigger.manual", "config": {} },
            { "id": "ask", "kind": "ai.prompt", "config": { "prompt": "In {{ row.text }}", "runOn": "all", "modelId": "slow/small", "economy": { "batch": true } } },
        ],
    });
    editor.engine.create_workflow(&serde_json::from_value(inner).unwrap()).unwrap();
    editor.edit(|workflow| {
        workflow.nodes[1].kind = "flow.call".to_owned();
        workflow.nodes[1].config = serde_json::from_value(json!({ "workflow": "Inner" })).unwrap();
    });
    assert_eq!(editor.run().await.status, RunStatus::Waiting);
    editor.provider.end_batches(Ending::Completed);
    assert_eq!(editor.pick_up_due_runs(Timestamp::now()).await, [RunStatus::Done]);
    assert!(std::fs::read_to_string(editor.path("out.csv")).unwrap().contains("In ticket 1"));
}
