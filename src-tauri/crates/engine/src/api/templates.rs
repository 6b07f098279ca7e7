//! The gallery in `workflows/`, which is compiled in. A template is `<id>.json`, and its sample data is in `<id>/`.

use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::error::unknown;
use crate::kind::{Category, Widget};
use crate::store::WorkflowId;
use crate::workflow::{Node, Workflow};
use crate::{Error, Result, nodes};

static GALLERY: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../workflows");
/// The folder of its sample data that a template's knowledge base is made from.
const DOCUMENTS: &str = "documents";

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TemplateEntry {
    pub id: &'static str,
    pub workflow: Workflow,
    /// Whether it has a step that the built-in model cannot do.
    pub needs_provider: bool,
}

fn gallery() -> impl Iterator<Item = (&'static str, Workflow)> {
    GALLERY.files().filter_map(|file| {
        let id = file.path().to_str()?.strip_suffix(".json")?;
        Some((id, Workflow::parse(file.contents_utf8()?).expect("every template runs as a test")))
    })
}

/// Those that need no provider come first, and among them and the rest, the simplest.
pub fn templates() -> Vec<TemplateEntry> {
    let writes = |node: &Node| {
        nodes::find(&node.kind).is_some_and(|kind| kind.about.category == Category::Ai && !kind.about.built_in)
    };
    let entry = |(id, workflow): (_, Workflow)| TemplateEntry {
        id,
        needs_provider: workflow.nodes.iter().any(writes),
        workflow,
    };
    let mut entries: Vec<_> = gallery().map(entry).collect();
    entries.sort_by_key(|entry| (entry.needs_provider, entry.workflow.nodes.len(), entry.id));
    entries
}

impl Engine {
    /// Adds a copy of a template to the library, and puts its sample data in the library's folder. A knowledge base
    /// that it needs is made too, and indexed by the first test or run.
    pub fn create_from_template(&self, id: &str) -> Result<WorkflowId> {
        let (_, workflow) = gallery()
            .find(|(other, _)| *other == id)
            .ok_or_else(|| Error::Refused(unknown("template", id, gallery().map(|(id, _)| id))))?;
        let samples = self.home().join("samples");
        GALLERY.get_dir(id).into_iter().try_for_each(|data| unpack(data, &samples)).map_err(|error| {
            Error::Failed(format!("The sample data could not be written to {}: {error}.", samples.display()))
        })?;
        for (_, name) in workflow.nodes.iter().flat_map(|node| node.texts(Widget::Knowledge)) {
            if self.knowledge_base_named(name).is_err() {
                self.add_knowledge(self.create_knowledge_base(name, None)?, &[samples.join(id).join(DOCUMENTS)])?;
            }
        }
        // What it writes keeps its bare name, and so lands beside whichever file the user has it read.
        self.create_workflow(&workflow.reading_from(&samples))
    }
}

/// Leaves alone the files that are there, since the user may have changed an earlier copy.
fn unpack(data: &Dir, into: &Path) -> io::Result<()> {
    std::fs::create_dir_all(into.join(data.path()))?;
    for file in data.files().filter(|file| !into.join(file.path()).exists()) {
        std::fs::write(into.join(file.path()), file.contents())?;
    }
    data.dirs().try_for_each(|inner| unpack(inner, into))
}
