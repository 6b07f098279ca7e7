//! How long runs are kept, and erasing a workflow.

use rowmill_engine::*;
use scripted_provider::{Response, Site};
use serde_json::json;

use crate::editor::Editor;

/// Two tickets are answered, and each is posted to the site once.
async fn posting(site: &Site) -> Editor {
    let editor = Editor::new(2, json!({})).await;
    editor.add(
        "post",
        "http.request",
        json!({ "url": site.url, "method": "POST", "oncePer": "{{ row.id }}" }),
        Some("ask"),
    );
    editor
}

pub fn library_holds(editor: &Editor, text: &str) -> bool {
    let holds = |name| String::from_utf8_lossy(&std::fs::read(editor.path(name)).unwrap_or_default()).contains(text);
    holds("home/rowmill.db") || holds("home/rowmill.db-wal")
}

#[tokio::test]
async fn old_runs_go_and_their_answers_their_spending_and_what_was_done_once_stay() {
    let site = Site::start(|_| Response::raw(200, "posted".to_owned()));
    let mut editor = posting(&site).await;
    editor.add("new", "table.new", json!({ "key": ["id"] }), Some("in"));
    let old = editor.run().await;
    std::fs::write(editor.path("in.csv"), "id,text\n9,another\n").unwrap();
    let latest = editor.run().await;
    let (spent, chunks) = (editor.engine.spending(None, 1).unwrap().this_month_usd, editor.count("chunks"));

    editor.engine.keep_runs_for(Some(30)).unwrap();
    assert_eq!(editor.engine.storage().unwrap().runs, 2);
    editor.sql("UPDATE runs SET started_at = started_at - 40 * 86400000");
    assert_eq!([30, 90].map(|days| editor.engine.count_old_runs(days).unwrap()), [1, 0]);
    editor.reopen();
    assert!(editor.engine.run_report(old.run).is_err() && editor.count("chunks") < chunks);
    assert_eq!(editor.answers(&TableRef { run: Some(latest.run), ..editor.at("ask") }), ["About another"]);
    assert_eq!(editor.engine.spending(None, 1).unwrap().this_month_usd, spent);

    editor.write_tickets(2);
    let again = editor.run().await;
    assert_eq!((again.status, again.calls, site.count()), (RunStatus::Done, 0, 3));
    assert_eq!(again.nodes[&NodeId::from("new")].counts.rows, 0);
    assert_eq!(editor.engine.runs(None, 10).unwrap().len(), 1);
}

#[tokio::test]
async fn erasing_leaves_no_row_or_answer_in_the_file_and_spares_the_ledger_and_other_workflows() {
    let site = Site::start(|_| Response::raw(200, "private reply".to_owned()));
    let mut editor = posting(&site).await;
    let (erased, spent) = (editor.id, editor.run().await.cost_usd.unwrap());
    editor.id = editor.engine.duplicate_workflow(erased).unwrap();
    std::fs::write(editor.path("in.csv"), "id,text\n9,another\n").unwrap();
    editor.edit(|workflow| drop((workflow.nodes.pop(), workflow.edges.pop())));
    let other = editor.run().await;
    assert!(library_holds(&editor, "ticket 1") && library_holds(&editor, "private reply"));

    editor.engine.delete_workflow(erased).unwrap();
    editor.engine.erase_workflow(erased).unwrap();
    assert!(!library_holds(&editor, "ticket 1") && !library_holds(&editor, "private reply"));
    assert!(editor.engine.workflows_on(Shelf::Deleted).unwrap().is_empty());
    assert_eq!(editor.engine.spending(None, 1).unwrap().this_month_usd, spent + other.cost_usd.unwrap());
    assert_eq!(editor.answers(&TableRef { run: Some(other.run), ..editor.at("ask") }), ["About another"]);
    assert_eq!(editor.run().await.calls, 0);

    editor.write_tickets(2);
    editor.add(
        "post",
        "http.request",
        json!({ "url": site.url, "method": "POST", "oncePer": "{{ row.id }}" }),
        Some("ask"),
    );
    assert_eq!((editor.run().await.calls, site.count()), (2, 2));
}

#[tokio::test]
async fn running_a_file_again_with_rows_added_at_either_end_stores_little_more_than_those_rows() {
    let editor = Editor::new(1, json!({ "runOn": "test" })).await;
    editor.add("sort", "table.sort", json!({ "by": [{ "column": "id", "descending": true }] }), Some("in"));
    let mut stored = Vec::new();
    for rows in [10..30_000, 10..30_000, 0..30_010] {
        let text =
            |mut random: fastrand::Rng| String::from_iter((0..random.usize(100..200)).map(|_| random.alphabetic()));
        let line = |row| format!("{row},{}\n", text(fastrand::Rng::with_seed(row)));
        std::fs::write(editor.path("in.csv"), format!("id,text\n{}", String::from_iter(rows.map(line)))).unwrap();
        editor.run().await;
        stored.push(editor.number("SELECT sum(length(bytes)) FROM chunks"));
    }
    assert!(stored[1] == stored[0] && stored[2] - stored[1] < stored[0] / 5, "{stored:?}");
}

#[tokio::test]
async fn nothing_is_erased_from_under_a_run() {
    let editor = Editor::new(1, json!({})).await;
    let run = editor.engine.start(Job::of_saved(editor.id)).await.unwrap();
    assert!(editor.engine.erase_workflow(editor.id).unwrap_err().to_string().contains("under way"));
    assert_eq!(run.finish(drop).await.unwrap().status, RunStatus::Done);
}
