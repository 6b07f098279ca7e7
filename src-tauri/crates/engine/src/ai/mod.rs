//! The one path that every AI kind shares.
//!
//! A kind supplies a [`Brief`]. Its step then surveys the rows, which renders each prompt and takes
//! what it can from the journal, and asks the model about the rest. A preview or a quote is the
//! survey alone.

pub(crate) mod agent;
mod answer;
mod ask;
mod attachments;
mod brief;
mod builtin;
mod buy;
mod by_hand;
mod conform;
mod corrections;
mod economy;
mod estimate;
mod explain;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod grounding;
mod health;
mod message;
mod prepared;
mod question;
mod review;
mod run_on;
pub(crate) mod schemas;
mod scrutiny;
mod search;
mod settings;
mod standing;
mod step;
mod subject;
mod survey;
mod trail;
mod unsure;

pub use agent::{StepView, TraceView};
pub(crate) use answer::{AnswerForm, Rejection};
pub(crate) use brief::{AiKind, Asked, Branching, Brief, Choices, Frame, about};
pub(crate) use builtin::load as load_built_in;
pub(crate) use by_hand::Pick;
pub(crate) use conform::same_label;
pub use economy::cascade::{CascadeReport, ClassAgreement};
pub use economy::trial::EconomyOffer;
pub(crate) use economy::trial::{Candidate, EconomyTrial};
pub use estimate::Estimate;
pub(crate) use estimate::tokens_in;
pub use explain::PromptView;
pub(crate) use message::Message;
pub use message::placeholder;
pub use review::{AnswerField, Judgement, Review};
pub use run_on::RunOn;
pub(crate) use scrutiny::{Bill, ScoredField, Scrutiny};
pub(crate) use settings::Ai;
pub use standing::Mark;
pub(crate) use standing::Standings;
pub(crate) use step::AiStep;
pub(crate) use subject::Subject;
pub(crate) use unsure::{BELOW_THRESHOLD, Doubt, unsure_rows};
