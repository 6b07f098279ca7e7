//! One look at the clock, the folders and the library, for what is to be done.

use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};

use super::folders::Lookout;
use crate::Result;
use crate::run::RunId;
use crate::store::{Store, Trigger, WorkflowId};
use crate::trigger::Cue;

/// How often a provider is asked about a batch, and a run that could not be picked up is tried again.
const BETWEEN_ENQUIRIES: SignedDuration = SignedDuration::from_secs(30);

/// What one workflow may have to do, in the order that it is tried.
#[derive(Default)]
pub struct Chores {
    pub interrupted: Option<RunId>,
    /// Waiting runs that may be due.
    pub waiting: Vec<RunId>,
    pub has_firing: bool,
}

#[derive(Default)]
pub struct Agenda {
    lookouts: HashMap<WorkflowId, Lookout>,
    /// When each waiting run was last found not to be due, or could not be picked up.
    enquiries: HashMap<RunId, Enquiry>,
}

#[derive(Clone, Copy)]
pub struct Enquiry {
    pub at: Timestamp,
    pub is_stuck: bool,
}

impl Agenda {
    /// Queues the times and files that have come. Returns the triggers that are on, and each workflow's chores.
    pub fn draw_up(&mut self, store: &Store, now: Timestamp) -> Result<(Vec<Trigger>, BTreeMap<WorkflowId, Chores>)> {
        store.recover_runs()?;
        let (triggers, mut chores) = (store.triggers_on()?, BTreeMap::<WorkflowId, Chores>::new());
        self.lookouts.retain(|id, _| triggers.iter().any(|trigger| trigger.workflow == *id));
        for trigger in &triggers {
            self.listen(trigger, store, now)?;
            if store.has_firing(trigger.workflow)? {
                chores.entry(trigger.workflow).or_default().has_firing = true;
            }
        }
        for (run, workflow) in store.interrupted_runs()? {
            chores.entry(workflow).or_default().interrupted.get_or_insert(run);
        }
        let waiting: BTreeMap<_, _> =
            store.waiting_runs()?.into_iter().filter_map(|head| Some((head.id, head.workflow?))).collect();
        self.enquiries.retain(|run, _| waiting.contains_key(run));
        for (run, workflow) in waiting {
            let is_recent =
                |last: &&Enquiry| (SignedDuration::ZERO..BETWEEN_ENQUIRIES).contains(&now.duration_since(last.at));
            let is_worth_asking = match self.enquiries.get(&run).filter(is_recent) {
                Some(last) => !last.is_stuck && store.has_news(run, now)?,
                None => true,
            };
            if is_worth_asking {
                chores.entry(workflow).or_default().waiting.push(run);
            }
        }
        let busy = store.workflows_running()?;
        chores.retain(|workflow, _| !busy.contains(workflow));
        Ok((triggers, chores))
    }

    /// Returns the one before it.
    pub fn note_enquiry(&mut self, run: RunId, enquiry: Enquiry) -> Option<Enquiry> {
        self.enquiries.insert(run, enquiry)
    }

    fn listen(&mut self, trigger: &Trigger, store: &Store, now: Timestamp) -> Result<()> {
        match &trigger.cue {
            Cue::Schedule(timetable) => {
                let due = timetable.calendar().ok().and_then(|calendar| calendar.latest(now));
                due.filter(|due| *due > trigger.fired_until)
                    .map_or(Ok(()), |due| store.fire_time(trigger.workflow, due))
            }
            Cue::File(watch) => self.lookouts.entry(trigger.workflow).or_default().look(trigger, watch, store, now),
            // These queue themselves as they happen.
            Cue::Post { .. } | Cue::Event(_) => Ok(()),
        }
    }
}
