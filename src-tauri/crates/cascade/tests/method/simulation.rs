//! Cascades in which the strong model's every answer is known, so that what was missed can be counted.

use rowmill_cascade::{Audit, Learner, Offer, Ruling, Target, Vectors};

/// An offer, and whether the strong model agrees with it.
pub type Known = (Offer, bool);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// The share of the rows that the cheap stage answered.
    pub avoided: f64,
    pub agreement: f64,
}

pub fn single(sureness: f64, agrees: bool) -> Known {
    (Offer { sureness, rows: 1 }, agrees)
}

pub fn audit(known: &[Known], table_rows: usize, target: Target, seed: u64) -> Outcome {
    let audit = Audit::new(&Vec::from_iter(known.iter().map(|(offer, _)| *offer)), table_rows, target, seed);
    let sample = audit.sample();
    let rulings = audit.rule(|offer| {
        assert!(sample.contains(&offer), "only the sample is paid for");
        known[offer].1
    });
    assert!(sample.iter().all(|&offer| rulings[offer] != Ruling::Stands));
    let standing = || known.iter().zip(&rulings).filter(|(_, ruling)| **ruling == Ruling::Stands).map(|(one, _)| one);
    let avoided: usize = standing().map(|(offer, _)| offer.rows).sum();
    let wrong: usize = standing().filter(|(_, agrees)| !agrees).map(|(offer, _)| offer.rows).sum();
    Outcome { avoided: avoided as f64 / table_rows as f64, agreement: (table_rows - wrong) as f64 / table_rows as f64 }
}

/// What a classifier offers for the rows that were in none of its lessons.
pub fn train(vectors: &[Vec<f32>], classes: &[usize], target: Target, seed: u64) -> Vec<Known> {
    let mut learner = Learner::new(Vectors::new(vectors), vectors.len(), target, seed);
    let mut was_asked = vec![false; vectors.len()];
    while let Some(lesson) = learner.next_lesson() {
        for row in lesson {
            assert!(!std::mem::replace(&mut was_asked[row], true), "no row is in two lessons");
            learner.learn(row, classes[row]);
        }
    }
    let (classifier, pool) = learner.finish();
    let guesses = classifier.guess(&pool).into_iter().enumerate().filter(|(row, _)| !was_asked[*row]);
    guesses.map(|(row, guess)| single(guess.sureness, guess.class == classes[row])).collect()
}

#[derive(Debug)]
pub struct Summary {
    pub avoided: f64,
    /// The share of the draws that fell short of the target.
    pub missed: f64,
}

pub fn summarise(name: &str, outcomes: impl IntoIterator<Item = Outcome>, target: Target) -> Summary {
    let outcomes = Vec::from_iter(outcomes);
    let mean = |of: &dyn Fn(&Outcome) -> f64| outcomes.iter().map(of).sum::<f64>() / outcomes.len() as f64;
    let (avoided, agreement) = (mean(&|one| one.avoided), mean(&|one| one.agreement));
    let missed = mean(&|one| f64::from(one.agreement < target.agreement));
    println!("{name}: {} draws, avoided {avoided:.3}, agreement {agreement:.3}, missed {missed:.3}", outcomes.len());
    Summary { avoided, missed }
}
