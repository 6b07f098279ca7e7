//! The examples in each kind's file, and the shared example workflow.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::desk::*;
use crate::model_cache::share_models_with;

/// Where an example calls this, a site of the test's own answers.
const SITE: &str = "https://example.com";

#[test]
fn every_kinds_examples_give_what_they_say() {
    let kinds = Desk::bare().rowmill("nodes --json").exits(0).json();
    for kind in kinds.as_array().unwrap() {
        assert_ne!(kind["examples"], json!([]), "{} has no example", kind["kind"]);
        for example in kind["examples"].as_array().unwrap() {
            let desk = Desk::with_concurrency(1);
            let replies = example["replies"].clone();
            desk.script(move |call| call.say(replies[call.number].as_str().unwrap()));
            let replies = example["replies"].clone();
            let site = Site::start(move |visit| Response::raw(200, replies[visit.number].as_str().unwrap()));
            desk.write("in.csv", example["input"].as_str().unwrap());
            let config: Value =
                serde_json::from_str(&example["config"].as_str().unwrap().replace(SITE, &site.url)).unwrap();
            if let Some(base) = config["knowledge"].as_str() {
                share_models_with(&desk.home());
                desk.write("office.md", "# Parking\nSpaces can be booked.\n# Pets\nAnimals must stay at home.");
                desk.rowmill(&format!("knowledge add {base} office.md")).exits(0);
            }
            let output = format!("it.{}>save", example["port"].as_str().unwrap());
            desk.workflow(
                &[read("names.csv"), prompt("greet", json!({ "prompt": "Greet {{ row.name }}" }))],
                &["in>greet"],
            );
            desk.write("greet.json", desk.read("flow.json"));
            if kind["kind"] == "trigger.event" {
                desk.write("names.csv", example["input"].as_str().unwrap());
                desk.rowmill("import greet.json --trust").exits(0);
                desk.rowmill("run Flow").exits(0);
            }
            let (mut nodes, mut wires) = (vec![("it", kind["kind"].as_str().unwrap(), config)], vec![]);
            if kind["inputs"] != json!([]) {
                nodes.push(read("in.csv"));
                wires.push("in>it");
                wires.extend((kind["inputs"][1]["name"] == "right").then_some("in>it.right"));
            }
            if kind["outputs"] != json!([]) {
                nodes.push(save("out.csv"));
                wires.push(&output);
            }
            if kind["kind"].as_str().unwrap().starts_with("records.") {
                desk.write("contacts.csv", "email,status,tags,name\nada@example.com,active,vip,Ada\n");
                desk.rowmill("records import contacts contacts.csv --key email").exits(0);
            }
            desk.workflow(&nodes, &wires);
            let run = desk.run("--trust");
            if run.json()["inInbox"] == 0 { run } else { desk.rowmill("inbox approve 1 --rest") }.exits(0);
            assert_eq!(desk.read("out.csv").replace(&site.url, SITE), example["output"], "{}", example["title"]);
        }
    }
}

#[test]
fn the_shared_example_runs_as_it_is_and_its_rows_come_back_whole() {
    let Some(examples) = shared("examples") else { return };
    let desk = Desk::new();
    let report = desk
        .rowmill(&format!("run {}/summarise.json --output save=out.csv --json", examples.display()))
        .exits(0)
        .json();
    assert_eq!((&report["status"], &report["calls"]), (&json!("done"), &json!(4)));
    assert_eq!(report["nodes"]["summarise"]["lastRunCostUsd"], report["costUsd"]);

    let before = rows_of(&std::fs::read_to_string(examples.join("in.csv")).unwrap());
    let mut after = desk.rows("out.csv");
    for row in &mut after {
        let summary = row.remove("summary").unwrap();
        assert!(format!("Summarise this ticket: {}", row["text"]).ends_with(&summary) && !summary.is_empty());
    }
    assert_eq!(after, before);
}
