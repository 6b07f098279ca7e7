use std::sync::Arc;

use rowmill_document::Text;
use rowmill_table::{Cell, Cells, ColumnType, Heading, RowId, RowStatus, Table, counted};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::files::{Document, Extracted, file_name, scanned, within};
use crate::kind::{About, Category, Example, Kind, Step};
use crate::workflow::MAIN;

/// The column that holds the path of each file that a model can be shown, and is empty for the others.
pub const ATTACHMENT: &str = "attachment";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderRead {
    /// Its text, Markdown, HTML, Word, PDF and image files become rows.
    #[schemars(title = "Folder", extend("x-widget" = "openFolder"))]
    path: String,
    /// Such as *.pdf or invoice-*. Every document if left empty.
    #[schemars(title = "Only names like")]
    pattern: Option<String>,
    /// Also read the folders inside it
    #[serde(default)]
    #[schemars(title = "Subfolders")]
    subfolders: bool,
    /// Take the rest of a PDF in which some pages are scans or photos, where it would otherwise fail its row
    #[serde(default)]
    #[schemars(title = "Skip pages with no text")]
    skip_scanned_pages: bool,
}

impl Kind for FolderRead {
    const ABOUT: About = About {
        kind: "folder.read",
        title: "Read a folder",
        description: "Takes a row for each document in a folder, with its text. PDFs and images can also be attached.",
        category: Category::Input,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "A folder with no PDFs in it gives the columns and no rows",
            config: r#"{ "path": ".", "pattern": "*.pdf" }"#,
            input: "",
            replies: &[],
            port: MAIN,
            output: "name,type,text,path,attachment\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.path.trim().is_empty() {
            return scope.refuse(Some("path"), "Choose the folder to read.");
        }
        scope.summarise(file_name(&self.path));
        let pattern = self.pattern.as_deref().map(str::trim).filter(|pattern| !pattern.is_empty()).unwrap_or("*");
        let (folder, documents) = scope.read_documents("path", &self.path, pattern, self.subfolders)?;
        scope.detail(counted(documents.len(), "document"));
        let is_attached = scope.is_attached_downstream(&["path", ATTACHMENT]);
        scope.depends_on(&is_attached);

        let (node, base) = (scope.node().as_str(), &scope.access().base);
        let mut columns = ["name", "type", "text", "path", ATTACHMENT].map(|name| (name, Cells::default()));
        let mut statuses = Vec::new();
        for (document, text) in &documents {
            let (name, path) = (within(&folder, &document.path), within(base, &document.path));
            let flaw = self.flaw(document, text, is_attached);
            let text = match text {
                Ok(text) if flaw.is_none() => text.words.as_deref().map_or(Cell::Null, Cell::Text),
                _ => Cell::Missing,
            };
            statuses.push(flaw.map_or(RowStatus::Ok, |flaw| RowStatus::failed(node, format!("{name} {flaw}"))));
            let attachment = Cell::Text(if document.kind.is_attachable() { &path } else { "" });
            let row = [Cell::Text(&name), Cell::Text(document.kind.name()), text, Cell::Text(&path), attachment];
            columns.iter_mut().zip(row).for_each(|((_, cells), cell)| cells.push(cell));
        }
        let rows = Table::of_rows(node, vec![RowId(0); documents.len()]).with_statuses(statuses);
        let table = columns.into_iter().fold(rows, |table, (name, cells)| {
            let heading = Heading { name: name.to_owned(), origin: node.to_owned(), field: name.to_owned() };
            table.with_column(heading, ColumnType::Text, cells)
        });
        scope.give(table.keyed_by(&table.columns()[0]))
    }
}

impl FolderRead {
    /// Why a document's row fails. A model that was given no text would answer "not found" about a scan.
    fn flaw(&self, document: &Document, text: &Extracted, is_attached: bool) -> Option<String> {
        let cure = format!("To show it to a model, choose \"{ATTACHMENT}\" under the AI node's Attachments.");
        match text.as_deref() {
            Err(cause) => Some(format!("cannot be read: {cause}.")),
            Ok(_) if is_attached && document.kind.is_attachable() => None,
            Ok(Text { words: None, .. }) if document.kind.is_attachable() => Some(format!("has no text. {cure}")),
            Ok(Text { words: None, .. }) => Some("has no text. If it holds pictures, save it as a PDF.".to_owned()),
            Ok(_) if self.skip_scanned_pages => None,
            Ok(Text { scanned_pages, .. }) => {
                scanned(scanned_pages).map(|pages| format!("has {pages}. {cure} Or turn on Skip pages with no text."))
            }
        }
    }
}
