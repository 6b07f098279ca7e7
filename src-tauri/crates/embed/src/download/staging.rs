use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

const LOCK: &str = ".download.lock";
const PARTIAL: &str = ".download";
const LOCK_POLL: Duration = Duration::from_millis(100);

/// The sole right to download to a folder, and a place for unfinished files that goes when this is dropped.
pub(super) struct Staging {
    folder: PathBuf,
    names: Vec<&'static str>,
    partial: TempDir,
    /// Declared last, so that it is held until the unfinished files are gone.
    _lock: File,
}

impl Staging {
    pub async fn claim(folder: &Path) -> io::Result<Staging> {
        fs::create_dir_all(folder)?;
        let lock = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK))?;
        // Polled, because a blocking wait could not be cancelled.
        while let Err(error) = lock.try_lock() {
            match error {
                TryLockError::WouldBlock => tokio::time::sleep(LOCK_POLL).await,
                TryLockError::Error(error) => return Err(error),
            }
        }
        // The name is fixed so that what a killed process left behind is found.
        if folder.join(PARTIAL).exists() {
            fs::remove_dir_all(folder.join(PARTIAL))?;
        }
        let partial = tempfile::Builder::new().prefix(PARTIAL).rand_bytes(0).tempdir_in(folder)?;
        Ok(Staging { folder: folder.to_owned(), names: Vec::new(), partial, _lock: lock })
    }

    pub fn create(&mut self, name: &'static str) -> io::Result<tokio::fs::File> {
        self.names.push(name);
        File::create(self.partial.path().join(name)).map(Into::into)
    }

    /// Moves the files into the folder. The old ones all go first, so that a mixture never looks whole.
    pub fn commit(self) -> io::Result<()> {
        let old = self.names.iter().map(|name| self.folder.join(name));
        old.filter(|path| path.exists()).try_for_each(fs::remove_file)?;
        self.names.iter().try_for_each(|name| fs::rename(self.partial.path().join(name), self.folder.join(name)))
    }
}
