//! A node's one way to the world. It applies test mode, the journal and the budget.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use parking_lot::MutexGuard;
use rowmill_llm::Usd;
use rowmill_table::write::Contents;
use rowmill_table::{RowStatus, counted};
use tokio::sync::OwnedMutexGuard;

use super::state::{NodeState, Tally, Work};
use super::{Control, Halt, Mode, Reach, RowResults, Run, RunId, Wait};

use crate::ai::{CascadeReport, Estimate};
use crate::background::blocking;

use super::routing::failed_at;
use crate::files::{Destination, Writer};
use crate::journal::{Key, Verdict};
use crate::kind::Moment;
use crate::kind::ports::ERROR;

use crate::workflow::NodeId;

#[derive(Clone)]
pub struct Context {
    pub(super) run: Arc<Run>,
    pub(super) node: NodeId,
}

impl Context {
    pub fn node(&self) -> &NodeId {
        &self.node
    }

    pub fn moment(&self) -> Moment<'_> {
        Moment { now: &self.run.course.now, variables: &self.run.checked.variables, store: &self.run.library.store }
    }

    pub fn is_wired(&self, port: &str) -> bool {
        self.run.checked.graph.is_wired(&self.node, port)
    }

    pub fn leaves_by_error_port(&self, status: &RowStatus) -> bool {
        failed_at(status, &self.node) && self.is_wired(ERROR)
    }

    pub fn mode(&self) -> Mode {
        self.run.course.mode
    }

    /// The run that calls are booked under. None in a preview or a quote, which make none.
    pub fn run_id(&self) -> Option<RunId> {
        self.run.id
    }

    /// The run that is being resumed, whose own answers count even where it is fresh.
    pub fn resumes(&self) -> Option<RunId> {
        self.run.course.resumes
    }

    pub fn waited(&self) -> Option<Wait> {
        self.run.course.waited
    }

    pub fn control(&self) -> &Control {
        &self.run.control
    }

    pub fn reach(&self) -> Reach {
        self.run.course.reach(&self.node, &self.run.checked)
    }

    /// Whether answers from before this run are to be passed over.
    pub fn is_fresh(&self) -> bool {
        self.run.course.is_fresh(&self.node)
    }

    /// False where effects only say what they would do.
    pub fn has_effects(&self) -> bool {
        self.run.id.is_some() && self.run.course.has_effects()
    }

    /// Whether this is a test of one node on some rows.
    pub fn has_focus(&self) -> bool {
        self.run.course.focus.is_some()
    }

    pub fn keeps_to_focus(&self) -> bool {
        self.run.course.keeps_to_focus
    }

    /// Whether this is the node that is being tested.
    pub fn is_tested(&self) -> bool {
        self.mode() == Mode::Test && self.run.course.focus.as_ref().is_some_and(|focus| focus.node == self.node)
    }

    /// Whether the node is given all of its input, and not a sample or its pinned rows.
    pub fn has_whole_input(&self) -> bool {
        self.run.course.sample.is_none() && self.run.course.pinned_at().is_none()
    }

    /// The board of pinned rows holds only what each node makes of its own.
    pub(super) fn is_on_show(&self) -> bool {
        self.run.course.pinned_at().is_none_or(|node| *node == self.node)
    }

    pub fn conclude(&self, key: Key, verdict: Verdict) {
        self.run.library.journal.conclude(key, verdict);
    }

    /// Commits all of `verdicts`, or after a crash none.
    pub async fn conclude_together(&self, verdicts: Vec<(Key, Verdict)>) -> Result<(), Halt> {
        self.run.library.journal.conclude_together(verdicts);
        Ok(self.run.library.journal.flush().await?)
    }

    /// Names the work that follows, which leads up to the node's own. These results stay on show meanwhile, so that
    /// answers which are only being tried never pass for the node's.
    pub fn begin_stage(&self, stage: Option<(&'static str, Arc<RowResults>)>) {
        self.state().stage = stage;
    }

    pub fn is_in_stage(&self) -> bool {
        self.state().stage.is_some()
    }

    pub fn report_cascade(&self, report: CascadeReport) {
        self.note(report.summary.clone());
        self.state().record.cascade = Some(report);
    }

    /// Adds a line to the node's part of the report.
    pub fn note(&self, note: String) {
        self.state().record.notes.push(note);
    }

    /// As `note`, for a line that any row may add. Only the first few are kept.
    pub fn note_if_room(&self, note: String) {
        const ROOM: usize = 10;
        let notes = &mut self.state().record.notes;
        notes.extend((notes.len() < ROOM).then_some(note));
    }

    /// Records what the node has to buy, and what it is spared.
    pub fn tally(&self, estimate: Estimate, reused: usize, saved: Usd) {
        let mut state = self.state();
        state.estimate = Some(state.estimate.into_iter().chain([estimate]).sum());
        state.record.reused += reused;
        state.record.saved_usd += saved;
    }

    /// Waits until no other node is asking `question`, so that the second finds the first's answers.
    pub async fn take_turn(&self, question: [u8; 32]) -> Result<OwnedMutexGuard<()>, Halt> {
        let turn = self.run.turns.lock().entry(question).or_default().clone();
        self.control().unless_halted(turn.lock_owned()).await
    }

    pub async fn sleep(&self, duration: Duration) -> Result<(), Halt> {
        self.control().unless_halted(tokio::time::sleep(duration)).await
    }

    /// Does `jobs` in batches, up to `at_once` batches at a time, with `results` on show as they fill.
    /// Once any halts, no other starts, and those under way finish.
    pub async fn work_through<'a, J, F>(
        &self,
        results: &Arc<RowResults>,
        jobs: &'a [J],
        batch: usize,
        at_once: usize,
        work: impl Fn(&'a [J]) -> F,
    ) -> Result<(), Halt>
    where
        F: Future<Output = Result<Tally, Halt>>,
    {
        let total = jobs.len();
        let results = self.state().stage.as_ref().map_or(results, |(_, shown)| shown).clone();
        if self.is_on_show() {
            self.run.board.show_live(&self.node, results.clone());
        }
        self.state().work =
            Some(Work { results: results.clone(), began: Instant::now(), tally: Tally::default(), total });
        let (mut batches, mut under_way) = (jobs.chunks(batch), FuturesUnordered::new());
        let (mut tally, mut unfinished) = (Tally::default(), Halt::Stopped);
        loop {
            let room =
                if self.control().is_halted() || unfinished != Halt::Stopped { 0 } else { at_once - under_way.len() };
            under_way.extend(batches.by_ref().take(room).map(&work));
            match under_way.next().await {
                None => break,
                Some(Err(wait @ Halt::Waiting(_))) => unfinished = wait,
                Some(Err(halt)) => self.halt(halt),
                Some(Ok(more)) => {
                    tally = [tally, more].into_iter().sum();
                    self.state().work.iter_mut().for_each(|work| work.tally = tally);
                }
            }
        }
        self.run.library.journal.flush().await?;
        if tally.done == total { Ok(()) } else { Err(unfinished) }
    }

    /// Shows how many bytes of how many the node has fetched, or that it is fetching none.
    pub fn show_download(&self, bytes: Option<(u64, u64)>) {
        self.state().download = bytes;
    }

    pub async fn write_table(&self, destination: &Destination, contents: Contents) -> Result<(), Halt> {
        let Some(run) = self.run.id.filter(|_| self.has_effects()) else {
            self.note(format!("Would write {} to {}.", counted(contents.rows(), "row"), destination.path().display()));
            return Ok(());
        };
        let is_interim = self.run.has_rows_to_come(&self.node);
        let writer = Writer { identity: self.run.course.identity.clone(), run, is_interim };
        let (destination, store) = (destination.written_by(writer), self.run.library.store.clone());
        let (path, note) = blocking(move || destination.write_in(run, &contents, &store)).await?;
        self.note(note);
        self.state().record.written = Some(path);
        Ok(())
    }

    /// Notes why this node cannot go on. Except in a preview or for a wait, that halts the whole run.
    pub(super) fn halt(&self, halt: Halt) {
        let named = |message: &String| {
            self.state().record.error.get_or_insert_with(|| message.clone());
            format!("{}: {message}", self.node)
        };
        let cause = match &halt {
            Halt::Stopped => return,
            Halt::Waiting(message) => {
                self.state().record.wait.get_or_insert_with(|| message.clone());
                return self.run.caller.iter().for_each(|caller| caller.halt(halt.clone()));
            }
            Halt::Paused(message) => Halt::Paused(named(message)),
            Halt::Failed(message) => Halt::Failed(named(message)),
        };
        match &self.run.caller {
            Some(caller) => caller.halt(cause),
            None if self.mode() == Mode::Preview => {}
            None => self.control().halt(cause),
        }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, NodeState> {
        self.run.nodes[&self.node].lock()
    }
}
