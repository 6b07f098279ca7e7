//! A node's way to the web. It applies test mode and the journal to each request.

use std::time::Duration;

use jiff::Timestamp;
use rowmill_table::RowId;

use super::{Context, Halt, Mode, RowResults, RunId, Tally};
use crate::background::blocking;
use crate::journal::{Effect, Key, Place, Standing};
use crate::web::{Client, Fault, Request, Response};

/// How often a site that says that it is busy is asked again.
const BUSY_RETRIES: u32 = 3;
const MAX_WAIT: Duration = Duration::from_secs(300);

/// What a request is made for.
#[derive(Clone, Copy)]
pub struct Errand {
    pub row: RowId,
    /// Which of the row's requests it is, from 0.
    pub step: u32,
    /// A row that is not due is not run, though a test of other rows shows what is known about it.
    pub is_due: bool,
    pub reuse: Reuse,
}

/// When a call that was made before, in any run, stands for this one.
#[derive(Clone, Copy)]
pub enum Reuse {
    Never,
    For(Duration),
    Once(Key),
}

/// Why a row has no response.
#[derive(Debug, Clone)]
pub enum Unanswered {
    Failed(String),
    /// The call may have had its effect, so nothing may treat it as one that can be tried again.
    Unknown(String),
    /// A pass that sends nothing cannot tell.
    Pending,
    NotRun,
    Halted(Halt),
}

impl From<String> for Unanswered {
    fn from(reason: String) -> Unanswered {
        Unanswered::Failed(reason)
    }
}

impl From<Halt> for Unanswered {
    fn from(halt: Halt) -> Unanswered {
        Unanswered::Halted(halt)
    }
}

impl Unanswered {
    /// Gives `row` the status that follows.
    pub fn mark(self, results: &RowResults, row: usize) -> Result<Tally, Halt> {
        match self {
            Unanswered::Halted(halt) => return Err(halt),
            Unanswered::Failed(reason) | Unanswered::Unknown(reason) => {
                results.fail([row], &reason);
                return Ok(Tally { done: 1, failed: 1 });
            }
            Unanswered::Pending => results.expect(row),
            Unanswered::NotRun => {}
        }
        Ok(Tally { done: 1, failed: 0 })
    }

    fn unknown(run: RunId, reason: &str) -> Unanswered {
        Unanswered::Unknown(format!(
            "Outcome unknown. {reason} Look at the site, and if the call did not take effect, resume run {run} and \
             choose to send it again (--resend)."
        ))
    }
}

impl Effect {
    fn replay(self) -> Result<Response, Unanswered> {
        match (self.standing, self.outcome) {
            (Standing::Unknown, Ok(response)) => Err(Unanswered::unknown(self.run, &response.complaint())),
            (Standing::Unknown, Err(reason)) => Err(Unanswered::unknown(self.run, &reason)),
            (_, outcome) => Ok(outcome?),
        }
    }
}

