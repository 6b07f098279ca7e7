//! Stop, crashes, a second process and a full disk.

#![cfg(unix)]

use std::process::Child;

use scripted_provider::Call;
use serde_json::json;
use tokio::sync::watch;

use crate::desk::*;

fn held_run(desk: &Desk) -> (Child, watch::Sender<bool>) {
    desk.tickets(100);
    desk.flow(json!({}));
    desk.held_run()
}

fn assert_sound(desk: &Desk) {
    assert_eq!(desk.database().query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

#[test]
fn stop_sends_nothing_more_and_keeps_the_answers_in_flight() {
    let desk = Desk::new();
    let (mut run, open) = held_run(&desk);
    desk.interrupt(&mut run);
    open.send_replace(true);
    let stopped = Outcome::from(run.wait_with_output().unwrap()).exits(4);
    assert_eq!((&stopped.json()["status"], &stopped.json()["nodes"]["ask"]["notRun"]), (&json!("stopped"), &json!(92)));
    desk.rowmill(&format!("resume {}", stopped.run_id())).exits(0);
    assert_eq!(desk.provider.count(), 100);
}

#[test]
fn a_second_stop_drops_the_calls_in_flight_as_possibly_billed() {
    let desk = Desk::new();
    let (mut run, _closed) = held_run(&desk);
    desk.interrupt(&mut run);
    desk.interrupt(&mut run);
    let report = Outcome::from(run.wait_with_output().unwrap()).exits(4).json();
    assert!(report["calls"] == 8 && report["possiblyBilledUsd"].as_f64().unwrap() > 0.0, "{report}");
}

#[test]
fn a_run_has_one_owner_and_after_a_crash_is_offered_for_resuming() {
    let desk = Desk::new();
    let (mut run, open) = held_run(&desk);
    assert_eq!(desk.rowmill("runs --json").json()[0]["status"], "running");
    desk.rowmill("resume 1").exits(2).says(&["under way already"]);
    run.kill().unwrap();
    run.wait().unwrap();
    let report = desk.rowmill("runs 1 --json").json();
    assert!(report["status"] == "paused" && report["possiblyBilledUsd"].as_f64().unwrap() > 0.0, "{report}");
    open.send_replace(true);
    desk.rowmill("resume 1").exits(0);
    assert_eq!(desk.provider.count(), 108);
}

#[test]
fn fifty_kills_lose_nothing_and_repeat_only_the_calls_in_flight() {
    const ROWS: usize = 1500;
    const IN_FLIGHT: usize = 8;
    let set_up = || {
        let desk = Desk::with_concurrency(IN_FLIGHT);
        desk.tickets(ROWS);
        let second = prompt("more", json!({ "prompt": "Again: {{ row.summary }}" }));
        let nodes =
            [read("in.csv"), prompt("ask", json!({ "outputSchema": summary_schema() })), second, save("out.csv")];
        desk.workflow(&nodes, &["in>ask", "ask>more", "more>save"]);
        desk
    };
    let (calm, desk) = (set_up(), set_up());
    calm.run("").exits(0);

    let mut random = fastrand::Rng::with_seed(3);
    let next_command =
        || if desk.rowmill("runs --json").json() == json!([]) { "run flow.json --budget 100" } else { "resume 1" };
    desk.script(|call| call.echo().after_ms(2));
    for _ in 0..50 {
        let before = desk.provider.calls();
        let mut run = desk.spawn(next_command());
        // Some kills fall in start-up or in the final write, and most among the calls.
        let calls = if random.u8(..4) == 0 { 0 } else { random.usize(1..100) };
        wait_until(|| desk.provider.count() >= before.len() + calls || desk.path("out.csv").exists());
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..if calls == 0 { 60_000 } else { 4_000 })));
        run.kill().unwrap();
        run.wait().unwrap();
        assert_sound(&desk);
    }
    desk.rowmill(next_command()).exits(0);
    assert_eq!(desk.read("out.csv"), calm.read("out.csv"));

    let unsettled: usize = desk
        .database()
        .query_row("SELECT count(*) FROM attempts WHERE id NOT IN (SELECT attempt FROM verdicts)", [], |row| row.get(0))
        .unwrap();
    let repeated = desk.provider.count() - 2 * ROWS;
    assert!(
        0 < repeated && repeated <= unsettled && unsettled <= 50 * IN_FLIGHT,
        "{repeated} repeated, {unsettled} in flight"
    );
}

#[test]
fn several_commands_can_run_at_once_on_one_library() {
    let desk = Desk::new();
    desk.tickets(300);
    desk.flow(json!({ "prompt": "{{ variables.run }} {{ row.text }}" }));
    let runs =
        [0, 1, 2].map(|number| desk.spawn(&format!("run flow.json --var run={number} --output save={number}.csv")));
    for (number, run) in runs.into_iter().enumerate() {
        Outcome::from(run.wait_with_output().unwrap()).exits(0);
        assert_eq!(desk.column(&format!("{number}.csv"), "result")[299], format!("{number} ticket 299"));
    }
    assert_eq!(desk.provider.count(), 900);
}

/// A limit on file size makes writes fail just as a full disk does, and needs no privileges.
#[test]
fn a_full_disk_stops_the_spending_and_loses_nothing_that_was_committed() {
    let desk = Desk::new();
    desk.tickets(3000);
    desk.flow(json!({}));
    desk.script(Call::echo);
    let cramped = format!("trap '' XFSZ; ulimit -f 1500; exec {ROWMILL} run flow.json --json");
    let paused = Outcome::from(desk.command("bash").args(["-c", &cramped]).output().unwrap())
        .exits(4)
        .says(&["Make room on the disk"]);
    let bought = desk.provider.count();
    assert!((1..3000).contains(&bought), "{bought} calls");
    assert_sound(&desk);

    desk.rowmill(&format!("resume {}", paused.run_id())).exits(0);
    assert!(desk.provider.count() <= 3000 + 8);
    assert_eq!(desk.column("out.csv", "result"), desk.column("out.csv", "text"));
}

#[test]
fn one_stop_during_a_pause_still_keeps_the_answers_in_flight() {
    let desk = Desk::new();
    desk.tickets(8);
    desk.flow(json!({}));
    let (open, gate) = watch::channel(false);
    desk.script(move |call| {
        if call.number == 7 {
            scripted_provider::Response::error(402, "broke", "Pay up.")
        } else {
            call.echo().when_open(&gate)
        }
    });
    let mut run = desk.spawn("run flow.json");
    let refusals =
        || desk.database().query_row("SELECT count(error) FROM attempts", [], |row| row.get::<_, usize>(0)).unwrap();
    wait_until(|| refusals() == 1);
    desk.interrupt(&mut run);
    open.send_replace(true);
    run.wait().unwrap();
    assert_eq!(desk.rowmill("quote flow.json --json").json()["reused"], 7);
}
