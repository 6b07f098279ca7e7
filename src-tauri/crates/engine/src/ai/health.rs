//! Telling a fault of one row from a fault of the model, which must not fail every row in turn.

use std::time::Duration;

use rowmill_llm::{Fault, FaultKind};
use tokio::time::Instant;

use crate::models::Model;

/// This many rows in a row without a reply mean that the provider is down.
const MAX_SILENT_ROWS: usize = 20;
/// A firewall may refuse one row for what it says. This many, before any reply, mean that access is refused.
const MAX_FIRST_REFUSALS: usize = 5;
/// A rate limit that lets nothing through for this long is a spent quota.
const MAX_RATE_LIMIT_WAIT: Duration = Duration::from_secs(600);

/// How one model has fared during one node's work.
pub struct Health {
    /// Why it is no longer called.
    pub outage: Option<String>,
    last_reply: Instant,
    has_replied: bool,
    silent_rows: usize,
}

impl Default for Health {
    fn default() -> Health {
        Health { outage: None, last_reply: Instant::now(), has_replied: false, silent_rows: 0 }
    }
}

impl Health {
    pub fn replied(&mut self) {
        (self.last_reply, self.has_replied, self.silent_rows) = (Instant::now(), true, 0);
    }

    /// Whether to wait for a rate limit to lift.
    pub fn may_wait(&self, fault: &Fault) -> bool {
        self.last_reply.elapsed().saturating_add(fault.retry_after.unwrap_or_default()) < MAX_RATE_LIMIT_WAIT
    }

    /// Notes that a row's last attempt met `fault`, and returns whether the model is now down. A row
    /// that failed in an earlier run proves nothing, or a few bad rows could pause every run.
    pub fn gave_up(&mut self, model: &Model, fault: &Fault, failed_before: bool) -> bool {
        let provider = model.connection.provider();
        let cause = match fault.kind {
            FaultKind::BadKey => format!("{provider} refused the key. Enter a valid one"),
            FaultKind::OutOfCredit => format!("The credit or quota at {provider} is spent. Add more"),
            FaultKind::UnknownModel => {
                format!("{provider} has no model \"{}\". Check its name and the base URL", model.name)
            }
            FaultKind::Unreachable => format!(
                "{provider} cannot be reached at {}. Start it or reconnect",
                model.connection.endpoint.base_url()
            ),
            FaultKind::RateLimited => format!("{provider} is holding back every call. Wait a while"),
            FaultKind::SchemaUnsupported => {
                format!("{provider} refused the schema. Set Structured output to Automatic")
            }
            FaultKind::Rejected => return false,
            FaultKind::Forbidden
                if !self.has_replied && !failed_before && self.silent_rows + 1 >= MAX_FIRST_REFUSALS =>
            {
                format!("{provider} refused access. Check the key")
            }
            FaultKind::Forbidden | FaultKind::Unavailable | FaultKind::Lost | FaultKind::TimedOut => {
                self.silent_rows += usize::from(!failed_before);
                if self.silent_rows < MAX_SILENT_ROWS {
                    return false;
                }
                format!("{provider} gave no reply for {MAX_SILENT_ROWS} rows in a row. Check that it is working")
            }
        };
        self.outage.get_or_insert(format!("{cause}, and run again or resume. ({fault})"));
        true
    }
}
