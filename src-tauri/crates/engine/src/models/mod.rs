//! From a `modelId` to something that can be called.

mod builtin;
mod preset;
mod prices;
mod provider;
pub(crate) mod secrets;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rowmill_llm::{Batches, Client, Endpoint, Limiter, Pricing};
use tokio::sync::OnceCell;

pub(crate) use builtin::BuiltIn;
pub use preset::{DEFAULT_PRESET, Preset};
pub(crate) use provider::{BUILT_IN, StoredProvider};
pub use provider::{KeySource, Provider};

use crate::error::unknown;
use crate::store::Store;
use crate::{Error, Result};

/// A model of one of the user's providers.
#[derive(Clone)]
pub(crate) struct Model {
    /// `provider/model`.
    pub id: Arc<str>,
    pub name: String,
    pub pricing: Pricing,
    pub connection: Arc<Connection>,
}

/// What all the nodes and runs that use a provider share.
pub(crate) struct Connection {
    stored: StoredProvider,
    pub endpoint: Endpoint,
    pub limiter: Limiter,
    client: OnceCell<Client>,
}

impl Connection {
    pub fn provider(&self) -> &str {
        &self.stored.provider.name
    }

    /// The key is fetched on first use, so that editing and quoting never touch the keychain.
    pub async fn client(&self) -> Result<&Client> {
        let connect = || async {
            let key = self.stored.key().await?;
            Client::new(self.endpoint.clone(), key)
                .map_err(|fault| Error::Refused(format!("{}: {fault}.", self.provider())))
        };
        self.client.get_or_try_init(connect).await
    }

    pub async fn batches(&self) -> Result<Batches<'_>> {
        self.client()
            .await?
            .batches()
            .ok_or_else(|| Error::Refused(format!("{} has no batch service.", self.provider())))
    }
}

#[derive(Default)]
pub(crate) struct Models {
    pub prices: prices::Prices,
    pub loaded: builtin::Loaded,
    connections: Mutex<HashMap<String, Arc<Connection>>>,
}

impl Models {
    /// The model that `id` names, or without one the default provider's.
    pub fn resolve(&self, store: &Store, id: Option<&str>) -> Result<Model> {
        let providers = store.providers()?;
        let (provider, model) = id.map(|id| id.split_once('/').unwrap_or((id, ""))).unzip();
        let stored = match provider {
            None => providers.first().ok_or_else(|| {
                "No provider is connected. Connect one (on the command line, with provider add).".to_owned()
            }),
            Some(provider::BUILT_IN) => Err("The built-in model cannot stand in for another.".to_owned()),
            Some(name) => providers.iter().find(|stored| stored.provider.name == name).ok_or_else(|| {
                let cause = unknown("provider", name, providers.iter().map(|stored| stored.provider.name.as_str()));
                format!("{cause} A model is named as provider/model.")
            }),
        };
        let stored = stored.map_err(Error::Refused)?;
        let name = model.filter(|model| !model.is_empty()).unwrap_or(&stored.provider.model).to_owned();
        Ok(Model {
            id: format!("{}/{name}", stored.provider.name).into(),
            pricing: self.prices.of(store, &stored.provider, &name)?,
            connection: self.connection(stored)?,
            name,
        })
    }

    fn connection(&self, stored: &StoredProvider) -> Result<Arc<Connection>> {
        let mut connections = self.connections.lock();
        if let Some(connection) =
            connections.get(&stored.provider.name).filter(|connection| connection.stored == *stored)
        {
            return Ok(connection.clone());
        }
        let endpoint = stored.provider.endpoint()?;
        let limiter = Limiter::new(stored.provider.ceiling(&endpoint));
        let connection = Arc::new(Connection { stored: stored.clone(), endpoint, limiter, client: OnceCell::new() });
        connections.insert(stored.provider.name.clone(), connection.clone());
        Ok(connection)
    }
}
