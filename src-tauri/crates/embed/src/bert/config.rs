use std::path::Path;

use serde::Deserialize;

use crate::{Error, folder};

#[derive(Deserialize)]
pub(super) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub layer_norm_eps: f32,
    pub max_position_embeddings: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub type_vocab_size: usize,
    pub vocab_size: usize,
    hidden_act: String,
    model_type: String,
}

impl Config {
    pub fn load(path: &Path) -> Result<Config, Error> {
        let config: Config = folder::read_json(path)?;
        if config.model_type != "bert" || config.hidden_act != "gelu" {
            return Err(Error::unusable(path, "it describes another kind of model"));
        }
        if config.hidden_size == 0 || !config.hidden_size.is_multiple_of(config.num_attention_heads) {
            return Err(Error::unusable(path, "hidden_size cannot be shared among num_attention_heads"));
        }
        Ok(config)
    }
}
