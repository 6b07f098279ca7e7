//! The batches that are out with a provider.
//!
//! One transaction records a batch, its attempts and its reservation, before it is sent. Another settles it, keeps its
//! answers and removes it. So at any moment a row is either in a batch or has what came of it.

use ahash::HashSet;
use jiff::Timestamp;
use rowmill_llm::Usd;
use rusqlite::{Connection, Params, Row, params};

use super::ledger::Ledger;
use super::records::{insert_attempt, insert_verdict, settle_attempt};
use super::{Account, Attempt, Booking, Key, Limits, Settlement, Shortfall, Verdict};
use crate::Result;
use crate::run::RunId;
use crate::store::Store;
use crate::store::sql::{self, RowExt, row_id};

row_id!(BatchId);

/// What is the same for all of a batch's calls.
#[derive(Debug, Clone)]
pub struct BatchHead {
    pub account: Account,
    /// The path of the node that sent it.
    pub place: String,
    pub question: Key,
    pub label: String,
    pub by_tool: bool,
    /// Whether the output limit was lowered, for the batch to fit under a cap.
    pub is_squeezed: bool,
}

#[derive(Debug, Clone)]
pub struct Batch {
    pub id: BatchId,
    pub head: BatchHead,
    pub sent_at: Timestamp,
    pub calls: usize,
    /// The provider's id for it. None where that never arrived, and so it is not known whether the batch did.
    pub remote: Option<String>,
}

/// What a call in a batch asks.
#[derive(Debug, Clone)]
pub struct Order {
    pub keys: Vec<Key>,
    /// How many batches its rows have been in, this one included.
    pub tries: u32,
    pub share_size: Option<u64>,
}

pub struct BatchCall {
    pub booking: Booking,
    pub order: Order,
}

pub struct Batches(Connection);

impl Batches {
    pub fn open(store: &Store) -> Result<Batches> {
        let db = store.connect()?;
        // A batch that a power cut made us forget would be bought again.
        db.pragma_update(None, "synchronous", "FULL")?;
        Ok(Batches(db))
    }

    /// Those about `question`, and those that `run` sent from `place`.
    pub fn about(&self, question: Key, run: RunId, place: &str) -> Result<Vec<Batch>> {
        self.all("question = ? OR run = ? AND place = ?", params![question.0, run, place])
    }

    /// The requests about `question` that are in any batch.
    pub fn keys_out(&self, question: Key) -> Result<HashSet<Key>> {
        let mut keys = HashSet::default();
        for batch in self.all("question = ?", [question.0])? {
            keys.extend(self.calls(&batch)?.into_iter().flat_map(|call| call.order.keys));
        }
        Ok(keys)
    }

    pub fn awaited_by(&self, run: RunId) -> Result<Vec<Batch>> {
        self.all("id IN (SELECT batch FROM awaited WHERE run = ?)", [run])
    }

    fn all(&self, condition: &str, params: impl Params) -> Result<Vec<Batch>> {
        let query = format!(
            "SELECT id, run, node, model, day, place, question, label, by_tool, squeezed, sent_at, calls, remote
             FROM batches WHERE {condition} ORDER BY id"
        );
        Ok(sql::all(&self.0, &query, params, read_batch)?)
    }

    /// The providers' ids for all of them.
    pub fn remote_ids(&self) -> Result<Vec<String>> {
        Ok(sql::all(&self.0, "SELECT remote FROM batches WHERE remote IS NOT NULL", [], |row| row.get(0))?)
    }

    pub fn calls(&self, batch: &Batch) -> Result<Vec<BatchCall>> {
        let query =
            "SELECT attempt, keys, reserved, tries, share_size FROM batch_calls WHERE batch = ? ORDER BY attempt";
        Ok(sql::all(&self.0, query, [batch.id], |row| {
            let keys: Vec<_> = row.get_ref(1)?.as_blob()?.as_chunks().0.iter().copied().map(Key).collect();
            let (account, reserved) = (batch.head.account.clone(), row.usd(2)?.unwrap_or_default());
            Ok(BatchCall {
                booking: Booking { first: row.get(0)?, rows: keys.len(), account, reserved, is_batched: true },
                order: Order { keys, tries: row.get(3)?, share_size: row.get(4)? },
            })
        })?)
    }

    /// How much more may be reserved. None for no limit.
    pub fn room(&self, account: &Account, limits: Limits) -> Result<Option<Usd>> {
        Ok(Ledger::new(&self.0).room(account, limits)?)
    }

