//! Finding what the journal holds.

use jiff::Timestamp;
use rowmill_llm::{Usage, Usd};
use rowmill_table::RowId;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use ts_rs::TS;

use super::{AttemptId, Key, PackText, Purpose, Verdict};
use crate::Result;
use crate::run::RunId;
use crate::store::Store;
use crate::store::sql::{self, Json, RowExt};
use crate::workflow::NodeId;

const CACHE_KIB: i64 = 64 * 1024;

macro_rules! verdict_columns {
    () => {
        "run, attempt, v.answered, text, served_model, input_tokens, cache_read_tokens, output_tokens, cost, share_size"
    };
}

/// `elapsedMs` is null for a call whose outcome has not arrived, which was possibly billed. Where the call was about
/// several rows, the tokens and the cost are this row's share.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttemptView {
    pub purpose: Purpose,
    pub model: String,
    #[ts(type = "string")]
    pub sent_at: Timestamp,
    pub elapsed_ms: Option<u64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<Usd>,
    pub reply: Option<String>,
    pub error: Option<String>,
    pub rows_in_call: usize,
    pub pack: Option<PackText>,
    pub batched: bool,
}

/// A view of the journal as it was when the reader was opened.
pub struct Reader {
    pub(super) db: Connection,
    verdicts: usize,
    /// Every key that has a verdict, where it was quicker to read them all than to look each request up.
    keys: Option<ahash::HashSet<Key>>,
}

impl Reader {
    pub fn open(store: &Store) -> Result<Reader> {
        let mut db = store.connect()?;
        db.pragma_update(None, "cache_size", -CACHE_KIB)?;
        let query = "SELECT (SELECT coalesce(max(id), 0) FROM verdicts), verdict FROM last_indexed";
        let (latest, indexed): (i64, i64) = db.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        if latest > indexed {
            index_new_verdicts(&mut db)?;
        }
        // One transaction for all the lookups, which is several times quicker than one for each.
        db.execute_batch("BEGIN DEFERRED")?;
        Ok(Reader { db, verdicts: latest as usize, keys: None })
    }

    /// The same reader for use all through a run. It holds no view open, which would keep the log from being emptied.
    pub fn keeping_up(self) -> Result<Reader> {
        self.db.execute_batch("COMMIT")?;
        Ok(self)
    }

    /// How many verdicts there are, at most.
    pub fn size(&self) -> usize {
        self.verdicts
    }

    /// The same reader, prepared to be asked about this many requests.
    pub fn ready_for(mut self, requests: usize) -> Result<Reader> {
        if self.verdicts < requests {
            let keys = sql::all(&self.db, "SELECT key FROM verdict_by_key", [], |row| row.get(0).map(Key))?;
            self.keys = Some(keys.into_iter().collect());
        }
        Ok(self)
    }

    /// The latest answer to a request or, if it never had one, its latest failure.
    pub fn verdict(&self, key: Key) -> Result<Option<Verdict>> {
        if self.keys.as_ref().is_some_and(|keys| !keys.contains(&key)) {
            return Ok(None);
        }
        let query = concat!(
            "SELECT ",
            verdict_columns!(),
            " FROM verdict_by_key k JOIN verdicts v ON v.id = k.verdict WHERE k.key = ?"
        );
        Ok(self.db.prepare_cached(query)?.query_row([key.0], read_verdict).optional()?)
    }

    /// What `run` has made of the `wanted` requests, from its verdict numbered `first` on.
    pub fn verdicts_of(&self, run: RunId, first: i64, wanted: impl Fn(Key) -> bool) -> Result<Vec<(Key, Verdict)>> {
        let query =
            concat!("SELECT ", verdict_columns!(), ", key FROM verdicts v WHERE id >= ? AND run = ? ORDER BY id");
        let (mut statement, mut found) = (self.db.prepare(query)?, Vec::new());
        let mut rows = statement.query(params![first, run])?;
        while let Some(row) = rows.next()? {
            let key = Key(row.get("key")?);
            if wanted(key) {
                found.push((key, read_verdict(row)?));
            }
        }
        Ok(found)
    }

    /// The last attempt that `run` made for a row.
    pub fn last_attempt(&self, run: RunId, node: &NodeId, row: RowId) -> Result<Option<AttemptId>> {
        let query = "SELECT max(id) FROM attempts WHERE run = ? AND node = ? AND row_id = ?";
        Ok(self.db.query_row(query, params![run, node.as_str(), row.0.cast_signed()], |row| row.get(0))?)
    }

    /// `last` and the attempts that led to it, the first first.
    pub fn trace(&self, last: AttemptId) -> Result<Vec<AttemptView>> {
        let query = "WITH RECURSIVE chain(id) AS (SELECT ? UNION SELECT previous FROM attempts JOIN chain USING (id))
                     SELECT a.purpose, coalesce(a.served_model, a.model), a.sent_at, a.elapsed_ms, a.input_tokens, a.output_tokens,
                            a.cost, lead.reply, a.error, a.rows_in_call, lead.pack, a.batched
                     FROM chain JOIN attempts a USING (id) JOIN attempts lead ON lead.id = coalesce(a.lead, a.id) ORDER BY a.id";
        Ok(sql::all(&self.db, query, [last], |row| {
            Ok(AttemptView {
                purpose: row.word(0)?,
                model: row.get(1)?,
                sent_at: row.time(2)?,
                elapsed_ms: row.get(3)?,
                input_tokens: row.get(4)?,
                output_tokens: row.get(5)?,
                cost_usd: row.usd(6)?,
                reply: row.get(7)?,
                error: row.get(8)?,
                rows_in_call: row.get(9)?,
                pack: row.get::<_, Option<Json<_>>>(10)?.map(|Json(pack)| pack),
                batched: row.get(11)?,
            })
        })?)
    }
}

fn read_verdict(row: &Row) -> rusqlite::Result<Verdict> {
    let (text, input, cache_read): (String, u64, u64) = (row.get(3)?, row.get(5)?, row.get(6)?);
    Ok(Verdict {
        run: row.get(0)?,
        last_attempt: row.get(1)?,
        answer: if row.get(2)? { Ok(text) } else { Err(text) },
        served_model: row.get(4)?,
        usage: Usage { cache_read, ..Usage::plain(input.saturating_sub(cache_read), row.get(7)?) },
        cost: row.usd(8)?.unwrap_or_default(),
        share_size: row.get(9)?,
    })
}

fn index_new_verdicts(db: &mut Connection) -> rusqlite::Result<()> {
    let transaction = db.transaction()?;
    transaction.execute_batch(
        "INSERT INTO verdict_by_key SELECT key, id, answered FROM verdicts WHERE id > (SELECT verdict FROM last_indexed) ORDER BY key, id
         ON CONFLICT DO UPDATE SET verdict = excluded.verdict, answered = excluded.answered WHERE excluded.answered >= answered;
         UPDATE last_indexed SET verdict = (SELECT max(id) FROM verdicts);",
    )?;
    transaction.commit()
}
