//! `statusOnDispatch`: a record's status is set as the request about its row is sent.

use std::sync::Arc;

use ahash::HashMap;
use async_trait::async_trait;
use parking_lot::Mutex;
use rowmill_table::{RowId, Table, counted};
use serde_json::{Map, Value};

use super::{Context, Halt};
use crate::ai::AiStep;
use crate::check::Scope;
use crate::kind::plain::column;
use crate::kind::{Inputs, Outputs, Step};
use crate::records::{Action, Actor, ROWS_PER_COMMIT, label};
use crate::share::Need;
use crate::workflow::MAIN;

const SETTING: &str = "statusOnDispatch";

/// Any step that calls a model, with the status that its calls set.
pub struct Dispatching {
    inner: Arc<dyn Step>,
    table: String,
    /// The column that holds each row's key.
    key: String,
    status: String,
    per_row: bool,
}

/// A [`Dispatching`] step at work.
pub(super) struct Dispatch {
    step: Arc<Dispatching>,
    /// The keys of the rows that are not sent yet.
    unsent: Mutex<HashMap<RowId, String>>,
    /// How many statuses were set, and how many rows turned out to be no record.
    tally: Mutex<(usize, usize)>,
}

impl Dispatching {
    pub fn need(config: &Map<String, Value>) -> Option<(&'static str, Need)> {
        let status = config.get(SETTING)?.as_str().map(str::trim).filter(|status| !status.is_empty())?;
        Some((SETTING, Need::SetStatus(status.to_owned())))
    }

    /// `inner` itself, where there is no `status`. The records are those that the rows first came from or went to.
    pub fn around(inner: Arc<dyn Step>, status: Option<&str>, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let Some(status) = status.map(str::trim).filter(|status| !status.is_empty()) else { return Some(inner) };
        scope.require(SETTING, [Need::SetStatus(status.to_owned())])?;
        scope.accept(SETTING, label("A status", status))?;
        let input = scope.input()?;
        let Some(node) = input.columns().iter().find_map(|column| scope.records_node_of(column)) else {
            return scope
                .refuse(Some(SETTING), "These rows are not records. Put Find records or Save records before it.");
        };
        let known = scope.accept(SETTING, scope.find_record_table(node.table))?.map(|table| table.key);
        let name = node.key.or(known.as_deref()).or(scope.saver_of(node.table).and_then(|saver| saver.key))?;
        let Some(key) = input.field(node.id, name).or(input.column(name)) else {
            return scope.refuse(Some(SETTING), format!("The rows no longer have {name}, the key of their records."));
        };
        scope.detail(format!("Each record in {} gets the status “{status}” as its row is sent.", node.table));
        let (table, key, status) = (node.table.to_owned(), key.name().to_owned(), status.to_owned());
        Some(Arc::new(Dispatching { inner, table, key, status, per_row: scope.is_per_row() }))
    }

    fn keys_in(&self, input: &Table, cx: &Context) -> Result<HashMap<RowId, String>, Halt> {
        let (key, reach) = (column(input, &self.key)?, cx.reach());
        let rows = input.ids().iter().enumerate();
        let due = rows.filter(|&(row, &id)| input.statuses()[row].is_ok() && reach.covers(row, id));
        Ok(due.map(|(row, &id)| (id, key.cell(row).text().to_owned())).collect())
    }
}

#[async_trait]
impl Step for Dispatching {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        if cx.run_id().is_none() {
            return self.inner.clone().run(cx, inputs).await;
        }
        let unsent = Mutex::new(self.keys_in(&inputs.main(), &cx)?);
        let dispatch = Arc::new(Dispatch { step: self.clone(), unsent, tally: Mutex::default() });
        cx.state().dispatch = Some(dispatch.clone());
        let outputs = self.inner.clone().run(cx.clone(), inputs).await?;
        // A row whose answer was known, or was shared with another, needed no request of its own.
        let answered = outputs.get(MAIN).map(|rows| rows.filter_by_status(|status| status.is_ok()));
        cx.mark_dispatched(answered.iter().flat_map(Table::ids).copied().collect()).await?;

        let (set, missing) = *dispatch.tally.lock();
        let (lead, Dispatching { table, status, .. }) =
            (if cx.changes_records() { "Set" } else { "Would set" }, &*self);
        cx.note(format!("{lead} the status of {} in {table} to \"{status}\".", counted(set, "record")));
        if missing > 0 {
            cx.note(format!("{} had no record there.", counted(missing, "row")));
        }
        Ok(outputs)
    }

    fn as_ai(&self) -> Option<&AiStep> {
        self.inner.as_ai()
    }
}

impl Context {
    /// Sets the status of these rows' records, if the node has one to set and has not done so yet.
    pub async fn mark_dispatched(&self, rows: Vec<RowId>) -> Result<(), Halt> {
        let Some(dispatch) = self.state().dispatch.clone().filter(|_| !rows.is_empty()) else { return Ok(()) };
        let due: Vec<(RowId, String)> = match &mut *dispatch.unsent.lock() {
            unsent if dispatch.step.per_row => rows.iter().filter_map(|row| unsent.remove_entry(row)).collect(),
            unsent => unsent.drain().collect(),
        };
        for some in due.chunks(ROWS_PER_COMMIT) {
            let (step, rows) = (dispatch.step.clone(), some.to_vec());
            let work = self.work_on_records(Actor::Node, move |db, author, is_dry| {
                rows.into_iter().try_fold(0, |set, (row, key)| {
                    let action = Action::SetStatus { key, status: step.status.clone() };
                    let place = author.place(row, 0, &(SETTING, &action));
                    Ok(set + usize::from(action.take(db, &step.table, (author, place), is_dry)?.is_ok()))
                })
            });
            let set = work.await?;
            let tally = &mut *dispatch.tally.lock();
            *tally = (tally.0 + set, tally.1 + some.len() - set);
        }
        Ok(())
    }
}
