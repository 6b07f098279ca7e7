use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rowmill_table::read::{self, Loaded, Options};

use super::Stamp;
use crate::workflow::NodeId;

/// The file that each node last read, so that an edit elsewhere does not read it again.
#[derive(Default)]
pub struct Sources(Mutex<HashMap<NodeId, (Version, Loaded)>>);

type Version = (PathBuf, Stamp, Options);

impl Sources {
    pub fn read(&self, node: &NodeId, path: &Path, options: Options) -> Result<(Stamp, Loaded), read::Error> {
        // Held while reading, so that checks which overlap read a large file once.
        let mut sources = self.0.lock();
        let stamp = Stamp::of(path)?;
        let version = (path.to_owned(), stamp, options);
        let loaded = match sources.remove(node) {
            Some((held, loaded)) if held == version => loaded,
            _ => read::from_path(path, node.as_str(), &version.2)?,
        };
        sources.insert(node.clone(), (version, loaded.clone()));
        Ok((stamp, loaded))
    }

    pub fn forget_all_but(&self, keep: impl Fn(&NodeId) -> bool) {
        self.0.lock().retain(|node, _| keep(node));
    }
}
