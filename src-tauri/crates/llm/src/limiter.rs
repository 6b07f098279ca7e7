//! Keeps the calls to one provider within what it allows.

use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

use crate::{Fault, FaultKind, Reply};

const DEFAULT_WAIT: Duration = Duration::from_secs(1);

/// Shared by every node and run that uses a provider.
#[derive(Debug)]
pub struct Limiter {
    ceiling: usize,
    slots: Semaphore,
    closed_until: Mutex<Instant>,
}

/// Leave to send one call.
#[derive(Debug)]
pub struct Permit<'a> {
    limiter: &'a Limiter,
    _slot: SemaphorePermit<'a>,
}

impl Limiter {
    /// At most `ceiling` calls are in flight at once.
    pub fn new(ceiling: usize) -> Limiter {
        Limiter { ceiling, slots: Semaphore::new(ceiling), closed_until: Mutex::new(Instant::now()) }
    }

    pub fn ceiling(&self) -> usize {
        self.ceiling
    }

    /// Waits for a turn. Dropping the future gives the turn up.
    pub async fn acquire(&self) -> Permit<'_> {
        let slot = self.slots.acquire().await.expect("the semaphore is never closed");
        loop {
            let closed_until = *self.closed_until.lock().expect("no holder panics");
            if closed_until <= Instant::now() {
                return Permit { limiter: self, _slot: slot };
            }
            sleep_until(closed_until).await;
        }
    }
}

impl Permit<'_> {
    /// Tells the limiter how the call went. A permit that is only dropped teaches it nothing.
    pub fn finish(self, outcome: &Result<Reply, Fault>) {
        if let Err(Fault { kind: FaultKind::RateLimited, retry_after, .. }) = outcome {
            let mut closed_until = self.limiter.closed_until.lock().expect("no holder panics");
            *closed_until = (*closed_until).max(Instant::now() + retry_after.unwrap_or(DEFAULT_WAIT));
        }
    }
}
