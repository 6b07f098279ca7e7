use rowmill_llm::{Endpoint, Price, ProviderKind, Secret};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::secrets;
use crate::{Error, Result};

/// The provider's name in the `modelId` of a model that runs in this process.
pub const BUILT_IN: &str = "builtin";
const MAX_CONCURRENCY: usize = 1024;
/// A server on this computer answers few calls at once, and the rest would only wait out their time.
const LOCAL_CONCURRENCY: usize = 4;
const REMOTE_CONCURRENCY: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Provider {
    pub name: String,
    pub kind: ProviderKind,
    pub base_url: String,
    /// Used where a node names no model.
    pub model: String,
    pub key: KeySource,
    /// Overrides every other price, for all of the provider's models.
    pub price: Option<Price>,
    /// The most calls to have in flight.
    pub concurrency: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum KeySource {
    None,
    Keychain,
    Env { name: String },
}

impl Provider {
    pub(crate) fn endpoint(&self) -> Result<Endpoint> {
        Endpoint::new(self.kind, &self.base_url).map_err(|error| Error::Refused(error.to_string()))
    }

    pub(crate) fn ceiling(&self, endpoint: &Endpoint) -> usize {
        self.concurrency.unwrap_or(if endpoint.is_local() { LOCAL_CONCURRENCY } else { REMOTE_CONCURRENCY })
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let is_word = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        };
        let fault = match &self.key {
            _ if !is_word(&self.name, "-_. ") => {
                "A provider's name may hold only letters, digits, spaces, _, - and dots.".to_owned()
            }
            _ if self.model.trim().is_empty() => "Name the model to use.".to_owned(),
            _ if self.concurrency.is_some_and(|most| !(1..=MAX_CONCURRENCY).contains(&most)) => {
                format!("Concurrency must be from 1 to {MAX_CONCURRENCY}.")
            }
            // The text is not quoted back, since it is most likely the key itself.
            KeySource::Env { name } if !is_word(name, "_") => {
                "Give the name of the environment variable, such as OPENAI_API_KEY, and not the key.".to_owned()
            }
            KeySource::None if self.kind.needs_key() && !self.endpoint()?.is_local() => {
                format!("{} needs a key. On the command line, add --key-stdin or --key-env.", self.kind.title())
            }
            _ if self.name == BUILT_IN => format!("The name {BUILT_IN} belongs to Rowmill's own model."),
            _ => return self.endpoint().map(drop),
        };
        Err(Error::Refused(fault))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct StoredProvider {
    pub provider: Provider,
    /// The name of its entry in the keychain. It is random, so that two libraries never share one.
    pub keychain_entry: Option<String>,
}

impl StoredProvider {
    pub async fn key(&self) -> Result<Option<Secret>> {
        let key = match (&self.provider.key, &self.keychain_entry) {
            (KeySource::None, _) => return Ok(None),
            (KeySource::Env { name }, _) => secrets::from_environment(name),
            (KeySource::Keychain, Some(entry)) => secrets::get(entry).await,
            (KeySource::Keychain, None) => Err(Error::Refused("Enter it.".to_owned())),
        };
        key.map(Some)
            .map_err(|cause| Error::Refused(format!("The key for {} is not available. {cause}", self.provider.name)))
    }
}
