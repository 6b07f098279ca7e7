//! Against real servers: `scripts/local-models cargo test -p rowmill-llm -- --ignored`.

use rowmill_llm::ProviderKind::{self, Ollama, OpenaiCompatible};
use rowmill_llm::{Client, FaultKind, Message, Output, Request, Stop};
use serde_json::{Value, json};

use crate::server::{TIMEOUT, client, schema};

const KINDS: [ProviderKind; 2] = [OpenaiCompatible, Ollama];

fn connect(kind: ProviderKind) -> Client {
    let variable = if kind == Ollama { "ROWMILL_TEST_OLLAMA_URL" } else { "ROWMILL_TEST_LLAMA_URL" };
    client(kind, &std::env::var(variable).expect("scripts/local-models sets this"))
}

fn ask(text: &str, max_output_tokens: u32) -> Request {
    Request { temperature: Some(0.0), ..Request::new("smol", vec![Message::User(text.to_owned())], max_output_tokens) }
}

#[tokio::test]
#[ignore = "needs scripts/local-models"]
async fn a_question_is_answered_within_the_worst_case_even_if_the_model_cannot_think() {
    for (kind, thinking) in KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let request = Request { thinking, ..ask("What is the capital of France?", 16) };
        let reply = connect(kind).send(&request, TIMEOUT).await.unwrap();
        let (used, most) = (reply.usage.unwrap(), request.worst_case_at(kind));
        assert!(reply.text.contains("Paris"), "{kind:?}: {}", reply.text);
        assert!((1..=most.input()).contains(&used.input()) && (1..=most.output).contains(&used.output), "{used:?}");
    }
}

#[tokio::test]
#[ignore = "needs scripts/local-models"]
async fn an_answer_is_held_to_the_schema() {
    let mood = schema(
        json!({ "type": "object", "properties": { "mood": { "enum": ["glad", "sad"] } }, "required": ["mood"], "additionalProperties": false }),
    );
    for kind in KINDS {
        let request = Request { output: Output::Schema(mood.clone()), ..ask("Give the mood as JSON: I love it!", 64) };
        let answer: Value = serde_json::from_str(&connect(kind).send(&request, TIMEOUT).await.unwrap().text).unwrap();
        assert!(answer == json!({ "mood": "glad" }) || answer == json!({ "mood": "sad" }), "{kind:?}: {answer}");
    }
}

#[tokio::test]
#[ignore = "needs scripts/local-models"]
async fn a_reply_that_reaches_its_limit_says_so_and_can_be_replayed() {
    for kind in KINDS {
        let (client, mut request) = (connect(kind), ask("Tell a long story.", 3));
        let first = client.send(&request, TIMEOUT).await.unwrap();
        assert_eq!(first.stop, Stop::Truncated, "{kind:?}");
        request.messages.extend([Message::Assistant(first.clone().into()), Message::User("Go on.".into())]);
        assert!(client.send(&request, TIMEOUT).await.unwrap().usage.unwrap().input() > first.usage.unwrap().input());
    }
}

#[tokio::test]
#[ignore = "needs scripts/local-models"]
async fn the_model_is_listed_and_another_is_unknown() {
    for (kind, name) in [(OpenaiCompatible, "smol"), (Ollama, "smol:latest")] {
        assert_eq!(connect(kind).models().await.unwrap()[0].name, name);
    }
    let request = Request { model: "absent".into(), ..ask("Hello", 1) };
    assert_eq!(connect(Ollama).send(&request, TIMEOUT).await.unwrap_err().kind, FaultKind::UnknownModel);
}

#[tokio::test]
#[ignore = "needs scripts/local-models"]
async fn a_prompt_longer_than_the_model_can_read_is_refused_and_not_cut() {
    for kind in KINDS {
        let fault = connect(kind).send(&ask(&"one two three ".repeat(4000), 1), TIMEOUT).await.unwrap_err();
        assert!(fault.kind == FaultKind::Rejected && fault.message.contains("context"), "{kind:?}: {fault:?}");
    }
}
