//! Trying each economy on a sample, beside the node's own answers to the same rows.

use std::sync::Arc;

use ahash::HashSet;
use async_trait::async_trait;
use indexmap::IndexSet;
use parking_lot::Mutex;
use rowmill_cascade::{Classifier, Forecast, Observation};
use rowmill_llm::Usd;
use rowmill_table::{counted, thousands};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::cascade::{Bid, Cascade, Stage, bid_of, embed, question_for};
use crate::ai::question::Question;
use crate::ai::step::AiStep;
use crate::ai::survey::Survey;
use crate::background::blocking;
use crate::journal::Verdict;
use crate::kind::{Inputs, Outputs, Step};
use crate::run::{Context, Halt};

const BATCH_SAVING: f64 = 0.5;
const DIFFERENCES_SHOWN: usize = 3;

/// What one economy came to.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EconomyOffer {
    pub title: String,
    /// What to set under `economy` to adopt it.
    pub setting: &'static str,
    pub value: Value,
    /// The share of the cost. Null where a price is unknown or nothing.
    pub saving: Option<f64>,
    /// The share of rows whose answer is the same. Null where it was not tried.
    pub agreement: Option<f64>,
    pub method: String,
    /// A few answers that changed, as they were and as they became.
    pub differences: Vec<[String; 2]>,
}

/// A node's step with one economy switched on.
pub struct Candidate {
    pub setting: &'static str,
    pub value: Value,
    pub step: Arc<dyn Step>,
}

/// Takes the place of a node's step, in a test of that node on the sample.
pub struct EconomyTrial {
    /// With no economy.
    pub plain: Arc<dyn Step>,
    pub candidates: Vec<Candidate>,
    pub table_rows: usize,
    pub offers: Mutex<Vec<EconomyOffer>>,
}

/// The sample's rows that the node's own model answered, and its verdicts.
struct Baseline {
    survey: Survey,
    rows: Vec<usize>,
    verdicts: Vec<Verdict>,
}

#[async_trait]
impl Step for EconomyTrial {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let outputs = self.plain.clone().run(cx.clone(), inputs.clone()).await?;
        let (plain, context, given) = (self.plain.clone(), cx.clone(), inputs.clone());
        let baseline = blocking(move || Baseline::read(ai(&plain), &context, &given)).await?;
        for candidate in &self.candidates {
            let step = ai(&candidate.step);
            step.share_passages_of(ai(&self.plain));
            let offer = match &step.cascade {
                _ if step.economy.batch => Some(candidate.batch()),
                // The sample is asked about without what a search would have found.
                _ if step.search.is_some() => None,
                Some(cascade) => candidate.try_cascade(&cx, &baseline, cascade, self.table_rows).await?,
                None => candidate.try_packing(&cx, &baseline, step.question(&inputs, &cx.moment())?).await?,
            };
            self.offers.lock().extend(offer);
        }
        Ok(outputs)
    }
}

fn ai(step: &Arc<dyn Step>) -> &AiStep {
    step.as_ai().expect("only an AI node has economies")
}

impl Baseline {
    fn read(step: &AiStep, cx: &Context, inputs: &Inputs) -> Result<Baseline, Halt> {
        let (moment, reach) = (cx.moment(), cx.reach());
        let subject = Arc::new(step.subject(inputs, None, cx.reach(), &moment));
        let survey = step.survey(cx, step.question(inputs, &moment)?, subject, &HashSet::default())?;
        let ids = survey.subject.rows.ids();
        let sample = Vec::from_iter((0..ids.len()).filter(|&row| reach.covers(row, ids[row])));
        let verdicts = step.answers(cx, &survey.question, &survey.subject, &sample)?;
        let (rows, verdicts) = sample.into_iter().zip(verdicts).filter_map(|(row, one)| Some((row, one?))).unzip();
        Ok(Baseline { survey, rows, verdicts })
    }

    /// What counts when two answers are compared: the choice, or where there is none the whole answer.
    fn gist(&self, verdict: &Verdict, row: usize) -> Value {
        let (Survey { question, subject, .. }, answer) = (&self.survey, verdict.answer.as_deref().unwrap_or_default());
        question.class_of(answer, subject, row).unwrap_or_else(|| serde_json::from_str(answer).unwrap_or_default())
    }

    fn gists(&self) -> Vec<Value> {
        self.verdicts.iter().zip(&self.rows).map(|(verdict, &row)| self.gist(verdict, row)).collect()
    }

    /// What `others`, the same rows asked in another way, cost beside these.
    fn share_of_cost(&self, others: &[Option<Verdict>], question: &Question) -> Option<f64> {
        let pairs = self.verdicts.iter().zip(others).filter_map(|(own, other)| Some([own.cost, other.as_ref()?.cost]));
        let [own, other] = pairs.fold([Usd::ZERO; 2], |sum, pair| [sum[0] + pair[0], sum[1] + pair[1]]);
        let is_priced = question.models().iter().all(|model| model.pricing.price().is_some());
        (is_priced && own > Usd::ZERO).then(|| other.picodollars() as f64 / own.picodollars() as f64)
    }
}

impl Candidate {
    fn offer(&self, title: String, method: String) -> EconomyOffer {
        let (setting, value) = (self.setting, self.value.clone());
        EconomyOffer { title, setting, value, saving: None, agreement: None, method, differences: Vec::new() }
    }

    fn batch(&self) -> EconomyOffer {
        let method = "From the provider's price list, and not tried. The same model gets the same prompts, and answers within 24 hours.";
        EconomyOffer { saving: Some(BATCH_SAVING), ..self.offer("Wait for half price".to_owned(), method.to_owned()) }
    }

