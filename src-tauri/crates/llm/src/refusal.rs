//! Reading a provider's error. Gateways pass on one another's errors, so one reader serves them all.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::headers::{self, Headroom};
use crate::wire::items;
use crate::{Fault, FaultKind};

const MAX_MESSAGE_CHARS: usize = 400;
/// A longer wait means a spent quota, at which a run should pause and say so.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(3600);

const SPENT_LABELS: [&str; 9] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_not_active",
    "billing_hard_limit_reached",
    "billing_error",
    "spend_limit_exceeded",
    "spend_limit_reached",
    "usage_limit_exceeded",
    "perday",
];
const SPENT_WORDS: [&str; 3] = ["credit balance", "api usage limits", "key limit exceeded"];
const DAILY_WORDS: [&str; 3] = ["per day", "per-day", "daily"];
const SCHEMA_WORDS: [&str; 9] = [
    "schema",
    "response_format",
    "text.format",
    "output_config.format",
    "output format",
    "structured output",
    "mime type: 'application/json'",
    "json mode",
    "grammar",
];

struct Refusal {
    status: u16,
    /// The codes meant for programs, in lower case.
    labels: String,
    /// The message meant for people, in lower case.
    words: String,
    retry_after: Option<Duration>,
}

impl Fault {
    pub(crate) fn from_response(status: u16, headers: &HeaderMap, body: &str) -> Fault {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        // Google's compatible API wraps its error in a list.
        let parsed = parsed.get(0).unwrap_or(&parsed);
        let error = &parsed["error"];
        let said = [&error["metadata"]["raw"], &error["message"], error, &parsed["message"], &parsed["detail"]];
        let said = match status {
            300..400 => "the server redirects elsewhere, and a key is never sent on. Check the base URL",
            _ => said.into_iter().find_map(Value::as_str).unwrap_or(body),
        };
        let in_body =
            items(&error["details"]).find_map(|detail| headers::parse_duration(detail["retryDelay"].as_str()?));
        let refusal = Refusal {
            status,
            labels: ["type", "code", "param", "details"].map(|key| error[key].to_string()).concat().to_lowercase(),
            words: said.to_lowercase(),
            retry_after: headers::retry_after(headers).max(in_body),
        };
        let kind = match (refusal.kind(), headers::should_retry(headers)) {
            (FaultKind::Rejected, Some(true)) => FaultKind::Unavailable,
            (FaultKind::Unavailable, Some(false)) => FaultKind::Rejected,
            (FaultKind::RateLimited, Some(false)) => FaultKind::OutOfCredit,
            (kind, _) => kind,
        };
        let said: String = said.trim().chars().take(MAX_MESSAGE_CHARS).collect();
        let message = format!("HTTP {status}: {said}");
        Fault { kind, message, retry_after: refusal.retry_after, headroom: Headroom::read(headers) }
    }

    /// For an error that came in the body of a successful response.
    pub(crate) fn from_body(error: &Value, body: &str) -> Fault {
        let status = match &error["code"] {
            code if code == "rate_limit_exceeded" => 429,
            code => code
                .as_u64()
                .and_then(|code| code.try_into().ok())
                .filter(|code| (400..600).contains(code))
                .unwrap_or(500),
        };
        Fault::from_response(status, &HeaderMap::new(), body)
    }
}

impl Refusal {
    fn kind(&self) -> FaultKind {
        match self.status {
            _ if self.is_labelled(&SPENT_LABELS) => FaultKind::OutOfCredit,
            400 | 403 if self.says(&SPENT_WORDS) => FaultKind::OutOfCredit,
            // OpenRouter's moderation objects to one input, not to the key.
            403 if self.says(&["flagged"]) => FaultKind::Rejected,
            403 if !self.says(&["key", "permission", "denied"]) => FaultKind::Forbidden,
            401 | 403 => FaultKind::BadKey,
            400 if self.is_labelled(&["api_key_invalid"]) => FaultKind::BadKey,
            402 if self.retry_after.is_none() => FaultKind::OutOfCredit,
            // More tokens than a whole minute allows, so no wait would help.
            429 if self.says(&["request too large"]) => FaultKind::Rejected,
            402 | 429 if self.says(&DAILY_WORDS) || self.retry_after > Some(LONGEST_WAIT) => FaultKind::OutOfCredit,
            402 | 429 => FaultKind::RateLimited,
            // OpenRouter knows the model, but nobody serves it with what was asked for.
            404 if self.says(&["handle the requested parameters"]) => FaultKind::SchemaUnsupported,
            404 if self.says(&["no endpoints found that support"]) => FaultKind::Rejected,
            300..400 | 404 | 405 => FaultKind::UnknownModel,
            400 if self.is_labelled(&["model_not_found"]) || self.says(&["not a valid model"]) => {
                FaultKind::UnknownModel
            }
            400 | 422 if self.is_labelled(&SCHEMA_WORDS) || self.says(&SCHEMA_WORDS) => FaultKind::SchemaUnsupported,
            408 | 409 | 500.. => FaultKind::Unavailable,
            _ => FaultKind::Rejected,
        }
    }

    fn is_labelled(&self, codes: &[&str]) -> bool {
        codes.iter().any(|code| self.labels.contains(code))
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }
}
