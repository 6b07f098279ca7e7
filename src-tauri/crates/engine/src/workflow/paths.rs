//! The file paths in a workflow.

use std::path::{Path, PathBuf};

use super::Workflow;
use crate::kind::Widget;
use crate::{Error, Result};

impl Workflow {
    /// Points `node` at another file to read or to write.
    pub(crate) fn set_path(&mut self, node: &str, usage: Widget, path: &Path) -> Result<()> {
        let node = self.node_mut(node)?;
        let verb = if usage == Widget::Read { "read" } else { "write" };
        let setting = node
            .settings(usage)
            .next()
            .ok_or_else(|| Error::Refused(format!("{} does not {verb} a file.", node.id)))?;
        node.config.insert(setting.to_owned(), path.to_string_lossy().into());
        Ok(())
    }

    /// With the files that it reads taken from `folder`.
    pub(crate) fn reading_from(mut self, folder: &Path) -> Workflow {
        for node in &mut self.nodes {
            node.rewrite(Widget::Read, |path| folder.join(path).to_string_lossy().into_owned());
        }
        self
    }

    /// The folder of the first file that is read by its full path.
    pub(crate) fn input_folder(&self) -> Option<PathBuf> {
        let mut paths = self.nodes.iter().flat_map(|node| node.texts(Widget::Read)).map(|(_, path)| Path::new(path));
        paths.find(|path| path.is_absolute())?.parent().map(Path::to_owned)
    }
}

/// Whether a called workflow is named by its file, and not as one of the library's.
pub(crate) fn is_file(reference: &str) -> bool {
    reference.ends_with(".json")
}
