//! Rows that wait for a person, and what happens to them after.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::desk::*;
use crate::web::plain_site;

fn posting(site: &Site, mode: &str, body: &str) -> (&'static str, &'static str, Value) {
    let settings = json!({ "url": site.url, "method": "POST", "mode": mode, "body": body, "bodyFormat": "text", "concurrency": 1 });
    ("send", "http.request", settings)
}

fn review() -> (&'static str, &'static str, Value) {
    ("review", "flow.approval", json!({}))
}

/// Drafts a reply to each ticket, and posts and saves the approved ones.
fn replying(site: &Site, tickets: usize) -> Desk {
    let desk = Desk::new();
    desk.tickets(tickets);
    desk.workflow(
        &[
            read("in.csv"),
            prompt("draft", json!({})),
            review(),
            posting(site, "entry", "{{ row.result }}"),
            save("out.csv"),
        ],
        &["in>draft", "draft>review", "review.approved>send", "send>save"],
    );
    desk
}

fn bodies(site: &Site) -> Vec<String> {
    site.visits().into_iter().map(|visit| visit.body).collect()
}

#[test]
fn nothing_goes_on_until_every_row_is_decided_and_then_only_the_approved_as_edited() {
    let site = plain_site();
    let desk = replying(&site, 4);
    let report = desk.run("--trust").exits(4).says(&["4 rows waiting for a person", "rowmill inbox"]).json();
    assert_eq!((&report["status"], &report["inInbox"]), (&json!("waiting"), &json!(4)));
    let entry = &desk.rowmill("inbox --json").exits(0).json()[0];
    assert_eq!((&entry["open"], &entry["editable"]), (&json!(4), &json!(["result"])));

    desk.rowmill("inbox edit 1 3 result Better").exits(0);
    desk.rowmill("inbox reject 1 1-2").exits(0);
    desk.rowmill("inbox undo 1 1").exits(0);
    assert!(desk.rowmill("inbox show 1").exits(0).stdout.contains("result (edited): Better"));
    desk.rowmill("resume 1").exits(4);
    assert!(site.count() == 0 && !desk.path("out.csv").exists());

    assert_eq!(desk.rowmill("inbox approve 1 --rest --json").exits(0).json()["status"], "done");
    assert_eq!(bodies(&site), ["ticket 0", "Better", "ticket 3"]);
    assert_eq!(desk.column("out.csv", "edited"), ["false", "true", "false"]);
    assert_eq!(desk.provider.count(), 4);
    assert_eq!(desk.rowmill("inbox --json").json(), json!([]));
}

#[test]
fn rows_that_go_on_early_are_sent_once_and_their_file_says_that_it_is_incomplete() {
    let site = plain_site();
    let desk = replying(&site, 3);
    desk.run("--trust").exits(4);
    desk.rowmill("inbox approve 1 2").exits(0);
    desk.rowmill("inbox continue 1").exits(4).says(&["2 rows waiting"]);
    assert_eq!(bodies(&site), ["ticket 1"]);
    assert!(desk.column("out.csv", "_status")[0].starts_with("incomplete"));
    desk.rowmill("inbox reject 1 2").exits(2).says(&["can no longer be changed"]);

    desk.rowmill("inbox approve 1 1 3").exits(0);
    assert_eq!(bodies(&site), ["ticket 1", "ticket 0", "ticket 2"]);
    assert_eq!(desk.column("out.csv", "id"), ["0", "1", "2"]);
    assert!(!desk.read("out.csv").contains("_status"));
}

#[test]
fn however_the_rows_are_decided_and_released_each_approved_one_is_sent_exactly_once() {
    for seed in 0..3 {
        let (mut random, site) = (fastrand::Rng::with_seed(seed), plain_site());
        let desk = replying(&site, 6);
        desk.run("--trust").exits(4);
        let (mut rows, mut approved) = (Vec::from_iter(0..6), Vec::new());
        random.shuffle(&mut rows);
        for row in rows {
            let approves = random.bool();
            approved.extend(approves.then(|| format!("ticket {row}")));
            desk.rowmill(&format!("inbox {} 1 {}", if approves { "approve" } else { "reject" }, row + 1));
            if random.bool() {
                desk.rowmill("inbox continue 1");
            }
        }
        let mut sent = bodies(&site);
        sent.sort();
        approved.sort();
        assert_eq!((&sent, desk.column("out.csv", "result")), (&approved, approved.clone()), "seed {seed}");
    }
}

#[test]
fn a_node_that_weighs_rows_together_waits_for_the_last_of_them() {
    for (mode, body, sent) in [("payload", "{{ numRows }}", &["2"][..]), ("entry", "{{ rowIndex }}", &["0", "1"])] {
        let (desk, site) = (Desk::new(), plain_site());
        desk.tickets(2);
        desk.workflow(&[read("in.csv"), review(), posting(&site, mode, body)], &["in>review", "review.approved>send"]);
        desk.run("--trust").exits(4);
        desk.rowmill("inbox approve 1 2").exits(0);
        desk.rowmill("inbox continue 1").exits(4);
        assert_eq!(site.count(), 0);
        desk.rowmill("inbox approve 1 1").exits(0);
        assert_eq!(bodies(&site), sent);
    }
}

