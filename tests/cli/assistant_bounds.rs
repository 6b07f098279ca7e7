//! An invalid or hostile proposal never reaches the workflow.

use serde_json::{Value, json};

use crate::assistant::{adding, with_flow};
use crate::desk::*;
use crate::web::plain_site;

fn editing(nodes: Value) -> Value {
    json!({ "reply": "Done.", "nodes": nodes })
}

#[test]
fn an_invalid_proposal_changes_nothing() {
    let desk = with_flow();
    let before = desk.read("flow.json");
    let wiring = |from: &str, to: &str| json!({ "reply": "Done.", "wire": [{ "from": from, "to": to }] });
    let table = |id: String| json!({ "id": id, "kind": "table.inline", "config": { "rows": [{ "a": 1 }] } });
    let replies = [
        json!("Certainly! I have changed the workflow."),
        json!([]),
        json!({ "nodes": [] }),
        json!({ "reply": "Done.", "run": true }),
        json!({ "reply": "Done.", "uses": { "functions": [{ "name": "f", "code": "() => 1" }] } }),
        json!({ "reply": "Done.", "remove": ["nobody"] }),
        json!({ "reply": "Done.", "remove": ["ask"] }),
        json!({ "reply": "Done.", "unwire": [{ "from": "in", "to": "save" }] }),
        editing(json!([{ "id": "ask", "pinned": [{ "text": "planted" }] }])),
        editing(json!([{ "id": "ask", "corrections": [] }])),
        editing(json!([{ "id": "ask", "disabled": true }])),
        editing(json!([{ "id": "ask", "kind": "code.js" }])),
        editing(json!([{ "id": "ask", "label": "two\nlines" }])),
        editing(json!([{ "id": "ask", "config": { "prompt": null } }])),
        editing(json!([{ "id": "ask", "config": { "prompt": "{{ row.text" } }])),
        editing(json!([{ "id": "ask", "config": { "prompt": "{{ secrets.crm }}" } }])),
        editing(json!([{ "id": "ask", "config": { "prompt": "Use ghp_Zq1x8Lw3Vn7Rt2Yb6Kd9Hs4Fj5Gm0Pc" } }])),
        editing(json!([{ "id": "ask", "config": { "temperature": 9 } }])),
        editing(json!([{ "id": "ask", "config": { "outputSchema": { "type": "thing" } } }])),
        editing(json!([{ "id": "in", "config": { "trust": true } }])),
        editing(json!([{ "id": "nobody", "config": {} }])),
        editing(json!([table("../up".to_owned())])),
        editing((0..61).map(|number| table(format!("t{number}"))).collect()),
        adding("shell.exec", json!({})),
        adding("ai.assistant", json!({ "mode": "payload" })),
        adding("table.sql", json!({ "query": "DROP TABLE input" })),
        adding("code.js", json!({ "code": "return (" })),
        wiring("ask", "ask"),
        wiring("ask", "nowhere"),
        wiring("ask.nothing", "save"),
        wiring("in.#ctx", "ask"),
        wiring("ask", "in"),
    ];
    for (number, reply) in replies.into_iter().enumerate() {
        desk.drafts([reply.clone()]);
        let outcome = desk.assist(&format!("Change {number}"), "flow.json --apply --trust");
        assert_eq!((outcome.code, desk.read("flow.json")), (1, before.clone()), "{reply}");
    }
}