    /// Records a batch of as many of the first `calls` as can be reserved, unless that is none.
    pub fn record(
        &mut self,
        head: BatchHead,
        calls: &[(Attempt, Order)],
        limits: Limits,
    ) -> Result<Result<Batch, Shortfall>> {
        let BatchHead { account: Account { run, node, model, day }, place, question, label, by_tool, is_squeezed } =
            &head;
        let (transaction, sent_at) = (self.0.transaction()?, Timestamp::now());
        let id = transaction.query_one(
            "INSERT INTO batches (run, node, model, day, place, question, label, by_tool, squeezed, sent_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            params![
                run,
                node.as_str(),
                model,
                day.to_string(),
                place,
                question.0,
                label,
                by_tool,
                is_squeezed,
                sent_at.as_millisecond()
            ],
            |row| row.get(0),
        )?;
        let (mut ledger, mut count, mut reserved) = (Ledger::new(&transaction), 0, Usd::ZERO);
        for (attempt, Order { keys, tries, share_size }) in calls {
            match ledger.reserve(attempt, limits)? {
                Err(shortfall) if count == 0 => return Ok(Err(shortfall)),
                Err(_) => break,
                Ok(()) => (count, reserved) = (count + 1, reserved + attempt.reserved),
            }
            let (first, keys) =
                (insert_attempt(&transaction, attempt)?.first, Vec::from_iter(keys.iter().flat_map(|key| key.0)));
            let params = params![id, first, keys, attempt.reserved.picodollars(), tries, share_size];
            transaction.prepare_cached("INSERT INTO batch_calls VALUES (?, ?, ?, ?, ?, ?)")?.execute(params)?;
        }
        ledger.post()?;
        transaction.execute(
            "UPDATE batches SET calls = ?, reserved = ? WHERE id = ?",
            params![count, reserved.picodollars(), id],
        )?;
        transaction.execute("INSERT INTO awaited VALUES (?, ?)", params![run, id])?;
        transaction.commit()?;
        Ok(Ok(Batch { id, head, sent_at, calls: count, remote: None }))
    }

    pub fn confirm(&self, batch: &Batch, remote: &str) -> Result<()> {
        Ok(self.0.execute("UPDATE batches SET remote = ? WHERE id = ?", params![remote, batch.id]).map(drop)?)
    }

    /// Notes that the provider does not have the batch, and says since when that has been so.
    pub fn miss(&self, batch: &Batch) -> Result<Timestamp> {
        let query = "UPDATE batches SET missed_at = coalesce(missed_at, ?) WHERE id = ? RETURNING missed_at";
        Ok(self.0.query_one(query, params![sql::now(), batch.id], |row| row.time(0))?)
    }

    pub fn wait_for(&self, batch: &Batch, run: RunId) -> Result<()> {
        Ok(self.0.execute("INSERT OR IGNORE INTO awaited VALUES (?, ?)", params![run, batch.id]).map(drop)?)
    }

    pub fn close(
        &mut self,
        batch: &Batch,
        settled: &[(Booking, Settlement)],
        verdicts: &[(Key, Verdict)],
    ) -> Result<()> {
        let transaction = self.0.transaction()?;
        if transaction.execute("DELETE FROM batches WHERE id = ?", [batch.id])? == 0 {
            return Ok(());
        }
        transaction.execute("DELETE FROM batch_calls WHERE batch = ?", [batch.id])?;
        transaction.execute("DELETE FROM awaited WHERE batch = ?", [batch.id])?;
        let mut ledger = Ledger::new(&transaction);
        for (booking, settlement) in settled {
            settle_attempt(&transaction, booking, settlement)?;
            ledger.settle(booking, settlement);
        }
        ledger.post()?;
        verdicts.iter().try_for_each(|(key, verdict)| insert_verdict(&transaction, *key, verdict))?;
        Ok(transaction.commit()?)
    }
}

fn read_batch(row: &Row) -> rusqlite::Result<Batch> {
    let text = |column| row.get_ref(column)?.as_str().map_err(rusqlite::Error::from);
    let day = text(4)?.parse().map_err(|error: jiff::Error| rusqlite::types::FromSqlError::other(error))?;
    let head = BatchHead {
        account: Account { run: row.get(1)?, node: text(2)?.into(), model: text(3)?.into(), day },
        place: row.get(5)?,
        question: Key(row.get(6)?),
        label: row.get(7)?,
        by_tool: row.get(8)?,
        is_squeezed: row.get(9)?,
    };
    Ok(Batch { id: row.get(0)?, head, sent_at: row.time(10)?, calls: row.get(11)?, remote: row.get(12)? })
}
