//! Knowledge bases: the user's documents, cut into passages that are found by keyword and by meaning.
//!
//! A base's `changes` are how its files differ from what the store holds. An `update` takes them in, and the `index`
//! searches the result. A node searches through a [`Finder`], which remembers what it found.

mod changes;
mod cut;
mod finder;
mod index;
mod keywords;
mod update;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_embed::Variant;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use changes::Changes;
pub(crate) use cut::Piece;
pub(crate) use finder::{Finder, Found, Recollection};
pub(crate) use index::Ranking;
pub use index::{Hit, SearchBy};
pub use update::{Indexing, Updated};

use crate::Result;
use crate::models::{BuiltIn, Models};
use crate::store::Store;
use crate::store::sql::row_id;

/// How many passages a search gives, unless it is told.
pub(crate) const USUAL_PASSAGES: usize = 4;
/// The most that it can be told to give.
pub(crate) const MOST_PASSAGES: usize = 20;

row_id!(BaseId);
row_id!(PassageId);

impl std::fmt::Display for BaseId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// Stands for a text as one model embeds it.
pub(crate) type Digest = [u8; 16];

#[derive(Debug, Clone)]
pub(crate) struct Base {
    pub id: BaseId,
    pub name: String,
    pub variant: Variant,
}

impl Base {
    /// In any case of letters.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Passage {
    /// Its file's path within the folder that was added.
    pub file: String,
    /// The headings above it, if it has any.
    pub section: String,
    pub text: String,
}

impl Passage {
    /// Where it is from, as one would cite it.
    pub fn source(&self) -> String {
        if self.section.is_empty() { self.file.clone() } else { [&*self.file, &self.section].join(cut::THEN) }
    }
}

/// Each passage beneath its source.
pub(crate) fn quoted(passages: &[Arc<Passage>]) -> String {
    Vec::from_iter(passages.iter().map(|passage| format!("[{}]\n{}", passage.source(), passage.text))).join("\n\n")
}

/// The passages' sources, each once.
pub(crate) fn sources(passages: &[Arc<Passage>]) -> Vec<String> {
    indexmap::IndexSet::<_>::from_iter(passages.iter().map(|passage| passage.source())).into_iter().collect()
}

/// The library's knowledge bases, with what this process holds of them in memory.
pub(crate) struct Knowledge {
    store: Arc<Store>,
    models: Arc<Models>,
    /// None until the first search.
    searcher: Mutex<Option<index::Searcher>>,
    updates: Mutex<HashMap<BaseId, update::Activity>>,
}

impl Knowledge {
    pub fn new(store: Arc<Store>, models: Arc<Models>) -> Knowledge {
        Knowledge { store, models, searcher: Mutex::default(), updates: Mutex::default() }
    }

    pub fn model(&self, base: &Base) -> Result<BuiltIn> {
        BuiltIn::new(base.variant, &self.store, &self.models.loaded)
    }
}

fn digest(model: &str, text: &str) -> Digest {
    // No text holds the byte 0xff.
    let hash = blake3::Hasher::new().update(model.as_bytes()).update(&[0xff]).update(text.as_bytes()).finalize();
    *hash.as_bytes().first_chunk().expect("a digest is shorter than a hash")
}
