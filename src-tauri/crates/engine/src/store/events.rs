//! Events, each kept in the commit that queues the runs which it starts.

use rusqlite::{Connection, OptionalExtension, Params, params};

use super::sql::{self, Json, RowExt, Word};
use super::{Store, WorkflowId, firings, tables};
use crate::Result;
use crate::run::RunId;
use crate::trigger::{Cause, Event, EventId, Publication, Subscription};
use crate::workflow::NodeId;

/// Does nothing where the node has published this event already, or the run is of a file.
pub(super) fn publish(db: &Connection, run: RunId, node: &NodeId, event: &Publication) -> rusqlite::Result<()> {
    let (node, kind, branches) = (node.as_str(), Word(event.kind), Json(&event.branches));
    let query = "INSERT OR IGNORE INTO events (run, workflow, node, kind, branches, selection, outputs)
                 SELECT run, workflow, ?, ?, ?, ?, outputs FROM runs JOIN run_nodes ON run = runs.id
                 WHERE run = ? AND node = ? AND workflow IS NOT NULL
                 RETURNING id, workflow, (SELECT name FROM runs WHERE runs.id = events.run)";
    let params = params![node, kind, branches, Json(&event.selection), run, event.holder.as_str()];
    let kept: Vec<(EventId, WorkflowId, String)> = sql::all(db, query, params, |row| row.try_into())?;
    let Some((event, source, workflow)) = kept.into_iter().next() else { return Ok(()) };

    let query = "SELECT workflow FROM triggers WHERE is_on AND cue ->> 'workflow' = ? AND cue ->> 'node' = ?
                 AND cue ->> 'kind' = ? AND (cue ->> 'branch' IS NULL OR cue ->> 'branch' IN (SELECT value FROM json_each(?)))";
    let cause = Cause::Event { event, workflow };
    sql::all(db, query, params![source, node, kind, branches], |row| row.get(0))?
        .into_iter()
        .try_for_each(|listener| firings::queue(db, listener, &cause, Some(run)))
}

impl Store {
    pub fn publish(&self, run: RunId, node: &NodeId, event: &Publication) -> Result<()> {
        self.in_transaction(|db| Ok(publish(db, run, node, event)?))
    }

    /// None once its run has been let go.
    pub fn event(&self, id: EventId) -> Result<Option<Event>> {
        self.latest_event("id = ?", [id])
    }

    pub fn last_event(&self, Subscription { workflow, node, kind, branch }: &Subscription) -> Result<Option<Event>> {
        self.latest_event(
            "workflow = ?1 AND node = ?2 AND kind = ?3 AND (?4 IS NULL OR ?4 IN (SELECT value FROM json_each(branches)))",
            params![workflow, node.as_str(), Word(kind), branch],
        )
    }

    fn latest_event(&self, condition: &str, params: impl Params) -> Result<Option<Event>> {
        let db = self.connect()?;
        let query =
            format!("SELECT id, run, node, kind, selection, outputs FROM events WHERE {condition} ORDER BY id DESC");
        let read = |row: &rusqlite::Row| {
            let (id, run, node, kind) = (row.get(0)?, row.get(1)?, row.get_ref(2)?.as_str()?.into(), row.word(3)?);
            Ok((Event { id, run, node, kind, selection: row.json(4)?, outputs: Default::default() }, row.json(5)?))
        };
        let found = db.query_row(&query, params, read).optional()?;
        found.map(|(event, layouts)| Ok(Event { outputs: tables::load_outputs(&db, layouts)?, ..event })).transpose()
    }
}
