use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Reply, Usage, Usd};

/// Dollars per million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Price {
    pub input: Usd,
    pub output: Usd,
}

/// What one model charges. Every amount is None where that is not known.
#[derive(Debug, Clone)]
pub enum Pricing {
    Unknown,
    /// The user's own figures, or zero for a model on this computer.
    Fixed(Price),
}

impl Pricing {
    /// The headline price, to show beside the model's name.
    pub fn price(&self) -> Option<Price> {
        match self {
            Pricing::Unknown => None,
            Pricing::Fixed(price) => Some(*price),
        }
    }

    /// What one call with this usage would cost.
    pub fn estimate(&self, usage: &Usage) -> Option<Usd> {
        self.price().map(|price| price.input.per_million(usage.input()) + price.output.per_million(usage.output))
    }

    /// The most that a call within `worst_case` can cost, however its input is cached.
    pub fn ceiling(&self, worst_case: &Usage) -> Option<Usd> {
        self.estimate(worst_case)
    }

    /// What `reply` cost.
    pub fn cost(&self, reply: &Reply) -> Option<Usd> {
        match self {
            Pricing::Unknown => reply.billed,
            Pricing::Fixed(price) if *price == Price::default() => Some(Usd::ZERO),
            Pricing::Fixed(_) => self.estimate(reply.usage.as_ref()?),
        }
    }
}
