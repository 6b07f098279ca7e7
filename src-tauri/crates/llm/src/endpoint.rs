use url::{Host, Url};

use crate::ProviderKind;

#[derive(Debug, thiserror::Error)]
pub enum BadUrl {
    #[error("The base URL must be a web address, such as http://localhost:8080/v1.")]
    NotHttp,
    #[error("The base URL cannot hold a password or a query. Give the key separately, so that it stays secret.")]
    MayHoldSecret,
}

/// Where a provider listens, and how it talks.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    kind: ProviderKind,
    base: Url,
}

impl Endpoint {
    pub fn new(kind: ProviderKind, base_url: &str) -> Result<Endpoint, BadUrl> {
        let base = Url::parse(base_url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut base = base.ok_or(BadUrl::NotHttp)?;
        if !base.username().is_empty() || base.password().is_some() || base.query().is_some() {
            return Err(BadUrl::MayHoldSecret);
        }
        if base.path() == "/" {
            base.set_path(kind.api_root());
        }
        Ok(Endpoint { kind, base })
    }

    pub fn kind(&self) -> ProviderKind {
        self.kind
    }

    /// Without a closing slash.
    pub fn base_url(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    /// Scheme, host and port: what a key is bound to.
    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// Whether the model runs on this computer.
    pub fn is_local(&self) -> bool {
        match self.base.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    pub(crate) fn uses_tls(&self) -> bool {
        self.base.scheme() == "https"
    }
}
