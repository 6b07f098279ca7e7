use std::fmt;

/// Below this length a key is a placeholder such as "none", and scrubbing it would mangle answers.
const MIN_SCRUBBED_LEN: usize = 8;
const REDACTED: &str = "[redacted]";
const SHORT_ESCAPES: [char; 3] = ['/', '"', '\\'];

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

    /// `text` without this key, however many layers of JSON escaping disguise it.
    pub fn scrub(&self, text: String) -> String {
        if self.0.trim_matches('\\').len() < MIN_SCRUBBED_LEN {
            return text;
        }
        let text = if text.contains(&self.0) { text.replace(&self.0, REDACTED) } else { text };
        let may_be_escaped = text.contains("\\u") || self.0.contains(SHORT_ESCAPES);
        if may_be_escaped { self.scrub_escaped(&text) } else { text }
    }

    fn scrub_escaped(&self, mut rest: &str) -> String {
        let mut clean = String::with_capacity(rest.len());
        while let Some(first) = rest.chars().next() {
            // A backslash in the key is lost among those of the escapes, so it is not looked for.
            if let Some(after) = self.0.chars().filter(|&letter| letter != '\\').try_fold(rest, strip_letter) {
                clean.push_str(REDACTED);
                rest = after;
            } else {
                let (passed, after) = rest.split_at((rest.len() - strip_backslashes(rest).len()).max(first.len_utf8()));
                clean.push_str(passed);
                rest = after;
            }
        }
        clean
    }

    /// An error message without this key, or the partly starred copy that some providers quote.
    pub(crate) fn scrub_message(&self, message: String) -> String {
        let message = self.scrub(message);
        message.split(' ').map(|word| if word.contains("***") { REDACTED } else { word }).collect::<Vec<_>>().join(" ")
    }
}

/// What follows `letter` at the start of `text`, where it may be written as `/`, `\/` or `\\u002f`.
fn strip_letter(text: &str, letter: char) -> Option<&str> {
    let bare = strip_backslashes(text);
    let by_number = || {
        let (digits, after) = bare.strip_prefix('u').filter(|_| bare.len() < text.len())?.split_at_checked(4)?;
        (u32::from_str_radix(digits, 16) == Ok(letter.into())).then_some(after)
    };
    by_number().or_else(|| bare.strip_prefix(letter))
}

/// Each layer of escaping turns a backslash into `\\` or `\u005c`.
fn strip_backslashes(mut text: &str) -> &str {
    while let Some(after) = text.strip_prefix('\\') {
        text = after;
        while let Some(after) = text.strip_prefix("u005c").or_else(|| text.strip_prefix("u005C")) {
            text = after;
        }
    }
    text
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(REDACTED)
    }
}
