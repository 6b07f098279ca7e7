//! Passwords and tokens that were typed where a named secret belongs.
//!
//! They are taken out as a workflow is read or saved. What takes their place still counts as typed, so
//! the problem stays until it is mended.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

pub const CURE: &str = "A password or token is typed here, and Rowmill does not keep it. Use a named secret: add one \
                        in Settings or with rowmill secret add, and refer to it as";
const REMOVED: &str = "REMOVED";

/// Each has what goes before the credential as its first group, and what follows as its second.
static IN_TEXT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r#"(://)(?:[^/\s?#:@"'`]*:[^/\s"'`]*|[^/\s?#"'`]+)(@)"#,
        r#"(?i)([?&](?:api[-_]?key|(?:access_|auth_)?token|(?:client_)?secret|password)=)[^&#\s{$"'`]+()"#,
        r#"(?i)((?:authorization|api-?key|-token)["']?\s*:\s*["'`](?:bearer |basic |token )?)[\w.~+/=-]{7,}(["'`])"#,
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

/// An address or a script without the credentials in it, if it has any.
pub fn removed_from_text(text: &str) -> Option<String> {
    let remove = |text: String, pattern: &Regex| pattern.replace_all(&text, format!("${{1}}{REMOVED}${{2}}")).into();
    IN_TEXT.iter().any(|pattern| pattern.is_match(text)).then(|| IN_TEXT.iter().fold(text.to_owned(), remove))
}

pub fn forget_in(config: &mut Map<String, Value>, setting: &str) {
    if let Some(kept) = config.get(setting).and_then(Value::as_str).and_then(removed_from_text) {
        config[setting] = kept.into();
    }
}

/// What to keep in place of a header's value, if that is a credential.
pub fn removed_from_header(name: &str, value: &str) -> Option<String> {
    let is_typed = !value.contains("{{") && !value.trim().is_empty();
    (is_typed && is_credential_header(name)).then(|| REMOVED.to_owned())
}

pub fn is_credential_header(name: &str) -> bool {
    let name = name.trim().to_lowercase().replace(['-', '_'], "");
    [
        "authorization",
        "auth",
        "cookie",
        "token",
        "secret",
        "password",
        "apikey",
        "accesskey",
        "authkey",
        "subscriptionkey",
    ]
    .iter()
    .any(|ending| name.ends_with(ending))
}
