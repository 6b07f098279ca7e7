use std::path::{Path, PathBuf};

use serde::Deserialize;
use tokenizers::{EncodeOptions, Token};

use crate::Error;
use crate::folder::{self, SENTENCE_CONFIG, TOKENIZER};

/// The longest text that the model reads. It bounds one row's work, at three times what an Excel cell holds.
pub const MAX_CHARACTERS: usize = 100_000;

/// As many tokens as the model reads at once, between the marks that open and close a text.
pub(crate) type Window = Vec<u32>;

#[derive(Deserialize)]
struct SentenceConfig {
    /// The length that the model was trained for, which is less than it has positions for.
    max_seq_length: usize,
}

pub(crate) struct Tokenizer {
    path: PathBuf,
    inner: tokenizers::Tokenizer,
    opening: Vec<u32>,
    closing: Vec<u32>,
    /// The tokens of text that fit between the marks.
    room: usize,
}

impl Tokenizer {
    pub fn load(folder: &Path, positions: usize) -> Result<Tokenizer, Error> {
        let path = folder.join(TOKENIZER);
        let inner = tokenizers::from_file(&path).map_err(|error| Error::unusable(&path, error))?;
        let marks = inner.get_post_processor().single();
        let ids = |marks: &[(Token, u8)]| marks.iter().map(|(token, _)| token.id()).collect();
        let (opening, closing) = (ids(&marks.prefix), ids(&marks.suffix));

        let config_path = folder.join(SENTENCE_CONFIG);
        let config: SentenceConfig = folder::read_json(&config_path)?;
        match config.max_seq_length.min(positions).saturating_sub(marks.n_special()) {
            0 => Err(Error::unusable(&config_path, "max_seq_length leaves no room for text")),
            room => Ok(Tokenizer { path, inner, opening, closing, room }),
        }
    }

    /// The text, up to `most` tokens of it, as one window or more.
    pub fn windows(&self, text: &str, most: usize) -> Result<Vec<Window>, Error> {
        let characters = text.chars().count();
        if characters > MAX_CHARACTERS {
            return Err(Error::TooLong { characters });
        }
        // A cell that holds "[SEP]" means those letters, not the mark.
        let options =
            EncodeOptions::no_specials().with_encode_special_tokens(true).without_padding().without_truncation();
        let encodings = self.inner.encode(text, &options).wait().map_err(|error| Error::unusable(&self.path, error))?;
        let tokens = encodings.first().map_or(&[][..], |encoding| encoding.ids());
        let tokens = &tokens[..tokens.len().min(most)];
        Ok(split_evenly(tokens, self.room).map(|part| [&self.opening, part, &self.closing].concat()).collect())
    }
}

/// The fewest parts that fit, of even length, so that the last is not a few words without their context.
fn split_evenly(tokens: &[u32], room: usize) -> impl Iterator<Item = &[u32]> {
    let parts = tokens.len().div_ceil(room).max(1);
    let start = move |part| tokens.len() * part / parts;
    (0..parts).map(move |part| &tokens[start(part)..start(part + 1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_keeps_every_token_in_even_parts_that_fit() {
        for length in 0..50 {
            let tokens: Vec<u32> = (0..length).collect();
            let parts: Vec<_> = split_evenly(&tokens, 7).collect();
            assert_eq!(parts.concat(), tokens);
            assert!(parts.iter().all(|part| part.len() <= 7 && part.len().abs_diff(parts[0].len()) <= 1));
        }
    }
}
