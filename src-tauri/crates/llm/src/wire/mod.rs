//! An adapter for each wire format.

mod anthropic;
pub mod batch;
mod call;
mod chat;
mod gemini;
mod json;
mod ollama;
mod responses;

use std::borrow::Cow;
use std::fmt::Debug;

pub use call::Call;
pub use json::items;

use crate::{Fault, ListedModel, ProviderKind, Reply};

/// The name of the header that carries the key, and the text before the key.
type KeyHeader = (&'static str, &'static str);

const BEARER: KeyHeader = ("authorization", "Bearer ");
const FILTERED: &str = "the provider's content filter blocked it";

/// Translates to and from one provider's format. The defaults are OpenAI's, which many copy.
pub trait Wire: Debug + Sync {
    fn key_header(&self) -> KeyHeader {
        BEARER
    }

    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn path(&self, model: &str) -> Cow<'static, str>;

    /// Fails for what the format cannot express.
    fn encode(&self, call: &Call) -> Result<Vec<u8>, Fault>;

    fn decode(&self, body: &str) -> Result<Reply, Fault>;

    fn listing_path(&self, _cursor: Option<&str>) -> String {
        "/models".to_owned()
    }

    fn decode_listing(&self, body: &str) -> Result<Page, Fault> {
        Ok(Page::unpriced(items(&json::parse(body, "data")?["data"]).filter_map(|model| model["id"].as_str()), None))
    }
}

/// Part of a list of models.
pub struct Page {
    pub models: Vec<ListedModel>,
    /// The cursor for the next part.
    pub next: Option<String>,
}

impl Page {
    fn unpriced<'a>(names: impl Iterator<Item = &'a str>, next: Option<String>) -> Page {
        Page { models: names.map(|name| ListedModel { name: name.to_owned(), price: None }).collect(), next }
    }
}

pub fn of(kind: ProviderKind) -> &'static dyn Wire {
    match kind {
        ProviderKind::Openai => &responses::Responses::Openai,
        ProviderKind::Azure => &responses::Responses::Azure,
        ProviderKind::Anthropic => &anthropic::Anthropic,
        ProviderKind::Gemini => &gemini::Gemini,
        ProviderKind::Openrouter => &chat::Chat::Openrouter,
        ProviderKind::Ollama => &ollama::Ollama,
        ProviderKind::OpenaiCompatible => &chat::Chat::Compatible,
    }
}

/// `text` as one piece of a path or a query.
fn url_piece(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
