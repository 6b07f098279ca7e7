//! Rowmill's side of `scripts/bench-built-in-model.py`.
//!
//! Takes a model's folder, reads `{"labels": [...], "texts": [...]}`, and prints each text's best label, by its
//! index, and that label's probability.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, io};

use rowmill_embed::{Classifier, Embedder, Label};
use serde::Deserialize;

/// As many as the engine passes at once.
const CHUNK_ROWS: usize = 256;

#[derive(Deserialize)]
struct Task {
    labels: Vec<String>,
    texts: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: classify MODEL_FOLDER < task.json")?);
    let task: Task = serde_json::from_reader(io::stdin().lock())?;
    let labels: Vec<_> = task.labels.into_iter().map(|name| Label { name, ..Label::default() }).collect();
    let texts: Vec<_> = task.texts.iter().map(String::as_str).collect();

    let classifier = Classifier::new(Arc::new(Embedder::load(&folder)?), &labels)?;
    let mut answers = Vec::new();
    for probabilities in texts.chunks(CHUNK_ROWS).flat_map(|chunk| classifier.classify(chunk)) {
        answers.push(probabilities?.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)));
    }
    Ok(serde_json::to_writer(io::stdout().lock(), &answers)?)
}
