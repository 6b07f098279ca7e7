//! Chat Completions, as compatible servers speak it.

use reqwest::header::HeaderMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{ANSWER_TOOL, Fault, FaultKind, Message, Output, Reply, Request, Schema, Stop, ToolCall, Usage};

pub const PATH: &str = "/chat/completions";
pub const MODELS_PATH: &str = "/models";

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Turn<'a>>,
    max_tokens: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<ResponseFormat<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Turn<'a> {
    Text { role: &'a str, content: &'a str },
    ToolResult { role: &'a str, tool_call_id: &'a str, content: &'a str },
    Replayed(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", content = "json_schema", rename_all = "snake_case")]
enum ResponseFormat<'a> {
    JsonObject,
    JsonSchema { name: &'a str, strict: bool, schema: &'a Value },
}

/// The schema to send, and whether it is in the strict form.
fn wire_schema(schema: &Schema) -> (&Value, bool) {
    schema.strict().map_or((schema.full(), false), |strict| (strict, true))
}

pub fn encode(request: &Request) -> Vec<u8> {
    let system = request.system.iter().map(|content| Turn::Text { role: "system", content });
    let turns = request.messages.iter().map(|message| match message {
        Message::User(content) => Turn::Text { role: "user", content },
        Message::Assistant(reply) => Turn::Replayed(&reply.turn),
        Message::ToolResult { call_id, content } => Turn::ToolResult { role: "tool", tool_call_id: call_id, content },
    });
    let mut body = Body {
        model: &request.model,
        messages: system.chain(turns).collect(),
        max_tokens: request.max_output_tokens,
        temperature: request.temperature,
        response_format: None,
        tools: None,
        tool_choice: None,
    };
    match &request.output {
        Output::Text => {}
        Output::Json => body.response_format = Some(ResponseFormat::JsonObject),
        Output::Schema(schema) => {
            let (schema, strict) = wire_schema(schema);
            body.response_format = Some(ResponseFormat::JsonSchema { name: "answer", strict, schema });
        }
        Output::Tool(schema) => {
            let (parameters, strict) = wire_schema(schema);
            let function = json!({ "name": ANSWER_TOOL, "description": "Submit the answer.", "parameters": parameters, "strict": strict });
            body.tools = Some(json!([{ "type": "function", "function": function }]));
            // llama.cpp ignores a choice by name. With a single tool, this means the same.
            body.tool_choice = Some("required");
        }
    }
    serde_json::to_vec(&body).expect("a request is plain data")
}

#[derive(Deserialize)]
struct Completion {
    model: Option<String>,
    #[serde(default)]
    choices: Vec<Choice>,
    usage: Option<Counts>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    message: Value,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Counts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    prompt_tokens_details: Option<CacheCounts>,
}

#[derive(Deserialize, Default)]
struct CacheCounts {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
}

impl Counts {
    fn usage(self) -> Option<Usage> {
        let cache = self.prompt_tokens_details.unwrap_or_default();
        let (cache_read, cache_write) = (cache.cached_tokens.unwrap_or(0), cache.cache_write_tokens.unwrap_or(0));
        let uncached_input = self.prompt_tokens?.saturating_sub(cache_read).saturating_sub(cache_write);
        Some(Usage { uncached_input, cache_read, cache_write, output: self.completion_tokens.unwrap_or(0) })
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Lost, format!("the reply is not in the Chat Completions format: {cause}"))
}

pub fn decode(body: &str) -> Result<Reply, Fault> {
    let completion: Completion = serde_json::from_str(body).map_err(unreadable)?;
    if let Some(error) = completion.error {
        let status = error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(500);
        return Err(Fault::from_response(status, &HeaderMap::new(), body));
    }
    let Choice { message, finish_reason } =
        completion.choices.into_iter().next().ok_or_else(|| unreadable("it has no choices"))?;
    let text_of = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let tool_call = |call: &Value| ToolCall {
        id: text_of(&call["id"]),
        name: text_of(&call["function"]["name"]),
        arguments: match &call["function"]["arguments"] {
            Value::String(json) => json.clone(),
            object => object.to_string(),
        },
    };
    let stop = match (message["refusal"].as_str().filter(|reason| !reason.is_empty()), finish_reason.as_deref()) {
        (Some(reason), _) => Stop::Refused(reason.to_owned()),
        (_, Some("content_filter")) => Stop::Refused("the provider's content filter blocked it".to_owned()),
        (_, Some("length")) => Stop::Truncated,
        (_, Some("error")) => return Err(Fault::new(FaultKind::Lost, "the provider failed partway through its reply")),
        _ => Stop::Finished,
    };
    Ok(Reply {
        text: text_of(&message["content"]),
        tool_calls: message["tool_calls"].as_array().into_iter().flatten().map(tool_call).collect(),
        stop,
        usage: completion.usage.and_then(Counts::usage),
        billed: None,
        served_model: completion.model,
        turn: message,
    })
}

pub fn decode_models(body: &str) -> Result<Vec<String>, Fault> {
    #[derive(Deserialize)]
    struct Listing {
        data: Vec<Model>,
    }
    #[derive(Deserialize)]
    struct Model {
        id: String,
    }
    let listing: Listing = serde_json::from_str(body).map_err(unreadable)?;
    Ok(listing.data.into_iter().map(|model| model.id).collect())
}
