//! What the recordings do not show. Every response here is made up, after the providers' documentation.

use rowmill_llm::ProviderKind::{self, *};
use rowmill_llm::{ANSWER_TOOL, Attachment, FaultKind, Message, Output, Price, Request, Stop};
use serde_json::{Value, json};

use crate::server::{KEY, Response, Server, TIMEOUT, ask, outcome, schema, sent};

fn answer_tool() -> Output {
    Output::Tool(schema(json!({ "type": "object", "properties": { "label": { "type": "string" } } })))
}

fn dollars(text: &str) -> rowmill_llm::Usd {
    text.parse().unwrap()
}

#[test]
fn a_kind_is_spelt_the_same_in_files_and_by_name() {
    for kind in ProviderKind::ALL {
        assert_eq!(json!(kind), kind.name());
    }
}

#[tokio::test]
async fn the_key_goes_in_the_one_header_that_the_provider_reads() {
    for (kind, target, header) in [
        (Openai, "/v1/responses", "authorization"),
        (Azure, "/openai/v1/responses", "api-key"),
        (Anthropic, "/v1/messages", "x-api-key"),
        (Gemini, "/v1beta/models/model:generateContent", "x-goog-api-key"),
        (Openrouter, "/api/v1/chat/completions", "authorization"),
        (Ollama, "/api/chat", "authorization"),
        (OpenaiCompatible, "/chat/completions", "authorization"),
    ] {
        let received = sent(kind, &ask("Hello")).await;
        let with_key: Vec<_> =
            received.headers.iter().filter(|(_, value)| value.contains(KEY)).map(|(name, _)| name.as_str()).collect();
        assert_eq!((received.target.as_str(), with_key), (target, vec![header]));
    }
}

#[tokio::test]
async fn a_compatible_server_gets_nothing_that_was_not_asked_for() {
    let body = sent(OpenaiCompatible, &ask("Hello")).await.body;
    assert_eq!(
        body,
        json!({ "model": "model", "messages": [{ "role": "user", "content": "Hello" }], "max_tokens": 4096 })
    );
}

#[tokio::test]
async fn each_setting_reaches_the_field_that_the_provider_has_for_it() {
    let rules = Request { system: Some("Rules".into()), ..ask("Row") };
    let thinking = Request { thinking: true, ..ask("Row") };
    let search = Request { web_search: true, ..ask("Row") };
    let tool = Request { output: answer_tool(), ..ask("Row") };
    let hot = Request { temperature: Some(1.5), ..ask("Row") };
    for (kind, request, pointer, expected) in [
        (Openai, &rules, "/store", json!(false)),
        (Azure, &rules, "/store", json!(false)),
        (Openai, &rules, "/input/0/content/0/prompt_cache_breakpoint/mode", json!("explicit")),
        (Anthropic, &rules, "/system/0/cache_control/type", json!("ephemeral")),
        (Openrouter, &rules, "/messages/0/content/0/cache_control/type", json!("ephemeral")),
        (Ollama, &rules, "/truncate", json!(false)),
        (Ollama, &rules, "/shift", json!(false)),
        (Openai, &thinking, "/reasoning/effort", json!("medium")),
        (Anthropic, &thinking, "/thinking/type", json!("adaptive")),
        (Gemini, &thinking, "/generationConfig/thinkingConfig/thinkingLevel", json!("HIGH")),
        (Openrouter, &thinking, "/reasoning/effort", json!("medium")),
        (Ollama, &thinking, "/think", json!(true)),
        (OpenaiCompatible, &thinking, "/reasoning_effort", json!("medium")),
        (Openai, &search, "/tools/0/type", json!("web_search")),
        (Anthropic, &search, "/tools/0/max_uses", json!(3)),
        (Gemini, &search, "/tools/0/googleSearch", json!({})),
        (Openrouter, &search, "/tools/0/type", json!("openrouter:web_search")),
        (Openai, &tool, "/tool_choice", json!("required")),
        (Anthropic, &tool, "/tool_choice/type", json!("any")),
        (Gemini, &tool, "/toolConfig/functionCallingConfig/mode", json!("ANY")),
        (Ollama, &tool, "/tools/0/function/name", json!(ANSWER_TOOL)),
        (Anthropic, &hot, "/temperature", json!(1.0)),
        (Ollama, &hot, "/options/temperature", json!(1.5)),
    ] {
        assert_eq!(sent(kind, request).await.body.pointer(pointer), Some(&expected), "{kind:?}: {pointer}");
    }
}

