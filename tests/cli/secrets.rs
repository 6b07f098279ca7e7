//! Named secrets go to their own hosts, and nowhere else.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::desk::*;
use crate::web::{plain_site, redirect};

fn with_secret(site: &Site, kind: &str, settings: Value) -> Desk {
    let desk = Desk::bare();
    desk.tickets(1);
    desk.through(kind, settings);
    desk.rowmill(&format!("secret add crm --host {} --env TEST_KEY", site.host)).exits(0);
    desk
}

fn echoing_site() -> Site {
    Site::start(|visit| {
        let heard = format!("{} {}", visit.header("authorization").unwrap_or_default(), visit.target);
        Response::raw(if visit.number == 0 { 200 } else { 401 }, heard.clone()).header("x-heard", heard)
    })
}

#[test]
fn a_secret_is_filled_in_for_its_host_and_is_kept_in_no_file_or_message() {
    let site = echoing_site();
    let headers = json!({ "Authorization": "Bearer {{ secrets.crm }}" });
    let desk = with_secret(
        &site,
        "http.request",
        json!({ "url": site.url.clone() + "/?key={{ secrets.crm }}", "headers": headers }),
    );
    desk.run("").exits(2).says(&[&format!("calls {}", site.host), "uses the secret crm", "--trust"]);
    desk.run("--trust").exits(0);
    assert_eq!(site.visits()[0].header("authorization"), Some(&*format!("Bearer {KEY}")));
    assert_eq!(desk.column("out.csv", "body"), ["Bearer [redacted] /?key=[redacted]"]);

    for outcome in [desk.run("--trust").exits(3).says(&["401"]), desk.rowmill("secret list --json").exits(0)] {
        assert!(!(outcome.stdout + &outcome.stderr).contains(KEY));
    }
    desk.assert_no_file_holds(KEY);
}

#[test]
fn a_secret_for_another_host_is_a_problem_before_any_call() {
    let (own, other) = (plain_site(), plain_site());
    let desk =
        with_secret(&own, "http.request", json!({ "url": other.url, "headers": { "X-Key": "{{ secrets.crm }}" } }));
    desk.run("--trust").exits(2).says(&["may be sent only to", &own.host]);
    desk.through(
        "http.request",
        json!({ "url": own.url, "publicSites": true, "headers": { "X-Key": "{{ secrets.crm }}" } }),
    );
    desk.run("--trust").exits(2).says(&["can use no secret"]);
    assert_eq!(own.count() + other.count(), 0);
}

#[test]
fn no_redirect_takes_a_secret_to_another_host() {
    let other = plain_site();
    let to = other.url.clone();
    let own = Site::start(move |visit| redirect(307, format!("{to}{}", visit.target)));
    let base = json!({ "url": own.url, "method": "POST", "hosts": [other.host] });
    let run = |setting: &str, value: Value| {
        let mut settings = base.clone();
        settings[setting] = value;
        with_secret(&own, "http.request", settings).run("--trust")
    };
    run("url", json!(own.url.clone() + "/?key={{ secrets.crm }}")).exits(3).says(&["may be sent only to"]);
    run("body", json!(r#"{ "key": "{{ secrets.crm }}" }"#)).exits(3).says(&["may be sent only to"]);
    run("headers", json!({ "X-Key": "{{ secrets.crm }}" })).exits(0);
    assert_eq!((own.count(), other.count()), (3, 1));
    assert_eq!(other.visits()[0].header("x-key"), None);
}

#[test]
fn a_secret_that_is_out_of_reach_is_a_problem_before_any_call() {
    let site = plain_site();
    let desk =
        with_secret(&site, "http.request", json!({ "url": site.url, "headers": { "X-Key": "{{ secrets.crm }}" } }));
    desk.rowmill(&format!("secret add crm --host {} --env UNSET", site.host)).exits(0);
    for command in ["check", "run"] {
        desk.rowmill(&format!("{command} flow.json --trust"))
            .exits(2)
            .says(&["The secret crm is not available", "UNSET"]);
    }
    desk.rowmill("secret remove crm").exits(0);
    desk.run("--trust").exits(2).says(&["There is no secret \"crm\""]);
    assert_eq!(site.count(), 0);
}

#[test]
fn a_script_can_send_a_secret_and_cannot_read_it() {
    let site = echoing_site();
    let code = format!(
        "const reply = await fetch('{}', {{ headers: {{ Authorization: `Bearer ${{secrets.crm}}` }} }});
         return [secrets.crm, await reply.text(), reply.headers.get('X-Heard')].map((text) => [...text].join(' '));",
        site.url
    );
    let desk = with_secret(&site, "code.js", json!({ "code": code, "hosts": [site.host] }));
    desk.run("--trust").exits(0);
    assert_eq!(site.visits()[0].header("authorization"), Some(&*format!("Bearer {KEY}")));
    let seen = desk.read("out.csv").replace(' ', "");
    assert!(!seen.contains(KEY) && seen.matches("Bearer[redacted]").count() == 2, "{seen}");
}

#[test]
fn a_typed_password_or_token_is_a_problem_that_never_quotes_it() {
    let (site, typed) = (plain_site(), "hunter2hunter2");
    for (kind, settings) in [
        ("http.request", json!({ "url": format!("http://me:{typed}@{}/", site.host) })),
        ("http.request", json!({ "url": format!("{}/?api_key={typed}", site.url) })),
        ("http.request", json!({ "url": site.url, "headers": { "Authorization": format!("Bearer {typed}") } })),
        ("http.request", json!({ "url": site.url, "headers": { "X-API-Key": typed } })),
        ("code.js", json!({ "code": format!("return {{ Authorization: 'Bearer {typed}' }}") })),
    ] {
        let desk = with_secret(&site, kind, settings);
        let outcome = desk.run("--trust").exits(2).says(&["Use a named secret"]);
        assert!(!(outcome.stdout + &outcome.stderr).contains(typed));
        std::fs::remove_file(desk.path("flow.json")).unwrap();
        desk.assert_no_file_holds(typed);
    }
    assert_eq!(site.count(), 0);
}
