//! Whatever can be seen before a call is found before any call, and the message names the node and the cause.

use serde_json::{Value, json};

use crate::desk::*;

#[track_caller]
fn assert_refused(desk: &Desk, words: &[&str]) {
    for command in ["check", "quote", "run"] {
        desk.rowmill(&format!("{command} flow.json")).exits(2).says(words);
    }
    assert_eq!(desk.run("").json()["status"], "failed");
    assert_eq!(desk.provider.count(), 0);
}

#[test]
fn a_bad_setting_late_in_the_workflow_stops_it_before_the_first_call() {
    let schema = |schema: Value| json!({ "outputSchema": schema });
    let cases = [
        (json!({ "prompt": "{{ row.txet }}" }), "no column \"txet\". Did you mean \"text\"?"),
        (json!({ "prompt": "{{ row['the text'] }}" }), "no column \"the text\""),
        (json!({ "prompt": "{{ text }}" }), "write row.text"),
        (json!({ "prompt": "{{ rows }}" }), "Use row"),
        (json!({ "prompt": "{{ row.text }}", "mode": "payload" }), "Use rows"),
        (
            json!({ "prompt": "{% for r in rows %}{{ r.tex }}{% endfor %}", "mode": "payload" }),
            "Did you mean \"text\"?",
        ),
        (
            json!({ "prompt": "{{ rows | selectattr('id') | sort(attribute='nope') }}", "mode": "payload" }),
            "no column \"nope\"",
        ),
        (json!({ "prompt": "{{ lookups.teams }}" }), "lookups port called \"teams\""),
        (json!({ "prompt": "{{ variables.tone }}" }), "no variable \"tone\""),
        (json!({ "prompt": "{{ row.text | shout }}" }), "no filter \"shout\""),
        (json!({ "prompt": "one\n{{ row.text " }), "line 2"),
        (json!({ "prompt": " " }), "Write the prompt"),
        (json!({ "promt": "x" }), "no setting \"promt\". Did you mean \"prompt\"?"),
        (json!({ "temperature": 3 }), "Temperature must be a number from 0 to 2"),
        (json!({ "runOn": "most" }), "must be one of \"test\", 1, 10, 20, 100, \"all\""),
        (json!({ "modelId": "mokc/small" }), "no provider \"mokc\". Did you mean \"mock\"?"),
        (json!({ "agentId": "user/writer" }), "no agent \"user/writer\""),
        (
            schema(json!({ "type": "object", "properties": { "a": { "type": "strnig" } } })),
            "schema is not valid: at properties/a/type",
        ),
        (schema(json!("{ \"type\": ")), "not valid JSON"),
        (schema(json!({ "properties": { "a": {} }, "required": ["b"] })), "requires \"b\""),
        (schema(json!({ "properties": { "a": { "$ref": "file:///missing.json" } } })), "schema is not valid"),
    ];
    let desk = Desk::new();
    desk.tickets(3);
    for (settings, cause) in cases {
        desk.workflow(
            &[read("in.csv"), prompt("first", json!({})), prompt("late", settings)],
            &["in>first", "first>late"],
        );
        assert_refused(&desk, &["late (", cause]);
    }
}

#[test]
fn a_file_that_is_missing_or_unreadable_is_named() {
    let desk = Desk::new();
    desk.flow(json!({}));
    assert_refused(&desk, &["in (path)", "in.csv", "no such file"]);
    desk.write("in.csv", "id,text\n1,\"open\n2,b\n");
    assert_refused(&desk, &["in (path)", "line 2 is never closed"]);
}

#[test]
fn bad_wiring_is_named() {
    let desk = Desk::new();
    desk.tickets(3);
    let nodes = [read("in.csv"), prompt("a", json!({})), prompt("b", json!({}))];
    let cases: [(&[&str], &str); 7] = [
        (&["in>a", "a>b", "b>a.lookups"], "a: The wires make a cycle: a → b → a"),
        (&["in>a", "b>b"], "b: The wires make a cycle: b → b"),
        (&["in>a"], "b: Wire a table into it"),
        (&["in>a", "in>b", "a>b"], "b: Its main input takes only one wire"),
        (&["in>a", "a.eror>b"], "no output port \"eror\". Did you mean \"error\"?"),
        (&["in>a", "in>b", "in>b.lookup"], "no input port \"lookup\""),
        (&["in>a", "in>b", "c>b"], "no node \"c\""),
    ];
    for (wires, cause) in cases {
        desk.workflow(&nodes, wires);
        assert_refused(&desk, &[cause]);
    }
    desk.workflow(&[read("in.csv"), read("in.csv"), ("x", "ai.promt", json!({}))], &[]);
    assert_refused(
        &desk,
        &["in: Two nodes have this id", "x: There is no kind of node \"ai.promt\". Did you mean \"ai.prompt\"?"],
    );
}

#[test]
fn every_problem_is_reported_at_once() {
    let desk = Desk::bare();
    desk.tickets(1);
    desk.workflow(
        &[read("in.csv"), prompt("ask", json!({ "prompt": "{{ row.nope }}" })), save("out.xls")],
        &["in>ask", "ask>save"],
    );
    let problems =
        desk.rowmill("check flow.json --json").exits(2).says(&["No provider is connected"]).json()["problems"].take();
    let settings: Vec<_> =
        problems.as_array().unwrap().iter().map(|problem| problem["setting"].as_str().unwrap()).collect();
    assert_eq!(settings, ["modelId", "prompt", "path"]);
}

#[test]
fn a_file_that_is_not_a_workflow_of_this_release_is_refused() {
    let desk = Desk::new();
    for (text, cause) in [("{", "not a Rowmill workflow"), (r#"{"rowmill": 2, "steps": []}"#, "needs a newer release")]
    {
        desk.write("flow.json", text);
        assert_refused(&desk, &["flow.json", cause]);
    }
    desk.rowmill("run nothing.json").exits(2).says(&["no file, and no saved workflow"]);
    desk.flow(json!({}));
    desk.run("--input save=x.csv").exits(2).says(&["save does not read a file"]);
}

#[test]
fn a_library_from_a_newer_release_is_left_untouched() {
    let desk = Desk::new();
    desk.database().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(desk.home().join("rowmill.db")).unwrap();
    desk.rowmill("provider list").exits(2).says(&["newer release"]);
    assert_eq!(std::fs::read(desk.home().join("rowmill.db")).unwrap(), before);
}

#[test]
fn a_template_that_never_ends_is_cut_short_at_the_first_row() {
    let desk = Desk::new();
    desk.tickets(1000);
    desk.flow(
        json!({ "prompt": "{% for a in range(90000) %}{% for b in range(90000) %}{{ row }}{% endfor %}{% endfor %}" }),
    );
    desk.run("").exits(1).says(&["ask", "more than the limit"]);
}

#[test]
fn a_whole_number_may_be_written_with_a_decimal_point() {
    let desk = Desk::new();
    desk.tickets(10);
    desk.flow(json!({ "economy": { "pack": 5.0 } }));
    assert_eq!(desk.run("").exits(0).json()["calls"], 2);
}
