//! Sending one request, and following its redirects.

use std::error::Error;
use std::net::ToSocketAddrs;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{RequestBuilder, Url, redirect};
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::encode::{BodyFormat, for_json_string, for_url};
use super::grant::{Grant, Route, not_public};
use super::host::{Host, is_public};
use super::mention;
use super::message::{Method, Request, Response, parse_url};
use super::secret::{OpenSecret, StoredSecret};
use crate::background::blocking;
use crate::keys::is_credential_header;

const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Set by hand, these would send a request somewhere other than its address says, or split it in two.
const MANAGED_HEADERS: [&str; 3] = ["host", "content-length", "transfer-encoding"];

#[derive(Clone, Copy)]
pub struct Manners {
    /// For one request, with its redirects.
    pub timeout: Duration,
    pub max_megabytes: usize,
    /// The most requests, which are spaced evenly.
    pub per_minute: Option<u32>,
}

impl Default for Manners {
    fn default() -> Manners {
        Manners { timeout: Duration::from_secs(30), max_megabytes: 10, per_minute: None }
    }
}

pub struct Fault {
    pub reason: String,
    pub may_have_arrived: bool,
}

impl From<String> for Fault {
    fn from(reason: String) -> Fault {
        Fault { reason, may_have_arrived: false }
    }
}

pub struct Client {
    grant: Grant,
    pub manners: Manners,
    secrets: OnceCell<Vec<OpenSecret>>,
    /// One for each [`Route`], made on first use.
    pools: [OnceCell<reqwest::Client>; 3],
    next_turn: Mutex<Instant>,
}

/// A client whose secrets are at hand.
pub struct Sender<'a> {
    client: &'a Client,
    secrets: &'a [OpenSecret],
}

impl Client {
    pub fn new(grant: Grant, manners: Manners) -> Client {
        Client { grant, manners, secrets: OnceCell::new(), pools: Default::default(), next_turn: Instant::now().into() }
    }

    pub fn can_call(&self) -> bool {
        !self.grant.is_empty()
    }

    pub fn secrets(&self) -> &[StoredSecret] {
        &self.grant.secrets
    }

    /// Refuses what the grant can be seen to forbid without a look at the network.
    pub fn admit(&self, request: &Request) -> Result<(), String> {
        if let Some((name, _)) = request.headers.iter().find(|(name, _)| MANAGED_HEADERS.contains(&name.as_str())) {
            return Err(format!("Rowmill sets the header {name} itself. Leave it out."));
        }
        self.grant.admit(&parse_url(&request.url)?).map(drop).map_err(|reason| mention::shown(&reason))
    }

    /// Reads the keychain, which nothing does until a request is really to be sent.
    pub async fn open(&self) -> Result<Sender<'_>, String> {
        let open_all = || futures::future::try_join_all(self.grant.secrets.iter().map(|secret| secret.open()));
        Ok(Sender { client: self, secrets: self.secrets.get_or_try_init(open_all).await? })
    }

    /// Waits until the rate limit lets another request go.
    pub async fn take_turn(&self) {
        loop {
            let turn = {
                let (mut next, now) = (self.next_turn.lock(), Instant::now());
                if *next <= now {
                    *next =
                        now + self.manners.per_minute.map_or(Duration::ZERO, |calls| Duration::from_secs(60) / calls);
                    return;
                }
                *next
            };
            tokio::time::sleep_until(turn).await;
        }
    }

    /// Lets no request go for `wait`.
    pub fn hold_back(&self, wait: Duration) {
        let mut next = self.next_turn.lock();
        *next = (Instant::now() + wait).max(*next);
    }

    async fn pool(&self, route: Route) -> Result<&reqwest::Client, String> {
        let build = move || {
            let builder = reqwest::Client::builder()
                .user_agent(concat!("rowmill/", env!("CARGO_PKG_VERSION")))
                .redirect(redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT);
            match route {
                Route::Listed => builder.build(),
                Route::Local => builder.no_proxy().build(),
                // A proxy would look the name up itself, out of sight of the check.
                Route::Public => builder.no_proxy().dns_resolver(PublicOnly).build(),
            }
        };
        let pool = self.pools[route as usize].get_or_try_init(|| blocking(build)).await;
        pool.map_err(|error| format!("No connection can be set up: {error}."))
    }
}

