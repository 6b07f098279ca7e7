//! The one path that every AI kind shares.
//!
//! A kind supplies a [`Brief`]. Its step then surveys the rows, which renders each prompt and takes
//! what it can from the journal, and asks the model about the rest. A preview or a quote is the
//! survey alone.

mod answer;
mod ask;
mod estimate;
mod health;
mod question;
mod settings;
mod step;
mod survey;

use std::time::Duration;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub(crate) use answer::AnswerForm;
pub use estimate::Estimate;
pub(crate) use settings::Ai;
pub use settings::RunOn;
pub(crate) use step::Explanation;
pub use step::PromptView;

use crate::check::Scope;
use crate::kind::About;
use crate::kind::ports::{ERROR, InputPort};
use crate::template::Template;
use crate::workflow::MAIN;

pub(crate) const INPUTS: &[InputPort] = &[InputPort::ROWS, InputPort::LOOKUPS];
pub(crate) const OUTPUTS: &[&str] = &[MAIN, ERROR];

/// The settings that are particular to one AI kind. [`Ai`] adds those that they all have.
pub(crate) trait AiKind: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;

    /// None where not even the answer's columns can be told.
    fn brief(self, scope: &mut Scope) -> Option<Brief>;
}

/// What to ask, and what counts as an answer.
pub(crate) struct Brief {
    /// None where it has a problem.
    pub prompt: Option<Template>,
    pub form: AnswerForm,
    pub temperature: Option<f64>,
    /// For one call, where the user sets no limit.
    pub timeout: Duration,
}
