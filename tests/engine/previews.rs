//! What the editor shows, before, during and after a run.

use rowmill_engine::*;
use scripted_provider::Response;
use serde_json::json;
use tokio::sync::watch;

use crate::editor::Editor;

#[tokio::test]
async fn opening_and_editing_spend_nothing_and_the_quote_follows_run_on() {
    let editor = Editor::new(30, json!({ "runOn": 10 })).await;
    let preview = editor.preview().await;
    let node = &preview.nodes[&NodeId::from("ask")];
    assert_eq!((preview.quote.unwrap().total.calls, node.all.unwrap().calls), (10, 30));
    assert_eq!((node.state, node.counts.not_run, node.last_run_cost_usd), (NodeState::Ready, 30, None));
    assert_eq!(editor.provider.count(), 0);
}

#[tokio::test]
async fn after_a_restart_the_answers_failures_and_cost_are_all_there() {
    let mut editor = Editor::new(3, json!({ "prompt": "{{ now }} {{ row.text }}" })).await;
    editor.provider.set_script(|call| {
        if call.prompt().ends_with('1') { Response::error(400, "bad", "No.") } else { call.say("Yes.") }
    });
    let report = editor.run().await;
    editor.reopen();

    let preview = editor.preview().await;
    let node = &preview.nodes[&NodeId::from("ask")];
    assert_eq!(
        (node.state, node.last_run_cost_usd, preview.can_resume),
        (NodeState::Partial, Some(report.cost_usd), true)
    );
    assert_eq!(editor.answers(&editor.at("ask")), ["Yes.", "failed", "Yes."]);
    assert_eq!(editor.provider.count(), 3);
}

#[tokio::test]
async fn a_change_makes_nodes_stale_and_undoing_it_brings_the_answers_back() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("ask"));
    let run = Some(editor.run().await.run);
    assert!(editor.path("out.csv").exists(), "a relative path starts beside the input");
    editor.edit(|workflow| workflow.nodes[1].label = Some("Renamed".to_owned()));
    assert_eq!(editor.state("save").await, (NodeState::Done, None));

    editor.set("ask", json!({ "prompt": "Of {{ row.text }}" }));
    assert!(editor.state("ask").await.1.unwrap().contains("settings changed"));
    assert!(editor.state("save").await.1.unwrap().contains("input changed"));
    assert_eq!(editor.answers(&editor.at("ask")), ["notRun"; 2]);
    let past = TableRef { run, ..editor.at("ask") };
    assert_eq!(editor.answers(&past), ["About ticket 0", "About ticket 1"]);
    let detail = editor.engine.inspect_row(&past, 1).unwrap();
    assert_eq!((detail.prompt.unwrap().parts[0].text.as_str(), detail.attempts.len()), ("About ", 1));

    editor.set("ask", json!({ "prompt": "About {{ row.text }}" }));
    editor.write_tickets(3);
    assert!(editor.state("in").await.1.unwrap().contains("file changed"));
    assert_eq!(editor.answers(&editor.at("ask")), ["About ticket 0", "About ticket 1", "notRun"]);
    let quote = editor.preview().await.quote.unwrap().total;
    assert_eq!((quote.calls, quote.reused), (1, 2));
}

#[tokio::test]
async fn a_node_with_a_problem_blocks_only_what_follows_it() {
    let editor = Editor::new(2, json!({ "prompt": "{{ row.txet }}" })).await;
    editor.add("save", "file.write", json!({ "path": "out.csv" }), Some("ask"));
    let preview = editor.preview().await;
    let states: Vec<_> = preview.nodes.values().map(|node| node.state).collect();
    assert_eq!(
        (states, preview.quote.is_none()),
        (vec![NodeState::Ready, NodeState::NeedsSetup, NodeState::Blocked], true)
    );
    assert!(editor.engine.inspect_prompt(&editor.at("ask"), 0).unwrap().problem.unwrap().contains("txet"));
}

#[tokio::test]
async fn a_whole_table_result_from_ten_rows_stays_on_show() {
    let editor = Editor::new(30, json!({ "runOn": 10 })).await;
    editor.add(
        "sum",
        "ai.prompt",
        json!({ "prompt": "{{ numRows }} rows", "mode": "payload", "runOn": "all" }),
        Some("ask"),
    );
    editor.run().await;
    editor.preview().await;
    let window = editor.engine.read_rows(&editor.at("sum"), &RowQuery::default()).unwrap().unwrap();
    assert_eq!(
        (editor.answers(&editor.at("sum")), window.incomplete),
        (vec!["10 rows".to_owned()], Some("10 of 30 rows".to_owned()))
    );
}

