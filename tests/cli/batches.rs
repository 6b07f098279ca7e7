//! The batch services, as the scripted provider plays them.

use scripted_provider::{Ending, Mishap, Response};
use serde_json::{Value, json};

use crate::desk::*;
use crate::packs::assert_each_row_has_its_own_answer;

const KINDS: [&str; 3] = ["openai", "anthropic", "gemini"];

fn batched(kind: &str, rows: usize) -> Desk {
    let desk = Desk::bare();
    let url = desk.provider.url();
    desk.rowmill(&format!(
        "provider add mock --kind {kind} --model small --base-url {url} --key-env TEST_KEY --price 1,2"
    ))
    .exits(0);
    desk.provider.require_key(KEY);
    desk.tickets(rows);
    desk.flow(json!({ "economy": { "batch": true } }));
    desk
}

#[track_caller]
fn waits(outcome: Outcome) -> Value {
    let report = outcome.exits(4).json();
    assert_eq!(report["status"], "waiting", "{report}");
    report
}

impl Desk {
    fn resume(&self) -> Outcome {
        self.rowmill("resume 1 --json")
    }

    fn end_and_resume(&self, ending: Ending) -> Outcome {
        self.provider.end_batches(ending);
        self.resume()
    }

    fn direct_calls(&self) -> usize {
        self.provider.calls().iter().filter(|call| !call.is_batched).count()
    }

    /// Kills a run once its batch has been recorded and sent, and before it hears back.
    fn kill_while_sending(&self, is_started: bool) {
        let (_closed, gate) = tokio::sync::watch::channel(false);
        self.provider.spoil_next_batch(Mishap { is_started, response: Response::raw(200, "").when_open(&gate) });
        let mut run = self.spawn("run flow.json");
        wait_until(|| self.provider.requests_to_start_a_batch() == 1);
        run.kill().unwrap();
        run.wait().unwrap();
    }
}

#[test]
fn a_run_waits_for_its_batch_and_then_finishes_at_half_price() {
    for kind in KINDS {
        let desk = batched(kind, 12);
        desk.script(|call| call.echo().with("usage", json!({ "prompt_tokens": 30, "completion_tokens": 10 })));
        let half = desk.rowmill("quote flow.json --json").json()["highUsd"].as_f64().unwrap();
        let report = waits(desk.run(""));
        assert!(report["reservedUsd"].as_f64() > Some(0.0) && report["possiblyBilledUsd"] == 0.0, "{report}");
        waits(desk.resume());
        assert!(!desk.path("out.csv").exists());

        let report = desk.end_and_resume(Ending::Completed).exits(0).json();
        assert_eq!(
            [&report["calls"], &report["costUsd"], &report["reservedUsd"]],
            [&json!(12), &json!(0.0003), &json!(0.0)]
        );
        assert_eq!((desk.provider.batch_sizes(), desk.direct_calls()), (vec![12], 0));
        assert_each_row_has_its_own_answer(&desk, 12);
        desk.assert_no_file_holds(KEY);

        desk.flow(json!({}));
        assert_eq!(desk.run("").exits(0).json()["reused"], 12);
        desk.flow(json!({ "temperature": 0 }));
        assert_eq!(desk.rowmill("quote flow.json --json").json()["highUsd"], half * 2.0);
    }
}

#[test]
fn a_new_run_sends_only_the_rows_that_are_in_no_batch() {
    let desk = batched("openai", 10);
    waits(desk.run(""));
    desk.tickets(14);
    waits(desk.run(""));
    desk.flow(json!({}));
    waits(desk.run(""));
    desk.provider.end_batches(Ending::Completed);
    for run in [3, 2] {
        desk.rowmill(&format!("resume {run}")).exits(0);
        assert_each_row_has_its_own_answer(&desk, 14);
    }
    assert_eq!(desk.resume().exits(0).json()["calls"], 10);
    assert_eq!((desk.provider.batch_sizes(), desk.direct_calls()), (vec![10, 4], 0));
}

#[test]
fn runs_that_start_together_send_one_batch() {
    let desk = batched("gemini", 50);
    for run in [(); 3].map(|()| desk.spawn("run flow.json --json")) {
        waits(run.wait_with_output().unwrap().into());
    }
    assert_eq!(desk.provider.batch_sizes(), [50]);
}

