//! The picture that a row stands for.

use rowmill_document::{DocumentKind, MAX_FILE_BYTES};
use rowmill_table::RowId;

use super::{Engine, Job, TableRef};
use crate::files::Stamp;
use crate::nodes::ATTACHMENT;
use crate::{Error, Result};

impl Engine {
    /// The image that a row has as its attachment, if it has one that the workflow may read.
    pub fn row_image(&self, at: &TableRef, row: RowId) -> Result<Option<Vec<u8>>> {
        let Some(table) = self.table(at)? else { return Ok(None) };
        let Some(index) = table.ids().iter().position(|id| *id == row) else { return Ok(None) };
        let Some(column) = table.columns().iter().find(|column| column.heading().field == ATTACHMENT) else {
            return Ok(None);
        };
        let frozen = match (at.run, at.workflow) {
            (Some(run), _) => self.store().frozen(run)?,
            (None, Some(workflow)) => self.freeze(&Job::of_saved(workflow))?,
            (None, None) => return Ok(None),
        };
        let path = frozen.access.readable(column.cell(index).text()).map_err(Error::Refused)?;
        let is_small = Stamp::of(&path).is_ok_and(|stamp| stamp.bytes as u64 <= MAX_FILE_BYTES);
        let is_image = DocumentKind::of(&path) == Some(DocumentKind::Image) && path.is_file() && is_small;
        Ok(is_image.then(|| std::fs::read(path).ok()).flatten())
    }
}
