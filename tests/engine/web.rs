//! Web requests in the editor.

use rowmill_engine::*;
use scripted_provider::{Response, Site};
use serde_json::json;

use crate::editor::Editor;

#[tokio::test]
async fn a_preview_sends_nothing_and_shows_the_last_responses_and_answers_after_a_restart() {
    let site = Site::start(|visit| Response::raw(200, format!("page {}", visit.target)));
    let mut editor = Editor::new(3, json!({})).await;
    editor.add("get", "http.request", json!({ "url": site.url.clone() + "/{{ row.id }}" }), Some("in"));
    editor.add("sum", "ai.prompt", json!({ "prompt": "{{ row.body }}", "runOn": "all" }), Some("get"));
    editor.preview().await;
    assert_eq!(site.count(), 0);

    assert_eq!(editor.run_job(editor.focus("sum", &[1], false).await).await.status, RunStatus::Done);
    assert_eq!(site.visits().iter().map(|visit| visit.target.as_str()).collect::<Vec<_>>(), ["/1"]);
    editor.run().await;
    editor.reopen();
    let quote = editor.preview().await.quote.unwrap();
    assert_eq!(editor.answers(&editor.at("sum")), ["page /0", "page /1", "page /2"]);
    // The next run reads the pages anew, and they may have changed.
    assert_eq!((site.count(), quote.nodes[&NodeId::from("sum")].calls), (4, 3));
}

#[tokio::test]
async fn a_typed_token_reaches_no_library_export_or_history() {
    let (editor, typed) = (Editor::new(1, json!({})).await, "hunter2hunter2");
    let settings = json!({ "url": format!("https://me:{typed}@example.com"), "headers": { "Authorization": typed } });
    editor.add("get", "http.request", settings, Some("in"));
    editor.run_job(editor.focus("ask", &[0], false).await).await;
    editor.export().await;

    let outline = editor.engine.outline(Job::of_saved(editor.id)).await.unwrap();
    assert!(outline.problems[0].message.contains("Use a named secret"));
    for file in ["flow.json", "home/rowmill.db", "home/rowmill.db-wal"] {
        assert!(!String::from_utf8_lossy(&std::fs::read(editor.path(file)).unwrap()).contains(typed), "{file}");
    }
}
