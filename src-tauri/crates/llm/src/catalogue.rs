//! Published prices, from pydantic's genai-prices.
//!
//! That library keeps its rates to itself, and prices one call at a time, slowly and in floating
//! point. So the rates are read off from a few made-up calls, and the sums are done here in integers.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use genai_prices::{Calculator, PriceRequest, UsageKey};
use reqwest::header::HeaderMap;

use crate::pricing::{Rates, Tiers};
use crate::{Endpoint, Fault, FaultKind, Price, Pricing, ProviderKind, Reply, Tariff, Usd, http};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// Beyond any model's context, and so beyond any tier.
const LARGEST_INPUT: u64 = 1 << 24;
const MILLION: f64 = 1e6;

/// The prices of the models of many providers. The default is the one bundled with this release.
#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    refreshed: Option<Arc<Calculator>>,
}

/// One model's place in a catalogue.
#[derive(Debug)]
pub(crate) struct Entry {
    catalogue: Catalogue,
    provider: String,
    model: String,
}

/// What decides the rates of a call, beside its size.
#[derive(Clone, Copy)]
struct Terms<'a> {
    entry: &'a Entry,
    model: &'a str,
    service_tier: Option<&'a str>,
    time: SystemTime,
}

impl Catalogue {
    /// Costs nothing until a price is looked up.
    pub fn bundled() -> Catalogue {
        Catalogue::default()
    }

    /// From the text that [`Catalogue::download`] gave.
    pub fn from_json(json: &str) -> Result<Catalogue, Fault> {
        let unreadable =
            |cause: &str| Fault::new(FaultKind::Rejected, format!("the price list cannot be read: {cause}"));
        let calculator = Calculator::from_json(json).map_err(|error| unreadable(&error.to_string()))?;
        if calculator.providers().next().is_none() {
            return Err(unreadable("it is empty"));
        }
        Ok(Catalogue { refreshed: Some(Arc::new(calculator)) })
    }

    /// The newest published list, as text that [`Catalogue::from_json`] is known to accept.
    pub async fn download() -> Result<String, Fault> {
        Catalogue::download_from(genai_prices::REMOTE_DATA_URL).await
    }

    /// As [`Catalogue::download`], from a mirror.
    pub async fn download_from(url: &str) -> Result<String, Fault> {
        let endpoint = Endpoint::new(ProviderKind::OpenaiCompatible, url)
            .map_err(|error| Fault::new(FaultKind::Rejected, error.to_string()))?;
        let get = http::connect(&endpoint, HeaderMap::new())?.get(url).timeout(DOWNLOAD_TIMEOUT);
        let json = http::fetch(get, None).await?.body;
        Catalogue::from_json(&json).map(|_| json)
    }

    /// Takes some milliseconds, so keep the result for the length of a run.
    pub fn pricing(&self, endpoint: &Endpoint, model: &str) -> Pricing {
        self.pricing_at(endpoint, model, SystemTime::now())
    }

    /// As [`Catalogue::pricing`], for a run that starts at `time`.
    pub fn pricing_at(&self, endpoint: &Endpoint, model: &str, time: SystemTime) -> Pricing {
        self.tariff(endpoint, model, time).map_or(Pricing::Unknown, |tariff| Pricing::Published(Arc::new(tariff)))
    }

    fn tariff(&self, endpoint: &Endpoint, model: &str, time: SystemTime) -> Option<Tariff> {
        let entry =
            Entry { catalogue: self.clone(), provider: self.provider(endpoint)?.to_owned(), model: model.to_owned() };
        let after = |hours| Terms { entry: &entry, model, service_tier: None, time: time + HOUR * hours };
        let current = after(0).tiers()?;
        // Some prices change with the time of day, or from a date that a run may reach.
        let mut day: Vec<_> = (0..=24).map(after).map(|terms| (terms.rates(0), terms)).collect();
        day.dedup_by_key(|(rates, _)| *rates);
        let coming = day.iter().skip(1).filter_map(|(_, terms)| terms.tiers()).collect();
        Some(Tariff { entry, current, coming })
    }

