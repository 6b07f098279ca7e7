use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::catalogue::Entry;
use crate::{Reply, Usage, Usd};

/// Dollars per million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Price {
    pub input: Usd,
    pub output: Usd,
    /// As `input` where it is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cache_read: Option<Usd>,
    /// As `input` where it is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cache_write: Option<Usd>,
    /// Dollars for one web search. Without it, the cost of a call that searches is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub search: Option<Usd>,
}

/// A model that a provider offers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ListedModel {
    pub name: String,
    /// Only where the provider's own list gives it.
    pub price: Option<Price>,
}

/// What one model charges. Every amount is None where that is not known.
#[derive(Debug, Clone)]
pub enum Pricing {
    Unknown,
    /// The user's own figures, those in the provider's list, or zero for a model on this computer.
    Fixed(Price),
    /// From the [`Catalogue`](crate::Catalogue).
    Published(Arc<Tariff>),
}

/// A model's published prices, worked out ahead so that a quote needs no look-up for each row.
#[derive(Debug)]
pub struct Tariff {
    pub(crate) entry: Entry,
    pub(crate) current: Tiers,
    /// Other prices that will hold at some time within a day.
    pub(crate) coming: Vec<Tiers>,
}

/// Rates, each with the input size from which it prices the whole call. The first starts at zero.
#[derive(Debug)]
pub(crate) struct Tiers(pub Vec<(u64, Rates)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rates {
    pub price: Price,
    pub per_call: Usd,
}

impl Price {
    pub fn new(input: Usd, output: Usd) -> Price {
        Price { input, output, ..Price::default() }
    }

    fn charge(&self, usage: &Usage) -> Option<Usd> {
        let searches = if usage.searches == 0 { Usd::ZERO } else { self.search?.times(usage.searches) };
        let read = self.cache_read.unwrap_or(self.input).per_million(usage.cache_read);
        let written = self.cache_write.unwrap_or(self.input).per_million(usage.cache_write);
        Some(
            self.input.per_million(usage.uncached_input)
                + read
                + written
                + self.output.per_million(usage.output)
                + searches,
        )
    }

    /// A search fee that is not known cannot be reserved, and must not stop the rest from being.
    fn most(&self, usage: &Usage) -> Usd {
        let dearest_input = self.cache_read.max(self.cache_write).unwrap_or_default().max(self.input);
        let searches = self.search.unwrap_or_default().times(usage.searches);
        dearest_input.per_million(usage.input()) + self.output.per_million(usage.output) + searches
    }
}

impl Rates {
    fn charge(&self, usage: &Usage) -> Option<Usd> {
        Some(self.price.charge(usage)? + self.per_call)
    }
}

impl Tiers {
    /// The rates that a call with up to `input` tokens can meet, ending with its own.
    fn up_to(&self, input: u64) -> impl Iterator<Item = &Rates> {
        self.0.iter().take_while(move |(start, _)| *start <= input).map(|(_, rates)| rates)
    }
}

impl Pricing {
    /// The headline price, to show beside the model's name.
    pub fn price(&self) -> Option<Price> {
        match self {
            Pricing::Unknown => None,
            Pricing::Fixed(price) => Some(*price),
            Pricing::Published(tariff) => Some(tariff.current.up_to(0).next()?.price),
        }
    }

    /// What one call with this usage would cost.
    pub fn estimate(&self, usage: &Usage) -> Option<Usd> {
        match self {
            Pricing::Unknown => None,
            _ if self.is_free() => Some(Usd::ZERO),
            Pricing::Fixed(price) => price.charge(usage),
            Pricing::Published(tariff) => tariff.current.up_to(usage.input()).last()?.charge(usage),
        }
    }

    /// The most that a call within `worst_case` can cost, however its input is cached.
    pub fn ceiling(&self, worst_case: &Usage) -> Option<Usd> {
        match self {
            Pricing::Unknown => None,
            Pricing::Fixed(price) => Some(price.most(worst_case)),
            Pricing::Published(tariff) => {
                let rates =
                    tariff.coming.iter().chain([&tariff.current]).flat_map(|tiers| tiers.up_to(worst_case.input()));
                rates.map(|rates| rates.price.most(worst_case) + rates.per_call).max()
            }
        }
    }

    /// What `reply` cost. The provider's own figure outranks any that we work out.
    pub fn cost(&self, reply: &Reply) -> Option<Usd> {
        reply.billed.or_else(|| match self {
            _ if self.is_free() => Some(Usd::ZERO),
            Pricing::Published(tariff) => tariff.entry.rates_for(reply)?.charge(reply.usage.as_ref()?),
            _ => self.estimate(reply.usage.as_ref()?),
        })
    }

    fn is_free(&self) -> bool {
        matches!(self, Pricing::Fixed(price) if *price == Price::default())
    }
}
