//! Versions, and what changed in each.

use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;

fn changes(editor: &Editor) -> Vec<(Occasion, Vec<String>)> {
    editor
        .engine
        .versions(editor.id)
        .unwrap()
        .kept
        .into_iter()
        .map(|version| (version.occasion, version.changes))
        .collect()
}

#[tokio::test]
async fn typing_makes_no_versions_and_a_pause_a_run_or_a_lost_node_makes_one() {
    let editor = Editor::new(1, json!({})).await;
    (0..50).for_each(|length| editor.set("ask", json!({ "prompt": "a".repeat(length + 1) })));
    assert_eq!(changes(&editor), [(Occasion::Created, vec![])]);
    assert_eq!(editor.engine.versions(editor.id).unwrap().unkept, ["Added “In”", "Added “Ask”"]);

    editor.sql("UPDATE workflows SET updated_at = updated_at - 5 * 60000");
    editor.set("ask", json!({ "runOn": 10 }));
    editor.run().await;
    editor.edit(|workflow| workflow.nodes[0].position = serde_json::from_value(json!({ "x": 1, "y": 2 })).unwrap());
    editor.run().await;
    editor.edit(|workflow| workflow.nodes[1].label = Some("Reply".to_owned()));
    editor.edit(|workflow| drop(workflow.nodes.pop()));
    let told = changes(&editor);
    assert_eq!(
        told.iter().map(|(occasion, _)| *occasion).collect::<Vec<_>>(),
        [Occasion::Edited, Occasion::Run, Occasion::Edited, Occasion::Created]
    );
    assert_eq!(
        [&told[0].1, &told[1].1],
        [&["Renamed “Ask” to “Reply”"], &["Changed Run on of “Ask” from “all” to “10”"]]
    );
    assert_eq!(editor.engine.versions(editor.id).unwrap().unkept, ["Removed “Reply”"]);
}

#[tokio::test]
async fn a_restore_keeps_what_it_replaces_and_a_long_text_shows_the_words_that_changed() {
    let prompt = |tone| format!("Write a {tone} reply to this ticket, in two sentences: {{{{ row.text }}}}");
    let editor = Editor::new(1, json!({ "prompt": prompt("kind") })).await;
    editor.run().await;
    let (first, version) =
        (editor.engine.open_workflow(editor.id).unwrap(), editor.engine.versions(editor.id).unwrap().kept[0].id);
    editor.set("ask", json!({ "prompt": prompt("firm") }));
    editor.edit(|workflow| workflow.edges.clear());
    let second = editor.engine.open_workflow(editor.id).unwrap();

    let told = editor.engine.compare_versions(editor.id, Some(version), None).unwrap();
    assert_eq!([&told[0].words, &told[1].words], ["Edited Prompt of “Ask”", "Unwired “In” from “Ask”"]);
    assert_eq!(told[0].text[1..3], [Stretch::Removed("kind".to_owned()), Stretch::Added("firm".to_owned())]);

    assert_eq!(editor.engine.restore_version(editor.id, version).unwrap(), first);
    editor.engine.save_workflow(editor.id, &first).unwrap();
    let latest = editor.engine.versions(editor.id).unwrap().kept.remove(0);
    assert_eq!(
        (latest.occasion, editor.engine.restore_version(editor.id, latest.id).unwrap()),
        (Occasion::BeforeRestore, second)
    );
}

#[tokio::test]
async fn beyond_the_latest_fifty_one_version_a_day_is_kept() {
    let editor = Editor::new(1, json!({})).await;
    editor.sql("UPDATE versions SET at = at - 3 * 86400000");
    for number in 0..60 {
        // One fixed moment, so that midnight cannot fall among them.
        editor.sql("UPDATE workflows SET updated_at = 1000000");
        editor.set("ask", json!({ "prompt": number.to_string() }));
    }
    let told = changes(&editor);
    assert_eq!((told.len(), told[50].0), (51, Occasion::Created));
}

#[tokio::test]
async fn a_version_holds_no_likely_key_and_restoring_it_leaves_that_text_as_the_user_has_it() {
    let prompt = "Their licence key is AB12CD34EF. {{ row.text }}";
    let editor = Editor::new(1, json!({ "prompt": prompt })).await;
    editor.add("words", "table.inline", json!({ "rows": [{ "token": "beautiful" }] }), None);
    editor.run().await;
    assert_eq!(
        [
            editor.count("versions WHERE instr(document, 'AB12')"),
            editor.count("versions WHERE instr(document, 'beautiful')")
        ],
        [0, 1]
    );

    let (before, version) =
        (editor.engine.open_workflow(editor.id).unwrap(), editor.engine.versions(editor.id).unwrap().kept[0].id);
    editor.set("ask", json!({ "runOn": 1 }));
    assert_eq!(editor.engine.restore_version(editor.id, version).unwrap(), before);
}

#[tokio::test]
async fn editing_that_never_pauses_is_kept_every_ten_minutes_and_a_new_days_first_keystroke_is_not() {
    let editor = Editor::new(1, json!({})).await;
    editor.sql("UPDATE workflows SET versioned_at = versioned_at - 11 * 60000");
    editor.set("ask", json!({ "prompt": "a" }));
    assert_eq!(editor.count("versions"), 2);

    editor.run().await;
    editor.sql("UPDATE workflows SET versioned_at = 0, updated_at = 0; UPDATE versions SET at = 0");
    ["ab", "abc"].into_iter().for_each(|prompt| editor.set("ask", json!({ "prompt": prompt })));
    assert_eq!(editor.count("versions"), 3);
}
