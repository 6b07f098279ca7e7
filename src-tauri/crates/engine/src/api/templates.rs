//! The gallery in `workflows/`, which is compiled in.

use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::error::unknown;
use crate::kind::PathUse;
use crate::store::WorkflowId;
use crate::workflow::Workflow;
use crate::{Error, Result};

struct Template {
    id: &'static str,
    json: &'static str,
    /// The name and the text of the file that its first node reads.
    data: (&'static str, &'static str),
}

macro_rules! template {
    ($id:literal, $data:literal) => {
        Template {
            id: $id,
            json: include_str!(concat!("../../../../../workflows/", $id, ".json")),
            data: ($data, include_str!(concat!("../../../../../workflows/", $data))),
        }
    };
}

/// The first needs no key.
const GALLERY: [Template; 2] = [template!("sort-tickets", "tickets.csv"), template!("handle-tickets", "tickets.csv")];

#[derive(Debug, Clone, Serialize, TS)]
pub struct TemplateEntry {
    pub id: &'static str,
    pub name: String,
    pub description: String,
}

fn parse(json: &str) -> Workflow {
    Workflow::parse(json).expect("every template runs as a test")
}

pub fn templates() -> Vec<TemplateEntry> {
    let entry = |&Template { id, json, .. }| {
        let Workflow { name, description, .. } = parse(json);
        TemplateEntry { id, name, description: description.unwrap_or_default() }
    };
    GALLERY.iter().map(entry).collect()
}

impl Engine {
    /// Adds a copy of a template to the library, and puts its sample data in the library's folder.
    pub fn create_from_template(&self, id: &str) -> Result<WorkflowId> {
        let found = GALLERY.iter().find(|template| template.id == id);
        let Template { json, data: (name, data), .. } =
            found.ok_or_else(|| Error::Refused(unknown("template", id, GALLERY.iter().map(|template| template.id))))?;
        let folder = self.home().join("samples");
        let path = folder.join(name);
        // The user may have changed an earlier copy.
        if !path.exists() {
            let written = std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(&path, data));
            written.map_err(|error| Error::Failed(format!("{} could not be written: {error}.", path.display())))?;
        }
        let mut workflow = parse(json);
        let reader = workflow.nodes[0].id.clone();
        workflow.set_path(reader.as_str(), PathUse::Read, &path)?;
        self.create_workflow(&workflow)
    }
}
