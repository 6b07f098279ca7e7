//! A batch's state and results, as each provider documents them. Results come last first, since no order is promised.

use serde_json::{Value, json};

use super::{Batch, Ending};
use crate::dialect::Dialect;

impl Batch {
    pub(super) fn state(&self, id: usize) -> Value {
        let word = |[under_way, completed, expired, cancelled, failed]: [&'static str; 5]| match self.ending {
            None => under_way,
            Some(Ending::Completed) => completed,
            Some(Ending::Expired(_)) => expired,
            Some(Ending::Cancelled(_)) => cancelled,
            Some(Ending::Failed(..)) => failed,
        };
        let error = match self.ending {
            Some(Ending::Failed(code, message)) => Some(json!({ "code": code, "message": message })),
            _ => None,
        };
        let has_results = self.ending.is_some() && error.is_none();
        match self.dialect {
            Dialect::Openai => json!({
                "id": id.to_string(), "metadata": { "label": self.label },
                "status": word(["in_progress", "completed", "expired", "cancelled", "failed"]),
                "errors": error.map(|error| json!({ "data": [error] })),
                "output_file_id": has_results.then(|| format!("output-{id}")),
                "error_file_id": has_results.then(|| format!("error-{id}")),
            }),
            Dialect::Anthropic => json!({
                "id": id.to_string(),
                "processing_status": if self.ending.is_some() { "ended" } else { "in_progress" },
                "request_counts": {
                    "succeeded": self.replies.len(),
                    word(["processing", "errored", "expired", "canceled", "errored"]): self.calls.len() - self.replies.len(),
                },
            }),
            Dialect::Gemini => json!({
                "name": format!("batches/{id}"), "done": self.ending.is_some(), "error": error,
                "metadata": {
                    "displayName": self.label,
                    "state": format!("BATCH_STATE_{}", word(["RUNNING", "SUCCEEDED", "EXPIRED", "CANCELLED", "FAILED"])),
                    "output": { "inlinedResponses": { "inlinedResponses": self.results().collect::<Value>() } },
                },
            }),
        }
    }

    pub(super) fn results(&self) -> impl Iterator<Item = Value> {
        let is_expired = matches!(self.ending, Some(Ending::Expired(_)));
        self.calls.iter().enumerate().rev().filter_map(move |(position, (id, _))| {
            Some(match (self.dialect, self.replies.get(position)) {
                (Dialect::Openai, Some((status, body))) => {
                    json!({ "custom_id": id, "response": { "status_code": status, "body": body }, "error": null })
                }
                (Dialect::Openai, None) => {
                    json!({ "custom_id": id, "response": null, "error": { "code": if is_expired { "batch_expired" } else { "batch_cancelled" } } })
                }
                (Dialect::Anthropic, Some((200, body))) => {
                    let mut message = body.clone();
                    message["usage"]["service_tier"] = "batch".into();
                    json!({ "custom_id": id, "result": { "type": "succeeded", "message": message } })
                }
                (Dialect::Anthropic, Some((status, body))) => {
                    let kind = if *status == 400 { "invalid_request_error" } else { "api_error" };
                    let error = json!({ "type": "error", "error": { "type": kind, "message": body["error"]["message"] } });
                    json!({ "custom_id": id, "result": { "type": "errored", "error": error } })
                }
                (Dialect::Anthropic, None) => {
                    json!({ "custom_id": id, "result": { "type": if is_expired { "expired" } else { "canceled" } } })
                }
                (Dialect::Gemini, Some((200, body))) => json!({ "metadata": { "key": id }, "response": body }),
                (Dialect::Gemini, Some((status, body))) => {
                    json!({ "metadata": { "key": id }, "error": { "code": if *status == 400 { 3 } else { 13 }, "message": body["error"]["message"] } })
                }
                (Dialect::Gemini, None) => return None,
            })
        })
    }
}
