//! A cheap stage answers the rows that it is sure of, and the node's own model the rest.
//!
//! The stage bids for rows, and an audit rules on the bids. Each ruling is journalled under a key of its own,
//! beside any answer of the strong model and never in its place. A survey then finds it like any other answer.

mod cheaper_model;
mod class;
mod classifier;
mod docket;
mod hearing;
mod report;

use rowmill_cascade::{Audit, MAX_EXAMPLES, Target};
use rowmill_llm::{Usage, Usd};
use rowmill_table::thousands;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

pub(super) use cheaper_model::question_for;
pub(super) use class::Bid;
pub(super) use classifier::{bid_of, embed};
pub(in crate::ai) use docket::{Docket, standing_answer};
pub(in crate::ai) use report::with_stages;
pub use report::{CascadeReport, ClassAgreement};

use crate::ai::Estimate;
use crate::ai::question::{Question, Respondent};
use crate::ai::step::AiStep;
use crate::ai::survey::Survey;
use crate::check::Scope;
use crate::models::{BuiltIn, Model};
use crate::run::{Context, Halt, Mode};

pub const KINDS: [&str; 4] = ["ai.classify", "ai.sentiment", "ai.decision", "ai.ask"];
const SETTING: &str = "economy.cascade";
const DEFAULT_STAGE: &str = "builtin/default";
const DEFAULT_TARGET: Target = Target { agreement: 0.95, confidence: 0.95 };
/// With fewer, teaching and checking would take most of the rows.
const LEAST_ROWS: usize = 200;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CascadeSettings {
    /// The least share of all rows that get the same answer as the node's own model would give.
    #[schemars(title = "Agreement", range(min = 0.8, max = 1), extend("x-half" = true, "default" = DEFAULT_TARGET.agreement))]
    agreement: Option<f64>,
    /// The least chance that a run reaches that agreement.
    #[schemars(title = "Confidence", range(min = 0.8, max = 0.999), extend("x-half" = true, "default" = DEFAULT_TARGET.confidence))]
    confidence: Option<f64>,
    /// A cheaper model, as provider/model. A built-in model stands for a classifier that learns from the node's own answers.
    #[schemars(title = "Cheap stage", extend("default" = DEFAULT_STAGE))]
    model_id: Option<String>,
}

pub struct Cascade {
    pub target: Target,
    pub stage: Stage,
}

pub enum Stage {
    /// Trained on this model's embeddings.
    Classifier(BuiltIn),
    Model(Model),
}

impl CascadeSettings {
    pub(in crate::ai) fn check(&self, step: &AiStep, kind: &str, searches: bool, scope: &mut Scope) -> Option<Cascade> {
        let (setting, id) = ("economy.cascade.modelId", self.model_id.as_deref().filter(|id| !id.is_empty()));
        let id = Some(id.unwrap_or(DEFAULT_STAGE));
        let stage = match scope.built_in(setting, id, false) {
            Some(model) => Stage::Classifier(model?),
            None => Stage::Model(scope.model(setting, id)?),
        };
        let misfit = match (&step.manner.respondent, &stage) {
            _ if !KINDS.contains(&kind) => "A cascade is only for Classify, Sentiment, Decide and Ask yes or no",
            (Respondent::BuiltIn(_), _) => "The built-in model is free, so a cascade has nothing to save",
            _ if !step.per_row => "A cascade needs a call for each row",
            _ if searches => "A cascade cannot spare a row its web search",
            (_, Stage::Classifier(_)) if step.attachments.is_some() => {
                return scope.refuse(Some(setting), "The classifier cannot see attachments. Choose a cheaper model.");
            }
            _ => {
                let agreement = self.agreement.unwrap_or(DEFAULT_TARGET.agreement);
                let confidence = self.confidence.unwrap_or(DEFAULT_TARGET.confidence);
                return Some(Cascade { target: Target { agreement, confidence }, stage });
            }
        };
        scope.refuse(Some(SETTING), format!("{misfit}. Turn it off."))
    }
}

impl Cascade {
    pub(super) fn is_asked_by(&self, question: &Question) -> bool {
        matches!((&self.stage, question.models()), (Stage::Model(cheap), [asked]) if cheap.id == asked.id)
    }

    /// All that a ruling depends on, besides the question and the row.
    fn identity(&self) -> serde_json::Value {
        let stage = match &self.stage {
            Stage::Classifier(model) => json!(model.identity()),
            Stage::Model(model) => json!([model.connection.endpoint.base_url(), model.name]),
        };
        json!([stage, self.target.agreement, self.target.confidence])
    }

    /// How many rows it would check, or why it would save nothing on the rows that are left to buy.
    fn prospect(&self, survey: &Survey, cx: &Context) -> Result<usize, String> {
        let price = |model: &Model| {
            model.pricing.estimate(&Usage::plain(1000, 100)).filter(|_| model.pricing.price().is_some())
        };
        if let (Stage::Model(cheap), [strong, ..]) = (&self.stage, survey.question.models())
            && price(cheap).zip(price(strong)).is_some_and(|(cheap, strong)| cheap >= strong && cheap.picodollars() > 0)
        {
            return Err(format!("{} costs no less", cheap.id));
        }
        let (open, covered) = survey.docket.open_rows(&survey.jobs, cx);
        match Audit::sample_size(open, covered, self.target) {
            _ if open < LEAST_ROWS => Err(format!("it needs {LEAST_ROWS} rows to answer, and had {}", thousands(open))),
            None => Err(format!("{} rows are too few to certify so close an agreement", thousands(open))),
            Some(sample) => Ok(sample),
        }
    }
}

impl AiStep {
    /// A test is there to show what the node's own model says.
    fn cascade_in(&self, cx: &Context) -> Option<&Cascade> {
        self.cascade.as_ref().filter(|_| cx.mode() != Mode::Test)
    }

    /// Widens the estimate: at best the strong model answers only the sample, and at worst every row.
    pub(in crate::ai) fn quote_cascade(&self, cx: &Context, mut survey: Survey) -> Result<Survey, Halt> {
        let Some(cascade) = self.cascade_in(cx) else { return Ok(survey) };
        let Ok(sample) = cascade.prospect(&survey, cx) else { return Ok(survey) };
        let open = Vec::from_iter(survey.docket.undecided(&survey.jobs).map(|job| job.row));
        let (open_rows, _) = survey.docket.open_rows(&survey.jobs, cx);
        let bought_already = open_rows - survey.docket.undecided(&survey.jobs).flat_map(|job| job.rows()).count();
        let certain = survey.jobs.len() - open.len() + sample.saturating_sub(bought_already).min(open.len());
        let jobs = survey.jobs.len().max(1);
        let for_only =
            |count: usize, all: Usd| Usd::from_picodollars(all.picodollars() / jobs as i64).times(count as u64);
        survey.estimate.low_usd = survey.estimate.low_usd.map(|low| for_only(certain, low));
        if survey.estimate.batched > 0 {
            // The lessons and the sample go directly, and so cost as much again.
            let lessons = if matches!(cascade.stage, Stage::Classifier(_)) { MAX_EXAMPLES } else { 0 };
            let direct = (lessons + sample).min(open.len());
            survey.estimate.high_usd = survey.estimate.high_usd.map(|high| high + for_only(direct, high));
        }
        if let Stage::Model(model) = &cascade.stage {
            let cheap = cheaper_model::survey(self, cx, &survey, model, &open)?.estimate;
            survey.estimate = [survey.estimate, Estimate { rows: 0, reused: 0, ..cheap }].into_iter().sum();
        }
        Ok(survey)
    }
}