impl Context {
    /// The response to `request`, from the journal where that may answer, and else from the site.
    pub async fn fetch(&self, client: &Client, request: &Request, errand: Errand) -> Result<Response, Unanswered> {
        if !errand.is_due && !self.has_focus() {
            return Err(Unanswered::NotRun);
        }
        client.admit(request).map_err(|reason| if errand.is_due { reason.into() } else { Unanswered::NotRun })?;
        let (place, content) = (Place { node: self.path(), row: errand.row, step: errand.step }, request.content());
        let once = if let Reuse::Once(key) = errand.reuse { Some(key) } else { None };
        let sends = self.run_id().filter(|_| errand.is_due);
        // Rows that may share one call go in turn, so that the second finds what the first got.
        let _turn = match errand.reuse {
            Reuse::For(_) | Reuse::Once(_) if sends.is_some() => {
                Some(self.take_turn(blake3::hash(&once.unwrap_or(content).0).into()).await?)
            }
            _ => None,
        };
        let (cx, at, changes) = (self.clone(), place.clone(), request.method.changes_the_world());
        if let Some(effect) = blocking(move || cx.recall(&at, content, changes, errand)).await.map_err(Halt::from)? {
            return effect.replay();
        }
        let Some(run) = sends else { return Err(if errand.is_due { Unanswered::Pending } else { Unanswered::NotRun }) };
        if changes && !self.run.course.has_effects() {
            self.note_if_room(format!("Would send {}", request.describe()));
            return Err(Unanswered::NotRun);
        }
        let mut retries = 0;
        loop {
            let effect = self.send(client, request, run, &place, once).await?;
            let busy = effect.outcome.as_ref().ok().filter(|response| response.is_busy() && retries < BUSY_RETRIES);
            let wait = busy
                .map(|response| Duration::from_secs(response.header("retry-after").parse().unwrap_or(1 << retries)));
            match wait.filter(|wait| *wait <= MAX_WAIT) {
                Some(wait) => client.hold_back(wait),
                None => return effect.replay(),
            }
            retries += 1;
        }
    }

    /// The effect that stands for this call, if one does.
    fn recall(&self, place: &Place, content: Key, changes: bool, errand: Errand) -> crate::Result<Option<Effect>> {
        let store = &self.run.library.store;
        let own = self.resumes().map(|run| store.effect_at(run, place)).transpose()?.flatten();
        match own.filter(|effect| effect.standing != Standing::Void) {
            Some(effect) if effect.content == content => return Ok(Some(effect)),
            Some(effect) if changes => {
                let reason =
                    "This run has made this call already, with other content. To send it anew, start a new run.";
                return Ok(Some(Effect { standing: Standing::Void, outcome: Err(reason.to_owned()), ..effect }));
            }
            _ => {}
        }
        let only_shows = self.mode() == Mode::Preview || !errand.is_due;
        let reused = match errand.reuse {
            Reuse::Once(key) => store.effect_once(key)?,
            Reuse::For(_) if only_shows => store.effect_done_since(content, Timestamp::UNIX_EPOCH)?,
            Reuse::For(_) if self.is_fresh() => store.effect_done_since(content, self.run.course.now.timestamp())?,
            Reuse::For(age) => store.effect_done_since(content, Timestamp::now() - age)?,
            Reuse::Never => None,
        };
        match reused {
            None if only_shows => store.effect_last_seen(place, content),
            reused => Ok(reused),
        }
    }

    async fn send(
        &self,
        client: &Client,
        request: &Request,
        run: RunId,
        place: &Place,
        once: Option<Key>,
    ) -> Result<Effect, Halt> {
        let (journal, content, changes) =
            (&self.run.library.journal, request.content(), request.method.changes_the_world());
        let record = |standing, outcome| {
            let effect = Effect { run, content, standing, outcome };
            journal.record(place.clone(), once, effect.clone());
            effect
        };
        let sender = self.control().unless_halted(client.open()).await?.map_err(Halt::Paused)?;
        self.control().unless_halted(client.take_turn()).await?;
        if changes {
            record(Standing::Unknown, Err("The run ended while the call was under way.".to_owned()));
            if let Err(halt) = journal.flush().await.map_err(Halt::from).and_then(|()| self.control().check()) {
                record(Standing::Void, Err("The run ended before the call was sent.".to_owned()));
                return Err(halt);
            }
        }
        let outcome = self.control().unless_abandoned(sender.send(request)).await?;
        let standing = match &outcome {
            Ok(response) if response.is_success() => Standing::Done,
            Ok(response) if changes && !response.is_refusal() => Standing::Unknown,
            Err(Fault { may_have_arrived: true, .. }) if changes => Standing::Unknown,
            _ => Standing::Void,
        };
        let effect = record(standing, outcome.map_err(|fault| fault.reason));
        journal.flush().await?;
        Ok(effect)
    }
}
