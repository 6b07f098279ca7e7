//! A search: the best passages by keyword and the best by meaning, fused by their ranks.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use rowmill_embed::{VectorSet, pack};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::keywords::{self, Frequencies, Keywords, MARK};
use super::{Base, BaseId, Digest, Knowledge, MOST_PASSAGES, Passage, PassageId};
use crate::models::BuiltIn;
use crate::store::{passage, revision, sql, words_table};
use crate::{Error, Result};

/// How far down each ranking counts.
const CANDIDATES: usize = 50;
/// The constant of reciprocal rank fusion. The higher it is, the less a first place counts beside a tenth.
const FUSION_OFFSET: f64 = 5.0;
/// The model reads only the start of a long query, which bounds the time that it takes. Keywords come from all of it.
const QUERY_TOKENS: usize = 96;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SearchBy {
    #[default]
    Both,
    Keyword,
    Meaning,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Hit {
    #[serde(flatten)]
    pub passage: Passage,
    /// Its text in stretches, of which every second one is a keyword.
    pub stretches: Vec<String>,
}

/// The passages that a query finds, the best first, for as long as the base is at this revision.
pub struct Ranking {
    pub revision: i64,
    pub ids: Vec<PassageId>,
}

pub(super) struct Searcher {
    db: Connection,
    indexes: HashMap<BaseId, Index>,
}

/// What is held in memory of one revision of a base.
struct Index {
    revision: i64,
    /// In the order of the files and their text, which settles ties, and of `vectors`.
    passages: IndexMap<PassageId, Digest, ahash::RandomState>,
    vectors: VectorSet,
    frequencies: Frequencies,
}

/// The packed vector of each query.
pub(super) fn embed(model: &BuiltIn, queries: &[&str]) -> Result<Vec<Vec<u8>>> {
    let vectors = model.open()?.embed_openings(queries, QUERY_TOKENS);
    let vectors = vectors.map_err(|error| Error::Failed(format!("The search failed: {error}.")))?;
    Ok(vectors.iter().map(|vector| pack(vector)).collect())
}

impl Knowledge {
    /// The `count` best passages, with the keywords in them picked out.
    pub fn search(&self, base: &Base, query: &str, count: usize, by: SearchBy) -> Result<Vec<Hit>> {
        if query.trim().is_empty() {
            return Ok(Vec::new());
        }
        let vector = if by == SearchBy::Keyword { None } else { embed(&self.model(base)?, &[query])?.pop() };
        self.with_index(base.id, |db, index| {
            let words = index.keywords(db, query)?;
            let ids = index.rank(db, base.id, words.as_ref().filter(|_| by != SearchBy::Meaning), vector.as_deref())?;
            let table = words_table(base.id);
            let marking = format!("SELECT highlight({table}, 1, '{MARK}', '{MARK}') FROM {table}(?) WHERE rowid = ?");
            let hit = |id| {
                let passage = passage(db, id)?;
                let mark =
                    |words| db.prepare_cached(&marking)?.query_row(params![words, id], |row| row.get(0)).optional();
                let marked: Option<String> =
                    words.as_ref().map(|words| &words.expression).map(mark).transpose()?.flatten();
                let stretches = marked.as_ref().unwrap_or(&passage.text).split(MARK).map(str::to_owned).collect();
                Ok(Hit { passage, stretches })
            };
            ids.into_iter().take(count).map(hit).collect()
        })
    }

    /// The ranking for a query whose vector is known, and the first `count` of its passages.
    pub(super) fn rank(
        &self,
        base: BaseId,
        query: &str,
        vector: &[u8],
        count: usize,
    ) -> Result<(Ranking, Vec<Passage>)> {
        self.with_index(base, |db, index| {
            let words = index.keywords(db, query)?;
            let ids = index.rank(db, base, words.as_ref(), Some(vector))?;
            let passages = ids.iter().take(count).map(|id| passage(db, *id)).collect::<Result<_, _>>()?;
            Ok((Ranking { revision: index.revision, ids }, passages))
        })
    }

    /// Lets go of what is held in memory of a base.
    pub fn forget(&self, base: BaseId) {
        self.searcher.lock().iter_mut().for_each(|searcher| drop(searcher.indexes.remove(&base)));
    }

    /// `look` sees the store and the index at one and the same revision, whatever an update does meanwhile.
    fn with_index<T>(&self, base: BaseId, look: impl FnOnce(&Connection, &Index) -> Result<T>) -> Result<T> {
        let mut searcher = self.searcher.lock();
        let Searcher { db, indexes } = match &mut *searcher {
            Some(searcher) => searcher,
            none => {
                let db = self.store.connect()?;
                keywords::set_up(&db)?;
                none.insert(Searcher { db, indexes: HashMap::new() })
            }
        };
        let snapshot = db.transaction_with_behavior(TransactionBehavior::Deferred)?;
        let revision = revision(&snapshot, base)?;
        if indexes.get(&base).is_none_or(|index| index.revision != revision) {
            indexes.insert(base, Index::load(&snapshot, base, revision)?);
        }
        let seen = look(&snapshot, &indexes[&base])?;
        snapshot.commit()?;
        Ok(seen)
    }
}

impl Index {
    fn load(db: &Connection, base: BaseId, revision: i64) -> rusqlite::Result<Index> {
        let query = "SELECT p.id, p.digest, v.vector FROM knowledge_files f JOIN passages p ON p.file = f.id
                     CROSS JOIN passage_vectors v ON (v.base, v.digest) = (f.base, p.digest)
                     WHERE f.base = ? ORDER BY f.path, p.id";
        let mut vectors = VectorSet::default();
        let passages = sql::all(db, query, [base], |row| {
            vectors.push(row.get_ref(2)?.as_blob()?);
            Ok((row.get(0)?, row.get(1)?))
        })?;
        let frequencies = keywords::frequencies(db, &words_table(base))?;
        Ok(Index { revision, passages: passages.into_iter().collect(), vectors, frequencies })
    }

    /// The best passages, of which no two say the same.
    fn rank(
        &self,
        db: &Connection,
        base: BaseId,
        words: Option<&Keywords>,
        vector: Option<&[u8]>,
    ) -> Result<Vec<PassageId>> {
        let nearest = vector.map(|vector| self.vectors.nearest(vector, CANDIDATES)).unwrap_or_default();
        let by_meaning = Vec::from_iter(nearest.into_iter().map(|place| (place, 1.0)));
        let by_keyword = words.map(|words| self.matching(db, base, words)).transpose()?.unwrap_or_default();
        let mut scores = IndexMap::<usize, f64>::new();
        for (rank, (place, weight)) in [by_meaning, by_keyword].into_iter().flat_map(|all| all.into_iter().enumerate())
        {
            *scores.entry(place).or_default() += weight / (FUSION_OFFSET + rank as f64);
        }
        scores.sort_by(|_, a, _, b| b.total_cmp(a));
        let (best, mut seen) = (scores.into_keys().filter_map(|place| self.passages.get_index(place)), HashSet::new());
        Ok(best.filter(|(_, digest)| seen.insert(*digest)).map(|(id, _)| *id).take(MOST_PASSAGES).collect())
    }

    fn keywords(&self, db: &Connection, query: &str) -> rusqlite::Result<Option<Keywords>> {
        keywords::of(db, query, &self.frequencies, self.passages.len())
    }

    /// The places of the passages that score best by BM25, each with its weight.
    fn matching(&self, db: &Connection, base: BaseId, words: &Keywords) -> rusqlite::Result<Vec<(usize, f64)>> {
        let query = format!("SELECT rowid, -bm25({0}) FROM {0}(?)", words_table(base));
        let matches: Vec<(PassageId, f64)> = sql::all(db, &query, [&words.expression], |row| row.try_into())?;
        let placed = matches.into_iter().filter_map(|(id, score)| Some((self.passages.get_index_of(&id)?, score)));
        let mut scored = Vec::from_iter(placed);
        scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        Ok(scored.into_iter().take(CANDIDATES).map(|(place, score)| (place, words.weight(score))).collect())
    }
}
