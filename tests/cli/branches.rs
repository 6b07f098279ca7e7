//! Every row leaves by the right port, and comes back whole at a merge.

use scripted_provider::Response;
use serde_json::{Value, json};

use crate::desk::*;

/// Saves each of the node's `ports` to a file, and returns the texts of the rows that left by each.
fn by_port(desk: &Desk, node: (&str, &str, Value), ports: &[&str], code: i32) -> Vec<Vec<String>> {
    let names: Vec<String> = (0..ports.len()).map(|number| format!("port{number}")).collect();
    let saves = names.iter().map(|name| (name.as_str(), "file.write", json!({ "path": format!("{name}.csv") })));
    let wires: Vec<String> =
        ports.iter().zip(&names).map(|(port, name)| format!("it.{port}>{name}")).chain(["in>it".to_owned()]).collect();
    names.iter().for_each(|name| drop(std::fs::remove_file(desk.path(&format!("{name}.csv")))));
    desk.workflow(
        &[read("in.csv"), node].into_iter().chain(saves).collect::<Vec<_>>(),
        &wires.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    desk.run("").exits(code);
    names.iter().map(|name| desk.column(&format!("{name}.csv"), "text")).collect()
}

/// A model that gives the reply listed for the row's text, and fails on any other.
fn reply_by_text(desk: &Desk, replies: Value) {
    desk.script(move |call| match replies.get(call.prompt().lines().nth_back(1).unwrap()) {
        Some(reply) => call.say(&reply.to_string()),
        None => Response::error(400, "bad", "No."),
    });
}

#[test]
fn a_condition_takes_each_row_one_way_and_refuses_to_guess() {
    let desk = Desk::bare();
    desk.write("in.csv", "text,total,note\na,\"1,200.50\",x\nb,5,\nc,NA, \n");
    let split = |condition: &str, code| {
        by_port(&desk, ("it", "flow.if", json!({ "condition": condition })), &["true", "false"], code)
    };
    assert_eq!(split("row.total > 100", 0), [vec!["a"], vec!["b", "c"]]);
    assert_eq!(split("{{ row.total < 100 }}", 0), [vec!["b"], vec!["a", "c"]]);
    assert_eq!(split("row.note is empty and row.total is not empty", 0), [vec!["b"], vec!["a", "c"]]);
    assert_eq!(split("row.text > 100", 3), [[""; 0]; 2]);
    assert_eq!(split("row.text", 3), [[""; 0]; 2]);
    for (condition, cause) in [
        ("row.total = 5", "write =="),
        ("\"5\" > 100", "cannot be compared"),
        ("(none) < 100", "cannot be compared"),
        (&["row.total > 1"; 3000].join(" or "), "limit of 250"),
        ("row.total is big", "no test \"big\""),
    ] {
        desk.workflow(&[read("in.csv"), ("it", "flow.if", json!({ "condition": condition }))], &["in>it"]);
        desk.run("").exits(2).says(&["it (condition)", cause]);
    }
}

#[test]
fn a_switch_tries_its_cases_in_order() {
    let desk = Desk::bare();
    desk.texts(["billing  ISSUE", "Bill", "error", "v1.2", "other", ""]);
    let node =
        ("it", "flow.switch", json!({ "value": "row.text", "cases": ["Billing issue", "/^bill/", "error", "v1.2"] }));
    let expected = [vec!["billing  ISSUE"], vec!["Bill"], vec!["error"], vec!["v1.2"], vec!["other", ""]];
    assert_eq!(by_port(&desk, node, &["Billing issue", "/^bill/", "case:error", "v1.2", "otherwise"], 0), expected);
}

#[test]
fn an_unknown_or_unsure_label_is_never_a_branch() {
    let desk = Desk::new();
    desk.texts(["first", "second", "unsure", "unknown", "", "fails"]);
    let reply = |branch, confidence| json!({ "reasoning": "So.", "branch": branch, "confidence": confidence });
    reply_by_text(
        &desk,
        json!({ "first": reply("a", 0.7), "second": reply("B", 1.0), "unsure": reply("a", 0.69), "unknown": reply("c", 1.0) }),
    );
    let decide = |default: Value, ports: &[&str], code| {
        let settings = json!({ "context": "{{ row.text }}", "branches": [{ "id": "a" }, { "id": "b" }], "defaultBranch": default });
        by_port(&desk, ai("it", "ai.decision", settings), ports, code)
    };
    assert_eq!(
        decide(Value::Null, &["a", "b", "otherwise"], 3),
        [vec!["first"], vec!["second"], vec!["unsure", "unknown", ""]]
    );
    assert_eq!(desk.column("port0.csv", "_status"), ["incomplete: 1 row held back at a branch"]);
    assert_eq!(desk.column("port2.csv", "reasoning"), ["Unsure of a, below 0.7. So.", "No branch fits. So.", ""]);
    assert_eq!(
        decide(json!("b"), &["b", "otherwise", "error"], 0),
        [vec!["second", "unsure", "unknown"], vec![""], vec!["fails"]]
    );
}

#[test]
fn only_a_clear_yes_takes_yes_and_a_failure_takes_no_still_marked() {
    let desk = Desk::new();
    desk.texts(["yes", "no", "maybe", "", "fails"]);
    let reply = |answer| json!({ "reasoning": "So.", "answer": answer });
    reply_by_text(&desk, json!({ "yes": reply("Yes."), "no": reply("no"), "maybe": reply("yes, probably") }));
    let node = || ai("it", "ai.ask", json!({ "question": "Is it?", "context": "{{ row.text }}" }));
    assert_eq!(by_port(&desk, node(), &["yes", "no"], 3), [vec!["yes"], vec!["no", "maybe", "", "fails"]]);
    assert_eq!(desk.column("port1.csv", "answer"), ["false", "", "", ""]);
    assert!(desk.column("port1.csv", "_status")[3].starts_with("failed: it"));
    assert_eq!(by_port(&desk, node(), &["no", "error"], 0), [vec!["no", "maybe", ""], vec!["fails"]]);
}

#[test]
fn a_routed_row_leaves_by_its_route_outcomes_and_signals_or_else_by_otherwise() {
    let desk = Desk::new();
    desk.texts(["all", "unwired", "mismatched"]);
    let reply = |route, outcomes: Value, signals: Value| json!({ "answer": "A.", "routing": { "reason": "So.", "route": route, "confidence": 1, "outcomes": outcomes, "signals": signals } });
    let (ticket, mail) =
        (json!({ "type": "invoke_webhook", "key": "create_ticket" }), json!({ "type": "send_email", "key": "thanks" }));
    let replies = json!({
        "all": reply("Support", json!([ticket]), json!({ "priority": "high" })),
        "unwired": reply("sales", json!([mail]), Value::Null),
        "mismatched": reply("support", json!([{ "type": "send_email", "key": "create_ticket" }]), Value::Null),
    });
    reply_by_text(&desk, replies);
    let settings = json!({
        "prompt": "Triage.", "context": "{{ row.text }}", "preset": "outcomes", "routes": ["support", "sales"],
        "outcomes": [ticket, mail], "signals": [{ "key": "priority", "values": ["high", "low"] }],
    });
    let ports = ["route:support", "outcome:invoke_webhook:create_ticket", "signal:priority:high", "otherwise", "error"];
    assert_eq!(
        by_port(&desk, ai("it", "ai.route", settings), &ports, 0),
        [["all"], ["all"], ["all"], ["unwired"], ["mismatched"]]
    );
}

#[test]
fn a_merge_restores_the_order_and_brings_back_the_rows_that_were_held() {
    let desk = Desk::with_concurrency(16);
    desk.tickets(6);
    desk.script(|call| {
        if call.prompt() == "ticket 3" { Response::error(400, "bad", "No.") } else { call.echo() }
            .after_ms(60u64.saturating_sub(call.number as u64 * 10))
    });
    let nodes = [
        read("in.csv"),
        prompt("first", json!({ "outputPrefix": "first" })),
        ("odd", "flow.if", json!({ "condition": "row.id is odd" })),
        prompt("a", json!({ "prompt": "odd {{ row.id }}" })),
        prompt("b", json!({ "prompt": "even {{ row.id }}" })),
        ("all", "flow.merge", json!({})),
        save("out.csv"),
    ];
    desk.workflow(&nodes, &["in>first", "first>odd", "odd.true>a", "odd.false>b", "a>all", "b>all", "all>save"]);
    assert_eq!(desk.run("").exits(3).json()["nodes"]["odd"]["heldBack"], 1);
    assert_eq!(desk.column("out.csv", "result"), ["even 0", "odd 1", "even 2", "", "even 4", "odd 5"]);
    assert_eq!(
        desk.column("out.csv", "_status").iter().map(|status| &status[..2]).collect::<Vec<_>>(),
        ["ok", "ok", "ok", "fa", "ok", "ok"]
    );
}

#[test]
fn a_row_that_took_two_branches_becomes_one_and_two_files_follow_one_another() {
    let desk = Desk::new();
    desk.tickets(2);
    let merge = ("all", "flow.merge", json!({}));
    let nodes =
        [read("in.csv"), prompt("a", json!({})), prompt("b", json!({ "prompt": "{{ row.id }}!" })), merge.clone()];
    desk.workflow(&nodes, &["in>a", "in>b", "a>all", "b>all"]);
    assert_eq!(
        desk.rowmill("run flow.json").exits(0).stdout,
        "id,text,result,b_result\n0,ticket 0,ticket 0,0!\n1,ticket 1,ticket 1,1!\n"
    );

    desk.workflow(
        &[read("in.csv"), ("again", "file.read", json!({ "path": "in.csv" })), merge],
        &["in>all", "again>all"],
    );
    assert_eq!(
        desk.rowmill("run flow.json").exits(0).stdout,
        "id,text\n0,ticket 0\n1,ticket 1\n0,ticket 0\n1,ticket 1\n"
    );
}

#[test]
fn a_quote_follows_branches_that_are_known_and_allows_for_those_that_are_not() {
    let desk = Desk::new();
    desk.tickets(10);
    for (condition, quoted, made) in [("row.id < 3", 13, 13), ("row.result == 'ticket 3'", 20, 11)] {
        let nodes = [
            read("in.csv"),
            prompt("a", json!({})),
            ("it", "flow.if", json!({ "condition": condition })),
            prompt("b", json!({ "prompt": "{{ row.id }}" })),
        ];
        desk.workflow(&nodes, &["in>a", "a>it", "it.true>b"]);
        let quote = desk.rowmill("quote flow.json --fresh --json").exits(0).json();
        let report = desk.run("--fresh").exits(0).json();
        assert_eq!([&quote["calls"], &report["calls"]], [quoted, made]);
        assert!(
            quote["lowUsd"].as_f64() <= report["costUsd"].as_f64()
                && report["costUsd"].as_f64() <= quote["highUsd"].as_f64()
        );
    }
}

/// A random graph of prompts, conditions, switches and merges, whose loose ends all meet at `end`.
fn random_graph(random: &mut fastrand::Rng) -> (Vec<(String, &'static str, Value)>, Vec<String>) {
    let (mut nodes, mut wires, mut loose) = (Vec::new(), Vec::new(), vec!["in".to_owned()]);
    for number in 0..random.usize(2..9) {
        let (id, from) = (format!("n{number}"), loose.swap_remove(random.usize(..loose.len())));
        wires.push(format!("{from}>{id}"));
        let (kind, config, ports): (_, _, &[&str]) = match random.u8(..6) {
            0 => {
                ("flow.if", json!({ "condition": format!("row.id % {} == 0", random.u8(2..5)) }), &[".true", ".false"])
            }
            1 => ("flow.switch", json!({ "value": "row.id % 4", "cases": ["0", "1"] }), &[".0", ".1", ".otherwise"]),
            2 => {
                wires.extend(loose.pop().map(|other| format!("{other}>{id}")));
                ("flow.merge", json!({}), &[""])
            }
            kind => {
                let ports: &[&str] = [&["", ".error"][..], &["", ""], &[""]][usize::from(kind - 3)];
                (
                    "ai.prompt",
                    json!({ "prompt": format!("{id} {{{{ row.text }}}}"), "outputPrefix": id, "runOn": "all" }),
                    ports,
                )
            }
        };
        loose.extend(ports.iter().map(|port| format!("{id}{port}")));
        nodes.push((id, kind, config));
    }
    wires.extend(loose.into_iter().map(|from| format!("{from}>end")).chain(["end>save".to_owned()]));
    (nodes, wires)
}

#[test]
fn in_any_graph_every_row_is_accounted_for_and_no_answer_lands_on_another() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (desk, rows) = (Desk::with_concurrency(16), random.usize(1..25));
        desk.tickets(rows);
        let (middle, wires) = random_graph(&mut random);
        let middle = middle.iter().map(|(id, kind, config)| (id.as_str(), *kind, config.clone()));
        let nodes: Vec<_> = middle.chain([read("in.csv"), ("end", "flow.merge", json!({})), save("out.csv")]).collect();
        desk.workflow(&nodes, &wires.iter().map(String::as_str).collect::<Vec<_>>());
        let luck = move |prompt: &str| {
            fastrand::Rng::with_seed(prompt.bytes().fold(seed, |hash, byte| hash.wrapping_mul(31) + u64::from(byte)))
                .u64(..12)
        };
        desk.script(move |call| {
            if luck(call.prompt()) == 0 { Response::error(400, "bad", call.prompt()) } else { call.echo() }
                .after_ms(luck(call.prompt()))
        });
        let outcome = desk.run("");
        assert!(matches!(outcome.code, 0 | 3), "seed {seed}: {}", outcome.stderr);

        let out = desk.rows("out.csv");
        assert_eq!(desk.column("out.csv", "text"), desk.column("in.csv", "text"), "seed {seed}");
        for call in desk.provider.calls() {
            let (node, text) = call.prompt().split_once(' ').unwrap();
            let row = out.iter().find(|row| row["text"] == text).unwrap();
            let is_marked = row.get("_status").is_some_and(|status| status.starts_with("failed"));
            match luck(call.prompt()) {
                0 => assert!(
                    is_marked || row.values().any(|cell| cell.ends_with(&format!("400: {}", call.prompt()))),
                    "seed {seed}: {row:?}"
                ),
                _ => assert_eq!(row[&format!("{node}_result")], call.prompt(), "seed {seed}"),
            }
        }
        for (row, (column, cell)) in out.iter().flat_map(|row| row.iter().map(move |entry| (row, entry))) {
            assert!(
                !column.ends_with("_result") || cell.is_empty() || cell.ends_with(&format!(" {}", row["text"])),
                "seed {seed}: {row:?}"
            );
        }
    }
}

