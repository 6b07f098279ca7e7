//! Runs that wait for a person, on a clock that the test sets.

use jiff::SignedDuration;
use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

const APPROVED: Option<Decision> = Some(Decision::Approved);

async fn reviewing(tickets: usize, settings: Value) -> Editor {
    let editor = Editor::new(tickets, json!({})).await;
    editor.add("review", "flow.approval", settings, Some("ask"));
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("review.approved"));
    editor
}

fn after(seconds: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_secs(seconds)
}

impl Editor {
    fn request(&self) -> RequestId {
        self.engine.inbox().unwrap()[0].id
    }

    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

#[tokio::test]
async fn an_overdue_row_times_out_also_after_a_restart_and_a_decided_one_keeps_its_decision() {
    let mut editor = reviewing(3, json!({ "timeoutHours": 2 })).await;
    editor.add("late", "file.write", json!({ "path": "late.csv" }), Some("review.timedOut"));
    assert_eq!(editor.run().await.status, RunStatus::Waiting);
    editor.engine.decide(editor.request(), Some(vec![2]), APPROVED, after(0)).unwrap();
    editor.reopen();
    assert_eq!(editor.pick_up_due_runs(after(3600)).await, []);
    let late = editor.engine.decide(editor.request(), Some(vec![1]), APPROVED, after(7200));
    assert_eq!(late.unwrap_err().to_string(), "Row 1 has timed out.");
    assert_eq!(editor.pick_up_due_runs(after(7200)).await, [RunStatus::Done]);
    assert_eq!(
        editor.file("out.csv").lines().skip(1).collect::<Vec<_>>(),
        ["1,ticket 1,About ticket 1,approved,false"]
    );
    assert_eq!(editor.file("late.csv").matches("timedOut").count(), 2);
    assert_eq!(editor.provider.count(), 3);
}

#[tokio::test]
async fn the_last_decision_sets_the_run_going_once_there_has_been_time_to_undo_it() {
    let editor = reviewing(2, json!({})).await;
    editor.run().await;
    let (request, now) = (editor.request(), after(0));
    let (before, rows) = editor.engine.decide(request, None, APPROVED, now).unwrap().remove(0);
    assert_eq!(editor.pick_up_due_runs(now).await, []);
    editor.engine.decide(request, Some(rows), before, now).unwrap();
    assert_eq!(editor.pick_up_due_runs(after(1_000_000)).await, []);
    editor.engine.decide(request, None, APPROVED, now).unwrap();
    assert_eq!(editor.pick_up_due_runs(after(60)).await, [RunStatus::Done]);
}

#[tokio::test]
async fn a_later_run_leaves_one_that_waits_in_the_inbox_and_neither_replaces_the_others_file() {
    let editor = reviewing(1, json!({})).await;
    editor.run().await;
    editor.set("ask", json!({ "prompt": "Anew {{ row.text }}" }));
    editor.run().await;
    let entries = editor.engine.inbox().unwrap();
    assert_eq!(entries.iter().map(|entry| entry.is_overtaken).collect::<Vec<_>>(), [true, false]);
    for entry in entries.iter().rev() {
        editor.engine.decide(entry.id, None, APPROVED, after(0)).unwrap();
        assert_eq!(editor.pick_up_due_runs(after(60)).await, [RunStatus::Done]);
    }
    assert!(editor.file("out.csv").contains("Anew") && editor.file("out.run-1.csv").contains("About"));
}

#[tokio::test]
async fn the_quote_counts_the_calls_after_an_approval_and_the_preview_follows_its_decisions() {
    let editor = reviewing(3, json!({})).await;
    editor.add("again", "ai.prompt", json!({ "prompt": "{{ row.result }}!", "runOn": "all" }), Some("review.approved"));
    assert_eq!(editor.preview().await.quote.unwrap().total.calls, 6);
    assert_eq!(editor.count("requests"), 0);

    let run = editor.run().await.run;
    assert_eq!(editor.state("review").await.0, NodeState::InInbox);
    let (engine, request) = (&editor.engine, editor.request());
    engine.decide(request, Some(vec![1]), Some(Decision::Rejected), after(0)).unwrap();
    engine.edit_ask(request, 2, "result", "Mine", after(0)).unwrap();
    engine.decide(request, Some(vec![2]), APPROVED, after(0)).unwrap();
    engine.release(request, after(0)).unwrap();
    assert_eq!(engine.quote_rest(run).await.unwrap().total.calls, 2);
    assert_eq!(editor.pick_up_due_runs(after(0)).await, [RunStatus::Waiting]);
    assert_eq!(editor.pick_up_due_runs(after(60)).await, []);
    editor.preview().await;
    assert_eq!(editor.answers(&editor.at("again")), ["Mine!"]);
}

#[tokio::test]
async fn an_approval_lapses_when_its_row_has_changed_by_the_time_that_the_run_goes_on() {
    let editor = reviewing(1, json!({})).await;
    editor.run().await;
    editor.engine.decide(editor.request(), None, APPROVED, after(0)).unwrap();
    editor.sql("UPDATE asks SET content = x'00'");
    assert_eq!(editor.pick_up_due_runs(after(60)).await, [RunStatus::Waiting]);
    assert_eq!(editor.engine.inbox().unwrap()[0].open, 1);
}

#[tokio::test]
async fn a_stopped_run_leaves_the_inbox_and_comes_back_as_it_was_and_an_erased_one_leaves_no_rows() {
    let editor = reviewing(2, json!({})).await;
    let (engine, run) = (&editor.engine, editor.run().await.run);
    engine.decide(editor.request(), Some(vec![1]), APPROVED, after(0)).unwrap();
    assert_eq!(engine.withdraw(run).await.unwrap().status, RunStatus::Stopped);
    assert!(engine.inbox().unwrap().is_empty());
    engine.resume(run, None).await.unwrap().finish(drop).await.unwrap();
    assert_eq!(engine.inbox().unwrap().iter().map(|entry| (entry.open, entry.approved)).collect::<Vec<_>>(), [(1, 1)]);
    engine.erase_workflow(editor.id).unwrap();
    assert_eq!([editor.count("requests"), editor.count("asks")], [0, 0]);
}
