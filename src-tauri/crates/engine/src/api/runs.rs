//! Starting, watching, stopping and resuming runs, and their history.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use rowmill_llm::Usd;
use rowmill_table::Table;

use super::job::Prepared;
use super::session::RunSlot;
use super::{Engine, Job};
use crate::background::blocking;
use crate::check::Restored;
use crate::files::Sources;
use crate::run::{Control, Course, Ending, Mode, NodeRecord, Progress, Quote, Run, RunId, RunReport};
use crate::store::{Occasion, RunHead, RunLock, Spending, WorkflowId};
use crate::workflow::{Graph, MAIN, NodeId, Workflow};
use crate::{Error, Result};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A run that is recorded and ready. Its work is done by [`RunHandle::finish`].
pub struct RunHandle {
    pub(super) engine: Engine,
    run: Arc<Run>,
    pub(super) head: RunHead,
    lock: RunLock,
    _slot: RunSlot,
}

impl RunHandle {
    pub fn id(&self) -> RunId {
        self.head.id
    }

    /// A function that stops the run: called once it lets the calls in flight finish, and called
    /// again it drops them.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        let control = self.run.control.clone();
        move || control.stop()
    }

    pub(crate) fn control(&self) -> Control {
        self.run.control.clone()
    }

    /// A function that gives the rows of the workflow's last node, where the run writes no file.
    pub fn unsaved_result(&self) -> impl Fn() -> Option<Table> + use<> {
        let run = self.run.clone();
        let saves = run.course.has_effects() && run.checked.nodes.values().any(|node| !node.writes.is_empty());
        move || run.board.table(run.checked.nodes.keys().last()?, MAIN).filter(|_| !saves)
    }

    /// Runs to the end, reporting to `watch` about ten times a second.
    pub async fn finish(self, mut watch: impl FnMut(Progress)) -> Result<RunReport> {
        let RunHandle { engine, run, mut head, lock, _slot } = self;
        tracing::info!(run = %head.id, test = head.test, "a run began");
        let began = Instant::now();
        let mut work = pin!(run.execute());
        while tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await.is_err() {
            let run = run.clone();
            blocking(move || run.progress()).await.map(&mut watch).ok();
        }
        (head.status, head.message) = run.outcome();
        head.elapsed_ms += began.elapsed().as_millis() as u64;
        tracing::info!(run = %head.id, status = ?head.status, ms = head.elapsed_ms, "a run ended");

        let run = run.clone();
        blocking(move || {
            let store = engine.store();
            // On a full disk the run stays marked as running, and is found and paused later.
            if store.end_run(&head, lock).is_err() {
                tracing::error!(run = %head.id, "the end of a run could not be recorded");
            }
            let mut records = store.node_records(head.id)?;
            records.extend(run.records().into_iter().filter(|(id, _)| !run.checked.nodes[id].is_restored));
            let report = RunReport::new(store, head, records);
            engine.tidy();
            report
        })
        .await
    }
}

impl Engine {
    /// Fails, having spent nothing, on anything that can be found wrong before the first call.
    pub async fn start(&self, job: Job) -> Result<RunHandle> {
        let (session, workflow) = (self.session_of(&job), job.workflow_id());
        let claim = session.begin_run()?;
        self.launch(self.prepare(job, session).await?, workflow, claim).await
    }

    pub(super) async fn launch(
        &self,
        prepared: Prepared,
        workflow: Option<WorkflowId>,
        (control, slot): (Control, RunSlot),
    ) -> Result<RunHandle> {
        prepared.require_ready().await?;
        let Prepared { course, frozen, .. } = &prepared;
        self.require_no_keys(&frozen.workflow).await?;
        // A question that is only booked under the workflow is no test of it.
        if let Some(id) = workflow.filter(|id| frozen.identity == id.identity()) {
            self.store().keep_version(id, if course.mode == Mode::Test { Occasion::Tested } else { Occasion::Run })?;
        }
        let (head, lock) = self.store().begin_run(workflow, course.mode == Mode::Test, course.limits.cap, frozen)?;
        Ok(self.handle(prepared, head, lock, control, slot))
    }

    /// Continues a run on its frozen workflow and input: what it left unfinished, and the rows that
    /// failed. `cap` replaces the run's own, and `Some(None)` lifts it. Either frees it from one that it shares.
    pub async fn resume(&self, id: RunId, cap: Option<Option<Usd>>) -> Result<RunHandle> {
        let mut head = self.store().run(id)?;
        head.cap = cap.unwrap_or(head.cap);
        if head.test {
            return Err(Error::Refused(format!("Run {id} was a test. Test again: its answers will be reused.")));
        }
        let (control, slot) = head.workflow.map(|id| self.session(id)).unwrap_or_default().begin_run()?;
        let lock = self.store().lock_run(id)?;
        let mut prepared = self.prepare_rest(&head).await?;
        prepared.course.limits.shared = self.store().shared_cap(id)?.filter(|_| cap.is_none());
        prepared.require_ready().await?;
        self.store().settle_requests(id, Timestamp::now())?;
        self.store().reopen_run(&head, &lock)?;
        Ok(self.handle(prepared, head, lock, control, slot))
    }

