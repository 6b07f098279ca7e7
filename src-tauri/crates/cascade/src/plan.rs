//! How many rows to check, and how many of those may differ. Both are settled before any is seen.

use std::iter::successors;

use statrs::distribution::{DiscreteCDF, Hypergeometric};

/// The test is exact, so with all of the risk it would miss as often as stated, and half of all counts of its
/// misses would come out above that. Keeping a third back costs about one row in two hundred.
const SHARE_OF_RISK: f64 = 2.0 / 3.0;
/// Wrong answers gather among the unsure ones, so the rows that pass grow more slowly than the errors let through:
/// about as this power of them. It sways only the sample's size, and never the guarantee.
const ELASTICITY: f64 = 0.4;
/// Worth rises with the sample and then falls, though not smoothly.
const PAST_THE_PEAK: f64 = 0.98;
/// Beyond this, one more disagreement tolerated makes little difference.
const COUNTS_TRIED_SINGLY: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    pub sample: usize,
    pub tolerated: usize,
}

impl Plan {
    /// For `rows` cheap answers, of which `allowance` may be wrong and stay so.
    pub fn new(rows: usize, allowance: usize, confidence: f64) -> Plan {
        let risk = (1.0 - confidence) * SHARE_OF_RISK;
        let sizes = Vec::from_iter(0..rows);
        let mut best = Plan { sample: 0, tolerated: 0 };
        let counts = successors(Some(0), |count| Some(count + 1 + count / COUNTS_TRIED_SINGLY));
        for tolerated in counts.take_while(|tolerated| allowance + tolerated < rows) {
            let sample = sizes.partition_point(|&sample| Plan { sample, tolerated }.risk(rows, allowance) > risk);
            let plan = Plan { sample, tolerated };
            if tolerated == 0 || plan.worth(rows) > best.worth(rows) {
                best = plan;
            } else if plan.worth(rows) <= best.worth(rows) * PAST_THE_PEAK {
                break;
            }
        }
        best
    }

    /// Count the wrong answers from the surest down. More than `allowance` pass unchecked only if the sample holds
    /// at most `tolerated` of the first `allowance + 1 + tolerated`. Wherever those lie, this is the chance of it.
    fn risk(&self, rows: usize, allowance: usize) -> f64 {
        let [rows, wrong, sample] = [rows, allowance + 1 + self.tolerated, self.sample].map(|count| count as u64);
        Hypergeometric::new(rows, wrong, sample).expect("neither exceeds the rows").cdf(self.tolerated as u64)
    }

    /// In proportion to the calls that it is likely to save.
    fn worth(&self, rows: usize) -> f64 {
        let checked = self.sample as f64 / rows as f64;
        (1.0 - checked) * ((self.tolerated + 1) as f64 / checked).powf(ELASTICITY)
    }
}
