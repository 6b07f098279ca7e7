//! A failure never looks like an answer, and never costs the other rows.

use scripted_provider::{Call, Provider, Response};
use serde_json::json;

use crate::desk::*;

fn fail_ticket_1(call: &Call) -> Response {
    if call.prompt().contains("ticket 1") {
        Response::error(400, "context_length_exceeded", "It is too long.")
    } else {
        call.echo()
    }
}

#[test]
fn answers_land_on_their_own_rows_in_any_order_of_replies_and_failures() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let texts: Vec<String> = (0..random.usize(1..80)).map(|_| format!("text {}", random.usize(..60))).collect();
        let fails = move |text: &str| {
            fastrand::Rng::with_seed(seed + text[5..].trim_end_matches('!').parse::<u64>().unwrap()).u8(..5) == 0
        };
        let desk = Desk::with_concurrency(32);
        desk.texts(&texts);
        desk.script(move |call| {
            let response = if fails(call.prompt()) { Response::error(400, "bad", "no") } else { call.echo() };
            response.after_ms(fastrand::Rng::with_seed(call.number as u64).u64(..15))
        });
        let second = prompt("more", json!({ "prompt": "{{ row.result }}!" }));
        desk.workflow(
            &[read("in.csv"), prompt("ask", json!({})), second, save("out.csv")],
            &["in>ask", "ask>more", "more>save"],
        );
        desk.run("").exits(if texts.iter().any(|text| fails(text)) { 3 } else { 0 });

        assert_eq!(desk.column("out.csv", "text"), texts);
        for row in desk.rows("out.csv") {
            let expected = if fails(&row["text"]) {
                [String::new(), String::new()]
            } else {
                [row["text"].clone(), format!("{}!", row["text"])]
            };
            assert_eq!([row["result"].clone(), row["more_result"].clone()], expected, "seed {seed}");
            assert_eq!(row.get("_status").is_some_and(|status| status.starts_with("failed: ask")), fails(&row["text"]));
        }
    }
}

#[test]
fn a_wired_error_port_takes_the_failed_rows_which_then_count_as_handled() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.script(fail_ticket_1);
    let rejects = ("rejects", "file.write", json!({ "path": "rejects.csv" }));
    desk.workflow(
        &[read("in.csv"), prompt("ask", json!({})), save("out.csv"), rejects],
        &["in>ask", "ask>save", "ask.error>rejects"],
    );
    desk.run("").exits(0);
    assert_eq!(desk.read("out.csv"), "id,text,result\n0,ticket 0,ticket 0\n2,ticket 2,ticket 2\n");
    assert_eq!(
        desk.read("rejects.csv"),
        "id,text,result,error\n1,ticket 1,,mock/small gave no answer: HTTP 400: It is too long.\n"
    );
}

#[test]
fn resuming_retries_only_the_failed_rows_on_the_frozen_workflow_and_input() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.flow(json!({}));
    desk.script(fail_ticket_1);
    let run = desk.run("--fresh").exits(3).run_id();

    desk.script(Call::echo);
    desk.write("flow.json", "changed");
    std::fs::remove_file(desk.path("in.csv")).unwrap();
    let report = desk.rowmill(&format!("resume {run} --json")).exits(0).json();
    assert_eq!((&report["run"], &report["calls"], &report["reused"]), (&json!(run), &json!(4), &json!(0)));
    assert_eq!(desk.read("out.csv"), "id,text,result\n0,ticket 0,ticket 0\n1,ticket 1,ticket 1\n2,ticket 2,ticket 2\n");

    std::fs::remove_file(desk.path("out.csv")).unwrap();
    desk.rowmill(&format!("resume {run}")).exits(0);
    assert!(!desk.path("out.csv").exists(), "a finished effect is never repeated");
}

#[test]
fn a_passing_fault_is_retried_as_often_as_the_node_allows() {
    for (retries, calls, code) in [(0, 1, 3), (1, 2, 3), (2, 3, 0)] {
        let desk = Desk::new();
        desk.tickets(1);
        desk.flow(json!({ "retries": retries }));
        desk.script(|call| if call.number < 2 { Response::error(503, "overloaded", "Busy.") } else { call.echo() });
        assert_eq!(desk.run("").exits(code).json()["calls"], calls);
    }
}

#[test]
fn a_call_that_times_out_is_tried_once_more_and_is_possibly_billed() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({ "timeoutMs": 200, "retries": 5 }));
    desk.script(|call| call.echo().after_ms(600_000));
    let report = desk.run("").exits(3).says(&["time limit", "possibly billed"]).json();
    assert_eq!((&report["calls"], &report["costUsd"]), (&json!(2), &json!(0.0)));
    assert!(report["possiblyBilledUsd"].as_f64().unwrap() > 2.0 * 4096.0 * 2e-6);
}

