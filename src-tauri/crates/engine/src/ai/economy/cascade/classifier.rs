//! Bids from a classifier that the strong model teaches, on the built-in model's embeddings.

use std::sync::Arc;

use indexmap::IndexSet;
use parking_lot::Mutex;
use rowmill_cascade::{Guess, Learner, MAX_POOL, Vectors};
use serde_json::{Value, json};

use super::Bid;
use super::hearing::{Case, Hearing, cases};
use crate::ai::builtin::{ROWS_AT_ONCE, load};
use crate::ai::step::AiStep;
use crate::ai::survey::Survey;
use crate::background::blocking;
use crate::models::BuiltIn;
use crate::run::{Context, Halt, Tally};

const REASON: &str = "Chosen by the classifier, for its likeness to rows that the model answered.";

pub async fn bids(hearing: &mut Hearing<'_>, model: &BuiltIn) -> Result<Vec<(usize, Bid)>, Halt> {
    let (step, cx, survey) = (hearing.step, hearing.cx, hearing.survey);
    let rows = Vec::from_iter(hearing.cases.iter().map(|case| case.rows[0]));
    let (pool, vectors) = embed(step, cx, survey, model, &rows[..rows.len().min(MAX_POOL)]).await?;
    let mut learner = Learner::new(vectors, rows.len(), hearing.target, hearing.seed("lessons"));
    let mut classes = IndexSet::new();

    let known = cases(survey, |entry| entry.was_known(cx));
    let known: Vec<&Case> = known.iter().take(Learner::MAX_RECALLED).collect();
    let answered = hearing.classes(known.iter().copied())?.into_iter().zip(known);
    let (answers, recalled): (Vec<_>, Vec<_>) =
        answered.filter_map(|(class, case)| Some((class?, case.rows[0]))).unzip();
    let (places, vectors) = embed(step, cx, survey, model, &recalled).await?;
    let numbers = Vec::from_iter(places.iter().map(|&place| classes.insert_full(answers[place].clone()).0));
    learner = blocking(move || learner.recalling(&vectors, &numbers)).await;

    let (mut is_taught, mut answers) = (vec![false; rows.len()], Vec::new());
    loop {
        let lesson;
        (lesson, learner) = blocking(move || {
            answers.into_iter().for_each(|(place, class)| learner.learn(place, class));
            (learner.next_lesson(), learner)
        })
        .await;
        let Some(lesson) = lesson else { break };
        let cases = Vec::from_iter(lesson.iter().map(|&place| pool[place]));
        cases.iter().for_each(|&case| is_taught[case] = true);
        let taught = lesson.into_iter().zip(hearing.ask("Teaching", &cases).await?);
        answers = taught.filter_map(|(place, class)| Some((place, classes.insert_full(class?).0))).collect();
    }

    let (classifier, vectors) = learner.finish();
    let (classifier, mut first, mut bids) = (Arc::new(classifier), Some((pool, vectors)), Vec::new());
    for (part, rows) in rows.chunks(MAX_POOL).enumerate() {
        let (places, vectors) = match first.take() {
            Some(pool) => pool,
            None => embed(step, cx, survey, model, rows).await?,
        };
        let classifier = classifier.clone();
        for (place, guess) in places.into_iter().zip(blocking(move || classifier.guess(&vectors)).await) {
            let case = part * MAX_POOL + place;
            bids.extend(
                bid_of(guess, &classes, survey, rows[place]).filter(|_| !is_taught[case]).map(|bid| (case, bid)),
            );
        }
    }
    Ok(bids)
}

/// None where the node's own threshold would turn the guess into something else.
pub fn bid_of(guess: Guess, classes: &IndexSet<Value>, survey: &Survey, row: usize) -> Option<Bid> {
    let (class, field) = (&classes[guess.class], survey.question.frame.pick.as_ref()?.field);
    let answer = json!({ field: class, "confidence": (guess.sureness * 100.0).floor() / 100.0, "reasoning": REASON });
    survey.question.bid(answer.to_string(), guess.sureness, &survey.subject, row).filter(|bid| bid.class == *class)
}

/// The places in `rows` of those whose text the model can read, and their vectors.
pub async fn embed(
    step: &AiStep,
    cx: &Context,
    survey: &Survey,
    model: &BuiltIn,
    rows: &[usize],
) -> Result<(Vec<usize>, Vectors), Halt> {
    let (embedder, outcomes) = (load(model, cx).await?, Mutex::new(Vec::new()));
    let work = async |rows: &[usize]| {
        let texts = rows.iter().map(|&row| Ok(step.render(&survey.subject, row)?.text));
        let (texts, embedder) = (texts.collect::<Result<Vec<_>, Halt>>()?, embedder.clone());
        let vectors = blocking(move || embedder.embed_each(&Vec::from_iter(texts.iter().map(String::as_str)))).await;
        outcomes.lock().extend(vectors);
        Ok(Tally { done: rows.len(), failed: 0 })
    };
    cx.begin_stage(Some(("Reading", survey.results.clone())));
    // One batch at a time keeps them in order, and each uses every core.
    cx.work_through(&survey.results, rows, ROWS_AT_ONCE, 1, &work).await?;
    let read = outcomes.into_inner().into_iter().enumerate().filter_map(|(place, vector)| Some((place, vector.ok()?)));
    let (places, vectors): (_, Vec<_>) = read.unzip();
    Ok((places, Vectors::new(&vectors)))
}
