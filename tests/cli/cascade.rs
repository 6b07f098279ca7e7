//! A cheap stage answers the rows that it is sure of.

use std::collections::{HashMap, HashSet};

use scripted_provider::{Call, Ending, Response};
use serde_json::{Value, json};

use crate::built_in::with_built_in_model;
use crate::desk::*;

const ROWS: usize = 600;
const TOPICS: [(&str, [&str; 3]); 3] = [
    ("Billing", ["Please refund my payment", "I was charged twice", "The invoice total is wrong"]),
    ("Access", ["I forgot my password", "I cannot sign in", "My login is locked"]),
    ("Shipping", ["The parcel never came", "The courier is late", "Where is my delivery"]),
];

fn text(row: usize) -> String {
    format!("{}, case {row}.", TOPICS[row % 3].1[row / 3 % 3])
}

fn row_of(call: &Call) -> usize {
    call.prompt().split(", case ").nth(1).unwrap().split('.').next().unwrap().parse().unwrap()
}

/// An answer for whichever kind asks. Topic 0 is a yes, and positive.
fn answer(call: &Call, topic: usize, confidence: f64) -> Response {
    let mut all = json!({
        "reasoning": "So it reads.", "category": TOPICS[topic].0, "branch": TOPICS[topic].0, "confidence": confidence,
        "classifications": [{ "category": TOPICS[topic].0, "confidence": confidence }],
        "sentiment": if topic == 0 { "positive" } else { "negative" }, "answer": if topic == 0 { "yes" } else { "no" },
    });
    let asked = &call.body["response_format"]["json_schema"]["schema"]["properties"];
    all.as_object_mut().unwrap().retain(|field, _| asked.get(field).is_some());
    call.say(&all.to_string())
}

/// The cheaper model is wrong about every fifth row, and knows that it may be.
fn both_models(call: &Call) -> Response {
    match row_of(call) {
        row if call.model() == "tiny" && row % 5 == 0 => answer(call, (row + 1) % 3, 0.75),
        row => answer(call, row % 3, 0.95),
    }
}

fn desk(kind: &str, mut settings: Value, cascade: Value) -> Desk {
    let desk = with_built_in_model();
    desk.add_provider("mock", desk.provider.url(), "--key-env TEST_KEY --price 1,2 --concurrency 8").exits(0);
    desk.add_provider("thrifty", desk.provider.url(), "--key-env TEST_KEY --price 0.1,0.2 --concurrency 8").exits(0);
    desk.script(both_models);
    desk.texts((0..ROWS).map(text));
    settings["economy"] = json!({ "cascade": cascade });
    desk.workflow(&[read("in.csv"), ai("it", kind, settings), save("out.csv")], &["in>it", "it>save"]);
    desk
}

fn classifying(cascade: Value) -> Desk {
    desk(
        "ai.classify",
        json!({ "text": "{{ row.text }}", "categories": ["Billing", "Access", "Shipping", "Fraud"] }),
        cascade,
    )
}

fn cheaper() -> Value {
    json!({ "modelId": "thrifty/tiny" })
}

impl Desk {
    fn strong_rows(&self) -> Vec<usize> {
        self.provider.calls().iter().filter(|call| call.model() != "tiny").map(|call| row_of(call)).collect()
    }

    fn answered_by(&self, stage: &str) -> usize {
        self.column("out.csv", "answeredBy").iter().filter(|cell| *cell == stage).count()
    }

    fn wrong_categories(&self) -> usize {
        self.column("out.csv", "category").iter().enumerate().filter(|(row, cell)| *cell != TOPICS[row % 3].0).count()
    }
}

#[test]
fn the_classifier_answers_most_rows_each_row_says_so_and_a_second_run_buys_nothing() {
    let desk = classifying(json!({ "agreement": 0.95 }));
    let quote = desk.rowmill("quote flow.json --json").exits(0).json();
    assert_eq!(desk.provider.count(), 0);
    let report =
        desk.run("").exits(0).says(&["Agreement is not truth", "Fraud: 0 cheap · 0 strong · none checked"]).json();

    let asked: HashSet<usize> = desk.strong_rows().into_iter().collect();
    assert!(asked.len() == desk.provider.count() && asked.len() < ROWS / 2, "{}", asked.len());
    for (row, stage) in desk.column("out.csv", "answeredBy").iter().enumerate() {
        assert_eq!(stage, if asked.contains(&row) { "strong model" } else { "classifier" });
    }
    assert!(desk.wrong_categories() <= ROWS / 20);
    assert_eq!(report["nodes"]["it"]["cascade"]["cheap"], ROWS - asked.len());
    let [low, cost, high] = [&quote["lowUsd"], &report["costUsd"], &quote["highUsd"]].map(|usd| usd.as_f64().unwrap());
    assert!(low <= cost && cost <= high, "{low} {cost} {high}");

    let first = desk.read("out.csv");
    assert_eq!(desk.rowmill("quote flow.json --json").json()["calls"], 0);
    let again = desk.run("").exits(0).json();
    assert_eq!((desk.provider.count(), desk.read("out.csv")), (asked.len(), first));
    assert_eq!(again["nodes"]["it"]["cascade"]["classes"], report["nodes"]["it"]["cascade"]["classes"]);

    desk.texts((0..ROWS + 10).rev().map(text));
    desk.run("").exits(0).says(&["left the new rows to the strong model"]);
    assert_eq!(desk.provider.count(), asked.len() + 10);
}

