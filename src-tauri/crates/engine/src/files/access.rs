use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use rowmill_table::Format;
use serde::{Deserialize, Serialize};

use super::{Destination, listing};

/// What the user has allowed one workflow to do with files.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Access {
    /// Where relative paths start.
    pub base: PathBuf,
    /// The folder of the workflow that was run.
    pub folder: PathBuf,
    /// Whether it may go outside `folder` without asking.
    pub trusted: bool,
    /// Paths that the user named in person. Only these may replace a file that is not Rowmill's own.
    pub chosen: HashSet<PathBuf>,
}

impl Access {
    pub fn new(folder: PathBuf, trusted: bool) -> Access {
        Access { base: folder.clone(), folder, trusted, chosen: HashSet::new() }
    }

    pub fn readable(&self, path: impl AsRef<Path>) -> Result<PathBuf, String> {
        let path = resolve(&self.base.join(path));
        // To choose a folder or a pattern is to choose the files that it stands for.
        let is_chosen = |chosen: &PathBuf| path.starts_with(chosen) || listing::covers(chosen, &path);
        if self.chosen.iter().any(is_chosen) { Ok(path) } else { self.allowed(path, "reads") }
    }

    pub fn destination(&self, path: &str) -> Result<Destination, String> {
        let path = self.allowed(resolve(&self.base.join(path)), "writes")?;
        let format = Format::to_write(&path)
            .ok_or_else(|| format!("The file's name must end in .{}.", Format::WRITABLE.join(" or .")))?;
        Ok(Destination::new(self.chosen.contains(&path), path, format))
    }

    fn allowed(&self, path: PathBuf, verb: &str) -> Result<PathBuf, String> {
        if self.trusted || self.chosen.contains(&path) || path.starts_with(resolve(&self.folder)) {
            return Ok(path);
        }
        Err(format!(
            "It {verb} {}, which is outside the workflow's folder. To allow that, add --trust.",
            path.display()
        ))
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
