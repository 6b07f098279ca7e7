//! `rowmill serve` and `rowmill trigger`, in processes of their own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tokio::sync::watch;

use crate::desk::*;

/// Killed when it is dropped.
struct Server(Child);

impl Server {
    /// Waits for its first words, which say whether it does the work.
    fn start(desk: &Desk, first_words: &str) -> Server {
        let (mut server, mut line) = (Server(desk.spawn("serve")), String::new());
        BufReader::with_capacity(1, server.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains(first_words), "{line}");
        let mut lines = server.0.stdout.take().unwrap();
        std::thread::spawn(move || std::io::copy(&mut lines, &mut std::io::sink()));
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().unwrap();
    }
}

struct Hook {
    host: String,
    path: String,
    token: String,
}

impl Hook {
    /// Adds Flow to the library, with these nodes after its webhook, and switches it on.
    fn new(desk: &Desk, nodes: &[(&str, &str, Value)], wires: &[&str]) -> Hook {
        let hook = ("post", "trigger.webhook", json!({ "sample": [{ "text": "" }], "perMinute": 60_000 }));
        desk.workflow(&[&[hook], nodes].concat(), wires);
        desk.rowmill("import flow.json --trust").exits(0);
        let on = desk
            .rowmill("trigger on Flow --budget 2 --json")
            .exits(0)
            .says(&["Cap on each run: $2", "neither is"])
            .json();
        let address = on["trigger"]["address"].as_str().unwrap().trim_start_matches("http://");
        let (host, path) = address.split_at(address.find('/').unwrap());
        Hook { host: host.to_owned(), path: path.to_owned(), token: on["token"].as_str().unwrap().to_owned() }
    }