#[test]
fn a_batch_whose_id_was_lost_in_a_crash_is_found_again() {
    for kind in KINDS {
        let desk = batched(kind, 8);
        desk.kill_while_sending(true);
        waits(desk.resume());
        desk.database().execute("UPDATE batches SET missed_at = 0", []).unwrap();
        waits(desk.resume());
        assert_eq!(desk.end_and_resume(Ending::Completed).exits(0).json()["possiblyBilledUsd"], 0.0);
        assert_eq!(desk.provider.batch_sizes(), [8], "{kind}");
        assert_each_row_has_its_own_answer(&desk, 8);
    }
}

#[test]
fn a_batch_that_never_arrived_is_sent_once_it_has_stayed_absent() {
    for kind in KINDS {
        let desk = batched(kind, 8);
        desk.kill_while_sending(false);
        waits(desk.resume().says(&["not confirmed"]));
        assert!(desk.provider.batch_sizes().is_empty());
        desk.database().execute("UPDATE batches SET missed_at = missed_at - 60000", []).unwrap();
        waits(desk.resume());
        assert_eq!(desk.end_and_resume(Ending::Completed).exits(0).json()["calls"], 8);
        assert_eq!(desk.provider.batch_sizes(), [8], "{kind}");
    }
}

#[test]
fn a_gateways_error_does_not_start_a_second_batch_and_a_refusal_costs_nothing() {
    let desk = batched("anthropic", 5);
    desk.provider
        .spoil_next_batch(Mishap { is_started: false, response: Response::error(400, "billing_error", "No credit.") });
    let report = desk.run("").exits(4).says(&["No credit"]).json();
    assert_eq!(
        [&report["status"], &report["calls"], &report["reservedUsd"]],
        [&json!("paused"), &json!(0), &json!(0.0)]
    );
    desk.provider.spoil_next_batch(Mishap { is_started: true, response: Response::raw(502, "Bad gateway") });
    waits(desk.resume());
    desk.end_and_resume(Ending::Completed).exits(0);
    assert_eq!(desk.provider.batch_sizes(), [5]);
}

#[test]
fn kills_at_random_moments_never_send_a_row_twice() {
    let mut random = fastrand::Rng::with_seed(5);
    for kind in KINDS {
        let desk = batched(kind, 150);
        for _ in 0..8 {
            let mut run = desk.spawn("run flow.json");
            std::thread::sleep(std::time::Duration::from_millis(random.u64(..250)));
            run.kill().unwrap();
            run.wait().unwrap();
            if random.u8(..3) == 0 {
                desk.provider.end_batches(Ending::Completed);
            }
        }
        wait_until(|| {
            desk.provider.end_batches(Ending::Completed);
            desk.database().execute("UPDATE batches SET missed_at = missed_at - 10000", []).unwrap();
            desk.run("--output save=out.csv").code == 0
        });
        assert_eq!(desk.provider.count(), 150, "{kind}");
        assert_each_row_has_its_own_answer(&desk, 150);
    }
}

#[test]
fn rows_that_an_expired_batch_never_got_to_go_in_another() {
    for kind in KINDS {
        let desk = batched(kind, 10);
        waits(desk.run(""));
        waits(desk.end_and_resume(Ending::Expired(6)));
        let report = desk.end_and_resume(Ending::Completed).exits(0).json();
        assert_eq!(
            (desk.provider.batch_sizes(), &report["calls"], &report["possiblyBilledUsd"]),
            (vec![10, 4], &json!(10), &json!(0.0))
        );
        assert_each_row_has_its_own_answer(&desk, 10);
    }
}

#[test]
fn a_failed_item_is_retried_a_malformed_one_is_repaired_and_neither_goes_on_for_ever() {
    for kind in KINDS {
        let desk = batched(kind, 6);
        desk.flow(json!({ "outputSchema": summary_schema(), "retries": 2, "economy": { "batch": true } }));
        desk.script(|call| match call.prompt() {
            "ticket 1" => Response::error(500, "server_error", "It broke."),
            "ticket 2" if !call.is_repair() => call.say("Some prose."),
            "ticket 3" => call.reply(json!({ "content": "{" }), "length", 5),
            _ => call.echo(),
        });
        waits(desk.run(""));
        waits(desk.end_and_resume(Ending::Completed).says(&["1 row came back unusable"]));
        waits(desk.end_and_resume(Ending::Completed));
        let report = desk.end_and_resume(Ending::Completed).exits(3).says(&["It broke"]).json();
        assert_eq!(
            (desk.provider.batch_sizes(), desk.direct_calls(), &report["nodes"]["ask"]["failed"]),
            (vec![6, 1, 1], 1, &json!(2))
        );

        desk.script(|call| call.echo());
        waits(desk.resume());
        desk.end_and_resume(Ending::Completed).exits(0);
        assert_eq!(desk.provider.batch_sizes(), [6, 1, 1, 2]);
    }
}

