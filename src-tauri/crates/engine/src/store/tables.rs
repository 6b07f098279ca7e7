//! The tables that runs leave behind.

use std::collections::HashMap;

use blake3::Hash;
use fastcdc::v2020::FastCDC;
use indexmap::IndexMap;
use parking_lot::Mutex;
use rowmill_table::Table;
use rowmill_table::snapshot::{self, Origin, Part};
use rusqlite::{Connection, OptionalExtension, params};

use super::sql::{Json, RowExt};
use super::{Store, events};
use crate::kind::Outputs;
use crate::run::{NodeRecord, RunId};
use crate::trigger::Publication;
use crate::workflow::NodeId;
use crate::{Error, Result};

/// Chunks end where their content says, so one that no change touches is the same chunk in the next run.
const AVERAGE_CHUNK_BYTES: usize = 32 << 10;
/// Few enough that a commit never holds the library for long.
const CHUNKS_PER_COMMIT: usize = 32;

/// For each part of a table, the ids of its chunks.
type Layout = Vec<Vec<i64>>;

/// The chunks of the parts that a run has saved, which its later nodes mostly pass on as they are.
#[derive(Default)]
pub struct SavedParts(Mutex<HashMap<Origin, Vec<i64>>>);

impl Store {
    pub fn save_node(
        &self,
        run: RunId,
        node: &NodeId,
        record: &NodeRecord,
        outputs: &Outputs,
        events: &[Publication],
        saved: &SavedParts,
    ) -> Result<()> {
        let save_table =
            |table| snapshot::encode(table).map(|part| self.save_part(part, saved)).collect::<Result<Layout>>();
        let layouts =
            outputs.iter().map(|(port, table)| Ok((port, save_table(table)?))).collect::<Result<IndexMap<_, _>>>()?;
        let query = "INSERT INTO run_nodes VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET record = ?3, outputs = ?4";
        self.in_transaction(|db| {
            db.execute(query, params![run, node.as_str(), Json(record), Json(layouts)])?;
            Ok(events.iter().try_for_each(|event| events::publish(db, run, node, event))?)
        })
    }

    fn save_part(&self, mut part: Part, SavedParts(saved): &SavedParts) -> Result<Vec<i64>> {
        let origin = part.origin.take();
        if let Some(ids) = origin.as_ref().and_then(|origin| saved.lock().get(origin).cloned()) {
            return Ok(ids);
        }
        let bytes = part.bytes();
        let cuts = FastCDC::new(&bytes, AVERAGE_CHUNK_BYTES / 2, AVERAGE_CHUNK_BYTES, AVERAGE_CHUNK_BYTES * 4);
        let chunks = cuts.map(|cut| &bytes[cut.offset..][..cut.length]).map(|chunk| (blake3::hash(chunk), chunk));
        let mut ids = Vec::new();
        for chunks in Vec::from_iter(chunks).chunks(CHUNKS_PER_COMMIT) {
            let mut db = self.db();
            let transaction = db.transaction()?;
            for (hash, chunk) in chunks {
                ids.push(save_chunk(&transaction, hash, chunk)?);
            }
            transaction.commit()?;
        }
        saved.lock().extend(origin.map(|origin| (origin, ids.clone())));
        Ok(ids)
    }

    /// What `node` gave in `run`, which is nothing if the run never reached it.
    pub fn saved_outputs(&self, run: RunId, node: &NodeId) -> Result<Outputs> {
        let db = self.connect()?;
        let query = "SELECT outputs FROM run_nodes WHERE run = ? AND node = ?";
        let layouts: Option<IndexMap<String, Layout>> =
            db.query_row(query, params![run, node.as_str()], |row| row.json(0)).optional()?;
        load_outputs(&db, layouts.unwrap_or_default())
    }
}

pub(super) fn load_outputs(db: &Connection, layouts: IndexMap<String, Layout>) -> Result<Outputs> {
    layouts.into_iter().map(|(port, layout)| Ok((port, load(db, &layout)?))).collect()
}

fn save_chunk(db: &Connection, hash: &Hash, bytes: &[u8]) -> rusqlite::Result<i64> {
    let mut find = db.prepare_cached("SELECT id FROM chunks WHERE hash = ?")?;
    match find.query_row([hash.as_bytes()], |row| row.get(0)).optional()? {
        Some(id) => Ok(id),
        None => {
            db.prepare_cached("INSERT INTO chunks (hash, bytes) VALUES (?, ?)")?.insert(params![hash.as_bytes(), bytes])
        }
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
