//! Anthropic's Message Batches API.

use serde_json::{Value, json};

use super::{BatchWire, CANCELLED, EXPIRED, Listed, Outcome, each_line, from_cursor, page};
use crate::wire::json::{self, count, text};
use crate::wire::url_piece;
use crate::{BatchState, Closing, Fault};

const PATH: &str = "/messages/batches";

pub struct Anthropic;

impl BatchWire for Anthropic {
    fn limits(&self) -> (usize, usize) {
        (100_000, 256_000_000)
    }

    fn item(&self, id: &str, body: Value) -> Value {
        json!({ "custom_id": id, "params": body })
    }

    fn creation(&self, _label: &str, _model: &str, items: &str) -> (String, String) {
        (PATH.to_owned(), format!(r#"{{"requests":[{items}]}}"#))
    }

    fn state_path(&self, id: &str) -> String {
        format!("{PATH}/{}", url_piece(id))
    }

    fn state(&self, id: &str, body: &str) -> Result<BatchState, Fault> {
        let batch = json::parse(body, "processing_status")?;
        let any = |outcome: &str| count(&batch["request_counts"][outcome]) > 0;
        let closing = (batch["processing_status"] == "ended").then(|| match () {
            () if any("canceled") => Closing::Cancelled,
            () if any("expired") => Closing::Expired,
            () => Closing::Completed,
        });
        // This is what `results_url` names. The key is never sent to an address that a reply gives.
        Ok(BatchState { closing, results: vec![format!("{}/results", self.state_path(id))] })
    }

    fn results(&self, body: &str, take: &mut dyn FnMut(&str, Outcome)) -> Result<(), Fault> {
        each_line(body, |line| {
            let result = &line["result"];
            let outcome = match text(&result["type"]) {
                "succeeded" => Outcome::Replied(&result["message"]),
                "expired" => EXPIRED,
                "canceled" => CANCELLED,
                _ => Outcome::Refused(status_of(text(&result["error"]["error"]["type"])), &result["error"]),
            };
            take(text(&line["custom_id"]), outcome);
        })
    }

    fn listing_path(&self, cursor: Option<&str>) -> String {
        format!("{PATH}?limit=100{}", from_cursor("after_id", cursor))
    }

    fn listing(&self, body: &str) -> Result<(Vec<Listed>, Option<String>), Fault> {
        page(body, |batch| Listed {
            id: text(&batch["id"]).to_owned(),
            label: None,
            calls: batch["request_counts"].as_object().map(|counts| counts.values().map(count).sum::<u64>() as usize),
            created_at: text(&batch["created_at"]).parse().ok(),
        })
    }
}

fn status_of(error: &str) -> u16 {
    match error {
        "invalid_request_error" => 400,
        "authentication_error" => 401,
        "billing_error" => 402,
        "permission_error" => 403,
        "not_found_error" => 404,
        "request_too_large" => 413,
        "rate_limit_error" => 429,
        _ => 500,
    }
}
