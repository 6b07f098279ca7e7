//! Export and import.

use std::path::Path;

use super::Engine;
use crate::background::blocking;
use crate::files::{resolve, stage};
use crate::keys;
use crate::models::secrets;
use crate::share::{Choices, Export, Extra, Import, ImportReview};
use crate::store::WorkflowId;
use crate::{Error, Result};

impl Engine {
    /// The workflow as one file, with what it uses, and with no key, provider address or path of this computer.
    pub async fn export(&self, id: WorkflowId, with: Vec<Extra>) -> Result<Export> {
        // A key of no known form can be recognised only by its value.
        let mut unread = 0;
        for entry in self.store().keychain_entries()?.iter().filter(|entry| secrets::seen(entry).is_none()) {
            unread += usize::from(secrets::get(entry).await.is_err());
        }
        self.sweep_keys().await?;
        let (engine, scores) = (self.clone(), self.scores_to_share(id).await?);
        blocking(move || {
            let store = engine.store();
            let (mut workflow, held_in) = store.workflow_as_stored(id)?;
            for (node, setup) in scores {
                workflow.node_mut(node.as_str())?.compare = Some(setup);
            }
            let folder = held_in.unwrap_or_else(|| engine.folder_of(&workflow));
            Ok(Export { unread_keys: unread, ..Export::new(workflow, &folder, &with, &store.known_keys()?, store)? })
        })
        .await
    }

    /// Puts a workflow file in the library, where it is held: it cannot be opened, previewed or run until it is allowed.
    pub fn import(&self, path: &Path) -> Result<WorkflowId> {
        self.store().hold(Import::read(path, self.store())?)
    }

    pub fn is_held(&self, id: WorkflowId) -> Result<bool> {
        Ok(self.store().held(id)?.is_some())
    }

    /// What a held workflow would do, given these files and models of the user's own.
    pub fn review(&self, id: WorkflowId, choices: &Choices) -> Result<ImportReview> {
        self.held(id)?.review(choices, &self.library.models, self.store())
    }

    /// The user's word that a held workflow may do what its review lists. From then on it is their own.
    pub fn allow(&self, id: WorkflowId, choices: &Choices) -> Result<()> {
        let mut whole = self.held(id)?.settled(choices, self.store())?;
        // The editor can set such a variable with a node, and has no place to mend it.
        let is_whole = |_: &String, value: &mut serde_json::Value| !keys::was_removed_from(value);
        whole.variables.retain(is_whole);
        whole.uses.workflows.iter_mut().for_each(|called| called.variables.retain(is_whole));
        self.store().admit(id, whole)
    }

    pub fn discard_import(&self, id: WorkflowId) -> Result<()> {
        self.store().discard_held(id)
    }

    fn held(&self, id: WorkflowId) -> Result<Import> {
        self.store().held(id)?.ok_or_else(|| Error::Refused("That workflow has been allowed already.".to_owned()))
    }
}

impl Export {
    pub fn write(&self, path: &Path) -> Result<()> {
        let path = resolve(path);
        let written =
            stage(&path, |out| out.write_all(self.text.as_bytes())).and_then(|(staged, ())| Ok(staged.persist(&path)?));
        written.map(drop).map_err(|error| Error::Failed(format!("{} could not be written: {error}.", path.display())))
    }
}
