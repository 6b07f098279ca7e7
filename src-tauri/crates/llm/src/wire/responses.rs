//! The Responses API of OpenAI and Azure.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::call::{Function, Turn};
use super::json::{self, count, items, of_type, pruned, string, text};
use super::{BEARER, Call, FILTERED, KeyHeader, Wire};
use crate::request::MAX_SEARCHES;
use crate::schema::Dialect;
use crate::{Attachment, Fault, FaultKind, Output, Reply, Stop, Usage};

#[derive(Debug, PartialEq, Eq)]
pub enum Responses {
    Openai,
    Azure,
}

impl Wire for Responses {
    fn key_header(&self) -> KeyHeader {
        match self {
            Responses::Openai => BEARER,
            Responses::Azure => ("api-key", ""),
        }
    }

    fn path(&self, _model: &str) -> Cow<'static, str> {
        "/responses".into()
    }

    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault> {
        let request = call.request;
        // Left to itself, the cache takes in each row too, and charges for writing what is never read.
        let explicit = (!call.concessions.no_cache_marks).then(|| json!({ "mode": "explicit" }));
        let system = call.system().map(|system| {
            let part = pruned(json!({ "type": "input_text", "text": system, "prompt_cache_breakpoint": explicit }));
            json!({ "role": "developer", "content": [part] })
        });
        let function = |Function { name, description, parameters, strict }| json!({ "type": "function", "name": name, "description": description, "parameters": parameters, "strict": strict });
        let search = request.web_search.then(|| json!({ "type": "web_search" }));
        let format = match &request.output {
            Output::Schema(schema) => {
                let (schema, strict) = schema.nearest(Dialect::Strict);
                Some(json!({ "type": "json_schema", "name": "answer", "strict": strict, "schema": schema }))
            }
            _ => call.uses_json_mode().then(|| json!({ "type": "json_object" })),
        };
        let effort = call.thinking(&["medium"], &["none", "low"]);
        Ok(json::to_bytes(&pruned(json!({
            "model": request.model,
            "input": system.into_iter().chain(call.turns().flat_map(input_items)).collect::<Value>(),
            "max_output_tokens": request.max_output_tokens,
            "store": false,
            // A project may be set to a dearer tier than the one that was quoted.
            "service_tier": (*self == Responses::Openai).then_some("default"),
            "temperature": call.temperature(),
            "text": format.map(|format| json!({ "format": format })),
            "tools": call.functions().map(function).chain(search).collect::<Value>(),
            "tool_choice": call.forces_tool().then_some("required"),
            "max_tool_calls": request.web_search.then_some(MAX_SEARCHES),
            "reasoning": effort.map(|effort| json!({ "effort": effort })),
            // With nothing stored, reasoning can only be replayed in this form.
            "include": effort.map(|_| ["reasoning.encrypted_content"]),
            "prompt_cache_options": explicit,
        }))))
    }

    fn decode(&self, body: &str) -> Result<Reply, Fault> {
        let mut response = json::parse(body, "output")?;
        let output = response["output"].take();
        let answers = of_type(&output, "message").filter(|message| message["phase"] != "commentary");
        let parts = answers.flat_map(|message| items(&message["content"]));
        let refusal = parts.clone().find_map(|part| string(&part["refusal"]));
        let stop = match (refusal, text(&response["status"])) {
            (Some(reason), _) => Stop::Refused(reason),
            _ if response["incomplete_details"]["reason"] == "content_filter" => Stop::Refused(FILTERED.to_owned()),
            (_, "incomplete") => Stop::Truncated,
            (_, "completed" | "") => Stop::Finished,
            (_, status) => return Err(Fault::new(FaultKind::Lost, format!("the provider left its reply {status}"))),
        };
        let tool_call = |(position, call): (usize, &Value)| {
            json::tool_call(position, &call["call_id"], &call["name"], &call["arguments"])
        };
        Ok(Reply {
            text: parts.clone().map(|part| text(&part["text"])).collect(),
            tool_calls: of_type(&output, "function_call").enumerate().map(tool_call).collect(),
            sources: json::sources(parts.flat_map(|part| items(&part["annotations"])), "url"),
            stop,
            usage: usage(&response, &output),
            served_model: string(&response["model"]),
            service_tier: string(&response["service_tier"]),
            turn: output,
            ..Reply::default()
        })
    }
}

fn input_items(turn: Turn) -> Vec<Value> {
    let part = |file: &Attachment| match file.is_pdf() {
        true => json!({ "type": "input_file", "filename": file.name, "file_data": file.data_url() }),
        // At its original size, an image has no bound on its tokens.
        false => json!({ "type": "input_image", "image_url": file.data_url(), "detail": "high" }),
    };
    match turn {
        Turn::User { text, attachments: [] } => vec![json!({ "role": "user", "content": text })],
        Turn::User { text, attachments } => {
            let content: Value =
                attachments.iter().map(part).chain([json!({ "type": "input_text", "text": text })]).collect();
            vec![json!({ "role": "user", "content": content })]
        }
        Turn::Assistant(output) => {
            let mut output: Vec<_> = items(output).cloned().collect();
            // Reasoning that led to nothing is refused.
            while output.pop_if(|item| item["type"] == "reasoning").is_some() {}
            output
        }
        Turn::ToolResult { call_id, content, .. } => {
            vec![json!({ "type": "function_call_output", "call_id": call_id, "output": content })]
        }
    }
}

fn usage(response: &Value, output: &Value) -> Option<Usage> {
    let (counts, cache) = (&response["usage"], &response["usage"]["input_tokens_details"]);
    let (read, written) = (count(&cache["cached_tokens"]), count(&cache["cache_write_tokens"]));
    // Opening a page is a search call too, but has no fee.
    let is_search = |call: &&Value| matches!(text(&call["action"]["type"]), "search" | "");
    let stated = response["tool_usage"]["web_search"]["num_requests"].as_u64();
    let searches = stated.unwrap_or_else(|| of_type(output, "web_search_call").filter(is_search).count() as u64);
    Some(Usage {
        searches,
        ..Usage::inclusive(counts["input_tokens"].as_u64()?, read, written, count(&counts["output_tokens"]))
    })
}
