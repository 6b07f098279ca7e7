//! Bringing a base up to date. Vectors are saved as they are made and each file changes in one commit, so an update
//! that is cut short loses next to nothing, and a search meanwhile sees whole files.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use rowmill_embed::pack;
use rowmill_table::thousands;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::changes::Listed;
use super::cut::cut;
use super::{Base, BaseId, Changes, Digest, Knowledge, Piece, digest};
use crate::background::blocking;
use crate::files::{Document, scanned};
use crate::models::BuiltIn;
use crate::store::FileEntry;
use crate::{Error, Result};

/// Of one base. Their vectors take 80 MB of memory.
const MAX_PASSAGES: usize = 200_000;
/// Enough to keep every core busy, and few enough that Stop is prompt.
const PASSAGES_AT_ONCE: usize = 32;
const BETWEEN_TRIES: Duration = Duration::from_millis(100);

/// How far an update has come.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Indexing {
    /// While this is set, `done` and `total` are bytes of the built-in model, and otherwise files.
    pub downloading: bool,
    pub done: usize,
    pub total: usize,
    /// The path of the file in hand.
    pub file: Option<String>,
    pub share_of_file: f64,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Updated {
    /// Files that were new or changed.
    pub read: usize,
    pub removed: usize,
    /// Passages whose text the base had not seen.
    pub embedded: usize,
    pub stopped: bool,
}

#[derive(Default)]
pub(super) struct Activity {
    progress: Option<Indexing>,
    /// Stays cancelled until another update is asked for.
    stop: CancellationToken,
}

impl Activity {
    fn begin(&mut self) -> CancellationToken {
        if self.stop.is_cancelled() {
            self.stop = CancellationToken::new();
        }
        self.stop.clone()
    }
}

/// One update, which has the base to itself.
struct Update<'a> {
    knowledge: &'a Arc<Knowledge>,
    base: BaseId,
    model: BuiltIn,
    watch: &'a (dyn Fn(&Indexing) + Sync),
}

impl Knowledge {
    /// Waits for any other update of the base, in any process, and then reads the files that changed. It fetches the
    /// built-in model if that is needed. Dropping the future stops it, as `stop` does.
    pub async fn update(self: &Arc<Self>, base: &Base, watch: &(dyn Fn(&Indexing) + Sync)) -> Result<Updated> {
        let stop = self.updates.lock().entry(base.id).or_default().begin();
        let mut updated = Updated::default();
        let work = async {
            let _lock = loop {
                if let Some(lock) = self.store.try_lock(&lock_name(base.id))? {
                    break lock;
                }
                self.progress(base.id).iter().for_each(watch);
                tokio::time::sleep(BETWEEN_TRIES).await;
            };
            let (knowledge, listed) = (self.clone(), base.clone());
            let changes = blocking(move || knowledge.changes(&listed)).await?;
            let update = Update { knowledge: self, base: base.id, model: self.model(base)?, watch };
            update.take_in(changes, &mut updated).await
        };
        let stopped = stop.run_until_cancelled(work).await.transpose()?.is_none();
        Ok(Updated { stopped, ..updated })
    }

    /// Stops this process's updates of the base.
    pub fn stop(&self, base: BaseId) {
        self.updates.lock().entry(base).or_default().stop.cancel();
    }

    /// Whether an update that the user did not ask for may begin: none was stopped or is under way, in any process,
    /// and it would download nothing.
    pub fn may_update_unasked(&self, base: &Base) -> bool {
        !self.updates.lock().get(&base.id).is_some_and(|activity| activity.stop.is_cancelled())
            && self.model(base).is_ok_and(|model| model.is_present())
            && matches!(self.store.try_lock(&lock_name(base.id)), Ok(Some(_)))
    }

    pub fn progress(&self, base: BaseId) -> Option<Indexing> {
        self.updates.lock().get(&base)?.progress.clone()
    }
}

fn lock_name(base: BaseId) -> String {
    format!("knowledge-{base}")
}

impl Drop for Update<'_> {
    fn drop(&mut self) {
        self.knowledge.updates.lock().entry(self.base).or_default().progress = None;
    }
}

