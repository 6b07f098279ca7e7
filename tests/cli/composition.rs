//! Variables, a trigger's inputs, calls to other workflows, and tests of a whole workflow.

use scripted_provider::{Response, Site};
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

/// Writes `inner.json`.
fn inner(desk: &Desk, nodes: &[(&str, &str, serde_json::Value)], wires: &[&str]) {
    desk.workflow(nodes, wires);
    desk.write("inner.json", desk.read("flow.json"));
}

#[test]
fn a_called_workflow_may_write_a_file_sees_the_callers_variables_and_gives_back_the_rows_that_it_held() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.script(|call| if call.prompt() == "warm ticket 1" { Response::error(400, "bad", "No.") } else { call.echo() });
    let nodes = [
        read("x.csv"),
        prompt("ask", json!({ "prompt": "{{ variables.tone }} {{ row.text }}" })),
        ("all", "flow.if", json!({ "condition": "true" })),
        save("inner.csv"),
    ];
    inner(&desk, &nodes, &["in>ask", "ask>all", "all.true>save"]);
    let (tone, rejects) = (
        ("vars", "flow.variables", json!({ "set": { "tone": "warm" } })),
        ("rejects", "file.write", json!({ "path": "rejects.csv" })),
    );
    desk.workflow(
        &[read("in.csv"), tone, call("inner.json"), save("out.csv"), rejects],
        &["in>vars", "vars>sub", "sub>save", "sub.error>rejects"],
    );
    desk.run("").exits(3);
    assert_eq!(desk.read("out.csv"), "id,text,result\n0,ticket 0,warm ticket 0\n2,ticket 2,warm ticket 2\n");
    assert_eq!((desk.column("rejects.csv", "text"), desk.rows("inner.csv").len()), (vec!["ticket 1".to_owned()], 2));
}

#[test]
fn rows_that_a_called_workflow_makes_are_never_taken_for_the_callers() {
    let desk = Desk::new();
    desk.tickets(3);
    inner(
        &desk,
        &[
            ("rows", "table.inline", json!({ "rows": [] })),
            prompt("in", json!({ "mode": "payload", "prompt": "{{ numRows }} rows" })),
        ],
        &["rows>in"],
    );
    let other = ("other", "flow.call", json!({ "workflow": "inner.json" }));
    let nodes = [
        read("in.csv"),
        ("odd", "flow.if", json!({ "condition": "row.id is odd" })),
        call("inner.json"),
        other,
        ("all", "flow.merge", json!({})),
    ];
    desk.workflow(&nodes, &["in>odd", "odd.true>sub", "odd.false>other", "in>all", "sub>all", "other>all"]);
    let rows = rows_of(&desk.rowmill("run flow.json").exits(0).stdout);
    let cells = |row: &Row| row.values().filter(|cell| cell.contains(' ')).cloned().collect::<Vec<_>>().concat();
    assert_eq!(rows.iter().map(cells).collect::<Vec<_>>(), ["ticket 0", "ticket 1", "ticket 2", "1 rows", "2 rows"]);
}

#[test]
fn a_called_workflows_own_files_are_frozen_with_the_run_and_a_test_of_it_stays_small() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.write("list.csv", ["text\n".to_owned(), (0..50).map(|number| format!("item {number}\n")).collect()].concat());
    let (list, ask) = (
        ("list", "file.read", json!({ "path": "list.csv" })),
        prompt("ask", json!({ "prompt": "{{ lookups.each | length }} {{ row.text }}" })),
    );
    inner(
        &desk,
        &[read("x.csv"), list, prompt("each", json!({ "runOn": "test" })), ask],
        &["in>ask", "list>each", "each>ask.lookups"],
    );
    desk.workflow(&[read("in.csv"), call("inner.json")], &["in>sub"]);
    assert_eq!(desk.run("--test").json()["calls"], 13);

    desk.script(|call| if call.prompt() == "50 ticket 1" { Response::error(400, "bad", "No.") } else { call.echo() });
    let run = desk.run("--run-on all").exits(3).run_id();
    let before = desk.provider.count();
    desk.write("list.csv", "text\nchanged\n");
    desk.script(scripted_provider::Call::echo);
    assert!(desk.rowmill(&format!("resume {run}")).exits(0).stdout.contains("50 ticket 1"));
    assert_eq!(desk.provider.count(), before + 1);
}

