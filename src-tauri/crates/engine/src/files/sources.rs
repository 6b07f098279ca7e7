use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_document::{DocumentKind, Text};
use rowmill_table::counted;
use rowmill_table::read::{self, Loaded, Options};

use super::Stamp;
use crate::workflow::NodeId;

/// What each node last read, so that an edit elsewhere does not read it again. The locks are held
/// while reading, so that checks which overlap read a large file once.
#[derive(Default)]
pub struct Sources {
    tables: Mutex<HashMap<NodeId, (Request, Loaded)>>,
    documents: Mutex<HashMap<NodeId, HashMap<Document, Extracted>>>,
}

/// Table files as they are now, and how to read them.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub files: Vec<(PathBuf, Stamp)>,
    /// Whether each row is to say which file it is from.
    pub names_files: bool,
    pub options: Options,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Document {
    pub path: PathBuf,
    pub kind: DocumentKind,
    pub stamp: Stamp,
}

/// A document's text, or why it cannot be read.
pub type Extracted = Result<Arc<Text>, String>;

impl Sources {
    pub fn table(&self, node: &NodeId, request: Request) -> Result<Loaded, read::Error> {
        let mut tables = self.tables.lock();
        // A table that is out of date is let go before its successor is read.
        let held = tables.remove(node).filter(|(held, _)| *held == request);
        let paths: Vec<_> = request.files.iter().map(|(path, _)| path.clone()).collect();
        let loaded = match (held, &paths[..]) {
            (Some((_, loaded)), _) => loaded,
            (None, [path]) if !request.names_files => read::from_path(path, node.as_str(), &request.options)?,
            (None, _) => read::from_paths(&paths, node.as_str(), &request.options)?,
        };
        tables.insert(node.clone(), (request, loaded.clone()));
        Ok(loaded)
    }

    /// The text of each document, of which only those that are new or changed are read. None as
    /// soon as there is more than `limit` bytes of it.
    pub fn texts(&self, node: &NodeId, documents: &[Document], limit: usize) -> Option<Vec<Extracted>> {
        let mut all = self.documents.lock();
        let mut held = all.remove(node).unwrap_or_default();
        let known = all.entry(node.clone()).or_default();
        let (mut texts, mut bytes) = (Vec::new(), 0);
        for batch in documents.chunks(std::thread::available_parallelism().map_or(1, usize::from)) {
            std::thread::scope(|threads| {
                let unread = batch.iter().filter(|document| !held.contains_key(document));
                let reading: Vec<_> = unread.map(|document| (document, threads.spawn(|| document.extract()))).collect();
                for (document, thread) in reading {
                    held.insert(document.clone(), thread.join().expect("a panic is caught"));
                }
            });
            for document in batch {
                let text = held[document].clone();
                bytes += text.iter().flat_map(|text| &text.words).map(String::len).sum::<usize>();
                known.insert(document.clone(), text.clone());
                texts.push(text);
            }
            if bytes > limit {
                return None;
            }
        }
        Some(texts)
    }

    pub fn forget_all_but(&self, keep: impl Fn(&NodeId) -> bool) {
        self.tables.lock().retain(|node, _| keep(node));
        self.documents.lock().retain(|node, _| keep(node));
    }
}

impl Document {
    pub fn extract(&self) -> Extracted {
        let read = std::panic::catch_unwind(|| rowmill_document::text_of(&self.path, self.kind));
        read.map_err(|_| "it is damaged")?.map(Arc::new).map_err(|error| error.to_string())
    }
}

/// Words for the pages of a PDF that are only pictures, if it has any.
pub fn scanned(pages: &[u32]) -> Option<String> {
    const SHOWN: usize = 10;
    let shown = Vec::from_iter(pages.iter().take(SHOWN).map(u32::to_string)).join(", ");
    let more = if pages.len() > SHOWN { " and more" } else { "" };
    (!pages.is_empty()).then(|| format!("{} with a picture and no text: {shown}{more}", counted(pages.len(), "page")))
}
