//! The Brain: its roles, its capabilities, and when a row needs a human.

use scripted_provider::{Call, Response, Site};
use serde_json::{Value, json};

use crate::desk::*;

/// Reads `in.csv`, and `orders.csv` as a lookup table. `out.json` gets every row.
fn brain(desk: &Desk, mut settings: Value) {
    settings["goal"] = "Check it.".into();
    desk.write("orders.csv", "order,paid\nA1,10.00\nA2,25.50\n");
    let orders = ("orders", "file.read", json!({ "path": "orders.csv" }));
    let nodes = [read("in.csv"), orders, ai("brain", "ai.brain", settings), save("out.json")];
    desk.workflow(&nodes, &["in>brain", "orders>brain.lookups", "brain>save"]);
}

fn capability(kind: &str, argument: &str, config: Value) -> Value {
    json!({ "key": "look", "description": "Looks.", "kind": kind, "arguments": [{ "name": "it", "type": argument }], "config": config })
}

fn doubling() -> Value {
    capability("table.columns", "number", json!({ "set": { "twice": "{{ ctx.brain.arguments.it * 2 }}" } }))
}

fn work(call: &Call, confidence: f64) -> Response {
    call.say_only(&json!({ "reasoning": "It adds up.", "result": "Fine", "confidence": confidence }))
}

fn criticise(call: &Call, approved: bool) -> Response {
    call.say_only(&json!({ "objection": if approved { "" } else { "No proof." }, "approved": approved }))
}

/// A planner that calls `look` with these arguments, a sure worker, and a content critic.
fn looking(arguments: Value) -> impl Fn(&Call) -> Response {
    move |call| match call.role() {
        Some("planner") if call.steps_taken() == 0 => call.use_tools(&[("look", arguments.clone())]),
        Some("planner") => call.use_tools(&[]),
        Some("worker") => work(call, 0.9),
        _ => criticise(call, true),
    }
}

/// What the one capability gives for `arguments`.
fn evidence(capability: Value, arguments: Value) -> Value {
    let desk = Desk::new();
    desk.tickets(1);
    brain(&desk, json!({ "capabilities": [capability] }));
    desk.script(looking(arguments));
    desk.run("--trust").exits(0);
    desk.only_row()["evidence"][0].clone()
}

impl Desk {
    /// Of `out.json`.
    pub fn only_row(&self) -> Value {
        self.json_rows("out.json").remove(0)
    }
}

#[test]
fn each_role_is_played_by_its_own_model_or_a_fallback_and_nothing_is_paid_for_twice() {
    let desk = Desk::new();
    desk.tickets(1);
    let roles = json!({ "capabilities": [doubling()], "criticModelId": "mock/large", "fallbacks": ["mock/spare"], "retries": 0 });
    brain(&desk, roles);
    let sound = looking(json!({ "it": 21 }));
    desk.script(move |call| match (call.role(), call.model()) {
        (Some("worker"), "small") => Response::error(503, "overloaded", "Busy."),
        _ => sound(call),
    });
    let report = desk.run("").exits(0).json();
    let row = desk.only_row();
    assert_eq!(
        row["evidence"],
        json!([{ "capability": "look", "arguments": { "it": 21 }, "result": [{ "twice": 42 }] }])
    );
    let served: Vec<_> =
        row["providerTrace"].as_array().unwrap().iter().map(|step| json!([step["role"], step["model"]])).collect();
    assert_eq!(json!(served), json!([["planner", "small"], ["worker", "spare"], ["critic", "large"]]));
    assert_eq!(
        json!([row["result"], row["needsHuman"], row["steps"], row["stopReason"]]),
        json!(["Fine", false, 3, "done"])
    );
    assert_eq!(row["usage"]["costUsd"], report["costUsd"]);
    assert!(desk.provider.calls()[3].prompt().contains("look gave:\n<data-"));

    assert_eq!(desk.rowmill("quote flow.json --json").json()["lowUsd"], 0.0);
    let again = desk.run("").exits(0).json();
    assert_eq!(json!([again["calls"], again["reused"], desk.only_row()]), json!([0, 3, row]));
}

#[test]
fn a_value_from_the_model_is_never_a_template_a_query_or_code() {
    let formula = capability("table.columns", "string", json!({ "set": { "said": "ctx.brain.arguments.it" } }));
    assert_eq!(evidence(formula, json!({ "it": "{{ 6 * 7 }}" }))["result"], json!([{ "said": "{{ 6 * 7 }}" }]));

    let query = json!({ "query": "SELECT paid FROM orders WHERE \"order\" = '{{ ctx.brain.arguments.it }}'" });
    let sql = capability("table.sql", "string", query);
    assert_eq!(evidence(sql.clone(), json!({ "it": "A2" }))["result"], json!([{ "paid": "25.50" }]));
    assert_eq!(evidence(sql, json!({ "it": "x' OR '1'='1" }))["result"], json!([]));

    let script = capability("code.js", "string", json!({ "code": "return '{{ ctx.brain.arguments.it }}'.length;" }));
    assert_eq!(evidence(script, json!({ "it": "'; throw 1; '" }))["result"], json!([{ "result": 13 }]));
}

#[test]
fn a_capability_can_work_on_a_lookup_table() {
    let mut filter = capability("flow.if", "string", json!({ "condition": "row.order == ctx.brain.arguments.it" }));
    filter["table"] = "orders".into();
    assert_eq!(evidence(filter, json!({ "it": "A1" }))["result"], json!([{ "order": "A1", "paid": "10.00" }]));
}

