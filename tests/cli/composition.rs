//! Variables, a trigger's inputs, calls to other workflows, and tests of a whole workflow.

use scripted_provider::Response;
use serde_json::json;

use crate::desk::*;

/// Writes `inner.json`, which reads a file of its own and asks about each row's text.
fn write_inner(desk: &Desk) {
    desk.workflow(&[read("absent.csv"), prompt("shout", json!({ "prompt": "{{ row.text | upper }}" }))], &["in>shout"]);
    desk.write("inner.json", desk.read("flow.json"));
}

fn call(workflow: &str) -> (&'static str, &'static str, serde_json::Value) {
    ("sub", "flow.call", json!({ "workflow": workflow }))
}

#[test]
fn a_triggers_inputs_variables_and_a_single_rows_fields_reach_later_nodes() {
    let desk = Desk::new();
    desk.tickets(2);
    let inputs = json!([{ "name": "topic", "required": true }, { "name": "limit", "type": "number", "value": "1.50" }]);
    let set = json!({ "total": "{{ rows | map(attribute='id') | sum + ctx.limit }}", "tone": "warm" });
    let nodes = [
        ("form", "trigger.manual", json!({ "inputs": inputs })),
        read("in.csv"),
        prompt("count", json!({ "mode": "payload", "prompt": "{{ numRows }} rows" })),
        ("vars", "flow.variables", json!({ "set": set })),
        prompt(
            "ask",
            json!({ "prompt": "{{ ctx.topic }} {{ ctx.limit }} {{ variables.total * 2 }} {{ variables.tone }} {{ outputs.count.result }}" }),
        ),
    ];
    desk.workflow(&nodes, &["in>count", "in>vars", "count>vars.lookups", "vars>ask"]);
    desk.run("").exits(2).says(&["form (inputs)", "--var topic=VALUE"]);
    desk.run("--var topic=x --var limit=many").exits(2).says(&["limit must be a number"]);
    assert_eq!(
        rows_of(&desk.rowmill("run flow.json --var topic=Refunds").exits(0).stdout)[1]["result"],
        "Refunds 1.50 5 warm 2 rows"
    );

    desk.workflow(&nodes, &["in>count", "in>vars", "in>ask"]);
    desk.run("--var topic=x").exits(2).says(&["ask (prompt)", "no variable \"total\""]);
}

#[test]
fn a_called_workflow_works_on_the_callers_rows_and_its_failures_are_the_callers() {
    let desk = Desk::new();
    desk.tickets(3);
    write_inner(&desk);
    desk.script(|call| if call.prompt() == "TICKET 1" { Response::error(400, "bad", "No.") } else { call.echo() });
    let after = prompt("more", json!({ "prompt": "{{ outputs.sub.result }}!" }));
    desk.workflow(&[read("in.csv"), call("inner.json"), after, save("out.csv")], &["in>sub", "sub>more", "more>save"]);
    assert_eq!(desk.rowmill("quote flow.json --json").exits(0).json()["calls"], 6);
    let report = desk.run("").exits(3).json();
    assert_eq!([&report["nodes"]["sub"]["calls"], &report["nodes"]["sub"]["failed"]], [3, 1]);
    assert_eq!(desk.column("out.csv", "more_result"), ["TICKET 0!", "", "TICKET 2!"]);
    assert!(desk.column("out.csv", "_status")[1].starts_with("failed: sub: shout: "));
}

#[test]
fn a_called_workflow_is_under_the_same_cap_and_is_frozen_with_the_run() {
    let desk = Desk::new();
    desk.tickets(200);
    write_inner(&desk);
    desk.workflow(&[read("in.csv"), call("inner.json"), save("out.csv")], &["in>sub", "sub>save"]);
    let paused = desk.run("--budget 0.002").exits(4).says(&["sub: shout: One more call could pass"]);
    assert!(paused.json()["costUsd"].as_f64().unwrap() <= 0.002);
    std::fs::remove_file(desk.path("inner.json")).unwrap();
    desk.rowmill(&format!("resume {} --budget 1", paused.run_id())).exits(0);
    assert_eq!((desk.provider.count(), desk.column("out.csv", "result")[199].as_str()), (200, "TICKET 199"));
}

#[cfg(unix)]
#[test]
fn stop_reaches_a_called_workflow() {
    let desk = Desk::new();
    desk.tickets(100);
    write_inner(&desk);
    desk.workflow(&[read("in.csv"), call("inner.json")], &["in>sub"]);
    let (mut run, open) = desk.held_run();
    desk.interrupt(&mut run);
    open.send_replace(true);
    Outcome::from(run.wait_with_output().unwrap()).exits(4);
    assert_eq!(desk.provider.count(), 8);
    assert_eq!(desk.rowmill("quote flow.json --json").json()["reused"], 8);
}

#[test]
fn a_call_that_cannot_work_is_found_before_any_other() {
    let desk = Desk::new();
    desk.write("in.csv", "note\nhello\n");
    write_inner(&desk);
    let cases = [
        ("inner.json", "In \"Flow\", shout (prompt): There is no column \"text\""),
        ("flow.json", "ends up calling itself"),
        ("absent.json", "cannot be opened"),
        ("../inner.json", "--trust"),
        ("One of mine", "from your library. To allow that, add --trust"),
    ];
    for (workflow, cause) in cases {
        desk.workflow(&[read("in.csv"), call(workflow)], &["in>sub"]);
        desk.run("").exits(2).says(&["sub (workflow)", cause]);
    }
}

#[test]
fn a_test_shows_the_branches_taken_and_writes_only_when_it_is_for_real() {
    let desk = Desk::new();
    desk.tickets(50);
    let nodes = [
        read("in.csv"),
        ("few", "flow.if", json!({ "condition": "row.id < 4" })),
        prompt("ask", json!({ "runOn": "test" })),
        save("out.csv"),
    ];
    desk.workflow(&nodes, &["in>few", "few.true>ask", "ask>save"]);
    desk.run("--test").exits(0).says(&["true: 4 · false: 6", "Would write 4 rows"]);
    assert!(!desk.path("out.csv").exists());

    desk.run("--run-on all").exits(0);
    desk.run("--test --for-real").exits(0);
    assert_eq!(desk.column("out.partial.csv", "_status"), ["incomplete: 10 of 50 rows"; 4]);
}
