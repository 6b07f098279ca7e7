//! Ollama's own API. Its Chat Completions cannot be told not to cut a long prompt.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::call::{Function, Turn, caller};
use super::json::{self, count, items, pruned, string, text};
use super::{Call, Page, Wire, chat};
use crate::{Attachment, Fault, FaultKind, Output, ProviderKind, Reply, Request, Stop, Usage};

const MIN_CONTEXT_TOKENS: u64 = 8192;

#[derive(Debug)]
pub struct Ollama;

impl Wire for Ollama {
    fn path(&self, _model: &str) -> Cow<'static, str> {
        "/api/chat".into()
    }

    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault> {
        let request = call.request;
        if request.attachments.iter().any(Attachment::is_pdf) {
            return Err(Fault::new(FaultKind::Rejected, "Ollama takes images, but no PDFs"));
        }
        let system = call.system().map(|system| Ok(json!({ "role": "system", "content": system })));
        let format = match &request.output {
            Output::Schema(schema) => Some(schema.full().clone()),
            _ => call.uses_json_mode().then(|| "json".into()),
        };
        Ok(json::to_bytes(&pruned(json!({
            "model": request.model,
            "messages": system.into_iter().chain(call.turns().map(message)).collect::<Result<Value, _>>()?,
            "stream": false,
            // By default, what does not fit the context is dropped without a word.
            "truncate": false,
            "shift": false,
            "format": format,
            "tools": call.functions().map(Function::nested).collect::<Value>(),
            "think": call.thinking(&[true], &[false]),
            "options": pruned(json!({
                "num_ctx": call.concessions.context_tokens,
                "num_predict": request.max_output_tokens,
                "temperature": call.temperature(),
            })),
        }))))
    }

    fn decode(&self, body: &str) -> Result<Reply, Fault> {
        let mut response = json::parse(body, "message")?;
        if response["done"] == false {
            return Err(Fault::new(FaultKind::Lost, "Ollama gave up partway through its reply"));
        }
        let message = response["message"].take();
        Ok(Reply {
            text: text(&message["content"]).to_owned(),
            tool_calls: chat::tool_calls(&message),
            stop: if response["done_reason"] == "length" { Stop::Truncated } else { Stop::Finished },
            usage: response["eval_count"]
                .as_u64()
                .map(|output| Usage::plain(count(&response["prompt_eval_count"]), output)),
            served_model: string(&response["model"]),
            turn: message,
            ..Reply::default()
        })
    }

    fn listing_path(&self, _cursor: Option<&str>) -> String {
        "/api/tags".to_owned()
    }

    fn decode_listing(&self, body: &str) -> Result<Page, Fault> {
        Ok(Page::unpriced(
            items(&json::parse(body, "models")?["models"]).filter_map(|model| model["name"].as_str()),
            None,
        ))
    }
}

/// A context that should hold the request and its reply. Context takes memory, so this counts two
/// bytes a token rather than the worst case; if that falls short, Ollama says so. It grows in few
/// steps, because each one loads the model again.
pub fn context_tokens(request: &Request) -> u64 {
    let input = request.input_bytes() as u64 / 2 + request.hidden_tokens(ProviderKind::Ollama);
    (input + u64::from(request.max_output_tokens)).next_power_of_two().max(MIN_CONTEXT_TOKENS)
}

fn message(turn: Turn) -> Result<Value, Fault> {
    Ok(match turn {
        Turn::User { text, attachments } => {
            let images: Value = attachments.iter().map(Attachment::base64).collect();
            pruned(json!({ "role": "user", "content": text, "images": images }))
        }
        Turn::Assistant(message) => message.clone(),
        Turn::ToolResult { call_id, content, earlier } => {
            json!({ "role": "tool", "tool_call_id": call_id, "tool_name": caller(earlier, call_id)?.0, "content": content })
        }
    })
}
