//! The assistant, against a scripted model.

use serde_json::{Value, json};

use crate::desk::*;

impl Desk {
    /// The model gives these replies in turn, and then the last one again.
    pub fn drafts(&self, replies: impl IntoIterator<Item = Value>) {
        let text = |reply: Value| reply.as_str().map_or_else(|| reply.to_string(), str::to_owned);
        let (replies, first): (Vec<_>, _) = (replies.into_iter().map(text).collect(), self.provider.count());
        self.script(move |call| call.say(&replies[(call.number - first).min(replies.len() - 1)]));
    }

    pub fn assist(&self, request: &str, options: &str) -> Outcome {
        self.command(ROWMILL).args(["assist", request]).args(options.split_whitespace()).output().unwrap().into()
    }

    /// The node with this id in `flow.json`, or null.
    pub fn node(&self, id: &str) -> Value {
        let workflow: Value = serde_json::from_str(&self.read("flow.json")).unwrap();
        workflow["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id).cloned().unwrap_or_default()
    }

    /// All that the provider has been sent.
    pub fn all_sent(&self) -> String {
        self.provider.calls().iter().map(|call| call.body.to_string()).collect()
    }
}

pub fn with_flow() -> Desk {
    let desk = Desk::new();
    desk.tickets(2);
    desk.flow(json!({ "prompt": "Sum up {{ row.text }}" }));
    desk
}

pub fn adding(kind: &str, config: Value) -> Value {
    json!({
        "reply": "Done.",
        "nodes": [{ "id": "new", "kind": kind, "config": config }],
        "wire": [{ "from": "ask", "to": "new" }],
    })
}

#[test]
fn a_proposal_is_printed_and_applied_only_when_asked_and_is_paid_for_once() {
    let (desk, request) = (with_flow(), "Rate the tone too");
    let before = desk.read("flow.json");
    desk.drafts([json!({
        "reply": "I rate the tone.",
        "nodes": [
            { "id": "tone", "kind": "ai.sentiment", "config": { "text": "{{ row.text }}", "runOn": "all" } },
            { "id": "ask", "config": { "prompt": "Explain {{ row.text }}" } },
        ],
        "unwire": [{ "from": "ask.main", "to": "save" }],
        "wire": [{ "from": "ask", "to": "tone" }, { "from": "tone", "to": "save" }],
    })]);
    let shown = desk.assist(request, "flow.json").exits(0).says(&["1 call, $0.0", "Nothing was changed"]).stdout;
    for line in ["+ tone (ai.sentiment)", "[-Sum up-]{+Explain+}", "New columns: sentiment", "- ask → save"] {
        assert!(shown.contains(line), "{line} is not in {shown}");
    }
    assert_eq!((desk.read("flow.json"), desk.path("out.csv").exists()), (before, false));

    desk.assist(request, "flow.json --apply").exits(0).says(&["0 calls", "It is applied"]);
    let ledger = rows_of(&desk.rowmill("runs --spend 1").exits(0).stdout);
    assert_eq!((desk.provider.count(), ledger.len(), &*ledger[0]["node"]), (1, 1, "assistant"));
    desk.script(|call| call.echo());
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "sentiment").len(), 2);
}

#[test]
fn a_new_workflow_uses_the_files_that_the_user_named() {
    let desk = Desk::new();
    desk.tickets(3);
    desk.drafts([json!({
        "reply": "Here it is.",
        "name": "First two",
        "nodes": [
            { "id": "in", "kind": "file.read", "config": { "path": "in.csv" } },
            { "id": "few", "kind": "table.limit", "config": { "count": 2 } },
            { "id": "save", "kind": "file.write", "config": { "path": "out.csv" } },
        ],
        "wire": [{ "from": "in", "to": "few" }, { "from": "few", "to": "save" }],
    })]);
    let request = "Put the first two rows of in.csv into out.csv.";
    desk.assist(request, "--output in.csv").exits(2).says(&["exists"]);
    assert!(desk.assist(request, "--output flow.json").exits(0).stdout.contains("It writes out.csv."));
    assert_eq!(desk.node("in")["config"]["path"], "in.csv");
    desk.assist(request, "--apply").exits(0);
    Outcome::from(desk.command(ROWMILL).args(["run", "First two"]).output().unwrap()).exits(0);
    assert_eq!(desk.column("out.csv", "id"), ["0", "1"]);
}

#[test]
fn a_draft_is_mended_from_the_checks_problems_under_the_same_instructions() {
    let desk = with_flow();
    let prompting = |prompt: &str| adding("ai.prompt", json!({ "prompt": prompt }));
    desk.drafts([prompting("{{ row.txet }}"), prompting("{{ row.text }}")]);
    desk.assist("Add a prompt", "flow.json --apply").exits(0).says(&["2 calls"]);
    assert_eq!(desk.node("new")["config"]["prompt"], "{{ row.text }}");

    let calls = desk.provider.calls();
    assert!(calls[1].prompt().starts_with(calls[0].prompt()) && calls[1].prompt().contains("Did you mean \"text\""));
    assert_eq!(calls[0].system(), calls[1].system());
    for kind in desk.rowmill("nodes --json").json().as_array().unwrap() {
        assert!(calls[0].system().unwrap().contains(&format!("## {}\n", kind["kind"].as_str().unwrap())));
    }
}

