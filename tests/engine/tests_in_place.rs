//! Testing a node on a few rows.

use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;

#[tokio::test]
async fn a_test_asks_about_the_selected_rows_and_the_run_reuses_them() {
    let editor = Editor::new(3, json!({ "runOn": "test" })).await;
    editor.add("save", "file.write", json!({}), Some("ask"));
    let report = editor.run_job(editor.focus("ask", &[1], false).await).await;
    assert_eq!((report.status, report.calls, report.test), (RunStatus::Done, 1, true));
    assert_eq!(report.nodes[&NodeId::from("ask")].counts.rows, 1);
    assert_eq!(editor.answers(&editor.at("ask")), ["notRun", "About ticket 1", "notRun"]);
    assert!(editor.preview().await.last_run.is_none());

    editor.set("ask", json!({ "runOn": "all" }));
    editor.set("save", json!({ "path": "out.csv" }));
    let report = editor.run().await;
    assert_eq!((report.calls, report.reused), (2, 1));
}

#[tokio::test]
async fn a_test_runs_only_what_it_needs_upstream_and_can_be_quoted_first() {
    let editor = Editor::new(50, json!({})).await;
    editor.add("more", "ai.prompt", json!({ "prompt": "{{ row.result }}!" }), Some("ask"));
    editor.add("other", "ai.prompt", json!({ "prompt": "{{ row.id }}", "runOn": "all" }), Some("in"));
    let job = editor.focus("more", &[0, 2], false).await;
    let quote = editor.engine.quote(job.clone()).await.unwrap();
    assert_eq!(
        quote.nodes.iter().map(|(id, node)| (id.as_str(), node.calls)).collect::<Vec<_>>(),
        [("ask", 2), ("more", 2)]
    );
    assert_eq!(editor.run_job(job).await.calls, 4);
    assert_eq!(editor.answers(&editor.at("more"))[..3], ["About ticket 0!", "notRun", "About ticket 2!"]);
}

#[tokio::test]
async fn ask_again_replaces_one_answer_and_pays_for_nothing_upstream() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("more", "ai.prompt", json!({ "prompt": "{{ row.result }}!", "runOn": "all" }), Some("ask"));
    editor.run().await;
    editor.provider.set_script(|call| call.say("New."));
    assert_eq!(editor.run_job(editor.focus("more", &[1], true).await).await.calls, 1);
    editor.preview().await;
    assert_eq!(editor.answers(&editor.at("more")), ["About ticket 0!", "New."]);
}

#[tokio::test]
async fn a_tested_twin_keeps_its_own_answer_where_answers_vary() {
    let editor = Editor::new(3, json!({ "prompt": "Same", "temperature": 1 })).await;
    editor.provider.set_script(|call| call.say(&format!("Answer {}", call.number)));
    editor.run_job(editor.focus("ask", &[2], false).await).await;
    assert_eq!(editor.run().await.calls, 2);
    assert_eq!(editor.answers(&editor.at("ask"))[2], "Answer 0");
    assert_eq!(editor.engine.inspect_row(&editor.at("ask"), 2).unwrap().attempts[0].reply.as_deref(), Some("Answer 0"));
}

#[tokio::test]
async fn a_row_opens_to_its_prompt_as_sent_and_every_attempt() {
    let editor = Editor::new(1, json!({ "response": "json" })).await;
    editor.provider.set_script(|call| call.say(if call.is_repair() { "[1]" } else { "Well…" }));
    editor.run_job(editor.focus("ask", &[0], false).await).await;
    let detail = editor.engine.inspect_row(&editor.at("ask"), 0).unwrap();

    let (prompt, sent) = (detail.prompt.unwrap(), &editor.provider.calls()[0]);
    let parts: Vec<_> = prompt.parts.iter().map(|part| (part.text.as_str(), part.inserted)).collect();
    assert_eq!((parts, prompt.system.as_deref()), (vec![("About ", false), ("ticket 0", true)], sent.system()));
    let attempts: Vec<_> =
        detail.attempts.iter().map(|attempt| (attempt.purpose, attempt.reply.as_deref().unwrap())).collect();
    assert_eq!(attempts, [(Purpose::First, "Well…"), (Purpose::Repair, "[1]")]);
    assert_eq!(detail.attempts[0].input_tokens, Some(sent.input_tokens()));
}

#[tokio::test]
async fn pinned_rows_outlast_their_file_and_are_tested_with_nothing_upstream() {
    let editor = Editor::new(3, json!({})).await;
    editor.add("more", "ai.prompt", json!({ "prompt": "{{ outputs.ask.result }} {{ row.id + 1 }}" }), Some("ask"));
    editor.run().await;
    let id = editor.window(&editor.at("ask")).rows[1].id;
    let mut pinned = editor.engine.rows_to_pin(&editor.at("ask"), &[id]).unwrap();
    pinned.push(serde_json::from_value(json!({ "id": "41", "result": "Typed" })).unwrap());
    editor.edit(|workflow| workflow.nodes[2].pinned = pinned);
    std::fs::write(editor.path("in.csv"), "id,text\n7,other\n").unwrap();

    let focus = Some(Focus { node: "more".into(), rows: Vec::new(), fresh: false, pinned: true });
    assert_eq!(editor.run_with(RunRequest { focus, ..RunRequest::default() }).await.calls, 2);
    editor.preview().await;
    assert_eq!(editor.answers(&TableRef { pinned: true, ..editor.at("more") }), ["About ticket 1 2", "Typed 42"]);
    assert_eq!(editor.answers(&editor.at("more")), ["notRun"]);
}

#[tokio::test]
async fn a_run_up_to_a_node_leaves_the_rest_alone_and_finishes_no_row_for_good() {
    let editor = Editor::new(3, json!({})).await;
    editor.add("new", "table.new", json!({ "key": ["id"] }), Some("ask"));
    editor.add("save", "file.write", json!({}), Some("new"));
    let report = editor.run_with(RunRequest { up_to: Some("new".into()), ..RunRequest::default() }).await;
    assert_eq!((report.status, report.test, report.calls, report.nodes.len()), (RunStatus::Done, false, 3, 3));
    assert!(!editor.preview().await.can_resume);

    editor.set("save", json!({ "path": "out.csv" }));
    assert_eq!(editor.run().await.nodes[&NodeId::from("save")].counts.rows, 3);
}

#[tokio::test]
async fn a_test_of_the_workflow_shows_at_its_source_only_the_rows_that_go_on() {
    let editor = Editor::new(30, json!({})).await;
    editor.preview().await;
    let selected = Some(vec![editor.window(&editor.at("in")).rows[20].id]);
    let report = editor.run_with(RunRequest { test: Some(Trial::default()), selected, ..RunRequest::default() }).await;
    assert_eq!(report.nodes[&NodeId::from("in")].counts.rows, 1);
    assert_eq!(editor.answers(&TableRef { run: Some(report.run), ..editor.at("in") }), ["ticket 20"]);
}