    /// Whether it was acknowledged.
    fn post(&self, body: &Value) -> bool {
        let (Hook { host, path, token }, body, mut reply) = (self, body.to_string(), String::new());
        let head = format!(
            "Host: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\nContent-Length: {}",
            body.len()
        );
        let exchange = TcpStream::connect(host).and_then(|mut stream| {
            stream.write_all(format!("POST {path} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())?;
            stream.read_to_string(&mut reply)
        });
        exchange.is_ok() && reply.starts_with("HTTP/1.1 202")
    }
}

fn count(desk: &Desk, rows: &str) -> usize {
    desk.database().query_one(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
}

#[test]
fn of_a_thousand_accepted_posts_a_kill_in_the_middle_loses_none_and_runs_none_twice() {
    let desk = Desk::bare();
    let hook = Hook::new(&desk, &[], &[]);
    let first = Server::start(&desk, "Serving");
    let _second = Server::start(&desk, "takes over");
    let (sent, acknowledged) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let send = || {
        let mut accepted = Vec::new();
        while acknowledged.load(Ordering::SeqCst) < 1000 {
            let number = sent.fetch_add(1, Ordering::SeqCst);
            if hook.post(&json!({ "text": number })) {
                accepted.push(number);
                acknowledged.fetch_add(1, Ordering::SeqCst);
            } else {
                wait_until(|| TcpStream::connect(&hook.host).is_ok());
            }
        }
        accepted
    };
    let accepted: Vec<usize> = std::thread::scope(|threads| {
        let senders = [threads.spawn(send), threads.spawn(send)];
        wait_until(|| acknowledged.load(Ordering::SeqCst) >= 500);
        drop(first);
        senders.into_iter().flat_map(|sender| sender.join().unwrap()).collect()
    });
    let db = desk.database();
    let left = || {
        let query = "SELECT (SELECT count(*) FROM firings) + count(*) FROM runs WHERE status != 'done'";
        db.query_one(query, [], |row| row.get::<_, usize>(0)).unwrap()
    };
    while let before @ 1.. = left() {
        wait_until(|| left() < before);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }

    let mut posts = db.prepare("SELECT frozen ->> '$.firing.cause.body' ->> 'text' FROM runs ORDER BY 1").unwrap();
    let run: Vec<usize> = posts.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert!(run.is_sorted_by(|a, b| a < b), "a post was run twice");
    assert!(accepted.len() >= 1000 && accepted.iter().all(|number| run.binary_search(number).is_ok()));
}

#[test]
fn a_run_that_is_killed_or_closed_goes_on_as_the_same_run_and_buys_no_answer_twice() {
    for is_killed in [true, false] {
        let desk = Desk::with_concurrency(1);
        let hook = Hook::new(&desk, &[prompt("ask", json!({})), save("out.csv")], &["post>ask", "ask>save"]);
        let (open, gate) = watch::channel(false);
        desk.script(move |call| if call.number == 1 { call.echo().when_open(&gate) } else { call.echo() });
        let mut server = Server::start(&desk, "with 1 trigger on");
        assert!(hook.post(&json!([{ "text": "a" }, { "text": "b" }, { "text": "c" }])));
        wait_until(|| desk.provider.count() == 2 && count(&desk, "verdicts") == 1);
        if !is_killed {
            desk.interrupt(&mut server.0);
            open.send_replace(true);
            assert!(server.0.wait().unwrap().success());
        }
        drop(server);

        let _next = Server::start(&desk, "Serving");
        wait_until(|| count(&desk, "runs WHERE status = 'done'") == 1);
        assert_eq!(desk.column("out.csv", "result"), ["a", "b", "c"]);
        assert_eq!((count(&desk, "runs"), desk.provider.count()), (1, 3 + usize::from(is_killed)));
        assert!(desk.rowmill("runs").stdout.contains("a post"));
    }
}

#[test]
fn a_webhooks_token_is_in_no_file_even_if_it_is_posted_or_pasted_into_a_workflow() {
    let desk = Desk::bare();
    let hook = Hook::new(&desk, &[save("out.csv")], &["post>save"]);
    let _server = Server::start(&desk, "Serving");
    assert!(hook.post(&json!({ "text": hook.token })));
    wait_until(|| count(&desk, "runs WHERE status = 'done'") == 1);
    desk.workflow(&[("typed", "table.inline", json!({ "rows": [{ "text": hook.token }] }))], &[]);
    desk.rowmill("import flow.json --trust").exits(0);
    desk.rowmill("export Flow --output flow.json").exits(0);
    let listed = desk.rowmill("trigger list").exits(0).stdout;
    assert!(listed.contains(&hook.host) && !listed.contains(&hook.token));
    desk.assert_no_file_holds(&hook.token);
}

#[test]
fn a_key_that_serve_cannot_find_switches_the_trigger_off_and_the_list_says_why() {
    let desk = Desk::new();
    let hook = Hook::new(&desk, &[prompt("ask", json!({}))], &["post>ask"]);
    let _server = Server(desk.command(ROWMILL).arg("serve").env_remove("TEST_KEY").spawn().unwrap());
    for _ in 0..3 {
        wait_until(|| hook.post(&json!({ "text": "a" })));
    }
    wait_until(|| count(&desk, "triggers WHERE is_on") == 0);
    let listed = desk.rowmill("trigger list").exits(0).says(&["switched off after 3 runs", "TEST_KEY is not set"]);
    assert!(listed.stdout.contains("off"));
    desk.rowmill("resume 1").exits(0);
}

#[test]
fn a_workflow_with_no_trigger_cannot_be_switched_on_and_a_file_needs_trust_to_read_events() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({}));
    desk.rowmill("import flow.json --trust").exits(0);
    desk.rowmill("trigger on Flow").exits(2).says(&["has no trigger"]);
    desk.rowmill("trigger token Flow").exits(2).says(&["Only a webhook"]);
    desk.workflow(&[("event", "trigger.event", json!({ "workflow": "Flow", "node": "ask" }))], &[]);
    desk.run("").exits(2).says(&["reads the rows and answers of \"Flow\"", "--trust"]);
    desk.rowmill("import flow.json --trust").exits(0);
    let map = desk.rowmill("trigger map").exits(0).stdout;
    assert_eq!(
        map.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["Flow", "Ask", "ai.agent.completed", "Flow", "2"]
    );
}
