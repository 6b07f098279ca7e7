//! The runs that triggers start, for the scheduler.

use std::collections::HashMap;

use jiff::ZonedDateTime;

use super::job::Prepared;
use super::{Engine, RunHandle};
use crate::Result;
use crate::background::blocking;
use crate::run::{Frozen, Halt, RunId};
use crate::store::WorkflowId;

impl Engine {
    /// Records the run of the workflow's oldest firing, if it has one.
    ///
    /// A run that cannot begin is recorded all the same, already halted. So the user sees why, and can resume it on the
    /// post or file that it was for.
    pub(crate) async fn fire(&self, id: WorkflowId) -> Result<Option<RunHandle>> {
        let (engine, session) = (self.clone(), self.session(id));
        let sources = session.clone();
        let prepare = move || {
            let Some((mut frozen, trigger)) = engine.next_frozen(id)?.zip(engine.store().trigger(id)?) else {
                return Ok(None);
            };
            let checked = engine.check_frozen(&mut frozen, &sources.sources, &HashMap::new());
            let course = engine.course(&frozen, trigger.cap, ZonedDateTime::now())?;
            Result::<_>::Ok(Some(Prepared { frozen, checked, course }))
        };
        let Some(mut prepared) = blocking(prepare).await? else { return Ok(None) };
        let obstacle = match prepared.checked.require_sound(None) {
            Ok(()) => prepared.require_ready().await.err().map(|error| Halt::Paused(error.to_string())),
            Err(error) => Some(Halt::Failed(error.to_string())),
        };
        let (control, slot) = session.begin_run()?;
        let (head, lock) = self.store().begin_run(Some(id), false, prepared.course.limits.cap, &prepared.frozen)?;
        prepared.course.limits.shared = self.store().shared_cap(head.id)?;
        if let Some(halt) = obstacle {
            if matches!(halt, Halt::Paused(_)) {
                control.note_lack_of_means();
            }
            control.halt(halt);
        }
        Ok(Some(self.handle(prepared, head, lock, control, slot)))
    }

    fn next_frozen(&self, id: WorkflowId) -> Result<Option<Frozen>> {
        let store = self.store();
        while let Some(firing) = store.next_firing(id)? {
            if firing.cause.has_lapsed() {
                store.drop_firing(firing.id)?;
                continue;
            }
            let (frozen, drawn) = (store.trigger_frozen(id)?, store.workflow(id)?);
            // New names, and answers that were fixed by hand, need no switching on.
            let workflow = if drawn.does_the_same_as(&frozen.workflow) { drawn } else { frozen.workflow };
            return Ok(Some(Frozen { workflow, firing: Some(firing), field_counts: Default::default(), ..frozen }));
        }
        Ok(None)
    }

    /// Goes on with a triggered run that its process did not see to the end.
    pub(crate) async fn revive(&self, run: RunId) -> Result<RunHandle> {
        self.store().count_revival(run)?;
        self.resume(run, None).await
    }

    /// Whether this process is running or testing the workflow.
    pub(crate) fn is_running_here(&self, id: WorkflowId) -> bool {
        self.sessions.lock().get(&Some(id)).is_some_and(|session| session.running().is_some())
    }

    /// Lets go of the rows of a workflow that nobody is looking at.
    pub(crate) fn release_unless_shown(&self, id: WorkflowId) {
        self.sessions.lock().retain(|other, session| {
            *other != Some(id) || session.has_been_shown() || std::sync::Arc::strong_count(session) > 1
        });
    }
}
