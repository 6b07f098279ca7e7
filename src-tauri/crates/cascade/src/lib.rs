//! Letting a cheap stage answer for a strong model, with a guarantee of how often they agree.
//!
//! A [`Learner`] trains a cheap stage on the strong model's answers. An [`Audit`] decides which of any cheap
//! stage's answers may stand, so as to meet a [`Target`]. The guarantee is the audit's alone: a poor stage saves
//! less, and breaks nothing. Everything here follows from its arguments and a seed.

mod audit;
mod classifier;
mod forecast;
mod learner;
mod plan;

pub use audit::{Audit, Offer, Ruling};
pub use classifier::{Classifier, Guess, Vectors};
pub use forecast::{Forecast, Observation};
pub use learner::{Learner, MAX_EXAMPLES, MAX_POOL};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    /// The share of all the rows that are to have the strong model's answer, whichever stage gives it.
    pub agreement: f64,
    /// The least chance that they will.
    pub confidence: f64,
}

impl Target {
    /// How many of so many rows may differ.
    pub fn allowance(&self, rows: usize) -> usize {
        // In binary, 1 - 0.9 is a little under a tenth.
        ((1.0 - self.agreement) * rows as f64 + 1e-6) as usize
    }
}
