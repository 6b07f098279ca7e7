//! The small model that runs in this process, and where its files are.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_embed::{Embedder, Variant};

use super::provider::BUILT_IN;
use crate::background::blocking;
use crate::error::unknown;
use crate::store::Store;
use crate::{Error, Result};

/// The models that are in memory, by their folder.
pub type Loaded = Arc<Mutex<HashMap<PathBuf, Arc<Embedder>>>>;

#[derive(Clone)]
pub struct BuiltIn {
    pub variant: Variant,
    pub folder: PathBuf,
    /// Whether the user chose the folder, which is then only read.
    pub is_chosen: bool,
    loaded: Loaded,
}

impl BuiltIn {
    /// The built-in model that a `modelId` names, if it names one.
    pub fn named(id: &str, store: &Store, loaded: &Loaded) -> Option<Result<BuiltIn>> {
        let name = id.strip_prefix(BUILT_IN)?.strip_prefix('/')?;
        let variant = Variant::ALL.iter().copied().find(|variant| variant.name() == name);
        let variant = variant.ok_or_else(|| {
            Error::Refused(unknown("built-in model", name, Variant::ALL.iter().map(|variant| variant.name())))
        });
        Some(variant.and_then(|variant| BuiltIn::new(variant, store, loaded)))
    }

    pub fn new(variant: Variant, store: &Store, loaded: &Loaded) -> Result<BuiltIn> {
        let chosen = store.model_folder(variant.name())?;
        let folder = chosen.clone().unwrap_or_else(|| store.home().join("models").join(variant.name()));
        Ok(BuiltIn { variant, folder, is_chosen: chosen.is_some(), loaded: loaded.clone() })
    }

    pub fn id(&self) -> String {
        format!("{BUILT_IN}/{}", self.variant.name())
    }

    /// Tells its answers from those of any other model in the journal.
    pub fn identity(&self) -> String {
        format!(
            "{} {} {}",
            self.id(),
            rowmill_embed::METHOD,
            if self.is_chosen { self.folder.to_string_lossy() } else { "".into() }
        )
    }

    pub fn is_present(&self) -> bool {
        rowmill_embed::is_present(&self.folder)
    }

    /// Downloads it first where that is needed, telling `progress` the bytes done and due.
    pub async fn load(&self, progress: impl FnMut(u64, u64) + Send) -> Result<Arc<Embedder>> {
        if !self.is_chosen && !self.is_present() {
            rowmill_embed::download(self.variant, &self.folder, progress).await.map_err(unavailable)?;
        }
        let model = self.clone();
        blocking(move || model.open()).await
    }

    /// As `load`, where it may block and must download nothing.
    pub fn open(&self) -> Result<Arc<Embedder>> {
        let mut loaded = self.loaded.lock();
        if let Some(embedder) = loaded.get(&self.folder) {
            return Ok(embedder.clone());
        }
        let embedder = Arc::new(Embedder::load(&self.folder).map_err(unavailable)?);
        loaded.insert(self.folder.clone(), embedder.clone());
        Ok(embedder)
    }
}

fn unavailable(error: rowmill_embed::Error) -> Error {
    Error::Failed(format!("The built-in model is not available. {error}"))
}
