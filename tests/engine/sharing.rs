//! What the editor can and cannot do with an import, and what a workflow file must look like.

use std::path::Path;

use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

#[tokio::test]
async fn an_export_holds_no_path_of_this_computer_and_keeps_two_files_of_one_name_apart() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("save", "file.write", json!({ "path": editor.path("results/out.csv") }), Some("ask"));
    editor.add("copy", "file.write", json!({ "path": editor.path("../elsewhere/in.csv") }), Some("ask"));
    editor.add("sub", "flow.call", json!({ "workflow": editor.path("../elsewhere/lost.json") }), Some("ask"));
    let export = editor.engine.export(editor.id, vec![]).await.unwrap();
    assert_eq!([export.files, export.missing], [vec!["in.csv", "results/out.csv", "in-2.csv"], vec!["lost"]]);
    assert!(!export.text.contains("elsewhere") && !export.text.contains("127.0.0.1"));
}

#[tokio::test]
async fn a_held_import_cannot_be_opened_previewed_copied_or_run() {
    let editor = Editor::new(1, json!({})).await;
    let (engine, path) = (&editor.engine, editor.export().await);
    assert!(Workflow::is_in(&path));
    let id = engine.import(&path).unwrap();
    let refusals = [
        engine.open_workflow(id).err(),
        engine.duplicate_workflow(id).err(),
        engine.preview(id).await.err(),
        engine.outline(Job::of_saved(id)).await.err(),
        engine.start(Job::of_saved(id)).await.err(),
        engine.inspect_prompt(&TableRef { workflow: Some(id), ..editor.at("ask") }, 0).err(),
    ];
    assert!(refusals.iter().all(|refusal| refusal.as_ref().unwrap().to_string().contains("until you allow it")));
    assert_eq!(engine.workflows().unwrap().len(), 1);

    engine.allow(id, &Choices::default()).unwrap();
    assert_eq!(engine.open_workflow(id).unwrap().name, "Tickets 2");
    assert_eq!(editor.run_job(Job::of_saved(id)).await.calls, 1);
}

#[test]
fn a_table_in_json_is_not_taken_for_a_workflow() {
    let folder = tempfile::tempdir().unwrap();
    for table in [r#"[{ "rowmill": 1 }]"#, r#"{ "rows": [{ "rowmill": 1 }] }"#, "[1]", ""] {
        std::fs::write(folder.path().join("table.json"), table).unwrap();
        assert!(!Workflow::is_in(&folder.path().join("table.json")), "{table}");
    }
}

#[tokio::test]
async fn the_schema_takes_the_templates_and_an_export_and_refuses_an_unknown_setting() {
    let schema = jsonschema::validator_for(&file_schema()).unwrap();
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../workflows").read_dir().unwrap();
    let editor = Editor::new(1, json!({})).await;
    for path in gallery.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).chain([editor.export().await])
    {
        let mut file: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        schema.validate(&file).unwrap_or_else(|fault| panic!("{}: {fault}", path.display()));
        file["nodes"][0]["config"]["pathh"] = "in.csv".into();
        assert!(!schema.is_valid(&file));
    }
}
