use scripted_provider::{Call, Response};

use super::*;

/// A workflow that has only a trigger on a node of Tickets, and is switched on.
async fn listening(editor: &Editor, name: &str, mut settings: Value) -> WorkflowId {
    settings["workflow"] = "Tickets".into();
    let id = editor.another(name, &[("event", "trigger.event", settings)], &[]);
    editor.switch_on(id, second(0)).await;
    id
}

fn rows_heard(editor: &Editor, runs: &[RunReport], id: WorkflowId, column: &str) -> Vec<Vec<String>> {
    runs.iter().filter(|run| run.workflow == Some(id)).map(|run| editor.column_in(run, "event", column)).collect()
}

#[tokio::test]
async fn each_event_outlasts_its_process_carries_its_rows_and_comes_once_in_a_real_run_and_never_in_a_test() {
    let mut editor = Editor::new(3, json!({ "retries": 0 })).await;
    let mut listeners = Vec::new();
    for event in ["ai.agent.requested", "ai.agent.completed", "ai.agent.failed"] {
        listeners.push(listening(&editor, event, json!({ "node": "ask", "event": event })).await);
    }
    editor.provider.set_script(|call| match call.prompt() {
        "About ticket 1" => Response::error(400, "invalid_request", "Too rude"),
        _ => call.echo(),
    });
    editor.run_with(RunRequest { test: Some(Trial::default()), ..RunRequest::default() }).await;
    assert_eq!(editor.count("events"), 0);
    let first = editor.run().await;

    editor.reopen();
    let mut scheduler = editor.scheduler();
    let runs = runs_at(&mut scheduler, second(1)).await;
    assert_eq!(rows_heard(&editor, &runs, listeners[0], "id"), [["0", "1", "2"]]);
    assert_eq!(rows_heard(&editor, &runs, listeners[1], "result"), [["About ticket 0", "About ticket 2"]]);
    assert!(rows_heard(&editor, &runs, listeners[2], "error").concat().concat().contains("Too rude"));
    assert!(
        runs.iter()
            .all(|run| run.status == RunStatus::Done && run.started_by.as_deref() == Some("an event in “Tickets”"))
    );

    editor.provider.set_script(Call::echo);
    editor.engine.resume(first.run, None).await.unwrap().finish(drop).await.unwrap();
    assert!(runs_at(&mut scheduler, second(2)).await.is_empty());
    let by_hand = editor.run_job(Job::of_saved(listeners[2])).await;
    assert_eq!(editor.column_in(&by_hand, "event", "id"), ["1"]);
}

#[tokio::test]
async fn an_event_is_scoped_to_its_workflow_node_and_branch_and_the_map_shows_that() {
    let editor = Editor::new(2, json!({})).await;
    let branches = ["billing", "access", "sales"].map(|id| json!({ "id": id, "label": id, "description": id }));
    editor.add(
        "team",
        "ai.decision",
        json!({ "branches": branches, "context": "{{ row.text }}", "runOn": "all" }),
        Some("in"),
    );
    editor.provider.set_script(|call| {
        let branch = if call.prompt().contains("ticket 0") { "billing" } else { "access" };
        call.say(&json!({ "reasoning": "Plain.", "branch": branch, "confidence": 1 }).to_string())
    });
    let billing = listening(&editor, "Billing", json!({ "node": "team", "branch": "billing" })).await;
    listening(&editor, "Sales", json!({ "node": "team", "branch": "sales" })).await;
    editor.another("Inner", &[("in", "table.inline", json!({ "rows": [] }))], &[]);
    editor.add("hand_on", "flow.call", json!({ "workflow": "Inner" }), Some("team.access"));
    let mut scheduler = editor.scheduler();
    let copy = editor.engine.duplicate_workflow(editor.id).unwrap();
    editor.run_job(Job::of_saved(copy)).await;
    assert!(runs_at(&mut scheduler, second(1)).await.is_empty());
    editor.engine.delete_workflow(copy).unwrap();

    editor.edit(|workflow| workflow.name = "Renamed".to_owned());
    editor.run().await;
    let runs = runs_at(&mut scheduler, second(2)).await;
    assert_eq!((runs.len(), rows_heard(&editor, &runs, billing, "text")), (1, vec![vec!["ticket 0".to_owned()]]));

    let map = editor.engine.map(second(2)).unwrap();
    let name = |id| &map.workflows.iter().find(|workflow| workflow.id == id).unwrap().name;
    let line =
        |link: &Link| format!("{} {} {:?} {:?} {}", name(link.from), link.node, link.branch, link.event, name(link.to));
    assert_eq!(
        map.links.iter().map(line).collect::<Vec<_>>(),
        [
            r#"Renamed Hand on Some("access") None Inner"#,
            r#"Renamed Team Some("billing") Some(Completed) Billing"#,
            r#"Renamed Team Some("sales") Some(Completed) Sales"#,
        ]
    );
}

#[tokio::test]
async fn a_follower_knows_its_columns_before_any_event_and_names_a_node_or_branch_that_is_not_there() {
    let editor = Editor::new(1, json!({})).await;
    let problems = async |settings: Value| {
        let nodes = [("event", "trigger.event", settings), prompt("more", "{{ row.result }} {{ ctx.workflow }}")];
        let outline = editor.engine.outline(Job::of_saved(editor.another("Follower", &nodes, &["event>more"]))).await;
        outline.unwrap().problems.iter().map(ToString::to_string).collect::<String>()
    };
    assert_eq!(problems(json!({ "workflow": "Tickets", "node": "ask" })).await, "");
    assert!(problems(json!({ "workflow": "Ticket", "node": "ask" })).await.contains("Did you mean \"Tickets\"?"));
    assert!(problems(json!({ "workflow": "Tickets", "node": "in" })).await.contains("There is no AI node \"in\""));
    assert!(
        problems(json!({ "workflow": "Tickets", "node": "ask", "branch": "yes" })).await.contains("no branch \"yes\"")
    );
}

