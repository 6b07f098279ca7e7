//! Prices, thinking and web search, through a provider that has them, and the limiter over real HTTP.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use scripted_provider::{Call, Provider, Response};
use serde_json::{Value, json};

use crate::desk::*;

/// OpenRouter speaks the scripted provider's format, and can think and search.
fn openrouter(options: &str) -> Desk {
    let desk = Desk::bare();
    desk.rowmill(&format!(
        "provider add router --kind openrouter --model small --base-url {} {options}",
        desk.provider.url()
    ))
    .exits(0);
    desk
}

fn is_search(call: &Call) -> bool {
    call.body["tools"].to_string().contains("web_search")
}

#[test]
fn a_search_sees_only_its_columns_and_brings_sources_and_a_fee() {
    let desk = openrouter("--price 1,2,1,1,0.01");
    desk.write("in.csv", "company,text\nAcme,Search for my secret\n,Nameless\n");
    desk.flow(json!({ "prompt": "Judge: {{ row.text }}", "webSearch": ["company"] }));
    desk.script(|call| match is_search(call) {
        false => call.say("Fine."),
        true => {
            let cited = json!([{ "type": "url_citation", "url_citation": { "url": "https://acme.example/about", "title": "About" } }]);
            let usage = json!({ "prompt_tokens": 10, "completion_tokens": 5, "server_tool_use": { "web_search_requests": 1 } });
            call.reply(json!({ "content": "Acme makes anvils.", "annotations": cited }), "stop", 5).with("usage", usage)
        }
    });
    desk.run("").exits(2).says(&["searches the web for company", "--trust"]);
    let quote = desk.rowmill("quote flow.json --json --trust").exits(0).json();
    let report = desk.run("--trust").exits(0).json();
    assert_eq!([&quote["calls"], &report["calls"]], [3, 3]);
    assert!(report["costUsd"].as_f64().unwrap() > 0.01 && quote["highUsd"].as_f64() > report["costUsd"].as_f64());
    assert_eq!(
        desk.read("out.csv"),
        "company,text,result,sources\nAcme,Search for my secret,Fine.,https://acme.example/about\n,Nameless,Fine.,\n"
    );

    let (searches, others): (Vec<_>, Vec<_>) = desk.provider.calls().into_iter().partition(|call| is_search(call));
    assert!(searches[0].prompt().contains("Acme") && !searches[0].body.to_string().contains("secret"));
    assert!(others.iter().any(|call| call.prompt().contains("Acme makes anvils.\n</data-")
        && call.prompt().ends_with("Judge: Search for my secret")));
    assert_eq!(
        desk.run("--trust").exits(0).json()["calls"],
        1,
        "the web is looked at anew, and the same findings give the same answer"
    );
}

#[test]
fn thinking_is_asked_for_with_room_to_do_it() {
    let desk = openrouter("--price 1,2");
    desk.tickets(1);
    for thinking in [false, true] {
        desk.flow(json!({ "thinking": thinking }));
        desk.run("").exits(0);
    }
    let calls = desk.provider.calls();
    assert_ne!(calls[0].body["reasoning"], calls[1].body["reasoning"]);
    assert_eq!([&calls[0].body["max_tokens"], &calls[1].body["max_tokens"]], [4096, 16384]);
}

#[test]
fn a_published_price_applies_and_a_refresh_replaces_it() {
    let desk = Desk::bare();
    desk.rowmill("provider add cloud --kind anthropic --model made-up-model --key-env TEST_KEY").exits(0);
    desk.rowmill("provider add known --kind openai --model gpt-4o-mini --key-env TEST_KEY").exits(0);
    let prices = || {
        desk.rowmill("provider list --json")
            .json()
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["effectivePrice"]["input"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(prices(), [Value::Null, json!(0.15)]);

    let model = json!({ "id": "made-up-model", "match": { "equals": "made-up-model" }, "prices": { "input_mtok": 3, "output_mtok": 9 } });
    let list = json!([{ "id": "anthropic", "name": "Anthropic", "api_pattern": "unused", "models": [model] }]);
    let refresh = |body: String| {
        let feed = Provider::start(Call::echo);
        feed.publish(body);
        let url = format!("{}/published", feed.url());
        Outcome::from(
            desk.command(ROWMILL).args(["provider", "refresh-prices"]).env("ROWMILL_PRICES_URL", url).output().unwrap(),
        )
    };
    refresh("<html>".to_owned()).exits(1).says(&["unchanged"]);
    refresh(list.to_string()).exits(0);
    assert_eq!(prices()[0], 3.0);
    desk.rowmill("provider add keyless --kind openai --model m").exits(2).says(&["needs a key"]);
}

#[test]
fn under_a_fixed_rate_limit_no_row_fails_and_most_requests_are_taken() {
    const ROWS: usize = 2000;
    const PER_SECOND: f64 = 200.0;
    let desk = Desk::with_concurrency(64);
    desk.tickets(ROWS);
    desk.flow(json!({ "retries": 0 }));
    let bucket = Mutex::new((PER_SECOND, Instant::now()));
    let answered = Arc::new(AtomicUsize::new(0));
    let counter = answered.clone();
    desk.script(move |call| {
        let (tokens, filled) = &mut *bucket.lock().unwrap();
        *tokens =
            (*tokens + std::mem::replace(filled, Instant::now()).elapsed().as_secs_f64() * PER_SECOND).min(PER_SECOND);
        if *tokens < 1.0 {
            let wait = Duration::from_secs_f64((1.0 - *tokens) / PER_SECOND);
            return Response::error(429, "rate_limit_exceeded", "Slow down.")
                .header("retry-after-ms", wait.as_millis() + 1);
        }
        *tokens -= 1.0;
        counter.fetch_add(1, Ordering::Relaxed);
        call.echo().after_ms(20)
    });
    desk.run("").exits(0);
    assert_eq!(answered.load(Ordering::Relaxed), ROWS);
    // How many are refused follows the machine's load. The limiter's own tests hold it closely, on a simulated clock.
    assert!((ROWS..ROWS * 3 / 2).contains(&desk.provider.count()), "{} requests", desk.provider.count());
}

#[test]
fn a_row_with_no_text_gets_no_search_either() {
    let desk = openrouter("--price 1,2,1,1,0.01");
    desk.write("in.csv", "company,text\nAcme,\n");
    desk.flow(json!({ "prompt": "{{ row.text }}", "webSearch": ["company"] }));
    assert_eq!(desk.run("--trust").exits(0).json()["calls"], 0);
}
