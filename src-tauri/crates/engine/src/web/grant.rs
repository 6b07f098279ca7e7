//! Where one node may call, and with which secrets.

use reqwest::Url;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::host::{Host, is_local, is_public, literal_address};
use super::secret::StoredSecret;
use crate::check::Scope;
use crate::share::Need;
use crate::workflow::texts_in;

/// The settings by which a node asks for its grant.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reaches {
    /// Hosts that it may call or be redirected to, such as api.example.com or *.example.com.
    #[serde(default)]
    #[schemars(title = "Allowed hosts", extend("x-widget" = "list", "x-tab" = "settings"))]
    hosts: Vec<String>,
    /// For addresses that come from your rows: any site on the internet, but nothing on this computer or its network.
    #[serde(default)]
    #[schemars(title = "Public sites, no secrets")]
    public_sites: bool,
}

pub struct Grant {
    hosts: Vec<Host>,
    public_sites: bool,
    pub(super) secrets: Vec<StoredSecret>,
}

/// How an address is connected to.
#[derive(Clone, Copy)]
pub(super) enum Route {
    Local,
    Listed,
    /// Only if its name leads to public addresses.
    Public,
}

impl Reaches {
    pub fn only(hosts: Vec<String>) -> Reaches {
        Reaches { hosts, public_sites: false }
    }

    pub fn need_of(host: &str) -> Need {
        Need::Host(host.parse::<Host>().map_or(host.to_owned(), |host| host.to_string()))
    }

    /// What these settings ask for, with the host of the node's `own` address.
    pub fn needs(config: &Map<String, Value>, own: Option<(&'static str, Url)>) -> Vec<(&'static str, Need)> {
        (own.into_iter().map(|(setting, url)| (setting, Need::Host(Host::of(&url).to_string()))))
            .chain(texts_in(config.get("hosts")).map(|host| ("hosts", Reaches::need_of(host))))
            .chain((config.get("publicSites") == Some(&true.into())).then_some(("publicSites", Need::PublicSites)))
            .collect()
    }

    /// The grant for these settings, the node's `own` address and the secrets that `setting` names. A
    /// workflow from a file has to be trusted with it.
    pub fn check(&self, scope: &mut Scope, setting: &str, own: Option<&Url>, secrets: &[&str]) -> Option<Grant> {
        let listed =
            scope.accept("hosts", self.hosts.iter().map(|host| host.parse()).collect::<Result<Vec<_>, _>>())?;
        let hosts: Vec<Host> = own.map(Host::of).into_iter().chain(listed).collect();
        if self.public_sites && !secrets.is_empty() {
            return scope.refuse(Some("publicSites"), "A node that may call any public site can use no secret.");
        }
        let wants = (hosts.iter().map(|host| Need::Host(host.to_string())))
            .chain(self.public_sites.then_some(Need::PublicSites))
            .chain(secrets.iter().map(|name| Need::Secret((*name).to_owned())));
        scope.require(setting, wants)?;

        let secrets: Vec<_> = secrets.iter().map(|name| scope.secret(setting, name)).collect::<Option<_>>()?;
        if let Some(refusal) = own.and_then(|url| {
            secrets.iter().find(|secret| !secret.about.may_go_to(url)).map(|secret| secret.about.refusal(url))
        }) {
            return scope.refuse(Some(setting), refusal);
        }
        let grant = Grant { hosts, public_sites: self.public_sites, secrets };
        if !grant.is_empty() {
            scope.reads_the_world();
        }
        Some(grant)
    }
}

impl Grant {
    pub fn is_empty(&self) -> bool {
        self.hosts.is_empty() && !self.public_sites
    }

    pub(super) fn admit(&self, url: &Url) -> Result<Route, String> {
        let (host, address) = (Host::of(url), literal_address(url));
        if !matches!(url.scheme(), "http" | "https") {
            Err("Only http and https addresses can be called.".to_owned())
        } else if !url.username().is_empty() || url.password().is_some() {
            Err("The address holds a user name or a password. Use a named secret.".to_owned())
        } else if self.hosts.iter().any(|host| host.covers(url)) {
            Ok(if is_local(url) { Route::Local } else { Route::Listed })
        } else if !self.public_sites {
            Err(format!("{host} is not among the node's allowed hosts. Add it there."))
        } else if address.is_some_and(|address| !is_public(address)) {
            Err(not_public(url))
        } else {
            Ok(Route::Public)
        }
    }
}

pub(super) fn not_public(url: &Url) -> String {
    format!("{} is a private address, and not a public site. To call it, add it to the allowed hosts.", Host::of(url))
}
