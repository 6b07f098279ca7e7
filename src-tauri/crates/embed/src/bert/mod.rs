//! The BERT encoder, on rten's kernels.
//!
//! rten can also run the model as an ONNX graph. Calling its kernels instead lets texts of any lengths
//! share a batch without padding, and leaves the word table, which is most of the file, on disk.

mod attention;
mod config;
mod embeddings;
mod layer;
mod ops;
mod weights;

use std::path::Path;

use rayon::prelude::*;

use self::config::Config;
use self::embeddings::Embeddings;
use self::layer::Layer;
use self::weights::Weights;
use crate::folder::{CONFIG, WEIGHTS};
use crate::tokenizer::Window;
use crate::{Error, vector};

pub(crate) struct Bert {
    config: Config,
    embeddings: Embeddings,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(folder: &Path) -> Result<Bert, Error> {
        let config = Config::load(&folder.join(CONFIG))?;
        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let layers = (0..config.num_hidden_layers)
            .into_par_iter()
            .map(|index| Layer::load(&weights, &format!("encoder.layer.{index}"), &config))
            .collect::<Result<_, _>>()?;
        Ok(Bert { embeddings: Embeddings::load(weights, &config)?, layers, config })
    }

    /// The most tokens that a window may have.
    pub fn positions(&self) -> usize {
        self.config.max_position_embeddings
    }

    /// For each window, the sum of its tokens' final states. Sums, unlike means, add up across windows.
    pub fn sums(&self, windows: &[&Window]) -> Result<Vec<Vec<f32>>, Error> {
        let lengths: Vec<usize> = windows.iter().map(|window| window.len()).collect();
        let mut states = self.embeddings.look_up(windows)?;
        for layer in &self.layers {
            layer.apply(&mut states, &lengths);
        }
        let mut tokens = states.chunks_exact(self.config.hidden_size);
        Ok(lengths.iter().map(|&length| vector::sum(tokens.by_ref().take(length))).collect())
    }
}