#[test]
fn a_failed_question_leaves_the_yes_branch_incomplete() {
    let desk = Desk::new();
    desk.texts(["yes"]);
    reply_by_text(&desk, json!({ "yes": { "reasoning": "So.", "answer": "yes" } }));
    desk.workflow(
        &[
            read("in.csv"),
            ai("it", "ai.ask", json!({ "question": "Is it?", "context": "{{ row.text }}" })),
            save("out.csv"),
        ],
        &["in>it", "it.yes>save"],
    );
    desk.run("").exits(0);
    reply_by_text(&desk, json!({}));
    desk.run("--fresh").exits(3).says(&["out.partial.csv"]);
    assert_eq!(desk.column("out.csv", "text"), ["yes"]);
}

#[test]
fn a_row_is_still_known_after_its_table_was_put_together_with_another() {
    let desk = Desk::new();
    desk.tickets(2);
    let (more, merge) =
        (("more", "table.inline", json!({ "rows": [{ "text": "typed" }] })), |id| (id, "flow.merge", json!({})));
    desk.workflow(
        &[read("in.csv"), more, merge("both"), prompt("ask", json!({})), merge("all")],
        &["in>both", "more>both", "in>ask", "both>all", "ask>all"],
    );
    let rows = rows_of(&desk.rowmill("run flow.json").exits(0).stdout);
    assert_eq!(
        rows.iter().map(|row| [&row["text"], &row["result"]]).collect::<Vec<_>>(),
        [["ticket 0"; 2], ["ticket 1"; 2], ["typed", ""]]
    );
}

#[test]
fn rows_go_around_a_disabled_node_and_a_disabled_filter_lets_none_through() {
    let desk = Desk::new();
    desk.tickets(3);
    let run_without = |disabled: &str| {
        let keep = ("keep", "flow.if", json!({ "condition": "row.id > 0" }));
        let nodes = [read("in.csv"), keep, prompt("ask", json!({})), save(&format!("no-{disabled}.csv"))];
        desk.workflow(&nodes, &["in>keep", "keep.true>ask", "ask>save"]);
        let id = format!(r#""id":"{disabled}""#);
        desk.write("flow.json", desk.read("flow.json").replace(&id, &format!(r#"{id},"disabled":true"#)));
        desk.run("").exits(0).json()["nodes"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };

    assert_eq!(run_without("ask"), ["in", "keep", "save"]);
    assert_eq!(desk.read("no-ask.csv").lines().collect::<Vec<_>>(), ["id,text", "1,ticket 1", "2,ticket 2"]);
    assert_eq!(run_without("keep"), ["in"]);
    assert!(!desk.path("no-keep.csv").exists());
    assert_eq!(desk.provider.count(), 0);
}
