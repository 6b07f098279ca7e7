//! No surprise bill: a quote before, a cap during, and a receipt after.

use scripted_provider::{Call, Response};
use serde_json::{Value, json};

use crate::desk::*;

fn dollars(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// 100 tokens in and 50 out, which at the desk's price is $0.0002.
fn flat_rate(call: &Call) -> Response {
    call.reply(json!({ "content": call.prompt() }), "stop", 50)
        .with("usage", json!({ "prompt_tokens": 100, "completion_tokens": 50 }))
}

/// Long enough that 100 tokens is an honest count.
fn long_tickets(desk: &Desk, count: usize) {
    desk.texts((0..count).map(|number| format!("ticket {number} {}", "word ".repeat(40)).trim().to_owned()));
}

#[test]
fn checking_and_quoting_spend_nothing() {
    let desk = Desk::new();
    desk.tickets(5);
    let second = prompt("more", json!({ "prompt": "Shorten {{ row.result }}" }));
    let overview = prompt("overview", json!({ "prompt": "{{ rows }}", "mode": "payload" }));
    desk.workflow(
        &[read("in.csv"), prompt("ask", json!({})), second, overview, save("out.csv")],
        &["in>ask", "ask>more", "more>overview", "overview>save"],
    );
    desk.rowmill("check flow.json").exits(0);
    let quote = desk.rowmill("quote flow.json --json").exits(0).json();
    assert_eq!((desk.provider.count(), desk.path("out.csv").exists()), (0, false));

    let report = desk.run("").exits(0).json();
    assert_eq!((&quote["calls"], &report["calls"]), (&json!(11), &json!(11)));
    assert!(
        (dollars(&quote["lowUsd"])..dollars(&quote["highUsd"])).contains(&dollars(&report["costUsd"])),
        "{quote} {report}"
    );
}

#[test]
fn after_ten_test_rows_the_quote_is_narrow_and_holds_the_real_cost() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let words = ["refund", "my", "unacceptable", "card", "to", "Überweisung", "2026", "statement"];
        let mut text =
            |_| (0..random.usize(5..300)).map(|_| *random.choice(&words).unwrap()).collect::<Vec<_>>().join(" ");
        let desk = Desk::new();
        desk.texts((0..300).map(&mut text).collect::<Vec<_>>());
        desk.flow(json!({ "prompt": "Summarise: {{ row.text }}" }));
        desk.script(|call| {
            let noise = fastrand::Rng::with_seed(call.prompt().len() as u64).u64(..30);
            call.reply(json!({ "content": "A summary." }), "stop", 20 + call.input_tokens() / 10 + noise)
        });
        desk.run("--test").exits(0);
        let quote = desk.rowmill("quote flow.json --json").exits(0).json();
        let [low, high, real] =
            [&quote["lowUsd"], &quote["highUsd"], &desk.run("").exits(0).json()["costUsd"]].map(dollars);
        assert!(
            (low..=high).contains(&real) && (high - low) / (high + low) < 0.25,
            "seed {seed}: {real} in {low} to {high}"
        );
    }
}

#[test]
fn the_cap_is_never_passed_is_mostly_used_and_resuming_buys_only_the_rest() {
    for (cap, max_output_tokens) in [(0.1, 100), (0.1, 4096), (0.01, 4096)] {
        let desk = Desk::with_concurrency(64);
        long_tickets(&desk, 1000);
        desk.flow(json!({ "maxOutputTokens": max_output_tokens }));
        let (open, gate) = tokio::sync::watch::channel(max_output_tokens > 100);
        desk.script(move |call| {
            open.send_modify(|is_open| *is_open |= call.number == 63);
            flat_rate(call).when_open(&gate)
        });
        let paused = desk.run(&format!("--budget {cap}")).exits(4).says(&["cap of"]);
        let billed = desk.provider.count() as f64 * 0.0002;
        assert!((0.8 * cap..=cap).contains(&billed), "{billed} of {cap}");
        assert!((dollars(&paused.json()["costUsd"]) - billed).abs() < 1e-9);
        assert!(max_output_tokens > 100 || desk.provider.most_in_flight() == 64);

        let run = paused.run_id();
        assert!(dollars(&desk.rowmill(&format!("resume {run} --json")).exits(4).json()["costUsd"]) <= cap);
        let report = desk.rowmill(&format!("resume {run} --budget 1 --json")).exits(0).json();
        assert_eq!((desk.provider.count(), &report["costUsd"]), (1000, &json!(0.2)));
        assert_eq!(desk.column("out.csv", "result"), desk.column("out.csv", "text"));
    }
}

