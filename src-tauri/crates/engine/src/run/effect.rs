//! What every call to the outside shares: it is recorded before it may change anything, and never repeated.

use std::time::Duration;

use jiff::Timestamp;
use rowmill_table::RowId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Context, Halt, Mode, RowResults, RunId, Tally};
use crate::background::blocking;
use crate::journal::{Effect, Key, Place, Standing};

/// What a call is made for.
#[derive(Clone, Copy)]
pub struct Errand {
    pub row: RowId,
    /// Which of the row's calls it is, from 0.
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

    pub(super) fn unknown(run: RunId, reason: &str) -> Unanswered {
        Unanswered::Unknown(format!(
            "Outcome unknown. {reason} See whether the call took effect, and if it did not, resume run {run} and \
             choose to send it again (--resend)."
        ))
    }
}

/// What a kind of call gives back, which the journal keeps.
pub trait Outcome: Serialize + DeserializeOwned {
    /// Why a call that came to this may or may not have had its effect.
    fn doubt(&self) -> String;
}

/// One call, as the journal tells it from others.
#[derive(Clone)]
pub struct Deed {
    place: Place,
    content: Key,
    errand: Errand,
    /// Whether it may change something.
    changes: bool,
}

impl Deed {
    pub fn once(&self) -> Option<Key> {
        if let Reuse::Once(key) = self.errand.reuse { Some(key) } else { None }
    }
}

impl Effect {
    pub fn replay<T: Outcome>(self) -> Result<T, Unanswered> {
        let read = |json| serde_json::from_value::<T>(json).map_err(|error| format!("Its record is damaged: {error}."));
        match (self.standing, self.outcome.and_then(read)) {
            (Standing::Unknown, Ok(outcome)) => Err(Unanswered::unknown(self.run, &outcome.doubt())),
            (Standing::Unknown, Err(reason)) => Err(Unanswered::unknown(self.run, &reason)),
            (_, outcome) => Ok(outcome?),
        }
    }
}

impl Context {
    /// Fails for a row of which not even the journal's knowledge is wanted.
    pub fn deed(&self, errand: Errand, content: Key, changes: bool) -> Result<Deed, Unanswered> {
        if !errand.is_due && !self.has_focus() {
            return Err(Unanswered::NotRun);
        }
        Ok(Deed { place: Place { node: self.path(), row: errand.row, step: errand.step }, content, errand, changes })
    }

    /// The run that would make the call. A preview and a quote have none.
    pub fn doer(&self, deed: &Deed) -> Result<RunId, Unanswered> {
        if deed.errand.is_due { self.run_id().ok_or(Unanswered::Pending) } else { Err(Unanswered::NotRun) }
    }

    /// The effect that stands for this call, if one does.
    pub async fn recall(&self, deed: &Deed) -> Result<Option<Effect>, Halt> {
        let (cx, deed) = (self.clone(), deed.clone());
        Ok(blocking(move || cx.look_up(deed)).await?)
    }

    fn look_up(&self, Deed { place, content, errand, changes }: Deed) -> crate::Result<Option<Effect>> {
        let store = &self.run.library.store;
        let own = self.resumes().map(|run| store.effect_at(run, &place)).transpose()?.flatten();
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
            None if only_shows => store.effect_last_seen(&place, content),
            reused => Ok(reused),
        }
    }

    /// Makes `call`, and records what it came to. One that may change something is on the disk before it starts.
    pub async fn perform<T: Outcome>(
        &self,
        run: RunId,
        deed: &Deed,
        call: impl Future<Output = (Standing, Result<T, String>)>,
    ) -> Result<Effect, Halt> {
        let journal = &self.run.library.journal;
        let record = |standing, outcome| {
            let effect = Effect { run, content: deed.content, standing, outcome };
            journal.record(deed.place.clone(), deed.once(), effect.clone());
            effect
        };
        if deed.changes {
            record(Standing::Unknown, Err("The run ended while the call was under way.".to_owned()));
            if let Err(halt) = journal.flush().await.map_err(Halt::from).and_then(|()| self.control().check()) {
                record(Standing::Void, Err("The run ended before the call was sent.".to_owned()));
                return Err(halt);
            }
        }
        let (standing, outcome) = self.control().unless_abandoned(call).await?;
        let effect = record(standing, outcome.map(|outcome| serde_json::json!(outcome)));
        journal.flush().await?;
        Ok(effect)
    }
}
