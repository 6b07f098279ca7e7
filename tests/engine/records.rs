//! Records, as the Data screen and the editor use them.

use fastrand::Rng;
use rowmill_engine::table::RowId;
use rowmill_engine::*;
use serde_json::json;

use crate::editor::Editor;

const COLUMNS: [&str; 5] = ["id", "status", "tags", "a", "b"];

/// A workflow with no nodes, and an empty table, `things`, with the fields `a` and `b`.
async fn with_things() -> Editor {
    let editor = Editor::new(0, json!({})).await;
    editor.edit(|workflow| (workflow.nodes, workflow.edges) = Default::default());
    editor.engine.create_record_table("things", "id").unwrap();
    ["a", "b"].into_iter().for_each(|name| edit_table(&editor, TableEdit::AddField { name: name.to_owned() }));
    editor
}

fn edit_table(editor: &Editor, edit: TableEdit) {
    editor.engine.edit_record_table(editor.engine.record_tables().unwrap()[0].id, &edit).unwrap();
}

fn grid(editor: &Editor) -> TableRef {
    TableRef { workflow: None, port: "#records".to_owned(), ..editor.at("things") }
}

fn shown(engine: &Engine, at: &TableRef) -> Vec<Vec<String>> {
    let everything = RowQuery { limit: usize::MAX, ..RowQuery::default() };
    engine.read_cells(at, &everything, &COLUMNS.map(str::to_owned)).unwrap()
}

fn set(editor: &Editor, key: &str, column: &str, text: &str) -> Option<ActionId> {
    let cells = [(column.to_owned(), text.to_owned())];
    editor.engine.set_record(("things", key), &cells, [&[], &[]], true).unwrap().edit
}

fn word(random: &mut Rng) -> &'static str {
    ["", "x", "y", "007", "1.00", "é \"z\""][random.usize(..6)]
}

/// Makes the workflow a chain of saves, each of a few random rows to the same few records.
fn draw_saves(editor: &Editor, random: &mut Rng) {
    editor.edit(|workflow| (workflow.nodes, workflow.edges) = Default::default());
    for step in 0..random.usize(1..4) {
        let row = |key: usize, random: &mut Rng| json!({ "id": key.to_string(), "a": word(random), "b": word(random) });
        let rows = Vec::from_iter((random.usize(..4)..random.usize(4..9)).map(|key| row(key, random)));
        editor.add(&format!("rows{step}"), "table.inline", json!({ "rows": rows }), None);
        let [status, added, removed] = [(); 3].map(|()| word(random));
        let save = json!({ "table": "things", "status": status, "addTags": added, "removeTags": removed });
        editor.add(&format!("save{step}"), "records.save", save, Some(&format!("rows{step}")));
    }
}

#[tokio::test]
async fn any_runs_undone_in_reverse_order_restore_the_records_as_they_were_before_each() {
    let (editor, mut random) = (with_things().await, Rng::with_seed(8));
    for _ in 0..12 {
        set(&editor, &random.usize(..12).to_string(), COLUMNS[random.usize(1..5)], word(&mut random));
        let mut runs = Vec::new();
        for _ in 0..random.usize(1..4) {
            draw_saves(&editor, &mut random);
            runs.push((shown(&editor.engine, &grid(&editor)), editor.run().await.run));
        }
        for (before, run) in runs.into_iter().rev() {
            assert_eq!(editor.engine.undo_run(run).unwrap().left, 0);
            assert_eq!(shown(&editor.engine, &grid(&editor)), before);
        }
    }
}

#[tokio::test]
async fn the_grid_follows_any_edits_and_undoing_them_empties_it_again() {
    let (editor, mut random) = (with_things().await, Rng::with_seed(9));
    let (engine, mut done, mut known) = (&editor.engine, Vec::new(), Vec::<RowId>::new());
    for _ in 0..150 {
        let rows = Vec::from_iter(known.iter().copied().filter(|_| random.u8(..5) == 0));
        let (column, text) = (COLUMNS[random.usize(..5)].to_owned(), word(&mut random).to_owned());
        let edit = match random.u8(..7) {
            0 | 1 => RecordEdit::Add { key: text },
            2 => RecordEdit::Delete { rows },
            3 => RecordEdit::Restore { rows },
            4 => RecordEdit::Tag { rows, add: text, remove: word(&mut random).to_owned() },
            _ => RecordEdit::Set { rows, columns: vec![column], cells: vec![vec![text]] },
        };
        let before = shown(engine, &grid(&editor));
        match engine.edit_records("things", &edit) {
            Ok(action) => done.extend(action.map(|action| (action, before))),
            Err(_) => assert_eq!(shown(engine, &grid(&editor)), before),
        }
        let now = shown(engine, &grid(&editor));
        assert_eq!(now, shown(&Engine::open(engine.home()).unwrap(), &grid(&editor)));
        assert_eq!(now.len(), engine.record_table("things").unwrap().records);
        let ids = engine.table(&grid(&editor)).unwrap().unwrap().ids().to_vec();
        known.extend(Vec::from_iter(ids.into_iter().filter(|id| !known.contains(id))));
    }
    assert!(done.len() > 50);
    for (action, before) in done.into_iter().rev() {
        assert_eq!(engine.undo_edit(action).unwrap().left, 0);
        assert_eq!(shown(engine, &grid(&editor)), before);
    }
}

