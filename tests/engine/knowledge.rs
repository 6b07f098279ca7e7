//! Knowledge bases, as the editor meets them.

use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;
use crate::model_cache::share_models_with;

/// Its prompt is grounded in a base of one file, which is not indexed yet.
async fn grounded(tickets: usize) -> (Editor, BaseId) {
    let editor = Editor::new(tickets, json!({ "knowledge": "Rules" })).await;
    std::fs::write(editor.path("rules.md"), "# Closing\nA ticket is closed after a week.").unwrap();
    let base = editor.engine.create_knowledge_base("Rules", None).unwrap();
    editor.engine.add_knowledge(base, &[editor.path("rules.md")]).unwrap();
    (editor, base)
}

async fn indexed(tickets: usize) -> (Editor, BaseId) {
    let (editor, base) = grounded(tickets).await;
    share_models_with(&editor.path("home"));
    editor.engine.update_knowledge(base, |_| {}).await.unwrap();
    (editor, base)
}

#[tokio::test]
async fn opening_a_workflow_downloads_nothing_and_still_quotes_its_passages() {
    let (editor, _) = grounded(3).await;
    let quote = editor.preview().await.quote.unwrap().total;
    let prompt = editor.engine.inspect_prompt(&editor.at("ask"), 0).unwrap().prompt.unwrap();
    editor.engine.refresh_knowledge().await.unwrap();
    assert!(quote.calls == 3 && prompt.tokens > 800 && prompt.passages.is_empty());
    assert!(!editor.path("home/models").exists());
}

#[tokio::test]
async fn a_preview_embeds_only_its_first_rows_and_after_a_run_and_a_restart_shows_every_answer() {
    let (mut editor, _) = indexed(150).await;
    for prompt in ["About {{ row.text }}", "Tell me about {{ row.text }}"] {
        editor.set("ask", json!({ "prompt": prompt }));
        assert_eq!(editor.preview().await.quote.unwrap().total.calls, 150);
        assert_eq!(editor.count("knowledge_searches"), 96);
    }
    editor.run().await;
    editor.reopen();
    // The file is read again, and gives the same passage.
    std::fs::write(editor.path("rules.md"), "# Closing\n\nA ticket is closed after a week.\n").unwrap();
    assert_eq!(editor.preview().await.quote.unwrap().total.reused, 150);
    assert_eq!(editor.cells(&editor.at("ask"), "sources")[149], "rules.md › Closing");

    editor.engine.delete_workflow(editor.id).unwrap();
    editor.engine.erase_workflow(editor.id).unwrap();
    assert_eq!([editor.count("knowledge_searches"), editor.count("run_passages")], [0, 0]);
}

#[tokio::test]
async fn an_edited_document_makes_the_node_stale_and_a_past_run_still_shows_what_was_sent() {
    let (editor, _) = indexed(2).await;
    let run = editor.run().await.run;
    assert_eq!(editor.state("ask").await.0, NodeState::Done);
    std::fs::write(editor.path("rules.md"), "# Closing\nA ticket is closed after a fortnight.").unwrap();
    assert_eq!(editor.state("ask").await, (NodeState::Stale, Some("Its input changed since the last run.".to_owned())));

    let passage = |run| {
        let detail = editor.engine.inspect_row(&TableRef { run, ..editor.at("ask") }, 1).unwrap();
        (detail.prompt.unwrap().passages[0].text.clone(), detail.attempts.len())
    };
    assert_eq!(passage(Some(run)), ("A ticket is closed after a week.".to_owned(), 1));
    assert_eq!(passage(None), ("A ticket is closed after a fortnight.".to_owned(), 0));
}

#[tokio::test]
async fn a_stopped_update_keeps_its_work_and_is_taken_up_again_only_when_asked() {
    let (editor, base) = indexed(1).await;
    let engine = &editor.engine;
    let rules = String::from_iter((0..100).map(|rule| format!("# Rule {rule}\nKeep it.\n")));
    std::fs::write(editor.path("rules.md"), rules).unwrap();
    let stop_midway = |now: &Indexing| {
        if now.share_of_file > 0.0 {
            engine.stop_knowledge_update(base);
        }
    };
    let first = engine.update_knowledge(base, stop_midway).await.unwrap();
    engine.refresh_knowledge().await.unwrap();
    let entry = engine.knowledge_bases().unwrap().remove(0);
    assert!(first.stopped && entry.indexing.is_none() && entry.passages == 1);
    assert!(engine.update_knowledge(base, |_| {}).await.unwrap().embedded <= 100 - first.embedded);

    std::fs::write(editor.path("rules.md"), "# One\nA.\n# Two\nB.").unwrap();
    engine.refresh_knowledge().await.unwrap();
    assert_eq!(engine.knowledge_bases().unwrap()[0].passages, 2);
}

#[tokio::test]
async fn the_scheduler_takes_in_changed_files_again_and_again() {
    let (editor, _) = indexed(1).await;
    let (mut scheduler, mut now) = (Scheduler::new(&editor.engine), jiff::Timestamp::now());
    for passages in [2, 3] {
        let rules = String::from_iter((0..passages).map(|rule| format!("# Rule {rule}\nKeep it.\n")));
        std::fs::write(editor.path("rules.md"), rules).unwrap();
        for looks in 0.. {
            if editor.engine.knowledge_bases().unwrap()[0].passages == passages {
                break;
            }
            assert!(looks < 6000, "it never came about");
            now += jiff::SignedDuration::from_mins(10);
            scheduler.look(now).await.unwrap();
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    }
}

#[tokio::test]
async fn workflows_follow_a_base_that_is_renamed() {
    let (editor, base) = grounded(1).await;
    editor.add("agent", "ai.agent", json!({ "assignment": "Look", "grants": { "knowledge": ["rules"] } }), Some("ask"));
    editor.engine.rename_knowledge_base(base, " House rules ").unwrap();
    assert_eq!(
        editor.engine.open_workflow(editor.id).unwrap().nodes[2].config["grants"]["knowledge"][0],
        "House rules"
    );
    assert_eq!(editor.engine.open_workflow(editor.id).unwrap().nodes[1].config["knowledge"], "House rules");
    assert_eq!(editor.engine.outline(Job::of_saved(editor.id)).await.unwrap().problems, []);
}

#[tokio::test]
async fn economies_are_tried_with_each_rows_passages() {
    let (editor, _) = indexed(6).await;
    let request = EconomyRequest { node: "ask".into(), cheaper_model: None };
    editor.engine.try_economies(Job::of_saved(editor.id), request, drop).await.unwrap();
    let calls = editor.provider.calls();
    assert!(calls.len() == 7 && calls.iter().all(|call| call.prompt().contains("closed after a week")));
}
