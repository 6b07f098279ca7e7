//! Reaching batches: their records in the journal, and how each stands at its provider.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rowmill_llm::{BatchState, Closing, Fault, FaultKind, Sighting};

use super::{Context, Halt, Library};
use crate::Result;
use crate::background::blocking;
use crate::journal::{Batch, Batches, Key, Limits};
use crate::models::Model;
use crate::store::RunLock;

/// A batch that was on its way at a crash may still turn up. It is taken never to have arrived only once it has been
/// absent for this long.
const GRACE: SignedDuration = SignedDuration::from_secs(30);
const LOCK_INTERVAL: Duration = Duration::from_millis(100);

pub enum Whereabouts {
    /// With the provider's id for it, if that is known.
    UnderWay(Option<String>),
    Ended(Closing, BatchState),
    NeverArrived,
    /// The provider had it, and now says that there is no such batch.
    Forgotten,
    /// The provider cannot be asked just now.
    Unheard(Fault),
    /// The provider will not say until something is put right.
    Refused(Fault),
}

impl From<Fault> for Whereabouts {
    fn from(fault: Fault) -> Whereabouts {
        use FaultKind::*;
        match fault.kind {
            Unreachable | RateLimited | Unavailable | Lost | TimedOut => Whereabouts::Unheard(fault),
            BadKey | Forbidden | OutOfCredit | UnknownModel | SchemaUnsupported | Rejected => {
                Whereabouts::Refused(fault)
            }
        }
    }
}

impl Library {
    /// Does `work` once all that the journal has been told is committed.
    pub async fn batches<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Batches) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.journal.flush().await?;
        let store = self.store.clone();
        blocking(move || work(&mut Batches::open(&store)?)).await
    }

    pub async fn model_of(&self, batch: &Batch) -> Result<Model> {
        let (library, id) = (self.clone(), batch.head.account.model.clone());
        blocking(move || library.models.resolve(&library.store, Some(&id))).await
    }

    /// Asks the provider about the batch, after finding it if its id never arrived.
    pub async fn look_up(&self, batch: &Batch) -> Result<Whereabouts> {
        let model = self.model_of(batch).await?;
        let (service, own) = (model.connection.batches().await?, batch.clone());
        let remote = match &batch.remote {
            Some(remote) => remote.clone(),
            None => {
                let others = self.batches(|batches| batches.remote_ids()).await?;
                match service.find(&batch.head.label, batch.calls, batch.sent_at, &others).await {
                    Ok(Sighting::Found(remote)) => {
                        self.batches(move |batches| batches.confirm(&own, &remote).map(|()| remote)).await?
                    }
                    Ok(Sighting::Absent) => {
                        let is_certain =
                            self.batches(move |batches| batches.miss(&own)).await? + GRACE <= Timestamp::now();
                        return Ok(if is_certain { Whereabouts::NeverArrived } else { Whereabouts::UnderWay(None) });
                    }
                    Ok(Sighting::Undecided) => return Ok(Whereabouts::UnderWay(None)),
                    Err(fault) => return Ok(fault.into()),
                }
            }
        };
        Ok(match service.state(&remote).await {
            Ok(state) => match state.closing.clone() {
                Some(closing) => Whereabouts::Ended(closing, state),
                None => Whereabouts::UnderWay(Some(remote)),
            },
            Err(fault) if fault.kind == FaultKind::UnknownModel => Whereabouts::Forgotten,
            Err(fault) => fault.into(),
        })
    }
}

impl Context {
    pub fn library(&self) -> &Library {
        &self.run.library
    }

    pub fn limits(&self) -> Limits {
        self.run.course.limits
    }

    /// Waits until no other run, in any process, is sending or collecting batches about `question`.
    pub async fn lock_batches(&self, question: Key) -> Result<RunLock, Halt> {
        let name = format!("batches-{:032x}", u128::from_le_bytes(question.0));
        loop {
            match self.run.library.store.try_lock(&name)? {
                Some(lock) => return Ok(lock),
                None => self.sleep(LOCK_INTERVAL).await?,
            }
        }
    }
}
