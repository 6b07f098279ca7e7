//! How to reach a server, and the secrets that it is given.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use reqwest::Url;
use reqwest::header::HeaderName;
use rowmill_llm::Secret;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::McpTool;
use crate::keys::{Sieve, Spot};
use crate::models::secrets;
use crate::script::is_name;

const TIMEOUTS: RangeInclusive<u32> = 1..=3600;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct McpConnection {
    pub name: String,
    pub server: McpServer,
    pub secrets: Vec<McpSecret>,
    /// For one call.
    pub timeout_seconds: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum McpServer {
    /// It starts in `folder`, or else in the user's home folder.
    Program {
        program: String,
        arguments: Vec<String>,
        #[ts(type = "Record<string, string>")]
        environment: BTreeMap<String, String>,
        folder: Option<PathBuf>,
    },
    Http {
        url: String,
    },
}

/// All that is known of one but its value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct McpSecret {
    /// Of a program's environment variable, or of a header. `Authorization` carries a bearer token.
    pub name: String,
    /// The variable of Rowmill's own environment that holds it. Null where the keychain does.
    pub variable: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct StoredConnection {
    pub about: McpConnection,
    /// By the names of the secrets.
    pub keychain_entries: BTreeMap<String, String>,
    pub tools: Vec<McpTool>,
}

impl McpConnection {
    /// No text is quoted back, since it may be a secret that was pasted in the wrong place.
    pub(crate) fn validate(&self, known_keys: &[Secret]) -> Result<(), &'static str> {
        let names: HashSet<_> = self.secrets.iter().map(|secret| secret.name.to_lowercase()).collect();
        let holds_key = |text: &String| {
            !Sieve::certain(known_keys).find(text, Spot { is_sent: true, ..Spot::default() }).is_empty()
        };
        if !is_name(&self.name.replace('-', "_")) {
            Err("A connection's name starts with a letter, and holds only letters, digits, - and _.")
        } else if !TIMEOUTS.contains(&self.timeout_seconds) {
            Err("The time limit of a call is from 1 to 3,600 seconds.")
        } else if names.len() < self.secrets.len() {
            Err("Two secrets have the same name.")
        } else if self.secrets.iter().filter_map(|secret| secret.variable.as_ref()).any(|name| !is_name(name)) {
            Err("Give the name of the environment variable, such as CRM_TOKEN, and not its value.")
        } else if self.server.texts().iter().any(holds_key) {
            Err("A key or a password was typed where it would be kept in the open. Give it as one of the \
                 connection's secrets (--secret).")
        } else {
            self.server.validate(&self.secrets)
        }
    }

    /// The value of each secret: from the environment, from `entered`, or else from the keychain's `entries`.
    pub(crate) async fn open_secrets(
        &self,
        entered: &BTreeMap<String, Secret>,
        entries: &BTreeMap<String, String>,
    ) -> Result<Vec<(String, Secret)>, String> {
        let mut values = Vec::new();
        for McpSecret { name, variable } in &self.secrets {
            let value = match (variable, entered.get(name), entries.get(name)) {
                (Some(variable), ..) => secrets::from_environment(variable),
                (None, Some(value), _) => Ok(value.clone()),
                (None, None, Some(entry)) => secrets::get(entry).await,
                (None, None, None) => return Err(format!("Enter the value of {name}.")),
            };
            let value = value.and_then(|value| secrets::require_length(&value).map(|()| value));
            values.push((name.clone(), value.map_err(|cause| format!("The secret {name} cannot be used. {cause}"))?));
        }
        Ok(values)
    }
}

impl McpServer {
    /// Its command line, or its address.
    pub fn describe(&self) -> String {
        match self {
            McpServer::Program { program, arguments, .. } => {
                [std::slice::from_ref(program), arguments].concat().join(" ")
            }
            McpServer::Http { url } => url.clone(),
        }
    }

    fn texts(&self) -> Vec<String> {
        let mut texts = vec![self.describe()];
        if let McpServer::Program { environment, .. } = self {
            texts.extend(environment.iter().map(|(name, value)| format!("{name}={value}")));
        }
        texts
    }

    fn validate(&self, secrets: &[McpSecret]) -> Result<(), &'static str> {
        let mut names = secrets.iter().map(|secret| &secret.name);
        match self {
            McpServer::Program { program, .. } if program.trim().is_empty() => Err("Name the program to start."),
            McpServer::Program { environment, .. }
                if !names.clone().chain(environment.keys()).all(|it| is_name(it)) =>
            {
                Err("An environment variable's name starts with a letter, and holds only letters, digits and _.")
            }
            McpServer::Http { url } if !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) => {
                Err("Write the server's address as https://host/path.")
            }
            McpServer::Http { .. } if names.any(|name| name.parse::<HeaderName>().is_err()) => {
                Err("Name each secret as its header, such as Authorization or X-Api-Key.")
            }
            _ => Ok(()),
        }
    }
}