#[test]
fn a_setting_that_the_model_refuses_is_learnt_from_one_direct_call() {
    let desk = batched("openai", 10);
    desk.script(|call| match call.body["original"]["reasoning"]["effort"].as_str() {
        Some("none") => Response::error(400, "unsupported_value", "'none' is not supported with this model."),
        _ => call.echo(),
    });
    waits(desk.run(""));
    waits(desk.end_and_resume(Ending::Completed));
    desk.end_and_resume(Ending::Completed).exits(0);
    assert_eq!(desk.provider.batch_sizes(), [10, 9]);
    assert_each_row_has_its_own_answer(&desk, 10);
}

#[test]
fn cancelling_keeps_what_was_answered_and_sends_nothing_more() {
    for kind in KINDS {
        let desk = batched(kind, 10);
        waits(desk.run(""));
        desk.rowmill("cancel 1").exits(0);
        assert_eq!(desk.provider.cancelled_batches(), 1);
        waits(desk.resume());
        let report = desk.end_and_resume(Ending::Cancelled(3)).exits(4).json();
        assert_eq!(
            [&report["status"], &report["calls"], &report["nodes"]["ask"]["notRun"]],
            [&json!("stopped"), &json!(3), &json!(7)]
        );
        desk.rowmill("cancel 1").exits(2).says(&["no batch"]);
        waits(desk.resume());
        assert_eq!(desk.provider.batch_sizes(), [10, 7]);
    }
}

#[test]
fn a_batch_that_fails_or_is_cancelled_at_the_provider_pauses_the_run() {
    for (kind, ending, words) in [
        ("openai", Ending::Failed("invalid_model", "No batches for this model."), "No batches for this model"),
        ("gemini", Ending::Failed("internal", "It broke."), "It broke"),
        ("anthropic", Ending::Cancelled(0), "was cancelled"),
    ] {
        let desk = batched(kind, 4);
        waits(desk.run(""));
        let report = desk.end_and_resume(ending).exits(4).says(&[words]).json();
        assert_eq!(
            [&report["status"], &report["costUsd"], &report["reservedUsd"]],
            [&json!("paused"), &json!(0.0), &json!(0.0)]
        );
        assert_eq!(desk.provider.batch_sizes(), [4]);
    }
}

#[test]
fn a_batch_that_the_provider_has_forgotten_is_given_up_only_by_the_user() {
    let desk = batched("openai", 4);
    waits(desk.run(""));
    desk.provider.forget_batches();
    desk.resume().exits(4).says(&["no longer knows"]);
    desk.rowmill("cancel 1").exits(0);
    let report = desk.resume().exits(4).json();
    assert!(report["status"] == "stopped" && report["possiblyBilledUsd"].as_f64() > Some(0.0), "{report}");
    assert!(desk.provider.batch_sizes().is_empty());
}

#[cfg(unix)]
#[test]
fn stop_lets_a_batch_that_is_being_sent_arrive_and_resume_collects_it() {
    let (desk, (open, gate)) = (batched("openai", 4), tokio::sync::watch::channel(false));
    desk.provider
        .spoil_next_batch(Mishap { is_started: true, response: Response::json(json!({ "id": "0" })).when_open(&gate) });
    let mut run = desk.spawn("run flow.json --json");
    wait_until(|| desk.provider.requests_to_start_a_batch() == 1);
    desk.interrupt(&mut run);
    open.send_replace(true);
    let report = Outcome::from(run.wait_with_output().unwrap()).exits(4).json();
    assert_eq!((&report["status"], &report["batches"]), (&json!("stopped"), &json!(1)));
    desk.end_and_resume(Ending::Completed).exits(0);
    assert_eq!(desk.provider.batch_sizes(), [4]);
}

