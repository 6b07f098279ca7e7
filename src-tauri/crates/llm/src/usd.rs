use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

const PICO: f64 = 1e12;

/// Dollars. Wherever an amount is null it is unknown, and must never read as $0.
// Held as whole trillionths, in which any price per token is exact and sums do not drift.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(into = "f64", try_from = "f64")]
#[ts(type = "number")]
pub struct Usd(i64);

#[derive(Debug, thiserror::Error)]
#[error("an amount is a number of dollars from 0 to 1000000, such as 2.50")]
pub struct BadAmount;

impl Usd {
    pub const ZERO: Usd = Usd(0);

    pub const fn dollars(whole: i64) -> Usd {
        Usd(whole * PICO as i64)
    }

    pub const fn from_picodollars(picodollars: i64) -> Usd {
        Usd(picodollars)
    }

    pub const fn picodollars(self) -> i64 {
        self.0
    }

    /// What `tokens` cost, where `self` is the price of a million.
    pub fn per_million(self, tokens: u64) -> Usd {
        Usd(i64::try_from(i128::from(self.0) * i128::from(tokens) / 1_000_000).unwrap_or(i64::MAX))
    }

    /// What a batch service charges for what would otherwise cost this.
    pub fn halved(self) -> Usd {
        Usd(self.0 - self.0 / 2)
    }

    pub fn times(self, count: u64) -> Usd {
        Usd(self.0.saturating_mul(count.try_into().unwrap_or(i64::MAX)))
    }
}

impl From<Usd> for f64 {
    fn from(amount: Usd) -> f64 {
        amount.0 as f64 / PICO
    }
}

impl TryFrom<f64> for Usd {
    type Error = BadAmount;

    fn try_from(dollars: f64) -> Result<Usd, BadAmount> {
        (0.0..=1e6).contains(&dollars).then(|| Usd((dollars * PICO).round() as i64)).ok_or(BadAmount)
    }
}

impl FromStr for Usd {
    type Err = BadAmount;

    fn from_str(text: &str) -> Result<Usd, BadAmount> {
        text.trim().trim_start_matches('$').parse::<f64>().map_err(|_| BadAmount)?.try_into()
    }
}

/// Cents from ten cents up and four places below, so that a small amount never reads as nothing.
impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f64::from(*self) {
            0.0 => f.write_str("$0"),
            ..0.0001 => f.write_str("under $0.0001"),
            dollars @ ..0.1 => write!(f, "${dollars:.4}"),
            dollars => write!(f, "${dollars:.2}"),
        }
    }
}

impl Add for Usd {
    type Output = Usd;

    fn add(self, other: Usd) -> Usd {
        Usd(self.0.saturating_add(other.0))
    }
}

/// Stops at zero.
impl Sub for Usd {
    type Output = Usd;

    fn sub(self, other: Usd) -> Usd {
        Usd((self.0 - other.0).max(0))
    }
}

impl AddAssign for Usd {
    fn add_assign(&mut self, other: Usd) {
        *self = *self + other;
    }
}

impl SubAssign for Usd {
    fn sub_assign(&mut self, other: Usd) {
        *self = *self - other;
    }
}

impl Sum for Usd {
    fn sum<I: Iterator<Item = Usd>>(amounts: I) -> Usd {
        amounts.fold(Usd::ZERO, Add::add)
    }
}
