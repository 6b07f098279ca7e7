//! The built-in model: a small sentence-embedding model that runs inside the process.
//!
//! [`download`] fills a folder, an [`Embedder`] loads it and turns texts into vectors, and a
//! [`Classifier`] compares those with the vectors of labels. A [`VectorSet`] finds the nearest of many.

mod bert;
mod classifier;
mod download;
mod embedder;
mod error;
mod folder;
mod label;
mod nearest;
mod tokenizer;
mod variant;
mod vector;

pub use classifier::{Classifier, METHOD};
pub use download::{download, download_from};
pub use embedder::Embedder;
pub use error::Error;
pub use folder::is_present;
pub use label::Label;
pub use nearest::{VectorSet, pack};
pub use tokenizer::MAX_CHARACTERS;
pub use variant::Variant;
