//! What can be connected: the kinds of provider, servers that are running here, and their prices.

use std::time::Duration;

use futures::future::join_all;
use jiff::Timestamp;
use rowmill_llm::{Catalogue, ProviderKind};
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::models::{KeySource, Provider};
use crate::{Error, Result};

/// Each server's name, kind and usual address, and the variable that gives another.
const LOCAL_SERVERS: [(&str, ProviderKind, &str, &str); 2] = [
    ("ollama", ProviderKind::Ollama, "http://localhost:11434", "OLLAMA_HOST"),
    ("lm-studio", ProviderKind::OpenaiCompatible, "http://localhost:1234/v1", "ROWMILL_LM_STUDIO_URL"),
];
const PROBE_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProviderKindInfo {
    pub kind: ProviderKind,
    pub title: &'static str,
    pub default_base_url: Option<&'static str>,
    pub needs_key: bool,
}

/// `refreshedAt` is null while the prices are those that came with this release.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PriceList {
    #[ts(type = "string | null")]
    pub refreshed_at: Option<Timestamp>,
}

pub fn provider_kinds() -> Vec<ProviderKindInfo> {
    let info = |&kind: &ProviderKind| ProviderKindInfo {
        kind,
        title: kind.title(),
        default_base_url: kind.default_base_url(),
        needs_key: kind.needs_key(),
    };
    ProviderKind::ALL.iter().map(info).collect()
}

impl Engine {
    /// An Ollama or LM Studio on this computer that has a model, ready to be saved as a provider.
    pub async fn find_local_servers(&self) -> Vec<Provider> {
        let probe = |(name, kind, usual, variable): (&'static str, _, &'static str, &'static str)| async move {
            let address = std::env::var(variable).unwrap_or(usual.to_owned());
            let base_url = if address.contains("://") { address } else { format!("http://{address}") };
            let provider = Provider {
                name: name.to_owned(),
                kind,
                base_url,
                model: String::new(),
                key: KeySource::None,
                price: None,
                concurrency: None,
            };
            provider.endpoint().ok().filter(|endpoint| endpoint.is_local())?;
            let models =
                tokio::time::timeout(PROBE_TIMEOUT, self.list_models(provider.clone(), None)).await.ok()?.ok()?;
            Some(Provider { model: models.into_iter().next()?.model, ..provider })
        };
        join_all(LOCAL_SERVERS.map(probe)).await.into_iter().flatten().collect()
    }

    pub fn price_list(&self) -> Result<PriceList> {
        Ok(PriceList { refreshed_at: self.store().prices_refreshed_at()? })
    }

    /// Fetches the newest published prices, from `ROWMILL_PRICES_URL` if that is set.
    pub async fn refresh_prices(&self) -> Result<PriceList> {
        let json = match std::env::var("ROWMILL_PRICES_URL") {
            Ok(mirror) => Catalogue::download_from(&mirror).await,
            Err(_) => Catalogue::download().await,
        };
        let json = json
            .map_err(|fault| Error::Failed(format!("The prices could not be fetched, and are unchanged: {fault}")))?;
        self.store().save_price_list(&json)?;
        self.price_list()
    }
}
