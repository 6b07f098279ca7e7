use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};

use super::Store;
use super::sql::{self, Json, RowExt, row_id};
use crate::error::unknown;
use crate::workflow::Workflow;
use crate::{Error, Result};

row_id!(WorkflowId);

pub struct WorkflowHead {
    pub id: WorkflowId,
    pub name: String,
    pub nodes: usize,
    pub updated_at: Timestamp,
}

fn gone() -> Error {
    Error::Refused("That workflow is no longer in the library.".to_owned())
}

fn document(workflow: &Workflow) -> Json<Workflow> {
    Json(workflow.clone().without_credentials())
}

impl Store {
    /// The most recently changed first.
    pub fn workflows(&self) -> Result<Vec<WorkflowHead>> {
        let query = "SELECT id, name, json_array_length(document, '$.nodes'), updated_at FROM workflows
                     WHERE NOT deleted ORDER BY updated_at DESC, id DESC";
        Ok(sql::all(&self.db(), query, [], |row| {
            Ok(WorkflowHead { id: row.get(0)?, name: row.get(1)?, nodes: row.get(2)?, updated_at: row.time(3)? })
        })?)
    }

    pub fn workflow(&self, id: WorkflowId) -> Result<Workflow> {
        let query = "SELECT document FROM workflows WHERE id = ? AND NOT deleted";
        self.db().query_row(query, [id], |row| row.json(0)).optional()?.ok_or_else(gone)
    }

    pub fn workflow_named(&self, name: &str) -> Result<WorkflowId> {
        let all = self.workflows()?;
        let refusal = match all.iter().filter(|head| head.name == name).collect::<Vec<_>>()[..] {
            [only] => return Ok(only.id),
            [] => unknown("file, and no saved workflow, called", name, all.iter().map(|head| head.name.as_str())),
            _ => format!("Several saved workflows are called \"{name}\". Rename one."),
        };
        Err(Error::Refused(refusal))
    }

    pub fn add_workflow(&self, workflow: &Workflow) -> Result<WorkflowId> {
        let query = "INSERT INTO workflows (name, document, updated_at) VALUES (?, ?, ?) RETURNING id";
        Ok(self.db().query_one(query, params![workflow.name, document(workflow), sql::now()], |row| row.get(0))?)
    }

    pub fn save_workflow(&self, id: WorkflowId, workflow: &Workflow) -> Result<()> {
        let query = "UPDATE workflows SET name = ?, document = ?, updated_at = ? WHERE id = ?";
        match self.db().execute(query, params![workflow.name, document(workflow), sql::now(), id])? {
            0 => Err(gone()),
            _ => Ok(()),
        }
    }

    pub fn set_workflow_deleted(&self, id: WorkflowId, deleted: bool) -> Result<()> {
        self.db().execute("UPDATE workflows SET deleted = ? WHERE id = ?", params![deleted, id])?;
        Ok(())
    }
}
