//! The built-in model.

use serde_json::json;

use crate::desk::*;
use crate::model_cache::share_models_with;
use crate::templates::template;

/// A desk with no provider, whose built-in model is downloaded once for all tests.
pub fn with_built_in_model() -> Desk {
    let desk = Desk::bare();
    share_models_with(&desk.home());
    desk
}

#[test]
fn with_no_provider_the_built_in_model_decides_and_a_node_that_writes_says_what_it_needs() {
    let desk = with_built_in_model();
    desk.texts(["My parcel never came", "Please refund my payment"]);
    let branches = json!([{ "id": "money", "description": "Refunds and payments" }, { "id": "post", "description": "Parcels and deliveries" }]);
    desk.workflow(
        &[
            read("in.csv"),
            ai("it", "ai.decision", json!({ "branches": branches, "context": "{{ row.text }}" })),
            save("out.csv"),
        ],
        &["in>it", "it.post>save"],
    );
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "text"), ["My parcel never came"]);
    desk.flow(json!({}));
    desk.run("").exits(2).says(&["ask (modelId)", "Connect"]);
}

#[test]
fn a_model_that_cannot_be_fetched_pauses_the_run_and_a_folder_will_do() {
    let (source, desk) = (with_built_in_model(), Desk::bare());
    let template = template("sort-tickets.json");
    source.rowmill(&format!("run {}", template.display())).exits(0);
    let mut offline = desk.command(ROWMILL);
    offline.arg("run").arg(&template).env("HF_ENDPOINT", desk.provider.url());
    Outcome::from(offline.output().unwrap()).exits(4).says(&["topic: ", "choose a folder"]);

    desk.rowmill("model builtin/default --folder .").exits(2).says(&["lacks"]);
    desk.rowmill(&format!("model builtin/default --folder {}", source.home().join("models/default").display()))
        .exits(0);
    desk.rowmill("resume 1").exits(0);
}

#[test]
fn the_shared_classify_example_runs_as_it_is() {
    let Some(examples) = shared("examples") else { return };
    let desk = with_built_in_model();
    desk.rowmill(&format!("run {}/classify.json --output save=out.csv", examples.display())).exits(0);
    let categories = desk.column("out.csv", "category");
    assert_eq!([&categories[0], &categories[2]], ["Billing", "Delivery"]);
}
