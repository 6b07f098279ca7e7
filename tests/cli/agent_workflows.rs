//! The workflows that an Agent runs or reads.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::agents::stepping;
use crate::desk::*;
use crate::records_in_runs::keep;

/// One row, and an agent that runs a workflow of these nodes, and runs it again whenever it is told of a failure.
fn delegating(nodes: &[(&str, &str, Value)], wires: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("in.csv", "email,text\nada@x.test,Hello\n");
    desk.workflow(&[&[read("in.csv")], nodes].concat(), wires);
    desk.write("helper.json", desk.read("flow.json"));
    desk.agent(json!({ "grants": { "workflows": ["helper.json"] } }));
    desk.script(|call| {
        let tries = 1 + usize::from(call.prompt().contains("run_flow failed"));
        stepping(call, &vec![vec![("run_flow", json!({ "request": "Go" }))]; tries])
    });
    desk
}

fn post(site: &Site) -> (&'static str, &'static str, Value) {
    ("send", "http.request", json!({ "url": site.url, "method": "POST", "body": "Hi", "bodyFormat": "text" }))
}

#[test]
fn a_request_whose_outcome_is_unknown_is_not_sent_again_by_the_agent() {
    let site = Site::start(|visit| Response::raw(if visit.number == 0 { 500 } else { 200 }, ""));
    let desk = delegating(&[post(&site)], &["in>send"]);
    desk.run("--trust").exits(3).says(&["Outcome unknown"]);
    assert_eq!(site.count(), 1);
    desk.rowmill("resume 1 --resend").exits(0);
    assert_eq!((site.count(), desk.provider.count()), (2, 2));
}

#[test]
fn a_row_that_fails_before_a_branch_or_beside_the_result_is_a_failure_of_the_call() {
    let nodes = [
        ("js", "code.js", json!({ "code": "throw 'No use'" })),
        ("test", "flow.if", json!({ "condition": "true" })),
        ("last", "table.columns", json!({ "set": { "one": "1" } })),
    ];
    for wires in [["in>js", "js>test", "test.true>last"], ["in>js", "in>test", "test.true>last"]] {
        let desk = delegating(&nodes, &wires);
        desk.run("--trust").exits(0);
        let (state, result) = desk.tool_calls().remove(0);
        assert!(state == "failed" && result.contains("No use"), "{result}");
    }
}

#[test]
fn an_approval_holds_although_the_workflow_has_changed_the_record_that_it_showed() {
    let nodes = [
        ("find", "records.find", json!({ "table": "contacts" })),
        keep(json!({ "status": "asked", "columns": ["text"] })),
        ("review", "flow.approval", json!({})),
    ];
    let desk = delegating(&nodes, &["in>find", "find>keep", "keep>review"]);
    desk.write("contacts.csv", "email,status\nada@x.test,lead\n");
    desk.rowmill("records import contacts contacts.csv --key email").exits(0);
    desk.run("--trust").exits(4);
    assert_eq!(desk.rowmill("inbox approve 1 1 --json").exits(0).json()["status"], "done");
}

#[test]
fn the_quote_allows_for_each_row_to_run_the_workflow_once() {
    let highest = |most: u32| {
        let ask = prompt("ask", json!({ "prompt": "{{ row.request }}", "maxOutputTokens": most }));
        let desk = delegating(&[ask], &["in>ask"]);
        desk.tickets(10);
        desk.rowmill("quote flow.json --trust --json").exits(0).json()["highUsd"].as_f64().unwrap()
    };
    // Ten more calls, of at least a hundred more tokens each, at $2 a million.
    assert!(highest(1000) - highest(1) >= 0.002, "{} and {}", highest(1000), highest(1));
}

#[test]
fn it_reads_a_workflows_categories_and_none_of_their_examples() {
    let desk = Desk::new();
    let categories = json!([{ "name": "billing", "examples": ["Grace paid twice"] }]);
    desk.workflow(&[ai("sort", "ai.classify", json!({ "categories": categories }))], &[]);
    desk.rowmill("import flow.json --trust").exits(0);
    desk.tickets(1);
    desk.agent(json!({ "grants": { "library": true } }));
    desk.take_steps(vec![vec![("read_workflows", json!({ "workflow": "Flow" }))]]);
    desk.run("--trust").exits(0);
    let (_, told) = desk.tool_calls().remove(0);
    assert!(told.contains("billing") && !told.contains("Grace"), "{told}");
}
