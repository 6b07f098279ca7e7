//! What counts as an answer.

use scripted_provider::Response;
use serde_json::{Value, json};

use crate::desk::*;

/// Runs one row against a model that says each of `replies` in turn. Returns the row, and the calls made.
fn asked(settings: Value, replies: &[&str]) -> (Value, usize) {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(settings);
    let replies: Vec<String> = replies.iter().map(ToString::to_string).collect();
    desk.script(move |call| call.say(&replies[call.number]));
    let code = desk.run("--output save=out.json").code;
    let row = desk.json_rows("out.json")[0].take();
    assert_eq!(code, if row.get("_status").is_some() { 3 } else { 0 });
    (row, desk.provider.count())
}

fn structured() -> Value {
    json!({ "outputSchema": summary_schema() })
}

#[test]
fn fences_and_thinking_around_a_reply_need_no_repair() {
    let cases = [
        (r#"{"summary": "use ```code``` here"}"#, "use ```code``` here"),
        ("```json\n{\"summary\": \"a ``` b\"}\n```", "a ``` b"),
        (r#"<think>Perhaps {"summary": "draft"}</think> {"summary": "final"}"#, "final"),
        (r#"Perhaps {"summary": "draft"}</think>{"summary": "final"}"#, "final"),
        (r#"{"summary": "the tag </think> is text"}"#, "the tag </think> is text"),
    ];
    for (reply, summary) in cases {
        let (row, calls) = asked(structured(), &[reply]);
        assert_eq!((&row["summary"], calls), (&json!(summary), 1), "{reply}");
    }
}

#[test]
fn a_malformed_reply_gets_one_repair_and_then_fails_its_row() {
    let cases = [
        (r#"Sure! {"summary": "a"}"#, "not one JSON value"),
        (r#"{"summary": "a"} {"summary": "b"}"#, "not one JSON value"),
        (r#"{"summary": 5}"#, "at summary"),
        (r#"{"summary": null}"#, "at summary"),
        ("{}", "\"summary\" is a required"),
        ("<think>still going", "only thinking"),
        ("", "empty"),
    ];
    for (reply, cause) in cases {
        let (row, calls) = asked(structured(), &[reply, reply]);
        let status = row["_status"].as_str().unwrap();
        assert!(status.starts_with("failed: ask: The reply was malformed") && status.contains(cause), "{status}");
        assert_eq!((row.get("summary"), calls), (None, 2));
        assert_eq!(asked(structured(), &[reply, r#"{"summary": "mended"}"#]).0["summary"], "mended");
    }
}

#[test]
fn a_repair_shows_the_model_its_reply_and_the_flaw_and_is_billed() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(structured());
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
    desk.script(move |call| {
        if call.is_repair() { call.echo() } else { call.say(r#"{"summary": 5}"#) }.with("usage", usage.clone())
    });
    assert_eq!(desk.run("").exits(0).json()["costUsd"], 0.00024);
    let messages = &desk.provider.calls()[1].body["messages"];
    assert_eq!(messages[2], json!({ "role": "assistant", "content": r#"{"summary": 5}"# }));
    assert!(messages[3]["content"].as_str().unwrap().contains("5 is not of type \"string\""));
}

#[test]
fn a_reply_is_held_to_the_full_schema_and_an_optional_field_may_be_not_found() {
    let properties = json!({ "code": { "type": "string", "pattern": "^[A-Z]+$" }, "amount": { "type": "number" }, "tags": { "type": "array", "items": { "type": "string" } } });
    let settings = json!({ "outputSchema": { "type": "object", "properties": properties, "required": ["code"] } });
    let (row, calls) = asked(settings, &[r#"{"code": "ab"}"#, r#"{"code": "AB", "amount": null}"#]);
    assert_eq!((row, calls), (json!({ "id": "0", "text": "ticket 0", "code": "AB", "amount": null, "tags": null }), 2));
}

#[test]
fn an_answers_numbers_keep_their_digits() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(
        json!({ "outputSchema": { "properties": { "id": { "type": "integer" }, "total": { "type": "number" } } } }),
    );
    desk.script(|call| call.say(r#"{"id": 90071992547409931234, "total": 10.50}"#));
    desk.run("").exits(0);
    assert_eq!(desk.read("out.csv"), "id,text,ask_id,total\n0,ticket 0,90071992547409931234,10.50\n");
}

#[test]
fn json_without_columns_goes_whole_into_result() {
    assert_eq!(asked(json!({ "response": "json" }), &["nope", r#"{"a": [1]}"#]).0["result"], json!({ "a": [1] }));
    let list = json!({ "outputSchema": { "type": "array", "items": { "type": "string" } } });
    assert_eq!(asked(list, &[r#"{"result": ["a", "b"]}"#]).0["result"], json!(["a", "b"]));
}

#[test]
fn truncation_and_refusal_are_failures_that_say_so() {
    let desk = Desk::new();
    desk.texts(["cut", "refuse"]);
    desk.flow(structured());
    desk.script(|call| match call.prompt() {
        "cut" => call.reply(json!({ "content": r#"{"summary": "looks whole"}"# }), "length", 5),
        _ => call.reply(json!({ "content": null, "refusal": "I cannot help." }), "stop", 5),
    });
    assert_eq!(desk.run("").exits(3).json()["calls"], 2);
    let statuses = desk.column("out.csv", "_status");
    assert!(statuses[0].contains("truncated") && statuses[1].contains("refused: I cannot help."), "{statuses:?}");
    assert_eq!(desk.column("out.csv", "summary"), ["", ""]);
}

#[test]
fn in_tool_mode_a_reply_without_the_call_is_no_answer() {
    let settings = json!({ "outputSchema": summary_schema(), "structuredOutput": "tool" });
    let valid_but_not_a_call = r#"{"summary": "a"}"#;
    let (row, calls) = asked(settings.clone(), &[valid_but_not_a_call; 2]);
    assert!(row["_status"].as_str().unwrap().contains("did not call submit_structured_output") && calls == 2);

    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(settings);
    desk.script(|call| if call.is_repair() { call.echo() } else { call.tool_call("submit_structured_output", "{") });
    desk.run("").exits(0);
    assert_eq!(desk.column("out.csv", "summary"), ["ticket 0"]);
    let repair = &desk.provider.calls()[1].body;
    assert_eq!((&repair["tool_choice"], &repair["response_format"]), (&json!("required"), &Value::Null));
    assert_eq!(repair["messages"][3]["tool_call_id"], "call_0");
}

#[test]
fn a_server_with_no_schema_mode_is_asked_by_tool_from_then_on() {
    let desk = Desk::with_concurrency(1);
    desk.tickets(5);
    desk.flow(structured());
    desk.script(|call| match call.body.get("response_format") {
        Some(_) => Response::error(400, "invalid_request", "response_format is not supported"),
        None => call.echo(),
    });
    assert_eq!(desk.run("").exits(0).json()["calls"], 6);
}

#[test]
fn a_reply_that_is_not_a_completion_fails_its_row_with_the_cause() {
    let desk = Desk::new();
    desk.tickets(1);
    desk.flow(json!({ "retries": 0 }));
    desk.script(|_| Response::raw(200, "<html>Sign in to the network</html>"));
    desk.run("").exits(3).says(&["ask", "1 row failed", "format"]);
}

#[test]
fn text_loses_its_thinking_and_its_fence_and_an_apology_is_not_an_empty_answer() {
    for reply in ["A draft.</think> Paris", "```text\nParis\n```"] {
        assert_eq!(asked(json!({}), &[reply]).0["result"], "Paris");
    }
    let optional = json!({ "outputSchema": { "properties": { "city": { "type": "string" } } } });
    assert!(
        asked(optional, &[r#"{"error": "I cannot"}"#; 2]).0["_status"]
            .as_str()
            .unwrap()
            .contains("none of the properties")
    );
}

#[test]
fn a_reply_that_the_server_broke_off_is_no_answer() {
    let desk = Desk::new();
    desk.texts(["abort", "max_tokens"]);
    desk.flow(json!({ "retries": 0 }));
    desk.script(|call| call.reply(json!({ "content": "Half a" }), call.prompt(), 2));
    assert_eq!(desk.run("").exits(3).json()["nodes"]["ask"]["failed"], 2);
}
