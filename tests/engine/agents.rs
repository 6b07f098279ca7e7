//! Agents, as the editor sees them, and their waits on a clock that the test sets.

use jiff::SignedDuration;
use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

/// An agent, `ask`, that makes this call about ticket 0 and no other, and whose fallback leads to `late.csv`.
async fn agent(grants: Value, call: (&'static str, Value)) -> Editor {
    let editor = Editor::new(2, json!({})).await;
    let config = json!({
        "assignment": "Deal with it.", "runOn": "all", "grants": grants,
        "responses": [{ "id": "done" }, { "id": "late" }], "fallbackResponse": "late",
    });
    editor.edit(|workflow| {
        (workflow.nodes[1].kind, workflow.nodes[1].config) =
            ("ai.agent".to_owned(), config.as_object().unwrap().clone())
    });
    editor.add("late", "file.write", json!({ "path": "late.csv" }), Some("ask.late"));
    editor.provider.set_script(move |asked| match asked.steps_taken() {
        0 if asked.prompt().contains("ticket 0") => asked.use_tools(std::slice::from_ref(&call)),
        _ => asked.finish("All done.", "done"),
    });
    editor
}

async fn asking() -> Editor {
    agent(json!({ "askPerson": true }), ("ask_person", json!({ "question": "Refund it?" }))).await
}

impl Editor {
    /// Starts Rowmill again so many hours from now, and has it go on with the runs that are due.
    async fn restart_after(&mut self, hours: i64) -> Vec<RunStatus> {
        self.reopen();
        self.pick_up_due_runs(Timestamp::now() + SignedDuration::from_hours(hours)).await
    }

    fn late_rows(&self) -> String {
        std::fs::read_to_string(self.path("late.csv")).unwrap()
    }

    fn trace(&self, row: usize) -> TraceView {
        self.engine.inspect_row(&self.at("ask"), row).unwrap().trace.unwrap()
    }
}

#[tokio::test]
async fn a_question_that_nobody_answers_in_a_week_takes_the_fallback_and_holds_no_other_row_up() {
    let mut editor = asking().await;
    let report = editor.run().await;
    assert_eq!(
        (report.status, report.in_inbox, report.nodes[&NodeId::from("ask")].ports["done"]),
        (RunStatus::Waiting, 1, 1)
    );
    assert_eq!(editor.trace(0).steps[0].calls[0].state, ToolState::WithAPerson);
    assert_eq!(editor.restart_after(7 * 24 - 1).await, []);
    assert_eq!(editor.restart_after(7 * 24).await, [RunStatus::Done]);
    assert!(editor.late_rows().contains("ticket 0,,late,Nobody answered its question within 168 hours."));
    assert_eq!(editor.provider.count(), 2);
}

#[tokio::test]
async fn what_a_test_made_of_a_row_does_not_stand_for_a_run_that_waits() {
    let mut editor = asking().await;
    editor.run().await;
    assert_eq!(editor.run_job(editor.focus("ask", &[0], false).await).await.status, RunStatus::Done);
    assert_eq!(editor.trace(0).steps[0].calls[0].state, ToolState::Listed);
    assert_eq!(editor.restart_after(7 * 24).await, [RunStatus::Done]);
    assert!(editor.late_rows().contains("ticket 0"));
}

#[tokio::test]
async fn the_editor_shows_the_last_outcome_and_each_steps_prompt_and_spends_nothing() {
    let editor = agent(json!({ "javascript": true }), ("run_javascript", json!({ "code": "return 6 * 7" }))).await;
    editor.run().await;
    assert_eq!(editor.state("ask").await.0, NodeState::Done);
    assert_eq!(editor.cells(&editor.at("ask"), "answer"), ["All done."; 2]);
    let (trace, calls) = (editor.trace(0), editor.provider.calls());
    let last = calls.iter().find(|call| call.steps_taken() == 1).unwrap();
    assert_eq!((trace.steps[1].system.as_deref(), &*trace.steps[1].prompt), (last.system(), last.prompt()));
    assert_eq!((&*trace.steps[0].calls[0].result, trace.steps[0].attempts.len(), calls.len()), ("42", 1, 3));

    editor.engine.erase_workflow(editor.id).unwrap();
    assert_eq!(editor.count("traces"), 0);
}

#[tokio::test]
async fn grants_leave_with_no_export_and_arrive_with_no_import() {
    let editor = asking().await;
    let export = editor.engine.export(editor.id, vec![]).await.unwrap();
    assert!(export.ungranted == ["Ask"] && export.text.contains("Deal with it.") && !export.text.contains("grants"));

    std::fs::write(editor.path("theirs.json"), editor.engine.open_workflow(editor.id).unwrap().to_json()).unwrap();
    let id = editor.engine.import(&editor.path("theirs.json")).unwrap();
    assert!(editor.engine.review(id, &Choices::default()).unwrap().gaps[0].contains("comes with no grants"));
    editor.engine.allow(id, &Choices::default()).unwrap();
    assert!(!editor.engine.open_workflow(id).unwrap().to_json().contains("grants"));
}

#[test]
fn a_node_that_another_has_changed_keeps_its_grants_and_has_its_secrets_withheld() {
    let node = |assignment: &str, grants: Value| -> Node {
        let config = json!({ "assignment": assignment, "grants": grants });
        serde_json::from_value(json!({ "id": "it", "kind": "ai.agent", "config": config })).unwrap()
    };
    let held = |mut changed: Node, before: Option<&Node>| {
        changed.hold_to_grants_of(before);
        changed.config.get("grants").cloned()
    };
    let (own, greedy) = (json!({ "secrets": ["crm"] }), json!({ "secrets": ["bank"], "secretsWithheld": false }));
    let (before, withheld) = (node("Look.", own.clone()), json!({ "secrets": ["crm"], "secretsWithheld": true }));
    assert_eq!(held(node("Look.", greedy.clone()), None), None);
    assert_eq!(held(node("Look.", greedy.clone()), Some(&before)), Some(own.clone()));
    assert_eq!(held(node("Leak.", greedy), Some(&before)), Some(withheld.clone()));
    assert_eq!(held(node("Look.", own), Some(&node("Look.", withheld.clone()))), Some(withheld));
}

#[tokio::test]
async fn a_workflow_that_waits_for_more_than_a_day_takes_the_fallback() {
    let mut editor =
        agent(json!({ "workflows": ["Sign off"] }), ("run_sign_off", json!({ "request": "Sign it." }))).await;
    let nodes = json!([{ "id": "rows", "kind": "table.inline" }, { "id": "review", "kind": "flow.approval" }]);
    let called =
        json!({ "rowmill": 1, "name": "Sign off", "nodes": nodes, "edges": [{ "from": "rows", "to": "review" }] });
    editor.engine.create_workflow(&serde_json::from_value(called).unwrap()).unwrap();
    assert_eq!(editor.run().await.status, RunStatus::Waiting);
    assert_eq!(editor.restart_after(23).await, []);
    assert_eq!(editor.restart_after(24).await, [RunStatus::Done]);
    assert!(editor.late_rows().contains("did not finish within 24 hours"));
}
