//! One cascade from start to finish: bids, the audit's sample, and a ruling on every row.
//!
//! Its path follows from the rows and the strong model's answers alone. So a run that is cut short takes the
//! same path again, and finds in the journal what it has paid for.

use std::sync::Arc;

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;
use rowmill_cascade::{Audit, Offer, Ruling, Target};
use rowmill_llm::{Usage, Usd};
use serde_json::{Value, json};

use super::docket::{Entry, Ruled};
use super::{Bid, Cascade, Stage, cheaper_model, classifier};
use crate::ai::step::AiStep;
use crate::ai::survey::{Job, Survey};
use crate::background::blocking;
use crate::journal::{Key, Verdict};
use crate::run::{Context, Halt};

/// One request, and all the rows that make it.
pub struct Case {
    pub key: Key,
    pub rows: Vec<usize>,
}

pub struct Hearing<'a> {
    pub step: &'a Arc<AiStep>,
    pub cx: &'a Context,
    pub survey: &'a Survey,
    pub target: Target,
    /// Those that await a ruling.
    pub cases: Vec<Case>,
    unbought: HashMap<Key, &'a Job>,
}

impl AiStep {
    /// Answers what rows a cascade can, and leaves in `survey` the jobs that are still to be bought. Returns why it
    /// did not try, if it did not.
    pub(in crate::ai) async fn run_cascade(
        self: &Arc<Self>,
        cx: &Context,
        survey: &mut Survey,
    ) -> Result<Option<String>, Halt> {
        let Some(cascade) = self.cascade_in(cx) else { return Ok(None) };
        if let Err(reason) = cascade.prospect(survey, cx) {
            return Ok(survey.docket.undecided(&survey.jobs).next().map(|_| reason));
        }
        if !self.batches_about(cx, &survey.question).await?.is_empty() {
            return Ok(Some("its rows were already out in a batch".to_owned()));
        }
        let cases = cases(survey, |one| one.is_covered() && !one.was_known(cx));
        let unbought = survey.jobs.iter().map(|job| (job.key, job)).collect();
        let mut hearing = Hearing { step: self, cx, survey, target: cascade.target, cases, unbought };
        let rulings = hearing.hold(cascade).await?;
        let asked = survey.jobs.iter().map(|job| job.key).filter(|key| !hearing.unbought.contains_key(key));
        let asked: HashSet<Key> = asked.collect();
        cx.begin_stage(None);

        let Survey { docket, jobs, question, subject, results, .. } = survey;
        for entry in docket.entries.iter_mut().filter(|one| one.is_covered()) {
            entry.ruled = Some(rulings.get(&entry.key).cloned().unwrap_or(Ruled::Refused));
        }
        jobs.retain(|job| {
            let Some(Ruled::Stands(answer)) = rulings.get(&job.key) else { return !asked.contains(&job.key) };
            let cells = question.cells(answer, &subject.asked(job.row, "")).expect("it was read when it was bid");
            results.answer(job.rows(), |columns| question.fill(&cells, columns));
            false
        });
        Ok(None)
    }
}

/// The rows that `is_wanted`. Ids are hashes, so their order is random, and the same however the table is sorted.
pub fn cases(survey: &Survey, is_wanted: impl Fn(&Entry) -> bool) -> Vec<Case> {
    let mut entries = Vec::from_iter(survey.docket.entries.iter().filter(|entry| is_wanted(entry)));
    entries.sort_by_key(|entry| survey.subject.rows.ids()[entry.row].0);
    let mut rows = IndexMap::<Key, Vec<usize>>::new();
    entries.into_iter().for_each(|entry| rows.entry(entry.key).or_default().push(entry.row));
    rows.into_iter().map(|(key, rows)| Case { key, rows }).collect()
}

