//! Google's batchGenerateContent, with the calls and the results inline.

use serde_json::{Value, json};

use super::{BatchWire, Listed, Outcome, from_cursor};
use crate::wire::gemini::bare_name;
use crate::wire::json::{count, items, string, text, unreadable};
use crate::wire::url_piece;
use crate::{BatchState, Closing, Fault};

pub struct Gemini;

impl BatchWire for Gemini {
    fn limits(&self) -> (usize, usize) {
        (usize::MAX, 20_000_000)
    }

    fn item(&self, id: &str, body: Value) -> Value {
        json!({ "request": body, "metadata": { "key": id } })
    }

    fn creation(&self, label: &str, model: &str, items: &str) -> (String, String) {
        (
            format!("/models/{}:batchGenerateContent", url_piece(bare_name(model))),
            format!(r#"{{"batch":{{"displayName":"{label}","inputConfig":{{"requests":{{"requests":[{items}]}}}}}}}}"#),
        )
    }

    fn id(&self, body: &str) -> Result<String, Fault> {
        Ok(id_of(&operation(body)?))
    }

    fn state_path(&self, id: &str) -> String {
        format!("/batches/{}", url_piece(id))
    }

    fn state(&self, id: &str, body: &str) -> Result<BatchState, Fault> {
        let operation = operation(body)?;
        let closing = match text(&operation["metadata"]["state"]).rsplit('_').next() {
            Some("SUCCEEDED") => Some(Closing::Completed),
            Some("EXPIRED") => Some(Closing::Expired),
            Some("CANCELLED") => Some(Closing::Cancelled),
            Some("FAILED") => Some(Closing::Failed(text(&operation["error"]["message"]).to_owned())),
            _ => None,
        };
        Ok(BatchState { closing, results: vec![self.state_path(id)] })
    }

    fn results(&self, body: &str, take: &mut dyn FnMut(&str, Outcome)) -> Result<(), Fault> {
        let operation = operation(body)?;
        let output = operation["metadata"].get("output").unwrap_or(&operation["response"]);
        for item in items(&output["inlinedResponses"]["inlinedResponses"]) {
            let outcome = match &item["error"] {
                Value::Null => Outcome::Replied(&item["response"]),
                error => Outcome::Refused(status_of(count(&error["code"])), item),
            };
            take(text(&item["metadata"]["key"]), outcome);
        }
        Ok(())
    }

    fn cancel_path(&self, id: &str) -> String {
        format!("{}:cancel", self.state_path(id))
    }

    fn listing_path(&self, cursor: Option<&str>) -> String {
        format!("/batches?pageSize=100{}", from_cursor("pageToken", cursor))
    }

    fn listing(&self, body: &str) -> Result<(Vec<Listed>, Option<String>), Fault> {
        // An account with no batches gives an empty object.
        let page: Value = serde_json::from_str(body).map_err(unreadable)?;
        let listed = |operation: &Value| Listed {
            id: id_of(operation),
            label: Some(text(&operation["metadata"]["displayName"]).to_owned()),
            calls: None,
            created_at: text(&operation["metadata"]["createTime"]).parse().ok(),
        };
        Ok((items(&page["operations"]).map(listed).collect(), string(&page["nextPageToken"])))
    }
}

/// An `error` in it is how the batch ended, and no fault of the request that fetched it.
fn operation(body: &str) -> Result<Value, Fault> {
    let operation: Value = serde_json::from_str(body).map_err(unreadable)?;
    if operation["name"].is_string() { Ok(operation) } else { Err(unreadable("it has no name")) }
}

fn id_of(operation: &Value) -> String {
    text(&operation["name"]).trim_start_matches("batches/").to_owned()
}

/// The HTTP status for one of gRPC's codes.
fn status_of(code: u64) -> u16 {
    match code {
        3 | 9 | 11 => 400,
        5 => 404,
        7 => 403,
        8 => 429,
        16 => 401,
        _ => 500,
    }
}