impl Sender<'_> {
    pub async fn send(&self, request: &Request) -> Result<Response, Fault> {
        let timeout = self.client.manners.timeout;
        let outcome = tokio::time::timeout(timeout, self.follow(request)).await.unwrap_or_else(|_| {
            let reason = format!("The site did not answer within the time limit of {} s.", timeout.as_secs_f64());
            Err(Fault { reason, may_have_arrived: true })
        });
        outcome.map_err(|fault| Fault { reason: self.scrub(fault.reason), ..fault })
    }

    async fn follow(&self, request: &Request) -> Result<Response, Fault> {
        let (first, method) = (parse_url(&request.url)?, request.method);
        let (mut request, mut url) = (request.clone(), parse_url(&self.fill(&request.url, &first, for_url)?)?);
        for hop in 0..=MAX_REDIRECTS {
            let late = |fault: Fault| match hop {
                0 => fault,
                _ => Fault { reason: format!("After a redirect: {}", fault.reason), may_have_arrived: true },
            };
            let builder = self.prepare(&request, &url).await.map_err(Fault::from).map_err(late)?;
            let response = builder.send().await.map_err(|error| late(transport_fault(error, &url)))?;
            let location =
                response.headers().get("location").and_then(|location| url.join(location.to_str().ok()?).ok());
            let Some(next) = location.filter(|_| response.status().is_redirection()) else {
                let response = self.read(response).await.map_err(|reason| Fault { reason, may_have_arrived: true })?;
                return Ok(Response { follows_receipt: request.method != method, ..response });
            };
            self.redirect(&mut request, response.status().as_u16(), &url, &next)
                .map_err(|reason| Fault { reason, may_have_arrived: true })?;
            url = next;
        }
        Err(Fault { reason: format!("The site redirects more than {MAX_REDIRECTS} times."), may_have_arrived: true })
    }

    /// Takes from `request` what must not follow it to `next`.
    fn redirect(&self, request: &mut Request, status: u16, from: &Url, next: &Url) -> Result<(), String> {
        if from.scheme() == "https" && next.scheme() != "https" && !self.secrets.is_empty() {
            return Err("The site redirects from https to http, where a secret could be overheard.".to_owned());
        }
        let barred = || self.secrets.iter().filter(|secret| !secret.about.may_go_to(next));
        if let Some(secret) = barred().find(|secret| secret.is_in(next)) {
            return Err(format!("After a redirect: {}", secret.about.refusal(next)));
        }
        request.headers.retain(|(name, value)| match mention::names(value).collect::<Vec<_>>()[..] {
            [] => from.origin() == next.origin() || !is_credential_header(name),
            ref names => !barred().any(|secret| names.contains(&secret.about.name.as_str())),
        });
        // A browser also turns a POST that has moved for good into a GET, which would pass for its success.
        if matches!(status, 302 | 303) {
            (request.method, request.body) = (Method::Get, None);
            request.headers.retain(|(name, _)| name != "content-type");
        }
        Ok(())
    }

    async fn prepare(&self, request: &Request, url: &Url) -> Result<RequestBuilder, String> {
        let pool = self.client.pool(self.client.grant.admit(url)?).await?;
        let mut builder = pool.request(request.method.to_http(), url.clone());
        for (name, value) in &request.headers {
            builder = builder.header(name, self.fill(value, url, str::to_owned)?);
        }
        let Some(body) = &request.body else {
            // Many servers refuse a POST that does not say how long it is.
            return Ok(if request.method.changes_the_world() { builder.header("content-length", 0) } else { builder });
        };
        let encode = match BodyFormat::declared_in(&request.headers) {
            Some(BodyFormat::Json) => for_json_string,
            Some(BodyFormat::Form) => for_url,
            _ => str::to_owned,
        };
        Ok(builder.body(self.fill(body, url, encode)?))
    }

    /// The one place where a secret's value enters a request.
    fn fill(&self, text: &str, url: &Url, encode: fn(&str) -> String) -> Result<String, String> {
        mention::fill(text, |name| match self.secrets.iter().find(|secret| secret.about.name == name) {
            Some(secret) if secret.about.may_go_to(url) => Ok(encode(secret.value.expose())),
            Some(secret) => Err(secret.about.refusal(url)),
            None => Err("The request names a secret that the node does not have.".to_owned()),
        })
    }

    async fn read(&self, mut response: reqwest::Response) -> Result<Response, String> {
        let (url, limit, mut bytes) = (response.url().clone(), self.client.manners.max_megabytes, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(|error| transport_fault(error, &url).reason)? {
            if bytes.len() + chunk.len() > limit * 1_000_000 {
                return Err(format!("The response is larger than the limit of {limit} MB."));
            }
            bytes.extend_from_slice(&chunk);
        }
        let headers = response.headers().keys().filter(|name| *name != "set-cookie").map(|name| {
            let values = response.headers().get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
            (self.scrub(name.to_string()), self.scrub(values.collect::<Vec<_>>().join(", ")))
        });
        let (status, url) = (response.status().as_u16(), self.scrub(url.into()));
        let head = Response { status, url, follows_receipt: false, headers: headers.collect(), body: String::new() };
        Ok(Response { body: self.scrub(decode(&bytes, &head)), ..head })
    }

    fn scrub(&self, text: String) -> String {
        self.secrets.iter().fold(text, |text, secret| secret.scrub(text))
    }
}