#[test]
fn killed_while_it_waits_and_again_as_it_goes_on_the_run_repeats_nothing() {
    let (open, gate) = watch::channel(false);
    let site = Site::start(move |visit| match visit.number {
        1 => Response::raw(200, "").when_open(&gate),
        _ => Response::raw(200, ""),
    });
    let desk = replying(&site, 3);
    let mut waiting = desk.spawn("run flow.json --trust --wait");
    wait_until(|| desk.rowmill("inbox --json").json()[0]["status"] == "waiting");
    waiting.kill().unwrap();
    waiting.wait().unwrap();

    let mut going = desk.spawn("inbox approve 1 --rest");
    wait_until(|| site.count() == 2);
    going.kill().unwrap();
    going.wait().unwrap();
    open.send_replace(true);
    desk.rowmill("resume 1").exits(3).says(&["Outcome unknown"]);
    assert_eq!(bodies(&site), ["ticket 0", "ticket 1", "ticket 2"]);
    assert_eq!(desk.provider.count(), 3);
}

#[test]
fn an_approval_in_a_called_workflow_makes_its_caller_wait() {
    let desk = Desk::new();
    desk.tickets(2);
    let merge = ("all", "flow.merge", json!({}));
    desk.workflow(&[read("in.csv"), review(), merge], &["in>review", "review.approved>all", "review.rejected>all"]);
    desk.write("inner.json", desk.read("flow.json"));
    let call = ("call", "flow.call", json!({ "workflow": "inner.json" }));
    desk.workflow(&[read("in.csv"), call, save("out.csv")], &["in>call", "call>save"]);
    assert_eq!(desk.run("").exits(4).json()["inInbox"], 2);
    desk.rowmill("inbox reject 1 1").exits(0);
    desk.rowmill("inbox continue 1").exits(4);
    assert_eq!(desk.column("out.csv", "_status"), ["ok", "not run"]);
    desk.rowmill("inbox approve 1 2").exits(0);
    assert_eq!(desk.column("out.csv", "decision"), ["rejected", "approved"]);
}

#[test]
fn a_row_that_waits_is_not_new_to_a_later_run_until_its_own_is_stopped() {
    let desk = Desk::new();
    desk.tickets(2);
    desk.workflow(&[read("in.csv"), ("new", "table.new", json!({})), review()], &["in>new", "new>review"]);
    desk.run("").exits(4);
    desk.tickets(3);
    assert_eq!(desk.run("").exits(4).says(&["2 rows that an earlier run has in the Inbox"]).json()["inInbox"], 1);
    desk.rowmill("inbox approve 2 1").exits(0);
    desk.rowmill("inbox stop 1").exits(0);
    assert_eq!(desk.run("").exits(4).json()["inInbox"], 2);
}

#[test]
fn a_test_asks_nobody_and_one_that_is_for_real_sends_no_unapproved_row() {
    let site = plain_site();
    let desk = replying(&site, 2);
    desk.run("--trust --test").exits(0).says(&["Would ask for approval of 2 rows", "Would send POST"]);
    desk.run("--trust --test --for-real").says(&["none goes on"]);
    assert_eq!((site.count(), desk.rowmill("inbox --json").json()), (0, json!([])));
}

#[test]
fn a_wrong_command_says_why_and_changes_nothing() {
    let site = plain_site();
    let desk = replying(&site, 2);
    desk.run("--trust").exits(4);
    for (command, reason) in [
        ("approve 7 1", "no request 7"),
        ("approve 1 1-4000000000", "no row 4000000000"),
        ("approve 1 1 0", "no row 0"),
        ("approve 1 2-1", "a range such as"),
        ("edit 1 1 text x", "no editable column \"text\""),
        ("answer 1 1 yes", "no question"),
    ] {
        desk.rowmill(&format!("inbox {command}")).exits(2).says(&[reason]);
    }
    assert_eq!(desk.rowmill("inbox --json").json()[0]["open"], 2);
}

#[test]
fn a_notice_needs_trust_and_one_that_cannot_be_shown_is_in_the_report() {
    let desk = Desk::new();
    desk.tickets(7);
    let tell = ("tell", "notify", json!({ "message": "{{ row.text }}", "perRow": true }));
    desk.workflow(&[read("in.csv"), tell], &["in>tell"]);
    desk.run("").exits(2).says(&["shows desktop notices"]);
    desk.run("--trust --test").exits(0).says(&["Would show: tell: ticket 0"]);
    let outcome = desk.run("--trust").exits(0).says(&["Not shown: tell: ticket 4", "And 2 more."]);
    assert!(!outcome.stderr.contains("ticket 5"));
}

#[test]
fn an_agent_goes_on_with_the_answer_to_its_question_and_repeats_no_call() {
    let desk = Desk::new();
    desk.tickets(2);
    let agent = ai(
        "agent",
        "ai.agent",
        json!({ "assignment": "Deal with it.", "grants": { "askPerson": true }, "responses": [{ "id": "done" }] }),
    );
    desk.workflow(&[read("in.csv"), agent, save("out.csv")], &["in>agent", "agent.done>save"]);
    desk.script(|call| match call.steps_taken() {
        0 if call.prompt().contains("ticket 0") => {
            call.use_tools(&[("ask_person", json!({ "question": "Refund it?" }))])
        }
        _ => call.finish(if call.prompt().contains("Only half") { "Halved" } else { "Closed" }, "done"),
    });
    desk.run("--trust").exits(4);
    assert_eq!(desk.rowmill("inbox show 1 --json").exits(0).json()["rows"][0]["question"], "Refund it?");
    desk.rowmill("inbox approve 1 1").exits(2).says(&["questions to answer"]);
    Outcome::from(desk.command(ROWMILL).args(["inbox", "answer", "1", "1", "Only half"]).output().unwrap()).exits(0);
    assert_eq!(desk.column("out.csv", "answer"), ["Halved", "Closed"]);
    assert_eq!(desk.provider.count(), 3);
}
