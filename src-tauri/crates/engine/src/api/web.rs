//! Named secrets, saved functions, and calls whose outcome is unknown.

use rowmill_llm::Secret;

use super::Engine;
use crate::keys::Sieve;
use crate::models::secrets;
use crate::run::RunId;
use crate::script::SavedFunction;
use crate::web::{NamedSecret, StoredSecret};
use crate::{Error, Result};

impl Engine {
    pub fn secrets(&self) -> Result<Vec<NamedSecret>> {
        Ok(self.store().secrets()?.into_iter().map(|stored| stored.about).collect())
    }

    /// Adds or changes a secret. Without `value`, one that is in the keychain already stays there, but
    /// only for hosts that it was entered for.
    pub async fn save_secret(&self, about: NamedSecret, value: Option<Secret>) -> Result<()> {
        about.validate(value.as_ref())?;
        let old = self.store().secret(&about.name).ok().filter(|old| old.keychain_entry.is_some());
        let keychain_entry = match (&about.variable, value, &old) {
            (Some(_), ..) => None,
            (None, Some(value), _) => Some(secrets::add(&about.name, value).await?),
            (None, None, Some(old)) if about.hosts.iter().all(|host| old.about.hosts.contains(host)) => {
                old.keychain_entry.clone()
            }
            (None, None, Some(_)) => {
                return Err(Error::Refused("A host was added, so enter the value again.".to_owned()));
            }
            (None, None, None) => return Err(Error::Refused("Enter the value.".to_owned())),
        };
        let unused = old.and_then(|old| old.keychain_entry).filter(|old| keychain_entry.as_ref() != Some(old));
        self.store().save_secret(&StoredSecret { about, keychain_entry })?;
        if let Some(entry) = unused {
            secrets::discard(&entry).await;
        }
        self.sweep_keys().await
    }

    pub async fn delete_secret(&self, name: &str) -> Result<()> {
        let stored = self.store().secret(name)?;
        self.store().delete_secret(name)?;
        if let Some(entry) = stored.keychain_entry {
            secrets::discard(&entry).await;
        }
        Ok(())
    }

    pub fn functions(&self) -> Result<Vec<SavedFunction>> {
        self.store().functions()
    }

    pub fn function_code(&self, name: &str) -> Result<String> {
        self.store().function_code(name)
    }

    pub fn save_function(&self, function: &SavedFunction) -> Result<()> {
        Sieve::certain(&self.store().known_keys()?).require_none(&function.code, true).map_err(Error::Refused)?;
        function.validate()?;
        self.store().save_function(function)
    }

    pub fn delete_function(&self, name: &str) -> Result<()> {
        self.function_code(name)?;
        self.store().delete_function(name)
    }

    /// How many of the run's calls may or may not have taken effect.
    pub fn unknown_calls(&self, run: RunId) -> Result<usize> {
        self.store().count_unknown_effects(run)
    }

    /// The user's word that those calls did not take effect, and may be sent again.
    pub fn allow_resend(&self, run: RunId) -> Result<()> {
        // While a run is under way, every call in flight counts as unknown.
        let _lock = self.store().lock_run(self.store().run(run)?.id)?;
        self.store().void_unknown_effects(run)
    }
}
