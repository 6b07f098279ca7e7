//! What a comparison found.

use rowmill_llm::Usd;
use rowmill_table::RowId;
use serde::Serialize;
use ts_rs::TS;

use super::{Difference, Score};
use crate::Problem;
use crate::ai::Estimate;
use crate::workflow::NodeId;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub node: NodeId,
    /// The part of the answer that is compared, and all that could be.
    pub field: String,
    pub fields: Vec<String>,
    /// The input columns that the variants read.
    pub columns: Vec<String>,
    /// How many rows the sample was drawn from.
    pub among: usize,
    /// The node's own settings first.
    pub variants: Vec<VariantResult>,
    pub shared: Option<SharedResult>,
    /// What is left to buy.
    pub quote: Estimate,
    /// False until some row has a label, where the rule needs them.
    pub can_be_scored: bool,
    /// What keeps the answers from being scored.
    pub problems: Vec<String>,
    /// Which rows count, and how.
    pub notes: Vec<String>,
    pub rows: Vec<ComparedRow>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VariantResult {
    pub name: String,
    /// What its calls are booked under.
    pub node: NodeId,
    /// Null where it has problems.
    pub model: Option<String>,
    /// The titles of the settings in which it differs from the node.
    pub settings: Vec<String>,
    pub problems: Vec<Problem>,
    pub answered: usize,
    pub failed: usize,
    pub not_run: usize,
    /// Answers that the judge has yet to pass or fail.
    pub not_judged: usize,
    pub differs: usize,
    pub changed: usize,
    /// What its answers cost when they were bought, without the judge. Null while there are none, and when unknown.
    pub per_thousand_usd: Option<Usd>,
    /// Whether some were bought in packs or batches, so that the cost is not to be set against that of single calls.
    pub is_discounted: bool,
    /// The time that a row's calls take.
    pub median_ms: Option<u64>,
    pub score: Option<Score>,
    pub against_current: Option<Difference>,
    pub against_shared: Option<Difference>,
}

/// The score that came with the workflow.
#[derive(Debug, Clone, Serialize, TS)]
pub struct SharedResult {
    pub model: String,
    pub score: Score,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ComparedRow {
    pub id: RowId,
    /// Its position in the node's input.
    pub index: usize,
    pub cells: Vec<String>,
    pub label: Option<String>,
    /// False for a row that is here only because a person labelled it.
    pub is_random: bool,
    /// Whether a prompt quotes it, so that it is not scored.
    pub is_example: bool,
    /// One for each variant.
    pub answers: Vec<ComparedAnswer>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ComparedAnswer {
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Null where it is not scored.
    pub right: Option<bool>,
    /// Whether it is not what the first variant with any outcome gave.
    pub differs: bool,
    /// The answer before the variant was edited, where that was another.
    pub was: Option<String>,
    pub reasoning: Option<String>,
    /// Why the judge passed or failed it.
    pub judgement: Option<String>,
}

/// An answer's `text` is empty where the model found nothing.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "status", rename_all = "camelCase")]
pub enum Outcome {
    Answered { text: String },
    Failed { reason: String },
    NotRun,
}

impl Outcome {
    pub(super) fn text(&self) -> Option<&str> {
        if let Outcome::Answered { text } = self { Some(text) } else { None }
    }
}