#[test]
fn a_model_that_never_gets_it_right_is_asked_three_times() {
    let desk = with_flow();
    desk.drafts((0..9).map(|number| adding("ai.prompt", json!({ "prompt": format!("{{{{ row.z{number} }}}}") }))));
    desk.assist("Add a prompt", "flow.json --apply").exits(1).says(&["None of its 3 drafts", "z2", "3 calls"]);
    assert_eq!((desk.provider.count(), desk.node("new")), (3, Value::Null));
}

#[test]
fn the_cap_holds_over_all_drafts_and_the_allowance_too() {
    let desk = with_flow();
    let usage = json!({ "prompt_tokens": 10_000, "completion_tokens": 5000 });
    desk.script(move |call| {
        let reply = adding(&format!("no.kind{}", call.number), json!({}));
        call.say(&reply.to_string()).with("usage", usage.clone())
    });
    desk.assist("Add a node", "flow.json --budget 0.001").exits(1).says(&["cap of $0.001"]);
    assert_eq!(desk.provider.count(), 0);
    // With room for no more than one worst case, the second draft cannot be afforded.
    let mut caps = (2..20).map(|cents| desk.assist("Add a node", &format!("flow.json --json --budget 0.{cents:02}")));
    let outcome = caps.find(|_| desk.provider.count() > 0).unwrap().exits(1).json();
    assert_eq!((&outcome["calls"], &outcome["costUsd"]), (&json!(1), &json!(0.02)));

    desk.rowmill("budget --allowance 0.02").exits(0);
    desk.assist("Add another", "flow.json").exits(1).says(&["allowance"]);
    assert_eq!(desk.provider.count(), 1);
}

#[test]
fn a_request_that_cannot_be_sent_costs_nothing() {
    let desk = with_flow();
    desk.assist(" ", "flow.json").exits(2).says(&["Say what"]);
    desk.assist(&"word ".repeat(2000), "flow.json").exits(2).says(&["8,000 characters"]);
    desk.assist(&format!("Post it with {KEY}"), "flow.json").exits(2).says(&["named secret"]);
    desk.assist("Add a node", "flow.json --model builtin/default").exits(2);
    desk.flow(json!({ "prompt": "word ".repeat(100_000) }));
    desk.assist("Add a node", "flow.json").exits(2).says(&["too large"]);
    assert_eq!(desk.provider.count(), 0);
}

fn with_cells_everywhere() -> Desk {
    let desk = Desk::new();
    desk.write("in.csv", format!("text,day\nquince {KEY},03/04/2031\nquince two,05/06/2031\n"));
    let categories = json!([{ "name": "Fruit", "examples": ["quince in an example"] }, "Other"]);
    let workflow = json!({
        "rowmill": 1,
        "name": "Flow",
        "variables": { "who": "quince in a variable" },
        "nodes": [
            { "id": "in", "kind": "file.read", "config": { "path": "in.csv" } },
            { "id": "start", "kind": "trigger.manual", "config": { "inputs": [{ "name": "a", "value": "quince input" }] } },
            { "id": "typed", "kind": "table.inline", "config": { "rows": [{ "fruit": "quince typed" }] } },
            { "id": "ask", "kind": "ai.classify", "config": { "categories": categories }, "pinned": [{ "text": "quince pinned" }] },
            { "id": "dated", "kind": "file.read", "config": { "path": "in.csv", "types": { "day": "date" } } },
        ],
        "edges": [{ "from": "in", "to": "ask" }],
    });
    desk.write("flow.json", workflow.to_string());
    desk
}

#[test]
fn no_cell_is_sent_unless_the_user_allows_it() {
    let desk = with_cells_everywhere();
    desk.rowmill("check flow.json").exits(2).says(&["03/04/2031"]);
    let prying = |read: Value| {
        json!({
            "reply": "Done.",
            "nodes": [
                { "id": "in", "config": read },
                { "id": "again", "kind": "file.read", "config": { "path": "in.csv", "headerRow": 2 } },
                { "id": "new", "kind": "table.columns", "config": { "set": { "a": "row.nothing" } } },
            ],
            "wire": [{ "from": "in", "to": "new" }],
        })
    };
    desk.drafts([prying(json!({ "headerRow": 2 })), prying(json!({ "types": { "day": "date" } }))]);
    desk.assist("Look at the days", "flow.json").exits(1);
    let sent = desk.all_sent();
    assert!(sent.contains("fruit") && sent.contains("nothing") && !sent.contains("quince") && !sent.contains("2031"));

    desk.drafts([json!({ "reply": "They are about fruit." })]);
    assert_eq!(desk.assist("What are they about?", "flow.json --with-rows").exits(0).stdout, "They are about fruit.\n");
    assert!(desk.all_sent().contains("quince two") && !desk.all_sent().contains(KEY));
}

#[test]
fn what_the_model_was_not_shown_survives_its_edits() {
    let desk = with_cells_everywhere();
    desk.drafts([json!({
        "reply": "Done.",
        "nodes": [
            { "id": "ask", "config": { "categories": ["Fruit", "Nuts", "Other"] } },
            { "id": "typed", "config": { "rows": [{ "fruit": "pear" }] } },
        ],
    })]);
    assert!(desk.assist("Add nuts", "flow.json --apply").exits(0).stdout.contains("Only you can set Rows"));
    let categories = json!([{ "name": "Fruit", "examples": ["quince in an example"] }, "Nuts", "Other"]);
    assert_eq!(desk.node("ask")["config"]["categories"], categories);
    assert_eq!(desk.node("ask")["pinned"][0]["text"], "quince pinned");
    assert_eq!(desk.node("typed")["config"]["rows"][0]["fruit"], "quince typed");
}
