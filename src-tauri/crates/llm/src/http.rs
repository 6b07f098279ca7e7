//! HTTP through the system's proxy, trusting the system's certificates.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{RequestBuilder, redirect};

use crate::headers::Headroom;
use crate::{Endpoint, Fault, FaultKind, Secret};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 32_000_000;

/// A successful response.
pub struct Fetched {
    pub body: String,
    pub headroom: Option<Headroom>,
}

pub fn connect(endpoint: &Endpoint, headers: HeaderMap) -> Result<reqwest::Client, Fault> {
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
    builder.build().map_err(|error| Fault::new(FaultKind::Unreachable, error.to_string()))
}

/// The body loses `key` before anything reads it.
pub async fn fetch(request: RequestBuilder, key: Option<&Secret>) -> Result<Fetched, Fault> {
    fetch_up_to(MAX_REPLY_BYTES, request, key).await
}

pub async fn fetch_up_to(most_bytes: usize, request: RequestBuilder, key: Option<&Secret>) -> Result<Fetched, Fault> {
    let mut response = request.send().await.map_err(|error| Fault::from_transport(&error))?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Fault::from_transport(&error))? {
        if body.len() + chunk.len() > most_bytes {
            let limit = most_bytes / 1_000_000;
            return Err(Fault::new(FaultKind::Lost, format!("the reply is larger than the limit of {limit} MB")));
        }
        body.extend_from_slice(&chunk);
    }
    let mut body =
        String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if let Some(key) = key {
        body = key.scrub(body);
    }
    match response.status() {
        status if status.is_success() => Ok(Fetched { body, headroom: Headroom::read(response.headers()) }),
        status => Err(Fault::from_response(status.as_u16(), response.headers(), &body)),
    }
}