impl Hearing<'_> {
    /// Journals a ruling for every row that the target is over, and returns those on the bids.
    async fn hold(&mut self, cascade: &Cascade) -> Result<HashMap<Key, Ruled>, Halt> {
        let bids = match &cascade.stage {
            Stage::Classifier(model) => classifier::bids(self, model).await?,
            Stage::Model(model) => cheaper_model::bids(self, model).await?,
        };
        let offer = |(case, bid): &(usize, Bid)| Offer { sureness: bid.sureness, rows: self.cases[*case].rows.len() };
        let (offers, target, seed) = (Vec::from_iter(bids.iter().map(offer)), self.target, self.seed("audit"));
        let (_, covered) = self.survey.docket.open_rows(&self.survey.jobs, self.cx);
        let audit = blocking(move || Audit::new(&offers, covered, target, seed)).await;
        let sample = audit.sample();
        let classes = self.ask("Checking", &Vec::from_iter(sample.iter().map(|&offer| bids[offer].0))).await?;
        let strong: HashMap<usize, Option<Value>> = sample.into_iter().zip(classes).collect();
        // A row that the strong model failed on counts against the cheap stage.
        let agrees = |offer: usize| strong[&offer].as_ref() == Some(&bids[offer].1.class);

        let (mut rulings, mut sources) = (HashMap::default(), HashMap::default());
        for (offer, (ruling, (case, bid))) in audit.rule(agrees).into_iter().zip(&bids).enumerate() {
            let ruled = match ruling {
                Ruling::Stands => Ruled::Stands(bid.answer.clone()),
                Ruling::Checked => Ruled::Checked { agrees: agrees(offer), class: strong[&offer].clone() },
                Ruling::Refused => continue,
            };
            rulings.insert(self.cases[*case].key, ruled);
            sources.extend(bid.source.as_ref().map(|source| (self.cases[*case].key, source)));
        }
        let run = self.cx.run_id().expect("only a recorded run asks");
        let record = |Case { key, .. }| {
            let (ruled, source) = (rulings.get(&key).unwrap_or(&Ruled::Refused), sources.get(&key));
            let verdict = Verdict {
                run,
                last_attempt: source.and_then(|source| source.last_attempt),
                answer: Ok(serde_json::to_string(ruled).expect("plain data always encodes")),
                served_model: None,
                usage: Usage::default(),
                share_size: None,
                cost: source.map_or(Usd::ZERO, |source| source.cost),
            };
            Some((self.survey.docket.ruling_key(key)?, verdict))
        };
        let covered = cases(self.survey, Entry::is_covered);
        self.cx.conclude_together(covered.into_iter().filter_map(record).collect()).await?;
        Ok(rulings)
    }

    /// Each purpose has a seed of its own, so that what a stage learns from has no bearing on what is checked.
    pub fn seed(&self, purpose: &str) -> u64 {
        let mut hasher = blake3::Hasher::new_derive_key(purpose);
        let Survey { question, subject, .. } = self.survey;
        // A prompt that was reworded to suit one sample is checked on another.
        hasher.update(json!([question.frame.instructions, question.manner.guidance]).to_string().as_bytes());
        for case in &self.cases {
            hasher.update(&subject.rows.ids()[case.rows[0]].0.to_le_bytes());
        }
        u64::from_le_bytes(*hasher.finalize().as_bytes().first_chunk().expect("a hash is longer than a seed"))
    }

    /// The strong model's class for each of these cases, which is bought where the journal lacks it.
    pub async fn ask(&mut self, stage: &'static str, cases: &[usize]) -> Result<Vec<Option<Value>>, Halt> {
        let jobs = cases.iter().filter_map(|&case| self.unbought.remove(&self.cases[case].key)).cloned().collect();
        self.begin(stage);
        self.step.buy(self.cx, self.survey.part(jobs)).await?;
        self.classes(cases.iter().map(|&case| &self.cases[case]))
    }

    /// What the journal holds of the strong model's answers to these.
    pub fn classes<'c>(&self, cases: impl Iterator<Item = &'c Case>) -> Result<Vec<Option<Value>>, Halt> {
        let (journal, Survey { question, subject, .. }) = (self.cx.moment().read_journal()?, self.survey);
        let class = |case: &Case| {
            let answer = journal.verdict(case.key)?.and_then(|verdict| verdict.answer.ok());
            Ok(answer.and_then(|answer| question.class_of(&answer, subject, case.rows[0])))
        };
        cases.map(class).collect()
    }

    pub fn begin(&self, stage: &'static str) {
        self.cx.begin_stage(Some((stage, self.survey.results.clone())));
    }
}