#[test]
fn a_run_paused_at_its_cap_again_and_again_ends_as_one_that_never_was() {
    for cascade in [json!({}), cheaper()] {
        let desk = classifying(cascade.clone());
        let cost = desk.run("").exits(0).json()["costUsd"].as_f64().unwrap();
        let (calls, whole) = (desk.provider.count(), desk.read("out.csv"));
        let desk = classifying(cascade);

        let run = desk.run(&format!("--budget {:.6}", cost * 0.2)).exits(4).run_id();
        for cap in [cost * 0.6, cost * 0.9] {
            let paused = desk.rowmill(&format!("resume {run} --json --budget {cap:.6}")).exits(4);
            assert!(paused.json()["costUsd"].as_f64().unwrap() <= cap);
        }
        desk.rowmill(&format!("resume {run} --budget 1")).exits(0);
        assert_eq!((desk.provider.count(), desk.read("out.csv")), (calls, whole));
    }
}

#[test]
fn a_cheaper_model_is_asked_once_about_each_row_and_its_cost_is_quoted() {
    let desk = classifying(cheaper());
    let high = |desk: &Desk| desk.rowmill("quote flow.json --json").json()["highUsd"].as_f64().unwrap();
    assert!(high(&desk) > high(&classifying(json!({}))) * 1.05);
    desk.run("").exits(0).says(&["thrifty/tiny answered"]);
    assert_eq!(desk.provider.count(), ROWS + desk.strong_rows().len());
    assert_eq!(desk.answered_by("cheaper model"), ROWS - desk.strong_rows().len());
    assert!(desk.answered_by("cheaper model") > ROWS / 2 && desk.wrong_categories() <= ROWS / 20);

    let calls = desk.provider.count();
    desk.run("--fresh").exits(0);
    assert_eq!(desk.provider.count(), 2 * calls);
}

#[test]
fn every_kind_that_makes_one_choice_takes_either_stage() {
    let branches = TOPICS.map(|(id, texts)| json!({ "id": id, "description": texts[0] }));
    let topics = TOPICS.map(|(name, _)| name);
    let kinds = [
        ("ai.sentiment", json!({ "text": "{{ row.text }}" }), "sentiment", ["positive", "negative", "negative"]),
        ("ai.ask", json!({ "question": "Money?", "context": "{{ row.text }}" }), "answer", ["true", "false", "false"]),
        ("ai.decision", json!({ "branches": branches, "context": "{{ row.text }}" }), "branch", topics),
        (
            "ai.classify",
            json!({ "text": "{{ row.text }}", "categories": topics, "multiple": true }),
            "category",
            topics,
        ),
    ];
    for (kind, settings, column, right) in kinds {
        for (cascade, stage) in [(json!({}), "classifier"), (cheaper(), "cheaper model")] {
            let desk = desk(kind, settings.clone(), cascade);
            desk.run("").exits(0);
            let cells = desk.column("out.csv", column);
            let wrong = cells.iter().enumerate().filter(|(row, cell)| *cell != right[row % 3]).count();
            assert!(desk.answered_by(stage) > ROWS / 2 && wrong <= ROWS / 20, "{kind} by {stage}: {wrong} wrong");
        }
    }
}

#[test]
fn where_it_cannot_save_it_says_why_and_the_strong_model_answers_every_row() {
    let few = classifying(json!({}));
    few.texts((0..30).map(text));
    let (dear, wrong) = (classifying(json!({ "modelId": "mock/tiny" })), classifying(cheaper()));
    wrong.script(|call| answer(call, (row_of(call) + usize::from(call.model() == "tiny")) % 3, 0.99));
    for (desk, reason) in [(few, "it needs 200 rows"), (dear, "costs no less"), (wrong, "did not agree often enough")] {
        desk.run("").exits(0).says(&["The cascade saved nothing", reason]);
        assert_eq!((desk.answered_by("strong model"), desk.wrong_categories()), (desk.strong_rows().len(), 0));
        assert_eq!(desk.rows("out.csv").len(), desk.strong_rows().len());
    }
}

#[test]
fn a_class_that_the_cheap_stage_loses_heads_the_report() {
    let desk = classifying(json!({ "modelId": "thrifty/tiny", "agreement": 0.9 }));
    desk.script(|call| match row_of(call) {
        row if row % 15 == 0 && call.model() != "tiny" => answer(call, 2, 0.9),
        row => answer(call, row % 2, 0.9),
    });
    let report = desk.run("").exits(0).json();
    let lost = &report["nodes"]["it"]["cascade"]["classes"][0];
    assert_eq!(
        [&lost["name"], &lost["cheap"], &lost["agreed"], &lost["isWeak"]],
        [&json!("Shipping"), &json!(0), &json!(0), &json!(true)]
    );
}

