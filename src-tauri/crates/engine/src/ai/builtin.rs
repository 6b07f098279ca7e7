//! Answers from the built-in model, which are journalled like any others and cost nothing.

use std::sync::Arc;

use rowmill_embed::{Classifier, Embedder};
use rowmill_llm::{Usage, Usd};

use super::Choices;
use super::question::Question;
use super::step::AiStep;
use super::subject::Subject;
use super::survey::Job;
use crate::background::blocking;
use crate::journal::Verdict;
use crate::models::BuiltIn;
use crate::run::{Context, Halt};

/// Enough to fill the model's batches, and few enough that progress shows and Stop is prompt.
pub const ROWS_AT_ONCE: usize = 256;

/// Fetches the model first, if this is its first use.
pub async fn load(model: &BuiltIn, cx: &Context) -> Result<Arc<Embedder>, Halt> {
    let loaded = cx.control().unless_halted(model.load(|done, total| cx.show_download(Some((done, total))))).await;
    cx.show_download(None);
    loaded?.map_err(|error| Halt::Paused(error.to_string()))
}

pub struct Chooser<'a> {
    classifier: Arc<Classifier>,
    choices: &'a Choices,
    model: &'a BuiltIn,
}

impl<'a> Chooser<'a> {
    pub async fn new(model: &'a BuiltIn, question: &'a Question, cx: &Context) -> Result<Chooser<'a>, Halt> {
        let choices = question
            .frame
            .choices
            .as_ref()
            .ok_or_else(|| Halt::Failed("The built-in model cannot answer this.".to_owned()))?;
        let (embedder, labels) = (load(model, cx).await?, choices.labels.clone());
        let classifier = blocking(move || Classifier::new(embedder, &labels))
            .await
            .map_err(|error| Halt::Failed(error.to_string()))?;
        Ok(Chooser { classifier: Arc::new(classifier), choices, model })
    }

    /// A verdict for each job, with the text that it was about.
    pub async fn choose(
        &self,
        step: &AiStep,
        subject: &Subject,
        jobs: &[Job],
        cx: &Context,
    ) -> Result<Vec<(Verdict, String)>, Halt> {
        let run = cx.run_id().expect("only a recorded run asks");
        let texts = jobs.iter().map(|job| Ok(step.render(subject, job.row)?.text)).collect::<Result<Vec<_>, Halt>>()?;
        let classifier = self.classifier.clone();
        let (outcomes, texts) =
            blocking(move || (classifier.classify(&texts.iter().map(String::as_str).collect::<Vec<_>>()), texts)).await;
        let verdict = |outcome: Result<Vec<f32>, rowmill_embed::Error>| Verdict {
            share_size: None,
            run,
            last_attempt: None,
            answer: outcome
                .map(|probabilities| self.choices.answer(&probabilities).to_string())
                .map_err(|error| error.to_string()),
            served_model: Some(self.model.id()),
            usage: Usage::default(),
            cost: Usd::ZERO,
        };
        Ok(outcomes.into_iter().map(verdict).zip(texts).collect())
    }
}
