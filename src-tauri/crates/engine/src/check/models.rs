//! Finding the models that a node names.

use rowmill_embed::Variant;

use super::{Scope, Surroundings};
use crate::models::{BuiltIn, Model};

impl Scope<'_> {
    /// The model that `id` names, or without one the default provider's.
    pub fn model(&mut self, setting: &str, id: Option<&str>) -> Option<Model> {
        let model = self.accept(setting, self.around.models.resolve(self.around.store, id))?;
        self.depends_on(&model.id);
        self.found.models.push(model.clone());
        Some(model)
    }

    /// None unless `id` names the built-in model or, with `by_default`, names none where no provider
    /// is connected.
    pub fn built_in(&mut self, setting: &str, id: Option<&str>, by_default: bool) -> Option<Option<BuiltIn>> {
        let Surroundings { store, models, .. } = *self.around;
        let model = match id {
            Some(id) => BuiltIn::named(id, store, &models.loaded)?,
            None if by_default && store.providers().is_ok_and(|all| all.is_empty()) => {
                BuiltIn::new(Variant::Default, store, &models.loaded)
            }
            None => return None,
        };
        Some(self.accept(setting, model).inspect(|model| {
            self.depends_on(&model.identity());
            self.tell_of_download(model);
        }))
    }

    pub(super) fn tell_of_download(&mut self, model: &BuiltIn) {
        if !model.is_chosen && !model.is_present() {
            self.detail(format!(
                "The built-in model ({} MB) is fetched from huggingface.co when it is first used.",
                model.variant.download_bytes() / 1_000_000
            ));
        }
    }
}