    /// The answers to `question` for the baseline's rows. None in a quote, which only adds up their cost.
    async fn ask(
        &self,
        cx: &Context,
        baseline: &Baseline,
        stage: &'static str,
        question: Question,
    ) -> Result<Option<(Vec<Option<Verdict>>, Option<f64>)>, Halt> {
        let (step, context, subject) = (self.step.clone(), cx.clone(), baseline.survey.subject.clone());
        let survey = blocking(move || ai(&step).survey(&context, question, subject, &HashSet::default())).await?;
        cx.tally(survey.estimate, 0, Usd::ZERO);
        if cx.run_id().is_none() {
            return Ok(None);
        }
        let (step, question) = (ai(&self.step), survey.question.clone());
        cx.begin_stage(Some((stage, baseline.survey.results.clone())));
        step.buy(cx, survey).await?;
        let verdicts = step.answers(cx, &question, &baseline.survey.subject, &baseline.rows)?;
        let share_of_cost = baseline.share_of_cost(&verdicts, &question);
        Ok(Some((verdicts, share_of_cost)))
    }

    async fn try_packing(
        &self,
        cx: &Context,
        baseline: &Baseline,
        question: Question,
    ) -> Result<Option<EconomyOffer>, Halt> {
        // Or the journal would answer with the very answers that these are to be compared with.
        let asked = self.ask(cx, baseline, "Packing", question.set_apart("packed in a trial")).await?;
        let Some((packed, share_of_cost)) = asked.filter(|_| !baseline.rows.is_empty()) else { return Ok(None) };
        let gists =
            packed.iter().zip(&baseline.rows).map(|(one, &row)| one.as_ref().map(|one| baseline.gist(one, row)));
        let changed =
            Vec::from_iter(baseline.gists().into_iter().zip(gists).filter(|(own, other)| other.as_ref() != Some(own)));
        let (rows, same) = (baseline.rows.len(), baseline.rows.len() - changed.len());
        let caveat = match baseline.survey.question.frame.pick {
            Some(_) => "",
            None => " Written text is seldom the same twice, so read the differences.",
        };
        let method = format!(
            "{} of {} got the very same answer, asked alone and together.{caveat}",
            thousands(same),
            counted(rows, "row")
        );
        let text = |gist: &Value| gist.as_str().map_or_else(|| gist.to_string(), str::to_owned);
        let difference =
            |(own, other): &(Value, Option<Value>)| [text(own), other.as_ref().map_or("(failed)".to_owned(), text)];
        Ok(Some(EconomyOffer {
            saving: share_of_cost.map(|share| 1.0 - share),
            agreement: Some(same as f64 / rows as f64),
            differences: changed.iter().take(DIFFERENCES_SHOWN).map(difference).collect(),
            ..self.offer(format!("{} rows per call", self.value), method)
        }))
    }

    async fn try_cascade(
        &self,
        cx: &Context,
        baseline: &Baseline,
        cascade: &Cascade,
        table_rows: usize,
    ) -> Result<Option<EconomyOffer>, Halt> {
        let (step, Baseline { survey, rows, .. }, gists) = (ai(&self.step), baseline, baseline.gists());
        let (bids, share_of_cost, stage, outlook): (Vec<Option<Bid>>, _, _, _) = match &cascade.stage {
            Stage::Classifier(_) if cx.run_id().is_none() => return Ok(None),
            Stage::Classifier(model) => {
                let (places, vectors) = embed(step, cx, survey, model, rows).await?;
                let mut classes = IndexSet::new();
                let numbers = Vec::from_iter(places.iter().map(|&place| classes.insert_full(gists[place].clone()).0));
                let guesses = blocking(move || Classifier::guess_each_from_the_others(&vectors, &numbers)).await;
                let mut bids = Vec::from_iter(rows.iter().map(|_| None));
                for (place, guess) in places.into_iter().zip(guesses) {
                    bids[place] = bid_of(guess, &classes, survey, rows[place]);
                }
                (bids, Some(0.0), "a classifier", " It goes on learning in a run, and usually saves more.")
            }
            Stage::Model(model) => {
                let asked = self.ask(cx, baseline, "Cheaper model", question_for(model, &survey.question, step, cx));
                let Some((verdicts, share_of_cost)) = asked.await? else { return Ok(None) };
                let bid =
                    |(verdict, &row): (Option<Verdict>, _)| survey.question.stated_bid(verdict?, &survey.subject, row);
                (
                    verdicts.into_iter().zip(rows).map(bid).collect(),
                    share_of_cost,
                    &*model.id,
                    " The saving is after its own cost.",
                )
            }
        };
        let observe = |(bid, gist): (Option<Bid>, &Value)| {
            bid.map(|bid| Observation { sureness: bid.sureness, agrees: bid.class == *gist })
        };
        let (sample, target) = (Vec::from_iter(bids.into_iter().zip(&gists).map(observe)), cascade.target);
        let agreed = sample.iter().flatten().filter(|one| one.agrees).count();
        let Forecast { avoided, agreement } = blocking(move || Forecast::new(&sample, table_rows, target)).await;
        let method = format!(
            "By itself it agreed on {} of {}. Going by those, it would be sure enough of {:.0}% of your {}.{outlook}",
            thousands(agreed),
            counted(rows.len(), "row"),
            avoided * 100.0,
            counted(table_rows, "row"),
        );
        let offer = self.offer(format!("Cascade with {stage}"), method);
        Ok(Some(EconomyOffer {
            saving: share_of_cost.map(|share| avoided - share),
            agreement: Some(agreement),
            ..offer
        }))
    }
}
