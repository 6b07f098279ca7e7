//! What a response's headers say about waiting.

use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use reqwest::header::{DATE, HeaderMap};

/// The headers for a budget's size, what is left of it, and when it is whole again.
const BUDGETS: [[&str; 3]; 6] = [
    ["x-ratelimit-limit-requests", "x-ratelimit-remaining-requests", "x-ratelimit-reset-requests"],
    ["x-ratelimit-limit-tokens", "x-ratelimit-remaining-tokens", "x-ratelimit-reset-tokens"],
    [
        "anthropic-ratelimit-requests-limit",
        "anthropic-ratelimit-requests-remaining",
        "anthropic-ratelimit-requests-reset",
    ],
    ["anthropic-ratelimit-tokens-limit", "anthropic-ratelimit-tokens-remaining", "anthropic-ratelimit-tokens-reset"],
    [
        "anthropic-ratelimit-input-tokens-limit",
        "anthropic-ratelimit-input-tokens-remaining",
        "anthropic-ratelimit-input-tokens-reset",
    ],
    [
        "anthropic-ratelimit-output-tokens-limit",
        "anthropic-ratelimit-output-tokens-remaining",
        "anthropic-ratelimit-output-tokens-reset",
    ],
];

/// The state of the provider's scarcest budget, be it of requests or of tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Headroom {
    /// From 0 to 1.
    pub share_left: f64,
    pub whole_in: Option<Duration>,
}

impl Headroom {
    pub fn read(headers: &HeaderMap) -> Option<Headroom> {
        // Most servers send none, and this is quicker than looking for each.
        if !headers.keys().any(|name| name.as_str().contains("ratelimit")) {
            return None;
        }
        let budget = |[limit, remaining, reset]: [&str; 3]| {
            let share_left = number(headers, remaining)? / number(headers, limit).filter(|&limit| limit > 0.0)?;
            Some(Headroom { share_left, whole_in: delay(headers, reset) })
        };
        BUDGETS.into_iter().filter_map(budget).min_by(|a, b| a.share_left.total_cmp(&b.share_left))
    }
}

/// The longer of the two hints, since Azure sends `retry-after-ms: 0` beside `retry-after: 1`.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let precise = number(headers, "retry-after-ms").and_then(|millis| Duration::try_from_secs_f64(millis / 1e3).ok());
    delay(headers, "retry-after").max(precise)
}

pub(crate) fn should_retry(headers: &HeaderMap) -> Option<bool> {
    text(headers, "x-should-retry")?.parse().ok()
}

/// Reads `1.5`, `48s` or `6m0s`.
pub(crate) fn parse_duration(text: &str) -> Option<Duration> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => text.parse::<SignedDuration>().ok()?.try_into().ok(),
    }
}

/// A duration, or the time until a date. That is counted on the server's clock, as ours may be wrong.
fn delay(headers: &HeaderMap, name: &str) -> Option<Duration> {
    let date = |text: &str| text.parse().or_else(|_| DateTimeParser::new().parse_timestamp(text)).ok();
    let value = text(headers, name)?;
    parse_duration(value).or_else(|| {
        let now = text(headers, DATE.as_str()).and_then(date).unwrap_or_else(Timestamp::now);
        Some(date(value)?.duration_since(now).try_into().unwrap_or_default())
    })
}

fn number(headers: &HeaderMap, name: &str) -> Option<f64> {
    text(headers, name)?.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headroom(headers: &[(&'static str, &str)]) -> Option<Headroom> {
        Headroom::read(&headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
    }

    #[test]
    fn the_scarcest_budget_is_the_one_that_counts() {
        let openai = headroom(&[
            ("x-ratelimit-limit-requests", "100"),
            ("x-ratelimit-remaining-requests", "99"),
            ("x-ratelimit-reset-requests", "12ms"),
            ("x-ratelimit-limit-tokens", "1000"),
            ("x-ratelimit-remaining-tokens", "250"),
            ("x-ratelimit-reset-tokens", "1m0.5s"),
        ]);
        assert_eq!(openai, Some(Headroom { share_left: 0.25, whole_in: Some(Duration::from_millis(60_500)) }));
    }

    #[test]
    fn a_reset_time_is_counted_on_the_servers_clock() {
        let anthropic = headroom(&[
            ("date", "Wed, 19 Aug 2026 14:34:10 GMT"),
            ("anthropic-ratelimit-input-tokens-limit", "10"),
            ("anthropic-ratelimit-input-tokens-remaining", "0"),
            ("anthropic-ratelimit-input-tokens-reset", "2026-08-19T14:34:16Z"),
        ]);
        assert_eq!(anthropic, Some(Headroom { share_left: 0.0, whole_in: Some(Duration::from_secs(6)) }));
    }

    #[test]
    fn a_budget_of_no_known_size_is_ignored() {
        assert_eq!(headroom(&[("x-ratelimit-limit-tokens", "-1"), ("x-ratelimit-remaining-tokens", "-1")]), None);
    }
}
