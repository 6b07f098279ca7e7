//! Letting go of old runs, and erasing workflows.
//!
//! A run that is let go keeps its row, as `expired`, since the ledger hangs on it.

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::{Connection, Params};
use serde::Serialize;
use ts_rs::TS;

use super::{Store, WorkflowId, sql};
use crate::{Error, Result};

const DAY_MS: i64 = 86_400_000;
const IS_BUSY: &str = "SELECT EXISTS (SELECT 1 FROM runs WHERE status = 'running')";

/// A workflow's latest run gives its nodes their states, and the others here still wait for the user.
const OLD_RUNS: &str = "SELECT id FROM runs WHERE NOT expired AND started_at < ?
    AND (test OR status NOT IN ('running', 'paused', 'waiting'))
    AND id NOT IN (SELECT run FROM awaited)
    AND id NOT IN (SELECT after_run FROM firings WHERE after_run IS NOT NULL)
    AND id NOT IN (SELECT max(id) FROM runs WHERE workflow IS NOT NULL AND NOT test GROUP BY workflow)
    AND NOT EXISTS (SELECT 1 FROM effects WHERE run = runs.id AND standing = 'unknown')";

/// The answers stay, as do the calls that may be made only once and the history of records.
const EXPIRE: &str = "
    UPDATE runs SET expired = 1, frozen = '', message = NULL WHERE id IN going;
    UPDATE run_nodes SET outputs = '{}' WHERE run IN going;
    UPDATE verdicts SET attempt = NULL WHERE run IN going;
    DELETE FROM asks WHERE request IN (SELECT id FROM requests WHERE run IN going);
    DELETE FROM requests WHERE run IN going;
    DELETE FROM claimed_rows WHERE run IN going;
    DELETE FROM notices WHERE run IN going;
    DELETE FROM attempts WHERE run IN going;
    DELETE FROM traces WHERE run IN going;
    DELETE FROM knowledge_searches WHERE run IS NULL;
    DELETE FROM run_passages WHERE run IN going;
    DELETE FROM effects WHERE run IN going AND (once IS NULL OR standing = 'void');
    DELETE FROM record_actions WHERE run IN going AND NOT EXISTS (SELECT 1 FROM record_changes WHERE action = record_actions.id);
    UPDATE record_actions SET place = NULL, outcome = NULL WHERE run IN going;
    DELETE FROM events WHERE run IN going;
    DELETE FROM chunks WHERE id NOT IN (SELECT atom FROM (SELECT outputs FROM run_nodes UNION ALL SELECT outputs FROM events),
        json_tree(outputs) WHERE type = 'integer');";

/// An erased answer may have hidden an earlier one to the same request, so the index is made anew. A batch
/// that is still out will never be collected, and so stays as possibly billed.
const ERASE: &str = r#"
    UPDATE runs SET workflow = NULL, name = 'Erased workflow' WHERE id IN going;
    UPDATE spend SET doubtful = doubtful + (SELECT coalesce(sum(reserved), 0) FROM batches b
        WHERE (b.run, b.node, b.model, b.day) = (spend.run, spend.node, spend.model, spend.day)) WHERE run IN going;
    DELETE FROM batches WHERE run IN going;
    DELETE FROM batch_calls WHERE batch NOT IN (SELECT id FROM batches);
    DELETE FROM awaited WHERE run IN going OR batch NOT IN (SELECT id FROM batches);
    DELETE FROM firings WHERE after_run IN going AND cause ->> 'type' = 'event';
    DELETE FROM triggered_runs WHERE run IN going;
    DELETE FROM run_nodes WHERE run IN going;
    DELETE FROM verdicts WHERE run IN going;
    DELETE FROM knowledge_searches WHERE run IN going;
    DELETE FROM verdict_by_key;
    UPDATE last_indexed SET verdict = 0;
    UPDATE effects SET outcome = '{"Err":"This call was made before, by a workflow that has been erased."}' WHERE run IN going;"#;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    pub folder: PathBuf,
    /// Of the library and its backups.
    pub bytes: u64,
    pub runs: usize,
    pub answers: usize,
    /// Null keeps every run.
    pub keep_days: Option<u16>,
}

