//! Making knowledge bases, keeping them up to date, and trying a search.

use std::path::{Path, PathBuf};

use rowmill_embed::Variant;
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::background::blocking;
use crate::files::resolve;
use crate::kind::Widget;
use crate::knowledge::{Base, BaseId, Hit, Indexing, MOST_PASSAGES, SearchBy, Updated};
use crate::store::{Shelf, WorkflowId};
use crate::workflow::Workflow;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BaseEntry {
    pub id: BaseId,
    pub name: String,
    /// The built-in model that it is embedded by.
    pub model_id: String,
    /// Those that are searched, in full or in part.
    pub files: usize,
    pub passages: usize,
    /// Set while this process updates it.
    pub indexing: Option<Indexing>,
}

/// A base's sources, and their files as they are now.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BaseContents {
    pub sources: Vec<PathBuf>,
    pub files: Vec<BaseFile>,
    pub is_current: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct BaseFile {
    pub path: String,
    pub name: String,
    pub state: BaseFileState,
    pub passages: usize,
    /// Why some or all of it is left out.
    pub flaw: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BaseFileState {
    LeftOut,
    Partial,
    Waiting,
    Indexed,
}

impl Engine {
    pub fn knowledge_bases(&self) -> Result<Vec<BaseEntry>> {
        let entry = |base: Base| {
            let (files, passages) = self.store().base_size(base.id)?;
            let (model_id, indexing) =
                (self.library.knowledge.model(&base)?.id(), self.library.knowledge.progress(base.id));
            Ok(BaseEntry { id: base.id, name: base.name, model_id, files, passages, indexing })
        };
        self.store().bases()?.into_iter().map(entry).collect()
    }

    pub fn knowledge_base_named(&self, name: &str) -> Result<BaseId> {
        Ok(self.store().base_named(name)?.id)
    }

    /// Files that want attention come first.
    pub fn knowledge_contents(&self, id: BaseId) -> Result<BaseContents> {
        let base = self.store().base(id)?;
        let changes = self.library.knowledge.changes(&base)?;
        let mut files = Vec::new();
        for file in &changes.listed {
            let (flaw, passages) = (file.flaw(), file.indexed.as_ref().map_or(0, |indexed| indexed.passages));
            let state = match (flaw, passages) {
                (Some(_), 0) => BaseFileState::LeftOut,
                (Some(_), _) => BaseFileState::Partial,
                (None, 0) => BaseFileState::Waiting,
                (None, _) => BaseFileState::Indexed,
            };
            let flaw = flaw.map(str::to_owned);
            files.push(BaseFile { path: file.path.clone(), name: file.name.clone(), state, passages, flaw });
        }
        files.sort_by_key(|file| file.flaw.is_none());
        Ok(BaseContents { sources: self.store().base_sources(id)?, files, is_current: changes.is_empty() })
    }

    /// The names of the library's workflows that search the base.
    pub fn knowledge_users(&self, id: BaseId) -> Result<Vec<String>> {
        let base = self.store().base(id)?;
        Ok(self.calling(&base, &base.name)?.into_iter().map(|(_, workflow)| workflow.name).collect())
    }

    /// The workflows that search `base`, as they would be were it called `name`.
    fn calling(&self, base: &Base, name: &str) -> Result<Vec<(WorkflowId, Workflow)>> {
        // One that cannot be read must not keep the base from being renamed.
        let heads = self.store().workflows(Shelf::Ready)?.into_iter();
        let mut all = Vec::from_iter(heads.filter_map(|head| Some((head.id, self.store().workflow(head.id).ok()?))));
        all.retain_mut(|(_, workflow)| {
            let mut searches = false;
            let mut change = |named: &str| {
                searches |= base.is_named(named);
                if base.is_named(named) { name } else { named }.to_owned()
            };
            for node in workflow.all_nodes_mut() {
                node.rewrite(Widget::Knowledge, &mut change);
                let granted = node.config.get_mut("grants").and_then(|all| all.get_mut("knowledge")?.as_array_mut());
                for entry in granted.into_iter().flatten().filter(|entry| entry.is_string()) {
                    *entry = change(entry.as_str().unwrap_or_default()).into();
                }
            }
            searches
        });
        Ok(all)
    }

    /// `model_id` names a built-in model, or is left out for the English one.
    pub fn create_knowledge_base(&self, name: &str, model_id: Option<&str>) -> Result<BaseId> {
        let variant = model_id.map(|id| self.built_in(id)).transpose()?.map(|model| model.variant);
        self.store().add_base(name, variant.unwrap_or(Variant::Default))
    }

    /// The library's workflows follow the new name.
    pub fn rename_knowledge_base(&self, id: BaseId, name: &str) -> Result<()> {
        let users = self.calling(&self.store().base(id)?, name.trim())?;
        self.store().rename_base(id, name)?;
        users.iter().try_for_each(|(user, workflow)| self.store().save_workflow(*user, workflow).map(drop))
    }

    /// The documents themselves are left alone.
    pub fn delete_knowledge_base(&self, id: BaseId) -> Result<()> {
        self.library.knowledge.stop(id);
        self.store().delete_base(id)?;
        self.library.knowledge.forget(id);
        Ok(())
    }

    /// Adds files and folders, which the next update reads. If any is not there, none is added.
    pub fn add_knowledge(&self, id: BaseId, paths: &[PathBuf]) -> Result<()> {
        let (id, paths) = (self.store().base(id)?.id, Vec::from_iter(paths.iter().map(|path| resolve(path))));
        if let Some(path) = paths.iter().find(|path| !(path.is_file() || path.is_dir())) {
            return Err(Error::Refused(format!("There is no file or folder {}.", path.display())));
        }
        paths.iter().try_for_each(|path| self.store().add_base_source(id, path))
    }

    /// Takes out a file or a folder that was added, with its passages.
    pub fn remove_knowledge(&self, id: BaseId, path: &Path) -> Result<()> {
        let base = self.store().base(id)?;
        if !(self.store().remove_base_source(id, path)? || self.store().remove_base_source(id, &resolve(path))?) {
            return Err(Error::Refused(format!(
                "{} was not added to \"{}\". To take out a file of a folder, move it or remove the folder.",
                path.display(),
                base.name
            )));
        }
        self.library.knowledge.stop(id);
        self.store().remove_indexed_files(id, &self.library.knowledge.changes(&base)?.gone)
    }

    /// Reads the files that changed or could not be read, and fetches the built-in model if that is needed.
    pub async fn update_knowledge(&self, id: BaseId, watch: impl Fn(&Indexing) + Sync) -> Result<Updated> {
        self.store().forget_failed_files(id)?;
        self.library.knowledge.update(&self.store().base(id)?, &watch).await
    }

    /// Updates each base for which that downloads nothing, unless the user stopped its last update.
    pub async fn refresh_knowledge(&self) -> Result<()> {
        let knowledge = &self.library.knowledge;
        for base in self.store().bases()? {
            if knowledge.may_update_unasked(&base) && knowledge.update(&base, &|_| {}).await.is_err() {
                tracing::warn!(base = %base.id, "a knowledge base could not be updated");
            }
        }
        Ok(())
    }

    /// What is indexed stays, and the next update goes on from there.
    pub fn stop_knowledge_update(&self, id: BaseId) {
        self.library.knowledge.stop(id);
    }

    /// Searches the base as it was last indexed. It downloads nothing.
    pub async fn search_knowledge(&self, id: BaseId, query: String, count: usize, by: SearchBy) -> Result<Vec<Hit>> {
        if !(1..=MOST_PASSAGES).contains(&count) {
            return Err(Error::Refused(format!("A search gives from 1 to {MOST_PASSAGES} passages.")));
        }
        let (base, knowledge) = (self.store().base(id)?, self.library.knowledge.clone());
        blocking(move || knowledge.search(&base, &query, count, by)).await
    }
}
