//! One node's searches of one base.
//!
//! An answer is found in the journal by its prompt, so to show a row's answer is to know its passages. Each search is
//! therefore saved, and holds until the base changes. Its query is never embedded twice.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::{IndexMap, IndexSet};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Base, Changes, Digest, Knowledge, Passage, digest, index, quoted};
use crate::Result;
use crate::ai::tokens_in;
use crate::models::BuiltIn;
use crate::run::RunId;
use crate::store::SavedSearch;

/// Of a full passage in English, with its source.
const PASSAGE_TOKENS: u64 = 220;

/// The passages for one query, the best first.
pub type Found = Arc<[Arc<Passage>]>;

pub struct Finder {
    pub knowledge: Arc<Knowledge>,
    pub base: Base,
    pub model: BuiltIn,
    /// Of the base when the node was checked.
    pub changes: Changes,
    count: usize,
    identity: String,
    is_current: AtomicBool,
    is_unreported: AtomicBool,
    held: Mutex<Held>,
}

/// A query keeps its passages from the survey until the call, even if the base changes in between.
#[derive(Default)]
struct Held {
    found: ahash::HashMap<Digest, Found>,
    passages: HashSet<Arc<Passage>>,
    tokens: Option<RangeInclusive<u64>>,
}

/// What a finder knows, with each passage once.
#[derive(Serialize, Deserialize)]
pub struct Recollection {
    passages: Vec<Arc<Passage>>,
    /// The digest of each query, and the places of its passages.
    found: Vec<(u128, Vec<usize>)>,
}

impl Recollection {
    fn of<'a>(known: impl Iterator<Item = (&'a Digest, &'a Found)>) -> Recollection {
        let mut passages = IndexSet::new();
        let mut places = |found: &Found| found.iter().map(|passage| passages.insert_full(passage.clone()).0).collect();
        let found = known.map(|(key, found)| (u128::from_le_bytes(*key), places(found))).collect();
        Recollection { passages: passages.into_iter().collect(), found }
    }
}

impl Finder {
    pub fn new(knowledge: Arc<Knowledge>, base: Base, count: usize) -> Result<Finder> {
        let (model, changes) = (knowledge.model(&base)?, knowledge.changes(&base)?);
        let (identity, is_current, is_unreported) = (model.identity(), changes.is_empty().into(), true.into());
        Ok(Finder {
            knowledge,
            base,
            model,
            changes,
            count,
            identity,
            is_current,
            is_unreported,
            held: Mutex::default(),
        })
    }

    /// Whether the base holds its files as they are. Until it does, nothing is known of any query.
    pub fn is_current(&self) -> bool {
        self.is_current.load(Relaxed)
    }

    pub fn mark_current(&self) {
        self.is_current.store(true, Relaxed);
    }

    /// True only the first time.
    pub fn begin_report(&self) -> bool {
        self.is_unreported.swap(false, Relaxed)
    }

    /// What `find` found for the query.
    pub fn known(&self, query: &str) -> Option<Found> {
        if query.trim().is_empty() {
            return Some(Found::default());
        }
        self.held.lock().found.get(&digest(&self.identity, query)).cloned()
    }

    /// The least and the most tokens that a query's passages are taken to have until they are known.
    pub fn likely_tokens(&self) -> RangeInclusive<u64> {
        self.held.lock().tokens.clone().unwrap_or(0..=self.count as u64 * PASSAGE_TOKENS)
    }

    /// Makes `queries` known, from saved searches where it can. It searches anew only while there is `room`, which it
    /// uses up, and embeds a query only where it `may_embed`. A search that serves `run` is erased with it.
    pub fn find(&self, queries: &[String], may_embed: bool, room: &mut usize, run: Option<RunId>) -> Result<()> {
        let (store, base) = (&self.knowledge.store, self.base.id);
        let unknown = queries.iter().filter(|query| self.is_current() && self.known(query).is_none());
        let unknown: IndexMap<Digest, &str> = unknown.map(|query| (digest(&self.identity, query), &**query)).collect();
        let (mut due, mut reused) = (Vec::new(), Vec::new());
        let saved = store.saved_searches(base, unknown.keys(), self.count)?;
        for ((key, query), saved) in unknown.into_iter().zip(saved) {
            match saved {
                Some(SavedSearch::Holds(passages)) => {
                    self.hold(key, passages);
                    reused.push(key);
                }
                Some(SavedSearch::Outdated(vector)) if *room > due.len() => due.push((key, query, Some(vector))),
                None if may_embed && *room > due.len() => due.push((key, query, None)),
                _ => {}
            }
        }
        *room -= due.len();

        let new = Vec::from_iter(due.iter().filter(|(.., vector)| vector.is_none()).map(|(_, query, _)| *query));
        let mut vectors = if new.is_empty() { Vec::new() } else { index::embed(&self.model, &new)? }.into_iter();
        let mut made = Vec::new();
        for (key, query, vector) in due {
            let vector = vector.or_else(|| vectors.next()).expect("each new query has a vector");
            let (ranking, passages) = self.knowledge.rank(base, query, &vector, self.count)?;
            self.hold(key, passages);
            made.push((key, vector, ranking));
        }
        store.save_searches(base, run, &made, &reused)
    }

    fn hold(&self, key: Digest, passages: Vec<Passage>) {
        let held = &mut *self.held.lock();
        let shared = |passage: Passage| {
            let passage = held.passages.get(&passage).cloned().unwrap_or_else(|| Arc::new(passage));
            held.passages.insert(passage.clone());
            passage
        };
        let found: Found = passages.into_iter().map(shared).collect();
        let tokens = tokens_in(&quoted(&found));
        let (least, most) = held.tokens.take().map_or((tokens, tokens), RangeInclusive::into_inner);
        held.tokens = Some(least.min(tokens)..=most.max(tokens));
        held.found.entry(key).or_insert(found);
    }

    /// All that is known.
    pub fn recollection(&self) -> Recollection {
        Recollection::of(self.held.lock().found.iter())
    }

    /// What is known of these queries. In a workflow that an agent runs, one finder serves every row.
    pub fn recollection_of(&self, queries: &[String]) -> Recollection {
        let keys: IndexSet<Digest> = queries.iter().map(|query| digest(&self.identity, query)).collect();
        let held = self.held.lock();
        Recollection::of(keys.iter().filter_map(|key| held.found.get_key_value(key)))
    }

    /// Knows what another finder did, whatever has become of the base since.
    pub fn recall(&self, Recollection { passages, found }: &Recollection) {
        let known = |(key, places): &(u128, Vec<usize>)| {
            (key.to_le_bytes(), places.iter().filter_map(|place| passages.get(*place).cloned()).collect())
        };
        self.held.lock().found.extend(found.iter().map(known));
    }
}
