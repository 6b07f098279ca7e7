use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::{Engine, Job};
use crate::files::{resolve, stage};
use crate::run::{Frozen, RunReport};
use crate::store::WorkflowId;
use crate::workflow::Workflow;
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowEntry {
    pub id: WorkflowId,
    pub name: String,
    pub nodes: usize,
    #[ts(type = "string")]
    pub updated_at: Timestamp,
    pub last_run: Option<RunReport>,
}

impl Engine {
    /// The most recently changed first.
    pub fn workflows(&self) -> Result<Vec<WorkflowEntry>> {
        let entries = self.store().workflows()?.into_iter().map(|head| {
            let last_run = self.runs(Some(head.id), 1)?.pop();
            Ok(WorkflowEntry { id: head.id, name: head.name, nodes: head.nodes, updated_at: head.updated_at, last_run })
        });
        entries.collect()
    }

    pub fn create_workflow(&self, workflow: &Workflow) -> Result<WorkflowId> {
        self.store().add_workflow(workflow)
    }

    /// Also lets go of the rows of any other workflow that is not running.
    pub fn open_workflow(&self, id: WorkflowId) -> Result<Workflow> {
        self.sessions.lock().retain(|other, session| *other == Some(id) || session.running().is_some());
        self.store().workflow(id)
    }

    pub fn save_workflow(&self, id: WorkflowId, workflow: &Workflow) -> Result<()> {
        self.store().save_workflow(id, workflow)
    }

    pub fn delete_workflow(&self, id: WorkflowId) -> Result<()> {
        self.stop(id);
        self.store().set_workflow_deleted(id, true)
    }

    pub fn restore_workflow(&self, id: WorkflowId) -> Result<()> {
        self.store().set_workflow_deleted(id, false)
    }

    /// Writes the workflow as one file, with no key, provider address or path of this computer.
    pub fn export_workflow(&self, id: WorkflowId, path: &Path) -> Result<()> {
        let path = resolve(path);
        let text = self.store().workflow(id)?.portable(path.parent().unwrap_or(&path)).to_json();
        let written =
            stage(&path, |out| out.write_all(text.as_bytes())).and_then(|(staged, ())| Ok(staged.persist(&path)?));
        written.map(drop).map_err(|error| Error::Failed(format!("{} could not be written: {error}.", path.display())))
    }

    /// A path beside the workflow's input, named after the workflow.
    pub fn suggest_path(&self, id: WorkflowId, ending: &str) -> Result<PathBuf> {
        let Frozen { workflow, access, .. } = self.freeze(&Job::of_saved(id))?;
        let name = workflow.name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), " ");
        Ok(access.folder.join(format!("{}{ending}", name.trim())))
    }

    /// Notes that the user picked `path` as a place to save, so that a run may replace what is there.
    pub fn choose_destination(&self, path: &Path) -> Result<()> {
        self.store().note_chosen(&resolve(path))
    }
}
