//! Web requests: what is sent, and what comes back.

use scripted_provider::{Response, Site};
use serde_json::{Value, json};

use crate::desk::*;

impl Desk {
    /// Writes a workflow from `in.csv` through one node, `it`, to `out.csv`.
    pub fn through(&self, kind: &str, settings: Value) {
        self.workflow(&[read("in.csv"), ("it", kind, settings), save("out.csv")], &["in>it", "it>save"]);
    }

    pub fn requesting(texts: &[&str], settings: Value) -> Desk {
        let desk = Desk::bare();
        desk.texts(texts);
        desk.through("http.request", settings);
        desk
    }
}

pub fn plain_site() -> Site {
    Site::start(|_| Response::json(json!({ "ok": true })))
}

pub fn redirect(status: u16, to: impl ToString) -> Response {
    Response::raw(status, "").header("location", to)
}

#[test]
fn a_cell_stays_a_value_in_a_path_a_query_a_header_and_a_json_body() {
    let (site, text) = (plain_site(), r#"a/../b?c=d&e#f", "admin": true, "g": "\ {{ secrets.crm }}"#);
    let body = r#"{ "quoted": "<{{ row.text }}>", "bare": {{ row.text }}, "id": {{ row.id }}, "row": {{ row }} }"#;
    let url = format!("{}/{{{{ row.text }}}}?q={{{{ row.text }}}}", site.url);
    let settings = json!({ "url": url, "method": "POST", "headers": { "X-Note": "{{ row.text }}" }, "body": body });
    Desk::requesting(&[text], settings).run("--trust").exits(0);

    let visit = &site.visits()[0];
    let (path, query) = visit.target[1..].split_once("?q=").unwrap();
    assert!(path == query && path.starts_with("a%2F..%2Fb%3Fc%3Dd%26e%23f"), "{}", visit.target);
    assert_eq!((visit.header("x-note"), visit.header("content-type")), (Some(text), Some("application/json")));
    let expected = json!({ "quoted": format!("<{text}>"), "bare": text, "id": 0, "row": { "id": "0", "text": text } });
    assert_eq!(serde_json::from_str::<Value>(&visit.body).unwrap(), expected);
}

#[test]
fn a_cell_that_would_change_the_path_or_split_a_header_fails_its_row_unsent() {
    let site = plain_site();
    let settings =
        json!({ "url": site.url.clone() + "/users/{{ row.text }}", "headers": { "X-Note": "{{ row.text }}" } });
    let report = Desk::requesting(&["..", "", "a\r\nX-Admin: 1", "fine"], settings).run("--trust").exits(3).json();
    assert_eq!((&report["nodes"]["it"]["failed"], site.count()), (&json!(3), 1));
}

#[test]
fn a_site_that_fails_fails_only_its_own_row() {
    let site = Site::start(|visit| match visit.target.as_str() {
        "/gone" => Response::raw(404, "No such company"),
        "/large" => Response::raw(200, "x".repeat(1_000_001)),
        "/loop" => redirect(302, "/loop"),
        "/moved" => redirect(301, "/here"),
        _ => Response::raw(200, r#"{"id":1234567890123456789,"price":1.00}"#),
    });
    let settings = json!({ "url": site.url.clone() + "/{{ row.text }}", "maxMegabytes": 1 });
    let desk = Desk::requesting(&["gone", "large", "loop", "moved"], settings);
    desk.run("--trust").exits(3);
    let rows = desk.rows("out.csv");
    for (row, cause) in rows.iter().zip(["404 Not Found: No such company", "limit of 1 MB", "more than 10 times"]) {
        assert!(row["_status"].contains(cause) && row["body"].is_empty(), "{row:?}");
    }
    assert_eq!(rows[3]["finalUrl"], site.url.clone() + "/here");
    assert_eq!(rows[3]["body"], r#"{"id":1234567890123456789,"price":1.00}"#);
}

#[test]
fn a_site_that_never_answers_fails_its_row_at_the_time_limit() {
    let (_shut, gate) = tokio::sync::watch::channel(false);
    let site = Site::start(move |_| Response::raw(200, "").when_open(&gate));
    Desk::requesting(&["a"], json!({ "url": site.url, "timeoutMs": 200 })).run("--trust").exits(3).says(&["0.2 s"]);
}

#[test]
fn a_page_gives_its_readable_text() {
    let page =
        "<html><head><style>p{}</style><script>track()</script></head><body><p>Fish &amp; chips</p></body></html>";
    let site = Site::start(move |_| Response::raw(200, page).header("content-type", "text/html"));
    let desk = Desk::requesting(&["a"], json!({ "url": site.url, "response": "text" }));
    desk.run("--trust").exits(0);
    assert_eq!(desk.column("out.csv", "it_text"), ["Fish & chips"]);
}

#[test]
fn pages_are_joined_by_link_by_cursor_and_by_number() {
    let site = Site::start(|visit| match visit.target.as_str() {
        "/" => Response::json(json!({ "items": [1, 2], "meta": { "next": "b" } }))
            .header("link", r#"</?page=2>; rel="next""#),
        "/?page=2" | "/?cursor=b" => Response::json(json!({ "items": [3], "meta": { "next": null } })),
        _ => Response::json(json!({ "items": [] })),
    });
    let desk = Desk::bare();
    let list = |paging: &str, field: Option<&str>, most: u32| {
        let settings =
            json!({ "url": site.url, "pick": "items", "paging": paging, "nextField": field, "maxPages": most });
        desk.workflow(&[("it", "http.request", settings), save("out.json")], &["it>save"]);
        desk.run("--trust")
    };
    for (paging, field) in [("link", None), ("cursor", Some("meta.next")), ("number", None)] {
        list(paging, field, 5).exits(0);
        assert_eq!(desk.json_rows("out.json")[0]["body"], json!([1, 2, 3]), "{paging}");
    }
    list("link", None, 1).exits(3).says(&["more pages than the limit of 1"]);
}

#[test]
fn a_busy_site_is_asked_again() {
    let site =
        Site::start(|visit| Response::raw(if visit.number < 2 { 429 } else { 200 }, "1").header("retry-after", 0));
    Desk::requesting(&["a"], json!({ "url": site.url, "method": "POST" })).run("--trust").exits(0);
    assert_eq!(site.count(), 3);
}

#[test]
fn the_rate_limit_holds_calls_back_and_stop_ends_the_wait() {
    let site = plain_site();
    let script =
        json!({ "code": format!("return (await fetch('{}')).status", site.url), "hosts": [site.host], "perMinute": 1 });
    for (calls, kind, settings) in
        [(1, "http.request", json!({ "url": site.url, "perMinute": 1 })), (2, "code.js", script)]
    {
        let desk = Desk::bare();
        desk.tickets(3);
        desk.through(kind, settings);
        let mut run = desk.spawn("run flow.json --json --trust");
        wait_until(|| site.count() == calls);
        desk.interrupt(&mut run);
        Outcome::from(run.wait_with_output().unwrap()).exits(4);
        assert_eq!(site.count(), calls);
    }
}

#[test]
fn a_host_from_the_data_needs_a_grant_and_public_sites_leave_out_this_computer() {
    let site = plain_site();
    let addresses = [site.url.as_str(), &site.url.replace("127.0.0.1", "localhost")];
    let desk = Desk::requesting(&addresses, json!({ "url": "{{ row.text }}" }));
    desk.run("--trust").exits(2).says(&["The host comes from your data"]);
    desk.through("http.request", json!({ "url": "{{ row.text }}", "publicSites": true }));
    desk.run("").exits(2).says(&["calls any public site", "--trust"]);
    desk.run("--trust").exits(3);
    assert!(desk.column("out.csv", "_status").iter().all(|status| status.contains("private address")));
    assert_eq!(site.count(), 0);

    desk.through("http.request", json!({ "url": "{{ row.text }}", "hosts": [site.host] }));
    desk.run("--trust").exits(3).says(&["localhost", "not among the node's allowed hosts"]);
    assert_eq!(site.count(), 1);
}

#[test]
fn a_redirect_is_held_to_the_grant_too() {
    let inner = plain_site();
    let by_name = inner.url.replace("127.0.0.1", "localhost");
    let outer = Site::start(move |_| redirect(302, &by_name));
    for (public_sites, cause) in [(false, "allowed hosts"), (true, "private address")] {
        let desk = Desk::requesting(&["a"], json!({ "url": outer.url, "publicSites": public_sites }));
        desk.run("--trust").exits(3).says(&["After a redirect", cause]);
    }
    assert_eq!((outer.count(), inner.count()), (2, 0));
}

#[test]
fn a_quote_sends_nothing_and_counts_the_ai_calls_that_wait_for_responses() {
    let (site, desk) = (plain_site(), Desk::new());
    desk.tickets(3);
    let get = ("get", "http.request", json!({ "url": site.url.clone() + "/{{ row.id }}" }));
    let code = ("code", "code.js", json!({ "code": "return row.body.ok" }));
    let ask = prompt("ask", json!({ "prompt": "{{ row.result }}" }));
    desk.workflow(&[read("in.csv"), get, code, ask], &["in>get", "get>code", "code>ask"]);
    assert_eq!(desk.rowmill("quote flow.json --json --trust").exits(0).json()["calls"], 3);
    assert_eq!(site.count(), 0);
}

#[test]
fn a_cell_stays_a_value_in_a_form_and_in_whatever_the_content_type_names() {
    let site = plain_site();
    let typed = |media_type: &str| json!({ "Content-Type": media_type });
    let form = "note={{ row.text }}\nfrom=Zoë B&id={{ row.id }}";
    let sent_form = "note=a%26b%3D%22%0A&from=Zo%C3%AB%20B&id=0";
    for (format, headers, body, sent) in [
        ("form", json!({}), form, sent_form),
        ("json", typed("application/x-www-form-urlencoded"), form, sent_form),
        ("text", typed("application/json"), r#"["{{ row.text }}"]"#, r#"["a&b=\"\n"]"#),
        ("text", typed("application/json"), "{{ row.text }}", "a&b=\"\n"),
        ("json", json!({}), "", ""),
    ] {
        let settings =
            json!({ "url": site.url, "method": "POST", "bodyFormat": format, "headers": headers, "body": body });
        Desk::requesting(&["a&b=\"\n"], settings).run("--trust").exits(0);
        let visit = site.visits().pop().unwrap();
        assert_eq!((&*visit.body, visit.header("content-length")), (sent, Some(&*sent.len().to_string())));
    }
}

#[test]
fn a_page_is_decoded_by_its_header_or_its_own_word_or_else_by_a_guess() {
    let site = Site::start(|visit| {
        let (media_type, top) = match visit.target.as_str() {
            "/header" => ("text/html; charset=ISO-8859-1", ""),
            "/meta" => ("text/html", "<meta charset='windows-1252'>"),
            _ => ("text/html", ""),
        };
        Response::raw(200, [top.as_bytes(), b"<p>H\xe9l\xe8ne \xe0 Besan\xe7on"].concat())
            .header("content-type", media_type)
    });
    let settings = json!({ "url": site.url.clone() + "/{{ row.text }}", "response": "text" });
    let desk = Desk::requesting(&["header", "meta", "unsaid"], settings);
    desk.run("--trust").exits(0);
    assert_eq!(desk.column("out.csv", "it_text"), ["Hélène à Besançon"; 3]);
}

#[test]
fn a_response_of_any_depth_can_be_used_in_a_formula() {
    let site = Site::start(|_| Response::raw(200, "[".repeat(20_000) + &"]".repeat(20_000)));
    let desk = Desk::bare();
    let nodes = [
        ("get", "http.request", json!({ "url": site.url })),
        ("it", "table.columns", json!({ "set": { "n": "row.body | length" }, "drop": ["body"] })),
    ];
    desk.workflow(&nodes, &["get>it"]);
    assert_eq!(rows_of(&desk.rowmill("run flow.json --trust").exits(0).stdout)[0]["n"], "1");
}
