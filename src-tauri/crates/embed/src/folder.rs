//! The files of a model, named as in its Hugging Face repository.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::Error;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// Whether the folder has every file that a model needs.
pub fn is_present(folder: &Path) -> bool {
    require_files(folder).is_ok()
}

pub(crate) fn require_files(folder: &Path) -> Result<(), Error> {
    let mut files = vec![CONFIG, SENTENCE_CONFIG, TOKENIZER, WEIGHTS];
    files.retain(|name| !folder.join(name).is_file());
    if files.is_empty() { Ok(()) } else { Err(Error::Missing { folder: folder.to_owned(), files }) }
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(|error| Error::unusable(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::unusable(path, error))
}