    fn provider(&self, endpoint: &Endpoint) -> Option<&str> {
        match endpoint.kind() {
            ProviderKind::Openai => Some("openai"),
            ProviderKind::Azure => Some("azure"),
            ProviderKind::Anthropic => Some("anthropic"),
            ProviderKind::Gemini => Some("google"),
            ProviderKind::Openrouter => Some("openrouter"),
            ProviderKind::Ollama => None,
            // The same open model has a different price at every host, so its name says nothing.
            ProviderKind::OpenaiCompatible => {
                Some(self.calculator().find_provider(None, Some(endpoint.base_url())).ok()??.id())
            }
        }
    }

    fn calculator(&self) -> &Calculator {
        self.refreshed.as_deref().unwrap_or_else(|| Calculator::bundled())
    }
}

impl Entry {
    /// The rates of the model that served `reply`, or failing that of the one that was asked.
    pub fn rates_for(&self, reply: &Reply) -> Option<Rates> {
        let (input, service_tier) = (reply.usage?.input(), reply.service_tier.as_deref());
        let rates = |model| Terms { entry: self, model, service_tier, time: SystemTime::now() }.rates(input);
        reply.served_model.as_deref().and_then(rates).or_else(|| rates(&self.model))
    }
}

impl Terms<'_> {
    /// Finds each input size at which the rates change, by halving.
    fn tiers(&self) -> Option<Tiers> {
        let last = self.rates(LARGEST_INPUT)?;
        let mut tiers = vec![(0, self.rates(0)?)];
        while let Some(&(mut within, rates)) = tiers.last().filter(|(_, rates)| *rates != last) {
            let mut beyond = LARGEST_INPUT;
            while beyond - within > 1 {
                let middle = within.midpoint(beyond);
                *if self.rates(middle)? == rates { &mut within } else { &mut beyond } = middle;
            }
            tiers.push((beyond, self.rates(beyond)?));
        }
        Some(Tiers(tiers))
    }

    /// The rates for a call with this much input. None for a model that is listed without prices.
    fn rates(&self, input: u64) -> Option<Rates> {
        let input = input.max(1) as f64;
        let with = |key, amount| self.dollars([(UsageKey::INPUT_TOKENS, input), (key, amount)]);
        let per_call = self.dollars([])?;
        let plain = self.dollars([(UsageKey::INPUT_TOKENS, input)])?;
        let input_rate = |dollars: f64| exact((dollars - per_call) / input * MILLION);
        let price = Price {
            input: input_rate(plain)?,
            output: exact(with(UsageKey::OUTPUT_TOKENS, MILLION)? - plain)?,
            cache_read: input_rate(with(UsageKey::CACHE_READ_TOKENS, input)?),
            cache_write: input_rate(with(UsageKey::CACHE_WRITE_TOKENS, input)?),
            search: exact(with(UsageKey::WEB_SEARCHES, 1.0)? - plain).filter(|&fee| fee > Usd::ZERO),
        };
        (price.input + price.output > Usd::ZERO).then_some(Rates { price, per_call: exact(per_call)? })
    }

    fn dollars<const N: usize>(&self, usage: [(UsageKey, f64); N]) -> Option<f64> {
        let usage = usage.into();
        let mut request =
            PriceRequest::new(self.model, &usage).with_provider_id(&self.entry.provider).with_timestamp(self.time);
        if let Some(tier) = self.service_tier {
            request = request.with_price_context("service_tier", tier);
        }
        Some(self.entry.catalogue.calculator().calculate(&request).ok()?.total_price)
    }
}

/// To the millionth of a dollar, which sheds the noise of floating point and makes the price of a
/// single token a whole amount.
fn exact(dollars: f64) -> Option<Usd> {
    Usd::try_from((dollars * MILLION).round() / MILLION).ok()
}
