//! Which web calls are made again, and which never are.

use scripted_provider::{Response, Site};
use serde_json::json;
use tokio::sync::watch;

use crate::desk::*;
use crate::web::{plain_site, redirect};

fn bodies(site: &Site) -> Vec<String> {
    site.visits().into_iter().map(|visit| visit.body).collect()
}

fn posting(site: &Site, texts: &[&str], once_per: Option<&str>) -> Desk {
    let body = "{{ row.text }}";
    let settings = json!({ "url": site.url, "method": "POST", "body": body, "bodyFormat": "text", "concurrency": 1, "oncePer": once_per });
    Desk::requesting(texts, settings)
}

#[test]
fn a_get_is_made_anew_in_each_run_unless_it_may_be_reused() {
    let site = plain_site();
    let desk = Desk::requesting(&["a", "a"], json!({ "url": site.url }));
    let calls_after = |options| (desk.run(options).exits(0), site.count()).1;
    assert_eq!([calls_after("--trust"), calls_after("--trust")], [2, 4]);

    desk.through("http.request", json!({ "url": site.url, "reuseDays": 2 }));
    assert_eq!([calls_after("--trust"), calls_after("--trust --fresh")], [4, 5]);
    desk.database().execute("UPDATE effects SET at = at - 3 * 86400000", []).unwrap();
    assert_eq!(calls_after("--trust"), 6);
}

#[test]
fn a_call_is_made_once_per_key_across_rows_and_runs() {
    let site = plain_site();
    let desk = posting(&site, &["a", "b", "a"], Some("{{ row.text }}"));
    desk.run("--trust").exits(0);
    desk.texts(["c", "b", "a"]);
    desk.run("--trust --fresh").exits(0);
    assert_eq!(bodies(&site), ["a", "b", "c"]);
}

#[test]
fn a_test_only_says_what_it_would_post_unless_it_is_for_real() {
    let site = plain_site();
    let desk = posting(&site, &["hello"], None);
    desk.run("--trust --test").exits(0).says(&[&format!("Would send POST {} with hello", site.url)]);
    assert_eq!(site.count(), 0);
    desk.run("--trust --test --for-real").exits(0);
    assert_eq!(site.count(), 1);
}

#[test]
fn resuming_retries_a_refused_call_and_neither_a_finished_nor_a_doubtful_one() {
    let site = Site::start(|visit| Response::raw(*[200, 400, 500].get(visit.number).unwrap_or(&200), ""));
    let desk = posting(&site, &["done", "refused", "doubtful"], None);
    let run = desk.run("--trust").exits(3).run_id();
    desk.rowmill(&format!("resume {run}")).exits(3).says(&["Outcome unknown", "500"]);
    assert_eq!(bodies(&site), ["done", "refused", "doubtful", "refused"]);
}

#[test]
fn a_call_in_flight_at_a_crash_is_not_sent_again_until_the_user_says_so() {
    let (_shut, gate) = watch::channel(false);
    let site = Site::start(move |visit| match visit.number {
        1 => Response::raw(200, "").when_open(&gate),
        _ => Response::raw(200, ""),
    });
    let desk = posting(&site, &["a", "b", "c"], Some("{{ row.text }}"));
    let mut run = desk.spawn("run flow.json --trust");
    wait_until(|| site.count() == 2);
    run.kill().and_then(|()| run.wait()).unwrap();

    desk.rowmill("resume 1").exits(3).says(&["Outcome unknown", "--resend"]);
    desk.run("--trust").exits(3).says(&["Outcome unknown", "resume run 1"]);
    assert_eq!(bodies(&site), ["a", "b", "c"]);
    desk.rowmill("resume 1 --resend").exits(0);
    assert_eq!(bodies(&site), ["a", "b", "c", "b"]);
}

#[test]
fn a_resumed_script_repeats_no_post_even_where_its_content_has_changed() {
    for (body, exit) in [("'same'", 0), ("String(Math.random())", 3)] {
        let site = Site::start(|visit| Response::raw(if visit.number == 1 { 404 } else { 200 }, ""));
        let code = format!(
            "await fetch('{0}', {{ method: 'POST', body: {body} }});\nif (!(await fetch('{0}')).ok) throw 'Not yet';\nreturn 1",
            site.url
        );
        let desk = Desk::bare();
        desk.tickets(1);
        desk.through("code.js", json!({ "code": code, "hosts": [site.host] }));
        desk.run("--trust").exits(3).says(&["Not yet"]);
        desk.rowmill("resume 1").exits(exit);
        assert_eq!(site.visits().iter().filter(|visit| visit.method == "POST").count(), 1);
    }
}

#[test]
fn a_post_follows_a_move_and_is_not_repeated_when_the_page_after_it_fails() {
    let site = Site::start(|visit| match visit.target.as_str() {
        "/" => redirect(301, "/moved"),
        "/moved" => redirect(303, "/receipt"),
        _ => Response::raw(429, "").header("retry-after", 0),
    });
    let desk = posting(&site, &["a"], None);
    desk.run("--trust").exits(3).says(&["Outcome unknown"]);
    desk.rowmill("resume 1").exits(3);
    assert_eq!(bodies(&site), ["a", "a", ""]);
}

#[test]
fn a_run_on_the_first_rows_leaves_the_rest_not_run_whatever_an_earlier_run_got() {
    let site = plain_site();
    let desk = posting(&site, &["a", "b"], None);
    desk.run("--trust").exits(0);
    assert_eq!(desk.run("--trust --run-on 1").exits(3).json()["nodes"]["it"]["notRun"], 1);
    assert_eq!(bodies(&site), ["a", "b", "a"]);
}
