//! The tables that runs leave behind.

use std::borrow::Cow;

use indexmap::IndexMap;
use rowmill_table::{Table, snapshot};
use rusqlite::{Connection, OptionalExtension, params};

use super::Store;
use super::sql::{Json, RowExt};
use crate::kind::Outputs;
use crate::run::{NodeRecord, RunId};
use crate::workflow::NodeId;
use crate::{Error, Result};

/// Small enough that a commit never holds the library for long, and that SQLite's copies of one take little memory.
const CHUNK_BYTES: usize = 512 << 10;

/// For each part of a table, the ids of its chunks.
type Layout = Vec<Vec<i64>>;

impl Store {
    pub fn save_node(&self, run: RunId, node: &NodeId, record: &NodeRecord, outputs: &Outputs) -> Result<()> {
        let save_part = |part: Cow<[u8]>| part.chunks(CHUNK_BYTES).map(|chunk| self.save_chunk(chunk)).collect();
        let save_table = |table: &Table| snapshot::encode(table).map(save_part).collect::<Result<Layout>>();
        let layouts =
            outputs.iter().map(|(port, table)| Ok((port, save_table(table)?))).collect::<Result<IndexMap<_, _>>>()?;
        let query = "INSERT INTO run_nodes VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET record = ?3, outputs = ?4";
        self.db().execute(query, params![run, node.as_str(), Json(record), Json(layouts)])?;
        Ok(())
    }

    fn save_chunk(&self, bytes: &[u8]) -> Result<i64> {
        let hash = blake3::hash(bytes);
        let db = self.db();
        let find = || {
            db.prepare_cached("SELECT id FROM chunks WHERE hash = ?")?.query_row([hash.as_bytes()], |row| row.get(0))
        };
        if let Some(id) = find().optional()? {
            return Ok(id);
        }
        db.prepare_cached("INSERT OR IGNORE INTO chunks (hash, bytes) VALUES (?, ?)")?
            .execute(params![hash.as_bytes(), bytes])?;
        Ok(find()?)
    }

    /// What `node` gave in `run`, which is nothing if the run never reached it.
    pub fn saved_outputs(&self, run: RunId, node: &NodeId) -> Result<Outputs> {
        let db = self.connect()?;
        let query = "SELECT outputs FROM run_nodes WHERE run = ? AND node = ?";
        let layouts: Option<IndexMap<String, Layout>> =
            db.query_row(query, params![run, node.as_str()], |row| row.json(0)).optional()?;
        layouts.into_iter().flatten().map(|(port, layout)| Ok((port, load(&db, &layout)?))).collect()
    }
}

fn load(db: &Connection, layout: &Layout) -> Result<Table> {
    let mut select = db.prepare_cached("SELECT bytes FROM chunks WHERE id = ?")?;
    let mut load_part = |chunks: &Vec<i64>| {
        let mut part = Vec::new();
        for id in chunks {
            select.query_row([id], |row| {
                part.extend_from_slice(row.get_ref(0)?.as_blob()?);
                Ok(())
            })?;
        }
        Ok::<_, rusqlite::Error>(part)
    };
    let parts = layout.iter().map_while(|chunks| load_part(chunks).ok());
    snapshot::decode(parts).map_err(|error| Error::Failed(format!("The run cannot be opened: {error}.")))
}
