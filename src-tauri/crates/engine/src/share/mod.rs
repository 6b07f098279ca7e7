//! Workflows that go to someone else, or come from them.
//!
//! All that is known here is read off a workflow's settings. Nothing is checked or run, and no table is opened.

mod export;
mod gather;
mod models;
mod need;
mod review;
mod survey;

pub use export::{Export, Extra, ExtraOffer};
pub(crate) use gather::{Purpose, gather, unique};
pub use need::{Need, NeedGroup};
pub(crate) use review::Import;
pub use review::{Choices, ImportReview, ReviewLine};
pub(crate) use survey::{needs_of, require_consent};
