//! What a cascade would come to on a table, going by a random sample of it.

use crate::{Audit, Offer, Ruling, Target};

/// A larger table would save a little more, and take longer to work out.
const MOST_ROWS: usize = 50_000;
const DRAWS: u64 = 20;

/// A cheap answer that was compared with the strong model's.
#[derive(Debug, Clone, Copy)]
pub struct Observation {
    pub sureness: f64,
    pub agrees: bool,
}

/// Both are shares of the whole table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Forecast {
    pub avoided: f64,
    pub agreement: f64,
}

impl Forecast {
    /// Audits a table whose other rows are like the sample's. None in `sample` is a row that got no cheap answer.
    pub fn new(sample: &[Option<Observation>], table_rows: usize, target: Target) -> Forecast {
        let rows = table_rows.clamp(1, MOST_ROWS);
        let others = Vec::from_iter(sample.iter().cycle().take(rows.saturating_sub(sample.len())).flatten());
        let offers = Vec::from_iter(others.iter().map(|one| Offer { sureness: one.sureness, rows: 1 }));
        let (mut avoided, mut wrong) = (0, 0);
        for seed in 0..DRAWS {
            let rulings = Audit::new(&offers, rows, target, seed).rule(|offer| others[offer].agrees);
            for (one, _) in others.iter().zip(rulings).filter(|(_, ruling)| *ruling == Ruling::Stands) {
                avoided += 1;
                wrong += u32::from(!one.agrees);
            }
        }
        let share = |count: u32| f64::from(count) / (rows as u64 * DRAWS) as f64;
        Forecast { avoided: share(avoided), agreement: 1.0 - share(wrong) }
    }
}
