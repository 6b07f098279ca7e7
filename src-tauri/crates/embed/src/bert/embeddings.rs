use super::config::Config;
use super::ops::LayerNorm;
use super::weights::{Place, Weights};
use crate::tokenizer::Window;
use crate::{Error, vector};

/// Gives each token its first state, from what it is and where it stands.
pub(super) struct Embeddings {
    weights: Weights,
    /// Read a row at a time: the table is up to 384 MB, and a run needs little of it.
    words: Place,
    vocabulary: usize,
    width: usize,
    positions: Vec<f32>,
    norm: LayerNorm,
}

impl Embeddings {
    pub fn load(weights: Weights, config: &Config) -> Result<Embeddings, Error> {
        let (vocabulary, width) = (config.vocab_size, config.hidden_size);
        let words = weights.find("embeddings.word_embeddings.weight", &[vocabulary, width])?;
        let mut positions =
            weights.tensor("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?;
        // Every token is of the first type, since texts never come in pairs.
        let types = weights.tensor("embeddings.token_type_embeddings.weight", &[config.type_vocab_size, width])?;
        positions.chunks_exact_mut(width).for_each(|position| vector::add(position, &types));
        let norm = LayerNorm::load(&weights, "embeddings.LayerNorm", config)?;
        Ok(Embeddings { weights, words, vocabulary, width, positions, norm })
    }

    /// A row for each token, window after window.
    pub fn look_up(&self, windows: &[&Window]) -> Result<Vec<f32>, Error> {
        let mut states = Vec::new();
        for window in windows {
            for (&token, position) in window.iter().zip(self.positions.chunks_exact(self.width)) {
                let mut state = self.word(token as usize)?;
                vector::add(&mut state, position);
                states.extend(state);
            }
        }
        self.norm.apply(&mut states);
        Ok(states)
    }

    fn word(&self, token: usize) -> Result<Vec<f32>, Error> {
        if token >= self.vocabulary {
            return Err(self.weights.unusable("the tokenizer beside it belongs to another model"));
        }
        self.weights.read(self.words, token * self.width, self.width)
    }
}
