//! Errors of which there is no recording. Every body here is made up, after the providers' documentation.

use std::time::Duration;

use rowmill_llm::FaultKind::*;
use rowmill_llm::ProviderKind::{self, *};
use rowmill_llm::Secret;
use serde_json::{Value, json};

use crate::server::{KEY, Response, Server, outcome};

fn error(status: u16, error: Value) -> Response {
    Response::new(status, json!({ "error": error }))
}

#[tokio::test]
async fn an_error_is_sorted_by_what_can_be_done_about_it() {
    let daily =
        json!([{ "violations": [{ "quotaId": "GenerateRequestsPerDayPerProjectPerModel" }] }, { "retryDelay": "9s" }]);
    for (kind, response, expected) in [
        (Openai, error(429, json!({ "code": "insufficient_quota" })), OutOfCredit),
        (Openai, error(429, json!({ "code": "project_spend_limit_exceeded" })), OutOfCredit),
        (Openai, Response::error(429, "Rate limit reached on requests per day (RPD)"), OutOfCredit),
        (Openai, Response::error(429, "Rate limit reached on tokens per min (TPM)"), RateLimited),
        (Openai, Response::error(429, "Request too large for model on tokens per min (TPM)"), Rejected),
        (Openai, error(200, json!({ "code": "server_error" })), Unavailable),
        (Azure, error(400, json!({ "code": "content_filter" })), Rejected),
        (Azure, Response::error(429, "Later").with("retry-after", "86400"), OutOfCredit),
        (Anthropic, Response::error(400, "Your credit balance is too low"), OutOfCredit),
        (Anthropic, error(429, json!({ "details": { "error_code": "enforced_spend_limit_reached" } })), OutOfCredit),
        (Anthropic, error(529, json!({ "type": "overloaded_error" })), Unavailable),
        (Anthropic, Response::error(500, "No").with("x-should-retry", "false"), Rejected),
        (Anthropic, Response::error(400, "Again").with("x-should-retry", "true"), Unavailable),
        (Gemini, error(429, json!({ "details": daily })), OutOfCredit),
        (Gemini, error(200, json!({ "code": 503 })), Unavailable),
        (Openrouter, Response::error(402, "Insufficient credits"), OutOfCredit),
        (Openrouter, Response::error(402, "In flight").with("retry-after", "2"), RateLimited),
        (Openrouter, Response::error(403, "Your input was flagged"), Rejected),
        (Openrouter, Response::error(400, "a/b is not a valid model ID"), UnknownModel),
        (Openrouter, error(200, json!({ "code": 429 })), RateLimited),
        (Ollama, error(404, json!("model 'x' not found")), UnknownModel),
        (OpenaiCompatible, Response::new(502, "<html>Bad gateway</html>"), Unavailable),
    ] {
        let body = response.body.clone();
        assert_eq!(outcome(kind, response).await.unwrap_err().kind, expected, "{body}");
    }
}

#[tokio::test]
async fn a_body_in_another_format_is_never_an_empty_answer() {
    for &kind in ProviderKind::ALL {
        for body in ["", "{}", "[]", "null", "<html>Sign in to the network</html>"] {
            assert_eq!(outcome(kind, Response::new(200, body)).await.unwrap_err().kind, Lost, "{kind:?}: {body}");
        }
    }
}

#[tokio::test]
async fn a_wait_is_read_in_every_form() {
    for (name, value, millis) in [
        ("retry-after", "30", Some(30_000)),
        ("retry-after", "0.5", Some(500)),
        ("retry-after-ms", "250", Some(250)),
        ("retry-after", "Wed, 21 Oct 2015 07:28:45 GMT", Some(45_000)),
        ("retry-after", "Wed, 21 Oct 2015 07:00:00 GMT", Some(0)),
        ("retry-after", "-3", None),
        ("retry-after", "soon", None),
    ] {
        let response =
            Response::error(429, "Slow down").with("date", "Wed, 21 Oct 2015 07:28:00 GMT").with(name, value);
        assert_eq!(
            outcome(Openai, response).await.unwrap_err().retry_after,
            millis.map(Duration::from_millis),
            "{value}"
        );
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([Response::ok(Anthropic)]).await;
    let fault = outcome(Anthropic, Response::new(307, "").with("location", &elsewhere.url)).await.unwrap_err();
    assert!(fault.message.contains("redirects"));
    assert!(elsewhere.received().is_empty());
}

#[tokio::test]
async fn an_echoed_key_is_in_no_reply_or_fault() {
    for echo in [KEY.to_owned(), KEY.replace('/', "\\/"), KEY.replace('+', "\\u002B")] {
        for &kind in ProviderKind::ALL {
            let reply = Response::new(200, Response::ok(kind).body.replace("\"ok\"", &format!("\"{echo}\"")));
            let fault = Response::new(401, format!(r#"{{"error":{{"message":"Bad key {echo} or sk-ma****6789"}}}}"#));
            for response in [reply, fault] {
                let shown = format!("{:?}", outcome(kind, response).await);
                assert!(shown.contains("[redacted]") && !shown.contains("6789"), "{shown}");
            }
        }
    }
}

#[test]
fn a_key_is_scrubbed_under_any_escaping_and_the_json_stays_sound() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let key: String = (0..12).map(|_| char::from(*random.choice(b"abu05c-/+\"").unwrap())).collect();
        let (layers, mut json) = (random.usize(1..4), format!("é \\ {key} \n"));
        for _ in 0..layers {
            let escape = |letter: char| match letter {
                // No encoder escapes the letters of an escape that it finds in its input.
                _ if json.contains("\\u") && letter.is_ascii_alphanumeric() => letter.to_string(),
                _ if random.u8(..4) == 0 || letter == '\n' => format!("\\u{:04x}", u32::from(letter)),
                '"' | '\\' | '/' => format!("\\{letter}"),
                _ => letter.to_string(),
            };
            json = format!("\"{}\"", json.chars().map(escape).collect::<String>());
        }
        let text =
            (0..layers).fold(Secret::new(&key).scrub(json.clone()), |json, _| serde_json::from_str(&json).unwrap());
        assert_eq!(text, "é \\ [redacted] \n", "{json}");
    }
}
