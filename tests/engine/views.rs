//! Sorting, filtering and copying a table on screen.

use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

const ORDERS: &str = "id,who,total,day\na,Émile,10,2026-03-01\nb,zoe,9.5,2026-01-15\nc,Ada,NA,\nd,zoe,100,2026-02-01\n";

async fn open(csv: &str) -> Editor {
    let editor = Editor::new(0, json!({ "prompt": "{{ row.id }}" })).await;
    std::fs::write(editor.path("in.csv"), csv).unwrap();
    editor.preview().await;
    editor
}

fn ids(editor: &Editor, view: Value) -> Result<String> {
    let query = RowQuery { view: serde_json::from_value(view).unwrap(), offset: 0, limit: usize::MAX };
    Ok(editor.engine.read_cells(&editor.at("in"), &query, &["id".to_owned()])?.concat().concat())
}

#[tokio::test]
async fn a_column_sorts_by_its_type_with_empty_cells_last() {
    let editor = open(ORDERS).await;
    let sorted = |column, descending| ids(&editor, json!({ "sort": { "column": column, "descending": descending } }));
    let orders = [("total", false), ("total", true), ("who", false), ("day", true)];
    assert_eq!(
        orders.map(|(column, descending)| sorted(column, descending).unwrap()),
        ["badc", "dabc", "cabd", "adbc"]
    );
}

#[tokio::test]
async fn a_column_is_filtered_by_values_text_range_or_emptiness() {
    let editor = open(ORDERS).await;
    let passing = |column, test| ids(&editor, json!({ "conditions": [{ "column": column, "test": test }] }));
    for (column, test, wanted) in [
        ("who", json!({ "type": "oneOf", "values": ["zoe", "Ada"] }), "bcd"),
        ("who", json!({ "type": "contains", "text": "éM" }), "a"),
        ("total", json!({ "type": "between", "from": "10", "to": "" }), "ad"),
        ("day", json!({ "type": "between", "from": "2026-01-15", "to": "2026-02-01" }), "bd"),
        ("total", json!({ "type": "empty" }), "c"),
        ("day", json!({ "type": "filled" }), "abd"),
    ] {
        assert_eq!(passing(column, test).unwrap(), wanted);
    }
    let refusal = passing("total", json!({ "type": "between", "from": "ten", "to": "" })).unwrap_err();
    assert_eq!(refusal.to_string(), "The ends of a range of total must be numbers.");
}

#[tokio::test]
async fn each_listed_value_has_as_many_rows_as_a_filter_on_it_shows() {
    let mut random = fastrand::Rng::with_seed(6);
    let words = ["", " ", "tea", "Tea", "tea ", "7"];
    let lines: String = (0..200).map(|_| format!("x,{}\n", words[random.usize(..words.len())])).collect();
    let editor = open(&format!("id,word\n{lines}")).await;
    let values = editor.engine.column_values(&editor.at("in"), &View::default(), "word", "").unwrap();
    assert_eq!(values.commonest.iter().map(|(_, rows)| rows).sum::<usize>(), 200);
    for (value, rows) in values.commonest {
        let view = json!({ "conditions": [{ "column": "word", "test": { "type": "oneOf", "values": [value] } }] });
        assert_eq!(ids(&editor, view).unwrap().len(), rows);
    }
}
