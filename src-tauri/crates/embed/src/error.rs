use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::MAX_CHARACTERS;

/// Causes are kept as text, so that one failure can be reported on every row that it touched.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(
        "the built-in model could not be downloaded from {host}: {reason}. \
         Try again, or choose a folder that holds the model instead"
    )]
    Download { host: String, reason: String },
    #[error("the built-in model could not be saved in {}: {reason}", folder.display())]
    Save { folder: PathBuf, reason: String },
    #[error("{} does not hold the built-in model: it lacks {}", folder.display(), files.join(", "))]
    Missing { folder: PathBuf, files: Vec<&'static str> },
    #[error("the built-in model cannot use {}: {reason}", path.display())]
    Unusable { path: PathBuf, reason: String },
    #[error("the text has {characters} characters, and the built-in model reads at most {MAX_CHARACTERS}")]
    TooLong { characters: usize },
    #[error("there are no categories to choose from")]
    NoLabels,
    #[error("category {position} has no name, description or example")]
    BlankLabel { position: usize },
    #[error("in the category \"{name}\", {cause}")]
    InLabel { name: String, cause: Box<Error> },
}

impl Error {
    pub(crate) fn unusable(path: &Path, reason: impl Display) -> Error {
        Error::Unusable { path: path.to_owned(), reason: reason.to_string() }
    }
}
