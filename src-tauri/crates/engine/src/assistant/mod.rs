//! The assistant, which drafts changes to a workflow and can apply none.
//!
//! A model is sent the `catalogue` of kinds and a `message` about the workflow, from which `privacy` keeps every cell.
//! Its `edits` make a draft. Before anything is checked or shown, the draft is `merge`d with what the user has done
//! meanwhile and held to its `bounds`. What is then left is a `proposal`, which only the user can accept.

mod bounds;
mod catalogue;
mod edits;
mod merge;
mod message;
mod privacy;
mod proposal;
mod step;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use bounds::Bounds;
pub(crate) use edits::Edits;
pub(crate) use merge::merge;
pub(crate) use message::{Briefing, mending};
pub(crate) use privacy::{blindfold, retell, settings_without_data};
pub use proposal::{ChangeMark, NodeChange, Proposal};
pub(crate) use step::{Drafting, EDITS, MESSAGE};

use crate::workflow::Workflow;

/// What a model wants, which is not fit to be used until it has been made into a [`Proposal`].
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(rename = "AssistantDraft")]
pub struct Draft {
    /// The workflow as it was when the model was asked.
    pub base: Workflow,
    pub wanted: Workflow,
    pub consent: Consent,
}

/// What the user has said, and so allowed.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Consent {
    /// All of their requests.
    pub words: String,
    pub with_rows: bool,
}

/// An earlier request, and what the assistant said to it.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[ts(rename = "AssistantTurn")]
pub struct Turn {
    pub request: String,
    pub reply: String,
}
