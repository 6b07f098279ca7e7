//! Workflows, presets and spending in the library.

use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;

#[tokio::test]
async fn a_draft_is_saved_as_typed_and_a_deletion_can_be_undone() {
    let mut editor = Editor::new(1, json!({ "outputSchema": "{ \"type\": " })).await;
    editor.engine.delete_workflow(editor.id).unwrap();
    assert!(editor.engine.workflows().unwrap().is_empty());
    editor.engine.restore_workflow(editor.id).unwrap();
    editor.reopen();
    assert_eq!(editor.engine.open_workflow(editor.id).unwrap().nodes[1].config["outputSchema"], "{ \"type\": ");
    let problems = editor.engine.outline(Job::of_saved(editor.id)).await.unwrap().problems;
    assert_eq!(problems[0].setting.as_deref(), Some("outputSchema"));
    assert!(matches!(editor.engine.target("Tickets"), Ok(Target::Saved(id)) if id == editor.id));
}

#[tokio::test]
async fn a_preset_supplies_what_the_node_leaves_unset() {
    let editor = Editor::new(1, json!({ "agentId": "user/terse", "instructions": "In French." })).await;
    let preset = json!({ "id": "user/terse", "name": "Terse", "modelId": "mock/large", "instructions": "Be terse.", "temperature": 0.2 });
    editor.engine.save_preset(&serde_json::from_value(preset).unwrap()).unwrap();
    editor.run().await;
    editor.set("ask", json!({ "modelId": "mock/small", "temperature": 0 }));
    editor.run().await;
    let calls = editor.provider.calls();
    let sent: Vec<_> = calls.iter().map(|call| (call.model(), call.body["temperature"].as_f64().unwrap())).collect();
    assert_eq!((sent, calls[0].system()), (vec![("large", 0.2), ("small", 0.0)], Some("Be terse.\n\nIn French.")));
}

#[tokio::test]
async fn a_typed_path_replaces_someone_elses_file_only_once_it_is_chosen() {
    let editor = Editor::new(1, json!({})).await;
    std::fs::write(editor.path("notes.csv"), "mine").unwrap();
    editor.add("save", "file.write", json!({ "path": "notes.csv" }), Some("ask"));
    assert_eq!(editor.state("save").await.0, NodeState::NeedsSetup);
    editor.engine.choose_destination(&editor.path("notes.csv")).unwrap();
    assert_eq!(editor.run().await.status, RunStatus::Done);
}

#[tokio::test]
async fn spending_counts_tests_and_runs_and_what_reuse_saved() {
    let editor = Editor::new(4, json!({})).await;
    let test = editor.run_job(editor.focus("ask", &[0], false).await).await.cost_usd.unwrap();
    let total = test + editor.run().await.cost_usd.unwrap();
    let spending = editor.engine.spending(Some(editor.id), 7).unwrap();
    assert_eq!(
        [spending.total.cost_usd, spending.this_month_usd, spending.by_day[6].cost_usd, spending.saved_usd],
        [total, total, total, test]
    );
    assert_eq!(
        [&spending.by_workflow[0].label, &spending.by_node[0].label, &spending.by_model[0].label],
        ["Tickets", "ask", "mock/small"]
    );
}

#[tokio::test]
async fn a_formula_named_by_a_year_has_a_key_that_javascript_leaves_in_place_and_a_plain_one_in_files() {
    let editor = Editor::new(1, json!({})).await;
    editor.add("years", "table.columns", json!({ "set": { "base": "7", "2024": "row.base * 2" } }), Some("in"));
    let workflow = editor.engine.open_workflow(editor.id).unwrap();
    let sent = serde_json::to_value(&workflow).unwrap();
    assert!(sent["nodes"][2]["config"]["set"].as_object().unwrap().keys().all(|key| key.parse::<u32>().is_err()));
    assert_eq!(serde_json::from_value::<Workflow>(sent).unwrap(), workflow);
    editor.export().await;
    assert!(std::fs::read_to_string(editor.path("flow.json")).unwrap().contains(r#""2024": "row.base * 2""#));

    editor.preview().await;
    editor.set("years", json!({ "set": { "base": "7", "2024": "row.base *" } }));
    assert_eq!(editor.state("years").await.0, NodeState::NeedsSetup);
    assert_eq!(editor.answers(&editor.at("years")), ["14"], "the last good rows stay");
}
