//! The one path that every AI kind shares.
//!
//! A kind supplies a [`Brief`]. Its step then surveys the rows, which renders each prompt and takes
//! what it can from the journal, and asks the model about the rest. A preview or a quote is the
//! survey alone.

mod answer;
mod ask;
mod attachments;
mod brief;
mod builtin;
mod buy;
mod conform;
mod estimate;
mod explain;
mod health;
mod message;
mod question;
mod run_on;
pub(crate) mod schemas;
mod search;
mod settings;
mod step;
mod subject;
mod survey;

pub(crate) use answer::{AnswerForm, Rejection};
pub(crate) use brief::{AiKind, Asked, BELOW_THRESHOLD, Branching, Brief, Choices, Frame, about, unsure_rows};
pub(crate) use conform::same_label;
pub use estimate::Estimate;
pub(crate) use explain::Explanation;
pub use explain::PromptView;
pub(crate) use message::Message;
pub use run_on::RunOn;
pub(crate) use settings::Ai;
pub(crate) use subject::Subject;
