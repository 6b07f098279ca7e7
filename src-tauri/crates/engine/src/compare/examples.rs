//! Finding the rows that a prompt quotes, whose answers the model has been given.

use crate::ai::Scrutiny;

/// A shorter phrase may stand in a prompt, or in a row, by chance.
const LEAST_WORDS: usize = 3;
/// The same for scripts that put no spaces between words.
const LEAST_BYTES_OF_OTHER_SCRIPTS: usize = 18;

/// What one variant tells its model, whatever the row.
pub struct Examples {
    text: String,
    words: String,
    /// Those that go with categories, which may be only part of a row.
    quotations: Vec<String>,
}

impl Examples {
    pub fn of(variant: &Scrutiny) -> Examples {
        // Examples and lookup tables are written as JSON.
        let text = variant.fixed_text().replace("\\n", " ").replace("\\t", " ").replace("\\r", " ");
        let quotations = variant.examples().map(|example| words_of(example)).filter(|it| is_telling(it)).collect();
        Examples { words: words_of(&text), text: text.to_lowercase(), quotations }
    }

    pub fn quote(&self, row_text: &str) -> bool {
        let words = words_of(row_text);
        match is_telling(&words) {
            true => self.words.contains(&words) || self.quotations.iter().any(|quotation| words.contains(quotation)),
            false => !words.trim().is_empty() && self.text.contains(&format!("\"{}\"", row_text.trim().to_lowercase())),
        }
    }
}

/// With a space before and after each, so that only whole words match.
fn words_of(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

fn is_telling(words: &str) -> bool {
    words.split_whitespace().count() >= LEAST_WORDS
        || words.bytes().filter(|byte| !byte.is_ascii()).count() >= LEAST_BYTES_OF_OTHER_SCRIPTS
}
