//! The library: one SQLite file, which the app and the command line may use at once.

mod files;
mod finished;
mod prices;
mod providers;
mod runs;
mod settings;
mod spending;
pub(crate) mod sql;
mod tables;
mod workflows;

use std::fs::{DirBuilder, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

pub(crate) use runs::{RunHead, RunLock};
pub use settings::Settings;
pub use spending::{SpendLine, Spending};
pub use workflows::WorkflowId;

use crate::{Error, Result};

const FILE_NAME: &str = "rowmill.db";
const MIGRATIONS: &[M] = &[M::up(include_str!("migrations/1.sql"))];
/// Long enough for another process to finish its largest write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Store {
    home: PathBuf,
    db: Mutex<Connection>,
}

impl Store {
    pub fn open(home: &Path) -> Result<Store> {
        let failed = |error| Error::Failed(format!("The library in {} cannot be opened: {error}.", home.display()));
        let file = create_private(home).map_err(failed)?;
        // Two first launches at once would otherwise both try to create the tables.
        file.lock().map_err(failed)?;
        let mut db = connect(home)?;
        migrate(&mut db, home)?;
        Ok(Store { home: home.to_owned(), db: Mutex::new(db) })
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
}

/// Makes the folder and the database readable by their owner only, and returns the set-up lock.
fn create_private(home: &Path) -> std::io::Result<std::fs::File> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    folder.recursive(true).create(home.join("locks"))?;
    file.create(true).write(true);
    // Closing any handle on a database drops the locks that this process holds on it.
    if !home.join(FILE_NAME).exists() {
        file.open(home.join(FILE_NAME))?;
    }
    file.open(home.join("locks/open"))
}

fn connect(home: &Path) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(home.join(FILE_NAME))?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    // Otherwise SQLite plans a lookup anew for each key that is bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // A commit outlives the process at once, and reaches the disk itself with the next checkpoint.
    db.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(db)
}

fn migrate(db: &mut Connection, home: &Path) -> Result<()> {
    let version = db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if version > MIGRATIONS.len() {
        return Err(Error::Refused(format!(
            "The library in {} was made by a newer release of Rowmill, and is left as it is. Update Rowmill to open it.",
            home.display()
        )));
    }
    if version == MIGRATIONS.len() {
        return Ok(());
    }
    if version > 0 {
        let backup = home.join(format!("rowmill-format-{version}-{}.db", jiff::Timestamp::now().as_second()));
        db.execute("VACUUM INTO ?", [backup.to_string_lossy()])?;
    }
    db.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(MIGRATIONS)
        .to_latest(db)
        .map_err(|error| Error::Failed(format!("The library could not be set up: {error}.")))
}
