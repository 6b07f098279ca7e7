//! Why a call brought no reply, sorted by what can be done about it.

use std::error::Error;
use std::time::Duration;

use crate::headers::Headroom;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    BadKey,
    /// Refused without a word about the key, as a firewall does. It may be this request alone.
    Forbidden,
    /// Credit, a spending limit or a daily quota is used up.
    OutOfCredit,
    UnknownModel,
    /// No connection was made, so nothing was billed.
    Unreachable,
    RateLimited,
    /// The provider said that it could not answer just now.
    Unavailable,
    /// The request may have arrived, and been billed, but no readable reply came back.
    Lost,
    /// As `Lost`, because the time limit passed.
    TimedOut,
    /// The provider has no native schema mode for this model, or none for this schema.
    SchemaUnsupported,
    /// Something about this request, such as its length. Sending it again will not help.
    Rejected,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    /// Free of the key.
    pub message: String,
    /// How long the provider asked us to wait.
    pub retry_after: Option<Duration>,
    pub(crate) headroom: Option<Headroom>,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault { kind, message: message.into(), retry_after: None, headroom: None }
    }

    pub fn may_be_billed(&self) -> bool {
        matches!(self.kind, FaultKind::Lost | FaultKind::TimedOut)
    }

    pub(crate) fn from_transport(error: &reqwest::Error) -> Fault {
        let cause = std::iter::successors(Some(error as &dyn Error), |&error| error.source()).last();
        let cause = cause.map(ToString::to_string).unwrap_or_default();
        if error.is_connect() {
            Fault::new(FaultKind::Unreachable, format!("no connection: {cause}"))
        } else if error.is_timeout() {
            Fault::new(FaultKind::TimedOut, "no reply came within the time limit")
        } else {
            Fault::new(FaultKind::Lost, format!("the connection broke: {cause}"))
        }
    }
}
