//! A cascade in the editor, and the trial that offers one.

use rowmill_engine::*;
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::model_cache::share_models_with;

const ROWS: usize = 600;

impl Editor {
    /// `topic` finds every ticket to be about billing, and so does `thrifty`, at a tenth of the price.
    async fn with_a_cheaper_model(economy: Value) -> Editor {
        let editor = Editor::classifying(ROWS, json!({ "economy": economy })).await;
        let thrifty = json!({
            "name": "thrifty", "kind": "openai-compatible", "baseUrl": editor.provider.url(), "model": "tiny",
            "key": { "type": "none" }, "price": { "input": 0.1, "output": 0.2 }, "concurrency": 4,
        });
        editor.engine.save_provider(serde_json::from_value(thrifty).unwrap(), None).await.unwrap();
        editor
    }

    fn stages(&self) -> Vec<String> {
        self.cells(&self.at("topic"), "answeredBy")
    }
}

#[tokio::test]
async fn a_cheap_answer_shows_in_the_preview_opens_to_its_call_and_gives_way_to_a_fix_or_a_test() {
    let editor = Editor::with_a_cheaper_model(json!({ "cascade": { "modelId": "thrifty/tiny" } })).await;
    editor.preview().await;
    assert_eq!(editor.provider.count(), 0);
    editor.run().await;
    let (calls, stages) = (editor.provider.count(), editor.stages());
    assert_eq!(editor.preview().await.quote.unwrap().total.calls, 0);
    assert_eq!(editor.stages(), stages);

    let row = stages.iter().position(|stage| stage == "cheaper model").unwrap();
    let detail = editor.engine.inspect_row(&editor.at("topic"), row).unwrap();
    assert!(detail.attempts[0].model.contains("tiny"), "{:?}", detail.attempts);
    assert_eq!(detail.review.unwrap().fields[0].by_model.as_deref(), Some("Billing"));
    editor.fix("topic", row, json!({ "category": "Access" })).await.unwrap();
    editor.run().await;
    assert_eq!((editor.stages()[row].as_str(), editor.provider.count()), ("person", calls));

    let row = stages.iter().rposition(|stage| stage == "cheaper model").unwrap();
    editor.run_job(editor.focus("topic", &[row], false).await).await;
    assert_eq!((editor.stages()[row].as_str(), editor.provider.count()), ("strong model", calls + 1));
}

#[tokio::test]
async fn a_stricter_threshold_is_certified_anew_and_buys_no_answer_twice() {
    let editor = Editor::with_a_cheaper_model(json!({ "cascade": { "modelId": "thrifty/tiny" } })).await;
    editor.run().await;
    editor.set("topic", json!({ "threshold": 0.9 }));
    editor.run().await;
    assert_eq!((editor.stages(), editor.provider.count()), (vec!["strong model".to_owned(); ROWS], 2 * ROWS));
}

#[tokio::test]
async fn an_import_lists_the_cheaper_model() {
    let editor = Editor::with_a_cheaper_model(json!({ "cascade": { "modelId": "thrifty/tiny" } })).await;
    let id = editor.engine.import(&editor.export().await).unwrap();
    let review = editor.engine.review(id, &Choices::default()).unwrap();
    assert!(json!(review).to_string().contains("thrifty/tiny"));
}

#[tokio::test]
async fn a_trial_is_quoted_first_measures_each_economy_and_is_paid_for_once() {
    let editor = Editor::with_a_cheaper_model(json!({})).await;
    share_models_with(&editor.path("home"));
    let billing = json!({ "reasoning": "Money.", "category": "Billing", "confidence": 0.6 });
    editor.provider.set_script(move |call| match call.packed_rows().len() {
        0 => call.say(&billing.to_string()),
        _ => call.echo_pack(|answers| {
            answers.iter_mut().for_each(|one| one["answer"] = billing.clone());
            answers[0]["answer"]["category"] = "Access".into();
        }),
    });
    let request = EconomyRequest { node: "topic".into(), cheaper_model: Some("thrifty/tiny".to_owned()) };
    let quote = editor.engine.quote_economies(Job::of_saved(editor.id), request.clone()).await.unwrap();
    assert_eq!((quote.sample_rows, quote.table_rows, editor.provider.count()), (200, ROWS, 0));

    let trial = || editor.engine.try_economies(Job::of_saved(editor.id), request.clone(), drop);
    let Economies { offers, report } = trial().await.unwrap();
    assert!(report.cost_usd <= quote.estimate.high_usd && report.test);
    let titles = Vec::from_iter(offers.iter().map(|offer| offer.title.as_str()));
    assert_eq!(titles, ["20 rows per call", "Cascade with thrifty/tiny", "Cascade with a classifier"]);
    assert!(offers.iter().all(|offer| offer.saving > Some(0.2)), "{offers:?}");
    assert_eq!(Vec::from_iter(offers.iter().map(|offer| offer.agreement)), [0.95, 1.0, 1.0].map(Some));
    assert_eq!(offers[0].differences[0], ["Billing", "Access"]);
    assert_eq!(trial().await.unwrap().report.calls, 0);

    editor.set("topic", json!({ "economy": { offers[1].setting: offers[1].value } }));
    assert_eq!(editor.preview().await.quote.unwrap().total.reused, 200);
}
