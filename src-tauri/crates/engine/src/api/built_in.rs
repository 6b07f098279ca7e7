//! The built-in models, and where their files come from.

use std::path::{Path, PathBuf};

use rowmill_embed::{Embedder, Variant};
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::files::resolve;
use crate::models::BuiltIn;
use crate::{Error, Result};

/// `id` is its `modelId`. `folder` is set where the user chose one.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BuiltInEntry {
    pub id: String,
    pub title: &'static str,
    pub download_bytes: u64,
    pub present: bool,
    pub folder: Option<PathBuf>,
}

impl Engine {
    pub fn built_in_models(&self) -> Result<Vec<BuiltInEntry>> {
        let entry = |&variant: &Variant| {
            let model = BuiltIn::new(variant, self.store(), &self.library.models.loaded)?;
            let (id, present) = (model.id(), model.is_present());
            Ok(BuiltInEntry {
                id,
                title: variant.title(),
                download_bytes: variant.download_bytes(),
                present,
                folder: model.is_chosen.then_some(model.folder),
            })
        };
        Variant::ALL.iter().map(entry).collect()
    }

    /// Takes the model's files from `folder`, or without one goes back to downloading them.
    pub fn set_model_folder(&self, id: &str, folder: Option<&Path>) -> Result<()> {
        let model = self.built_in(id)?;
        let folder = folder.map(resolve);
        folder.as_deref().map(Embedder::load).transpose().map_err(|error| Error::Refused(error.to_string()))?;
        self.store().save_model_folder(model.variant.name(), folder.as_deref())
    }

    pub(super) fn built_in(&self, id: &str) -> Result<BuiltIn> {
        BuiltIn::named(id, self.store(), &self.library.models.loaded)
            .unwrap_or_else(|| Err(Error::Refused(format!("{id} is not a built-in model, such as builtin/default."))))
    }
}
