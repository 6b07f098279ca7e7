//! The searches that nodes have made of knowledge bases. Of a query, only a digest and its vector are kept.

use rusqlite::{OptionalExtension, Row, TransactionBehavior, params};

use super::sql::{Json, RowExt};
use super::{Store, passage, revision};
use crate::Result;
use crate::knowledge::{BaseId, Digest, Passage, PassageId, Ranking, Recollection};
use crate::run::RunId;

pub enum SavedSearch {
    Holds(Vec<Passage>),
    /// The base has changed since. This is the query's vector.
    Outdated(Vec<u8>),
}

impl Store {
    /// For each of `queries`, with the first `count` of its passages.
    pub fn saved_searches<'a>(
        &self,
        base: BaseId,
        queries: impl Iterator<Item = &'a Digest>,
        count: usize,
    ) -> Result<Vec<Option<SavedSearch>>> {
        let mut db = self.db();
        let snapshot = db.transaction_with_behavior(TransactionBehavior::Deferred)?;
        let current = revision(&snapshot, base)?;
        let read = |row: &Row| {
            if row.get::<_, i64>(0)? != current {
                return row.get(2).map(SavedSearch::Outdated);
            }
            let ids = row.json::<Vec<PassageId>>(1)?.into_iter().take(count);
            ids.map(|id| passage(&snapshot, id)).collect::<Result<_, _>>().map(SavedSearch::Holds)
        };
        let mut lookup = snapshot
            .prepare_cached("SELECT revision, found, vector FROM knowledge_searches WHERE base = ? AND query = ?")?;
        queries.map(|query| Ok(lookup.query_row(params![base, query], read).optional()?)).collect()
    }

    /// The passages that went into the prompts of the node at this path, in a run.
    pub fn run_passages(&self, run: RunId, node: &str) -> Result<Option<Recollection>> {
        let query = "SELECT passages FROM run_passages WHERE run = ? AND node = ?";
        Ok(self.db().query_row(query, params![run, node], |row| row.json(0)).optional()?)
    }

    pub fn save_run_passages(&self, run: RunId, node: &str, passages: &Recollection) -> Result<()> {
        let query = "INSERT OR REPLACE INTO run_passages VALUES (?, ?, ?)";
        Ok(self.db().execute(query, params![run, node, Json(passages)]).map(drop)?)
    }

    /// Saves the searches that were `made`, each with its query's vector, and puts those and the `reused` down to `run`.
    pub fn save_searches(
        &self,
        base: BaseId,
        run: Option<RunId>,
        made: &[(Digest, Vec<u8>, Ranking)],
        reused: &[Digest],
    ) -> Result<()> {
        let reused = if run.is_some() { reused } else { &[] };
        if made.is_empty() && reused.is_empty() {
            return Ok(());
        }
        let mut db = self.db();
        let transaction = db.transaction()?;
        revision(&transaction, base)?;
        for (query, vector, Ranking { revision, ids }) in made {
            let save = "INSERT INTO knowledge_searches VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                        ON CONFLICT DO UPDATE SET revision = ?4, found = ?5, run = coalesce(?6, run)";
            transaction.prepare_cached(save)?.execute(params![base, query, vector, revision, Json(ids), run])?;
        }
        for query in reused {
            let claim = "UPDATE knowledge_searches SET run = ? WHERE base = ? AND query = ? AND run IS NULL";
            transaction.prepare_cached(claim)?.execute(params![run, base, query])?;
        }
        Ok(transaction.commit()?)
    }
}
