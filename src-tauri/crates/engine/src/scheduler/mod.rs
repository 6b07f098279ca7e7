//! Starts the runs that triggers ask for, and picks up those that have waited long enough.
//!
//! Any number of processes may have a scheduler on one library. The one that holds the lock does the work, and another
//! takes over when it ends. All that they must agree on is in the library, so there is nothing to hand over.

mod agenda;
mod folders;
pub(crate) mod token;
mod turn;
mod upkeep;
mod webhook;

use std::collections::{HashMap, HashSet};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::{self, JoinSet};
use tokio_util::sync::CancellationToken;

pub(crate) use webhook::address;

use self::agenda::{Agenda, Enquiry};
use self::turn::{Outcome, Turn};
use self::upkeep::Upkeep;
use self::webhook::Webhooks;
use crate::background::blocking;
use crate::run::{RunId, RunReport, RunStatus};
use crate::store::{RunLock, WorkflowId};
use crate::{Engine, Result};

const LOCK: &str = "scheduler";
/// A timer would not count the time that the computer sleeps, so the clock itself is read this often.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub enum News {
    /// This scheduler does the work from now on.
    TookOver,
    Ended(Box<RunReport>),
    /// A waiting run is due, and cannot be picked up.
    Stuck {
        run: RunId,
        reason: String,
    },
    SwitchedOff {
        name: String,
        reason: String,
    },
}

pub struct Scheduler {
    engine: Engine,
    agenda: Arc<Mutex<Agenda>>,
    webhooks: Webhooks,
    upkeep: Upkeep,
    posts: Arc<Notify>,
    turns: JoinSet<Outcome>,
    /// Whose each turn is, and when it began.
    busy: HashMap<task::Id, (WorkflowId, Timestamp)>,
    /// The workflows whose latest trouble the user has had a notice of.
    ailing: HashSet<WorkflowId>,
    closing: CancellationToken,
    lock: Option<RunLock>,
}

impl Engine {
    /// Whether any process has a scheduler at work on this library.
    pub fn has_scheduler(&self) -> Result<bool> {
        Ok(self.store().try_lock(LOCK)?.is_none())
    }
}

impl Scheduler {
    pub fn new(engine: &Engine) -> Scheduler {
        let posts = Arc::new(Notify::new());
        Scheduler {
            engine: engine.clone(),
            agenda: Arc::default(),
            webhooks: Webhooks::new(engine.clone(), posts.clone()),
            upkeep: Upkeep::default(),
            posts,
            turns: JoinSet::new(),
            busy: HashMap::new(),
            ailing: HashSet::new(),
            closing: CancellationToken::new(),
            lock: None,
        }
    }

    /// Works by the real clock until `stop`. Then it lets the calls in flight finish, and leaves their runs for the next
    /// scheduler to go on with.
    pub async fn serve(mut self, stop: impl Future<Output = ()>, mut tell: impl FnMut(News)) {
        let (mut stop, posts, mut is_failing) = (pin!(stop), self.posts.clone(), false);
        loop {
            let (had_lock, outcome) = (self.lock.is_some(), self.look(Timestamp::now()).await);
            if !std::mem::replace(&mut is_failing, outcome.is_err()) && is_failing {
                tracing::error!("the scheduler cannot use the library");
            }
            if self.lock.is_some() && !had_lock {
                tell(News::TookOver);
            }
            tokio::select! {
                () = &mut stop => break,
                Some(news) = self.hear() => news.into_iter().for_each(&mut tell),
                () = posts.notified() => {}
                () = tokio::time::sleep(BETWEEN_LOOKS) => {}
            }
        }
        self.webhooks.serve(&[]).await.ok();
        self.closing.cancel();
        while let Some(news) = self.hear().await {
            news.into_iter().for_each(&mut tell);
        }
    }

    /// Begins all that is to be done at `now`, unless another scheduler has the library.
    pub async fn look(&mut self, now: Timestamp) -> Result<()> {
        if self.lock.is_none() {
            self.lock = self.engine.store().try_lock(LOCK)?;
            if self.lock.is_none() {
                return Ok(());
            }
        }
        self.upkeep.look(&self.engine, now);
        let (engine, agenda) = (self.engine.clone(), self.agenda.clone());
        let (triggers, chores) = blocking(move || agenda.lock().draw_up(engine.store(), now)).await?;
        for (workflow, chores) in chores {
            if !self.busy.values().any(|(other, _)| *other == workflow) && !self.engine.is_running_here(workflow) {
                let turn = Turn { engine: self.engine.clone(), workflow, now, closing: self.closing.clone() };
                self.busy.insert(self.turns.spawn(turn.take(chores)).id(), (workflow, now));
            }
        }
        self.webhooks.serve(&triggers).await
    }

    /// Waits until something that was begun has come to anything. None once nothing is under way.
    pub async fn hear(&mut self) -> Option<Vec<News>> {
        loop {
            let ended = self.turns.join_next_with_id().await?;
            let (task, Outcome { enquiries, mut news }) =
                ended.unwrap_or_else(|error| (error.id(), Outcome::default()));
            let (workflow, at) = self.busy.remove(&task)?;
            for (run, fault) in enquiries {
                let before = self.agenda.lock().note_enquiry(run, Enquiry { at, is_stuck: fault.is_some() });
                let is_new = !before.is_some_and(|before| before.is_stuck);
                news.extend(fault.filter(|_| is_new).map(|reason| News::Stuck { run, reason }));
            }
            if !news.is_empty() {
                news.iter().for_each(|news| self.give_notice(workflow, news));
                return Some(news);
            }
        }
    }

    /// Nobody may be looking at a window, so trouble goes to the desktop: once, however many runs meet it.
    fn give_notice(&mut self, workflow: WorkflowId, news: &News) {
        let (title, body) = match news {
            News::SwitchedOff { name, reason } => (format!("“{name}” is switched off"), reason.clone()),
            News::Stuck { run, reason } => (format!("Run {run} cannot go on"), reason.clone()),
            News::Ended(report) if !matches!(report.status, RunStatus::Failed | RunStatus::Paused) => {
                self.ailing.remove(&workflow);
                return;
            }
            News::Ended(report) if !self.closing.is_cancelled() && self.ailing.insert(workflow) => {
                (format!("“{}” did not finish", report.name), report.message.clone().unwrap_or_default())
            }
            News::Ended(_) | News::TookOver => return,
        };
        let engine = self.engine.clone();
        // The library and the Runs list say the same, for a computer with no desktop.
        task::spawn_blocking(move || engine.show_notice(&title, &body).ok());
    }
}
