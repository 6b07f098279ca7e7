//! What a knowledge base holds of its files: their passages, and a vector for each distinct one.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, params};

use super::{Store, revision, sql, words_table};
use crate::Result;
use crate::knowledge::{BaseId, Digest, Passage, PassageId, Piece};

pub struct IndexedFile {
    pub version: Digest,
    pub passages: usize,
    /// Why some or all of it is not searched.
    pub flaw: Option<String>,
}

/// A file that has just been read.
pub struct FileEntry {
    pub path: String,
    pub name: String,
    pub version: Digest,
    pub flaw: Option<String>,
    pub passages: Vec<(Digest, Piece)>,
}

pub fn passage(db: &Connection, id: PassageId) -> rusqlite::Result<Passage> {
    let query =
        "SELECT f.name, p.section, p.text FROM passages p JOIN knowledge_files f ON f.id = p.file WHERE p.id = ?";
    db.prepare_cached(query)?
        .query_one([id], |row| Ok(Passage { file: row.get(0)?, section: row.get(1)?, text: row.get(2)? }))
}

impl Store {
    /// By their paths.
    pub fn indexed_files(&self, base: BaseId) -> Result<HashMap<String, IndexedFile>> {
        let query = "SELECT path, version, passages, flaw FROM knowledge_files WHERE base = ?";
        let files = sql::all(&self.db(), query, [base], |row| {
            Ok((row.get(0)?, IndexedFile { version: row.get(1)?, passages: row.get(2)?, flaw: row.get(3)? }))
        })?;
        Ok(files.into_iter().collect())
    }

    pub fn save_indexed_file(&self, base: BaseId, entry: &FileEntry) -> Result<()> {
        let FileEntry { path, name, version, flaw, passages } = entry;
        self.replace_files(base, std::slice::from_ref(path), |db| {
            let query = "INSERT INTO knowledge_files (base, path, name, version, passages, flaw)
                         VALUES (?, ?, ?, ?, ?, ?) RETURNING id";
            let file: i64 =
                db.query_one(query, params![base, path, name, version, passages.len(), flaw], |row| row.get(0))?;
            let mut insert = db.prepare("INSERT INTO passages (file, digest, section, text) VALUES (?, ?, ?, ?)")?;
            for (digest, Piece { section, text, .. }) in passages {
                insert.execute(params![file, digest, section, text])?;
            }
            let words = words_table(base);
            let query = format!(
                "INSERT INTO {words} (rowid, section, text) SELECT id, section, text FROM passages WHERE file = ?"
            );
            db.execute(&query, [file])
        })
    }

    pub fn remove_indexed_files(&self, base: BaseId, paths: &[String]) -> Result<()> {
        if paths.is_empty() { Ok(()) } else { self.replace_files(base, paths, |_| Ok(0)) }
    }

    /// Removes the files at `paths`, and has `add` put in others and say how many passages they have, in one commit.
    fn replace_files(
        &self,
        base: BaseId,
        paths: &[String],
        add: impl Fn(&Connection) -> rusqlite::Result<usize>,
    ) -> Result<()> {
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        let (revision, mut changed) = (revision(&transaction, base)?, 0);
        let unindex = format!(
            "INSERT INTO {0} ({0}, rowid, section, text) SELECT 'delete', p.id, section, text
             FROM knowledge_files f JOIN passages p ON p.file = f.id WHERE f.base = ? AND f.path = ?",
            words_table(base)
        );
        for path in paths {
            changed += transaction.prepare_cached(&unindex)?.execute(params![base, path])?;
            transaction.execute("DELETE FROM knowledge_files WHERE base = ? AND path = ?", params![base, path])?;
        }
        if changed + add(&transaction)? > 0 {
            transaction.execute("UPDATE knowledge_bases SET revision = ? WHERE id = ?", params![revision + 1, base])?;
        }
        Ok(transaction.commit()?)
    }

    /// Has the next update read again the files that gave no passage, since the cause may have passed.
    pub fn forget_failed_files(&self, base: BaseId) -> Result<()> {
        Ok(self.db().execute("DELETE FROM knowledge_files WHERE base = ? AND passages = 0", [base]).map(drop)?)
    }

    pub fn lacking_vectors(&self, base: BaseId, digests: Vec<Digest>) -> Result<HashSet<Digest>> {
        let (db, mut lacking) = (self.db(), HashSet::new());
        let mut query = db.prepare_cached("SELECT 1 FROM passage_vectors WHERE base = ? AND digest = ?")?;
        for digest in digests {
            lacking.extend((!query.exists(params![base, digest])?).then_some(digest));
        }
        Ok(lacking)
    }

    pub fn save_vectors(&self, base: BaseId, vectors: impl Iterator<Item = (Digest, Vec<u8>)>) -> Result<()> {
        let mut db = self.db();
        let transaction = db.transaction()?;
        revision(&transaction, base)?;
        for (digest, vector) in vectors {
            let query = "INSERT OR IGNORE INTO passage_vectors VALUES (?, ?, ?)";
            transaction.prepare_cached(query)?.execute(params![base, digest, vector])?;
        }
        Ok(transaction.commit()?)
    }

    pub fn remove_unused_vectors(&self, base: BaseId) -> Result<()> {
        let query = "DELETE FROM passage_vectors WHERE base = ?1 AND digest NOT IN
                     (SELECT digest FROM knowledge_files f JOIN passages p ON p.file = f.id WHERE f.base = ?1)";
        Ok(self.connect()?.execute(query, [base]).map(drop)?)
    }
}