#[test]
fn a_reply_cut_short_to_fit_under_the_cap_pauses_the_run_and_fails_no_row() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({}));
    desk.script(|call| call.reply(json!({ "content": "An essay." }), "stop", 3000));
    let report = desk.run("--budget 0.002").exits(4).json();
    assert!(dollars(&report["costUsd"]) <= 0.002 && report["nodes"]["ask"]["failed"] == 0);
    desk.rowmill("resume 1").exits(4);
    assert_eq!(desk.provider.count(), 1, "a reply that was cut short is not bought again shorter still");
}

#[test]
fn the_monthly_allowance_holds_across_runs_at_once() {
    let desk = Desk::with_concurrency(16);
    long_tickets(&desk, 300);
    desk.flow(json!({ "maxOutputTokens": 60 }));
    desk.script(|call| flat_rate(call).after_ms(5));
    desk.rowmill("budget --allowance 0.04").exits(0);
    let runs = [0, 1].map(|number| desk.spawn(&format!("run flow.json --fresh --output save={number}.csv")));
    for run in runs {
        Outcome::from(run.wait_with_output().unwrap()).exits(4).says(&["allowance of $0.04"]);
    }
    assert!((190..=200).contains(&desk.provider.count()), "{} calls", desk.provider.count());
}

#[test]
fn cached_tokens_are_counted_once() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({}));
    let usage =
        json!({ "prompt_tokens": 10, "completion_tokens": 20, "prompt_tokens_details": { "cached_tokens": 5 } });
    desk.script(move |call| call.echo().with("usage", usage.clone()));
    let node = desk.run("").exits(0).json()["nodes"]["ask"].take();
    assert_eq!(
        [&node["inputTokens"], &node["outputTokens"], &node["lastRunCostUsd"]],
        [&json!(10), &json!(20), &json!(0.00005)]
    );
}

#[test]
fn an_unknown_cost_is_never_zero_and_a_local_model_is_free() {
    let desk = Desk::new();
    desk.tickets(2);
    desk.flow(json!({}));
    desk.script(|call| call.echo().with("usage", Value::Null));
    assert_eq!(desk.run("").exits(0).says(&["cost unknown"]).json()["costUsd"], Value::Null);
    desk.add_provider("mock", desk.provider.url(), "").exits(0);
    assert_eq!(desk.run("--fresh --budget 0").exits(0).json()["costUsd"], 0.0);
}

#[test]
fn a_remote_model_with_no_price_needs_one_or_no_cap() {
    let desk = Desk::bare();
    desk.add_provider("remote", "https://models.invalid/v1", "").exits(0);
    desk.tickets(2);
    desk.flow(json!({}));
    let quote = desk.rowmill("quote flow.json --json").exits(0).json();
    assert_eq!([&quote["calls"], &quote["lowUsd"], &quote["highUsd"]], [&json!(2), &Value::Null, &Value::Null]);
    desk.rowmill("check flow.json").exits(2).says(&["ask: The price of remote/small is unknown", "--budget none"]);
    desk.rowmill("check flow.json --budget none").exits(0);
}

#[test]
fn the_receipt_adds_up_by_run_node_and_row() {
    let desk = Desk::new();
    long_tickets(&desk, 3);
    desk.flow(json!({ "retries": 1 }));
    desk.script(|call| if call.number == 0 { Response::error(500, "oops", "Oops.") } else { flat_rate(call) });
    let report = desk.run("").exits(0).json();
    let run = report["run"].as_str().unwrap();
    assert_eq!(desk.rowmill(&format!("runs {run} --json")).json(), report);
    assert_eq!(desk.rowmill("runs --json").json(), json!([report]));
    assert_eq!([&report["costUsd"], &report["nodes"]["ask"]["lastRunCostUsd"]], [&json!(0.0006); 2]);

    let rows = rows_of(&desk.rowmill(&format!("runs {run} --rows")).stdout);
    assert_eq!(
        rows.iter().map(|row| (row["row"].as_str(), row["cost_usd"].as_str())).collect::<Vec<_>>(),
        [("1", "0.0002"), ("2", "0.0002"), ("3", "0.0002")]
    );
    assert_eq!(rows.iter().filter(|row| row["attempts"] == "2").count(), 1);
    let spent = desk.rowmill("runs --spend 7 --json").json();
    assert_eq!(
        [&spent[0]["model"], &spent[0]["calls"], &spent[0]["cost_usd"]],
        [&json!("mock/small"), &json!(4), &json!(0.0006)]
    );
}