#[test]
fn a_row_that_the_strong_model_fails_on_stays_failed_and_one_that_the_cheaper_model_fails_on_is_bought() {
    let desk = classifying(cheaper());
    desk.script(|call| match (row_of(call), call.model()) {
        (1, "tiny") | (2, _) => call.say("No idea."),
        _ => both_models(call),
    });
    let report = desk.run("").exits(3).json();
    assert_eq!(report["nodes"]["it"]["failed"], 1);
    assert_eq!(desk.column("out.csv", "answeredBy")[1..3], ["strong model", ""]);

    let calls = desk.provider.count();
    desk.script(both_models);
    desk.rowmill(&format!("resume {}", report["run"].as_str().unwrap())).exits(0);
    assert_eq!(desk.provider.count(), calls + 1);
}

#[test]
fn with_a_batch_the_cheap_stage_and_the_sample_go_at_once_and_only_the_rest_waits() {
    let desk = classifying(json!({}));
    let url = desk.provider.url();
    desk.rowmill(&format!(
        "provider add slow --kind openai --model large --base-url {url} --key-env TEST_KEY --price 1,2"
    ))
    .exits(0);
    let economy = json!({ "batch": true, "cascade": cheaper() });
    let settings = json!({ "text": "{{ row.text }}", "categories": TOPICS.map(|(name, _)| name), "modelId": "slow/large", "economy": economy });
    desk.workflow(&[read("in.csv"), ai("it", "ai.classify", settings), save("out.csv")], &["in>it", "it>save"]);

    let run = desk.run("").exits(4).run_id();
    let direct = desk.provider.calls().iter().filter(|call| !call.is_batched).count();
    desk.provider.end_batches(Ending::Completed);
    desk.rowmill(&format!("resume {run}")).exits(0).says(&["thrifty/tiny answered", "of all rows"]);
    let [batched] = desk.provider.batch_sizes()[..] else { panic!("one batch") };
    assert_eq!(desk.answered_by("strong model"), direct - ROWS + batched);
    assert!(desk.answered_by("cheaper model") > ROWS / 2 && desk.wrong_categories() <= ROWS / 20);
}

#[test]
fn a_cascade_that_does_not_suit_its_node_is_refused_before_any_call() {
    let classify = |more: Value| json!({ "categories": ["A", "B"], "mode": more["mode"], "modelId": more["modelId"] });
    for (kind, settings, cascade, problem) in [
        ("ai.summarize", json!({}), json!({}), "only for Classify"),
        ("ai.classify", classify(json!({ "mode": "payload" })), json!({}), "a call for each row"),
        ("ai.classify", classify(json!({ "modelId": "builtin/default" })), json!({}), "nothing to save"),
        ("ai.sentiment", json!({}), json!({ "agreement": 95 }), "Agreement must be"),
        ("ai.sentiment", json!({}), json!({ "agremeent": 0.9 }), "agreement"),
        ("ai.sentiment", json!({}), json!({ "modelId": "nobody/tiny" }), "nobody"),
    ] {
        let desk = desk(kind, settings, cascade);
        desk.rowmill("run flow.json").exits(2).says(&[problem]);
        assert_eq!(desk.provider.count(), 0);
    }
}

#[test]
fn banking77_is_spared_55_percent_of_its_calls() {
    let Some(path) = shared("data/labelled/banking77.csv") else { return };
    let rows = rows_of(&std::fs::read_to_string(path).unwrap());
    let names = Vec::from_iter(rows.iter().map(|row| &row["label"]).collect::<std::collections::BTreeSet<_>>());
    let desk =
        desk("ai.classify", json!({ "text": "{{ row.text }}", "categories": names }), json!({ "agreement": 0.95 }));
    desk.texts(rows.iter().map(|row| &row["text"]));
    let labels: HashMap<String, String> =
        rows.iter().map(|row| (row["text"].trim().to_owned(), row["label"].clone())).collect();
    desk.script(move |call| {
        let text = call.prompt().split_once(">\n").unwrap().1.rsplit_once("\n<").unwrap().0;
        call.say(
            &json!({ "reasoning": "So it reads.", "category": labels[text.trim()], "confidence": 0.9 }).to_string(),
        )
    });
    desk.run("").exits(0);
    let agreed =
        desk.column("out.csv", "category").iter().zip(&rows).filter(|(cell, row)| **cell == row["label"]).count();
    println!("{} calls for {} rows, of which {agreed} agree", desk.provider.count(), rows.len());
    assert!(desk.provider.count() < rows.len() * 45 / 100 && agreed * 100 >= rows.len() * 95);
}