#[tokio::test]
async fn attachments_go_once_with_the_first_message() {
    let image = Attachment::image("misnamed.jpg", &b"\x89PNG"[..]).unwrap();
    let mut request = Request { attachments: vec![image, Attachment::pdf("a.pdf", &b"%PDF"[..], 2)], ..ask("Row") };
    request.messages.push(Message::User("Again".into()));
    let (png, pdf) = ("data:image/png;base64,iVBORw==", "data:application/pdf;base64,JVBERg==");
    for (kind, parts_at, image, document) in [
        (Openai, "/input/0/content", ("/0/image_url", png), ("/1/file_data", pdf)),
        (Openrouter, "/messages/0/content", ("/0/image_url/url", png), ("/1/file/file_data", pdf)),
        (Anthropic, "/messages/0/content", ("/0/source/media_type", "image/png"), ("/1/type", "document")),
        (
            Gemini,
            "/contents/0/parts",
            ("/0/inlineData/data", "iVBORw=="),
            ("/1/inlineData/mimeType", "application/pdf"),
        ),
    ] {
        let body = sent(kind, &request).await.body;
        for (pointer, expected) in [image, document] {
            assert_eq!(body.pointer(&format!("{parts_at}{pointer}")).unwrap(), expected, "{kind:?}");
        }
        assert_eq!(body.to_string().matches("JVBERg==").count(), 1, "{kind:?}");
        assert!(request.worst_case_at(kind).input() > 15_000);
    }
    request.attachments.pop();
    assert_eq!(sent(Ollama, &request).await.body["messages"][0]["images"], json!(["iVBORw=="]));
    assert!(Attachment::image("notes.png", &b"plain text"[..]).is_none());
}

