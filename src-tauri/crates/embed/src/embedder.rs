use std::path::Path;

use rayon::prelude::*;

use crate::bert::Bert;
use crate::tokenizer::{Tokenizer, Window};
use crate::{Error, folder, vector};

/// Enough to repay fetching the weights from memory, and few enough for a batch to stay in a core's cache.
const BATCH_TOKENS: usize = 512;
/// Far more than a token has on average.
const AMPLE_TOKEN_BYTES: usize = 16;

/// Turns texts into vectors of unit length, which lie close together when the texts mean the same.
///
/// Its methods block, and use every core.
pub struct Embedder {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Embedder {
    /// Loads a folder that [`download`](crate::download) filled, or a snapshot of the model's repository.
    pub fn load(folder: &Path) -> Result<Embedder, Error> {
        folder::require_files(folder)?;
        let bert = Bert::load(folder)?;
        Ok(Embedder { tokenizer: Tokenizer::load(folder, bert.positions())?, bert })
    }

    /// A vector for each text, or the first error.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        self.embed_each(texts).into_iter().collect()
    }

    /// A vector or an error for each text, so that one which is too long fails alone.
    pub fn embed_each(&self, texts: &[&str]) -> Vec<Result<Vec<f32>, Error>> {
        self.embed_windows(texts.iter().map(|text| self.tokenizer.windows(text, usize::MAX)).collect())
    }

    /// A vector for the first `tokens` tokens of each text, however long it is.
    pub fn embed_openings(&self, texts: &[&str], tokens: usize) -> Result<Vec<Vec<f32>>, Error> {
        let windows = |text: &&str| {
            let text = text.trim_start();
            self.tokenizer.windows(&text[..text.floor_char_boundary(tokens * AMPLE_TOKEN_BYTES)], tokens)
        };
        self.embed_windows(texts.iter().map(windows).collect()).into_iter().collect()
    }

    fn embed_windows(&self, texts: Vec<Result<Vec<Window>, Error>>) -> Vec<Result<Vec<f32>, Error>> {
        let windows: Vec<&Window> = texts.iter().flatten().flatten().collect();
        let sums: Result<Vec<_>, _> = batches(&windows).into_par_iter().map(|batch| self.bert.sums(batch)).collect();
        match sums {
            Ok(sums) => {
                let mut sums = sums.into_iter().flatten();
                texts.into_iter().map(|windows| Ok(vector::direction(sums.by_ref().take(windows?.len())))).collect()
            }
            Err(error) => vec![Err(error); texts.len()],
        }
    }
}

/// Windows lie end to end in a batch, with no padding, so their lengths need not match.
fn batches<'a>(windows: &'a [&'a Window]) -> Vec<&'a [&'a Window]> {
    let mut tokens = 0;
    let ends_a_batch = |window: &&Window| {
        tokens += window.len();
        let full = tokens >= BATCH_TOKENS;
        if full {
            tokens = 0;
        }
        full
    };
    windows.split_inclusive(ends_a_batch).collect()
}
