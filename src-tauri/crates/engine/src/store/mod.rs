//! The library: one SQLite file, which the app and the command line may use at once.

mod broadcasts;
mod connections;
mod events;
mod files;
mod finished;
mod firings;
mod functions;
mod keys;
mod knowledge;
mod notices;
mod passages;
mod prices;
mod providers;
mod retention;
mod runs;
mod searches;
mod secrets;
mod settings;
mod spending;
pub(crate) mod sql;
mod tables;
mod triggers;
mod versions;
mod workflows;

use std::fs::{DirBuilder, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rowmill_llm::Secret;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

pub(crate) use knowledge::{TOKENIZER, revision, words_table};
pub(crate) use passages::{FileEntry, IndexedFile, passage};
pub use retention::Storage;
pub(crate) use runs::{INTERRUPTED, RunHead, RunLock};
pub(crate) use searches::SavedSearch;
pub use settings::Settings;
pub use spending::{SpendLine, Spending};
pub(crate) use tables::SavedParts;
pub(crate) use triggers::Trigger;
pub use versions::{Occasion, VersionId};
pub(crate) use versions::{as_restored, as_version};
pub(crate) use workflows::WorkflowHead;
pub use workflows::{Shelf, WorkflowId};

use crate::records::Snapshots;
use crate::{Error, Result};

const FILE_NAME: &str = "rowmill.db";
const MIGRATIONS: &[M] = &[M::up(include_str!("migrations/1.sql"))];
/// Long enough for another process to finish its largest write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
/// More than one commit of the journal uses.
const STATEMENTS_KEPT: usize = 64;

pub(crate) struct Store {
    home: PathBuf,
    db: Mutex<Connection>,
    /// The keys that the library has been searched for.
    swept: Mutex<Vec<Secret>>,
    pub snapshots: Snapshots,
}

impl Store {
    pub fn open(home: &Path) -> Result<Store> {
        let failed = |error| Error::Failed(format!("The library in {} cannot be opened: {error}.", home.display()));
        let file = create_private(home).map_err(failed)?;
        // Two first launches at once would otherwise both try to create the tables.
        file.lock().map_err(failed)?;
        let mut db = connect(home)?;
        migrate(&mut db, home, MIGRATIONS)?;
        Ok(Store {
            home: home.to_owned(),
            db: Mutex::new(db),
            swept: Mutex::default(),
            snapshots: Snapshots::default(),
        })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A connection of the caller's own, for work long enough to hold others up.
    pub fn connect(&self) -> rusqlite::Result<Connection> {
        connect(&self.home)
    }

    pub fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock()
    }

    /// Commits all that `work` does, or if it fails, nothing.
    fn in_transaction<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }
}

/// Makes the folder and the database readable by their owner only, and returns the set-up lock.
fn create_private(home: &Path) -> std::io::Result<std::fs::File> {
    let (mut folder, file) = (DirBuilder::new(), private_file());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(home.join("locks"))?;
    // Closing any handle on a database drops the locks that this process holds on it.
    if !home.join(FILE_NAME).exists() {
        file.open(home.join(FILE_NAME))?;
    }
    file.open(home.join("locks/open"))
}

fn private_file() -> OpenOptions {
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    file.create(true).write(true);
    file
}

fn connect(home: &Path) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(home.join(FILE_NAME))?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    // Otherwise SQLite plans a lookup anew for each key that is bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // A commit outlives the process at once, and reaches the disk itself with the next checkpoint.
    db.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(db)
}

fn migrate(db: &mut Connection, home: &Path, migrations: &[M]) -> Result<()> {
    let version = db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if version > migrations.len() {
        return Err(Error::Refused(format!(
            "The library in {} was made by a newer release of Rowmill, and is left as it is. Update Rowmill to open it.",
            home.display()
        )));
    }
    if version == migrations.len() {
        return Ok(());
    }
    if version > 0 {
        let backup = home.join(format!("rowmill-format-{version}-{}.db", jiff::Timestamp::now().as_second()));
        // SQLite would make a file that anyone can read.
        private_file()
            .open(&backup)
            .map_err(|error| Error::Failed(format!("The library could not be backed up: {error}.")))?;
        db.execute("VACUUM INTO ?", [backup.to_string_lossy()])?;
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(migrations)
        .to_latest(db)
        .map_err(|error| Error::Failed(format!("The library could not be set up: {error}.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_copy_of_the_library_is_made_before_a_migration() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        store.save_setting("kept", &true).unwrap();
        let next = [MIGRATIONS, &[M::up("DROP TABLE settings")]].concat();
        migrate(&mut store.db(), home.path(), &next).unwrap();
        assert!(store.setting::<bool>("kept").is_err());

        let mut files = home.path().read_dir().unwrap().flatten();
        let backup = files.find(|file| file.file_name().to_string_lossy().starts_with("rowmill-format-1")).unwrap();
        let kept: String = Connection::open(backup.path())
            .unwrap()
            .query_one("SELECT value FROM settings", [], |row| row.get(0))
            .unwrap();
        assert_eq!(kept, "true");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&backup.metadata().unwrap()) & 0o777, 0o600);
    }
}
