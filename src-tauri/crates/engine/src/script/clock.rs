//! A script's time, and the thread that it runs on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::Limits;
use crate::run::{Control, Halt};

/// Leaves room for a `fetch` from the deepest call that a script may make.
const THREAD_STACK_BYTES: usize = 8 * 1024 * 1024;
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// When the script's time is up. It has no deadline between rows, or while it waits for `fetch`.
#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Option<Instant>>>);

impl Clock {
    pub fn start(&self, time: Duration) {
        *self.0.lock() = Some(Instant::now() + time);
    }

    /// Returns the time that was left.
    pub fn stop(&self) -> Duration {
        self.0.lock().take().map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Why a script that is at work must end now, if it must.
    pub fn verdict(&self, limits: Limits, control: &Control) -> Option<Halt> {
        let deadline = (*self.0.lock())?;
        control.check().err().or_else(|| (Instant::now() > deadline).then(|| limits.out_of_time()))
    }
}

/// Does `work` on a thread of its own, and does not wait for it past the clock's verdict.
///
/// QuickJS looks at the clock only every few thousand steps, and one step can fill a huge array. A
/// script that is left behind ends at its next look, and can call nothing meanwhile.
pub async fn timed<T: Send + 'static>(
    limits: Limits,
    control: &Control,
    work: impl FnOnce(&Clock) -> Result<T, Halt> + Send + 'static,
) -> Result<T, Halt> {
    let (clock, runtime, (done, mut outcome)) = (Clock::default(), Handle::current(), oneshot::channel());
    let own_clock = clock.clone();
    let started = std::thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn(move || {
        let _runtime = runtime.enter();
        done.send(work(&own_clock)).ok();
    });
    started.map_err(|error| Halt::Failed(format!("The script cannot be started: {error}.")))?;
    loop {
        if let Ok(outcome) = tokio::time::timeout(LOOK_EVERY, &mut outcome).await {
            return outcome
                .map_err(|_| Halt::Failed("The script ended unexpectedly. This is a fault in Rowmill.".to_owned()))?;
        }
        clock.verdict(limits, control).map_or(Ok(()), Err)?;
    }
}
