//! Running some nodes for one call of an agent's tool.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use rowmill_table::RowId;

use super::nested::Caller;
use super::{Board, Context, Course, Halt, Run, Unanswered};
use crate::ai::Estimate;
use crate::background::blocking;
use crate::check::Checked;
use crate::kind::Outputs;
use crate::workflow::NodeId;

/// What sets one of many runs inside the same node apart. What halts it is its caller's to deal with.
pub(super) struct SideRun {
    pub id: RowId,
    patience: Option<Patience>,
    halt: Mutex<Option<Halt>>,
    has_expired: AtomicBool,
}

/// How long its caller will wait for it.
#[derive(Clone, Copy)]
pub struct Patience {
    pub since: Timestamp,
    pub most: SignedDuration,
}

impl Patience {
    pub fn left_at(self, now: Timestamp) -> SignedDuration {
        self.most - now.duration_since(self.since)
    }
}

pub enum SideEnd {
    Finished(Arc<Board>),
    WithAPerson,
    /// Its caller's patience ended a wait for a person.
    Expired,
}

impl Caller {
    /// A pause is the whole run's, wherever it comes from.
    pub(super) fn halt(&self, halt: Halt) {
        match (&self.side, &halt) {
            (Some(side), Halt::Failed(_) | Halt::Waiting(_)) => _ = side.halt.lock().get_or_insert(halt),
            _ => self.cx.halt(halt),
        }
    }
}

impl Context {
    /// Runs `checked` under the same cap, Stop and test mode, with `given` for the outputs of some of its nodes. With
    /// the same `id`, it finds in the journal what it has done before.
    pub async fn run_aside(
        &self,
        checked: &Arc<Checked>,
        given: HashMap<NodeId, Outputs>,
        id: RowId,
        patience: Option<Patience>,
    ) -> Result<SideEnd, Halt> {
        let inner = self.execute_aside(checked, given, id, patience).await;
        let side = inner.caller.as_ref().and_then(|caller| caller.side.as_ref()).expect("it was just given one");
        side.halt.lock().take().map_or(Ok(()), Err)?;
        self.control().check()?;
        let records = inner.records();
        if !self.has_effects() {
            records.values().flat_map(|record| &record.notes).for_each(|note| self.note_if_room(note.clone()));
        }
        let is_with_a_person = records.values().any(|record| record.in_inbox > 0);
        self.state().record.in_inbox += usize::from(is_with_a_person);
        Ok(match is_with_a_person {
            true => SideEnd::WithAPerson,
            false if side.has_expired.load(Ordering::Relaxed) => SideEnd::Expired,
            false => SideEnd::Finished(inner.board.clone()),
        })
    }

    /// What `checked` would buy, for a quote.
    pub async fn quote_aside(&self, checked: &Arc<Checked>, given: HashMap<NodeId, Outputs>) -> Estimate {
        self.execute_aside(checked, given, RowId(0), None).await.quote().total
    }

    async fn execute_aside(
        &self,
        checked: &Arc<Checked>,
        given: HashMap<NodeId, Outputs>,
        id: RowId,
        patience: Option<Patience>,
    ) -> Arc<Run> {
        let course = Course { focus: None, fresh: self.is_fresh(), ..self.inner_course() };
        let side = Some(SideRun { id, patience, halt: Mutex::default(), has_expired: false.into() });
        let inner = self.inner_run(course, checked, Caller { cx: self.clone(), given, side });
        inner.execute().await;
        inner
    }

    /// Fails where a call that was made aside under `id`, by the workflow of this `name`, may or may not have had its
    /// effect.
    pub async fn require_known_outcomes(&self, id: RowId, name: &str) -> Result<(), Unanswered> {
        let Some(run) = self.run_id() else { return Ok(()) };
        let (store, path) = (self.run.library.store.clone(), self.path_aside(id));
        match blocking(move || store.has_unknown_effect_within(run, &path)).await.map_err(Halt::from)? {
            true => Err(Unanswered::unknown(run, &format!("A call that \"{name}\" made had no clear answer."))),
            false => Ok(()),
        }
    }

    pub(super) fn path_aside(&self, id: RowId) -> String {
        format!("{}/{:x}", self.path(), id.0)
    }

    /// Whether a resumed run may go on with the node's work. A capability never waits, and is called anew.
    pub(super) fn may_be_resumed(&self) -> bool {
        self.side_run().is_none_or(|side| side.patience.is_some())
    }

    /// Nobody is shown the tables of a run aside, so it keeps only those that it will need itself.
    pub(super) fn saves_its_tables(&self) -> bool {
        self.side_run().is_none() || self.may_be_resumed() && self.state().looks_back
    }

    /// The call of an agent's tool that the node is inside, if it is inside one.
    pub(super) fn side_run(&self) -> Option<&SideRun> {
        self.run.caller.as_ref().and_then(|caller| caller.side.as_ref().or_else(|| caller.cx.side_run()))
    }
}

impl SideRun {
    /// A node's `own` patience with a person, cut down to what is left of its caller's.
    pub(super) fn shorten(&self, own: Option<SignedDuration>, now: Timestamp) -> Option<SignedDuration> {
        own.into_iter().chain(self.patience.map(|patience| patience.left_at(now))).min()
    }

    /// A wait that ran out by the node's `own` patience is the workflow's to deal with.
    pub(super) fn saw_expiry(&self, own: Option<SignedDuration>) {
        let was_the_callers = self.patience.is_some_and(|patience| own.is_none_or(|own| own >= patience.most));
        self.has_expired.fetch_or(was_the_callers, Ordering::Relaxed);
    }
}
