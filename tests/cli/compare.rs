//! `rowmill compare`.

use scripted_provider::{Call, Response};
use serde_json::{Value, json};

use crate::desk::{Desk, Outcome, ai, prompt, read, save};

impl Desk {
    /// Adds `compare` to a node of `flow.json`.
    pub fn set_up_comparison(&self, node: &str, compare: Value) {
        let mut flow: Value = serde_json::from_str(&self.read("flow.json")).unwrap();
        let mut nodes = flow["nodes"].as_array_mut().unwrap().iter_mut();
        nodes.find(|other| other["id"] == node).unwrap()["compare"] = compare;
        self.write("flow.json", flow.to_string());
    }

    fn compare(&self, options: &str) -> Outcome {
        self.rowmill(&format!("compare flow.json --json {options}"))
    }

    /// Even tickets are about billing. The large model knows it, and the small one takes 1, 5, 9… for billing too.
    fn with_topics(tickets: usize, settings: Value) -> Desk {
        let desk = Desk::new();
        let line = |n: usize| format!("{n},about ticket number {n} today,{}\n", ["billing", "Access"][n % 2]);
        desk.write("in.csv", format!("id,text,truth\n{}", (0..tickets).map(line).collect::<String>()));
        let mut config = json!({ "text": "{{ row.text }}", "categories": ["Billing", "Access"] });
        config.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        desk.workflow(
            &[read("in.csv"), ai("topic", "ai.classify", config), save("out.csv")],
            &["in>topic", "topic>save"],
        );
        desk.set_up_comparison("topic", json!({ "labelColumn": "truth" }));
        desk.script(topic);
        desk
    }
}

fn number_in(call: &Call) -> usize {
    call.prompt().split("number ").last().unwrap().split(' ').next().unwrap().parse().unwrap()
}

fn topic(call: &Call) -> Response {
    let is_billing = number_in(call).is_multiple_of(2) || call.model() == "small" && number_in(call) % 4 == 1;
    let category = if is_billing { "Billing" } else { "Access" };
    call.say(&json!({ "reasoning": "So it says.", "category": category, "confidence": 0.9 }).to_string())
}

fn right_of(variant: &Value) -> (u64, u64) {
    (variant["score"]["right"].as_u64().unwrap(), variant["score"]["of"].as_u64().unwrap())
}

#[test]
fn variants_are_scored_by_class_and_a_clear_difference_is_told_from_a_doubtful_one() {
    let desk = Desk::with_topics(40, json!({}));
    let all = desk.compare("--model mock/large").exits(0).json();
    let [own, large] = [0, 1].map(|position| &all["variants"][position]);
    assert_eq!([right_of(own), right_of(large)], [(30, 40), (40, 40)]);
    let [low, high] = ["low", "high"].map(|end| (own["score"][end].as_f64().unwrap() * 1000.0).round());
    assert_eq!([low, high], [588.0, 873.0]);
    assert_eq!(
        own["score"]["classes"],
        json!([
            { "name": "Billing", "labelled": 20, "answered": 30, "precision": 20.0 / 30.0, "recall": 1.0 },
            { "name": "Access", "labelled": 20, "answered": 10, "precision": 1.0, "recall": 0.5 },
        ])
    );
    let mut cells = own["score"]["confusion"].as_array().unwrap().iter();
    let mistaken = cells.find(|cell| cell["label"] == "Access" && cell["answer"] == "Billing").unwrap();
    let rows: Vec<_> =
        mistaken["rows"].as_array().unwrap().iter().map(|at| &all["rows"][at.as_u64().unwrap() as usize]).collect();
    assert!(rows.len() == 10 && rows.iter().all(|row| row["index"].as_u64().unwrap() % 4 == 1));
    assert!(rows.iter().all(|row| row["answers"][1]["differs"] == true) && large["differs"] == 10);
    assert_eq!(large["againstCurrent"]["finding"], "better");

    let few = desk.rowmill("compare flow.json --model mock/large --rows 12").exits(0).says(&["0 calls"]);
    assert!(few.stdout.contains("too small to trust"), "{}", few.stdout);
}

#[test]
fn a_comparison_is_quoted_booked_and_priced_per_thousand_rows_and_its_answers_serve_a_run() {
    let desk = Desk::with_topics(30, json!({}));
    let quote = desk.compare("--rows 10 --quote").exits(0).json();
    assert_eq!((&quote["quote"]["calls"], desk.provider.count()), (&json!(10), 0));
    let done = desk.compare("--rows 10").exits(0).json();
    let [cost, rate] = [&done["costUsd"], &done["variants"][0]["perThousandUsd"]].map(|it| it.as_f64().unwrap());
    assert!(cost > 0.0 && cost <= quote["quote"]["highUsd"].as_f64().unwrap() && (rate - cost * 100.0).abs() < 1e-9);
    assert!(done["variants"][0]["medianMs"].is_u64() && !desk.path("out.csv").exists());
    assert!(desk.rowmill("runs --spend 1").exits(0).stdout.contains("topic-current"));

    let run = desk.run("").exits(0).json();
    assert_eq!([&run["calls"], &run["reused"]], [20, 10]);
    assert_eq!(desk.compare("--rows 10").exits(0).json()["variants"][0]["perThousandUsd"], rate);
}

