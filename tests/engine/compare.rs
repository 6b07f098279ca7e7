//! Comparing variants, as the Compare tab does.

use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;

impl Editor {
    fn change_node(&self, change: impl FnOnce(&mut Node)) {
        self.edit(|workflow| change(workflow.nodes.last_mut().unwrap()));
    }

    fn set_up_comparison(&self, setup: Value) {
        self.change_node(|node| node.compare = serde_json::from_value(setup).unwrap());
    }

    async fn bench(&self) -> Bench {
        self.engine.bench(Job::of_saved(self.id), CompareRequest::default()).await.unwrap()
    }

    async fn compare(&self) -> Comparison {
        self.bench().await.start().await.unwrap().finish(drop).await.unwrap();
        self.bench().await.results().await.unwrap()
    }
}

fn texts(comparison: &Comparison, variant: usize) -> Vec<Value> {
    comparison.rows.iter().map(|row| json!(row.answers[variant])["text"].clone()).collect()
}

#[tokio::test]
async fn adopting_a_variant_reuses_its_answers_and_changes_no_other_variant() {
    let mut editor = Editor::new(6, json!({ "instructions": "Be brief." })).await;
    let short =
        json!({ "name": "Short", "config": { "prompt": "{{ rowIndex }}: {{ row.text }}", "instructions": null } });
    let large = json!({ "name": "Large", "config": { "modelId": "mock/large" } });
    editor.set_up_comparison(json!({ "rows": 4, "variants": [short, large] }));
    let before = editor.compare().await;
    editor.change_node(|node| *node = node.adopting(0).unwrap());
    editor.reopen();

    let after = editor.bench().await.results().await.unwrap();
    assert_eq!(Vec::from_iter(after.variants.iter().map(|it| &*it.name)), ["Current", "Previous", "Large"]);
    assert_eq!([0, 1, 2].map(|at| texts(&after, at)), [1, 0, 2].map(|at| texts(&before, at)));
    assert_eq!((after.quote.calls, editor.run().await.calls), (0, 2));
}

#[tokio::test]
async fn after_an_edit_each_answer_that_changed_says_what_it_was() {
    let editor = Editor::new(4, json!({})).await;
    editor.run().await;
    editor.set("ask", json!({ "prompt": "{{ 'On' if row.id == 2 else 'About' }} {{ row.text }}" }));
    assert_eq!(editor.bench().await.results().await.unwrap().quote.calls, 1);
    let comparison = editor.compare().await;
    let changed = comparison.rows.iter().filter_map(|row| Some((row.index, row.answers[0].was.clone()?)));
    assert_eq!(Vec::from_iter(changed), [(2, "About ticket 2".to_owned())]);
    assert_eq!(comparison.variants[0].changed, 1);
}

#[tokio::test]
async fn fixed_and_confirmed_answers_are_labels_for_the_models_own_answers() {
    let editor = Editor::classifying(10, json!({})).await;
    editor.set_up_comparison(json!({ "rows": 2 }));
    let drawn: Vec<_> = editor.compare().await.rows.iter().map(|row| row.index).collect();
    let other = (0..10).find(|row| !drawn.contains(row)).unwrap();
    editor.judge("topic", drawn[0], json!({ "type": "confirm" })).await.unwrap();
    editor.fix("topic", other, json!({ "category": "Access" })).await.unwrap();

    let comparison = editor.compare().await;
    assert_eq!(texts(&comparison, 0), ["Billing"; 3]);
    assert_eq!(Vec::from_iter(comparison.rows.iter().map(|row| row.answers[0].right)), [Some(true), None, Some(false)]);
    assert!(comparison.notes.iter().any(|note| note.starts_with("Labelled outside the random sample")));
}

#[tokio::test]
async fn marking_a_label_column_takes_away_the_answers_that_saw_it() {
    let editor = Editor::new(1, json!({ "prompt": "{{ row }}" })).await;
    editor.run().await;
    assert_eq!(editor.preview().await.quote.unwrap().total.calls, 0);
    editor.set_up_comparison(json!({ "labelColumn": "id" }));
    assert_eq!(editor.preview().await.quote.unwrap().total.calls, 1);
}

#[tokio::test]
async fn a_past_run_shows_its_prompts_without_a_label_that_a_later_node_marks() {
    let editor = Editor::new(1, json!({ "prompt": "{{ row }}" })).await;
    editor.add("tone", "ai.sentiment", json!({ "runOn": "all" }), Some("ask"));
    editor.set_up_comparison(json!({ "labelColumn": "id" }));
    let past = TableRef { run: Some(editor.run().await.run), ..editor.at("ask") };
    let parts = editor.engine.inspect_row(&past, 0).unwrap().prompt.unwrap().parts;
    assert_eq!([&*parts[0].text, editor.provider.calls()[0].prompt()], [r#"{"text":"ticket 0"}"#; 2]);
}
