use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rowmill_llm::{Fault, FaultKind};
use tokio_util::sync::CancellationToken;

use crate::Error;

/// Why work ended before it was finished.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Halt {
    /// By the user, or because of something elsewhere in the run.
    Stopped,
    /// Something must be put right, and the run can then go on.
    Paused(String),
    /// For a batch. Only this node ends, and the run goes on elsewhere.
    Waiting(String),
    Failed(String),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        match error {
            Error::Library(_) => {
                Halt::Paused(format!("{error} Nothing more was sent. Make room on the disk, and resume."))
            }
            _ => Halt::Failed(error.to_string()),
        }
    }
}

/// The brake on a run. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Control {
    cause: Arc<OnceLock<Halt>>,
    was_stopped: Arc<AtomicBool>,
    lacked_means: Arc<AtomicBool>,
    halted: CancellationToken,
    abandoned: CancellationToken,
}

impl Control {
    /// Sends nothing more. Calls already sent may finish. The first cause given is the one that counts.
    pub fn halt(&self, cause: Halt) {
        self.cause.get_or_init(|| cause);
        self.halted.cancel();
    }

    /// The user's Stop. A second one also drops the calls in flight.
    pub fn stop(&self) {
        if self.was_stopped.swap(true, Ordering::SeqCst) {
            self.abandoned.cancel();
        }
        self.halt(Halt::Stopped);
    }

    /// Notes that the run went short of credit, allowance or a valid key.
    pub fn note_lack_of_means(&self) {
        self.lacked_means.store(true, Ordering::Relaxed);
    }

    /// Notes `fault` if it tells of such a lack.
    pub fn note_fault(&self, fault: &Fault) {
        if matches!(fault.kind, FaultKind::BadKey | FaultKind::Forbidden | FaultKind::OutOfCredit) {
            self.note_lack_of_means();
        }
    }

    pub fn lacked_means(&self) -> bool {
        self.lacked_means.load(Ordering::Relaxed)
    }

    pub fn cause(&self) -> Option<&Halt> {
        self.cause.get()
    }

    pub fn is_halted(&self) -> bool {
        self.cause().is_some()
    }

    pub fn check(&self) -> Result<(), Halt> {
        if self.is_halted() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// Waits for something that has cost nothing yet.
    pub async fn unless_halted<T>(&self, wait: impl Future<Output = T>) -> Result<T, Halt> {
        self.halted.run_until_cancelled(wait).await.ok_or(Halt::Stopped)
    }

    /// Waits for something that is being paid for.
    pub async fn unless_abandoned<T>(&self, wait: impl Future<Output = T>) -> Result<T, Halt> {
        self.abandoned.run_until_cancelled(wait).await.ok_or(Halt::Stopped)
    }
}
