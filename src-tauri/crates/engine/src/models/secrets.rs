//! Keys, in the system's keychain or in the environment.

use std::collections::BTreeMap;

use keyring::Entry;
use parking_lot::Mutex;
use rowmill_llm::Secret;

use crate::background::blocking;
use crate::{Error, Result};

const SERVICE: &str = "rowmill";
/// A shorter one could not be told from ordinary text in a reply, and so not be scrubbed.
const MIN_LENGTH: usize = 8;

/// The keys that have passed through this process, by entry, so that they are known if pasted into a workflow.
static SEEN: Mutex<BTreeMap<String, Secret>> = Mutex::new(BTreeMap::new());

pub fn from_environment(variable: &str) -> Result<Secret> {
    let key = std::env::var(variable).ok().filter(|key| !key.trim().is_empty());
    key.map(|key| Secret::new(&key))
        .ok_or_else(|| Error::Refused(format!("The environment variable {variable} is not set.")))
}

pub fn require_length(value: &Secret) -> Result<()> {
    if value.expose().len() >= MIN_LENGTH {
        return Ok(());
    }
    Err(Error::Refused(format!(
        "A secret needs at least {MIN_LENGTH} characters, or it cannot be kept out of replies."
    )))
}

pub async fn get(entry: &str) -> Result<Secret> {
    let key = with_entry(entry, |entry| entry.get_password().map(|key| Secret::new(&key))).await?;
    SEEN.lock().insert(entry.to_owned(), key.clone());
    Ok(key)
}

pub fn seen(entry: &str) -> Option<Secret> {
    SEEN.lock().get(entry).cloned()
}

/// Stores `key`, and returns the name of its new entry.
pub async fn add(provider: &str, key: Secret) -> Result<String> {
    let entry = format!("{provider} ({:016x})", fastrand::u64(..));
    SEEN.lock().insert(entry.clone(), key.clone());
    with_entry(&entry, move |entry| entry.set_password(key.expose())).await?;
    Ok(entry)
}

/// A keychain that is out of reach must not keep the user from removing or changing a provider.
pub async fn discard(entry: &str) {
    if with_entry(entry, Entry::delete_credential).await.is_err() {
        tracing::warn!("a key that is no longer used could not be removed from the keychain");
    }
}

async fn with_entry<T: Send + 'static>(
    name: &str,
    act: impl FnOnce(&Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    let name = name.to_owned();
    // The keychain may wait for as long as its own unlock prompt is open.
    blocking(move || act(&Entry::new(SERVICE, &name)?)).await.map_err(|error| {
        Error::Failed(match error {
            keyring::Error::NoEntry => "It is not in the keychain. Enter it again.".to_owned(),
            keyring::Error::NoDefaultStore => {
                "This computer has no keychain running. Put the key in an environment variable, and give its name in \
                 place of the key (--key-env)."
                    .to_owned()
            }
            error => {
                format!("The keychain cannot be used: {error}. Unlock it, or name an environment variable (--key-env).")
            }
        })
    })
}
