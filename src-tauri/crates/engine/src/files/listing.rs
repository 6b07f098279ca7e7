//! The files that a pattern or a folder stands for.

use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// Of a folder that is read, counting every file and folder in it.
pub const MAX_ENTRIES: usize = 100_000;

/// Whether the last part of `path` is a pattern, such as `tickets-*.csv`, and not a file's own name.
pub fn is_pattern(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains(['*', '?'])) && !path.exists()
}

/// Whether reading `source`, which is a file or a pattern, may read `file`.
pub fn covers(source: &Path, file: &Path) -> bool {
    let is_match = || name_matches(&source.file_name().unwrap_or_default().to_string_lossy(), file);
    source == file || source.parent() == file.parent() && is_pattern(source) && is_match()
}

pub fn name_matches(pattern: &str, file: &Path) -> bool {
    // Brackets are common in names, so only * and ? are special.
    let pattern = Pattern::escape(pattern).replace("[*]", "*").replace("[?]", "?");
    let any_case = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Pattern::new(&pattern).is_ok_and(|pattern| pattern.matches_with(&name, any_case))
}

/// The files in `folder`, in order of name. Links to folders are not followed, since they can form a loop.
pub fn files_in(folder: &Path, with_subfolders: bool) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            seen += 1;
            if seen > MAX_ENTRIES {
                let limit = rowmill_table::thousands(MAX_ENTRIES);
                return Err(io::Error::other(format!(
                    "it holds more than the limit of {limit} files; choose a smaller folder"
                )));
            }
            // Office keeps a file named ~$… beside each document that is open.
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name.starts_with("~$") {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.extend(with_subfolders.then(|| entry.path()));
            } else if entry.path().is_file() {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}
