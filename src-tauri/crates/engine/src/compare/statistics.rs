//! Exact methods, which hold on the few dozen rows that a person will label.

use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF};

/// The chance of being misled that is put up with.
pub const RISK: f64 = 0.05;

/// The Clopper–Pearson interval for a share, of which `right` in `of` were seen.
pub fn interval(right: usize, of: usize) -> (f64, f64) {
    let quantile = |a: usize, b: usize, p| Beta::new(a as f64, b as f64).ok().map(|beta| beta.inverse_cdf(p));
    let wrong = of - right;
    (quantile(right, wrong + 1, RISK / 2.0).unwrap_or(0.0), quantile(right + 1, wrong, 1.0 - RISK / 2.0).unwrap_or(1.0))
}

/// McNemar's exact test: how often equally good variants would split the rows that only one gets right so unevenly.
pub fn paired_p(wins: usize, losses: usize) -> f64 {
    let tosses = Binomial::new(0.5, (wins + losses) as u64).expect("a half is a probability");
    (2.0 * tosses.cdf(wins.min(losses) as u64)).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_and_tests_agree_with_their_closed_forms() {
        let is_near = |a: f64, b: f64| (a - b).abs() < 1e-4;
        assert!(is_near(interval(20, 20).0, 0.025_f64.powf(0.05)) && interval(20, 20).1 == 1.0);
        assert!(is_near(interval(0, 20).1, 1.0 - 0.025_f64.powf(0.05)) && interval(0, 20).0 == 0.0);
        assert!(is_near(paired_p(6, 0), 2.0 / 64.0) && is_near(paired_p(2, 8), 2.0 * 56.0 / 1024.0));
        assert_eq!([paired_p(0, 0), paired_p(4, 4)], [1.0; 2]);
    }

    #[test]
    fn neither_misleads_more_often_than_the_stated_risk() {
        const DRAWS: usize = 1000;
        let mut random = fastrand::Rng::with_seed(7);
        for (accuracy, rows) in [(0.5, 20), (0.8, 50), (0.97, 200)] {
            let (mut missed, mut false_finds) = (0, 0);
            for _ in 0..DRAWS {
                let pairs: Vec<_> = (0..rows).map(|_| (random.f64() < accuracy, random.f64() < accuracy)).collect();
                let count = |pair| pairs.iter().filter(|other| **other == pair).count();
                let (low, high) = interval(count((true, true)) + count((true, false)), rows);
                missed += usize::from(!(low..=high).contains(&accuracy));
                false_finds += usize::from(paired_p(count((true, false)), count((false, true))) < RISK);
            }
            assert!(missed.max(false_finds) as f64 <= RISK * DRAWS as f64, "{missed} and {false_finds}");
        }
    }
}