#[tokio::test]
async fn a_value_that_was_edited_and_typed_back_is_the_users_and_an_undo_leaves_it() {
    let editor = with_things().await;
    set(&editor, "1", "a", "old");
    editor.add("rows", "table.inline", json!({ "rows": [{ "id": "1", "a": "new" }] }), None);
    editor.add("save", "records.save", json!({ "table": "things" }), Some("rows"));
    let run = editor.run().await.run;
    set(&editor, "1", "a", "other");
    set(&editor, "1", "a", "new");
    assert!(editor.engine.run_changes(run).unwrap().changes[0].edited_since);
    assert_eq!(editor.engine.undo_run(run).unwrap().left, 1);
    assert_eq!(editor.cells(&grid(&editor), "a"), ["new"]);
}

#[tokio::test]
async fn a_preview_sees_each_change_to_records_and_makes_none() {
    let editor = with_things().await;
    set(&editor, "1", "a", "first");
    editor.add("find", "records.find", json!({ "table": "things" }), None);
    editor.add("shout", "table.columns", json!({ "set": { "b": "UPPER(row.a)" } }), Some("find"));
    editor.add("save", "records.save", json!({ "table": "things" }), Some("shout"));
    editor.preview().await;
    assert_eq!(editor.answers(&editor.at("save")), ["updated"]);

    set(&editor, "1", "a", "second");
    set(&editor, "1", "b", "SECOND");
    editor.preview().await;
    assert_eq!(
        [editor.cells(&editor.at("shout"), "b"), editor.answers(&editor.at("save"))],
        [["SECOND"], ["unchanged"]]
    );
    assert_eq!(editor.count("record_changes"), 3);
}

#[tokio::test]
async fn a_run_that_changed_its_own_source_can_still_be_retried() {
    let editor = with_things().await;
    set(&editor, "1", "a", "x");
    set(&editor, "2", "a", "");
    editor.add("find", "records.find", json!({ "table": "things" }), None);
    editor.add("save", "records.save", json!({ "table": "things", "key": "a" }), Some("find"));
    assert_eq!(editor.run().await.status, RunStatus::Incomplete);
    assert!(editor.preview().await.can_resume);
}

#[tokio::test]
async fn a_deleted_field_keeps_its_cells_and_an_erased_table_leaves_no_trace() {
    let editor = with_things().await;
    set(&editor, "1", "a", "private note");
    edit_table(&editor, TableEdit::DeleteField { column: "a".to_owned() });
    edit_table(&editor, TableEdit::AddField { name: "a".to_owned() });
    edit_table(&editor, TableEdit::RestoreField { place: 0 });
    assert_eq!([editor.cells(&grid(&editor), "a"), editor.cells(&grid(&editor), "a_2")], [[""], ["private note"]]);

    let id = editor.engine.record_table("things").unwrap().id;
    assert!(editor.engine.erase_record_table(id).is_err());
    edit_table(&editor, TableEdit::Delete);
    editor.engine.erase_record_table(id).unwrap();
    assert!(!crate::storage::library_holds(&editor, "private note"));
}

#[tokio::test]
async fn records_and_their_history_outlive_an_erased_workflow_whose_run_can_still_be_undone() {
    let editor = with_things().await;
    editor.add("rows", "table.inline", json!({ "rows": [{ "id": "1" }] }), None);
    editor.add("save", "records.save", json!({ "table": "things" }), Some("rows"));
    let run = editor.run().await.run;
    editor.engine.erase_workflow(editor.id).unwrap();
    let row = editor.engine.record_with_key("things", "1").unwrap();
    let history = editor.engine.record_detail("things", row).unwrap().history;
    assert_eq!(history[0].workflow.as_deref(), Some("Erased workflow"));
    assert_eq!(editor.engine.undo_run(run).unwrap().undone, 1);
}
