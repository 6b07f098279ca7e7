//! What a node may read while it is checked: table files, and folders of documents.

use std::path::{Path, PathBuf};

use rowmill_document::DocumentKind;
use rowmill_table::read::{self, Options};
use rowmill_table::{Table, counted};

use super::Scope;
use crate::files::{Document, Extracted, Request, Stamp, file_name, listing};
use crate::kind::Category;
use crate::nodes;
use crate::workflow::{Graph, Node};

/// Of all the documents in a folder.
const MAX_TEXT_BYTES: usize = 1_000_000_000;
const NAMES_SHOWN: usize = 3;

impl Scope<'_> {
    /// The table in a file that the workflow is allowed to read. A pattern stands for its newest
    /// match, or with `all` for every one.
    pub fn read_table(&mut self, setting: &str, path: &str, all: bool, options: Options) -> Option<Table> {
        let path = self.accept(setting, self.access().readable(path))?;
        self.found.reads.push(path.clone());
        let is_pattern = listing::is_pattern(&path);
        let paths = if is_pattern { self.matches(setting, &path, all)? } else { vec![path.clone()] };
        let stamped = paths.into_iter().map(|path| Ok((path.clone(), Stamp::of(&path)?)));
        let loaded = stamped.collect::<Result<Vec<_>, read::Error>>().and_then(|files| {
            self.depends_on(&files.iter().map(|(path, stamp)| (file_name(path), stamp)).collect::<Vec<_>>());
            self.around.sources.table(self.node(), Request { files, names_files: all && is_pattern, options })
        });
        self.generate("sheet", loaded.as_ref().map_or_else(read::Error::sheets, |loaded| &loaded.sheets));
        let loaded = self.accept(setting, loaded.map_err(|error| unreadable(&path, &error)))?;
        self.found.details.extend(loaded.layout);
        self.found.notes.extend(loaded.notes);
        Some(loaded.table)
    }

    fn matches(&mut self, setting: &str, pattern: &Path, all: bool) -> Option<Vec<PathBuf>> {
        let mut files = self.list(setting, pattern.parent()?, false)?;
        files.retain(|file| listing::covers(pattern, file));
        let Some(newest) = files.iter().max_by_key(|file| Stamp::of(file).ok().map(|stamp| stamp.modified_ns)) else {
            return self.refuse(Some(setting), format!("No file matches {}.", pattern.display()));
        };
        let count = counted(files.len(), "matching file");
        if all {
            self.note(format!("Read {count}."));
        } else {
            self.note(format!("Read {}, the newest of {count}.", file_name(newest)));
            files = vec![newest.clone()];
        }
        self.allow_each(setting, &files)?;
        Some(files)
    }

    /// The folder at `path`, and its documents whose names match `pattern`, each with its text.
    pub fn read_documents(
        &mut self,
        setting: &str,
        path: &str,
        pattern: &str,
        with_subfolders: bool,
    ) -> Option<(PathBuf, Vec<(Document, Extracted)>)> {
        let folder = self.accept(setting, self.access().readable(path))?;
        self.found.reads.push(folder.clone());
        let (mut documents, mut others) = (Vec::new(), Vec::new());
        for path in self.list(setting, &folder, with_subfolders)? {
            match (DocumentKind::of(&path), Stamp::of(&path)) {
                _ if !listing::name_matches(pattern, &path) => {}
                (Some(kind), Ok(stamp)) => documents.push(Document { path, kind, stamp }),
                _ => others.push(file_name(&path)),
            }
        }
        if !others.is_empty() {
            let more = if others.len() > NAMES_SHOWN { " and more" } else { "" };
            let names = others[..others.len().min(NAMES_SHOWN)].join(", ");
            self.note(format!("Left out {} of other kinds: {names}{more}.", counted(others.len(), "file")));
        }
        self.allow_each(setting, documents.iter().map(|document| &document.path))?;
        self.depends_on(&documents.iter().map(|it| (it.path.to_string_lossy(), it.stamp)).collect::<Vec<_>>());
        let Some(texts) = self.around.sources.texts(self.node(), &documents, MAX_TEXT_BYTES) else {
            let limit = MAX_TEXT_BYTES / 1_000_000_000;
            let cause = format!("its documents hold more than the limit of {limit} GB of text; choose fewer");
            return self.refuse(Some(setting), unreadable(&folder, &cause));
        };
        Some((folder, documents.into_iter().zip(texts).collect()))
    }

    /// Whether every model that is asked about this node's rows is shown one of these `columns` as
    /// an attachment, or comes after one that was.
    pub fn is_attached_downstream(&self, columns: &[&str]) -> bool {
        let graph = Graph::new(self.workflow, &mut Vec::new());
        let is_asking = |node: &&Node| nodes::find(&node.kind).is_some_and(|kind| kind.about.category == Category::Ai);
        let follows = |later: &Node, earlier: &Node| graph.with_upstream(&later.id).contains(&earlier.id);
        let askers: Vec<_> =
            self.workflow.nodes.iter().filter(is_asking).filter(|node| follows(node, self.node)).collect();
        let attaches = |node: &Node| {
            let named = node.config.get("attachments").and_then(|names| names.as_array()).into_iter().flatten();
            named.filter_map(|name| name.as_str()).any(|name| columns.contains(&name))
        };
        !askers.is_empty()
            && askers.iter().all(|asker| askers.iter().any(|other| attaches(other) && follows(asker, other)))
    }

    fn list(&mut self, setting: &str, folder: &Path, with_subfolders: bool) -> Option<Vec<PathBuf>> {
        if !folder.is_dir() {
            return self.refuse(Some(setting), unreadable(folder, &"there is no such folder"));
        }
        self.accept(setting, listing::files_in(folder, with_subfolders).map_err(|error| unreadable(folder, &error)))
    }

    /// A file in a folder that is allowed may still be a link to one that is not.
    fn allow_each<'p>(&mut self, setting: &str, files: impl IntoIterator<Item = &'p PathBuf>) -> Option<()> {
        let mut links = files.into_iter().filter(|file| file.is_symlink());
        links.try_for_each(|link| {
            self.accept(setting, self.access().readable(link)).map(|path| self.found.reads.push(path))
        })
    }
}

fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> String {
    format!("{} cannot be read: {cause}.", path.display())
}
