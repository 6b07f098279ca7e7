//! The files that a file trigger looks out for.

use std::io;
use std::path::{Path, PathBuf};

use rowmill_table::Format;
use serde::{Deserialize, Serialize};

use crate::files::{Stamp, listing};

/// What browsers and copying programs call a file until it is whole.
const UNFINISHED: [&str; 6] = ["crdownload", "download", "filepart", "part", "partial", "tmp"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Watch {
    pub folder: PathBuf,
    pub pattern: String,
    pub tables_only: bool,
    /// How long a file must stay as it is before it counts as whole.
    pub quiet_seconds: u32,
}

impl Watch {
    /// The files that match, and how many others there are.
    pub fn look(&self) -> io::Result<(Vec<(PathBuf, Stamp)>, usize)> {
        let all = listing::files_in(&self.folder, false)?;
        let stamped =
            all.iter().filter(|path| self.takes(path)).filter_map(|path| Some((path.clone(), Stamp::of(path).ok()?)));
        // An empty file is a name that has been reserved for what is to come.
        let matches: Vec<_> = stamped.filter(|(_, stamp)| stamp.bytes > 0).collect();
        let others = all.len() - matches.len();
        Ok((matches, others))
    }

    fn takes(&self, path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default();
        !UNFINISHED.iter().any(|unfinished| ending.eq_ignore_ascii_case(unfinished))
            && (!self.tables_only || Format::of(path).is_some())
            && listing::name_matches(&self.pattern, path)
    }
}
