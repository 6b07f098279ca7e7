//! Calls to MCP tools within a run.

use serde_json::json;

use crate::agents::{granted, stepping};
use crate::desk::*;
use crate::mcp_servers::{HttpServer, script_of};

const SLOW: &str = "demo/trigger-long-running-operation";

fn with_a_slow_call() -> Desk {
    granted(json!({ "mcp": [SLOW] }), vec![(SLOW, json!({ "duration": 600, "steps": 1 }))])
}

fn count_unknown(desk: &Desk) -> usize {
    let query = "SELECT count(*) FROM effects WHERE standing = 'unknown'";
    desk.database().query_one(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn only_a_call_starts_the_program_and_it_ends_with_the_run_though_it_is_busy() {
    let desk = with_a_slow_call();
    desk.write("start.sh", format!("echo $$ >> started; exec node {} stdio", script_of("everything")));
    desk.rowmill("mcp add demo --timeout 1 -- sh start.sh").exits(0);
    desk.run("").exits(2).says(&["calls your MCP tool demo/trigger", "--trust"]);
    desk.rowmill("check flow.json --trust").exits(0);
    desk.rowmill("quote flow.json --trust").exits(0);
    desk.run("--trust --test").exits(0);
    assert_eq!(desk.read("started").lines().count(), 1);

    desk.run("--trust").says(&["Outcome unknown", "time limit of 1 s"]);
    let started = desk.read("started");
    let is_alive = |id| desk.command("bash").args(["-c", &format!("kill -0 {id}")]).status().unwrap().success();
    assert_eq!(started.lines().map(is_alive).collect::<Vec<_>>(), [false, false]);
}

#[test]
fn a_call_that_was_under_way_at_a_crash_is_not_sent_again_until_the_user_says_so() {
    let desk = with_a_slow_call();
    let server = HttpServer::start(&desk);
    desk.rowmill(&format!("mcp add demo --url {}", server.url)).exits(0);
    let mut run = desk.spawn("run flow.json --trust");
    wait_until(|| count_unknown(&desk) == 1);
    run.kill().unwrap();
    run.wait().unwrap();
    desk.rowmill(&format!("mcp add demo --timeout 1 --url {}", server.url)).exits(0);

    desk.rowmill("resume 1").says(&["Outcome unknown", "The run ended while the call was under way"]);
    desk.rowmill("resume 1 --resend").says(&["time limit of 1 s"]);
}

#[test]
fn a_finished_call_is_not_repeated_by_a_resume() {
    let desk = granted(json!({ "mcp": ["files/write_file"] }), vec![]);
    desk.add_filesystem().exits(0);
    let steps = vec![vec![("files/write_file", json!({ "path": desk.path("note.txt"), "content": "Once" }))]];
    let first = steps.clone();
    desk.script(move |call| match call.steps_taken() {
        0 => stepping(call, &first),
        _ => scripted_provider::Response::error(401, "invalid_api_key", "No."),
    });
    desk.run("--trust").exits(4);
    std::fs::remove_file(desk.path("note.txt")).unwrap();
    desk.take_steps(steps);
    desk.rowmill("resume 1").exits(0);
    assert!(desk.states() == ["done"] && !desk.path("note.txt").exists());
}

#[test]
fn a_server_that_cannot_be_reached_pauses_the_run() {
    let desk = granted(json!({ "mcp": ["demo/echo"] }), vec![("demo/echo", json!({ "message": "Hello" }))]);
    desk.write("start.sh", format!("exec node {} stdio", script_of("everything")));
    desk.rowmill("mcp add demo -- sh start.sh").exits(0);
    let script = desk.read("start.sh");
    desk.write("start.sh", "echo 'Out of order' >&2");
    desk.run("--trust").exits(4).says(&["The MCP connection demo cannot be opened", "Out of order"]);
    desk.write("start.sh", script);
    desk.rowmill("resume 1").exits(0);
    assert_eq!((desk.tool_calls()[0].1.as_str(), count_unknown(&desk)), ("Echo: Hello", 0));
}
