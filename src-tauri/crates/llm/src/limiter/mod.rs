//! Keeps the calls to one provider within what it allows.

mod learned;
mod pace;
#[cfg(test)]
mod tests;
mod throttle;
mod width;

use std::sync::{Mutex, MutexGuard};

use tokio::sync::{self, Notify};
use tokio::time::{Instant, timeout_at};

use self::throttle::{Throttle, Ticket, Wait};
use crate::{Fault, FaultKind, Reply};

/// Shared by every node and run that uses a provider. Until the provider refuses a call, it only
/// counts the calls in flight.
#[derive(Debug)]
pub struct Limiter {
    ceiling: usize,
    /// Held by the caller whose turn is next, so that the rest wait in order and need no timers.
    queue: sync::Mutex<()>,
    call_ended: Notify,
    throttle: Mutex<Throttle>,
}

/// Leave to send one call.
#[derive(Debug)]
pub struct Permit<'a> {
    limiter: &'a Limiter,
    ticket: Ticket,
}

impl Limiter {
    /// At most `ceiling` calls are in flight at once.
    pub fn new(ceiling: usize) -> Limiter {
        let ceiling = ceiling.max(1);
        let throttle = Mutex::new(Throttle::new(ceiling, Instant::now()));
        Limiter { ceiling, queue: sync::Mutex::new(()), call_ended: Notify::new(), throttle }
    }

    pub fn ceiling(&self) -> usize {
        self.ceiling
    }

    /// Waits for a turn. Dropping the future gives the turn up.
    pub async fn acquire(&self) -> Permit<'_> {
        let _next_in_line = self.queue.lock().await;
        loop {
            let admission = self.throttle().admit(Instant::now());
            match admission {
                Ok(ticket) => return Permit { limiter: self, ticket },
                Err(Wait::ForRoom) => self.call_ended.notified().await,
                Err(Wait::Until(time)) => _ = timeout_at(time, self.call_ended.notified()).await,
            }
        }
    }

    fn throttle(&self) -> MutexGuard<'_, Throttle> {
        self.throttle.lock().expect("no holder panics")
    }
}

impl Permit<'_> {
    /// Tells the limiter how the call went. A permit that is only dropped teaches it nothing.
    pub fn finish(self, outcome: &Result<Reply, Fault>) {
        match outcome {
            Ok(reply) => self.limiter.throttle().answered(reply.headroom),
            Err(fault) if fault.kind == FaultKind::RateLimited => {
                self.limiter.throttle().refused(self.ticket, fault, Instant::now())
            }
            Err(_) => {}
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.limiter.throttle().ended(Instant::now());
        self.limiter.call_ended.notify_one();
    }
}