impl Update<'_> {
    fn show(&self, progress: Indexing) {
        (self.watch)(&progress);
        self.knowledge.updates.lock().entry(self.base).or_default().progress = Some(progress);
    }

    async fn take_in(&self, changes: Changes, updated: &mut Updated) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let (base, total, mut room) =
            (self.base, changes.due().count(), MAX_PASSAGES.saturating_sub(changes.passages()));
        if changes.bytes_due().is_some() {
            let show = |done: u64, total: u64| {
                let (done, total) = (done as usize, total as usize);
                self.show(Indexing { downloading: true, done, total, ..Indexing::default() });
            };
            self.model.load(show).await?;
        }
        let (store, gone) = (self.knowledge.store.clone(), changes.gone.clone());
        blocking(move || store.remove_indexed_files(base, &gone)).await?;
        updated.removed = changes.gone.len();

        for Listed { path, name, document, version, .. } in changes.listed.into_iter().filter(|it| it.indexed.is_none())
        {
            let (done, file) = (updated.read, Some(path.clone()));
            let show = |share_of_file| {
                self.show(Indexing { downloading: false, done, total, file: file.clone(), share_of_file });
            };
            show(0.0);
            let (pieces, flaw) = match document {
                Ok(document) => blocking(move || read(&document, room)).await,
                Err(flaw) => (Vec::new(), Some(flaw)),
            };
            room -= pieces.len();
            let model = self.model.identity();
            let passages = Vec::from_iter(pieces.into_iter().map(|piece| (digest(&model, &piece.in_context), piece)));
            self.embed(&passages, &mut updated.embedded, show).await?;
            let store = self.knowledge.store.clone();
            blocking(move || store.save_indexed_file(base, &FileEntry { path, name, version, flaw, passages })).await?;
            updated.read += 1;
        }
        // A disk that is plugged in again should not have to be embedded again.
        if !changes.lacks_a_source {
            let store = self.knowledge.store.clone();
            blocking(move || store.remove_unused_vectors(base)).await?;
        }
        Ok(())
    }

    /// Gives a vector to each of `passages` that has none yet.
    async fn embed(&self, passages: &[(Digest, Piece)], embedded: &mut usize, show: impl Fn(f64)) -> Result<()> {
        let (base, store) = (self.base, self.knowledge.store.clone());
        let digests = Vec::from_iter(passages.iter().map(|(digest, _)| *digest));
        let mut lacking: HashSet<Digest> = blocking(move || store.lacking_vectors(base, digests)).await?;
        let due = Vec::from_iter(passages.iter().filter(|(digest, _)| lacking.remove(digest)));
        for (number, batch) in due.chunks(PASSAGES_AT_ONCE).enumerate() {
            show((number * PASSAGES_AT_ONCE) as f64 / due.len() as f64);
            let (digests, texts): (Vec<Digest>, Vec<String>) =
                batch.iter().map(|(digest, piece)| (*digest, piece.in_context.clone())).unzip();
            let (model, store) = (self.model.clone(), self.knowledge.store.clone());
            blocking(move || {
                let vectors = model.open()?.embed(&Vec::from_iter(texts.iter().map(String::as_str)));
                let vectors = vectors.map_err(|error| Error::Failed(format!("Indexing failed: {error}.")))?;
                store.save_vectors(base, digests.into_iter().zip(vectors.iter().map(|vector| pack(vector))))
            })
            .await?;
            *embedded += batch.len();
        }
        Ok(())
    }
}

/// A document's passages, of which there is `room` for so many, and why any of it is left out.
fn read(document: &Document, room: usize) -> (Vec<Piece>, Option<String>) {
    let text = match document.extract() {
        Ok(text) => text,
        Err(cause) => return (Vec::new(), Some(format!("It cannot be read: {cause}."))),
    };
    let pieces = cut(text.words.as_deref().unwrap_or_default(), document.kind);
    let flaw = match &text.words {
        None => "It has no text. If it is a scan, run text recognition (OCR) on it.".to_owned(),
        Some(_) if pieces.is_empty() => "It is empty.".to_owned(),
        Some(_) if pieces.len() > room => {
            format!("It would take the base past the limit of {} passages.", thousands(MAX_PASSAGES))
        }
        Some(_) => return (pieces, scanned(&text.scanned_pages).map(|pages| format!("It has {pages}."))),
    };
    (Vec::new(), Some(flaw))
}
