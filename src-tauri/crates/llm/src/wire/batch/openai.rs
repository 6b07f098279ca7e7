//! OpenAI's Batch API.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{BatchWire, CANCELLED, EXPIRED, Listed, Outcome, each_line, from_cursor, page};
use crate::wire::json::{self, items, pruned, string, text};
use crate::wire::url_piece;
use crate::{BatchState, Closing, Fault};

const ENDPOINT: &str = "/v1/responses";

pub struct Openai;

impl BatchWire for Openai {
    fn limits(&self) -> (usize, usize) {
        (50_000, 200_000_000)
    }

    fn item(&self, id: &str, mut body: Value) -> Value {
        // A batch is a tier of its own.
        body["service_tier"].take();
        json!({ "custom_id": id, "method": "POST", "url": ENDPOINT, "body": pruned(body) })
    }

    fn upload_path(&self) -> Option<&'static str> {
        Some("/files")
    }

    fn creation(&self, label: &str, _model: &str, file: &str) -> (String, String) {
        let body = json!({ "input_file_id": file, "endpoint": ENDPOINT, "completion_window": "24h", "metadata": { "label": label } });
        ("/batches".to_owned(), body.to_string())
    }

    fn state_path(&self, id: &str) -> String {
        format!("/batches/{}", url_piece(id))
    }

    fn state(&self, _id: &str, body: &str) -> Result<BatchState, Fault> {
        let batch = json::parse(body, "status")?;
        let error = items(&batch["errors"]["data"]).next().unwrap_or(&Value::Null);
        let reason = || text(&error["message"]).to_owned();
        let closing = match text(&batch["status"]) {
            "completed" => Some(Closing::Completed),
            "expired" => Some(Closing::Expired),
            "cancelled" => Some(Closing::Cancelled),
            "failed" if error["code"] == "token_limit_exceeded" => Some(Closing::Overfull(reason())),
            "failed" => Some(Closing::Failed(reason())),
            _ => None,
        };
        let files = ["error_file_id", "output_file_id"].into_iter().filter_map(|key| string(&batch[key]));
        Ok(BatchState { closing, results: files.map(|file| format!("/files/{}/content", url_piece(&file))).collect() })
    }

    fn results(&self, body: &str, take: &mut dyn FnMut(&str, Outcome)) -> Result<(), Fault> {
        each_line(body, |line| {
            let response = &line["response"];
            let outcome = match (response["status_code"].as_u64(), text(&line["error"]["code"])) {
                (Some(200), _) => Outcome::Replied(&response["body"]),
                (_, "batch_expired") => EXPIRED,
                (_, "batch_cancelled") => CANCELLED,
                (Some(status), _) => Outcome::Refused(status as u16, &response["body"]),
                (None, _) => Outcome::Refused(500, line),
            };
            take(text(&line["custom_id"]), outcome);
        })
    }

    fn listing_path(&self, cursor: Option<&str>) -> String {
        format!("/batches?limit=100{}", from_cursor("after", cursor))
    }

    fn listing(&self, body: &str) -> Result<(Vec<Listed>, Option<String>), Fault> {
        page(body, |batch| Listed {
            id: text(&batch["id"]).to_owned(),
            label: Some(text(&batch["metadata"]["label"]).to_owned()),
            calls: None,
            created_at: batch["created_at"].as_i64().and_then(|seconds| Timestamp::from_second(seconds).ok()),
        })
    }
}
