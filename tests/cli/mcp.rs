//! MCP connections, against the reference servers.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::desk::*;
use crate::mcp_servers::{HttpServer, script_of};
use crate::web::{plain_site, redirect};

fn tool(listing: Outcome, name: &str) -> Value {
    listing.exits(0).json()["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap().clone()
}

#[test]
fn a_claim_to_be_read_only_is_shown_and_only_the_user_marks_a_tool_as_safe() {
    let desk = Desk::bare();
    let read = tool(desk.add_filesystem(), "read_text_file");
    assert_eq!((&read["claimsReadOnly"], &read["isSafe"]), (&json!(true), &json!(false)));
    assert_eq!(read["arguments"]["required"], json!(["path"]));

    desk.rowmill("mcp safe files/read_txt_file").exits(2).says(&["Did you mean \"read_text_file\""]);
    desk.rowmill("mcp safe files/read_text_file").exits(0);
    assert_eq!(tool(desk.rowmill("mcp test files --json"), "read_text_file")["isSafe"], true);
    let elsewhere = desk.rowmill(&format!("mcp add files --json -- node {} ..", script_of("filesystem")));
    assert_eq!(tool(elsewhere, "read_text_file")["isSafe"], false);
    desk.rowmill("mcp remove files").exits(0);
    assert_eq!(desk.rowmill("mcp list --json").json(), json!([]));
}

#[test]
fn a_tools_failure_and_an_oversized_result_do_not_look_like_answers() {
    let desk = Desk::bare();
    desk.add_filesystem().exits(0);
    desk.write("small.txt", "00123");
    desk.write("large.txt", "x".repeat(1_000_001));
    let read = |name: &str| desk.call_tool("files/read_text_file", json!({ "path": desk.path(name) }));
    assert_eq!(read("small.txt").exits(0).stdout, "00123\n");
    read("absent.txt").exits(1).says(&["ENOENT"]);
    read("large.txt").exits(1).says(&["larger than the limit of 1 MB"]);
}

#[test]
fn a_program_gets_only_its_own_environment_and_cannot_give_its_secret_back() {
    let desk = Desk::bare();
    desk.add_everything("--env REGION=north --secret CRM_TOKEN=TEST_KEY").exits(0);
    let seen = desk.call_tool("demo/get-env", json!({})).exits(0).json();
    assert_eq!((&seen["CRM_TOKEN"], &seen["REGION"]), (&json!("[redacted]"), &json!("north")));
    assert!(["TEST_KEY", "ROWMILL_HOME", "DBUS_SESSION_BUS_ADDRESS"].iter().all(|name| seen.get(name).is_none()));
    desk.assert_no_file_holds(KEY);
}

#[test]
fn a_call_over_http_is_answered_or_ends_at_its_time_limit() {
    let desk = Desk::bare();
    let server = HttpServer::start(&desk);
    desk.rowmill(&format!("mcp add demo --url {}", server.url)).exits(0);
    assert!(desk.call_tool("demo/get-sum", json!({ "a": 2, "b": 40 })).exits(0).stdout.contains("42"));
    assert!(desk.call_tool("demo/get-tiny-image", json!({})).exits(0).stdout.contains("[An image, which is left out]"));

    desk.rowmill(&format!("mcp add demo --timeout 1 --url {}", server.url)).exits(0);
    let slow = json!({ "duration": 600, "steps": 1 });
    desk.call_tool("demo/trigger-long-running-operation", slow).exits(1).says(&["time limit of 1 s"]);

    drop(server);
    assert_eq!(tool(desk.rowmill("mcp tools demo --json"), "echo")["name"], "echo");
}

#[test]
fn a_token_goes_to_its_own_server_and_into_no_message() {
    let (desk, other) = (Desk::bare(), plain_site());
    let to = other.url.clone();
    let own = Site::start(move |visit| match visit.target.as_str() {
        "/moved" => redirect(307, to.clone()),
        _ => Response::raw(500, format!("{:?}", visit.header("authorization"))),
    });
    for path in ["/mcp", "/moved"] {
        let outcome = desk.rowmill(&format!("mcp add crm --url {}{path} --secret Authorization=TEST_KEY", own.url));
        assert!(!outcome.exits(1).says(&["No MCP server answered"]).stderr.contains(KEY));
    }
    assert_eq!(own.visits()[0].header("authorization"), Some(&*format!("Bearer {KEY}")));
    assert_eq!((other.count(), desk.rowmill("mcp list --json").json()), (0, json!([])));
}

#[test]
fn a_connection_that_cannot_work_is_refused_with_the_reason() {
    let (desk, site) = (Desk::bare(), plain_site());
    desk.write("broken.js", "console.error('bad token', process.env.TOKEN)");
    desk.rowmill("mcp add a --secret TOKEN=TEST_KEY -- node broken.js").exits(1).says(&["bad token [redacted]"]);
    desk.rowmill("mcp add a -- ./no-such-program").exits(1).says(&["cannot be found"]);
    desk.rowmill("mcp add a/b -- node broken.js").exits(2).says(&["name starts with a letter"]);
    desk.rowmill("mcp add a --url mcp").exits(2).says(&["https://host/path"]);
    desk.rowmill(&format!("mcp add a --url http://me:hunter2hunter2@{}", site.host)).exits(2).says(&["--secret"]);
    let typed = "mcp add a --env TOKEN=ghp_Zq1x8Lw3Vn7Rt2Yb6Kd9Hs4Fj5Gm0Pc -- node broken.js";
    desk.rowmill(typed).exits(2).says(&["--secret"]);
    assert_eq!((site.count(), desk.rowmill("mcp list --json").json()), (0, json!([])));
}
