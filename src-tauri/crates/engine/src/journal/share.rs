//! One row's part of a call about several.

use rowmill_llm::{Usage, Usd};

/// The shares of a whole are as equal as whole numbers can be, and add up to it exactly.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub position: usize,
    rows: usize,
}

impl Share {
    pub fn each_of(rows: usize) -> impl Iterator<Item = Share> {
        (0..rows).map(move |position| Share { position, rows })
    }

    fn of(self, whole: u64) -> u64 {
        let (position, rows) = (self.position as u64, self.rows as u64);
        whole / rows + u64::from(position < whole % rows)
    }

    pub fn of_money(self, whole: Usd) -> Usd {
        Usd::from_picodollars(self.of(whole.picodollars().cast_unsigned()).cast_signed())
    }

    pub fn of_usage(self, Usage { uncached_input, cache_read, cache_write, output, searches }: Usage) -> Usage {
        let [uncached_input, cache_read, cache_write, output, searches] =
            [uncached_input, cache_read, cache_write, output, searches].map(|whole| self.of(whole));
        Usage { uncached_input, cache_read, cache_write, output, searches }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_to_the_whole_and_differ_by_at_most_one() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..1000 {
            let (rows, whole) = (random.usize(1..=100), random.u64(..1 << 50) >> random.u32(..50));
            let shares: Vec<_> = Share::each_of(rows).map(|share| share.of(whole)).collect();
            assert_eq!(shares.iter().sum::<u64>(), whole);
            assert!(shares[0] - shares[rows - 1] <= 1);
        }
    }
}
