//! How a base's files, as they are now, differ from what the store holds.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rowmill_document::DocumentKind;
use rowmill_table::thousands;

use super::{Base, Digest, Knowledge, digest};
use crate::Result;
use crate::files::{Document, Stamp, listing, within};
use crate::store::IndexedFile;

const OTHER_KIND: &str = "It is not a text, Markdown, HTML, Word or PDF file.";

/// A file of the base, or a source that cannot be reached.
pub struct Listed {
    pub path: String,
    /// Its path within the folder that was added.
    pub name: String,
    /// Or why it is not one.
    pub document: Result<Document, String>,
    /// Changes whenever it has to be read again.
    pub version: Digest,
    /// None where the store lacks this version.
    pub indexed: Option<IndexedFile>,
}

pub struct Changes {
    pub listed: Vec<Listed>,
    /// The paths of files that the store holds and the base has no longer.
    pub gone: Vec<String>,
    pub lacks_a_source: bool,
}

impl Changes {
    pub fn due(&self) -> impl Iterator<Item = &Listed> {
        self.listed.iter().filter(|file| file.indexed.is_none())
    }

    pub fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.due().next().is_none()
    }

    /// The size of the documents that have to be read. None where there are none.
    pub fn bytes_due(&self) -> Option<i64> {
        self.due().flat_map(|file| &file.document).map(|document| document.stamp.bytes).reduce(|a, b| a + b)
    }

    /// Of the files that have not changed.
    pub fn passages(&self) -> usize {
        self.listed.iter().flat_map(|file| &file.indexed).map(|indexed| indexed.passages).sum()
    }

    /// A line about the files of `base` that are not searched in full, if there are any.
    pub fn omissions(&self, base: &str) -> Option<String> {
        let mut flawed = self.listed.iter().filter_map(|file| Some((&file.name, file.flaw()?)));
        let (name, flaw) = flawed.next()?;
        Some(match flawed.count() {
            0 => format!("\"{base}\" leaves out some or all of {name}. {flaw}"),
            others => format!(
                "\"{base}\" leaves out some or all of {} files. The first is {name}. {flaw}",
                thousands(1 + others)
            ),
        })
    }

    /// None if `base` has passages, or files that may give some.
    pub fn why_empty(&self, base: &str) -> Option<String> {
        let cause = || self.omissions(base).unwrap_or_else(|| "Add documents to it.".to_owned());
        let is_empty = self.passages() == 0 && self.bytes_due().is_none();
        is_empty.then(|| format!("The knowledge base \"{base}\" is empty. {}", cause()))
    }
}

impl Listed {
    pub fn flaw(&self) -> Option<&str> {
        self.document.as_ref().err().or_else(|| self.indexed.as_ref()?.flaw.as_ref()).map(String::as_str)
    }
}

impl Knowledge {
    /// Looks at the files' sizes and times, and opens none.
    pub fn changes(&self, base: &Base) -> Result<Changes> {
        let (mut found, mut lacks_a_source) = (IndexMap::new(), false);
        for source in self.store.base_sources(base.id)? {
            let (folder, files) = match source.is_file() {
                true => (source.parent(), Ok(vec![source.clone()])),
                false => (Some(source.as_path()), listing::files_in(&source, true)),
            };
            let mut note = |folder: Option<&Path>, path: &Path, document| {
                let name = within(folder.unwrap_or(Path::new("")), path);
                found.entry(path.to_string_lossy().into_owned()).or_insert((name, document));
            };
            match files {
                Ok(files) => files.into_iter().for_each(|path| note(folder, &path.clone(), document_at(path))),
                Err(error) => {
                    lacks_a_source = true;
                    note(source.parent(), &source, Err(unreachable(&error)));
                }
            }
        }
        let (mut held, model) = (self.store.indexed_files(base.id)?, self.model(base)?.identity());
        let listed = |(path, (name, document)): (String, (String, Result<Document, String>))| {
            let state = serde_json::json!([name, document.as_ref().map(|document| document.stamp)]);
            let version = digest(&model, &state.to_string());
            let indexed = held.remove(&path).filter(|indexed| indexed.version == version);
            Listed { path, name, document, version, indexed }
        };
        let listed = found.into_iter().map(listed).collect();
        Ok(Changes { listed, gone: held.into_keys().collect(), lacks_a_source })
    }
}

fn document_at(path: PathBuf) -> Result<Document, String> {
    let kind = DocumentKind::of(&path).filter(|kind| *kind != DocumentKind::Image).ok_or(OTHER_KIND)?;
    let stamp = Stamp::of(&path).map_err(|error| unreachable(&error))?;
    Ok(Document { path, kind, stamp })
}

fn unreachable(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "It is no longer there.".to_owned(),
        _ => format!("It cannot be read: {error}."),
    }
}
