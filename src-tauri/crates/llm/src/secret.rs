use std::fmt;

/// Below this length a key is a placeholder such as "none", and scrubbing it would mangle answers.
const MIN_SCRUBBED_LEN: usize = 8;
const REDACTED: &str = "[redacted]";

/// A key. It cannot be printed or serialised, so it reaches no log, file or web view by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// Drops the white space that pasting tends to add.
    pub fn new(key: &str) -> Self {
        Secret(key.trim().to_owned())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// `text` without this key.
    pub fn scrub(&self, text: String) -> String {
        if self.0.len() >= MIN_SCRUBBED_LEN && text.contains(&self.0) { text.replace(&self.0, REDACTED) } else { text }
    }

    /// An error message without this key, or the partly starred copy that some providers quote.
    pub(crate) fn scrub_message(&self, message: String) -> String {
        let message = self.scrub(message);
        message.split(' ').map(|word| if word.contains("***") { REDACTED } else { word }).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}