#[test]
fn a_job_is_split_to_the_providers_limit_on_bytes_and_on_what_may_be_queued() {
    let desk = batched("gemini", 0);
    desk.texts((0..5).map(|row| format!("{} ticket {row}", "x".repeat(4_500_000))));
    waits(desk.run("--budget none"));
    assert_eq!(desk.provider.batch_sizes(), [4, 1]);

    let desk = batched("openai", 10);
    waits(desk.run(""));
    waits(desk.end_and_resume(Ending::Failed("token_limit_exceeded", "Enqueued token limit reached.")));
    waits(desk.end_and_resume(Ending::Completed));
    desk.end_and_resume(Ending::Completed).exits(0);
    assert_eq!(desk.provider.batch_sizes(), [10, 5, 5]);
}

#[test]
fn only_what_the_cap_can_bear_is_out_at_once() {
    let desk = batched("openai", 40);
    let mut report = waits(desk.run("--budget 0.02"));
    while report["status"] == "waiting" {
        let [cost, reserved] = ["costUsd", "reservedUsd"].map(|field| report[field].as_f64().unwrap());
        assert!(cost + reserved <= 0.02, "{report}");
        report = desk.end_and_resume(Ending::Completed).json();
    }
    let sizes = desk.provider.batch_sizes();
    assert!(report["status"] == "done" && sizes.len() > 1 && sizes.iter().sum::<usize>() == 40, "{sizes:?} {report}");

    let desk = batched("openai", 40);
    assert_eq!(desk.run("--budget 0.0001").exits(4).says(&["cap"]).json()["status"], "paused");
    assert!(desk.provider.batch_sizes().is_empty());
}

#[test]
fn other_branches_finish_meanwhile_and_their_failed_rows_are_not_bought_at_each_look() {
    let desk = batched("openai", 4);
    desk.script(|call| {
        if call.prompt() == "Now ticket 1" { call.reply(json!({ "content": "" }), "length", 5) } else { call.echo() }
    });
    let [now, later] = [
        prompt("now", json!({ "prompt": "Now {{ row.text }}" })),
        prompt("ask", json!({ "economy": { "batch": true } })),
    ];
    desk.workflow(&[read("in.csv"), now, later, save("out.csv")], &["in>now", "in>ask", "ask>save"]);
    assert_eq!(waits(desk.run(""))["nodes"]["now"]["failed"], 1);
    waits(desk.resume());
    assert_eq!(desk.end_and_resume(Ending::Completed).exits(3).json()["nodes"]["now"]["failed"], 1);
    assert_eq!(desk.direct_calls(), 4);
}

#[test]
fn packs_go_in_a_batch_and_a_row_that_one_leaves_out_is_asked_alone() {
    for kind in KINDS {
        let desk = batched(kind, 25);
        desk.flow(json!({ "economy": { "batch": true, "pack": 10 } }));
        desk.script(
            |call| if call.number == 0 { call.echo_pack(|answers| _ = answers.remove(4)) } else { call.echo() },
        );
        waits(desk.run(""));
        assert_eq!(desk.end_and_resume(Ending::Completed).exits(0).json()["calls"], 4);
        assert_eq!((desk.provider.batch_sizes(), desk.direct_calls()), (vec![3], 1));
        assert_each_row_has_its_own_answer(&desk, 25);
    }
}

#[test]
fn with_wait_the_command_stays_until_the_batch_is_answered() {
    let desk = batched("anthropic", 3);
    let run = desk.spawn("run flow.json --wait --json");
    wait_until(|| desk.provider.batch_sizes() == [3]);
    desk.provider.end_batches(Ending::Completed);
    assert_eq!(Outcome::from(run.wait_with_output().unwrap()).exits(0).json()["status"], "done");
}

#[test]
fn a_test_does_not_buy_rows_that_are_in_a_batch_unless_told_to_ask_again() {
    let desk = batched("openai", 3);
    waits(desk.run(""));
    desk.tickets(5);
    assert_eq!(desk.run("--test").says(&["a batch"]).json()["nodes"]["ask"]["notRun"], 3);
    assert_eq!(desk.direct_calls(), 2);
    desk.run("--test --fresh").exits(0);
    assert_eq!(desk.direct_calls(), 7);
}

#[test]
fn a_test_is_answered_at_once_and_a_provider_without_batches_is_a_problem() {
    let desk = batched("gemini", 3);
    desk.run("--test").exits(0);
    assert_eq!((desk.provider.batch_sizes(), desk.direct_calls()), (vec![], 3));

    let desk = Desk::new();
    desk.tickets(3);
    desk.flow(json!({ "economy": { "batch": true } }));
    desk.run("").exits(2).says(&["mock has no batch service"]);
}
