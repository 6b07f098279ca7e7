//! The file paths in a workflow, found through each kind's schema.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Node, Workflow};
use crate::kind::PathUse;
use crate::{Error, Result, nodes};

impl Node {
    /// The name of the setting that holds the file which this node reads or writes.
    fn path_setting(&self, usage: PathUse) -> Option<&'static str> {
        nodes::find(&self.kind)?.path_setting(usage)
    }
}

impl Workflow {
    /// Points `node` at another file.
    pub(crate) fn set_path(&mut self, node: &str, usage: PathUse, path: &Path) -> Result<()> {
        let node = self.node_mut(node)?;
        let verb = if usage == PathUse::Read { "read" } else { "write" };
        let setting =
            node.path_setting(usage).ok_or_else(|| Error::Refused(format!("{} does not {verb} a file.", node.id)))?;
        node.config.insert(setting.to_owned(), path.to_string_lossy().into());
        Ok(())
    }

    /// With the files that it reads taken from `folder`.
    pub(crate) fn reading_from(mut self, folder: &Path) -> Workflow {
        for node in &mut self.nodes {
            let setting = node.path_setting(PathUse::Read).and_then(|setting| node.config.get_mut(setting));
            if let Some(Value::String(path)) = setting {
                *path = folder.join(&path).to_string_lossy().into_owned();
            }
        }
        self
    }

    /// The folder of the first file that is read by its full path.
    pub(crate) fn input_folder(&self) -> Option<PathBuf> {
        let path_of = |node: &Node| node.config.get(node.path_setting(PathUse::Read)?)?.as_str().map(PathBuf::from);
        self.nodes.iter().filter_map(path_of).find(|path| path.is_absolute())?.parent().map(Path::to_owned)
    }

    /// A copy with no path of this computer and no trace of its rows, for a file that is to be saved in `folder`. A file under
    /// that folder keeps its place there, and any other keeps only its name.
    pub(crate) fn portable(&self, folder: &Path) -> Workflow {
        let mut copy = self.clone();
        for node in &mut copy.nodes {
            (node.sample, node.pinned, node.corrections) = Default::default();
            for usage in [PathUse::Read, PathUse::Write] {
                let setting = node.path_setting(usage).and_then(|setting| node.config.get_mut(setting));
                if let Some(Value::String(path)) =
                    setting.filter(|path| path.as_str().is_some_and(|p| Path::new(p).is_absolute()))
                {
                    let full = Path::new(path.as_str());
                    let kept = full.strip_prefix(folder).unwrap_or(Path::new(full.file_name().unwrap_or_default()));
                    let parts: Vec<_> = kept.iter().map(|part| part.to_string_lossy()).collect();
                    *path = if parts.is_empty() { ".".to_owned() } else { parts.join("/") };
                }
            }
        }
        copy
    }
}
