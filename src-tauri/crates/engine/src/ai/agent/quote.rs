//! What rows are likely to cost, where each takes an unknown number of steps.

use jiff::Timestamp;
use rowmill_llm::Usd;

use super::Conduct;
use crate::ai::estimate::{Estimator, Size, Terms};
use crate::ai::step::{AiStep, Limits};
use crate::ai::survey::Job;
use crate::ai::{Estimate, Subject};
use crate::run::Context;

/// What a step and the results of its calls may add to every later prompt.
const TOKENS_ADDED_BY_A_STEP: u64 = 1000;

impl Conduct {
    /// Raises the top of the node's quote by what its tools would buy, were each called once for each of `jobs`.
    pub(in crate::ai) async fn quote_tools(&self, step: &AiStep, subject: &Subject, jobs: &[Job], cx: &Context) {
        let rows = subject.seen.pick(jobs.iter().flat_map(|job| subject.seen_rows(job.row)));
        let inputs = subject.inputs.with_main(&rows).without(&step.labels);
        for offer in self.tools.offers() {
            if let Some(Estimate { high_usd, .. }) = offer.tool.quote(cx, &inputs).await {
                cx.tally(Estimate { high_usd, ..std::iter::empty().sum() }, 0, Usd::ZERO);
            }
        }
    }

    /// `once` is the estimate were each row a single call, and `sizes` are those of the rows' first prompts. So many
    /// `repeats` have been worked on before, and cost nothing if their tools give what they gave then.
    pub(in crate::ai) fn quote(
        &self,
        step: &AiStep,
        once: Estimate,
        estimator: &Estimator,
        sizes: &[(Size, u64)],
        repeats: usize,
    ) -> Estimate {
        let (fewest, most) = self.steps;
        let at_step = |number: usize| {
            sizes.iter().map(move |&(size, rows)| {
                let most = size.most + number as u64 * TOKENS_ADDED_BY_A_STEP;
                (Size { most, is_certain: size.is_certain && number < fewest, ..size }, rows)
            })
        };
        // What it has learnt is of whole rows, with all their steps.
        let steps = if estimator.has_learnt() { 1 } else { most };
        let sizes: Vec<_> = (0..steps).flat_map(at_step).collect();
        let max_output_tokens = step.limits.max_output_tokens.saturating_mul((most / steps) as u32);
        let limits = Limits { max_output_tokens, ..step.limits };
        let range = |role: &super::Role| {
            let mut question = role.question(step, Timestamp::UNIX_EPOCH);
            question.manner.searches &= !estimator.has_learnt();
            estimator.range(&sizes, &question, &limits, Terms::default())
        };
        let (lows, highs): (Vec<_>, Vec<_>) = self.roles.iter().map(range).unzip();
        let unpaid = |low: Usd| {
            Usd::from_picodollars(low.picodollars() / once.rows.max(1) as i64)
                .times(once.rows.saturating_sub(repeats) as u64)
        };
        Estimate {
            calls: once.rows * fewest,
            low_usd: lows.into_iter().min().flatten().map(unpaid),
            high_usd: highs.into_iter().collect::<Option<Vec<_>>>().and_then(|highs| highs.into_iter().max()),
            ..once
        }
    }
}