#[test]
fn a_value_stays_in_its_place_in_an_address() {
    let (own, other) = (Site::start(|_| Response::raw(200, "ok")), Site::start(|_| Response::raw(200, "")));
    let lookup = capability(
        "http.request",
        "string",
        json!({ "url": format!("{}/orders/{{{{ ctx.brain.arguments.it }}}}", own.url) }),
    );
    evidence(lookup, json!({ "it": format!("@{}/?a=#", other.host) }));
    assert!(own.visits()[0].target.starts_with("/orders/%40") && other.count() == 0);
}

#[test]
fn the_model_cannot_alter_a_capabilitys_configuration() {
    let attempt = evidence(doubling(), json!({ "it": 1, "set": { "twice": "999" } }));
    assert!(attempt["error"].as_str().unwrap().contains("not allowed") && attempt.get("result").is_none(), "{attempt}");
}

#[test]
fn a_capability_that_could_change_something_or_choose_its_host_is_a_problem() {
    let host = json!({ "url": "https://{{ ctx.brain.arguments.it }}/", "publicSites": true });
    for (kind, config, problem) in [
        ("file.write", json!({ "path": "x.csv" }), "only reads or computes"),
        ("table.new", json!({}), "only reads or computes"),
        ("http.request", json!({ "url": "https://example.com/", "method": "POST" }), "Only a GET"),
        ("http.request", host, "Write the host out"),
        ("code.js", json!({ "code": "return 1;", "hosts": ["example.com"] }), "could change something"),
        (
            "table.sql",
            json!({ "query": "SELECT 1 WHERE 'a' LIKE '%{{ ctx.brain.arguments.it }}%'" }),
            "inside quoted text",
        ),
        ("table.columns", json!({ "set": { "a": "ctx.brain.arguments.its" } }), "Did you mean \"it\""),
    ] {
        let desk = Desk::new();
        desk.tickets(1);
        brain(&desk, json!({ "capabilities": [capability(kind, "string", config)] }));
        desk.rowmill("check flow.json --trust").exits(2).says(&[problem]);
    }
}

#[test]
fn what_a_capability_reaches_needs_trust() {
    let desk = Desk::new();
    desk.tickets(1);
    brain(
        &desk,
        json!({ "capabilities": [capability("http.request", "string", json!({ "url": "https://example.com/" }))] }),
    );
    desk.run("").exits(2).says(&["calls example.com", "--trust"]);
}

#[test]
fn doubtful_rows_leave_by_their_own_port_with_the_reason() {
    let desk = Desk::new();
    desk.texts(["sound", "unsure", "disputed", "refund", "curious"]);
    let settings = json!({ "goal": "Check it.", "capabilities": [doubling()], "maxSteps": 6 });
    let doubts = ("doubts", "file.write", json!({ "path": "doubts.csv" }));
    let nodes = [read("in.csv"), ai("brain", "ai.brain", settings), save("out.csv"), doubts];
    desk.workflow(&nodes, &["in>brain", "brain>save", "brain.needsHuman>doubts"]);
    desk.script(|call| {
        let is = |text: &str| call.prompt().contains(&format!("\"{text}\""));
        let look = json!([{ "tool": "look", "arguments": { "it": call.steps_taken() } }]);
        match call.role() {
            Some("planner") => call.say_only(&json!({ "plan": "Look.", "calls": look, "isEnough": !is("curious") })),
            Some("worker") if is("refund") => call.say_only(
                &json!({ "reasoning": "", "result": "Owed", "confidence": 1, "neededEffect": "Pay it back." }),
            ),
            Some("worker") => work(call, if is("unsure") { 0.69 } else { 0.7 }),
            _ => criticise(call, !is("disputed")),
        }
    });
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "text"), ["sound"]);
    assert_eq!(desk.column("doubts.csv", "stopReason"), ["lowConfidence", "rejected", "neededEffect", "stepLimit"]);
    assert_eq!(desk.column("doubts.csv", "steps"), ["3", "6", "3", "6"]);
    assert!(desk.column("doubts.csv", "reasoning")[1].contains("No proof."));
}

#[test]
fn a_row_whose_time_runs_out_needs_a_human_and_is_not_asked_about_again() {
    let desk = Desk::new();
    desk.tickets(1);
    brain(&desk, json!({ "maxSeconds": 1 }));
    desk.script(|call| work(call, 1.0).after_ms(600_000));
    desk.run("").exits(0);
    let row = desk.only_row();
    assert_eq!(json!([row["result"], row["stopReason"], row["needsHuman"]]), json!([null, "timeLimit", true]));
    assert_eq!(desk.provider.count(), 1);
}

#[test]
fn a_result_that_does_not_fit_its_schema_fails_the_row() {
    let desk = Desk::new();
    desk.texts(["good", "bad"]);
    brain(&desk, json!({ "critic": false, "outputSchema": summary_schema() }));
    desk.script(|call| {
        let result =
            if call.prompt().contains("good") { json!({ "summary": "Fine" }) } else { json!({ "summary": 5 }) };
        call.say_only(&json!({ "reasoning": "", "result": result, "confidence": 1 }))
    });
    desk.run("").exits(3).says(&["malformed"]);
    assert_eq!((desk.only_row()["result"].clone(), desk.provider.count()), (json!({ "summary": "Fine" }), 3));
}

#[test]
fn a_capability_can_look_up_the_record_that_its_arguments_name() {
    let desk = Desk::with_contacts();
    desk.tickets(1);
    let mut find = capability("records.find", "string", json!({ "table": "contacts", "fields": ["name"] }));
    (find["table"], find["arguments"][0]["name"]) = ("arguments".into(), "email".into());
    brain(&desk, json!({ "capabilities": [find] }));
    desk.script(looking(json!({ "email": "ada@x.test" })));
    desk.run("--trust").exits(0);
    assert_eq!(desk.only_row()["evidence"][0]["result"][0]["name"], "Ada");
}
