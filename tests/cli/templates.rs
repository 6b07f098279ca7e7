//! The gallery, and the built-in model that its first template runs on.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::desk::*;

pub fn template(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../workflows").join(name)
}

/// A desk with no provider, whose built-in model is downloaded once for all tests.
fn with_built_in_model() -> Desk {
    let cache =
        std::env::var_os("XDG_CACHE_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let (desk, models) = (Desk::bare(), cache.join("rowmill-tests"));
    std::fs::create_dir_all(&models).unwrap();
    std::fs::create_dir(desk.home()).unwrap();
    std::os::unix::fs::symlink(models, desk.home().join("models")).unwrap();
    desk
}

#[test]
fn the_first_template_runs_with_no_key_and_costs_nothing() {
    let desk = with_built_in_model();
    let command = format!("run {}", template("sort-tickets.json").display());
    let rows = rows_of(&desk.rowmill(&command).exits(0).says(&["$0"]).stdout);
    let categories: Vec<_> = rows.iter().map(|row| row["category"].as_str()).collect();
    assert_eq!((&categories[..4], categories[19]), (&["Billing", "Access", "Delivery", "Fault"][..], ""));
    assert_eq!(desk.rowmill(&format!("{command} --json")).json()["reused"], 20);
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

#[test]
fn the_template_with_every_ai_kind_gives_back_every_ticket() {
    let desk = Desk::new();
    desk.script(|call| match call.system() {
        Some(system) if system.starts_with("Translate") => call.say(
            &json!({ "detectedSourceLanguage": "English", "translatedText": call.prompt().lines().nth(2) }).to_string(),
        ),
        _ => call.echo(),
    });
    let path = template("handle-tickets.json");
    let rows = rows_of(&desk.rowmill(&format!("run {}", path.display())).exits(0).stdout);
    let tickets = rows_of(&std::fs::read_to_string(template("tickets.csv")).unwrap());
    assert!(
        rows.len() == tickets.len()
            && rows.iter().zip(&tickets).all(|(row, ticket)| row["translatedText"] == ticket["text"])
    );
    for column in
        ["summary", "category", "sentiment", "order", "answer", "team_routing", "branch", "reply_result", "idea_result"]
    {
        assert!(rows.iter().any(|row| !row[column].is_empty()), "{column} is empty");
    }
    let (kinds, text) = (desk.rowmill("nodes --json").json(), std::fs::read_to_string(path).unwrap());
    assert!(
        kinds
            .as_array()
            .unwrap()
            .iter()
            .filter(|kind| kind["category"] == "ai")
            .all(|kind| text.contains(&kind["kind"].to_string()))
    );
}
