//! Why a call brought no reply, sorted by what can be done about it.

use std::error::Error;
use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

const MAX_MESSAGE_CHARS: usize = 400;
const OUT_OF_CREDIT: [&str; 6] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "billing_hard_limit_reached",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    BadKey,
    OutOfCredit,
    UnknownModel,
    /// No connection was made, so nothing was billed.
    Unreachable,
    RateLimited,
    /// The provider said that it could not answer just now.
    Unavailable,
    /// The request may have arrived, and been billed, but no readable reply came back.
    Lost,
    /// As `Lost`, because the time limit passed.
    TimedOut,
    /// The provider has no native schema mode for this model.
    SchemaUnsupported,
    /// Something about this request, such as its length. Sending it again will not help.
    Rejected,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    /// Free of the key.
    pub message: String,
    /// How long the provider asked us to wait.
    pub retry_after: Option<Duration>,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault { kind, message: message.into(), retry_after: None }
    }

    pub fn may_be_billed(&self) -> bool {
        matches!(self.kind, FaultKind::Lost | FaultKind::TimedOut)
    }

    pub(crate) fn from_transport(error: &reqwest::Error) -> Fault {
        let cause = std::iter::successors(Some(error as &dyn Error), |&error| error.source()).last();
        let cause = cause.map(ToString::to_string).unwrap_or_default();
        if error.is_connect() {
            Fault::new(FaultKind::Unreachable, format!("no connection: {cause}"))
        } else if error.is_timeout() {
            Fault::new(FaultKind::TimedOut, "no reply came within the time limit")
        } else {
            Fault::new(FaultKind::Lost, format!("the connection broke: {cause}"))
        }
    }

    pub(crate) fn from_response(status: u16, headers: &HeaderMap, body: &str) -> Fault {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let error = &parsed["error"];
        let said =
            [&error["message"], error, &parsed["message"], &parsed["detail"]].into_iter().find_map(Value::as_str);
        let said: String = said.unwrap_or(body).trim().chars().take(MAX_MESSAGE_CHARS).collect();
        let labels = format!("{} {} {}", error["type"], error["code"], error["param"]);
        let retry_after = retry_after(headers);
        let mentions = |word: &str| labels.contains(word) || said.contains(word);
        let kind = match status {
            _ if OUT_OF_CREDIT.iter().any(|code| labels.contains(code)) => FaultKind::OutOfCredit,
            401 | 403 => FaultKind::BadKey,
            402 if retry_after.is_none() => FaultKind::OutOfCredit,
            402 | 429 => FaultKind::RateLimited,
            300..400 | 404 | 405 => FaultKind::UnknownModel,
            400 if labels.contains("model_not_found") => FaultKind::UnknownModel,
            400 | 422 if mentions("response_format") || mentions("json_schema") => FaultKind::SchemaUnsupported,
            408 | 409 | 500.. => FaultKind::Unavailable,
            _ => FaultKind::Rejected,
        };
        Fault { kind, message: format!("HTTP {status}: {said}"), retry_after }
    }
}

/// The longer of the two hints, since Azure sends `retry-after-ms: 0` beside `retry-after: 1`.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let hint = |name: &str, per_second: f64| {
        Duration::try_from_secs_f64(headers.get(name)?.to_str().ok()?.parse::<f64>().ok()? / per_second).ok()
    };
    hint("retry-after", 1.0).max(hint("retry-after-ms", 1000.0))
}
