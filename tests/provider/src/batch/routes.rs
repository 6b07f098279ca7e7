use serde_json::{Value, json};

use super::{Batch, Service};
use crate::Response;
use crate::dialect::{Dialect, items};

/// `path` is what follows the base URL.
pub(crate) fn serve(service: &mut Service, is_post: bool, path: &str, body: &str) -> Option<Response> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let pieces: Vec<_> = path.strip_prefix("messages/").unwrap_or(path).split(['/', ':']).collect();
    let lines = |lines: &mut dyn Iterator<Item = Value>| {
        Response::raw(200, lines.map(|line| format!("{line}\n")).collect::<String>())
    };
    Some(match (is_post, &pieces[..]) {
        (true, ["files"]) => {
            service.files.push(body.to_owned());
            Response::json(json!({ "id": (service.files.len() - 1).to_string() }))
        }
        (true, ["batches"]) if path.starts_with("messages") => {
            let call = |call: &Value| (call["custom_id"].clone(), Dialect::Anthropic.to_chat(&call["params"], ""));
            service.start(Dialect::Anthropic, &Value::Null, items(&json["requests"]).map(call).collect())
        }
        (true, ["batches"]) => {
            let form = service.files.get(json["input_file_id"].as_str()?.parse::<usize>().ok()?)?;
            let call = |call: Value| (call["custom_id"].clone(), Dialect::Openai.to_chat(&call["body"], ""));
            let calls = form.lines().filter_map(|line| serde_json::from_str(line).ok()).map(call).collect();
            service.start(Dialect::Openai, &json["metadata"]["label"], calls)
        }
        (true, ["models", model, "batchGenerateContent"]) => {
            let call =
                |call: &Value| (call["metadata"]["key"].clone(), Dialect::Gemini.to_chat(&call["request"], model));
            let calls = items(&json["batch"]["inputConfig"]["requests"]["requests"]).map(call).collect();
            service.start(Dialect::Gemini, &json["batch"]["displayName"], calls)
        }
        (false, ["batches"]) => {
            let all: Value = service.batches.iter().enumerate().rev().map(|(id, batch)| batch.state(id)).collect();
            Response::json(json!({ "data": all, "operations": all, "has_more": false }))
        }
        (false, ["batches", id]) => Response::json(service.batch(id)?.state(id.parse().ok()?)),
        (true, ["batches", id, "cancel"]) => {
            service.batch(id)?.is_cancelling = true;
            Response::json(json!({}))
        }
        (false, ["batches", id, "results"]) => lines(&mut service.batch(id)?.results()),
        (false, ["files", file, "content"]) => {
            let (kind, id) = file.split_once('-')?;
            let belongs = |line: &Value| (line["response"]["status_code"] == 200) == (kind == "output");
            lines(&mut service.batch(id)?.results().filter(belongs))
        }
        _ => return None,
    })
}

impl Service {
    fn batch(&mut self, id: &str) -> Option<&mut Batch> {
        self.batches.get_mut(id.parse::<usize>().ok()?)
    }

    fn start(&mut self, dialect: Dialect, label: &Value, calls: Vec<(Value, Value)>) -> Response {
        self.requests_to_start += 1;
        let batch =
            Batch { dialect, label: label.clone(), calls, is_cancelling: false, ending: None, replies: Vec::new() };
        let (state, mishap) = (batch.state(self.batches.len()), self.mishap.take());
        self.batches.extend(mishap.as_ref().is_none_or(|mishap| mishap.is_started).then_some(batch));
        mishap.map_or(Response::json(state), |mishap| mishap.response)
    }
}
