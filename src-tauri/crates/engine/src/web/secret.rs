//! Named secrets, each bound to the hosts that it may be sent to.

use percent_encoding::percent_decode_str;
use reqwest::Url;
use rowmill_llm::Secret;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::host::Host;
use crate::keys::Spellings;
use crate::models::secrets::{self, require_length};
use crate::{Error, Result};

/// All that is known of a secret but its value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct NamedSecret {
    pub name: String,
    pub hosts: Vec<String>,
    /// The environment variable that holds it. Null where the keychain does.
    pub variable: Option<String>,
}

impl NamedSecret {
    /// No text is quoted back, since it may be the value itself.
    pub(crate) fn validate(&self, value: Option<&Secret>) -> Result<()> {
        let fault = match self.hosts.iter().find_map(|host| host.parse::<Host>().err()) {
            _ if !crate::script::is_name(&self.name) => {
                "A secret's name starts with a letter, and holds only letters, digits and _."
            }
            _ if self.variable.as_ref().is_some_and(|name| !crate::script::is_name(name)) => {
                "Give the name of the environment variable, such as CRM_TOKEN, and not its value."
            }
            _ if self.hosts.is_empty() => "Name at least one host that the secret may be sent to.",
            Some(fault) => fault,
            None => return value.map_or(Ok(()), require_length),
        };
        Err(Error::Refused(fault.to_owned()))
    }

    pub(crate) fn may_go_to(&self, url: &Url) -> bool {
        self.hosts.iter().any(|host| host.parse::<Host>().is_ok_and(|host| host.covers(url)))
    }

    pub(crate) fn refusal(&self, url: &Url) -> String {
        format!("The secret {} may be sent only to {}, and not to {}.", self.name, self.hosts.join(", "), Host::of(url))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct StoredSecret {
    pub about: NamedSecret,
    pub keychain_entry: Option<String>,
}

impl StoredSecret {
    /// Fails if its value cannot be had.
    pub async fn require_value(&self) -> Result<(), String> {
        self.open().await.map(drop)
    }

    pub(super) async fn open(&self) -> Result<OpenSecret, String> {
        let value = match &self.about.variable {
            Some(variable) => secrets::from_environment(variable),
            None => secrets::get(self.keychain_entry.as_deref().unwrap_or_default()).await,
        };
        let value = value
            .and_then(|value| require_length(&value).map(|()| value))
            .map_err(|cause| format!("The secret {} is not available. {cause}", self.about.name))?;
        Ok(OpenSecret { about: self.about.clone(), spellings: Spellings::of(value.expose()), value })
    }
}

pub(super) struct OpenSecret {
    pub about: NamedSecret,
    pub value: Secret,
    spellings: Spellings,
}

impl OpenSecret {
    pub fn scrub(&self, text: String) -> String {
        self.spellings.scrub(text)
    }

    pub fn is_in(&self, url: &Url) -> bool {
        let spellings = [url.as_str().into(), percent_decode_str(url.as_str()).decode_utf8_lossy()];
        spellings.iter().any(|text| self.scrub(text.to_string()) != *text)
    }
}
