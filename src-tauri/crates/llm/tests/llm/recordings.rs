//! Real exchanges from the test cassettes of other projects. They are kept outside the repository,
//! and these tests are skipped without them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rowmill_llm::{
    Catalogue, Endpoint, Fault, FaultKind, Message, Output, Pricing, ProviderKind, Reply, Request, Stop, Tool, Usage,
};
use serde_json::{Value, json};

use crate::server::{Response, Server, TIMEOUT, ask, outcome, schema, sent};

/// The name, the start of the text, the tool called, how it stopped, and the uncached, read,
/// written and output tokens.
type Answer = (&'static str, &'static str, Option<(&'static str, &'static str)>, End, [u64; 4]);

#[derive(Debug, PartialEq)]
enum End {
    Done,
    Cut,
    Refused(&'static str),
}
use End::*;

#[rustfmt::skip]
const ANSWERS: &[Answer] = &[
    ("openai-responses/json_schema", r#"{"amount":12.34}"#, None, Done, [72, 0, 0, 14]),
    ("openai-responses/refusal", "", None, Refused("I can't assist"), [43, 0, 0, 11]),
    ("openai-responses/tool_call_with_reasoning", "", Some(("get_file", "{}")), Done, [47, 0, 0, 43]),
    ("openai-responses/truncated_by_reasoning", "", None, Cut, [16, 0, 0, 0]),
    ("openai-responses/web_search_cache_write", "1889 (", None, Done, [4158, 0, 4418, 52]),
    ("openai-chat/cache_read", "OK", None, Done, [8, 4012, 0, 4]),
    ("openai-chat/cache_write", "OK", None, Done, [8, 0, 4012, 4]),
    ("openai-chat/forced_tool_call", "", Some(("get_weather", r#"{"city":"Paris"}"#)), Done, [130, 0, 0, 87]),
    ("openai-chat/json_schema", r#"{"city":"Mexico City""#, None, Done, [92, 0, 0, 15]),
    ("openai-chat/logprobs", "42", None, Done, [21, 0, 0, 1]),
    ("openai-chat/refusal", "", None, Refused("I can't assist"), [49, 0, 0, 11]),
    ("openai-chat/truncated_by_reasoning", "", None, Cut, [16, 0, 0, 16]),
    ("anthropic/cache_read_write", "Based on the refund policy", None, Done, [6, 1069, 85, 110]),
    ("anthropic/forced_tool_call", "", Some(("get_weather", r#"{"city":"Paris"}"#)), Done, [655, 0, 0, 38]),
    ("anthropic/json_schema", r#"{"name":"Bob","age":30}"#, None, Done, [174, 0, 0, 12]),
    ("anthropic/thinking_tool_call", "I'll help you find", Some(("get_user_country", "{}")), Done, [398, 0, 0, 155]),
    ("anthropic/truncated", "alpha\nbr", None, Cut, [27, 0, 0, 3]),
    ("gemini/cache_read", "Paris.", None, Done, [8, 3512, 0, 44]),
    ("gemini/json_schema", r#"{"amount": 12.34}"#, None, Done, [13, 0, 0, 71]),
    ("gemini/safety_block", "", None, Refused("SAFETY"), [14, 0, 0, 0]),
    ("gemini/tool_call_thought_signature", "", Some(("get_file", r#"{"parameters":{"name":"input_file_0.txt"}}"#)), Done, [36, 0, 0, 63]),
    ("gemini/truncated_empty", "", None, Cut, [15, 0, 0, 2]),
    ("openrouter/cache_write_cost", "Let me calculate", Some(("calculator", r#"{"expression": "123 * 456"}"#)), Done, [3, 0, 2569, 63]),
    ("openrouter/json_schema", r#"{"name":"Bob","age":30}"#, None, Done, [174, 0, 0, 12]),
    ("openrouter/reasoning_details", "ready", None, Done, [30, 0, 0, 26]),
    ("openrouter/refusal", "", None, Refused("I can't assist"), [49, 0, 0, 11]),
    ("openrouter/tool_call", "", Some(("weather", r#"{"latitude": "41.9028", "longitude": "12.4964"}"#)), Done, [713, 0, 0, 59]),
    ("ollama/compat_json_schema_reasoning", r#"{ "city": "Paris""#, None, Done, [136, 0, 0, 15]),
    ("ollama/native_json_schema", "{\n  \"city\": \"Tokyo\"", None, Done, [172, 0, 0, 32]),
    ("ollama/native_tool_call", "", Some(("get_weather", r#"{"city":"Tokyo"}"#)), Done, [234, 0, 0, 535]),
    ("ollama/native_truncated", "Hmm, the user wants", None, Cut, [42, 0, 0, 24]),
    ("llamacpp/json_schema", r#"{"city": "Paris""#, None, Done, [1, 18, 0, 38]),
    ("llamacpp/truncated_think_tag", "<think>", None, Cut, [10, 4, 0, 1]),
];

/// The name, the kind, part of the message, and the seconds to wait.
#[rustfmt::skip]
const FAULTS: &[(&str, FaultKind, &str, Option<u64>)] = &[
    ("openai-responses/error_400_context", FaultKind::Rejected, "exceeds the context window", None),
    ("openai-responses/error_400_unknown_model", FaultKind::UnknownModel, "gpt-5.2-proo", None),
    ("openai-responses/error_401", FaultKind::BadKey, "Incorrect API key", None),
    ("openai-chat/error_400_temperature", FaultKind::Rejected, "above maximum value", None),
    ("openai-chat/error_404_model", FaultKind::UnknownModel, "does not exist", None),
    ("azure/error_401", FaultKind::BadKey, "invalid subscription key", None),
    ("azure/error_429", FaultKind::RateLimited, "exceeded rate limit", Some(1)),
    ("anthropic/error_400_context", FaultKind::Rejected, "prompt is too long", None),
    ("anthropic/error_400_union_limit", FaultKind::SchemaUnsupported, "union types", None),
    ("anthropic/error_401", FaultKind::BadKey, "invalid x-api-key", None),
    ("anthropic/error_404_model", FaultKind::UnknownModel, "claude-sonet-4-5", None),
    ("gemini/error_400_bad_key", FaultKind::BadKey, "API key not valid", None),
    ("gemini/error_404_model", FaultKind::UnknownModel, "is not found", None),
    ("gemini/error_429_per_minute", FaultKind::RateLimited, "exceeded your current quota", Some(48)),
    ("openrouter/error_400_context", FaultKind::Rejected, "maximum context length", None),
    ("openrouter/error_401", FaultKind::BadKey, "Missing Authentication", None),
    ("openrouter/error_429_upstream", FaultKind::RateLimited, "rate-limited upstream", None),
    // We never ask for a stream, and do not mistake one for an answer.
    ("openrouter/stream_error_in_200", FaultKind::Lost, "format", None),
    ("llamacpp/error_400_context", FaultKind::Rejected, "exceeds the available context", None),
];

const LISTING: &str = "ollama/native_tags";

struct Recording {
    kind: ProviderKind,
    file: Value,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data/recordings")
}

macro_rules! skip_without_recordings {
    () => {
        if !folder().is_dir() {
            return eprintln!("skipped: there are no recordings in {}", folder().display());
        }
    };
}

impl Recording {
    fn load(name: &str) -> Recording {
        let kind = match name.split_once('/').unwrap() {
            ("openai-responses", _) => ProviderKind::Openai,
            ("openai-chat" | "llamacpp", _) | (_, "compat_json_schema_reasoning") => ProviderKind::OpenaiCompatible,
            (provider, _) => serde_json::from_value(provider.into()).unwrap(),
        };
        Recording {
            kind,
            file: serde_json::from_slice(&std::fs::read(folder().join(format!("{name}.json"))).unwrap()).unwrap(),
        }
    }

    fn request(&self) -> &Value {
        &self.file["request"]["body"]
    }

    fn response(&self) -> Response {
        let body = self.file["body"].as_str().map_or_else(|| self.file["body"].to_string(), str::to_owned);
        let response = Response::new(self.file["status"].as_u64().unwrap() as u16, body);
        self.file["headers"]
            .as_object()
            .unwrap()
            .iter()
            .fold(response, |response, (name, value)| response.with(name, value.as_str().unwrap()))
    }

    async fn reply(&self) -> Reply {
        outcome(self.kind, self.response()).await.unwrap()
    }
}

#[test]
fn no_recording_goes_untested() {
    skip_without_recordings!();
    let list = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut found: Vec<_> = list(folder()).flat_map(list).collect();
    let names = ANSWERS.iter().map(|answer| answer.0).chain(FAULTS.iter().map(|fault| fault.0)).chain([LISTING]);
    let mut tested: Vec<_> = names.map(|name| folder().join(format!("{name}.json"))).collect();
    found.sort();
    tested.sort();
    assert_eq!(found, tested);
}

#[tokio::test]
async fn every_answer_is_read_with_its_usage() {
    skip_without_recordings!();
    for (name, text, call, end, tokens) in ANSWERS {
        let reply = Recording::load(name).reply().await;
        assert!(reply.text.starts_with(text) && reply.text.is_empty() == text.is_empty(), "{name}: {}", reply.text);
        let calls: Vec<_> = reply.tool_calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())).collect();
        assert_eq!(calls, call.as_slice(), "{name}");
        match (&reply.stop, end) {
            (Stop::Finished, Done) | (Stop::Truncated, Cut) => {}
            (Stop::Refused(reason), Refused(part)) if reason.contains(part) => {}
            (stop, _) => panic!("{name}: {stop:?} is not {end:?}"),
        }
        let Usage { uncached_input, cache_read, cache_write, output, .. } = reply.usage.unwrap();
        assert_eq!([uncached_input, cache_read, cache_write, output], *tokens, "{name}");
        assert!(reply.served_model.is_some(), "{name}");
    }
}

#[tokio::test]
async fn every_error_is_sorted_by_what_can_be_done_about_it() {
    skip_without_recordings!();
    let request =
        Request { output: Output::Schema(schema(json!({ "type": "object", "properties": {} }))), ..ask("Hello") };
    for &(name, expected, part, wait) in FAULTS {
        let recording = Recording::load(name);
        let server = Server::start([recording.response()]).await;
        let Fault { kind, message, retry_after, .. } =
            server.client(recording.kind).send(&request, TIMEOUT).await.unwrap_err();
        assert_eq!((kind, retry_after), (expected, wait.map(Duration::from_secs)), "{name}");
        assert!(message.contains(part), "{name}: {message}");
        assert_eq!(server.received().len(), 1, "{name}");
    }
}

#[tokio::test]
async fn ollama_lists_its_models() {
    skip_without_recordings!();
    let server = Server::start([Recording::load(LISTING).response()]).await;
    let names: Vec<_> =
        server.client(ProviderKind::Ollama).models().await.unwrap().into_iter().map(|model| model.name).collect();
    assert_eq!(names, ["all-minilm:latest", "qwen3:4b", "gemma3:4b", "llava:latest", "llama3.2:latest"]);
    assert_eq!(server.received()[0].target, "/api/tags");
}

#[tokio::test]
async fn a_search_comes_with_its_count_and_sources() {
    skip_without_recordings!();
    let reply = Recording::load("openai-responses/web_search_cache_write").reply().await;
    assert_eq!((reply.usage.unwrap().searches, reply.sources.len()), (1, 1));
    assert!(reply.sources[0].url.starts_with("https://www.toureiffel.paris/"));
    assert_eq!(reply.sources[0].title.as_deref(), Some("133 years and 330 metres - The Eiffel Tower"));
}

#[tokio::test]
async fn our_sums_come_to_what_openrouter_charged() {
    skip_without_recordings!();
    for (name, kind, model, charged) in [
        ("openrouter/cache_write_cost", ProviderKind::Anthropic, "claude-sonnet-4-6", "0.01058775"),
        ("openrouter/tool_call", ProviderKind::Anthropic, "claude-haiku-4-5", "0.001008"),
        ("openrouter/refusal", ProviderKind::Openai, "gpt-4o", "0.0002325"),
    ] {
        let reply = Recording::load(name).reply().await;
        let pricing =
            Catalogue::bundled().pricing(&Endpoint::new(kind, kind.default_base_url().unwrap()).unwrap(), model);
        assert_eq!(Pricing::Unknown.cost(&reply), charged.parse().ok(), "{name}");
        assert_eq!(pricing.estimate(&reply.usage.unwrap()), reply.billed, "{name}");
    }
}

#[tokio::test]
async fn a_schema_is_sent_as_it_was_when_the_provider_took_it() {
    skip_without_recordings!();
    let chat = (
        "/response_format/json_schema/schema",
        &["/response_format/type", "/response_format/json_schema/strict", "/messages/0"][..],
    );
    for (name, prompt, (schema_at, same)) in [
        (
            "openai-responses/json_schema",
            "/input/0/content",
            ("/text/format/schema", &["/text/format/type", "/text/format/strict", "/input", "/include"][..]),
        ),
        (
            "anthropic/json_schema",
            "/messages/0/content/0/text",
            ("/output_config/format/schema", &["/output_config", "/messages"]),
        ),
        ("ollama/native_json_schema", "/messages/1/content", ("/format", &["/stream", "/think"])),
        ("openai-chat/refusal", "/messages/0/content", chat),
        ("openrouter/json_schema", "/messages/0/content", chat),
    ] {
        let recording = Recording::load(name);
        let theirs = |pointer| recording.request().pointer(pointer).unwrap();
        let request = Request {
            output: Output::Schema(schema(theirs(schema_at).clone())),
            ..ask(theirs(prompt).as_str().unwrap())
        };
        let ours = sent(recording.kind, &request).await;
        for pointer in same.iter().chain([&schema_at]) {
            assert_eq!(ours.body.pointer(pointer), Some(theirs(pointer)), "{name}: {pointer}");
        }
        assert!(recording.file["request"]["path"].as_str().unwrap().ends_with(&ours.target), "{name}");
        assert_within_worst_case(name, &request).await;
    }
}

#[tokio::test]
async fn gemini_is_asked_as_it_was_in_the_recording() {
    skip_without_recordings!();
    let recording = Recording::load("gemini/truncated_empty");
    let question = vec![Message::User("What is the capital of France?".into())];
    let request =
        Request { system: Some("You are a helpful chatbot.".into()), ..Request::new("gemini-2.5-pro", question, 5) };
    let ours = sent(recording.kind, &request).await;
    assert_eq!(recording.file["request"]["path"], ours.target);
    for pointer in ["/contents", "/systemInstruction/parts", "/generationConfig/maxOutputTokens"] {
        assert_eq!(ours.body.pointer(pointer), recording.request().pointer(pointer));
    }
    assert_within_worst_case("gemini/truncated_empty", &request).await;
}

#[tokio::test]
async fn the_worst_case_covers_what_providers_add_for_tools_and_searches() {
    skip_without_recordings!();
    let parameters =
        schema(json!({ "type": "object", "properties": { "city": { "type": "string" } }, "required": ["city"] }));
    let tools = vec![Tool { name: "get_weather".into(), description: "Get weather for a city".into(), parameters }];
    let request = Request { tools, ..ask("What's the weather in Paris?") };
    assert_within_worst_case("anthropic/forced_tool_call", &request).await;
    assert_within_worst_case("openai-chat/forced_tool_call", &request).await;
    assert_within_worst_case("openai-responses/web_search_cache_write", &Request { web_search: true, ..ask("Search") })
        .await;
}

async fn assert_within_worst_case(name: &str, request: &Request) {
    let recording = Recording::load(name);
    let (used, most) = (recording.reply().await.usage.unwrap(), request.worst_case_at(recording.kind));
    assert!(used.input() <= most.input() && used.searches <= most.searches, "{name}: {used:?} is over {most:?}");
    assert!(most.input() <= request.worst_case().input());
}

#[tokio::test]
async fn a_tool_call_is_replayed_with_its_thinking_and_answered() {
    skip_without_recordings!();
    for (name, turn_at, replayed_at, result_at, result) in [
        (
            "openai-responses/tool_call_with_reasoning",
            "/output/0",
            "/input/1",
            "/input/3",
            json!({ "type": "function_call_output", "call_id": "call_4iw4Fy8zrd6UMnyPXTaY3WaL", "output": "done" }),
        ),
        (
            "anthropic/thinking_tool_call",
            "/content",
            "/messages/1/content",
            "/messages/2/content/0",
            json!({ "type": "tool_result", "tool_use_id": "toolu_01YGzqpRE16Vricda3Aqcejo", "content": "done" }),
        ),
        (
            "gemini/tool_call_thought_signature",
            "/candidates/0/content",
            "/contents/1",
            "/contents/2/parts/0",
            json!({ "functionResponse": { "name": "get_file", "response": { "output": "done" } } }),
        ),
        (
            "openrouter/tool_call",
            "/choices/0/message",
            "/messages/1",
            "/messages/2",
            json!({ "role": "tool", "tool_call_id": "toolu_bdrk_018EEmfPzc91S24DZCggrQfx", "content": "done" }),
        ),
        (
            "ollama/native_tool_call",
            "/message",
            "/messages/1",
            "/messages/2",
            json!({ "role": "tool", "tool_call_id": "call_REDACTED_1", "tool_name": "get_weather", "content": "done" }),
        ),
    ] {
        let recording = Recording::load(name);
        let (reply, mut request) = (recording.reply().await, ask("Hello"));
        let call_id = reply.tool_calls[0].id.clone();
        request
            .messages
            .extend([Message::Assistant(reply.into()), Message::ToolResult { call_id, content: "done".into() }]);
        let ours = sent(recording.kind, &request).await.body;
        assert_eq!(ours.pointer(replayed_at), Some(recording.file["body"].pointer(turn_at).unwrap()), "{name}");
        assert_eq!(ours.pointer(result_at), Some(&result), "{name}");
    }
}
