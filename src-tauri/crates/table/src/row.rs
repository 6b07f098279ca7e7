use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Column;

/// Names a row whatever its position, so that it is found again in a re-sorted file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, TS)]
#[ts(type = "string")]
pub struct RowId(pub u64);

impl RowId {
    /// Ids from the text of `columns` and, for rows that are alike, which occurrence each is.
    pub(crate) fn of_rows(columns: &[Column], len: usize) -> impl Iterator<Item = RowId> + use<> {
        let content = |row| columns.iter().fold(0, |hash, c| xxh3_64_with_seed(c.cell(row).text().as_bytes(), hash));
        let contents: Vec<u64> = (0..len).map(content).collect();
        let may_repeat = possible_repeats(&contents);
        let mut occurrences = HashMap::<u64, u64>::new();
        let id_of = move |content: u64| match may_repeat(content) {
            true => RowId(content).derive(*occurrences.entry(content).and_modify(|seen| *seen += 1).or_default()),
            false => RowId(content).derive(0),
        };
        contents.into_iter().map(id_of)
    }

    /// What a node derives its rows' ids with, so that no two nodes make the same one.
    pub fn salt(node: &str) -> u64 {
        xxh3_64_with_seed(node.as_bytes(), 0)
    }

    /// The id of the `index`th row made from this one.
    pub fn derive(self, index: u64) -> RowId {
        RowId(xxh3_64_with_seed(&self.0.to_le_bytes(), index))
    }
}

/// A test that every repeated hash passes, and few others. It takes four bytes a row, where a map of
/// them all would be as large as a table of short rows and take as long to fill as the file to read.
fn possible_repeats(hashes: &[u64]) -> impl Fn(u64) -> bool + use<> {
    let words = hashes.len() / 4 + 1;
    let place = move |hash: u64| ((hash >> 6) as usize % words, 1_u64 << (hash % 64));
    let (mut seen, mut again) = (vec![0; words], vec![0; words]);
    for (word, bit) in hashes.iter().copied().map(place) {
        again[word] |= seen[word] & bit;
        seen[word] |= bit;
    }
    move |hash| {
        let (word, bit) = place(hash);
        again[word] & bit != 0
    }
}

/// Hexadecimal text, because JavaScript's numbers cannot hold 64 bits.
impl Serialize for RowId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

impl<'de> Deserialize<'de> for RowId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map(RowId).map_err(de::Error::custom)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowStatus {
    Ok,
    /// Due to be worked on, in a run that is under way or only being quoted.
    Pending,
    /// In a quote, a pending row whose branch is not known yet, so that it may never come this way.
    Possible,
    NotRun,
    Failed(Arc<Failure>),
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Failure {
    pub node: String,
    pub reason: String,
}

impl RowStatus {
    pub fn failed(node: &str, reason: impl Into<String>) -> Self {
        RowStatus::Failed(Arc::new(Failure { node: node.to_owned(), reason: reason.into() }))
    }

    pub fn is_ok(&self) -> bool {
        *self == RowStatus::Ok
    }

    /// Whether the row is sound, or is expected to be by the time that it is needed.
    pub fn is_usable(&self) -> bool {
        self.is_ok() || self.is_pending()
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, RowStatus::Pending | RowStatus::Possible)
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            RowStatus::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowCounts {
    pub rows: usize,
    pub failed: usize,
    pub not_run: usize,
}

impl RowCounts {
    pub fn of<'a>(statuses: impl IntoIterator<Item = &'a RowStatus>) -> Self {
        let mut counts = RowCounts::default();
        for status in statuses {
            counts.rows += 1;
            match status {
                RowStatus::Ok => {}
                RowStatus::Pending | RowStatus::Possible | RowStatus::NotRun => counts.not_run += 1,
                RowStatus::Failed(_) => counts.failed += 1,
            }
        }
        counts
    }

    pub fn ok(self) -> usize {
        self.rows - self.failed - self.not_run
    }
}
