//! Group commits: one thread writes whatever has queued up since its last commit.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use rusqlite::Connection;
use tokio::sync::{Notify, oneshot};

use super::effects::{self, Effect, Place};
use super::ledger::Ledger;
use super::records::{insert_attempt, insert_verdict, settle_attempt};
use super::trace::{self, TraceEntry, TracePlace};
use super::{Attempt, Booking, Key, Limits, Settlement, Shortfall, Verdict};
use crate::{Error, Result};

type Admission = Result<Booking, Shortfall>;
type Work = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

/// Something that has happened, and must be written sooner or later.
enum Fact {
    Settled(Booking, Settlement),
    Concluded(Key, Verdict),
    Effect(Place, Option<Key>, Effect),
    Traced(TracePlace, TraceEntry),
}

enum Entry {
    Fact(Fact),
    /// Committed all or none.
    Facts(Vec<Fact>),
    Begin(Attempt, Limits, oneshot::Sender<Result<Admission>>),
    Transact(Work, oneshot::Sender<Result<()>>),
    Flush(oneshot::Sender<Result<()>>),
}

pub struct Journal {
    queue: Option<mpsc::Sender<Entry>>,
    thread: Option<JoinHandle<()>>,
    settled: Arc<Notify>,
}

impl Journal {
    pub fn new(db: Connection) -> Journal {
        let (queue, entries) = mpsc::channel();
        let settled = Arc::new(Notify::new());
        let thread = std::thread::spawn({
            let settled = settled.clone();
            move || write_until_closed(db, &entries, &settled)
        });
        Journal { queue: Some(queue), thread: Some(thread), settled }
    }

    /// Records `attempt` and reserves its worst case. Once this returns a booking, the attempt is
    /// committed, as is everything that was queued before it.
    pub async fn begin(&self, attempt: Attempt, limits: Limits) -> Result<Admission> {
        self.ask(|reply| Entry::Begin(attempt, limits, reply)).await
    }

    pub fn settle(&self, booking: Booking, settlement: Settlement) {
        self.send(Entry::Fact(Fact::Settled(booking, settlement)));
    }

    pub fn conclude(&self, key: Key, verdict: Verdict) {
        self.send(Entry::Fact(Fact::Concluded(key, verdict)));
    }

    pub fn conclude_together(&self, verdicts: Vec<(Key, Verdict)>) {
        self.send(Entry::Facts(verdicts.into_iter().map(|(key, verdict)| Fact::Concluded(key, verdict)).collect()));
    }

    pub fn record(&self, place: Place, once: Option<Key>, effect: Effect) {
        self.send(Entry::Fact(Fact::Effect(place, once, effect)));
    }

    /// Has `work` write in the next commit, after all that is queued. If it fails, it has written nothing.
    pub async fn transact<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (give, outcome) = oneshot::channel();
        let work = move |db: &Connection| {
            db.execute_batch("SAVEPOINT work")?;
            let done = work(db);
            db.execute_batch(if done.is_ok() { "RELEASE work" } else { "ROLLBACK TO work; RELEASE work" })?;
            give.send(done).ok();
            Ok(())
        };
        self.ask(|reply| Entry::Transact(Box::new(work), reply)).await?;
        outcome.await.expect("work that is committed has been done")
    }

    pub fn trace(&self, place: TracePlace, entry: TraceEntry) {
        self.send(Entry::Fact(Fact::Traced(place, entry)));
    }

    /// Waits until everything queued so far is committed.
    pub async fn flush(&self) -> Result<()> {
        self.ask(Entry::Flush).await
    }

    /// Completes when a commit has next released a reservation.
    pub fn next_settlement(&self) -> impl Future<Output = ()> {
        self.settled.notified()
    }

    async fn ask<T>(&self, entry: impl FnOnce(oneshot::Sender<Result<T>>) -> Entry) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.send(entry(reply));
        answer.await.unwrap_or_else(|_| Err(Error::Failed("The journal has stopped. Restart Rowmill.".to_owned())))
    }

    fn send(&self, entry: Entry) {
        // If the thread is gone, the next `begin` or `flush` says so.
        self.queue.as_ref().and_then(|queue| queue.send(entry).ok());
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        drop(self.queue.take());
        self.thread.take().and_then(|thread| thread.join().ok());
    }
}

fn write_until_closed(mut db: Connection, entries: &mpsc::Receiver<Entry>, settled: &Notify) {
    // Facts outlive a failed commit, so that answers are saved once the disk has room again.
    let mut facts = Vec::new();
    while let Ok(first) = entries.recv() {
        let (mut attempts, mut waiting, mut flushes) = (Vec::new(), Vec::new(), Vec::new());
        let mut works = Vec::new();
        for entry in [first].into_iter().chain(entries.try_iter()) {
            match entry {
                Entry::Fact(fact) => facts.push(fact),
                Entry::Facts(together) => facts.extend(together),
                Entry::Flush(reply) => flushes.push(reply),
                Entry::Transact(work, reply) => {
                    works.push(work);
                    flushes.push(reply);
                }
                Entry::Begin(attempt, limits, reply) => {
                    attempts.push((attempt, limits));
                    waiting.push(reply);
                }
            }
        }
        let committed = commit(&mut db, &facts, works, &attempts);
        if committed.is_ok() && !facts.is_empty() {
            facts.clear();
            settled.notify_waiters();
        }
        let outcome = || committed.as_ref().map_err(|error| Error::Library(error.to_string()));
        for (position, reply) in waiting.into_iter().enumerate() {
            reply.send(outcome().map(|admissions| admissions[position].clone())).ok();
        }
        for reply in flushes {
            reply.send(outcome().map(drop)).ok();
        }
    }
}

fn commit(
    db: &mut Connection,
    facts: &[Fact],
    works: Vec<Work>,
    attempts: &[(Attempt, Limits)],
) -> rusqlite::Result<Vec<Admission>> {
    if facts.is_empty() && works.is_empty() && attempts.is_empty() {
        return Ok(Vec::new());
    }
    let transaction = db.transaction()?;
    let mut ledger = Ledger::new(&transaction);
    for fact in facts {
        match fact {
            Fact::Concluded(key, verdict) => insert_verdict(&transaction, *key, verdict)?,
            Fact::Effect(place, once, effect) => effects::write(&transaction, place, *once, effect)?,
            Fact::Traced(place, entry) => trace::write(&transaction, place, entry)?,
            Fact::Settled(booking, settlement) => {
                settle_attempt(&transaction, booking, settlement)?;
                ledger.settle(booking, settlement);
            }
        }
    }
    ledger.post()?;
    works.into_iter().try_for_each(|work| work(&transaction))?;
    let mut admissions = Vec::with_capacity(attempts.len());
    for (attempt, limits) in attempts {
        admissions.push(match ledger.reserve(attempt, *limits)? {
            Ok(()) => Ok(insert_attempt(&transaction, attempt)?),
            Err(shortfall) => Err(shortfall),
        });
    }
    ledger.post()?;
    transaction.commit()?;
    Ok(admissions)
}
