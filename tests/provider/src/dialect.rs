//! The formats of OpenAI, Anthropic and Gemini. A script sees every call, and gives every reply, as Chat Completions.

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Openai,
    Anthropic,
    Gemini,
}

pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn message(role: &Value, content: &Value) -> Value {
    let text = content
        .as_str()
        .map_or_else(|| items(content).filter_map(|part| part["text"].as_str()).collect(), str::to_owned);
    json!({ "role": if role == "developer" { "system" } else { role.as_str().unwrap_or("assistant") }, "content": text })
}

impl Dialect {
    /// The request as it came is kept under `original`. Gemini's `model` is in the path.
    pub fn to_chat(self, body: &Value, model: &str) -> Value {
        let (system, turns, content, limit, schema) = match self {
            Dialect::Openai => {
                (&Value::Null, &body["input"], "content", &body["max_output_tokens"], &body["text"]["format"]["schema"])
            }
            Dialect::Anthropic => (
                &body["system"],
                &body["messages"],
                "content",
                &body["max_tokens"],
                &body["output_config"]["format"]["schema"],
            ),
            Dialect::Gemini => {
                let config = &body["generationConfig"];
                (
                    &body["systemInstruction"]["parts"],
                    &body["contents"],
                    "parts",
                    &config["maxOutputTokens"],
                    &config["responseJsonSchema"],
                )
            }
        };
        let system = (!system.is_null()).then(|| message(&"system".into(), system));
        let messages: Value =
            system.into_iter().chain(items(turns).map(|turn| message(&turn["role"], &turn[content]))).collect();
        let format = schema.is_object().then(|| json!({ "type": "json_schema", "json_schema": { "schema": schema } }));
        let model = body["model"].as_str().unwrap_or(model);
        json!({ "model": model, "messages": messages, "max_tokens": limit, "response_format": format, "original": body })
    }

    pub fn reply(self, chat: &Value) -> Value {
        let (text, model) = (&chat["choices"][0]["message"]["content"], &chat["model"]);
        let (input, output) = (&chat["usage"]["prompt_tokens"], &chat["usage"]["completion_tokens"]);
        let ending = |whole, cut| if chat["choices"][0]["finish_reason"] == "length" { cut } else { whole };
        let usage = json!({ "input_tokens": input, "output_tokens": output });
        match self {
            Dialect::Openai => json!({
                "model": model, "status": ending("completed", "incomplete"), "usage": usage,
                "output": [{ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] }],
            }),
            Dialect::Anthropic => json!({
                "model": model, "stop_reason": ending("end_turn", "max_tokens"), "usage": usage,
                "content": [{ "type": "text", "text": text }],
            }),
            Dialect::Gemini => json!({
                "modelVersion": model, "usageMetadata": { "promptTokenCount": input, "candidatesTokenCount": output },
                "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": ending("STOP", "MAX_TOKENS") }],
            }),
        }
    }
}
