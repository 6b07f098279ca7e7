//! Requests and responses as the rest of the engine sees them. Neither ever holds a secret.

use indexmap::IndexMap;
use reqwest::{StatusCode, Url};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mention;
use crate::journal::Key;

const QUOTED_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    #[default]
    #[schemars(title = "GET")]
    Get,
    #[schemars(title = "POST")]
    Post,
    #[schemars(title = "PUT")]
    Put,
    #[schemars(title = "PATCH")]
    Patch,
    #[schemars(title = "DELETE")]
    Delete,
}

impl Method {
    pub fn changes_the_world(self) -> bool {
        self != Method::Get
    }

    pub fn to_http(self) -> reqwest::Method {
        match self {
            Method::Get => reqwest::Method::GET,
            Method::Post => reqwest::Method::POST,
            Method::Put => reqwest::Method::PUT,
            Method::Patch => reqwest::Method::PATCH,
            Method::Delete => reqwest::Method::DELETE,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

impl Request {
    pub fn content(&self) -> Key {
        key_of(self)
    }

    /// What this call shares with every other that is made to its address under `key`.
    pub fn once_per(&self, key: &str) -> Key {
        key_of(&(self.method, self.url.split('?').next(), key))
    }

    /// One line that says what would be sent.
    pub fn describe(&self) -> String {
        let body = self.body.as_ref().map(|body| format!(" with {}", excerpt(&mention::shown(body))));
        format!("{} {}{}", self.method.to_http(), mention::shown(&self.url), body.unwrap_or_default())
    }
}

fn key_of(value: &impl Serialize) -> Key {
    Key::of(&mention::shown(&serde_json::to_string(value).expect("plain data always encodes")))
}

pub(super) fn parse_url(text: &str) -> Result<Url, String> {
    Url::parse(text).map_err(|error| format!("The address cannot be read: {error}. Write it as https://host/path."))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Response {
    pub status: u16,
    /// After any redirects.
    pub url: String,
    /// Whether the site had taken the request, and sent on to a page about it, before this answer.
    pub follows_receipt: bool,
    /// By their names in lower case.
    pub headers: IndexMap<String, String>,
    pub body: String,
}

impl Response {
    pub fn is_success(&self) -> bool {
        self.status < 400
    }

    /// Whether the site said that it is too busy, and so did nothing.
    pub fn is_busy(&self) -> bool {
        matches!(self.status, 429 | 503) && !self.follows_receipt
    }

    /// Whether the site plainly did nothing. One that breaks down may have done the work first.
    pub fn is_refusal(&self) -> bool {
        self.is_busy() || (400..500).contains(&self.status) && !self.follows_receipt
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn is_html(&self) -> bool {
        self.header("content-type").contains("html")
    }

    /// Why a row with this response fails.
    pub fn complaint(&self) -> String {
        let status = StatusCode::from_u16(self.status).map_or(self.status.to_string(), |status| status.to_string());
        match excerpt(&self.body) {
            said if said.is_empty() || self.is_html() => format!("The site answered {status}."),
            said => format!("The site answered {status}: {said}"),
        }
    }
}

/// The start of `text`, on one line.
pub fn excerpt(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    let mut letters = words.flat_map(str::chars);
    let start: String = letters.by_ref().take(QUOTED_CHARS).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
