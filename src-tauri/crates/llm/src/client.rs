use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{RequestBuilder, redirect};

use crate::wire::chat;
use crate::{Endpoint, Fault, FaultKind, Reply, Request, Secret};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LISTING_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_REPLY_BYTES: usize = 32_000_000;

/// A connection to one provider. The key goes to that provider alone, and is scrubbed from
/// everything that comes back.
#[derive(Debug)]
pub struct Client {
    http: reqwest::Client,
    endpoint: Endpoint,
    key: Option<Secret>,
}

impl Client {
    pub fn new(endpoint: Endpoint, key: Option<Secret>) -> Result<Client, Fault> {
        let mut headers = HeaderMap::new();
        if let Some(key) = &key {
            let mut value = HeaderValue::try_from(format!("Bearer {}", key.expose()))
                .map_err(|_| Fault::new(FaultKind::BadKey, "the key holds characters that no key has"))?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("rowmill/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if endpoint.is_local() {
            builder = builder.no_proxy();
            if !endpoint.uses_tls() {
                // Loading the system's certificates would take longer than a whole small run.
                builder = builder.tls_certs_only([]);
            }
        }
        let http = builder.build().map_err(|error| Fault::new(FaultKind::Unreachable, error.to_string()))?;
        Ok(Client { http, endpoint, key })
    }

    pub async fn send(&self, request: &Request, timeout: Duration) -> Result<Reply, Fault> {
        let post = self.http.post(self.url(chat::PATH)).header(CONTENT_TYPE, "application/json");
        self.exchange(post.body(chat::encode(request)).timeout(timeout), chat::decode).await
    }

    /// The names of the provider's models.
    pub async fn models(&self) -> Result<Vec<String>, Fault> {
        self.exchange(self.http.get(self.url(chat::MODELS_PATH)).timeout(LISTING_TIMEOUT), chat::decode_models).await
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.endpoint.base_url())
    }

    async fn exchange<T>(&self, request: RequestBuilder, decode: fn(&str) -> Result<T, Fault>) -> Result<T, Fault> {
        let outcome = self.fetch(request).await.and_then(|body| decode(&body));
        outcome.map_err(|fault| match &self.key {
            Some(key) => Fault { message: key.scrub_message(fault.message), ..fault },
            None => fault,
        })
    }

    async fn fetch(&self, request: RequestBuilder) -> Result<String, Fault> {
        let mut response = request.send().await.map_err(|error| Fault::from_transport(&error))?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| Fault::from_transport(&error))? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                let limit = MAX_REPLY_BYTES / 1_000_000;
                return Err(Fault::new(FaultKind::Lost, format!("the reply is larger than the limit of {limit} MB")));
            }
            body.extend_from_slice(&chunk);
        }
        let mut body = String::from_utf8_lossy(&body).into_owned();
        if let Some(key) = &self.key {
            body = key.scrub(body);
        }
        match response.status() {
            status if status.is_success() => Ok(body),
            status => Err(Fault::from_response(status.as_u16(), response.headers(), &body)),
        }
    }
}
