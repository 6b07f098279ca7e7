//! What earlier audits ruled on a node's rows, and which rows still await one.

use ahash::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Result;
use crate::ai::question::Question;
use crate::ai::step::AiStep;
use crate::ai::survey::Job;
use crate::journal::{Key, Reader, Verdict};
use crate::run::{Context, RunId};

/// As the journal keeps it. A refusal is kept too, so that no row is counted in two allowances.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ruled {
    /// With the cheap answer.
    Stands(String),
    /// With the strong model's class, unless it failed.
    Checked {
        agrees: bool,
        class: Option<Value>,
    },
    Refused,
}

pub struct Entry {
    pub row: usize,
    pub key: Key,
    pub is_due: bool,
    /// The run in which the strong model answered it.
    pub bought_in: Option<RunId>,
    pub ruled: Option<Ruled>,
}

impl Entry {
    pub fn is_cheap(&self) -> bool {
        self.bought_in.is_none() && matches!(self.ruled, Some(Ruled::Stands(_)))
    }

    /// What this run has bought does not count, so that a resumed run takes the very path that it was on.
    pub fn was_known(&self, cx: &Context) -> bool {
        self.bought_in.is_some_and(|run| cx.run_id().or(cx.resumes()) != Some(run))
    }

    /// Whether the next audit's target is over this row.
    pub fn is_covered(&self) -> bool {
        self.is_due && self.ruled.is_none()
    }
}

#[derive(Default)]
pub struct Docket {
    /// Sets this cascade's rulings apart from answers, and from any other's. None without a cascade.
    salt: Option<[u8; 32]>,
    /// A test of the node is there to see what its own model says, also where a cheap answer stands.
    is_tested: bool,
    pub(super) entries: Vec<Entry>,
    /// Of other runs. They held for the table as it was then, of which this one may be only a part.
    pub(super) has_earlier_rulings: bool,
    run: Option<RunId>,
}

impl Docket {
    pub fn new(step: &AiStep, question: &Question) -> Docket {
        let identity = step.cascade.as_ref().zip(question.frame.pick.as_ref());
        let identity = identity.map(|(cascade, pick)| json!([cascade.identity(), pick.rule]).to_string());
        Docket { salt: identity.map(|identity| question.hash_with(identity.as_bytes())), ..Docket::default() }
    }

    pub fn for_pass(self, cx: &Context) -> Docket {
        Docket { is_tested: cx.is_tested(), run: cx.run_id(), ..self }
    }

    /// Where the ruling on the request with this key is kept.
    pub fn ruling_key(&self, key: Key) -> Option<Key> {
        blake3::keyed_hash(self.salt.as_ref()?, &key.0).as_bytes().first_chunk().copied().map(Key)
    }

    /// The verdict that answers a row: the strong model's where it has answered, or else a cheap one that stands.
    pub fn verdict(
        &mut self,
        journal: &Reader,
        (row, key, is_due): (usize, Key, bool),
        holds: impl Fn(&Verdict) -> bool,
    ) -> Result<Option<Verdict>> {
        let strong = journal.verdict(key)?;
        let Some(ruling_key) = self.ruling_key(key) else { return Ok(strong) };
        let ruling = journal.verdict(ruling_key)?.filter(|ruling| holds(ruling) && !(is_due && self.is_tested));
        self.has_earlier_rulings |= ruling.as_ref().is_some_and(|ruling| Some(ruling.run) != self.run);
        let bought_in = strong.as_ref().filter(|one| one.answer.is_ok() && holds(one)).map(|one| one.run);
        self.entries.push(Entry { row, key, is_due, bought_in, ruled: ruling.as_ref().and_then(ruled) });
        Ok(ruling.filter(|_| bought_in.is_none()).and_then(standing_answer).or(strong))
    }

    /// The jobs that no audit has ruled on.
    pub(super) fn undecided<'a>(&self, jobs: &'a [Job]) -> impl Iterator<Item = &'a Job> + use<'a> {
        let refused: HashSet<Key> = self.entries.iter().filter(|one| one.ruled.is_some()).map(|one| one.key).collect();
        jobs.iter().filter(move |job| !refused.contains(&job.key))
    }

    /// How many rows the next audit is to rule on, and how many its target is over.
    pub(super) fn open_rows(&self, jobs: &[Job], cx: &Context) -> (usize, usize) {
        let unbought = self.undecided(jobs).flat_map(Job::rows).count();
        let bought = || self.entries.iter().filter(|one| one.is_covered() && one.bought_in.is_some());
        (unbought + bought().filter(|one| !one.was_known(cx)).count(), unbought + bought().count())
    }
}

fn ruled(ruling: &Verdict) -> Option<Ruled> {
    serde_json::from_str(ruling.answer.as_ref().ok()?).ok()
}

/// The cheap answer in a ruling, if it stands.
pub fn standing_answer(ruling: Verdict) -> Option<Verdict> {
    let Ruled::Stands(answer) = ruled(&ruling)? else { return None };
    Some(Verdict { answer: Ok(answer), ..ruling })
}