#[test]
fn a_test_leaves_whole_a_lookup_that_passes_through_other_nodes() {
    let desk = Desk::new();
    desk.tickets(50);
    let nodes = [
        read("in.csv"),
        ("any", "flow.if", json!({ "condition": "true" })),
        prompt("ask", json!({ "prompt": "{{ lookups.any | length }} {{ numRows }}" })),
    ];
    desk.workflow(&nodes, &["in>any", "any.true>ask.lookups", "in>ask"]);
    assert_eq!(rows_of(&desk.rowmill("run flow.json --test").exits(0).stdout)[0]["result"], "50 10");
}

#[test]
fn no_node_passes_off_what_it_made_from_an_unfinished_lookup_as_complete() {
    let desk = Desk::new();
    desk.tickets(2);
    let nodes = [
        (("it", "flow.if", json!({ "condition": "lookups.ask | length > 5" })), "it.false>save"),
        (("it", "flow.variables", json!({ "set": { "n": "{{ lookups.ask | length }}" } })), "it>save"),
        (("it", "table.columns", json!({ "set": { "n": "lookups.ask | length" } })), "it>save"),
    ];
    for (node, out) in nodes {
        for run_on in [json!("test"), json!(1)] {
            desk.workflow(
                &[read("in.csv"), prompt("ask", json!({ "runOn": run_on })), node.clone(), save("out.csv")],
                &["in>ask", "in>it", "ask>it.lookups", out],
            );
            desk.run("").exits(3);
            assert!(desk.read("out.csv").contains("_status") && !desk.read("out.csv").contains(",ok"), "{}", node.1);
        }
    }
}

#[test]
fn a_slip_in_the_name_of_a_variable_is_refused() {
    let desk = Desk::bare();
    desk.write(
        "flow.json",
        json!({ "rowmill": 1, "name": "x", "variables": { "tone": "warm" }, "nodes": [] }).to_string(),
    );
    desk.run("--var tonee=cold").exits(2).says(&["Did you mean \"tone\"?"]);
}

#[test]
fn resuming_writes_a_called_workflows_file_again_only_if_its_rows_have_changed() {
    for (failing, is_written_again) in [("after ticket 1", false), ("before ticket 1", true)] {
        let desk = Desk::new();
        desk.tickets(2);
        let count = ("count", "table.group", json!({ "aggregates": { "n": {} } }));
        let list = prompt("after", json!({ "prompt": "after {{ row.text }}" }));
        inner(&desk, &[read("x.csv"), save("inner.csv"), list, count], &["in>save", "in>after", "after>count"]);
        let sub = ("sub", "flow.call", json!({ "workflow": "inner.json", "output": "count" }));
        let before = prompt("before", json!({ "prompt": "before {{ row.text }}" }));
        desk.workflow(&[read("in.csv"), before, sub, save("out.csv")], &["in>before", "before>sub", "sub>save"]);
        desk.script(
            move |call| if call.prompt() == failing { Response::error(400, "bad", "No.") } else { call.echo() },
        );
        let run = desk.run("").exits(3).run_id();
        std::fs::remove_file(desk.path("inner.csv")).unwrap();

        desk.script(scripted_provider::Call::echo);
        desk.rowmill(&format!("resume {run}")).exits(0);
        assert_eq!(desk.read("out.csv"), "n\n2\n");
        assert_eq!(desk.path("inner.csv").exists(), is_written_again);
    }
}

#[test]
fn a_called_workflow_needs_the_same_trust_for_its_requests_and_scripts_and_repeats_no_post() {
    let site = Site::start(|visit| Response::raw(if visit.number == 1 { 400 } else { 200 }, visit.body.clone()));
    let desk = Desk::bare();
    desk.tickets(2);
    let headers = json!({ "X-Key": "{{ secrets.crm }}" });
    let post = json!({ "url": site.url, "method": "POST", "body": "{{ row }}", "headers": headers, "concurrency": 1 });
    let nodes =
        [read("x.csv"), ("post", "http.request", post), ("js", "code.js", json!({ "code": "return row.body.text" }))];
    inner(&desk, &nodes, &["in>post", "post>js"]);
    desk.workflow(&[read("in.csv"), call("inner.json"), save("out.csv")], &["in>sub", "sub>save"]);
    desk.rowmill(&format!("secret add crm --host {} --env UNSET", site.host)).exits(0);
    desk.run("").exits(2).says(&["--trust"]);
    desk.run("--trust").exits(2).says(&["The secret crm is not available"]);

    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    let run = desk.run("--trust").exits(3).run_id();
    desk.rowmill(&format!("resume {run}")).exits(0);
    assert_eq!(desk.column("out.csv", "result"), ["ticket 0", "ticket 1"]);
    assert_eq!(site.count(), 3);
}
