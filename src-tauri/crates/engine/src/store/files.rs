//! What is known about files outside the library: which the user chose, and which Rowmill wrote.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rusqlite::{OptionalExtension, params};

use super::sql::{Json, RowExt};
use super::{Store, sql};
use crate::Result;
use crate::files::{Stamp, Writer};
use crate::run::RunId;

impl Store {
    pub fn chosen_files(&self) -> Result<HashSet<PathBuf>> {
        let paths = sql::all(&self.db(), "SELECT path FROM chosen_files", [], |row| row.get::<_, String>(0))?;
        Ok(paths.into_iter().map(PathBuf::from).collect())
    }

    pub fn note_chosen(&self, path: &Path) -> Result<()> {
        self.db().execute("INSERT OR IGNORE INTO chosen_files VALUES (?)", [path.to_string_lossy()])?;
        Ok(())
    }

    /// Whether the file held a complete table, if Rowmill wrote it and it has not changed since.
    pub fn written_complete(&self, path: &Path, stamp: Stamp) -> Result<Option<bool>> {
        let query = "SELECT complete FROM written_files WHERE path = ? AND bytes = ? AND modified_ns = ?";
        let params = params![path.to_string_lossy(), stamp.bytes, stamp.modified_ns];
        Ok(self.db().query_row(query, params, |row| row.get(0)).optional()?)
    }

    /// Whether a later run wrote the file while this one was waiting for a person.
    pub fn is_written_since(&self, path: &Path, run: RunId) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM requests WHERE run = ?1)
                     AND EXISTS (SELECT 1 FROM run_nodes WHERE run > ?1 AND record ->> 'written' = ?2)";
        Ok(self.db().query_one(query, params![run, path.to_string_lossy()], |row| row.get(0))?)
    }

    /// None unless a run wrote the file, and it has not changed since.
    pub fn writer_of(&self, path: &Path, stamp: Stamp) -> Result<Option<Writer>> {
        let query =
            "SELECT writer FROM written_files WHERE path = ? AND bytes = ? AND modified_ns = ? AND writer IS NOT NULL";
        let params = params![path.to_string_lossy(), stamp.bytes, stamp.modified_ns];
        Ok(self.db().query_row(query, params, |row| row.json(0)).optional()?)
    }

    /// Notes the file that is about to take the place of `present`, and forgets any older ones.
    pub fn note_written(
        &self,
        path: &Path,
        coming: Stamp,
        present: Option<Stamp>,
        complete: bool,
        writer: Option<&Writer>,
    ) -> Result<()> {
        let (db, path) = (self.db(), path.to_string_lossy());
        let present = present.map(|stamp| stamp.modified_ns);
        db.execute("DELETE FROM written_files WHERE path = ? AND modified_ns IS NOT ?", params![path, present])?;
        db.execute(
            "INSERT OR REPLACE INTO written_files VALUES (?, ?, ?, ?, ?)",
            params![path, coming.bytes, coming.modified_ns, complete, writer.map(Json)],
        )?;
        Ok(())
    }
}
