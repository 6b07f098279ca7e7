//! The batch services of OpenAI, Anthropic and Gemini. A batch stays under way until the test ends it.

mod formats;
mod routes;

use serde_json::Value;

pub(crate) use self::routes::serve;
use crate::dialect::Dialect;
use crate::{Provider, Response, Shared};

/// How a batch ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// With so many of its calls answered.
    Expired(usize),
    Cancelled(usize),
    /// With a code and a message. Anthropic has no such ending.
    Failed(&'static str, &'static str),
}

/// What goes wrong with the next request to start a batch.
#[derive(Debug, Clone)]
pub struct Mishap {
    /// Whether the batch is started all the same.
    pub is_started: bool,
    pub response: Response,
}

#[derive(Default)]
pub(crate) struct Service {
    files: Vec<String>,
    batches: Vec<Batch>,
    mishap: Option<Mishap>,
    requests_to_start: usize,
}

struct Batch {
    dialect: Dialect,
    label: Value,
    /// The id of each call, and its body as Chat Completions.
    calls: Vec<(Value, Value)>,
    is_cancelling: bool,
    ending: Option<Ending>,
    /// The status and the body for each call that was got to.
    replies: Vec<(u16, Value)>,
}

impl Shared {
    pub(crate) fn end_batches(&self, ending: &Ending) {
        for batch in self.batches.lock().batches.iter_mut().filter(|batch| batch.ending.is_none()) {
            let answered = match *ending {
                Ending::Completed => usize::MAX,
                Ending::Expired(calls) | Ending::Cancelled(calls) => calls,
                Ending::Failed(..) => 0,
            };
            let reply =
                |(_, body): &(Value, Value)| self.answer(None, body.clone(), true).in_dialect(batch.dialect).parts();
            batch.replies = batch.calls.iter().take(answered).map(reply).collect();
            batch.ending = Some(ending.clone());
        }
    }
}

impl Provider {
    /// Ends every batch that is under way. Only now does the script see their calls.
    pub fn end_batches(&self, ending: Ending) {
        self.shared.end_batches(&ending);
    }

    /// How many calls are in each batch that was ever started.
    pub fn batch_sizes(&self) -> Vec<usize> {
        self.shared.batches.lock().batches.iter().map(|batch| batch.calls.len()).collect()
    }

    pub fn cancelled_batches(&self) -> usize {
        self.shared.batches.lock().batches.iter().filter(|batch| batch.is_cancelling).count()
    }

    pub fn requests_to_start_a_batch(&self) -> usize {
        self.shared.batches.lock().requests_to_start
    }

    pub fn spoil_next_batch(&self, mishap: Mishap) {
        self.shared.batches.lock().mishap = Some(mishap);
    }

    /// As when the key is changed for another account's.
    pub fn forget_batches(&self) {
        self.shared.batches.lock().batches.clear();
    }
}
