//! On made-up stages, some of them built to mislead.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rowmill_cascade::{Audit, Classifier, Learner, Offer, Target, Vectors};

use crate::simulation::{Known, Outcome, Summary, audit, single, summarise, train};

const TARGET: Target = Target { agreement: 0.95, confidence: 0.95 };
const ROWS: usize = 1_000;

/// The first row is the surest.
fn wrong_where(is_wrong: impl Fn(usize) -> bool) -> Vec<Known> {
    (0..ROWS).map(|place| single(-(place as f64), !is_wrong(place))).collect()
}

fn draws(name: &str, known: &[Known], target: Target, count: u64) -> Summary {
    let rows = known.iter().map(|(offer, _)| offer.rows).sum();
    summarise(name, (0..count).map(|seed| audit(known, rows, target, seed)), target)
}

/// Points around one centre for each class, of which there are four.
fn clusters(rng: &mut Rng) -> (Vec<Vec<f32>>, Vec<usize>) {
    let point = |row: usize| {
        let point = Vec::from_iter((0..16).map(|axis| f32::from(axis == row % 4) + rng.f32() - 0.5));
        let length = point.iter().map(|part| part * part).sum::<f32>().sqrt();
        (point.iter().map(|part| part / length).collect(), row % 4)
    };
    (0..ROWS).map(point).unzip()
}

#[test]
fn wherever_the_wrong_answers_lie_the_target_is_missed_less_often_than_the_risk() {
    let stages = [
        ("the surest are wrong", wrong_where(|place| place < 60)),
        ("just too many, evenly", wrong_where(|place| place % 16 == 0)),
        ("a cliff", wrong_where(|place| place > 600)),
        ("a band", wrong_where(|place| (300..370).contains(&place))),
        ("all equally sure", (0..ROWS).map(|row| single(0.9, row >= 100)).collect()),
    ];
    for (name, known) in stages {
        assert!(draws(name, &known, TARGET, 2_000).missed <= 0.05, "{name}");
    }
}

#[test]
fn one_wrong_answer_for_many_identical_rows_counts_for_them_all() {
    let mut known = wrong_where(|_| false);
    known.extend([(Offer { sureness: 1.0, rows: 5 }, false); 12]);
    assert!(draws("repeated rows", &known, TARGET, 1_000).missed <= 0.05);
}

#[test]
fn a_row_that_is_repeated_very_often_is_bought_and_spoils_nothing() {
    let mut known = wrong_where(|_| false);
    known.push((Offer { sureness: 1.0, rows: 200 }, false));
    let Outcome { avoided, agreement } = audit(&known, ROWS + 200, TARGET, 1);
    assert!(avoided > 0.6 && agreement == 1.0);
}

#[test]
fn a_faultless_stage_costs_only_the_sample() {
    let sample = Audit::sample_size(ROWS, ROWS, TARGET).unwrap();
    assert!(sample < ROWS / 4);
    assert_eq!(audit(&wrong_where(|_| false), ROWS, TARGET, 1).avoided, (ROWS - sample) as f64 / ROWS as f64);
}

#[test]
fn the_sample_is_a_smaller_share_of_a_larger_table() {
    assert!(Audit::sample_size(1_000_000, 1_000_000, TARGET).unwrap() < 30_000);
    assert_eq!(Audit::sample_size(15, 15, TARGET), None);
    assert_eq!(Audit::sample_size(0, 0, TARGET), None);
}

#[test]
fn a_stage_no_better_than_a_coin_answers_nothing() {
    assert!(draws("a coin", &wrong_where(|place| place % 2 == 0), TARGET, 200).avoided < 0.005);
}

#[test]
fn a_classifier_learns_classes_that_lie_apart_and_the_same_seed_does_the_same() {
    let (vectors, classes) = clusters(&mut Rng::with_seed(1));
    let run = || audit(&train(&vectors, &classes, TARGET, 2), ROWS, TARGET, 3);
    assert!(run().avoided > 0.6 && run().agreement >= 0.95, "{:?}", run());
    assert_eq!(run(), run());
}

#[test]
fn classes_that_the_vectors_say_nothing_of_are_left_to_the_strong_model() {
    let mut rng = Rng::with_seed(1);
    let (vectors, mut classes) = clusters(&mut rng);
    rng.shuffle(&mut classes);
    assert_eq!(audit(&train(&vectors, &classes, TARGET, 2), ROWS, TARGET, 3).avoided, 0.0);
}

#[test]
fn a_guess_from_the_other_examples_is_that_of_a_classifier_trained_without_it() {
    let (vectors, classes) = clusters(&mut Rng::with_seed(1));
    let guesses = Classifier::guess_each_from_the_others(&Vectors::new(&vectors[..40]), &classes[..40]);
    let learner = Learner::new(Vectors::new(&vectors[..1]), 1, TARGET, 0);
    let (classifier, first) = learner.recalling(&Vectors::new(&vectors[1..40]), &classes[1..40]).finish();
    let without = classifier.guess(&first)[0];
    assert!(guesses[0].class == without.class && (guesses[0].sureness - without.sureness).abs() < 1e-4);
}

#[test]
fn with_no_row_to_choose_there_is_no_lesson() {
    let (vectors, classes) = clusters(&mut Rng::with_seed(1));
    let learner = Learner::new(Vectors::new(&[]), ROWS, TARGET, 0);
    assert_eq!(learner.recalling(&Vectors::new(&vectors[..30]), &classes[..30]).next_lesson(), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_stage_and_target_keep_the_risk(
        stage in prop::collection::vec((0..8u8, 1..4usize, prop::bool::weighted(0.8)), 1..300),
        agreement in 0.8..0.99,
        confidence in 0.8..0.9,
    ) {
        let known = Vec::from_iter(stage.into_iter().map(|(level, rows, agrees)| (Offer { sureness: level.into(), rows }, agrees)));
        let target = Target { agreement, confidence };
        prop_assert!(draws("any", &known, target, 600).missed <= 1.0 - confidence);
    }
}
