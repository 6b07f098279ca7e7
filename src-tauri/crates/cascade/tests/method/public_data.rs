//! Against public data, which is kept outside the repository. `--nocapture` prints the figures in docs/economy.md.

use std::path::Path;

use rowmill_cascade::{Classifier, Forecast, Guess, Observation, Target, Vectors};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::models::ENGLISH;
use crate::simulation::{Summary, audit, single, summarise, train};

fn read<Row: DeserializeOwned>(name: &str) -> Option<Vec<Row>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../../shared/data/{name}.csv"));
    if !path.exists() {
        println!("Skipped: {} is absent.", path.display());
        return None;
    }
    Some(csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect())
}

/// People's labels stand in for the strong model.
fn with_the_classifier(name: &str) -> Option<Summary> {
    const TRIAL_ROWS: usize = 200;
    const TRAININGS: u64 = 5;
    const AUDITS_OF_EACH: u64 = 400;
    let target = Target { agreement: 0.95, confidence: 0.95 };
    let rows: Vec<(String, String)> = read(name)?;
    let vectors = ENGLISH.embed(&Vec::from_iter(rows.iter().map(|(text, _)| text.as_str()))).unwrap();
    let mut labels = Vec::from_iter(rows.iter().map(|(_, label)| label));
    labels.sort();
    labels.dedup();
    let classes = Vec::from_iter(rows.iter().map(|(_, label)| labels.binary_search(&label).unwrap()));
    let outcomes = (0..TRAININGS).flat_map(|training| {
        let (known, rows) = (train(&vectors, &classes, target, training), rows.len());
        (0..AUDITS_OF_EACH).map(move |draw| audit(&known, rows, target, TRAININGS + training * AUDITS_OF_EACH + draw))
    });
    let summary = summarise(name, outcomes, target);

    let guesses = Classifier::guess_each_from_the_others(&Vectors::new(&vectors[..TRIAL_ROWS]), &classes[..TRIAL_ROWS]);
    let observe =
        |(guess, &class): (&Guess, _)| Some(Observation { sureness: guess.sureness, agrees: guess.class == class });
    let forecast = Forecast::new(&Vec::from_iter(guesses.iter().zip(&classes).map(observe)), rows.len(), target);
    println!("{name}: a trial on {TRIAL_ROWS} rows foresees {:.3}", forecast.avoided);
    assert!(forecast.avoided <= summary.avoided, "a trial must not promise more than a run gives");
    Some(summary)
}

#[derive(Deserialize)]
struct Scored {
    /// The strong model's answer, 0 or 1.
    label: f64,
    /// The cheaper model's probability of 1.
    proxy_score: f64,
}

fn with_a_cheaper_model(name: &str) -> Option<Summary> {
    let target = Target { agreement: 0.9, confidence: 0.9 };
    let offer = |Scored { label, proxy_score: score }| single(score.max(1.0 - score), (score >= 0.5) == (label == 1.0));
    let known = Vec::from_iter(read(name)?.into_iter().map(offer));
    Some(summarise(name, (0..2_000).map(|seed| audit(&known, known.len(), target, seed)), target))
}

#[test]
fn the_classifier_avoids_55_percent_of_calls_at_95_percent_agreement() {
    for summary in ["labelled/banking77", "labelled/sentiment-sentences"].into_iter().filter_map(with_the_classifier) {
        assert!(summary.avoided >= 0.55 && summary.missed <= 0.05, "{summary:?}");
    }
}

#[test]
fn a_cheaper_model_saves_what_it_can_and_keeps_the_risk_even_when_confidently_wrong() {
    for (name, least) in [("court_opinion", 0.6), ("reviews", 0.4), ("wiki_talk", 0.45), ("screenplay", 0.0)] {
        let Some(summary) = with_a_cheaper_model(&format!("cascade/{name}")) else { continue };
        assert!(summary.avoided >= least && summary.missed <= 0.1, "{name}: {summary:?}");
    }
}
