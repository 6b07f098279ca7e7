use std::io::Write;

use super::*;

/// Watches `folder`, which holds one file already, for tables that have been still for ten seconds.
fn watching(editor: &Editor, name: &str, folder: &str, saves_as: &str) -> WorkflowId {
    std::fs::create_dir_all(editor.path(folder)).unwrap();
    std::fs::write(editor.path(folder).join("old.csv"), "text\nold\n").unwrap();
    let nodes = [
        ("file", "trigger.file", json!({ "folder": editor.path(folder) })),
        prompt("ask", "{{ ctx.name }}: {{ row.text }}"),
        ("save", "file.write", json!({ "path": editor.path(saves_as) })),
    ];
    editor.another(name, &nodes, &["file>ask", "ask>save"])
}

#[tokio::test]
async fn a_file_that_is_still_being_written_is_not_read_until_it_has_settled() {
    let editor = Editor::new(0, json!({})).await;
    editor.switch_on(watching(&editor, "Watcher", "drop", "out.csv"), second(0)).await;
    let (mut scheduler, mut file) = (editor.scheduler(), std::fs::File::create(editor.path("drop/new.csv")).unwrap());
    std::fs::write(editor.path("drop/other.csv.crdownload"), "text\nhalf").unwrap();
    assert!(runs_during(&mut scheduler, 0..30).await.is_empty());
    for (turn, piece) in (3..).zip(["text\n", "one\n", "tw", "o\n"]) {
        file.write_all(piece.as_bytes()).unwrap();
        assert!(runs_during(&mut scheduler, turn * 10..turn * 10 + 10).await.is_empty());
    }
    let [run] = &runs_during(&mut scheduler, 70..200).await[..] else { panic!("not one run") };
    assert_eq!(run.started_by.as_deref(), Some("the file new.csv"));
    assert_eq!(editor.prompts(), ["new.csv: one", "new.csv: two"]);
}

#[tokio::test]
async fn a_workflow_is_not_triggered_by_its_own_file_and_by_hand_takes_the_newest_of_the_others() {
    let mut editor = Editor::new(0, json!({})).await;
    let id = watching(&editor, "Watcher", "drop", "drop/out.csv");
    editor.switch_on(id, second(0)).await;
    // One changes and one arrives while nothing is running.
    let earlier = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
    std::fs::File::options().append(true).open(editor.path("drop/old.csv")).unwrap().set_modified(earlier).unwrap();
    std::fs::write(editor.path("drop/new.csv"), "text\nfresh\n").unwrap();
    editor.reopen();
    let mut scheduler = editor.scheduler();
    let causes: Vec<_> =
        runs_during(&mut scheduler, 0..100).await.into_iter().filter_map(|run| run.started_by).collect();
    assert_eq!(causes, ["the file old.csv", "the file new.csv"]);

    let by_hand = editor.run_job(Job::of_saved(id)).await;
    assert_eq!(
        (editor.column_in(&by_hand, "ask", "result"), by_hand.started_by),
        (vec!["new.csv: fresh".to_owned()], None)
    );
    assert!(runs_during(&mut scheduler, 100..200).await.is_empty());
}

#[tokio::test]
async fn two_workflows_that_write_into_each_others_folders_stop_three_deep() {
    let editor = Editor::new(0, json!({})).await;
    for id in [watching(&editor, "Ping", "a", "b/ping.csv"), watching(&editor, "Pong", "b", "a/pong.csv")] {
        editor.switch_on(id, second(0)).await;
    }
    std::fs::write(editor.path("a/new.csv"), "text\nserve\n").unwrap();
    let names: Vec<_> = runs_during(&mut editor.scheduler(), 0..300).await.into_iter().map(|run| run.name).collect();
    assert_eq!(names, ["Ping", "Pong", "Ping", "Pong"]);
}

#[tokio::test]
async fn a_folder_that_has_gone_is_pointed_out_until_it_is_back() {
    let editor = Editor::new(0, json!({})).await;
    let (id, mut scheduler) = (watching(&editor, "Watcher", "drop", "out.csv"), editor.scheduler());
    editor.switch_on(id, second(0)).await;
    std::fs::rename(editor.path("drop"), editor.path("away")).unwrap();
    runs_during(&mut scheduler, 0..10).await;
    assert!(editor.trigger(id).trouble.unwrap().contains("drop cannot be read"));
    std::fs::rename(editor.path("away"), editor.path("drop")).unwrap();
    assert!(runs_during(&mut scheduler, 10..50).await.is_empty());
    assert_eq!(editor.trigger(id).trouble, None);
}

#[tokio::test]
async fn a_file_whose_other_rows_wait_in_the_inbox_starts_nothing_until_they_are_in_it() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("review", "flow.approval", json!({}), Some("ask"));
    editor.add("save", "file.write", json!({ "path": editor.path("drop/signed.csv") }), Some("review.approved"));
    editor.switch_on(watching(&editor, "Watcher", "drop", "out.csv"), second(0)).await;
    editor.run().await;
    let (request, mut scheduler) = (editor.engine.inbox().unwrap()[0].id, editor.scheduler());
    for (row, watched) in [(1, 0), (2, 1)] {
        let start = i64::from(row) * 100;
        editor.engine.decide(request, Some(vec![row]), Some(Decision::Approved), second(start)).unwrap();
        editor.engine.release(request, second(start)).unwrap();
        let runs = runs_during(&mut scheduler, start..start + 50).await;
        assert!(editor.path("drop/signed.csv").exists());
        assert_eq!(runs.iter().filter(|run| run.name == "Watcher").count(), watched);
    }
}