/// By the charset that the headers name, or that a page names near its top, or else by a guess.
fn decode(bytes: &[u8], head: &Response) -> String {
    const TOP_BYTES: usize = 1024;
    let named_in = |text: &str| {
        let text = text.to_lowercase();
        let label = text.split_once("charset=")?.1.trim_start_matches(['"', '\'']);
        Encoding::for_label(label.split(['"', '\'', ';', ' ', '/', '>']).next()?.as_bytes())
    };
    let top = || String::from_utf8_lossy(&bytes[..bytes.len().min(TOP_BYTES)]);
    let encoding = named_in(head.header("content-type")).or_else(|| named_in(&top()).filter(|_| head.is_html()));
    let guessed = encoding.is_none().then(|| rowmill_table::read::decode(bytes).ok()).flatten();
    guessed.unwrap_or_else(|| encoding.unwrap_or(UTF_8).decode(bytes).0.into_owned())
}

fn transport_fault(error: reqwest::Error, url: &Url) -> Fault {
    let (error, host) = (error.without_url(), Host::of(url));
    let cause = std::iter::successors(Some::<&dyn Error>(&error), |error| (*error).source()).last().unwrap_or(&error);
    if cause.is::<PrivateAddress>() {
        not_public(url).into()
    } else if error.is_builder() {
        format!("The request cannot be made: {cause}.").into()
    } else if error.is_connect() {
        format!("{host} cannot be reached: {cause}.").into()
    } else {
        Fault { reason: format!("The connection to {host} broke: {cause}."), may_have_arrived: true }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the name leads to a private address")]
struct PrivateAddress;

/// Judges the very addresses that are then connected to, so a name cannot answer differently in between.
struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses = blocking(move || (name.as_str(), 0).to_socket_addrs()).await?;
            if !addresses.as_slice().iter().all(|address| is_public(address.ip())) {
                return Err(PrivateAddress.into());
            }
            Ok(Box::new(addresses) as Addrs)
        })
    }
}