#[tokio::test]
async fn rows_appear_as_they_finish_and_stop_keeps_them() {
    let editor = Editor::new(8, json!({})).await;
    let (open, gate) = watch::channel(false);
    editor
        .provider
        .set_script(move |call| if call.prompt().ends_with('2') { call.echo() } else { call.echo().when_open(&gate) });
    let run = editor.engine.start(Job::of_saved(editor.id)).await.unwrap();
    assert!(editor.engine.preview(editor.id).await.unwrap().is_none());
    assert!(editor.engine.start(Job::of_saved(editor.id)).await.is_err());

    let mut live = None;
    let watch = |progress: Progress| {
        if progress.nodes.get(&NodeId::from("ask")).is_some_and(|node| node.done == 1)
            && editor.provider.count() == 5
            && live.is_none()
        {
            live = Some(editor.answers(&editor.at("ask")));
            editor.engine.stop(editor.id);
            open.send_replace(true);
        }
    };
    let report = run.finish(watch).await.unwrap();
    assert_eq!(live.unwrap()[1..4], ["pending", "About ticket 2", "pending"]);
    assert_eq!((report.status, report.calls), (RunStatus::Stopped, 5));
    assert!(editor.preview().await.can_resume);
    assert_eq!(editor.engine.quote_rest(report.run).await.unwrap().total.calls, 3);
    let resumed = editor.engine.resume(report.run, None).await.unwrap();
    resumed.stopper()();
    resumed.finish(drop).await.unwrap();
    assert!(editor.preview().await.can_resume);
    editor.set("ask", json!({ "prompt": "{{ row.id }}" }));
    assert!(!editor.preview().await.can_resume);
}

#[tokio::test]
async fn rows_can_be_filtered_searched_and_read_in_windows() {
    let editor = Editor::new(25, json!({})).await;
    editor
        .provider
        .set_script(|call| if call.prompt().ends_with('3') { Response::error(400, "bad", "No.") } else { call.echo() });
    editor.run().await;
    let indexes = |filter, search: &str, offset| {
        let window = editor
            .engine
            .read_rows(
                &editor.at("ask"),
                &RowQuery { view: View { filter, search: search.to_owned(), ..View::default() }, offset, limit: 2 },
            )
            .unwrap()
            .unwrap();
        (window.matching, window.rows.iter().map(|row| row.index).collect::<Vec<_>>())
    };
    assert_eq!(indexes(RowFilter::All, "", 24), (25, vec![24]));
    assert_eq!(indexes(RowFilter::Failed, "", 1), (3, vec![13, 23]));
    assert_eq!(indexes(RowFilter::All, "ABOUT ticket 2", 0), (5, vec![2, 20]));
    assert_eq!(indexes(RowFilter::All, ".*", 0), (0, vec![]));
}

#[tokio::test]
async fn after_any_edits_the_editor_shows_what_it_would_if_it_had_just_been_opened() {
    let mut editor = Editor::new(6, json!({})).await;
    editor.add("sum", "table.columns", json!({ "set": { "n": "row.id + 1" } }), Some("in"));
    editor.add("some", "flow.if", json!({ "condition": "row.n > 1" }), Some("sum"));
    editor.add("more", "ai.prompt", json!({ "prompt": "{{ row.n }}", "runOn": "all" }), Some("some.true"));
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..8 {
        for _ in 0..3 {
            let pick = random.usize(..3);
            match random.usize(..6) {
                0 => editor.write_tickets(5 + pick),
                1 => editor.set("sum", json!({ "set": { "n": format!("row.id + {pick}") } })),
                2 => editor.set("some", json!({ "condition": format!("row.n > {pick}") })),
                3 => editor.set("more", json!({ "prompt": format!("{pick}: {{{{ row.n }}}}") })),
                4 => drop(editor.run_job(editor.focus("more", &[2 + pick], false).await).await),
                _ => drop(editor.run().await),
            }
            editor.preview().await;
        }
        let shown =
            async |editor: &Editor| (editor.preview().await.quote.unwrap().total, editor.answers(&editor.at("more")));
        let kept = shown(&editor).await;
        editor.reopen();
        assert_eq!(shown(&editor).await, kept);
    }
}
