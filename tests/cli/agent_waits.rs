//! An Agent that is killed, stopped or kept waiting goes on with no call or action repeated.

#![cfg(unix)]

use std::collections::HashSet;

use scripted_provider::{Response, Site};
use serde_json::json;
use tokio::sync::watch;

use crate::agents::{Calls, granted, javascript, stepping};
use crate::desk::*;
use crate::web::plain_site;

fn post(site: &Site) -> (&'static str, serde_json::Value) {
    javascript(format!("return (await fetch('{}', {{ method: 'POST', body: row.text }})).status", site.url))
}

/// Four rows that each create a task and send a request, and then another task.
fn busy(site: &Site) -> (Desk, Vec<Calls>) {
    let desk = Desk::new();
    desk.tickets(4);
    let actions = json!([{ "action": "create", "table": "tasks", "fields": ["title"] }]);
    desk.agent(
        json!({ "grants": { "actions": actions, "javascript": true, "hosts": [site.host], "askPerson": true } }),
    );
    let task = ("create_in_tasks", json!({ "fields": { "title": "Ring" } }));
    (desk, vec![vec![task.clone(), post(site)], vec![task]])
}

#[test]
fn killed_or_stopped_at_any_step_it_repeats_only_the_calls_that_had_no_reply() {
    for (held_at, is_killed) in [(1, true), (2, true), (1, false)] {
        let site = plain_site();
        let ((desk, steps), (open, gate)) = (busy(&site), watch::channel(false));
        desk.script(move |call| match stepping(call, &steps) {
            reply if call.steps_taken() == held_at => reply.when_open(&gate),
            reply => reply,
        });
        let mut run = desk.spawn("run flow.json --json --trust --fresh");
        wait_until(|| desk.provider.count() == 4 * (held_at + 1));
        if is_killed {
            run.kill().unwrap();
            run.wait().unwrap();
        } else {
            desk.interrupt(&mut run);
        }
        open.send_replace(true);
        run.wait().unwrap();

        desk.rowmill("resume 1").exits(0);
        assert_eq!(desk.provider.count(), if is_killed { 16 } else { 12 });
        assert_eq!((desk.records("tasks", "title").len(), site.count(), desk.json_rows("out.json").len()), (8, 4, 4));
    }
}

#[test]
fn a_request_that_was_under_way_at_a_kill_is_not_sent_again_and_takes_no_fallback() {
    let (_closed, gate) = watch::channel(false);
    let site = Site::start(move |visit| match Response::raw(200, "") {
        reply if visit.number == 0 => reply.when_open(&gate),
        reply => reply,
    });
    let desk = granted(json!({ "javascript": true, "hosts": [site.host] }), vec![post(&site)]);
    let mut run = desk.spawn("run flow.json --trust");
    wait_until(|| site.count() == 1);
    run.kill().unwrap();
    run.wait().unwrap();
    desk.rowmill("resume 1").exits(3).says(&["Outcome unknown"]);
    assert_eq!((site.count(), desk.provider.count()), (1, 1));
    desk.rowmill("resume 1 --resend").exits(0);
    assert_eq!((site.count(), desk.provider.count()), (2, 2));
}

#[test]
fn a_persons_answer_reaches_it_as_data_in_another_process_even_with_another_model() {
    let site = plain_site();
    let (desk, mut steps) = busy(&site);
    steps.insert(1, vec![("ask_person", json!({ "question": "Go on?", "choices": ["Yes", "No"] }))]);
    desk.take_steps(steps);
    assert_eq!(desk.run("--trust").exits(4).json()["inInbox"], 4);
    desk.rowmill("resume 1").exits(4);
    desk.rowmill(&format!(
        "provider add mock --kind openai-compatible --model large --base-url {} --price 1,2",
        desk.provider.url()
    ))
    .exits(0);
    for row in 1..=3 {
        desk.rowmill(&format!("inbox answer 1 {row} Yes"));
    }
    desk.rowmill("inbox answer 1 4 Yes").exits(0);

    let calls = desk.provider.calls();
    assert_eq!((calls.len(), calls.iter().map(|call| call.prompt()).collect::<HashSet<_>>().len()), (16, 16));
    assert!(calls[15].model() == "large" && calls[15].prompt().contains(">\nYes\n</data-"));
    assert_eq!((desk.records("tasks", "title").len(), site.count(), desk.json_rows("out.json").len()), (8, 4, 4));
}

#[test]
fn it_cannot_answer_an_approval_not_even_one_in_a_workflow_that_it_runs() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.workflow(&[read("in.csv"), ("review", "flow.approval", json!({}))], &["in>review"]);
    desk.write("sign.json", desk.read("flow.json"));
    desk.agent(json!({ "grants": { "workflows": ["sign.json"] } }));
    let approve = ("approve", json!({ "request": 1, "rows": [1] }));
    desk.take_steps(vec![vec![approve.clone(), ("run_flow", json!({ "request": "approved" })), approve]]);
    desk.run("--trust").exits(4);
    desk.rowmill("resume 1").exits(4);
    assert_eq!(desk.states(), ["refused", "withAPerson"]);

    desk.rowmill("inbox reject 1 1").exits(0);
    assert_eq!(desk.states(), ["refused", "done", "refused"]);
    assert!(desk.tool_calls()[1].1.contains("rejected") && desk.provider.count() == 2);
}
