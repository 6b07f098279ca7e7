//! Ways to get the same answers for less. Each is off until a node asks for it.

mod batch;
pub(super) mod cascade;
mod dispatch;
pub(super) mod pack;
pub(super) mod trial;

use schemars::JsonSchema;
use serde::Deserialize;

use self::cascade::CascadeSettings;
pub(super) use self::pack::Packing;
use super::estimate::Terms;
use super::question::{Question, Respondent};
use super::step::AiStep;
use super::subject::Subject;
use super::survey::Job;
use crate::check::Scope;
use crate::run::{Context, Mode};

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Economy {
    /// Hands the rows to the batch service of OpenAI, Anthropic or Gemini, which answers within 24 hours. You can close Rowmill meanwhile. Tests still answer at once.
    #[serde(default)]
    #[schemars(title = "Wait for half price", extend("x-half" = true))]
    pub batch: bool,
    /// Asks about this many rows at once, so that the instructions are paid for once. Try 20 for short texts, and test that the answers are as good.
    #[schemars(title = "Rows per call", range(min = 1, max = 100), extend("x-half" = true, "default" = 1))]
    pub pack: Option<usize>,
    /// Lets a cheap stage answer the rows that it is sure of. A random sample is checked against the node's own model, which answers all the rest.
    #[schemars(title = "Cascade", extend("x-widget" = "cascade", "x-kinds" = cascade::KINDS))]
    pub cascade: Option<CascadeSettings>,
}

impl Economy {
    pub(super) fn rows_per_call(&self) -> usize {
        self.pack.unwrap_or(1)
    }

    /// Reports each way that does not suit `step`.
    pub(super) fn check(&self, step: &AiStep, scope: &mut Scope) {
        let model = match &step.manner.respondent {
            Respondent::Models(models) => models.first(),
            Respondent::BuiltIn(_) => None,
        };
        let no_batch = match model {
            None => Some("The built-in model is free and has no batch service. Turn this off.".to_owned()),
            Some(model) if model.connection.endpoint.kind().has_batches() => None,
            Some(model) => Some(format!(
                "{} has no batch service that Rowmill can use. Choose a model of OpenAI, Anthropic or Gemini, or turn this off.",
                model.connection.provider()
            )),
        };
        if let Some(reason) = no_batch.filter(|_| self.batch) {
            scope.problem(Some("economy.batch"), reason);
        }
        let no_pack = match model {
            None => Some("The built-in model is free and makes no calls"),
            _ if !step.per_row => Some("The model is called once for the whole table already"),
            _ if step.attachments.is_some() => Some("A model could mix up the attachments of several rows"),
            _ => None,
        };
        if let Some(reason) = no_pack.filter(|_| self.rows_per_call() > 1) {
            scope.problem(Some("economy.pack"), format!("{reason}. Leave Rows per call empty."));
        }
        if self.rows_per_call() > 1 {
            scope.detail(format!(
                "Up to {} rows go in each call. The instructions are sent once for them all.",
                self.rows_per_call()
            ));
        }
        if self.batch {
            scope.detail("A run goes as a batch, at half price, and can take up to 24 hours.");
        }
    }
}

impl AiStep {
    fn is_batched(&self, cx: &Context) -> bool {
        self.economy.batch && cx.mode() != Mode::Test
    }

    /// How many calls `jobs` will take, and on what terms.
    pub(super) fn terms(&self, cx: &Context, question: &Question, subject: &Subject, jobs: &[Job]) -> (usize, Terms) {
        let rows = self.pack_size(jobs.iter());
        let packed_to =
            (rows > 1 && jobs.len() > 1).then(|| Packing::new(question).shrinkage(self, subject, jobs, rows));
        let is_cheap_stage = self.cascade.as_ref().is_some_and(|cascade| cascade.is_asked_by(question));
        (jobs.len().div_ceil(rows), Terms { packed_to, is_batched: self.is_batched(cx) && !is_cheap_stage })
    }
}
