//! Comparing variants of an AI node on one sample of rows, and scoring them.
//!
//! Each variant, and the judge of its answers, becomes a node of a [`Lineup`]: a copy of the workflow that the usual
//! runner previews, quotes and tests. So a comparison has no way of its own to call a model, and what it buys is what
//! a run of the adopted variant would have bought.

mod examples;
mod lineup;
mod marking;
mod notes;
mod reading;
mod report;
mod sample;
mod score;
mod statistics;

pub(crate) use lineup::{Entrant, Lineup, judge_of};
pub(crate) use reading::Reading;
pub use report::{ComparedAnswer, ComparedRow, Comparison, Outcome, SharedResult, VariantResult};
pub(crate) use sample::Draw;
pub use score::{ClassScore, Confusion, Difference, Finding, Score};
