//! Certifying a cut-off on a fresh random sample.
//!
//! Each cut-off, from the strictest to the loosest, gets an exact hypergeometric test, and the first to fail ends
//! the search. All share one critical count, so the search simply stops at the first disagreement too many.

use std::iter::repeat_n;

use fastrand::Rng;

use crate::Target;
use crate::plan::Plan;

/// Tossing a coin would get about twice the allowance through. A stage that does no better is not worth any errors.
const GUESSWORK: usize = 2;
/// The allowance must have room for so many wrong offers. One for more rows than that leaves is better bought.
const LEAST_ERRORS: usize = 10;

/// An answer that the cheap stage is ready to give.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    /// Only the order matters.
    pub sureness: f64,
    /// How many identical rows would get it.
    pub rows: usize,
}

/// What becomes of an offer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Stands,
    /// It would have stood, and was in the sample. So it has the strong model's answer, and speaks for those that stand.
    Checked,
    /// It is for the strong model to answer.
    Refused,
}

pub struct Audit {
    /// The offer for each row, the surest first.
    ranking: Vec<usize>,
    /// The places in `ranking` that were drawn, in order.
    drawn: Vec<usize>,
    offers: usize,
    allowance: usize,
    tolerated: usize,
}

impl Audit {
    /// Draws the sample. The target is over `table_rows`, which include those that the strong model answers.
    /// `seed` must have had no part in making the offers.
    pub fn new(offers: &[Offer], table_rows: usize, target: Target, seed: u64) -> Audit {
        let mut rng = Rng::with_seed(seed);
        let allowance = target.allowance(table_rows);
        let most_rows = (allowance / LEAST_ERRORS).max(1);
        let mut order = Vec::from_iter((0..offers.len()).filter(|&offer| offers[offer].rows <= most_rows));
        // Models state the same few confidences again and again, and a file's order is seldom neutral.
        rng.shuffle(&mut order);
        order.sort_by(|&a, &b| offers[b].sureness.total_cmp(&offers[a].sureness));
        let ranking = Vec::from_iter(order.into_iter().flat_map(|offer| repeat_n(offer, offers[offer].rows)));
        let Plan { sample, tolerated } = Plan::new(ranking.len(), allowance, target.confidence);
        let mut drawn = Vec::from_iter(0..ranking.len());
        rng.shuffle(&mut drawn);
        drawn.truncate(sample);
        drawn.sort_unstable();
        Audit { ranking, drawn, offers: offers.len(), allowance, tolerated }
    }

    /// How many of `rows` would be checked if all had offers. None where even a faultless stage would be refused.
    pub fn sample_size(rows: usize, table_rows: usize, target: Target) -> Option<usize> {
        let allowance = target.allowance(table_rows);
        let Plan { sample, .. } = Plan::new(rows, allowance, target.confidence);
        (allowance > 0 && rows - sample > GUESSWORK * allowance).then_some(sample)
    }

    /// The offers to put to the strong model.
    pub fn sample(&self) -> Vec<usize> {
        let mut sample = Vec::from_iter(self.drawn.iter().map(|&place| self.ranking[place]));
        sample.dedup();
        sample
    }

    /// A ruling on each offer, given whether the strong model agrees with each in the sample.
    pub fn rule(self, agrees: impl Fn(usize) -> bool) -> Vec<Ruling> {
        let mut disagreements = self.drawn.iter().filter(|&&place| !agrees(self.ranking[place]));
        let passed = &self.ranking[..disagreements.nth(self.tolerated).map_or(self.ranking.len(), |place| place + 1)];
        let mut rulings = vec![Ruling::Refused; self.offers];
        passed.iter().for_each(|&offer| rulings[offer] = Ruling::Stands);
        for &offer in self.drawn.iter().filter_map(|&place| passed.get(place)) {
            rulings[offer] = Ruling::Checked;
        }
        if passed.iter().filter(|&&offer| rulings[offer] == Ruling::Stands).count() <= GUESSWORK * self.allowance {
            rulings.fill(Ruling::Refused);
        }
        rulings
    }
}
