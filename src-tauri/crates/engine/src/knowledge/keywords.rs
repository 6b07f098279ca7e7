//! From a user's words to a query that FTS5 can answer quickly. Nothing in them is ever read as its syntax.

use std::collections::HashMap;

use indexmap::IndexSet;
use rusqlite::{Connection, params};

use crate::store::{TOKENIZER, sql};

/// Stands on both sides of each match in a passage, and is taken out of the passage itself.
pub const MARK: char = '\u{ffff}';

/// Of a query, which are weighed.
const MAX_WORDS: usize = 300;
/// Of those, which are looked up.
const MAX_KEYWORDS: usize = 16;
/// A passage that has so many of the rarest matches a query in full, however long that is.
const TELLING_WORDS: usize = 6;
/// FTS5 scores every passage that holds any keyword, so the commonest words are left out once there are this many.
const MAX_MATCHES: usize = 6000;

/// Documents seldom say "how" or "my", which would make them count as rare and telling.
const FILLERS: &str = "a about after all also am an and any are as at be been but by can could d did do does for from \
    get got had has have he hello her hi him his how i if in into is it its just ll m me much my no not of on or our \
    please re s she should so some t than thanks that the their them then there these they this to too us ve was we \
    were what when where which who why will with would you your";

/// How many passages hold each stem.
pub type Frequencies = HashMap<String, usize>;

pub struct Keywords {
    /// In FTS5's syntax.
    pub expression: String,
    /// The BM25 score of a passage that had every telling word of the query, those that the base lacks included.
    full_score: f64,
}

impl Keywords {
    /// How much the place of a passage with this BM25 score counts, where a place by meaning counts 1. A passage with
    /// all the words, such as a name or a code, wins. One that shares a stray word with a question barely gains.
    pub fn weight(&self, score: f64) -> f64 {
        2.0 * (score / self.full_score).min(1.0).powi(3)
    }
}

/// Gives `db` a table in which SQLite stems a query as it did the passages.
pub fn set_up(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(&format!(
        "PRAGMA temp_store = MEMORY;
         CREATE VIRTUAL TABLE temp.asked USING fts5 (word, content = '', columnsize = 0, tokenize = '{TOKENIZER}');
         CREATE VIRTUAL TABLE temp.asked_stems USING fts5vocab (temp, asked, instance);"
    ))
}

pub fn frequencies(db: &Connection, table: &str) -> rusqlite::Result<Frequencies> {
    db.execute_batch(&format!(
        "CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}_stems USING fts5vocab (main, {table}, row)"
    ))?;
    let stems = sql::all(db, &format!("SELECT term, doc FROM {table}_stems"), [], |row| Ok((row.get(0)?, row.get(1)?)));
    Ok(stems?.into_iter().collect())
}

/// The rarest words of `query` that a base of so many `passages` holds. None where it holds none.
pub fn of(
    db: &Connection,
    query: &str,
    frequencies: &Frequencies,
    passages: usize,
) -> rusqlite::Result<Option<Keywords>> {
    let mut words = IndexSet::new();
    for word in query.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
        words.insert(word.to_lowercase());
        if words.len() == MAX_WORDS {
            break;
        }
    }
    words.retain(|word| !FILLERS.split(' ').any(|filler| filler == word));

    db.prepare_cached("INSERT INTO asked (asked) VALUES ('delete-all')")?.execute([])?;
    for (place, word) in words.iter().enumerate() {
        db.prepare_cached("INSERT INTO asked (rowid, word) VALUES (?, ?)")?.execute(params![place, word])?;
    }
    let mut rarest: Vec<(usize, usize)> =
        sql::all(db, "SELECT term, min(doc) FROM asked_stems GROUP BY term", [], |row| {
            Ok((frequencies.get(row.get_ref(0)?.as_str()?).copied().unwrap_or(0), row.get(1)?))
        })?;
    rarest.sort_unstable();
    let full_score = rarest.iter().take(TELLING_WORDS).map(|(holders, _)| rarity((*holders).max(1), passages)).sum();
    rarest.retain(|(holders, _)| *holders > 0);

    let mut matches = 0;
    let affordable = rarest.into_iter().take(MAX_KEYWORDS).take_while(|(holders, _)| {
        matches += holders;
        matches <= MAX_MATCHES
    });
    let phrases = Vec::from_iter(affordable.map(|(_, place)| format!("\"{}\"", words[place])));
    Ok((!phrases.is_empty()).then(|| Keywords { expression: phrases.join(" OR "), full_score }))
}

/// What a word adds to a passage's score, as FTS5 reckons it.
fn rarity(holders: usize, passages: usize) -> f64 {
    ((passages.saturating_sub(holders) as f64 + 0.5) / (holders as f64 + 0.5)).ln().max(1e-6)
}
