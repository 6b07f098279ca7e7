//! Putting asks in the journal, and finding what became of them.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Ask, Decision, Heard, Reply, RequestForm, RequestId};
use crate::Result;
use crate::run::RunId;
use crate::store::Store;
use crate::store::sql::{self, Json, RowExt};

/// An ask whose content has changed is put anew, since a person answers for what they saw.
const PUT: &str = "
    INSERT INTO asks (request, number, row_id, step, content, deadline, shown)
    VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM asks WHERE request = ?1), ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT (request, row_id, step) DO UPDATE
    SET content = ?4, deadline = ?5, shown = ?6, decision = NULL, released = 0, answer = '', edits = '{}'";

impl Ask {
    fn content(&self, form: &RequestForm) -> [u8; 16] {
        let json = serde_json::to_vec(&(&form.columns, &self.shown)).expect("plain data always encodes");
        *blake3::hash(&json).as_bytes().first_chunk().expect("a hash has 32 bytes")
    }

    fn look_up(&self, db: &Connection, request: RequestId, content: [u8; 16]) -> Result<Heard<Reply>> {
        let query = "SELECT released, decision, answer, edits FROM asks
                     WHERE request = ? AND row_id = ? AND step = ? AND content = ?";
        let params = params![request, self.row.0.cast_signed(), self.step, content];
        let heard = db.prepare_cached(query)?.query_row(params, |row| {
            Ok(match row.get::<_, bool>(0)?.then(|| row.word(1)).transpose()? {
                None => Heard::Waiting,
                Some(Decision::TimedOut) => Heard::Expired,
                Some(decision) => Heard::Answered(Reply { decision, answer: row.get(2)?, edits: row.json(3)? }),
            })
        });
        Ok(heard.optional()?.unwrap_or(Heard::Unasked))
    }
}

impl Store {
    /// The node's request in that run, which is made if there is none.
    pub fn open_request(&self, run: RunId, node: &str, form: &RequestForm) -> Result<RequestId> {
        // People type a request's number, and an insert that meets a conflict would use one up.
        if let Some(request) = self.request_at(run, node)? {
            return Ok(request);
        }
        let query = "INSERT INTO requests (run, node, form, asked_at) VALUES (?1, ?2, ?3, ?4)
                     ON CONFLICT DO UPDATE SET form = ?3 RETURNING id";
        Ok(self.db().query_one(query, params![run, node, Json(form), sql::now()], |row| row.get(0))?)
    }

    pub fn request_at(&self, run: RunId, node: &str) -> Result<Option<RequestId>> {
        let query = "SELECT id FROM requests WHERE run = ? AND node = ?";
        Ok(self.db().query_row(query, params![run, node], |row| row.get(0)).optional()?)
    }

    /// The node's request in the last run of its workflow that made one, and was not stopped.
    pub fn latest_request(&self, identity: &str, node: &str) -> Result<Option<RequestId>> {
        let query = "SELECT id FROM requests WHERE node = ?
                     AND (SELECT frozen ->> 'identity' FROM runs WHERE id = run AND status != 'stopped') = ?
                     ORDER BY run DESC LIMIT 1";
        Ok(self.db().query_row(query, [node, identity], |row| row.get(0)).optional()?)
    }

    pub fn hear(&self, request: RequestId, form: &RequestForm, asks: &[Ask]) -> Result<Vec<Heard<Reply>>> {
        let db = self.db();
        asks.iter().map(|ask| ask.look_up(&db, request, ask.content(form))).collect()
    }

    /// As `hear`, and puts those that it finds unasked.
    pub fn put(
        &self,
        request: RequestId,
        form: &RequestForm,
        asks: &[Ask],
        deadline: Option<Timestamp>,
    ) -> Result<Vec<Heard<Reply>>> {
        let (mut db, deadline) = (self.db(), deadline.map(Timestamp::as_millisecond));
        let transaction = db.transaction()?;
        let put = |ask: &Ask| {
            let content = ask.content(form);
            let heard = ask.look_up(&transaction, request, content)?;
            if matches!(heard, Heard::Unasked) {
                let params = params![request, ask.row.0.cast_signed(), ask.step, content, deadline, Json(&ask.shown)];
                transaction.prepare_cached(PUT)?.execute(params)?;
            }
            Ok(heard)
        };
        let heard = asks.iter().map(put).collect::<Result<_>>()?;
        transaction.commit()?;
        Ok(heard)
    }
}
