use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::{Engine, TypedKey};
use crate::Result;
use crate::files::resolve;
use crate::run::RunReport;
use crate::store::{Shelf, WorkflowHead, WorkflowId};
use crate::workflow::Workflow;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowEntry {
    pub id: WorkflowId,
    pub name: String,
    pub description: Option<String>,
    pub nodes: usize,
    #[ts(type = "string")]
    pub updated_at: Timestamp,
    pub last_run: Option<RunReport>,
}

impl Engine {
    /// The most recently changed first.
    pub fn workflows(&self) -> Result<Vec<WorkflowEntry>> {
        self.workflows_on(Shelf::Ready)
    }

    pub fn workflows_on(&self, shelf: Shelf) -> Result<Vec<WorkflowEntry>> {
        let entry = |WorkflowHead { id, name, description, nodes, updated_at }| {
            Ok(WorkflowEntry { id, name, description, nodes, updated_at, last_run: self.runs(Some(id), 1)?.pop() })
        };
        self.store().workflows(shelf)?.into_iter().map(entry).collect()
    }

    pub fn saved(&self, name: &str) -> Result<WorkflowId> {
        self.store().workflow_named(name)
    }

    /// Adds a workflow that the user made. Someone else's goes through [`Engine::import`].
    pub fn create_workflow(&self, workflow: &Workflow) -> Result<WorkflowId> {
        self.store().add_workflow(workflow)
    }

    pub fn duplicate_workflow(&self, id: WorkflowId) -> Result<WorkflowId> {
        let original = self.store().workflow(id)?;
        let name = self.store().free_name(&format!("{} copy", original.name.trim_end_matches(" copy")))?;
        self.create_workflow(&Workflow { name, ..original })
    }

    /// Also lets go of the rows of any other workflow that is not running.
    pub fn open_workflow(&self, id: WorkflowId) -> Result<Workflow> {
        self.sessions.lock().retain(|other, session| *other == Some(id) || session.running().is_some());
        self.store().workflow(id)
    }

    /// Returns the keys that were typed into it, which are not saved.
    pub fn save_workflow(&self, id: WorkflowId, workflow: &Workflow) -> Result<Vec<TypedKey>> {
        if self.store().save_workflow(id, workflow)? { Ok(Vec::new()) } else { self.typed_keys(workflow) }
    }

    pub fn delete_workflow(&self, id: WorkflowId) -> Result<()> {
        self.store().switch_off(id, None)?;
        self.stop(id);
        self.store().set_workflow_deleted(id, true)
    }

    pub fn restore_workflow(&self, id: WorkflowId) -> Result<()> {
        self.store().set_workflow_deleted(id, false)
    }

    /// Removes a workflow for good, deleted or not, with its versions, runs and answers.
    pub fn erase_workflow(&self, id: WorkflowId) -> Result<()> {
        self.store().recover_runs()?;
        self.store().erase_workflow(id)?;
        self.sessions.lock().remove(&Some(id));
        Ok(())
    }

    /// Where a saved workflow's relative paths start.
    pub(super) fn folder_of(&self, workflow: &Workflow) -> PathBuf {
        let documents =
            |folders: directories::UserDirs| folders.document_dir().unwrap_or(folders.home_dir()).to_owned();
        let folder = workflow.input_folder().or_else(|| directories::UserDirs::new().map(documents));
        folder.unwrap_or_else(|| self.home().to_owned())
    }

    /// A path beside the workflow's input, named after the workflow.
    pub fn suggest_path(&self, id: WorkflowId, ending: &str) -> Result<PathBuf> {
        let workflow = self.store().workflow(id)?;
        let name = workflow.name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), " ");
        Ok(self.folder_of(&workflow).join(format!("{}{ending}", name.trim())))
    }

    /// Notes that the user picked `path` as a place to save, so that a run may replace what is there.
    pub fn choose_destination(&self, path: &Path) -> Result<()> {
        self.store().note_chosen(&resolve(path))
    }
}
