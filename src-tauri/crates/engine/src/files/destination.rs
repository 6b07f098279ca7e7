use std::io;
use std::path::{Path, PathBuf};

use rowmill_table::write::Contents;
use rowmill_table::{Format, counted};
use serde::{Deserialize, Serialize};

use super::{Stamp, stage};

use crate::run::RunId;
use crate::store::Store;
use crate::{Error, Result};

/// A table file that a workflow is allowed to write.
#[derive(Debug, Clone)]
pub struct Destination {
    path: PathBuf,
    format: Format,
    is_chosen: bool,
    writer: Option<Writer>,
}

/// The run that writes a file, and its workflow's name across runs. By this a file trigger knows its own output.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Writer {
    pub identity: String,
    pub run: RunId,
    /// Whether the run is to write it again, with rows that are still with a person.
    pub is_interim: bool,
}

/// What is at a path now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Occupant {
    Nothing,
    Own {
        complete: bool,
    },
    /// Rowmill did not write it, or it was edited since.
    Foreign,
}

impl Destination {
    pub(super) fn new(is_chosen: bool, path: PathBuf, format: Format) -> Destination {
        Destination { path, format, is_chosen, writer: None }
    }

    pub fn written_by(&self, writer: Writer) -> Destination {
        Destination { writer: Some(writer), ..self.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Finds out now what would stop the file from being written later.
    pub fn check(&self, store: &Store) -> Result<()> {
        let nearest = self.path.ancestors().skip(1).find(|folder| folder.exists());
        let path = self.path.display();
        if self.path.is_dir() || !nearest.is_some_and(Path::is_dir) {
            return Err(Error::Refused(format!("A file cannot be saved as {path}. Choose another place.")));
        }
        if !self.is_chosen && occupant(&self.path, store)? == Occupant::Foreign {
            return Err(Error::Refused(format!(
                "{path} exists, and is not a file that Rowmill wrote and left unchanged. To replace it, choose it \
                 yourself with Browse or --output."
            )));
        }
        Ok(())
    }

    /// Writes `contents` here, or beside the file here if that is complete and they are not. Returns
    /// where they went, and what to tell the user.
    fn write(&self, contents: &Contents, store: &Store) -> Result<(PathBuf, String)> {
        self.check(store)?;
        let holds_more = matches!(occupant(&self.path, store)?, Occupant::Foreign | Occupant::Own { complete: true });
        let path = if contents.is_complete() || !holds_more { self.path.clone() } else { self.partial_path(store)? };
        let note = Destination { path: path.clone(), ..self.clone() }.replace(contents, store)?;
        Ok((path, note))
    }

    /// As `write`, except that a run which was overtaken while it waited leaves the newer file alone.
    pub fn write_in(&self, run: RunId, contents: &Contents, store: &Store) -> Result<(PathBuf, String)> {
        if !self.path.exists() || !store.is_written_since(&self.path, run)? {
            return self.write(contents, store);
        }
        let ending = self.path.extension().unwrap_or_default().to_string_lossy();
        let path = self.path.with_extension(format!("run-{run}.{ending}"));
        let beside = Destination { path, is_chosen: false, ..self.clone() };
        let (path, note) = beside.write(contents, store)?;
        Ok((path, format!("{note} A later run has written {}, which is left as it is.", self.path.display())))
    }

    /// Writes `contents` here in one step, whatever is here now.
    pub fn replace(&self, contents: &Contents, store: &Store) -> Result<String> {
        let failed =
            |error: io::Error| Error::Failed(format!("{} could not be written: {error}.", self.path.display()));
        let (staged, written) = stage(&self.path, |out| contents.write(self.format, out)).map_err(failed)?;
        // Noted first, so that a crash in between cannot leave a file of ours that looks foreign.
        let stamp = Stamp::of(staged.path()).map_err(failed)?;
        store.note_written(
            &self.path,
            stamp,
            Stamp::of(&self.path).ok(),
            contents.is_complete(),
            self.writer.as_ref(),
        )?;
        staged.persist(&self.path).map_err(|error| failed(error.error))?;

        let mut note = format!("Wrote {} to {}.", counted(contents.rows(), "row"), self.path.display());
        if !contents.is_complete() {
            note += " The table is incomplete, and its _status column says where.";
        }
        if written.defused > 0 {
            note += &format!(" A leading ' keeps {} from running as a formula.", counted(written.defused, "cell"));
        }
        Ok([note].into_iter().chain(written.notes).collect::<Vec<_>>().join(" "))
    }

    fn partial_path(&self, store: &Store) -> Result<PathBuf> {
        let ending = self.path.extension().unwrap_or_default().to_string_lossy();
        let mut path = self.path.with_extension(format!("partial.{ending}"));
        for count in 2.. {
            if matches!(occupant(&path, store)?, Occupant::Nothing | Occupant::Own { complete: false }) {
                break;
            }
            path = self.path.with_extension(format!("partial-{count}.{ending}"));
        }
        Ok(path)
    }
}

fn occupant(path: &Path, store: &Store) -> Result<Occupant> {
    // An empty file is often only a name that the user reserved.
    let Some(stamp) = Stamp::of(path).ok().filter(|stamp| stamp.bytes > 0) else { return Ok(Occupant::Nothing) };
    Ok(store.written_complete(path, stamp)?.map_or(Occupant::Foreign, |complete| Occupant::Own { complete }))
}
