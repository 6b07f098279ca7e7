//! Folders of documents, as the editor uses them.

use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;

async fn with_folder() -> Editor {
    let editor = Editor::new(1, json!({})).await;
    std::fs::create_dir(editor.path("docs")).unwrap();
    std::fs::write(editor.path("docs/a.txt"), "first").unwrap();
    std::fs::write(editor.path("docs/b.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    editor.add("docs", "folder.read", json!({ "path": editor.path("docs") }), None);
    editor
}

#[tokio::test]
async fn a_row_gives_its_image_and_follows_edits_to_its_document() {
    let editor = with_folder().await;
    let at = editor.at("docs");
    for text in ["first", "the second"] {
        std::fs::write(editor.path("docs/a.txt"), text).unwrap();
        editor.engine.preview(editor.id).await.unwrap();
        assert_eq!(editor.engine.table(&at).unwrap().unwrap().column("text").unwrap().cell(0).text(), text);
    }
    let rows = editor.engine.table(&at).unwrap().unwrap();
    assert_eq!(editor.engine.row_image(&at, rows.ids()[0]).unwrap(), None);
    assert!(editor.engine.row_image(&at, rows.ids()[1]).unwrap().unwrap().starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn an_export_holds_no_more_of_a_folders_path_than_of_a_files() {
    let editor = with_folder().await;
    assert_eq!(Workflow::read(&editor.export().await).unwrap().nodes[2].config["path"], "docs");
}
