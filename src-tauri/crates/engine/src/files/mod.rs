//! Which files a workflow may touch, and reading and writing them safely.

mod access;
mod destination;
pub(crate) mod listing;
mod sources;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

pub(crate) use access::{Access, resolve};
pub(crate) use destination::{Destination, Writer};
pub(crate) use sources::{Document, Extracted, Request, Sources, scanned};

/// Changes whenever a file is edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub bytes: i64,
    pub modified_ns: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Stamp> {
        let metadata = path.metadata()?;
        let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Stamp { bytes: metadata.len() as i64, modified_ns: modified.as_nanos() as i64 })
    }
}

pub(crate) fn file_name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// `path` from `folder` on, where it lies inside, so that no more of this computer's layout reaches a prompt.
pub(crate) fn within(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Writes a hidden file beside `path`, which can then take its place in one step.
pub(crate) fn stage<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<(NamedTempFile, T)> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // A temporary file is private by default, and this one is to become an ordinary file.
    let staged =
        tempfile::Builder::new().prefix(".rowmill-").make_in(folder, |name| std::fs::File::create_new(name))?;
    if let Ok(existing) = path.metadata() {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    let mut out = BufWriter::with_capacity(1 << 16, staged.as_file());
    let filled = fill(&mut out)?;
    out.into_inner()?.sync_all()?;
    Ok((staged, filled))
}
