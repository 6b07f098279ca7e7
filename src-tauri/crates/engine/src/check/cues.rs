//! What a trigger sees while it is checked: the cause of this run, or else what stands in for one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use rowmill_table::Table;

use super::{Checked, Scope, Surroundings, check};
use crate::files::{Access, Sources, Stamp};
use crate::kind::Step;
use crate::kind::ports::{CTX, ONLY_ROW};
use crate::share::Need;
use crate::store::{Store, WorkflowId};
use crate::trigger::{Cause, Cue, Watch};
use crate::workflow::{MAIN, Workflow};

/// A workflow whose events another waits for.
pub struct Publisher {
    pub id: WorkflowId,
    pub workflow: Workflow,
    /// None where it is being checked already, further out in a loop of events.
    pub checked: Option<Checked>,
}

impl<'a> Scope<'a> {
    /// None where the user started the run, and inside a called workflow.
    pub fn cause(&self) -> Option<&'a Cause> {
        self.around.cause.filter(|_| self.around.callees.is_outermost())
    }

    pub fn store(&self) -> &'a Store {
        self.around.store
    }

    /// Says what would start the workflow, were it switched on.
    pub fn waits_for(&mut self, cue: Cue) {
        self.found.cue = Some(cue);
    }

    /// The step of a trigger that brings `rows`. Templates read the first row of `payload` as ctx.
    pub fn give_with_payload(&mut self, rows: Table, payload: Table) -> Option<Arc<dyn Step>> {
        let only_row = (rows.len() == 1).then(|| (ONLY_ROW, rows.clone()));
        self.give_each([(MAIN, rows), (CTX, payload)].into_iter().chain(only_row))
    }

    /// The newest of the watched files, leaving out any that this workflow wrote.
    pub fn newest_file(&mut self, setting: &str, watch: &Watch) -> Option<Option<(PathBuf, Stamp)>> {
        let unreadable = |error| format!("{} cannot be read: {error}.", watch.folder.display());
        let (mut files, _) = self.accept(setting, watch.look().map_err(unreadable))?;
        files.sort_by_key(|(_, stamp)| stamp.modified_ns);
        let is_own = |(path, stamp): &(PathBuf, Stamp)| {
            let writer = self.store().writer_of(path, *stamp).ok().flatten();
            writer.is_some_and(|writer| writer.identity == self.around.identity)
        };
        Some(files.into_iter().rfind(|file| !is_own(file)))
    }

    pub fn publisher(&mut self, setting: &str, name: &str) -> Option<Publisher> {
        self.require(setting, [Need::Events(name.to_owned())])?;
        let id = self.accept(setting, self.store().workflow_named(name))?;
        let (workflow, identity) = (self.accept(setting, self.store().workflow(id))?, id.identity());
        let checked = self.around.callees.apart(format!("events/{identity}")).map(|callees| {
            let base = workflow.input_folder().unwrap_or_else(|| self.access().base.clone());
            let around = Surroundings {
                access: &Access { base, ..self.access().clone() },
                sources: &Sources::default(),
                callees: &callees,
                restored: &HashMap::new(),
                labels: &Default::default(),
                identity: &identity,
                ..*self.around
            };
            check(&workflow, &around)
        });
        Some(Publisher { id, workflow, checked })
    }
}
