use std::path::PathBuf;

use jiff::Timestamp;
use rowmill_llm::Secret;
use rusqlite::{Connection, OptionalExtension, params};

use super::Store;
use super::sql::{self, Json, RowExt, row_id};
use super::versions::{self, Occasion};
use crate::error::unknown;
use crate::keys::Sieve;
use crate::share::{Import, unique};
use crate::workflow::{Bundle, Workflow};
use crate::{Error, Result};

row_id!(WorkflowId);

impl WorkflowId {
    /// What names it across runs, as a path does a workflow file.
    pub(crate) fn identity(self) -> String {
        self.0.to_string()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Shelf {
    Ready,
    /// Imported, and not allowed yet.
    Held,
    Deleted,
}

pub struct WorkflowHead {
    pub id: WorkflowId,
    pub name: String,
    pub description: Option<String>,
    pub nodes: usize,
    pub updated_at: Timestamp,
}

fn gone() -> Error {
    Error::Refused("That workflow is no longer in the library.".to_owned())
}

fn document(workflow: &Workflow, known: &[Secret]) -> Json<Workflow> {
    Json(Sieve::certain(known).clean(workflow.clone()))
}

fn insert(db: &Connection, document: &Json<Workflow>, held_in: Option<&str>) -> rusqlite::Result<WorkflowId> {
    let query = "INSERT INTO workflows (name, document, updated_at, held_in) VALUES (?, ?, ?, ?) RETURNING id";
    db.query_one(query, params![document.0.name, document, sql::now(), held_in], |row| row.get(0))
}

impl Store {
    /// The most recently changed first.
    pub fn workflows(&self, shelf: Shelf) -> Result<Vec<WorkflowHead>> {
        let condition = match shelf {
            Shelf::Ready => "NOT deleted AND held_in IS NULL",
            Shelf::Held => "NOT deleted AND held_in IS NOT NULL",
            Shelf::Deleted => "deleted",
        };
        let query = format!(
            "SELECT id, name, document ->> 'description', json_array_length(document, '$.nodes'), updated_at
             FROM workflows WHERE {condition} ORDER BY updated_at DESC, id DESC"
        );
        Ok(sql::all(&self.db(), &query, [], |row| {
            let (id, name, description, nodes) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
            Ok(WorkflowHead { id, name, description, nodes, updated_at: row.time(4)? })
        })?)
    }

    /// All that opens, previews or runs a saved workflow gets it here, and so never gets one that is held.
    pub fn workflow(&self, id: WorkflowId) -> Result<Workflow> {
        match self.workflow_as_stored(id)? {
            (workflow, None) => Ok(workflow),
            (Workflow { name, .. }, Some(_)) => {
                Err(Error::Refused(format!("\"{name}\" was imported, and can do nothing until you allow it.")))
            }
        }
    }

    /// With the folder that it came from, while it is held.
    pub fn workflow_as_stored(&self, id: WorkflowId) -> Result<(Workflow, Option<PathBuf>)> {
        let query = "SELECT document, held_in FROM workflows WHERE id = ? AND NOT deleted";
        let read = |row: &rusqlite::Row| Ok((row.json(0)?, row.get::<_, Option<String>>(1)?.map(PathBuf::from)));
        self.db().query_row(query, [id], read).optional()?.ok_or_else(gone)
    }

    pub fn workflow_names(&self) -> Result<Vec<String>> {
        Ok(sql::all(&self.db(), "SELECT name FROM workflows WHERE NOT deleted", [], |row| row.get(0))?)
    }

    /// `name`, with a number after it if a workflow has it already.
    pub fn free_name(&self, name: &str) -> Result<String> {
        let names = self.workflow_names()?;
        Ok(unique(name, " ", |name| names.iter().any(|taken| taken == name)))
    }

    pub fn workflow_named(&self, name: &str) -> Result<WorkflowId> {
        let ids =
            sql::all(&self.db(), "SELECT id FROM workflows WHERE name = ? AND NOT deleted", [name], |row| row.get(0))?;
        Err(Error::Refused(match ids[..] {
            [only] => return Ok(only),
            [] => {
                unknown("file, and no saved workflow, called", name, self.workflow_names()?.iter().map(String::as_str))
            }
            _ => format!("Several saved workflows are called \"{name}\". Rename one."),
        }))
    }

    pub fn add_workflow(&self, workflow: &Workflow) -> Result<WorkflowId> {
        let document = document(workflow, &self.known_keys()?);
        let mut db = self.db();
        let transaction = db.transaction()?;
        let id = insert(&transaction, &document, None)?;
        versions::keep(&transaction, id, Occasion::Created)?;
        transaction.commit()?;
        Ok(id)
    }

    /// Says whether it was saved whole, with no key to leave out.
    pub fn save_workflow(&self, id: WorkflowId, workflow: &Workflow) -> Result<bool> {
        let document = document(workflow, &self.known_keys()?);
        let mut db = self.db();
        let transaction = db.transaction()?;
        versions::keep_if_due(&transaction, id, workflow)?;
        let query = "UPDATE workflows SET name = ?, document = ?, updated_at = ? WHERE id = ?";
        match transaction.execute(query, params![document.0.name, document, sql::now(), id])? {
            0 => Err(gone()),
            _ => Ok(transaction.commit().map(|()| document.0 == *workflow)?),
        }
    }

    pub fn set_workflow_deleted(&self, id: WorkflowId, deleted: bool) -> Result<()> {
        self.db().execute("UPDATE workflows SET deleted = ? WHERE id = ?", params![deleted, id])?;
        Ok(())
    }

    /// Takes the place of an earlier import of the same workflow that is still held.
    pub fn hold(&self, Import { workflow, folder }: Import) -> Result<WorkflowId> {
        let folder = folder.to_string_lossy();
        let Json(workflow) = document(&workflow, &self.known_keys()?);
        let query = "DELETE FROM workflows WHERE held_in = ? AND document ->> 'name' = ?";
        self.db().execute(query, params![folder, workflow.name])?;
        let name = self.free_name(&workflow.name)?;
        let db = self.db();
        let id = insert(&db, &Json(workflow), Some(&folder))?;
        db.execute("UPDATE workflows SET name = ? WHERE id = ?", params![name, id])?;
        Ok(id)
    }

    /// Under the name that it has in the library.
    pub fn held(&self, id: WorkflowId) -> Result<Option<Import>> {
        let (workflow, folder) = self.workflow_as_stored(id)?;
        let name = self.db().query_one("SELECT name FROM workflows WHERE id = ?", [id], |row| row.get(0))?;
        Ok(folder.map(|folder| Import { workflow: Workflow { name, ..workflow }, folder }))
    }

    pub fn discard_held(&self, id: WorkflowId) -> Result<()> {
        self.db().execute("DELETE FROM workflows WHERE id = ? AND held_in IS NOT NULL", [id])?;
        Ok(())
    }

    /// Lets a held workflow into the library with its parts, all or none. Nothing that is there is replaced.
    pub fn admit(&self, id: WorkflowId, mut whole: Workflow) -> Result<()> {
        let Bundle { presets, functions, workflows } = std::mem::take(&mut whole.uses);
        let mut db = self.db();
        let transaction = db.transaction()?;
        for preset in presets {
            transaction.execute("INSERT INTO presets VALUES (?, ?)", params![preset.id, Json(&preset)])?;
        }
        for function in functions {
            transaction.execute("INSERT INTO functions VALUES (?, ?)", [function.name, function.code])?;
        }
        for called in workflows {
            versions::keep(&transaction, insert(&transaction, &Json(called), None)?, Occasion::Imported)?;
        }
        let query =
            "UPDATE workflows SET document = ?, updated_at = ?, held_in = NULL WHERE id = ? AND held_in IS NOT NULL";
        if transaction.execute(query, params![Json(whole), sql::now(), id])? == 0 {
            return Err(gone());
        }
        versions::keep(&transaction, id, Occasion::Imported)?;
        Ok(transaction.commit()?)
    }

    /// The library's presets and functions.
    pub fn bundle(&self) -> Result<Bundle> {
        Ok(Bundle { presets: self.presets()?, functions: self.functions()?, workflows: Vec::new() })
    }
}