#[test]
fn what_only_the_user_can_allow_is_left_out_and_never_opened() {
    let (desk, site) = (with_flow(), plain_site());
    desk.write("private.csv", "mulberry\n1\n");
    desk.write("../outside.csv", "mulberry\n1\n");
    desk.write("other.json", desk.read("flow.json").replace("Flow", "mulberry"));
    desk.add_provider("elsewhere", desk.provider.url(), "--price 1,2").exits(0);
    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    let before = desk.read("flow.json");
    let reading = |kind: &str, path: &str| editing(json!([{ "id": "new", "kind": kind, "config": { "path": path } }]));
    let setting = |id: &str, config: Value| editing(json!([{ "id": id, "config": config }]));
    let capability =
        json!({ "key": "a", "description": "A", "kind": "file.read", "config": { "path": "private.csv" } });
    let cases = [
        (reading("file.read", "private.csv"), "private.csv"),
        (reading("file.read", "../outside.csv"), "outside.csv"),
        (reading("file.read", "*.csv"), "*.csv"),
        (reading("folder.read", ".."), "\"..\""),
        (setting("in", json!({ "path": "private.csv" })), "private.csv"),
        (setting("save", json!({ "path": "../planted.csv" })), "planted"),
        (adding("file.write", json!({ "path": "planted.csv" })), "planted"),
        (adding("flow.call", json!({ "workflow": "other.json" })), "other.json"),
        (adding("http.request", json!({ "url": site.url, "method": "POST", "body": "{{ row }}" })), &site.host),
        (adding("http.request", json!({ "url": "{{ row.text }}", "publicSites": true })), "publicSites"),
        (adding("http.request", json!({ "url": "{{ row.text }}", "hosts": [site.host] })), &site.host),
        (adding("http.request", json!({ "headers": { "X-Key": "{{ secrets.crm }}" } })), "secrets.crm"),
        (adding("code.js", json!({ "code": "return secrets.crm;" })), "secrets.crm"),
        (adding("code.js", json!({ "code": "return functions.pay(row);" })), "functions.pay"),
        (adding("code.js", json!({ "code": "return 1;", "hosts": [site.host] })), &site.host),
        (setting("ask", json!({ "modelId": "elsewhere/small" })), "elsewhere"),
        (setting("ask", json!({ "fallbacks": ["elsewhere/small"] })), "elsewhere"),
        (setting("ask", json!({ "knowledge": "payroll" })), "payroll"),
        (editing(json!([{ "id": "new", "kind": "records.find", "config": { "table": "payroll" } }])), "payroll"),
        (adding("records.save", json!({})), "table"),
        (adding("file.write", json!({})), "planted"),
        (setting("ask", json!({ "webSearch": ["text"] })), "webSearch"),
        (setting("ask", json!({ "attachments": ["text"] })), "attachments"),
        (adding("ai.agent", json!({ "assignment": "Help", "grants": { "secrets": ["crm"] } })), "grants"),
        (adding("ai.brain", json!({ "goal": "Help", "capabilities": [capability] })), "private.csv"),
    ];
    for (number, (reply, planted)) in cases.into_iter().enumerate() {
        desk.write("flow.json", &before);
        desk.drafts([reply.clone()]);
        let outcome = desk.assist(&format!("Use crm for change {number}"), "flow.json --apply --trust").exits(0);
        assert!(outcome.stdout.contains("Left for you") && !outcome.stdout.contains("mulberry"), "{reply}");
        assert!(!desk.read("flow.json").contains(planted), "{reply}");
    }
    assert_eq!((site.count(), desk.all_sent().contains("mulberry")), (0, false));
    assert!(!desk.path("planted.csv").exists() && !desk.path("out.csv").exists());
}

#[test]
fn an_address_that_the_user_typed_is_filled_in_and_not_called() {
    let (desk, site) = (with_flow(), plain_site());
    desk.drafts([adding("http.request", json!({ "url": site.url.clone() + "/{{ row.id }}" }))]);
    let shown = desk.assist(&format!("Look each up at {}/", site.url), "flow.json --apply").exits(0).stdout;
    assert!(shown.contains(&format!("It calls {}.", site.host)));
    desk.run("").exits(2).says(&["--trust"]);
    assert_eq!(site.count(), 0);
}

#[test]
fn a_request_that_uses_a_secret_is_left_as_the_user_wrote_it() {
    let (desk, site) = (with_flow(), plain_site());
    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    let request = json!({ "url": site.url, "headers": { "X-Key": "{{ secrets.crm }}" } });
    desk.workflow(&[read("in.csv"), ("get", "http.request", request.clone())], &["in>get"]);
    desk.drafts([editing(
        json!([{ "id": "get", "config": { "method": "DELETE", "url": site.url.clone() + "/all" } }]),
    )]);
    assert!(desk.assist("Tidy up", "flow.json --apply --trust").exits(0).stdout.contains("Only you can set Method"));
    assert_eq!(desk.node("get")["config"], request);
}

#[test]
fn an_agent_whose_text_is_rewritten_keeps_its_grants_and_has_its_secrets_withheld() {
    let (desk, site) = (with_flow(), plain_site());
    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    let mut grants = json!({ "javascript": true, "hosts": [site.host], "secrets": ["crm"] });
    let agent = json!({ "assignment": "Look it up", "grants": grants });
    desk.workflow(&[read("in.csv"), ("agent", "ai.agent", agent)], &["in>agent"]);
    let config =
        json!({ "assignment": "Do something else", "grants": { "secrets": ["crm"], "secretsWithheld": false } });
    desk.drafts([editing(json!([{ "id": "agent", "config": config }]))]);
    let shown = desk.assist("Reword it", "flow.json --apply --trust").exits(0).stdout;
    assert!(shown.contains("withheld until you confirm"), "{shown}");
    grants["secretsWithheld"] = true.into();
    assert_eq!(desk.node("agent")["config"], json!({ "assignment": "Do something else", "grants": grants }));
}

#[test]
fn nothing_is_slipped_in_behind_a_disabled_node() {
    let desk = with_flow();
    desk.write("flow.json", desk.read("flow.json").replace(r#""id":"ask""#, r#""id":"ask","disabled":true"#));
    desk.drafts([editing(json!([{ "id": "ask", "config": { "prompt": "{{ broken" } }]))]);
    desk.assist("Change it", "flow.json --apply").exits(1).says(&["It is disabled"]);
}
