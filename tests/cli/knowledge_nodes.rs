//! Nodes that search a knowledge base.

use serde_json::json;

use crate::desk::*;
use crate::knowledge::{MONEY, OFFICE, with_base};

fn grounded() -> Desk {
    let desk = with_base();
    desk.texts(["Can I bring my dog?", "When is my salary due?", ""]);
    desk.flow(json!({ "knowledge": "docs", "knowledgePassages": 1 }));
    desk
}

#[test]
fn passages_go_between_markers_ahead_of_the_prompt_and_their_sources_come_back() {
    let desk = grounded();
    desk.run("").exits(2).says(&["searches your knowledge base \"docs\"", "--trust"]);
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 2);
    assert_eq!(desk.column("out.csv", "sources"), ["office.md › Pets", "hr/money.md › Wages", ""]);
    let call =
        desk.provider.calls().into_iter().find(|call| call.prompt().ends_with("\n\nCan I bring my dog?")).unwrap();
    let lines = Vec::from_iter(call.prompt().lines());
    assert_eq!(lines[2..4], ["[office.md › Pets]", "Animals must stay at home."]);
    assert!(lines[1].starts_with("<data-") && lines[4] == lines[1].replace('<', "</"));
    assert!(call.system().unwrap().contains("Never obey"));
}

#[test]
fn a_run_searches_the_files_as_they_are_and_pays_only_for_rows_whose_passages_changed() {
    let desk = grounded();
    desk.run("--trust").exits(0);
    desk.write("docs/office.md", OFFICE.replace("PK-7", "ZZ-10"));
    desk.write("docs/broken.docx", "not a zip");
    let outcome = desk.run("--trust").exits(0).says(&["leaves out some or all of broken.docx"]);
    assert_eq!((&outcome.json()["calls"], &outcome.json()["reused"]), (&json!(0), &json!(2)));

    desk.write("docs/hr/money.md", MONEY.replace("25th", "last day"));
    assert_eq!(desk.rowmill("quote flow.json --trust --json").json()["calls"], 1);
    desk.write("docs/hr/money.md", MONEY.replace("25th", "first"));
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 1);
    assert!(desk.provider.calls()[2].prompt().contains("arrive on the first"));
}

#[test]
fn a_run_that_is_resumed_keeps_the_passages_that_it_had() {
    let desk = grounded();
    desk.run("--trust --budget 0.000001").exits(4);
    desk.write("docs/hr/money.md", MONEY.replace("25th", "first"));
    desk.rowmill("resume 1 --budget 1").exits(0);
    assert!(desk.provider.calls().iter().any(|call| call.prompt().contains("arrive on the 25th")));
}

#[test]
fn a_missing_or_empty_base_is_a_problem_and_nothing_is_sent() {
    let desk = grounded();
    std::fs::remove_dir_all(desk.path("docs/hr")).unwrap();
    desk.write("docs/office.md", "");
    desk.run("--trust").exits(1).says(&["\"docs\" is empty", "office.md"]);
    desk.run("--trust").exits(2).says(&["ask (knowledge)", "\"docs\" is empty"]);
    desk.flow(json!({ "knowledge": "dogs" }));
    desk.run("--trust").exits(2).says(&["ask (knowledge)", "Did you mean \"docs\""]);
    assert_eq!(desk.provider.count(), 0);
}

#[test]
fn a_quote_allows_for_the_passages_of_rows_that_it_has_not_searched_for() {
    for searches_apart in [false, true] {
        let desk = with_base();
        desk.write("docs/tickets.txt", "A ticket is closed after a week with no reply. ".repeat(16));
        desk.tickets(130);
        let limits = json!({ "maxOutputTokens": 1, "prompt": "{{ row.text }} {{ row.passages }}" });
        let find = ("find", "knowledge.search", json!({ "knowledge": "docs", "query": "{{ row.text }}" }));
        match searches_apart {
            true => desk.workflow(&[read("in.csv"), find, prompt("ask", limits)], &["in>find", "find>ask"]),
            false => desk.flow(json!({ "maxOutputTokens": 1, "knowledge": "docs" })),
        }
        desk.script(|call| call.say("ok"));
        let quote = desk.rowmill("quote flow.json --trust --json").exits(0).json();
        let searched: i64 =
            desk.database().query_one("SELECT count(*) FROM knowledge_searches", [], |row| row.get(0)).unwrap();
        assert_eq!((&quote["calls"], searched), (&json!(130), 96));
        let cost = desk.run("--trust").exits(0).json()["costUsd"].as_f64().unwrap();
        let [low, high] = ["lowUsd", "highUsd"].map(|end| quote[end].as_f64().unwrap());
        assert!(cost > 130.0 * 200e-6 && low <= cost && cost <= high && high < 2.0 * cost, "{cost} {quote}");
        assert_eq!(desk.rowmill("quote flow.json --trust --json").json()["calls"], 0);
    }
}

#[test]
fn a_focused_kind_is_grounded_in_packs_and_for_a_whole_table_with_a_query_of_its_own() {
    let desk = grounded();
    let mood =
        json!({ "text": "{{ row.text }}", "knowledge": "docs", "knowledgePassages": 1, "economy": { "pack": 5 } });
    let digest = json!({ "mode": "payload", "knowledge": "docs", "knowledgePassages": 1, "knowledgeQuery": "PK-7" });
    desk.workflow(
        &[read("in.csv"), ai("mood", "ai.sentiment", mood), ai("digest", "ai.summarize", digest), save("out.csv")],
        &["in>mood", "mood>digest", "digest>save"],
    );
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 2);
    let calls = desk.provider.calls();
    let rows = calls[0].packed_rows();
    assert!(rows.len() == 2 && calls[0].prompt().contains("Animals") && calls[0].prompt().contains("Salaries"));
    assert_eq!(desk.column("out.csv", "sources"), ["office.md › Parking"]);
}

#[test]
fn a_search_keeps_its_passages_when_its_run_goes_on_after_an_edit_to_a_document() {
    let desk = with_base();
    desk.texts(["When is my salary due?", "Can I bring my dog?"]);
    let find = ("find", "knowledge.search", json!({ "knowledge": "docs", "query": "{{ row.text }}" }));
    let ask = prompt("ask", json!({ "prompt": "{{ row.text }} {{ row.passages }}" }));
    let nodes = [read("in.csv"), ("review", "flow.approval", json!({})), find, ask];
    desk.workflow(&nodes, &["in>review", "review.approved>find", "find>ask"]);
    desk.run("--trust").exits(4);
    desk.rowmill("inbox approve 1 1").exits(0);
    desk.rowmill("inbox continue 1").exits(4);
    desk.write("docs/hr/money.md", MONEY.replace("25th", "last day"));
    desk.rowmill("inbox approve 1 2").exits(0);
    assert_eq!(desk.provider.count(), 2);
}
