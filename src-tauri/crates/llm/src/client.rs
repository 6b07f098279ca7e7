use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};

use crate::concessions::Memory;
use crate::http::{self, Fetched};
use crate::wire::{self, Call, Wire};
use crate::{Endpoint, Fault, FaultKind, ListedModel, Output, Reply, Request, Secret};

const LISTING_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_LISTING_PAGES: usize = 50;

/// A connection to one provider. The key goes to that provider alone, and is scrubbed from
/// everything that comes back.
#[derive(Debug)]
pub struct Client {
    pub(crate) http: reqwest::Client,
    pub(crate) endpoint: Endpoint,
    pub(crate) key: Option<Secret>,
    pub(crate) wire: &'static dyn Wire,
    pub(crate) concessions: Memory,
}

impl Client {
    pub fn new(endpoint: Endpoint, key: Option<Secret>) -> Result<Client, Fault> {
        let wire = wire::of(endpoint.kind());
        let mut headers = HeaderMap::new();
        for &(name, value) in wire.fixed_headers() {
            headers.insert(name, HeaderValue::from_static(value));
        }
        if let Some(key) = &key {
            let (name, scheme) = wire.key_header();
            let mut value = HeaderValue::try_from(format!("{scheme}{}", key.expose()))
                .map_err(|_| Fault::new(FaultKind::BadKey, "the key holds characters that no key has"))?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(Client { http: http::connect(&endpoint, headers)?, endpoint, key, wire, concessions: Memory::default() })
    }

    /// Buys at most one reply. Only a request that was refused for one of its settings is sent again.
    pub async fn send(&self, request: &Request, timeout: Duration) -> Result<Reply, Fault> {
        let known = self.concessions.recall(request);
        let mut call = Call::new(request, self.endpoint.kind(), known)?;
        loop {
            let post =
                self.http.post(self.url(&self.wire.path(&request.model))).header(CONTENT_TYPE, "application/json");
            let fault = match self.fetch(post.body(self.wire.encode(&call)?).timeout(timeout)).await {
                Ok(Fetched { body, headroom }) => {
                    // Only now is it certain that the settings were what the provider objected to.
                    if call.concessions != known {
                        self.concessions.keep(request, call.concessions);
                    }
                    return self
                        .wire
                        .decode(&body)
                        .map(|reply| Reply { headroom, ..reply })
                        .map_err(|fault| self.scrub(fault));
                }
                Err(fault) => fault,
            };
            match call.concessions.widened_by(&fault, request).map(|concessions| Call { concessions, ..call }) {
                Some(next) if self.wire.encode(&next)? != self.wire.encode(&call)? => call = next,
                _ if fault.kind == FaultKind::SchemaUnsupported && !matches!(request.output, Output::Schema(_)) => {
                    return Err(Fault { kind: FaultKind::Rejected, ..fault });
                }
                _ => return Err(fault),
            }
        }
    }

    /// The provider's models, in its own order.
    pub async fn models(&self) -> Result<Vec<ListedModel>, Fault> {
        let (mut models, mut cursor) = (Vec::new(), None);
        for _ in 0..MAX_LISTING_PAGES {
            let get = self.http.get(self.url(&self.wire.listing_path(cursor.as_deref())));
            let page = self.wire.decode_listing(&self.fetch(get.timeout(LISTING_TIMEOUT)).await?.body)?;
            models.extend(page.models);
            cursor = page.next;
            if cursor.is_none() {
                return Ok(models);
            }
        }
        Err(Fault::new(FaultKind::Lost, format!("the list of models goes on after {MAX_LISTING_PAGES} pages")))
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.endpoint.base_url())
    }

    async fn fetch(&self, request: RequestBuilder) -> Result<Fetched, Fault> {
        http::fetch(request, self.key.as_ref()).await.map_err(|fault| self.scrub(fault))
    }

    pub(crate) fn scrub(&self, fault: Fault) -> Fault {
        match &self.key {
            Some(key) => Fault { message: key.scrub_message(fault.message), ..fault },
            None => fault,
        }
    }
}
