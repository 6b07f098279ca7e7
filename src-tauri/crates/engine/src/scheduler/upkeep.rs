//! Keeping knowledge bases up to date between runs, so that a run seldom has to wait for one.

use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;

use crate::Engine;

const BETWEEN_UPDATES: SignedDuration = SignedDuration::from_mins(10);

/// Dropping it stops an update, which the next goes on from.
#[derive(Default)]
pub struct Upkeep {
    began: Option<Timestamp>,
    work: JoinSet<()>,
}

impl Upkeep {
    pub fn look(&mut self, engine: &Engine, now: Timestamp) {
        self.work.try_join_next();
        if self.work.is_empty() && self.began.is_none_or(|began| now.duration_since(began).abs() >= BETWEEN_UPDATES) {
            self.began = Some(now);
            let engine = engine.clone();
            self.work.spawn(async move { drop(engine.refresh_knowledge().await) });
        }
    }
}
