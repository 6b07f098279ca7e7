use rowmill_llm::{Client, ListedModel, Price, Secret};
use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::background::blocking;
use crate::keys::Sieve;
use crate::models::{DEFAULT_PRESET, KeySource, Preset, Provider, StoredProvider, secrets};
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProviderEntry {
    #[serde(flatten)]
    pub provider: Provider,
    pub is_default: bool,
    pub local: bool,
    /// Of its default model.
    pub effective_price: Option<Price>,
}

/// `id` is a `modelId`: provider/model.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ModelEntry {
    pub id: String,
    pub model: String,
    pub price: Option<Price>,
}

impl Engine {
    /// The default first.
    pub fn providers(&self) -> Result<Vec<ProviderEntry>> {
        let entry = |(position, StoredProvider { provider, .. })| {
            Ok(ProviderEntry {
                is_default: position == 0,
                local: provider.endpoint()?.is_local(),
                effective_price: self.library.models.prices.of(self.store(), &provider, &provider.model)?.price(),
                provider,
            })
        };
        self.store().providers()?.into_iter().enumerate().map(entry).collect()
    }

    pub fn provider(&self, name: &str) -> Result<Provider> {
        Ok(self.store().provider(name)?.provider)
    }

    /// Adds or changes a provider. Without `key`, one that is in the keychain already stays there.
    pub async fn save_provider(&self, provider: Provider, key: Option<Secret>) -> Result<()> {
        provider.validate()?;
        let replaced = self.store().provider(&provider.name).ok().and_then(|old| old.keychain_entry);
        let keychain_entry = match (&provider.key, key) {
            (KeySource::Keychain, Some(key)) => Some(secrets::add(&provider.name, key).await?),
            (KeySource::Keychain, None) => Some(self.kept_entry(&provider)?),
            _ => None,
        };
        let unused = replaced.filter(|old| keychain_entry.as_ref() != Some(old));
        self.store().save_provider(&StoredProvider { provider, keychain_entry })?;
        if let Some(entry) = unused {
            secrets::discard(&entry).await;
        }
        self.sweep_keys().await
    }

    /// The keychain entry that a provider of this name has. A key is bound to the host that it was
    /// entered for, so a changed address does not inherit it.
    fn kept_entry(&self, provider: &Provider) -> Result<String> {
        let Ok(StoredProvider { provider: old, keychain_entry: Some(entry) }) = self.store().provider(&provider.name)
        else {
            return Err(Error::Refused("Enter the key.".to_owned()));
        };
        if old.endpoint()?.origin() != provider.endpoint()?.origin() {
            return Err(Error::Refused("The address changed, so enter the key again.".to_owned()));
        }
        Ok(entry)
    }

    pub async fn delete_provider(&self, name: &str) -> Result<()> {
        let stored = self.store().provider(name)?;
        self.store().delete_provider(name)?;
        if let Some(entry) = stored.keychain_entry {
            secrets::discard(&entry).await;
        }
        Ok(())
    }

    pub fn set_default_provider(&self, name: &str) -> Result<()> {
        self.store().make_default_provider(&self.provider(name)?.name)
    }

    /// Tests the connection to a provider, saved or not, by listing its models.
    pub async fn list_models(&self, provider: Provider, key: Option<Secret>) -> Result<Vec<ModelEntry>> {
        let endpoint = provider.endpoint()?;
        let key = match (&provider.key, key) {
            (KeySource::Keychain, Some(key)) => Some(key),
            (KeySource::Keychain, None) => Some(secrets::get(&self.kept_entry(&provider)?).await?),
            _ => StoredProvider { provider: provider.clone(), keychain_entry: None }.key().await?,
        };
        let failed = |fault| Error::Failed(format!("{} did not list its models: {fault}", endpoint.base_url()));
        let listed = Client::new(endpoint.clone(), key).map_err(failed)?.models().await.map_err(failed)?;
        let engine = self.clone();
        blocking(move || {
            engine.store().save_listed_prices(endpoint.base_url(), &listed)?;
            let entry = |ListedModel { name: model, .. }| {
                let price = engine.library.models.prices.of(engine.store(), &provider, &model)?.price();
                Ok(ModelEntry { id: format!("{}/{model}", provider.name), model, price })
            };
            listed.into_iter().map(entry).collect()
        })
        .await
    }

    /// The built-in one first.
    pub fn presets(&self) -> Result<Vec<Preset>> {
        self.store().presets()
    }

    pub fn save_preset(&self, preset: &Preset) -> Result<()> {
        Sieve::certain(&self.store().known_keys()?)
            .require_none(&preset.instructions, false)
            .map_err(Error::Refused)?;
        let refusal = match preset {
            _ if preset.id == DEFAULT_PRESET => "The default agent cannot be changed. Make one of your own.",
            _ if preset.name.trim().is_empty() || preset.id.trim().is_empty() => "Give the agent a name.",
            Preset { temperature: Some(temperature), .. } if !(0.0..=2.0).contains(temperature) => {
                "Temperature must be from 0 to 2."
            }
            _ => return self.store().save_preset(preset),
        };
        Err(Error::Refused(refusal.to_owned()))
    }

    pub fn delete_preset(&self, id: &str) -> Result<()> {
        self.store().delete_preset(id)
    }
}