/// Ping and Pong follow each other, and every prompt is new. Ping also has a row of its own, with which to begin.
async fn looping() -> (Editor, WorkflowId) {
    let editor = Editor::new(0, json!({})).await;
    editor.provider.set_script(|call| call.say(&format!("answer {}", call.number)));
    let nodes = |other: &str| {
        [
            ("event", "trigger.event", json!({ "workflow": other, "node": "ask" })),
            ("own", "table.inline", json!({ "rows": [{ "text": "go" }] })),
            (
                "ask",
                "ai.prompt",
                json!({ "prompt": "{{ row.text }} {{ ctx.run }} {{ ctx.workflow }}", "runOn": "all", "maxOutputTokens": 2000 }),
            ),
        ]
    };
    let ids =
        [("Ping", "Pong"), ("Pong", "Ping")].map(|(name, other)| editor.another(name, &nodes(other), &["own>ask"]));
    for id in ids {
        editor.switch_on(id, second(0)).await;
    }
    (editor, ids[0])
}

#[tokio::test]
async fn a_loop_of_events_stops_at_depth_three_and_says_so() {
    let (editor, ping) = looping().await;
    editor.run_job(Job::of_saved(ping)).await;
    let names: Vec<_> = runs_at(&mut editor.scheduler(), second(1)).await.into_iter().map(|run| run.name).collect();
    assert_eq!((names, editor.provider.count()), (vec!["Pong".to_owned(), "Ping".to_owned(), "Pong".to_owned()], 4));
    assert!(editor.trigger(ping).trouble.unwrap().starts_with("Run 4 did not start it"));
}

#[tokio::test]
async fn a_loop_of_events_stops_within_the_first_runs_cap() {
    let (editor, ping) = looping().await;
    let usage = json!({ "prompt_tokens": 10, "completion_tokens": 2000 });
    editor.provider.set_script(move |call| call.echo().with("usage", usage.clone()));
    // Each call costs $0.00401, so two fit, and leave too little for the shortest answer.
    let cap: Usd = "0.0085".parse().unwrap();
    let first = editor.run_job(Job { cap: Some(Some(cap)), ..Job::of_saved(ping) }).await;
    let caused = runs_at(&mut editor.scheduler(), second(1)).await;
    assert_eq!(caused.iter().map(|run| run.status).collect::<Vec<_>>(), [RunStatus::Done, RunStatus::Paused]);
    assert!(caused[1].message.as_ref().unwrap().contains("that this run shares with run 1"));
    assert!(caused.iter().chain([&first]).filter_map(|run| run.cost_usd).sum::<Usd>() <= cap);
}

#[tokio::test]
async fn a_run_is_kept_while_its_event_waits_and_erasing_its_workflow_switches_the_follower_off() {
    let editor = Editor::new(1, json!({})).await;
    let id = listening(&editor, "Follower", json!({ "node": "ask" })).await;
    editor.run().await;
    editor.write_tickets(2);
    editor.run().await;
    editor.sql("UPDATE runs SET started_at = 0");
    editor.engine.keep_runs_for(Some(1)).unwrap();
    let runs = runs_at(&mut editor.scheduler(), second(1)).await;
    assert_eq!(rows_heard(&editor, &runs, id, "id"), [vec!["0"], vec!["0", "1"]]);

    editor.run().await;
    editor.engine.erase_workflow(editor.id).unwrap();
    let status = editor.trigger(id);
    assert_eq!((status.is_on, status.queued, editor.count("events")), (false, 0, 0));
}

#[tokio::test]
async fn the_map_shows_a_workflow_that_an_agent_may_run() {
    let editor = Editor::new(1, json!({})).await;
    let inner = editor.another("Inner", &[("in", "table.inline", json!({ "rows": [] }))], &[]);
    editor.add("agent", "ai.agent", json!({ "assignment": "Help.", "grants": { "workflows": ["Inner"] } }), Some("in"));
    let links = editor.engine.map(second(0)).unwrap().links;
    assert_eq!(Vec::from_iter(links.iter().map(|link| (link.from, link.to))), [(editor.id, inner)]);
}

#[tokio::test]
async fn an_event_after_an_approval_carries_the_rows_that_were_released_early_and_late() {
    let editor = Editor::new(2, json!({})).await;
    editor.add("review", "flow.approval", json!({}), Some("ask"));
    editor.add("then", "ai.sentiment", json!({ "runOn": "all" }), Some("review.approved"));
    let listener = listening(&editor, "Listener", json!({ "node": "then", "event": "ai.agent.requested" })).await;
    editor.run().await;
    let (request, mut scheduler, mut runs) = (editor.engine.inbox().unwrap()[0].id, editor.scheduler(), Vec::new());
    for row in [1, 2] {
        let start = i64::from(row) * 100;
        editor.engine.decide(request, Some(vec![row]), Some(Decision::Approved), second(start)).unwrap();
        editor.engine.release(request, second(start)).unwrap();
        runs.extend(runs_during(&mut scheduler, start..start + 50).await);
    }
    assert_eq!(rows_heard(&editor, &runs, listener, "id"), [["0", "1"]]);
}
