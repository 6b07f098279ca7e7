//! No answer received is paid for twice.

use serde_json::json;

use crate::desk::*;

fn calls_and_reused(outcome: Outcome) -> (u64, u64) {
    let report = outcome.json();
    (report["calls"].as_u64().unwrap(), report["reused"].as_u64().unwrap())
}

#[test]
fn a_second_run_makes_no_calls_and_ten_added_rows_make_ten() {
    let desk = Desk::new();
    desk.tickets(50);
    desk.flow(json!({ "outputSchema": summary_schema() }));
    let cost = desk.run("").exits(0).json()["costUsd"].take();
    let first = desk.read("out.csv");

    let again = desk.run("").exits(0);
    assert_eq!((&again.json()["costUsd"], &again.json()["savedUsd"]), (&json!(0.0), &cost));
    assert_eq!((calls_and_reused(again), desk.read("out.csv")), ((0, 50), first));

    desk.texts((0..60).rev().map(|number| format!("ticket {number}")));
    assert_eq!(calls_and_reused(desk.rowmill("quote flow.json --json").exits(0)), (10, 50));
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (10, 50));
    assert_eq!(desk.column("out.csv", "summary"), desk.column("out.csv", "text"));
    assert_eq!(desk.provider.count(), 60);
}

#[test]
fn only_a_change_to_the_request_itself_asks_again() {
    let desk = Desk::new();
    desk.tickets(2);
    let cases = [
        (json!({}), 2),
        (
            json!({ "retries": 1, "timeoutMs": 9000, "maxOutputTokens": 99, "outputPrefix": "x", "modelId": "mock/small" }),
            0,
        ),
        (json!({ "prompt": "{{ row['text'] }}" }), 0),
        (json!({ "prompt": "{{ row.text }}?" }), 2),
        (json!({ "modelId": "mock/large" }), 2),
        (json!({ "instructions": "Be brief." }), 2),
        (json!({ "temperature": 0 }), 2),
        (json!({ "outputSchema": summary_schema() }), 2),
        (json!({}), 0),
    ];
    for (settings, calls) in cases {
        desk.flow(settings.clone());
        assert_eq!(desk.run("").exits(0).json()["calls"], calls, "{settings}");
    }
}

#[test]
fn identical_rows_share_a_call_unless_answers_are_meant_to_vary() {
    let desk = Desk::new();
    desk.texts(["same"; 4]);
    desk.script(|call| call.say(&format!("answer {}", call.number)));
    desk.flow(json!({}));
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (1, 3));

    desk.flow(json!({ "temperature": 1 }));
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (4, 0));
    let answers = desk.column("out.csv", "result");
    assert_eq!(answers.iter().collect::<std::collections::HashSet<_>>().len(), 4);
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (0, 4));
    assert_eq!(desk.column("out.csv", "result"), answers);
}

#[test]
fn two_branches_that_ask_the_same_pay_once() {
    let desk = Desk::new();
    desk.tickets(20);
    desk.workflow(&[read("in.csv"), prompt("a", json!({})), prompt("b", json!({}))], &["in>a", "in>b"]);
    assert_eq!(desk.run("").exits(0).json()["calls"], 20);
}

#[test]
fn fresh_asks_again_and_its_answers_replace_the_old() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({}));
    desk.script(|call| call.say(&format!("answer {}", call.number)));
    for (options, answer) in [("", "answer 0"), ("--fresh", "answer 1"), ("", "answer 1")] {
        desk.run(options).exits(0);
        assert_eq!(desk.column("out.csv", "result"), [answer]);
    }
}

#[test]
fn a_failure_is_never_reused_and_never_displaces_an_answer() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({ "response": "json" }));
    desk.script(|call| call.say("prose"));
    desk.run("").exits(3);
    desk.script(|call| call.say("[1]"));
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (1, 0));
    desk.script(|call| call.say("prose"));
    desk.run("--fresh").exits(3);
    assert_eq!(calls_and_reused(desk.run("").exits(0)), (0, 1));
}

#[test]
fn repeated_runs_do_not_store_the_table_again() {
    let desk = Desk::new();
    desk.tickets(200);
    desk.flow(json!({}));
    let stored =
        || desk.database().query_row("SELECT sum(length(bytes)) FROM chunks", [], |row| row.get::<_, i64>(0)).unwrap();
    desk.run("").exits(0);
    let after_one = stored();
    desk.run("").exits(0);
    assert_eq!(stored(), after_one);
}