#[test]
fn an_unknown_price_is_not_shown_as_nothing() {
    let desk = Desk::with_topics(4, json!({}));
    let url = desk.provider.url().replace("127.0.0.1", "localhost");
    desk.add_provider("cloud", &url, "--key-env TEST_KEY --price 1,2").exits(0);
    desk.script(|call| topic(call).with("usage", Value::Null));
    let variant = &desk.compare("--model cloud/large").exits(0).json()["variants"][1];
    assert_eq!((&variant["answered"], &variant["perThousandUsd"]), (&json!(4), &Value::Null));
}

#[test]
fn the_sample_is_the_same_in_a_resorted_file_and_another_for_another_seed() {
    let desk = Desk::with_topics(200, json!({}));
    let texts = |options| {
        let rows = desk.compare(&format!("--quote {options}")).exits(0).json()["rows"].clone();
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| row["cells"][0].clone()))
    };
    let first = texts("--rows 10");
    let mut lines: Vec<_> = desk.read("in.csv").lines().map(str::to_owned).collect();
    fastrand::Rng::with_seed(3).shuffle(&mut lines[1..]);
    desk.write("in.csv", lines.join("\n"));
    assert_eq!(texts("--rows 30")[..10], first);
    assert_ne!(texts("--rows 10 --seed 1"), first);
}

#[test]
fn it_exits_with_1_below_the_given_score_and_never_passes_on_part_of_the_rows() {
    let desk = Desk::with_topics(40, json!({}));
    let paused = desk.compare("--min-score 0.1 --budget 0.002").exits(4).json();
    assert!(paused["costUsd"].as_f64().unwrap() <= 0.002 && paused["variants"][0]["notRun"].as_u64() > Some(0));
    desk.compare("--min-score 0.75").exits(0);
    assert_eq!(desk.compare("--min-score 0.76").exits(1).says(&["75.0%"]).json()["status"], "belowScore");
    desk.compare("--min-score 0.99 --model mock/large").exits(0);

    let calls = desk.provider.count();
    desk.compare("--labels trut --fresh").exits(2).says(&["Did you mean \"truth\""]);
    desk.compare("--model nobody/large --fresh").exits(2);
    desk.set_up_comparison("topic", json!({}));
    desk.compare("--min-score 0.5 --fresh").exits(2).says(&["No row has a label"]);
    assert_eq!(desk.provider.count(), calls);
}

#[test]
fn a_failed_row_counts_as_wrong_and_a_row_that_a_prompt_quotes_does_not_count() {
    let examples = json!([{ "name": "Billing", "examples": ["Ticket number 2"] }, "Access"]);
    let desk = Desk::with_topics(8, json!({ "categories": examples, "modelId": "mock/large" }));
    let told = json!({ "name": "Told", "config": { "instructions": "\"About ticket number 3 today\" is Access." } });
    desk.set_up_comparison("topic", json!({ "labelColumn": "truth", "variants": [told] }));
    desk.script(|call| if number_in(call) == 0 { call.say("No idea.") } else { topic(call) });
    let all = desk.compare("").exits(3).json();
    assert_eq!([0, 1].map(|position| right_of(&all["variants"][position])), [(5, 6); 2]);
    assert_eq!([&all["variants"][0]["answered"], &all["variants"][0]["failed"]], [7, 1]);
    assert_eq!(
        all["notes"],
        json!(["Left out, as examples in a prompt: 2 rows.", "Counted as wrong where they failed: 1 row."])
    );
}

#[test]
fn free_text_is_scored_by_what_it_contains_by_a_pattern_and_by_a_judge() {
    let desk = Desk::new();
    desk.write("in.csv", "text,wanted,private\nRefund 12,REFUND,salary\nLate parcel,courier,salary\nHello,,salary\n");
    desk.flow(json!({}));
    desk.script(|call| match call.system().is_some_and(|system| system.contains("It names a parcel.")) {
        true => call.say(&json!({ "reasoning": "Seen.", "answer": if call.prompt().contains("parcel") { "yes" } else { "unclear" } }).to_string()),
        false => call.echo(),
    });
    let scored = |rule: Value, labels: Value| {
        let twin = json!({ "name": "Twin", "config": { "modelId": "mock/large" } });
        desk.set_up_comparison("ask", json!({ "rule": rule, "labelColumn": labels, "variants": [twin] }));
        desk.compare("")
    };
    let right = |rule, labels| right_of(&scored(rule, labels).exits(0).json()["variants"][1]);
    assert_eq!(right(json!({ "type": "contains" }), json!("wanted")), (1, 2));
    assert_eq!(right(json!({ "type": "contains", "text": "L" }), Value::Null), (2, 3));
    assert_eq!(right(json!({ "type": "regex", "pattern": r"\d+$" }), Value::Null), (1, 3));
    scored(json!({ "type": "regex", "pattern": "(" }), Value::Null).exits(2).says(&["unclosed group"]);
    scored(json!({ "type": "judge", "rubric": "It is {{ row.wanted }}." }), json!("wanted")).exits(2).says(&["labels"]);

    assert_eq!(right(json!({ "type": "judge", "rubric": "It names a parcel." }), Value::Null), (1, 3));
    // Both variants gave the same three answers.
    assert_eq!(desk.provider.count(), 6 + 3);
    assert!(desk.provider.calls().iter().all(|call| !call.body.to_string().contains("salary")));
}