#[tokio::test]
async fn what_a_provider_cannot_do_is_refused_before_anything_is_sent() {
    let server = Server::start([Response::ok(Ollama)]).await;
    let pdf = Request { attachments: vec![Attachment::pdf("a.pdf", &b"%PDF"[..], 1)], ..ask("Row") };
    let search = Request { web_search: true, ..ask("Row") };
    for (kind, request) in [(Ollama, &pdf), (Ollama, &search), (OpenaiCompatible, &search)] {
        assert_eq!(server.client(kind).send(request, TIMEOUT).await.unwrap_err().kind, FaultKind::Rejected);
    }
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn a_refused_setting_is_replaced_and_not_tried_again() {
    let tool = Request { output: answer_tool(), ..ask("Row") };
    let thinking = Request { thinking: true, ..ask("Row") };
    let warm = Request { temperature: Some(0.5), ..ask("Row") };
    let any_json = Request { output: Output::Json, ..ask("Row") };
    let call_it = json!(format!("Give your final answer by calling {ANSWER_TOOL}."));
    for (kind, request, complaint, pointer, then) in [
        (Anthropic, &tool, "tool_choice: type \"any\" is not supported for this model.", "/tool_choice", None),
        (Anthropic, &tool, "This model does not support forced tool use.", "/system/0/text", Some(call_it)),
        (
            Anthropic,
            &thinking,
            "adaptive thinking is not supported on this model",
            "/thinking/budget_tokens",
            Some(json!(2048)),
        ),
        (Openai, &warm, "Unsupported parameter: 'temperature' is not supported with this model.", "/temperature", None),
        (
            Openai,
            &warm,
            "Unsupported value: 'none' is not supported with this model.",
            "/reasoning/effort",
            Some(json!("low")),
        ),
        (Azure, &warm, "Unknown parameter: 'prompt_cache_options'.", "/prompt_cache_options", None),
        (
            Gemini,
            &warm,
            "This model only works in thinking mode.",
            "/generationConfig/thinkingConfig/thinkingLevel",
            Some(json!("LOW")),
        ),
        (Ollama, &thinking, "\"model\" does not support thinking", "/think", None),
        (
            OpenaiCompatible,
            &warm,
            "'max_tokens' is not supported. Use 'max_completion_tokens'.",
            "/max_completion_tokens",
            Some(json!(4096)),
        ),
        (
            OpenaiCompatible,
            &any_json,
            "'response_format.type' must be 'json_schema' or 'text'",
            "/response_format",
            None,
        ),
    ] {
        let server = Server::start([Response::error(400, complaint), Response::ok(kind)]).await;
        let client = server.client(kind);
        for _ in 0..2 {
            assert_eq!(client.send(request, TIMEOUT).await.unwrap().text, "ok");
        }
        let fields: Vec<_> = server.received().iter().map(|received| received.body.pointer(pointer).cloned()).collect();
        assert_ne!(fields[0], then, "{complaint}");
        assert_eq!(fields[1..], [then.clone(), then], "{complaint}");
    }
}

#[tokio::test]
async fn a_complaint_that_no_setting_cures_ends_the_call_and_teaches_nothing() {
    let server = Server::start([Response::error(400, "Invalid signature in thinking block")]).await;
    let client = server.client(Anthropic);
    for _ in 0..2 {
        assert_eq!(client.send(&ask("Row"), TIMEOUT).await.unwrap_err().kind, FaultKind::Rejected);
    }
    let bodies: Vec<_> = server.received().into_iter().map(|received| received.body).collect();
    assert_eq!(bodies[..3], bodies[3..]);
}

#[tokio::test]
async fn the_context_asked_of_ollama_grows_with_the_prompt_and_does_not_shrink() {
    let server = Server::start([Response::ok(Ollama)]).await;
    let client = server.client(Ollama);
    for length in [10, 40_000, 10] {
        client.send(&ask(&"x".repeat(length)), TIMEOUT).await.unwrap();
    }
    let contexts: Vec<_> =
        server.received().iter().map(|received| received.body["options"]["num_ctx"].clone()).collect();
    assert_eq!(contexts, [8192, 32768, 32768]);
}

#[tokio::test]
async fn the_results_of_parallel_calls_go_back_in_one_message() {
    let calls = json!([{ "functionCall": { "name": "first", "id": "a" } }, { "functionCall": { "name": "second" } }]);
    let reply = outcome(Gemini, Response::new(200, json!({ "candidates": [{ "content": { "parts": calls } }] })))
        .await
        .unwrap();
    let results =
        reply.tool_calls.iter().map(|call| Message::ToolResult { call_id: call.id.clone(), content: "done".into() });
    let mut request = ask("Row");
    request.messages.extend([Message::Assistant(reply.clone().into())].into_iter().chain(results));
    let parts = json!([
        { "functionResponse": { "id": "a", "name": "first", "response": { "output": "done" } } },
        { "functionResponse": { "name": "second", "response": { "output": "done" } } },
    ]);
    assert_eq!(sent(Gemini, &request).await.body["contents"][2]["parts"], parts);
}

#[tokio::test]
async fn a_search_gives_the_answer_alone_with_its_count_and_each_source_once() {
    let page = json!({ "url": "https://example.com/a", "uri": "https://example.com/a", "title": "A" });
    let anthropic = json!({
        "content": [
            { "type": "text", "text": "Let me search." },
            { "type": "web_search_tool_result", "content": [{ "url": "https://example.com/unused" }] },
            { "type": "text", "text": "18", "citations": [page] },
            { "type": "text", "text": "89", "citations": [page] },
        ],
        "usage": { "input_tokens": 9, "server_tool_use": { "web_search_requests": 2 } },
    });
    let gemini = json!({
        "candidates": [{
            "content": { "parts": [{ "text": "Hmm.", "thought": true }, { "text": "1889" }] },
            "groundingMetadata": { "webSearchQueries": ["tower", "", "year"], "groundingChunks": [{ "web": page }, { "web": page }] },
        }],
        "usageMetadata": { "promptTokenCount": 4, "toolUsePromptTokenCount": 5 },
    });
    let search = |action: &str| json!({ "type": "web_search_call", "action": { "type": action } });
    let message = |phase: &str, text: &str| json!({ "type": "message", "phase": phase, "content": [{ "text": text, "annotations": [page] }] });
    let azure = json!({
        "output": [message("commentary", "Searching."), search("search"), search("open_page"), search("search"), message("final_answer", "1889")],
        "usage": { "input_tokens": 9 },
    });
    let openrouter = json!({
        "choices": [{ "message": { "content": "1889", "annotations": [{ "url_citation": page }] } }],
        "usage": { "prompt_tokens": 9, "server_tool_use": { "web_search_requests": 2 } },
    });
    for (kind, body) in [(Anthropic, anthropic), (Gemini, gemini), (Azure, azure), (Openrouter, openrouter)] {
        let reply = outcome(kind, Response::new(200, body)).await.unwrap();
        let (usage, urls) =
            (reply.usage.unwrap(), reply.sources.iter().map(|source| source.url.as_str()).collect::<Vec<_>>());
        assert_eq!(
            (reply.text.as_str(), usage.input(), usage.searches, urls),
            ("1889", 9, 2, vec!["https://example.com/a"]),
            "{kind:?}"
        );
    }
}

#[tokio::test]
async fn a_blocked_or_declined_reply_is_a_refusal_that_runs_no_tool() {
    let call = json!([{ "type": "tool_use", "id": "a", "name": "delete", "input": {} }]);
    for (kind, body) in [
        (Gemini, json!({ "promptFeedback": { "blockReason": "SAFETY" } })),
        (Anthropic, json!({ "content": [], "stop_reason": "refusal" })),
        (Anthropic, json!({ "content": call, "stop_reason": "schema_enforcement_failed" })),
        (Openai, json!({ "output": [], "status": "incomplete", "incomplete_details": { "reason": "content_filter" } })),
    ] {
        let reply = outcome(kind, Response::new(200, body)).await.unwrap();
        assert!(matches!(reply.stop, Stop::Refused(_)) && reply.tool_calls.is_empty(), "{reply:?}");
    }
}

#[tokio::test]
async fn on_the_users_own_upstream_key_openrouter_costs_its_fee_and_the_upstream_bill() {
    let usage = json!({ "cost": 0.05, "is_byok": true, "cost_details": { "upstream_inference_cost": 1.0 } });
    let response = Response::new(200, json!({ "choices": [{ "message": {} }], "usage": usage }));
    assert_eq!(outcome(Openrouter, response.clone()).await.unwrap().billed, Some(dollars("1.05")));
    assert_eq!(outcome(OpenaiCompatible, response).await.unwrap().billed, None);
}

#[tokio::test]
async fn a_list_of_models_is_followed_to_its_last_page() {
    let gemini =
        |name: &str, method: &str| json!({ "name": format!("models/{name}"), "supportedGenerationMethods": [method] });
    let cases: [(_, [Value; 2], _); 2] = [
        (
            Anthropic,
            [
                json!({ "data": [{ "id": "a" }], "has_more": true, "last_id": "a" }),
                json!({ "data": [{ "id": "b" }], "has_more": false, "last_id": "b" }),
            ],
            "&after_id=a",
        ),
        (
            Gemini,
            [
                json!({ "models": [gemini("a", "generateContent"), gemini("e", "embedContent")], "nextPageToken": "x+=" }),
                json!({ "models": [gemini("b", "generateContent")] }),
            ],
            "&pageToken=x%2B%3D",
        ),
    ];
    for (kind, pages, cursor) in cases {
        let server = Server::start(pages.map(|page| Response::new(200, page))).await;
        let names: Vec<_> = server.client(kind).models().await.unwrap().into_iter().map(|model| model.name).collect();
        assert_eq!(names, ["a", "b"]);
        assert!(server.received()[1].target.ends_with(cursor));
    }
}

#[tokio::test]
async fn openrouter_lists_prices_except_where_they_vary() {
    let listing = json!({ "data": [
        { "id": "a/b", "pricing": { "prompt": "0.00000015", "completion": "0.0000006", "input_cache_read": "0.000000075", "web_search": "0.01" } },
        { "id": "openrouter/auto", "pricing": { "prompt": "-1", "completion": "-1" } },
    ] });
    let models = Server::start([Response::new(200, listing)]).await.client(Openrouter).models().await.unwrap();
    let price = Price {
        cache_read: Some(dollars("0.075")),
        search: Some(dollars("0.01")),
        ..Price::new(dollars("0.15"), dollars("0.6"))
    };
    assert_eq!([models[0].price, models[1].price], [Some(price), None]);
}