#[test]
fn an_input_over_the_limit_fails_before_it_is_sent() {
    let desk = Desk::new();
    desk.texts(["short".to_owned(), "long ".repeat(500)]);
    desk.flow(json!({ "maxInputTokens": 100 }));
    assert_eq!(desk.run("").exits(3).says(&["too long", "limit is 100"]).json()["calls"], 1);
}

#[test]
fn fallbacks_are_tried_in_order_and_a_mixed_column_says_so() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(3);
    desk.flow(json!({ "retries": 0, "fallbacks": ["mock/gone", "mock/large"] }));
    desk.script(|call| match (call.model(), call.prompt()) {
        ("gone", _) => Response::error(404, "model_not_found", "No such model."),
        ("small", "ticket 0") | ("large", _) => call.echo(),
        _ => Response::error(500, "server_error", "Oops."),
    });
    desk.run("").exits(0).says(&["more than one model: small (1), large (2)", "no model \"gone\""]);
    let models: Vec<_> = desk.provider.calls().iter().map(|call| call.model().to_owned()).collect();
    assert_eq!(models, ["small", "small", "gone", "large", "small", "large"]);
}

#[test]
fn a_fault_of_the_provider_pauses_a_large_run_after_one_wave_and_it_resumes() {
    let faults = [
        (Response::error(401, "invalid_api_key", "Wrong key."), "refused the key"),
        (Response::error(429, "insufficient_quota", "Pay up."), "credit or quota"),
        (Response::error(404, "model_not_found", "What?"), "no model \"small\""),
        (Response::error(429, "rate_limit_exceeded", "Tomorrow.").header("retry-after", 1800), "holding back"),
    ];
    for (fault, cause) in faults {
        let desk = Desk::with_concurrency(64);
        desk.tickets(10_000);
        desk.flow(json!({}));
        desk.script(move |_| fault.clone());
        let report = desk.run("").exits(4).says(&["ask: ", cause, "rowmill resume"]).json();
        assert_eq!((&report["status"], &report["nodes"]["ask"]["failed"]), (&json!("paused"), &json!(0)));
        assert!(desk.provider.count() <= 64 && !desk.path("out.csv").exists(), "{} calls", desk.provider.count());
    }
}

#[test]
fn a_provider_that_is_down_pauses_the_run_and_fails_few_rows() {
    let desk = Desk::new();
    desk.tickets(500);
    desk.flow(json!({ "retries": 0 }));
    desk.script(|_| Response::error(503, "overloaded", "Busy."));
    let paused = desk.run("").exits(4).says(&["no reply for 20 rows"]);
    assert!(desk.provider.count() < 40);
    desk.script(Call::echo);
    desk.rowmill(&format!("resume {}", paused.run_id())).exits(0);

    let closed = Provider::start(Call::echo).url().to_owned();
    desk.add_provider("mock", &closed, "").exits(0);
    wait_until(|| std::net::TcpStream::connect(&closed["http://".len()..closed.len() - "/v1".len()]).is_err());
    assert_eq!(desk.run("").exits(4).says(&["cannot be reached", &closed]).json()["calls"], 0);
}

#[test]
fn a_rate_limit_uses_up_no_retries_and_its_wait_is_honoured() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(2);
    desk.flow(json!({ "retries": 0 }));
    let first_refusal = std::sync::OnceLock::new();
    desk.script(move |call| match first_refusal.get_or_init(std::time::Instant::now).elapsed().as_millis() {
        ..500 => Response::error(429, "rate_limit_exceeded", "Slow down.").header("retry-after", "0.5"),
        _ => call.echo(),
    });
    assert_eq!(desk.run("").exits(0).json()["calls"], 3);
}

#[test]
fn a_firewall_that_blocks_one_row_fails_only_that_row() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(3);
    desk.flow(json!({}));
    desk.script(|call| if call.prompt() == "ticket 0" { Response::raw(403, "Blocked.") } else { call.echo() });
    assert_eq!(desk.run("").exits(3).json()["nodes"]["ask"]["failed"], 1);
}

#[test]
fn access_that_is_refused_for_row_after_row_pauses_the_run() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(30);
    desk.flow(json!({}));
    desk.script(|_| Response::raw(403, "Blocked."));
    assert_eq!(desk.run("").exits(4).json()["calls"], 5);
}
