//! Uncertainty sampling. The rows that a classifier is least sure of would go to the strong model anyway, so
//! learning from them first costs next to nothing.

use fastrand::Rng;

use crate::{Classifier, Target, Vectors};

/// In a larger table, lessons are best chosen from a random part of this size.
pub const MAX_POOL: usize = 10_000;
/// Time grows with the cube of the examples, and memory with the square.
pub const MAX_EXAMPLES: usize = 2_000;
const FIRST_LESSON: usize = 50;
const LEAST_LESSON: usize = 25;
/// A lesson adds one example for every so many.
const GROWTH: usize = 8;
/// A classifier that has never met a rare class is sure of everything, so it is not believed before it has had one
/// example for every so many rows.
const ROWS_PER_EXAMPLE: usize = 20;
const ALWAYS_ENOUGH: usize = 300;
/// Lessons end when the errors that it expects are within this many allowances. The audit refuses the rest of them.
const GOOD_ENOUGH: f64 = 1.5;

pub struct Learner {
    classifier: Classifier,
    pool: Vectors,
    /// The pool's rows that have not been in a lesson, in random order.
    unseen: Vec<usize>,
    errors_to_reach: f64,
}

impl Learner {
    /// `pool` is all of the `rows` that are to be answered, or a random part of them.
    pub fn new(pool: Vectors, rows: usize, target: Target, seed: u64) -> Learner {
        let size = pool.0.nrows();
        let mut unseen = Vec::from_iter(0..size);
        Rng::with_seed(seed).shuffle(&mut unseen);
        // The more rows there are outside the pool, the better one more lesson pays.
        let errors_to_reach = GOOD_ENOUGH * target.allowance(size) as f64 * size as f64 / rows as f64;
        Learner { classifier: Classifier::default(), pool, unseen, errors_to_reach }
    }

    /// How many answers from before are worth recalling. The rest of the room is for rows of its own choice.
    pub const MAX_RECALLED: usize = MAX_EXAMPLES / 2;

    /// Learns from rows outside the pool that the strong model has already answered.
    pub fn recalling(mut self, vectors: &Vectors, classes: &[usize]) -> Learner {
        self.classifier.learn_all(vectors, classes);
        self
    }

    /// The pool's rows to put to the strong model next. None once more would not pay.
    pub fn next_lesson(&mut self) -> Option<Vec<usize>> {
        let known = self.classifier.examples();
        let mut size = FIRST_LESSON;
        if known >= FIRST_LESSON / 2 {
            let guesses = self.classifier.guess(&self.pool);
            let errors: f64 = self.unseen.iter().map(|&row| 1.0 - guesses[row].sureness).sum();
            if errors <= self.errors_to_reach && known >= (guesses.len() / ROWS_PER_EXAMPLE).min(ALWAYS_ENOUGH) {
                return None;
            }
            self.unseen.sort_by(|&a, &b| guesses[a].sureness.total_cmp(&guesses[b].sureness));
            size = (known / GROWTH).max(LEAST_LESSON);
        }
        let size = size.min(self.unseen.len()).min(MAX_EXAMPLES.saturating_sub(known));
        (size > 0).then(|| self.unseen.drain(..size).collect())
    }

    /// Takes the strong model's answer for a row of a lesson.
    pub fn learn(&mut self, row: usize, class: usize) {
        self.classifier.learn(self.pool.0.row(row), class);
    }

    pub fn finish(self) -> (Classifier, Vectors) {
        (self.classifier, self.pool)
    }
}
