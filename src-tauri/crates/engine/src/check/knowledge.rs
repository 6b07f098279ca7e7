//! The knowledge bases that a node searches.

use std::sync::Arc;

use rowmill_table::counted;

use super::Scope;
use super::scope::hash;
use crate::knowledge::Finder;
use crate::share::Need;

impl Scope<'_> {
    /// For finding `count` passages at a time in the base of this name. It reads no file, and downloads nothing.
    pub fn knowledge_base(&mut self, setting: &str, name: &str, count: usize) -> Option<Arc<Finder>> {
        if name.trim().is_empty() {
            return self.refuse(Some(setting), "Choose a knowledge base.");
        }
        self.require(setting, [Need::Knowledge(name.to_owned())])?;
        let base = self.around.store.base_named(name);
        let cure = "Make one under Data, or with rowmill knowledge add.";
        let base = self.accept(setting, base.map_err(|error| format!("{error} {cure}")))?;
        let finder = self.accept(setting, Finder::new(self.around.knowledge.clone(), base, count))?;

        let (name, changes) = (&finder.base.name, &finder.changes);
        if let Some(cause) = changes.why_empty(name) {
            return self.refuse(Some(setting), cause);
        }
        // Its documents are input. They count as they are on disk, so a run's own update does not leave it stale.
        let versions = Vec::from_iter(changes.listed.iter().map(|file| file.version));
        self.found.fingerprint.upstream = hash(&(self.found.fingerprint.upstream, versions));
        if !finder.is_current() {
            let changed = counted(changes.due().count() + changes.gone.len(), "new or changed file");
            self.detail(format!("\"{name}\" has {changed}, which a test or a run takes in first."));
        }
        self.found.details.extend(changes.omissions(name));
        self.tell_of_download(&finder.model);
        Some(Arc::new(finder))
    }
}
