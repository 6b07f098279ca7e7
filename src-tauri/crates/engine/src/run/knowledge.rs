//! Searching knowledge bases. A test or a run first brings the base up to date. A preview or a quote downloads
//! nothing and does only a little work, so some of its queries may stay unknown.

use std::sync::Arc;

use super::{Context, Halt};
use crate::Error;
use crate::ai::load_built_in;
use crate::background::blocking;
use crate::knowledge::{Finder, Found, Indexing};

const QUERIES_AT_ONCE: usize = 32;
/// How many of its first queries a preview or a quote may embed.
const EMBEDDED_UNASKED: usize = 3 * QUERIES_AT_ONCE;
/// How many passages it may weigh, in searching a base that has changed for queries that were embedded before.
const WEIGHED_UNASKED: usize = 10_000_000;
/// A search of a smaller base takes no less time.
const LEAST_WEIGHED: usize = 1000;
/// The size of the changed files that it may take in.
const BYTES_READ_UNASKED: i64 = 100_000;

impl Context {
    /// The passages for one query, the best first. None only in a preview or a quote.
    pub async fn search_knowledge(&self, finder: &Arc<Finder>, query: &str) -> Result<Option<Found>, Halt> {
        self.find_passages(finder, vec![query.to_owned()]).await?;
        Ok(finder.known(query))
    }

    /// Makes `queries` known to `finder`.
    async fn find_passages(&self, finder: &Arc<Finder>, queries: Vec<String>) -> Result<(), Halt> {
        if queries.is_empty() || !self.bring_up_to_date(finder).await? {
            return Ok(());
        }
        let run = self.run_id();
        if run.is_some() {
            load_built_in(&finder.model, self).await?;
        }
        let (cx, finder) = (self.clone(), finder.clone());
        blocking(move || {
            if run.is_some() && finder.begin_report() {
                let (changes, name) = (finder.knowledge.changes(&finder.base)?, &finder.base.name);
                if let Some(cause) = changes.why_empty(name) {
                    return Err(Halt::Failed(cause));
                }
                changes.omissions(name).into_iter().for_each(|line| cx.note(line));
            }
            let passages = finder.changes.passages().max(LEAST_WEIGHED);
            let mut room = if run.is_some() { usize::MAX } else { EMBEDDED_UNASKED.max(WEIGHED_UNASKED / passages) };
            let searched =
                (0..).step_by(QUERIES_AT_ONCE).zip(queries.chunks(QUERIES_AT_ONCE)).try_for_each(|(done, batch)| {
                    cx.control().check()?;
                    cx.state().errand = (done > 0).then_some(("Searching", done, queries.len()));
                    let may_embed = run.is_some() || done < EMBEDDED_UNASKED && finder.model.is_present();
                    Ok(finder.find(batch, may_embed, &mut room, run)?)
                });
            cx.state().errand = None;
            searched
        })
        .await
    }

    /// As `find_passages`, where a run that is resumed keeps those that it had. Otherwise an edit to a document would
    /// have it buy its answers again, ask for approvals anew, and start its agents over.
    pub async fn find_lasting_passages(&self, finder: &Arc<Finder>, queries: Vec<String>) -> Result<(), Halt> {
        if !self.may_be_resumed() {
            return self.find_passages(finder, queries).await;
        }
        if let Some(run) = self.resumes() {
            let (store, node) = (self.run.library.store.clone(), self.path());
            blocking(move || store.run_passages(run, &node)).await?.inspect(|kept| finder.recall(kept));
        }
        self.find_passages(finder, queries.clone()).await?;
        let Some(run) = self.run_id() else { return Ok(()) };
        let (store, node, finder) = (self.run.library.store.clone(), self.path(), finder.clone());
        Ok(blocking(move || store.save_run_passages(run, &node, &finder.recollection_of(&queries))).await?)
    }

    /// False where that is more than a preview or a quote should take on.
    async fn bring_up_to_date(&self, finder: &Finder) -> Result<bool, Halt> {
        let Finder { knowledge, base, changes, .. } = finder;
        let is_light = || changes.bytes_due() <= Some(BYTES_READ_UNASKED) && knowledge.may_update_unasked(base);
        if finder.is_current() || self.run_id().is_none() && !is_light() {
            return Ok(finder.is_current());
        }
        let show = |&Indexing { downloading, done, total, .. }: &Indexing| {
            self.show_download(downloading.then_some((done as u64, total as u64)));
            self.state().errand = Some(("Indexing", done, total));
        };
        let outcome = self.control().unless_halted(knowledge.update(base, &show)).await;
        self.show_download(None);
        self.state().errand = None;
        match outcome? {
            Ok(updated) if updated.stopped && self.run_id().is_none() => return Ok(false),
            Ok(updated) if updated.stopped => {
                return Err(Halt::Paused(format!("The indexing of \"{}\" was stopped.", base.name)));
            }
            Ok(_) => finder.mark_current(),
            Err(Error::Failed(cause)) => return Err(Halt::Paused(cause)),
            Err(error) => return Err(error.into()),
        }
        Ok(true)
    }
}
