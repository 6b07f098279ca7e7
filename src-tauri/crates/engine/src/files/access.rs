use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use rowmill_table::Format;
use serde::{Deserialize, Serialize};

use super::{Destination, listing};
use crate::share::Need;

const HOW: &str = "To allow that, add --trust.";

/// What the user has allowed one workflow to do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Access {
    /// Where relative paths start.
    pub base: PathBuf,
    /// The folder of the workflow that was run.
    pub folder: PathBuf,
    /// Whether it may do more than use the providers and the files in `folder`.
    pub trusted: bool,
    /// Paths that the user named in person. Only these may replace a file that is not Rowmill's own.
    pub chosen: HashSet<PathBuf>,
}

impl Access {
    pub fn new(folder: PathBuf, trusted: bool) -> Access {
        Access { base: folder.clone(), folder, trusted, chosen: HashSet::new() }
    }

    pub fn allow(&self, need: &Need) -> Result<(), String> {
        match need {
            Need::Read(path) => self.readable(path).map(drop),
            Need::Write(path) => self.allowed(resolve(&self.base.join(path)), Need::Write).map(drop),
            // An attached file is judged as it is read.
            Need::Attach(_) | Need::Model(_) | Need::Script => Ok(()),
            // Only a workflow in the library can be switched on.
            Need::Trigger(_) => Ok(()),
            _ if self.trusted => Ok(()),
            _ => Err(format!("It {need}. {HOW}")),
        }
    }

    pub fn readable(&self, path: impl AsRef<Path>) -> Result<PathBuf, String> {
        let path = resolve(&self.base.join(path));
        // To choose a folder or a pattern is to choose the files that it stands for.
        let is_chosen = |chosen: &PathBuf| path.starts_with(chosen) || listing::covers(chosen, &path);
        if self.chosen.iter().any(is_chosen) { Ok(path) } else { self.allowed(path, Need::Read) }
    }

    pub fn destination(&self, path: &str) -> Result<Destination, String> {
        let path = self.allowed(resolve(&self.base.join(path)), Need::Write)?;
        let format = Format::to_write(&path)
            .ok_or_else(|| format!("The file's name must end in .{}.", Format::WRITABLE.join(" or .")))?;
        Ok(Destination::new(self.chosen.contains(&path), path, format))
    }

    fn allowed(&self, path: PathBuf, need: fn(String) -> Need) -> Result<PathBuf, String> {
        if self.trusted || self.chosen.contains(&path) || path.starts_with(resolve(&self.folder)) {
            return Ok(path);
        }
        Err(format!("It {}, which is outside the workflow's folder. {HOW}", need(path.display().to_string())))
    }
}

/// Where `path` really leads, through links and `..`, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
        if matches!(part, Component::Normal(_)) {
            resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    resolved
}