#[test]
fn labels_match_answers_as_numbers_and_as_yes_or_no_whatever_their_spelling() {
    let desk = Desk::new();
    desk.write("in.csv", "text,sum,paid\n1200.5,\"1,200.50\",Y\n-5,5,no\n");
    let schema = json!({ "properties": { "total": { "type": "number" }, "settled": { "type": "boolean" } } });
    desk.flow(json!({ "outputSchema": schema }));
    desk.script(|call| call.say(&format!(r#"{{"total": {}, "settled": {}}}"#, call.prompt(), call.prompt().len() > 2)));
    assert_eq!(right_of(&desk.compare("--labels sum").exits(0).json()["variants"][0]), (1, 2));
    assert_eq!(right_of(&desk.compare("--labels paid --field settled").exits(0).json()["variants"][0]), (2, 2));
}

#[test]
fn earlier_ai_nodes_are_run_for_the_sample_alone() {
    let desk = Desk::new();
    desk.tickets(30);
    let second = prompt("second", json!({ "prompt": "On {{ row.result }}", "temperature": 1 }));
    desk.workflow(&[read("in.csv"), prompt("first", json!({})), second], &["in>first", "first>second"]);
    desk.compare("").exits(2).says(&["first, second"]);
    assert_eq!(desk.compare("second --rows 5 --quote").exits(0).json()["quote"]["calls"], 10);
    assert_eq!(desk.compare("second --rows 5").exits(0).json()["variants"][0]["answered"], 5);
    assert_eq!(desk.run("").exits(0).json()["calls"], 50);
}

#[test]
fn a_scored_row_that_holds_a_password_stays_behind_and_the_rest_can_be_compared_on() {
    let desk = Desk::with_topics(10, json!({}));
    desk.write("in.csv", desk.read("in.csv").replace("number 3 today", "number 3 my password is hunter2hunter0"));
    desk.rowmill("import flow.json --trust").exits(0);
    desk.rowmill("compare Flow").exits(0);
    let shared = desk.rowmill("export Flow --with score").exits(0).stdout;
    assert!(!shared.contains("hunter2"));
    desk.write("flow.json", shared);
    assert_eq!(right_of(&desk.compare("").exits(0).json()["shared"]).1, 9);
}

#[test]
fn a_colleague_with_no_data_checks_an_exported_score_on_their_own_model() {
    let author = Desk::with_topics(40, json!({ "modelId": "mock/large" }));
    author.rowmill("import flow.json --trust").exits(0);
    author.rowmill("compare Flow").exits(0);
    let bare = author.rowmill("export Flow").exits(0).says(&["--with score: 40 rows"]).stdout;
    assert!(!bare.contains("ticket number") && bare.contains("labelColumn"));
    let shared = author.rowmill("export Flow --with score").exits(0).stdout;
    assert!(!shared.contains("\"id\": \"1\"") && !shared.contains("\"truth\":"));

    let colleague = Desk::bare();
    colleague.add_provider("own", colleague.provider.url(), "--price 1,2").exits(0);
    colleague.script(topic);
    colleague.write("flow.json", shared);
    assert!(colleague.rowmill("import flow.json").exits(0).stdout.contains("40 of 40 rows right on mock/large"));
    let all = colleague.compare("--model own/small --min-score 0.9").exits(1).json();
    assert_eq!((&all["shared"]["model"], right_of(&all["shared"])), (&json!("mock/large"), (40, 40)));
    assert_eq!(
        (right_of(&all["variants"][1]), &all["variants"][1]["againstShared"]["finding"]),
        ((30, 40), &json!("worse"))
    );
}

#[test]
fn an_imports_review_lists_the_models_of_variants_and_of_the_judge() {
    let desk = Desk::with_topics(1, json!({}));
    let variant = json!({ "name": "B", "config": { "modelId": "theirs/big" } });
    let rule = json!({ "type": "judge", "rubric": "Good.", "modelId": "theirs/wise" });
    desk.set_up_comparison("topic", json!({ "variants": [variant], "rule": rule }));
    desk.rowmill("import flow.json --trust --model theirs/big=mock/large --model theirs/wise=mock/wise").exits(0);
    let text = desk.rowmill("export Flow").exits(0).stdout;
    assert!(text.contains("mock/large") && text.contains("mock/wise") && !text.contains("theirs"), "{text}");
}

#[test]
fn a_node_that_packs_its_rows_is_compared_a_row_at_a_time() {
    let desk = Desk::with_topics(8, json!({ "economy": { "pack": 4 } }));
    let all = desk.compare("").exits(0).json();
    assert_eq!((&all["calls"], right_of(&all["variants"][0])), (&json!(8), (6, 8)));
}
