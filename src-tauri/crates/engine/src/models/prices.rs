//! Which of the sources of a price applies to a model.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use rowmill_llm::{Catalogue, Endpoint, Price, Pricing};

use super::Provider;
use crate::Result;
use crate::store::Store;

/// Published prices can change from one hour to the next.
const KEPT_FOR: Duration = Duration::from_secs(600);

/// Looking a model up takes milliseconds, and a workflow is checked at every edit.
#[derive(Default)]
pub struct Prices(Mutex<Option<Lookups>>);

struct Lookups {
    catalogue: Catalogue,
    refreshed_at: Option<Timestamp>,
    since: Instant,
    found: HashMap<(Endpoint, String), Pricing>,
}

impl Prices {
    /// The user's own price, or else the one in the provider's list of models, or else the published
    /// one. A model on this computer with none of those is free.
    pub fn of(&self, store: &Store, provider: &Provider, model: &str) -> Result<Pricing> {
        let endpoint = provider.endpoint()?;
        if let Some(price) = provider.price {
            return Ok(Pricing::Fixed(price));
        }
        // Ollama passes a model whose name ends in "cloud" on to its paid service.
        let free = (endpoint.is_local() && !model.ends_with("cloud")).then(Price::default);
        // A cloud provider's kind at a local address is a gateway, whose calls are billed as usual.
        if let Some(free) = free.filter(|_| !provider.kind.needs_key()) {
            return Ok(Pricing::Fixed(free));
        }
        if let Some(listed) = store.listed_price(endpoint.base_url(), model)? {
            return Ok(Pricing::Fixed(listed));
        }
        Ok(match self.published(store, endpoint, model)? {
            Pricing::Unknown => free.map_or(Pricing::Unknown, Pricing::Fixed),
            published => published,
        })
    }

    fn published(&self, store: &Store, endpoint: Endpoint, model: &str) -> Result<Pricing> {
        let refreshed_at = store.prices_refreshed_at()?;
        let mut held = self.0.lock();
        let lookups =
            match held.take().filter(|held| held.refreshed_at == refreshed_at && held.since.elapsed() < KEPT_FOR) {
                Some(current) => held.insert(current),
                None => {
                    let refreshed = store.price_list()?.and_then(|json| Catalogue::from_json(&json).ok());
                    held.insert(Lookups {
                        catalogue: refreshed.unwrap_or_default(),
                        refreshed_at,
                        since: Instant::now(),
                        found: HashMap::new(),
                    })
                }
            };
        let look_up = |(endpoint, model): &(Endpoint, String)| lookups.catalogue.pricing(endpoint, model);
        Ok(lookups.found.entry((endpoint, model.to_owned())).or_insert_with_key(look_up).clone())
    }
}