/// Fills the table `going` with the runs that `query` gives, and says how many there are.
fn choose(db: &Connection, query: &str, params: impl Params) -> rusqlite::Result<usize> {
    db.execute_batch("CREATE TEMP TABLE going (id INTEGER PRIMARY KEY)")?;
    db.execute(&format!("INSERT INTO going {query}"), params)
}

/// A run under way may be about to refer to a chunk that nothing else does.
fn is_busy(db: &Connection) -> rusqlite::Result<bool> {
    db.query_one(IS_BUSY, [], |row| row.get(0))
}

fn cutoff(days: u16) -> i64 {
    sql::now() - i64::from(days) * DAY_MS
}

impl Store {
    pub fn storage(&self) -> Result<Storage> {
        let files = self.home.read_dir().into_iter().flatten().flatten();
        let databases = files.filter(|file| file.file_name().to_string_lossy().starts_with("rowmill"));
        let bytes = databases.filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum();
        let query =
            "SELECT (SELECT count(*) FROM runs WHERE NOT test AND NOT expired), count(*) FROM verdicts WHERE answered";
        let (runs, answers) = self.connect()?.query_one(query, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(Storage { folder: self.home.clone(), bytes, runs, answers, keep_days: self.keep_days()? })
    }

    fn keep_days(&self) -> Result<Option<u16>> {
        Ok(self.setting("keepDays")?.flatten())
    }

    pub fn save_keep_days(&self, days: Option<u16>) -> Result<()> {
        self.save_setting("keepDays", &days)
    }

    /// How many real runs would go, were they kept for so long.
    pub fn count_old_runs(&self, days: u16) -> Result<usize> {
        let query = format!("SELECT count(*) FROM ({OLD_RUNS} AND NOT test)");
        Ok(self.db().query_one(&query, [cutoff(days)], |row| row.get(0))?)
    }

    /// While a run is under way, this is left for the end of that run.
    pub fn expire_old_runs(&self) -> Result<()> {
        let Some(days) = self.keep_days()? else { return Ok(()) };
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        if is_busy(&transaction)? || choose(&transaction, OLD_RUNS, [cutoff(days)])? == 0 {
            return Ok(());
        }
        transaction.execute_batch(EXPIRE)?;
        transaction.commit()?;
        // Later runs fill the freed pages, so the whole file is rewritten only where that gains much.
        let pages = |count| db.pragma_query_value(None, count, |row| row.get::<_, u64>(0));
        if pages("freelist_count")? > pages("page_count")? / 4 { self.compact() } else { Ok(()) }
    }

    /// Removes the workflow for good, with its versions, runs and answers. What it spent stays in the ledger.
    pub fn erase_workflow(&self, id: WorkflowId) -> Result<()> {
        let mut db = self.connect()?;
        let transaction = db.transaction()?;
        if is_busy(&transaction)? {
            return Err(Error::Refused("A run is under way. Erase the workflow once that has ended.".to_owned()));
        }
        choose(&transaction, "SELECT id FROM runs WHERE workflow = ?", [id])?;
        transaction.execute_batch(&format!("{ERASE} {EXPIRE}"))?;
        transaction.execute("DELETE FROM finished_rows WHERE place GLOB ? || '/*'", [id])?;
        transaction.execute(
            "UPDATE triggers SET is_on = 0, note = 'The workflow that it followed was erased.' WHERE cue ->> 'workflow' = ?",
            [id],
        )?;
        transaction.execute("DELETE FROM versions WHERE workflow = ?", [id])?;
        transaction.execute("DELETE FROM workflows WHERE id = ?", [id])?;
        transaction.commit()?;
        self.compact()
    }

    /// Rewrites the file, so that it holds no trace of what was deleted.
    pub fn compact(&self) -> Result<()> {
        let db = self.connect()?;
        db.execute_batch("VACUUM")?;
        // A long reader holds the log back, which is then emptied when the library is closed.
        db.busy_timeout(Duration::from_secs(2))?;
        Ok(db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}
