//! Anthropic's Messages API.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::call::{Function, Turn, alternating};
use super::json::{self, count, items, of_type, pruned, string, text};
use super::{Call, KeyHeader, Page, Wire, url_piece};
use crate::request::MAX_SEARCHES;
use crate::schema::Dialect;
use crate::{Attachment, Fault, FaultKind, Output, Reply, Stop, Usage};

const MIN_THINKING_BUDGET: u32 = 1024;
const MAX_TEMPERATURE: f64 = 1.0;

#[derive(Debug)]
pub struct Anthropic;

impl Wire for Anthropic {
    fn key_header(&self) -> KeyHeader {
        ("x-api-key", "")
    }

    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        // Later versions refuse a temperature for every model.
        &[("anthropic-version", "2023-06-01")]
    }

    fn path(&self, _model: &str) -> Cow<'static, str> {
        "/messages".into()
    }

    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault> {
        let request = call.request;
        let mark = (!call.concessions.no_cache_marks).then(|| json!({ "type": "ephemeral" }));
        let system =
            call.system().map(|system| [pruned(json!({ "type": "text", "text": system, "cache_control": mark }))]);
        let function = |Function { name, description, parameters, .. }| json!({ "name": name, "description": description, "input_schema": parameters });
        let search = request
            .web_search
            .then(|| json!({ "type": "web_search_20250305", "name": "web_search", "max_uses": MAX_SEARCHES }));
        let output_config = match &request.output {
            Output::Schema(schema) => {
                let too_open =
                    || Fault::new(FaultKind::SchemaUnsupported, "Anthropic cannot enforce a schema with open parts");
                let schema = schema.in_dialect(Dialect::Anthropic).ok_or_else(too_open)?;
                Some(json!({ "format": { "type": "json_schema", "schema": schema } }))
            }
            _ => None,
        };
        Ok(json::to_bytes(&pruned(json!({
            "model": request.model,
            "max_tokens": request.max_output_tokens,
            "system": system,
            "messages": alternating(call.turns().map(blocks), "content"),
            "temperature": call.temperature().filter(|_| !request.thinking).map(|wanted| wanted.min(MAX_TEMPERATURE)),
            "output_config": output_config,
            "tools": call.functions().map(function).chain(search).collect::<Value>(),
            "tool_choice": call.forces_tool().then(|| json!({ "type": "any" })),
            "thinking": thinking(call),
        }))))
    }

    fn decode(&self, body: &str) -> Result<Reply, Fault> {
        let mut message = json::parse(body, "content")?;
        let content = message["content"].take();
        let stop = match text(&message["stop_reason"]) {
            // Going on after a pause would buy a second reply under the first one's reservation.
            "max_tokens" | "model_context_window_exceeded" | "pause_turn" => Stop::Truncated,
            "refusal" => {
                let reason = ["explanation", "category"].iter().find_map(|key| string(&message["stop_details"][key]));
                Stop::Refused(reason.unwrap_or_else(|| "the model declined".to_owned()))
            }
            "schema_enforcement_failed" => {
                Stop::Refused("the provider could not hold the reply to the schema".to_owned())
            }
            _ => Stop::Finished,
        };
        // What comes before the last search is the model's talk about searching.
        let last_search =
            content.as_array().and_then(|all| all.iter().rposition(|block| block["type"] == "web_search_tool_result"));
        let answer = items(&content).skip(last_search.unwrap_or(0)).filter(|block| block["type"] == "text");
        let mut sources = json::sources(items(&content).flat_map(|block| items(&block["citations"])), "url");
        if sources.is_empty() {
            // An answer in JSON cites nothing.
            sources = json::sources(
                of_type(&content, "web_search_tool_result").flat_map(|block| items(&block["content"])),
                "url",
            );
        }
        let calls = of_type(&content, "tool_use").filter(|_| !matches!(stop, Stop::Refused(_)));
        let tool_call =
            |(position, call): (usize, &Value)| json::tool_call(position, &call["id"], &call["name"], &call["input"]);
        Ok(Reply {
            text: answer.map(|block| text(&block["text"])).collect(),
            tool_calls: calls.enumerate().map(tool_call).collect(),
            sources,
            stop,
            usage: usage(&message["usage"]),
            served_model: string(&message["model"]),
            service_tier: string(&message["usage"]["service_tier"]),
            turn: content,
            ..Reply::default()
        })
    }

    fn listing_path(&self, cursor: Option<&str>) -> String {
        format!("/models?limit=1000{}", cursor.map(|id| format!("&after_id={}", url_piece(id))).unwrap_or_default())
    }

    fn decode_listing(&self, body: &str) -> Result<Page, Fault> {
        let page = json::parse(body, "data")?;
        let next = string(&page["last_id"]).filter(|_| page["has_more"] == true);
        Ok(Page::unpriced(items(&page["data"]).filter_map(|model| model["id"].as_str()), next))
    }
}

fn thinking(call: &Call) -> Option<Value> {
    let limit = call.request.max_output_tokens;
    let budget = (limit / 2).max(MIN_THINKING_BUDGET);
    let mut on = vec![json!({ "type": "adaptive" })];
    on.extend((budget < limit).then(|| json!({ "type": "enabled", "budget_tokens": budget })));
    call.thinking(&on, &[json!({ "type": "disabled" }), json!({ "type": "between_tools" })])
}

fn blocks(turn: Turn) -> (&'static str, Vec<Value>) {
    let block = |file: &Attachment| {
        let source = json!({ "type": "base64", "media_type": file.media_type, "data": file.base64() });
        json!({ "type": if file.is_pdf() { "document" } else { "image" }, "source": source })
    };
    match turn {
        Turn::User { text, attachments } => {
            let text = (!text.is_empty()).then(|| json!({ "type": "text", "text": text }));
            ("user", attachments.iter().map(block).chain(text).collect())
        }
        Turn::Assistant(content) => ("assistant", items(content).cloned().collect()),
        Turn::ToolResult { call_id, content, .. } => {
            ("user", vec![json!({ "type": "tool_result", "tool_use_id": call_id, "content": content })])
        }
    }
}

fn usage(counts: &Value) -> Option<Usage> {
    Some(Usage {
        uncached_input: counts["input_tokens"].as_u64()?,
        cache_read: count(&counts["cache_read_input_tokens"]),
        cache_write: count(&counts["cache_creation_input_tokens"]),
        output: count(&counts["output_tokens"]),
        searches: count(&counts["server_tool_use"]["web_search_requests"]),
    })
}
