//! Google's generateContent.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::call::{Function, Turn, alternating, caller};
use super::json::{self, count, items, pruned, string, text};
use super::{Call, FILTERED, KeyHeader, Page, Wire, url_piece};
use crate::schema::Dialect;
use crate::{Attachment, Fault, Output, Reply, Stop, Usage};

#[derive(Debug)]
pub struct Gemini;

impl Wire for Gemini {
    fn key_header(&self) -> KeyHeader {
        ("x-goog-api-key", "")
    }

    fn path(&self, model: &str) -> Cow<'static, str> {
        format!("/models/{}:generateContent", url_piece(bare_name(model))).into()
    }

    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault> {
        let request = call.request;
        let schema = match &request.output {
            Output::Schema(schema) => Some(schema.nearest(Dialect::Gemini).0),
            _ => None,
        };
        let function = |Function { name, description, parameters, .. }| json!({ "name": name, "description": description, "parametersJsonSchema": parameters });
        let functions: Vec<_> = call.functions().map(function).collect();
        let functions = (!functions.is_empty()).then(|| json!({ "functionDeclarations": functions }));
        let search = request.web_search.then(|| json!({ "googleSearch": {} }));
        let thinking = call.thinking(
            &[json!({ "thinkingLevel": "HIGH" }), json!({ "thinkingBudget": -1 })],
            &[json!({ "thinkingBudget": 0 }), json!({ "thinkingLevel": "LOW" })],
        );
        Ok(json::to_bytes(&pruned(json!({
            "systemInstruction": call.system().map(|system| json!({ "parts": [{ "text": system }] })),
            "contents": alternating(call.turns().map(parts).collect::<Result<Vec<_>, _>>()?, "parts"),
            "tools": functions.into_iter().chain(search).collect::<Value>(),
            "toolConfig": call.forces_tool().then(|| json!({ "functionCallingConfig": { "mode": "ANY" } })),
            "generationConfig": pruned(json!({
                "maxOutputTokens": request.max_output_tokens,
                "temperature": call.temperature(),
                "responseMimeType": (schema.is_some() || call.uses_json_mode()).then_some("application/json"),
                "responseJsonSchema": schema,
                "thinkingConfig": thinking,
            })),
        }))))
    }

    fn decode(&self, body: &str) -> Result<Reply, Fault> {
        let response = json::parse(body, "candidates").or_else(|_| json::parse(body, "promptFeedback"))?;
        let candidate = &response["candidates"][0];
        let (parts, grounding) = (&candidate["content"]["parts"], &candidate["groundingMetadata"]);
        let stop = match (string(&response["promptFeedback"]["blockReason"]), text(&candidate["finishReason"])) {
            (Some(reason), _) => Stop::Refused(format!("{FILTERED} ({reason})")),
            (_, "STOP" | "") => Stop::Finished,
            (_, "MAX_TOKENS" | "CONTINUATION") => Stop::Truncated,
            (_, reason) => Stop::Refused(format!("the provider stopped the reply ({reason})")),
        };
        let tool_call =
            |(position, call): (usize, &Value)| json::tool_call(position, &call["id"], &call["name"], &call["args"]);
        let searches = items(&grounding["webSearchQueries"]).filter(|query| !text(query).is_empty()).count() as u64;
        Ok(Reply {
            text: items(parts).filter(|part| part["thought"] != true).map(|part| text(&part["text"])).collect(),
            tool_calls: items(parts).filter_map(|part| part.get("functionCall")).enumerate().map(tool_call).collect(),
            sources: json::sources(items(&grounding["groundingChunks"]).map(|chunk| &chunk["web"]), "uri"),
            stop,
            usage: tokens(&response["usageMetadata"]).map(|tokens| Usage { searches, ..tokens }),
            served_model: string(&response["modelVersion"]),
            service_tier: string(&response["usageMetadata"]["serviceTier"]),
            turn: parts.clone(),
            ..Reply::default()
        })
    }

    fn listing_path(&self, cursor: Option<&str>) -> String {
        format!(
            "/models?pageSize=1000{}",
            cursor.map(|token| format!("&pageToken={}", url_piece(token))).unwrap_or_default()
        )
    }

    fn decode_listing(&self, body: &str) -> Result<Page, Fault> {
        let page = json::parse(body, "models")?;
        let writes =
            |model: &&Value| items(&model["supportedGenerationMethods"]).any(|method| method == "generateContent");
        let names = items(&page["models"]).filter(writes).map(|model| bare_name(text(&model["name"])));
        Ok(Page::unpriced(names, string(&page["nextPageToken"])))
    }
}

pub(super) fn bare_name(model: &str) -> &str {
    model.strip_prefix("models/").unwrap_or(model)
}

fn parts(turn: Turn) -> Result<(&'static str, Vec<Value>), Fault> {
    let part = |file: &Attachment| json!({ "inlineData": { "mimeType": file.media_type, "data": file.base64() } });
    Ok(match turn {
        Turn::User { text, attachments } => {
            ("user", attachments.iter().map(part).chain([json!({ "text": text })]).collect())
        }
        Turn::Assistant(parts) => ("model", items(parts).cloned().collect()),
        Turn::ToolResult { call_id, content, earlier } => {
            let (name, turn) = caller(earlier, call_id)?;
            // An id that we made up would mean nothing to Gemini.
            let id = items(turn).any(|part| part["functionCall"]["id"] == call_id).then_some(call_id);
            let response = pruned(json!({ "id": id, "name": name, "response": { "output": content } }));
            ("user", vec![json!({ "functionResponse": response })])
        }
    })
}

fn tokens(counts: &Value) -> Option<Usage> {
    let input = counts["promptTokenCount"].as_u64()?.saturating_add(count(&counts["toolUsePromptTokenCount"]));
    let output = count(&counts["candidatesTokenCount"]).saturating_add(count(&counts["thoughtsTokenCount"]));
    Some(Usage::inclusive(input, count(&counts["cachedContentTokenCount"]), 0, output))
}
