//! Chat Completions, as compatible servers and OpenRouter speak it. The fastest servers use this
//! format, so its common parts are typed rather than built as trees.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::{Function, Turn};
use super::json::{self, count, items, string, text, unreadable};
use super::{Call, FILTERED, Page, Wire};
use crate::request::MAX_SEARCHES;
use crate::schema::Dialect;
use crate::{Attachment, Fault, FaultKind, ListedModel, Output, Price, Reply, Stop, ToolCall, Usage, Usd};

#[derive(Debug, PartialEq, Eq)]
pub enum Chat {
    Compatible,
    Openrouter,
}

#[derive(Serialize, Default)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<ResponseFormat<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<Value>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Text { role: &'a str, content: Cow<'a, str> },
    Parts { role: &'a str, content: Vec<Value> },
    ToolResult { role: &'a str, tool_call_id: &'a str, content: &'a str },
    Replayed(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", content = "json_schema", rename_all = "snake_case")]
enum ResponseFormat<'a> {
    JsonObject,
    JsonSchema { name: &'a str, strict: bool, schema: &'a Value },
}

#[derive(Deserialize)]
struct Completion {
    model: Option<String>,
    service_tier: Option<String>,
    choices: Option<Vec<Choice>>,
    usage: Option<Counts>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    message: Value,
    finish_reason: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Counts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Value,
    // The rest are OpenRouter's.
    #[serde(alias = "server_tool_use_details")]
    server_tool_use: Value,
    cost: Value,
    cost_details: Value,
    is_byok: Option<bool>,
}

impl Wire for Chat {
    fn path(&self, _model: &str) -> Cow<'static, str> {
        "/chat/completions".into()
    }

    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault> {
        let request = call.request;
        let system = call.system().map(|content| match self {
            Chat::Openrouter if !call.concessions.no_cache_marks => {
                let part = json!({ "type": "text", "text": content, "cache_control": { "type": "ephemeral" } });
                Entry::Parts { role: "system", content: vec![part] }
            }
            _ => Entry::Text { role: "system", content },
        });
        let mut body = Body {
            model: &request.model,
            messages: system.into_iter().chain(call.turns().map(entry)).collect(),
            max_tokens: (!call.concessions.new_limit_name).then_some(request.max_output_tokens),
            max_completion_tokens: call.concessions.new_limit_name.then_some(request.max_output_tokens),
            temperature: call.temperature(),
            response_format: match &request.output {
                Output::Schema(schema) => {
                    let (schema, strict) = schema.nearest(Dialect::Strict);
                    Some(ResponseFormat::JsonSchema { name: "answer", strict, schema })
                }
                _ => call.uses_json_mode().then_some(ResponseFormat::JsonObject),
            },
            tools: call.functions().map(Function::nested).collect(),
            // llama.cpp ignores a choice by name.
            tool_choice: call.forces_tool().then_some("required"),
            ..Body::default()
        };
        let effort = call.thinking(&["medium"], &[]);
        match self {
            Chat::Compatible => body.reasoning_effort = effort,
            Chat::Openrouter => {
                body.reasoning = effort.map(|effort| json!({ "effort": effort }));
                // Otherwise the call may go to a host that ignores the schema.
                body.provider =
                    matches!(request.output, Output::Schema(_)).then(|| json!({ "require_parameters": true }));
                let search = || json!({ "type": "openrouter:web_search", "parameters": { "max_uses": MAX_SEARCHES } });
                body.tools.extend(request.web_search.then(search));
            }
        }
        Ok(json::to_bytes(&body))
    }

    fn decode(&self, body: &str) -> Result<Reply, Fault> {
        let completion: Completion = serde_json::from_str(body).map_err(unreadable)?;
        if let Some(error) = completion.error {
            return Err(Fault::from_body(&error, body));
        }
        let Choice { message, finish_reason } =
            completion.choices.into_iter().flatten().next().ok_or_else(|| unreadable("it has no choices"))?;
        let stop = match (string(&message["refusal"]), finish_reason.as_deref()) {
            (Some(reason), _) => Stop::Refused(reason),
            (_, Some("content_filter")) => Stop::Refused(FILTERED.to_owned()),
            (_, Some("length" | "max_tokens" | "model_length")) => Stop::Truncated,
            (_, Some("error" | "abort" | "insufficient_system_resource")) => {
                return Err(Fault::new(FaultKind::Lost, "the provider failed partway through its reply"));
            }
            _ => Stop::Finished,
        };
        let counts = completion.usage.unwrap_or_default();
        Ok(Reply {
            text: match &message["content"] {
                Value::String(content) => content.clone(),
                parts => json::of_type(parts, "text").map(|part| text(&part["text"])).collect(),
            },
            tool_calls: tool_calls(&message),
            sources: json::sources(items(&message["annotations"]).map(|note| &note["url_citation"]), "url"),
            stop,
            usage: counts.usage(),
            // Another server's `cost` could be in any unit.
            billed: counts.billed().filter(|_| *self == Chat::Openrouter),
            served_model: completion.model,
            service_tier: completion.service_tier,
            turn: message,
            headroom: None,
        })
    }

    fn decode_listing(&self, body: &str) -> Result<Page, Fault> {
        let model = |model: &Value| {
            let price = listed_price(&model["pricing"]).filter(|_| *self == Chat::Openrouter);
            Some(ListedModel { name: string(&model["id"])?, price })
        };
        Ok(Page { models: items(&json::parse(body, "data")?["data"]).filter_map(model).collect(), next: None })
    }
}

fn entry(turn: Turn) -> Entry {
    let part = |file: &Attachment| match file.is_pdf() {
        true => json!({ "type": "file", "file": { "filename": file.name, "file_data": file.data_url() } }),
        false => json!({ "type": "image_url", "image_url": { "url": file.data_url() } }),
    };
    match turn {
        Turn::User { text, attachments: [] } => Entry::Text { role: "user", content: text.into() },
        Turn::User { text, attachments } => {
            let content = attachments.iter().map(part).chain([json!({ "type": "text", "text": text })]).collect();
            Entry::Parts { role: "user", content }
        }
        Turn::Assistant(turn) => Entry::Replayed(turn),
        Turn::ToolResult { call_id, content, .. } => Entry::ToolResult { role: "tool", tool_call_id: call_id, content },
    }
}

pub fn tool_calls(message: &Value) -> Vec<ToolCall> {
    let call = |(position, call): (usize, &Value)| {
        json::tool_call(position, &call["id"], &call["function"]["name"], &call["function"]["arguments"])
    };
    items(&message["tool_calls"]).enumerate().map(call).collect()
}

impl Counts {
    fn usage(&self) -> Option<Usage> {
        let (input, cache) = (self.prompt_tokens?, &self.prompt_tokens_details);
        // Some servers count reasoning in the total alone.
        let output = self.completion_tokens.unwrap_or(0).max(self.total_tokens.unwrap_or(0).saturating_sub(input));
        let tokens =
            Usage::inclusive(input, count(&cache["cached_tokens"]), count(&cache["cache_write_tokens"]), output);
        Some(Usage { searches: count(&self.server_tool_use["web_search_requests"]), ..tokens })
    }

    /// On the user's own upstream key, `cost` is only OpenRouter's fee.
    fn billed(&self) -> Option<Usd> {
        let dollars = |amount: &Value| Usd::try_from(amount.as_f64()?).ok();
        let upstream = match self.is_byok {
            Some(true) => dollars(&self.cost_details["upstream_inference_cost"])?,
            _ => Usd::ZERO,
        };
        Some(dollars(&self.cost)? + upstream)
    }
}

/// OpenRouter lists dollars per token, and -1 for a router whose price depends on its choice.
fn listed_price(pricing: &Value) -> Option<Price> {
    let times = |key: &str, units: f64| Usd::try_from(text(&pricing[key]).parse::<f64>().ok()? * units).ok();
    Some(Price {
        input: times("prompt", 1e6)?,
        output: times("completion", 1e6)?,
        cache_read: times("input_cache_read", 1e6),
        cache_write: times("input_cache_write", 1e6),
        search: times("web_search", 1.0),
    })
}