    /// What resuming a run would cost.
    pub async fn quote_rest(&self, id: RunId) -> Result<Quote> {
        let Prepared { checked, course, .. } = self.prepare_rest(&self.store().run(id)?).await?;
        checked.require_sound(course.goal())?;
        self.dry_run(course, checked, Control::default()).await
    }

    async fn prepare_rest(&self, head: &RunHead) -> Result<Prepared> {
        let (engine, &RunHead { id, cap, .. }, now) = (self.clone(), head, head.local_start());
        blocking(move || {
            let mut frozen = engine.store().frozen(id)?;
            let waited = engine.store().wait_of(id)?;
            let restored = engine.final_outputs(id, &frozen.workflow, waited.is_some())?;
            let checked = engine.check_frozen(&mut frozen, &Sources::default(), &restored);
            Ok(Prepared {
                course: Course { resumes: Some(id), waited, ..engine.course(&frozen, cap, now)? },
                frozen,
                checked,
            })
        })
        .await
    }

    /// The saved outputs of each node that, like every node before it, has nothing left to do. After a wait, that
    /// includes one that failed rows, or each look at a batch would pay for them again.
    fn final_outputs(&self, run: RunId, workflow: &Workflow, has_waited: bool) -> Result<HashMap<NodeId, Restored>> {
        let (graph, records) = (Graph::new(workflow, &mut Vec::new()), self.store().node_records(run)?);
        let mut outputs = HashMap::new();
        let is_over = |record: &NodeRecord| {
            record.is_final || has_waited && record.ending == Ending::Finished && record.in_inbox == 0
        };
        for id in graph.order().filter(|id| records.get(*id).is_some_and(is_over)) {
            if graph.wires_into(id).iter().all(|wire| outputs.contains_key(&wire.from.node)) {
                outputs.insert(
                    id.clone(),
                    Restored { outputs: self.store().saved_outputs(run, id)?, fingerprint: records[id].fingerprint },
                );
            }
        }
        for (id, record) in self.store().inner_records(run)?.into_iter().filter(|(_, record)| record.is_final) {
            outputs.insert(
                id.clone(),
                Restored { outputs: self.store().saved_outputs(run, &id)?, fingerprint: record.fingerprint },
            );
        }
        Ok(outputs)
    }

    pub(super) fn handle(
        &self,
        prepared: Prepared,
        head: RunHead,
        lock: RunLock,
        control: Control,
        slot: RunSlot,
    ) -> RunHandle {
        let Prepared { checked, mut course, .. } = prepared;
        course.now = head.local_start();
        course.memo.take_if(|_| course.mode == Mode::Real);
        // A sample's tables are opened from its run, and leave the whole ones on show.
        let board = match course.sample {
            Some(_) => Arc::default(),
            None => slot.0.board_of(course.pinned_at().is_some()).clone(),
        };
        let run = Arc::new(Run::new(Some(head.id), course, checked, control, board, self.library.clone()));
        RunHandle { engine: self.clone(), run, head, lock, _slot: slot }
    }

    /// Stops the workflow's run or test, in whichever process it is. Calls in flight finish, unless this is called again.
    pub fn stop(&self, id: WorkflowId) {
        if let Some(control) = self.session(id).running() {
            control.stop();
        } else if self.store().ask_to_stop(id).is_err() {
            tracing::warn!("a run in another process could not be asked to stop");
        }
    }

    /// The latest real runs, of one workflow or of any, the newest first.
    pub fn runs(&self, workflow: Option<WorkflowId>, limit: usize) -> Result<Vec<RunReport>> {
        self.store().runs(workflow, limit)?.into_iter().map(|head| RunReport::load(self.store(), head)).collect()
    }

    pub fn run_report(&self, id: RunId) -> Result<RunReport> {
        RunReport::load(self.store(), self.store().run(id)?)
    }

    /// The workflow as it was when the run began.
    pub fn run_workflow(&self, id: RunId) -> Result<Workflow> {
        Ok(self.store().frozen(id)?.workflow)
    }

    /// What each row of a run cost.
    pub fn receipt(&self, id: RunId) -> Result<Table> {
        self.store().receipt(self.store().run(id)?.id)
    }

    /// What was spent in the last `days` days, on one workflow or on all.
    pub fn spending(&self, workflow: Option<WorkflowId>, days: u16) -> Result<Spending> {
        self.store().spending(workflow, days)
    }

    pub fn spending_table(&self, workflow: Option<WorkflowId>, days: u16) -> Result<Table> {
        self.store().spending_table(workflow, days)
    }
}
