//! The main job on real input, against real servers. `scripts/test-real-models` starts them.

use serde_json::json;

use crate::desk::*;

const TONES: [&str; 3] = ["calm", "worried", "angry"];

/// Asks `provider` about the first `count` rows of Banking77 (Casanueva et al., PolyAI), twice.
fn classify_banking_queries(provider: &str, count: usize) {
    let Some(source) = shared("data/labelled/banking77.csv") else { return };
    let desk = Desk::bare();
    desk.rowmill(&format!("provider add local --model smol {provider}")).exits(0);
    let texts: Vec<_> = rows_of(&std::fs::read_to_string(source).unwrap())
        .into_iter()
        .take(count)
        .map(|row| row["text"].clone())
        .collect();
    desk.texts(&texts);
    let properties = json!({ "tone": { "type": "string", "enum": TONES }, "about_a_card": { "type": "boolean" } });
    desk.flow(json!({
        "prompt": "A bank's customer wrote: {{ row.text }}\nWhat is their tone, and is it about a card?",
        "outputSchema": { "type": "object", "properties": properties, "required": ["tone", "about_a_card"] },
        "temperature": 0,
        "maxOutputTokens": 64,
    }));

    let first = desk.run("");
    eprintln!("{}", first.stderr);
    let (report, rows) = (first.json(), desk.rows("out.csv"));
    assert_eq!(desk.column("out.csv", "text"), texts);
    // So small a model may run on past its limit, and that must then show as a failure.
    let answered = rows
        .iter()
        .filter(|row| TONES.contains(&row["tone"].as_str()) && row["about_a_card"].parse::<bool>().is_ok())
        .count();
    let failed =
        rows.iter().filter(|row| row.get("_status").is_some_and(|status| status.starts_with("failed"))).count();
    assert!(answered + failed == count && answered * 100 >= count * 95, "{answered} answered, {failed} failed");
    assert!(report["costUsd"] == 0.0 && report["nodes"]["ask"]["inputTokens"].as_u64().unwrap() > 20 * count as u64);
    assert_eq!(desk.rowmill("quote flow.json --json").json()["reused"], answered);
}

fn server(variable: &str) -> String {
    std::env::var(variable).expect("scripts/test-real-models sets this")
}

#[test]
#[ignore = "needs llama-server"]
fn two_hundred_rows_go_through_llama_server() {
    classify_banking_queries(&format!("--kind openai-compatible --base-url {}", server("ROWMILL_TEST_LLAMA_URL")), 200);
}

#[test]
#[ignore = "needs Ollama"]
fn a_running_ollama_is_offered_and_takes_the_same_job() {
    let (desk, url) = (Desk::bare(), server("ROWMILL_TEST_OLLAMA_URL"));
    let mut find = desk.command(ROWMILL);
    find.args(["provider", "find"]).env("OLLAMA_HOST", &url).env("ROWMILL_LM_STUDIO_URL", desk.provider.url());
    let offers = Outcome::from(find.output().unwrap()).exits(0).stdout;
    assert!(
        offers.contains(&format!("add ollama --kind ollama --base-url {url} --model smol"))
            && offers.contains("add lm-studio"),
        "{offers}"
    );
    classify_banking_queries(&format!("--kind ollama --base-url {url}"), 20);
}

#[test]
#[ignore = "needs llama-server"]
fn every_ai_kind_gives_valid_output_or_a_clear_failure() {
    let desk = Desk::bare();
    desk.rowmill(&format!(
        "provider add local --model smol --kind openai-compatible --base-url {}",
        server("ROWMILL_TEST_LLAMA_URL")
    ))
    .exits(0);
    desk.texts([
        "I was charged twice for order #4471.",
        "Thank you, the parcel came today!",
        "Je ne peux pas me connecter.",
    ]);
    for kind in desk.rowmill("nodes --json").json().as_array().unwrap().iter().filter(|kind| kind["category"] == "ai") {
        let config = kind["examples"][0]["config"]
            .as_str()
            .unwrap()
            .replace("row.address", "row.text")
            .replace("row.review", "row.text");
        let mut config: serde_json::Value = serde_json::from_str(&config).unwrap();
        config["maxOutputTokens"] = 150.into();
        // So small a model tends to go round in circles.
        if kind["schema"]["properties"]["maxSteps"].is_object() {
            config["maxSteps"] = 4.into();
        }
        desk.workflow(&[read("in.csv"), ("it", kind["kind"].as_str().unwrap(), config)], &["in>it"]);
        let outcome = desk.rowmill("run flow.json");
        eprintln!("{}\n{}", kind["kind"], outcome.stdout);
        assert!(matches!(outcome.code, 0 | 3), "{}", outcome.stderr);
        for row in rows_of(&outcome.stdout) {
            let has_answer =
                row.iter().any(|(name, cell)| !["id", "text", "_status"].contains(&name.as_str()) && !cell.is_empty());
            match row.get("_status").and_then(|status| status.strip_prefix("failed: it: ")) {
                Some(reason) => assert!(
                    !has_answer
                        && ["malformed", "truncated", "required field", "limit of 4 steps"]
                            .iter()
                            .any(|cause| reason.contains(cause)),
                    "{row:?}"
                ),
                None => assert!(has_answer, "{row:?}"),
            }
        }
    }
}
