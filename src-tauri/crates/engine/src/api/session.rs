use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::view::Views;
use crate::files::Sources;
use crate::kind::Outputs;
use crate::run::{Board, Control, Halt, Memo, RunId};
use crate::store::Store;
use crate::workflow::NodeId;
use crate::{Error, Result};

/// What is held in memory for a workflow while it is open.
#[derive(Default)]
pub struct Session {
    pub sources: Sources,
    pub board: Arc<Board>,
    /// What each node makes of its pinned rows.
    pub pinned: Arc<Board>,
    pub memo: Arc<Memo>,
    pub views: Views,
    /// The brake on the latest request to the assistant.
    pub assisting: Mutex<Control>,
    activity: Mutex<Activity>,
    has_been_shown: AtomicBool,
    /// The tables of the past run that was last looked at.
    history: Mutex<HashMap<(RunId, NodeId), Outputs>>,
}

#[derive(Default)]
enum Activity {
    #[default]
    Idle,
    Previewing(Control),
    Running(Control),
}

/// The right to run the session's workflow, until this is dropped.
pub struct RunSlot(pub Arc<Session>);

impl Drop for RunSlot {
    fn drop(&mut self) {
        *self.0.activity.lock() = Activity::Idle;
        self.0.history.lock().clear();
    }
}

impl Session {
    pub fn board_of(&self, pinned: bool) -> &Arc<Board> {
        if pinned { &self.pinned } else { &self.board }
    }

    /// Takes over from any earlier preview. None while a run has the board.
    pub fn begin_preview(&self) -> Option<Control> {
        self.has_been_shown.store(true, Ordering::Relaxed);
        self.take_over(Activity::Previewing)
    }

    pub fn has_been_shown(&self) -> bool {
        self.has_been_shown.load(Ordering::Relaxed)
    }

    pub fn begin_run(self: &Arc<Self>) -> Result<(Control, RunSlot)> {
        let control = self
            .take_over(Activity::Running)
            .ok_or_else(|| Error::Refused("This workflow is running already.".to_owned()))?;
        Ok((control, RunSlot(self.clone())))
    }

    fn take_over(&self, next: fn(Control) -> Activity) -> Option<Control> {
        let mut activity = self.activity.lock();
        match &*activity {
            Activity::Running(_) => return None,
            Activity::Previewing(control) => control.halt(Halt::Stopped),
            Activity::Idle => {}
        }
        let control = Control::default();
        *activity = next(control.clone());
        Some(control)
    }

    /// The brake on the run or test that is under way.
    pub fn running(&self) -> Option<Control> {
        match &*self.activity.lock() {
            Activity::Running(control) => Some(control.clone()),
            _ => None,
        }
    }

    pub fn saved_outputs(&self, store: &Store, run: RunId, node: &NodeId) -> Result<Outputs> {
        let mut history = self.history.lock();
        history.retain(|(held, _), _| *held == run);
        if let Some(outputs) = history.get(&(run, node.clone())) {
            return Ok(outputs.clone());
        }
        let outputs = store.saved_outputs(run, node)?;
        history.insert((run, node.clone()), outputs.clone());
        Ok(outputs)
    }
}
