//! Knowledge bases, and the files and folders that each is made from.

use std::path::{Path, PathBuf};

use rowmill_embed::Variant;
use rusqlite::{Connection, OptionalExtension, params};

use super::Store;
use super::sql::{self, RowExt, Word};
use crate::error::unknown;
use crate::knowledge::{Base, BaseId};
use crate::{Error, Result};

/// Words match whatever their case, accents and English endings.
pub const TOKENIZER: &str = "porter unicode61 remove_diacritics 2";
const MAX_NAME_CHARS: usize = 80;

/// Each base has a full-text table of its own, so that no other base's words sway its ranking.
pub fn words_table(base: BaseId) -> String {
    format!("passage_words_{base}")
}

/// It rises whenever the base's passages change.
pub fn revision(db: &Connection, base: BaseId) -> Result<i64> {
    let mut query = db.prepare_cached("SELECT revision FROM knowledge_bases WHERE id = ?")?;
    query.query_row([base], |row| row.get(0)).optional()?.ok_or_else(deleted)
}

fn deleted() -> Error {
    Error::Refused("The knowledge base has been deleted.".to_owned())
}

impl Store {
    pub fn bases(&self) -> Result<Vec<Base>> {
        Ok(sql::all(&self.db(), "SELECT id, name, model FROM knowledge_bases ORDER BY name", [], |row| {
            Ok(Base { id: row.get(0)?, name: row.get(1)?, variant: row.word(2)? })
        })?)
    }

    pub fn base(&self, id: BaseId) -> Result<Base> {
        self.bases()?.into_iter().find(|base| base.id == id).ok_or_else(deleted)
    }

    pub fn base_named(&self, name: &str) -> Result<Base> {
        let all = self.bases()?;
        let found = all.iter().find(|base| base.is_named(name)).cloned();
        found.ok_or_else(|| Error::Refused(unknown("knowledge base", name, all.iter().map(|base| base.name.as_str()))))
    }

    /// How many files give it passages, and how many those are.
    pub fn base_size(&self, id: BaseId) -> Result<(usize, usize)> {
        let query = "SELECT count(*), coalesce(sum(passages), 0) FROM knowledge_files WHERE base = ? AND passages > 0";
        Ok(self.db().query_one(query, [id], |row| Ok((row.get(0)?, row.get(1)?)))?)
    }

    fn free_base_name<'a>(&self, name: &'a str, own: Option<BaseId>) -> Result<&'a str> {
        let name = name.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            Err(Error::Refused(format!(
                "A knowledge base needs a name of 1 to {MAX_NAME_CHARS} characters, on one line."
            )))
        } else if self.bases()?.iter().any(|base| Some(base.id) != own && base.is_named(name)) {
            Err(Error::Refused(format!("There is a knowledge base called \"{name}\" already.")))
        } else {
            Ok(name)
        }
    }

    pub fn add_base(&self, name: &str, variant: Variant) -> Result<BaseId> {
        let (name, mut db) = (self.free_base_name(name, None)?, self.db());
        let transaction = db.transaction()?;
        let query = "INSERT INTO knowledge_bases (name, model) VALUES (?, ?) RETURNING id";
        let id = transaction.query_one(query, params![name, Word(variant)], |row| row.get(0))?;
        transaction.execute_batch(&format!(
            "CREATE VIRTUAL TABLE {} USING fts5 (section, text, content = passages, content_rowid = id, tokenize = '{TOKENIZER}')",
            words_table(id)
        ))?;
        transaction.commit()?;
        Ok(id)
    }

    pub fn rename_base(&self, id: BaseId, name: &str) -> Result<()> {
        let name = self.free_base_name(name, Some(id))?;
        Ok(self.db().execute("UPDATE knowledge_bases SET name = ? WHERE id = ?", params![name, id]).map(drop)?)
    }

    /// Its sources, files, passages, vectors and searches go with it.
    pub fn delete_base(&self, id: BaseId) -> Result<()> {
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        transaction.execute_batch(&format!("DROP TABLE IF EXISTS {}", words_table(id)))?;
        transaction.execute("DELETE FROM knowledge_bases WHERE id = ?", [id])?;
        Ok(transaction.commit()?)
    }

    /// A folder comes before whatever is inside it.
    pub fn base_sources(&self, id: BaseId) -> Result<Vec<PathBuf>> {
        let query = "SELECT path FROM knowledge_sources WHERE base = ? ORDER BY path";
        Ok(sql::all(&self.db(), query, [id], |row| row.get::<_, String>(0).map(PathBuf::from))?)
    }

    pub fn add_base_source(&self, id: BaseId, path: &Path) -> Result<()> {
        let query = "INSERT OR IGNORE INTO knowledge_sources VALUES (?, ?)";
        Ok(self.db().execute(query, params![id, path.to_string_lossy()]).map(drop)?)
    }

    /// Whether it was one.
    pub fn remove_base_source(&self, id: BaseId, path: &Path) -> Result<bool> {
        let query = "DELETE FROM knowledge_sources WHERE base = ? AND path = ?";
        Ok(self.db().execute(query, params![id, path.to_string_lossy()])? > 0)
    }
}
