//! An adapter for each batch service. The calls and replies inside a batch are in the provider's ordinary format.

mod anthropic;
mod gemini;
mod openai;

use jiff::Timestamp;
use serde_json::Value;

use super::json::{self, string, unreadable};
use crate::{BatchState, Fault, ProviderKind};

pub trait BatchWire: Sync {
    /// The most calls, and the most bytes, in one batch.
    fn limits(&self) -> (usize, usize);

    fn item(&self, id: &str, body: Value) -> Value;

    /// Where the items go first, as a file, if they do.
    fn upload_path(&self) -> Option<&'static str> {
        None
    }

    /// The path and the body that start a batch. `calls` is the id of that file, or else the items between commas.
    fn creation(&self, label: &str, model: &str, calls: &str) -> (String, String);

    /// The id of what was just made.
    fn id(&self, body: &str) -> Result<String, Fault> {
        string(&json::parse(body, "id")?["id"]).ok_or_else(|| unreadable("its id is empty"))
    }

    fn state_path(&self, id: &str) -> String;

    fn state(&self, id: &str, body: &str) -> Result<BatchState, Fault>;

    /// Hands `take` the id and the outcome of each call in `body`.
    fn results(&self, body: &str, take: &mut dyn FnMut(&str, Outcome)) -> Result<(), Fault>;

    fn cancel_path(&self, id: &str) -> String {
        format!("{}/cancel", self.state_path(id))
    }

    fn listing_path(&self, cursor: Option<&str>) -> String;

    /// Some of the account's batches, and the cursor for older ones.
    fn listing(&self, body: &str) -> Result<(Vec<Listed>, Option<String>), Fault>;
}

pub enum Outcome<'a> {
    Replied(&'a Value),
    /// With the status and the body that the call alone would have got.
    Refused(u16, &'a Value),
    /// The provider never got to it, for this reason.
    Skipped(&'static str),
}

const EXPIRED: Outcome = Outcome::Skipped("the batch expired before the provider got to it");
const CANCELLED: Outcome = Outcome::Skipped("the batch was cancelled");

pub struct Listed {
    pub id: String,
    /// None where the service has no labels.
    pub label: Option<String>,
    pub calls: Option<usize>,
    pub created_at: Option<Timestamp>,
}

pub fn of(kind: ProviderKind) -> Option<&'static dyn BatchWire> {
    match kind {
        ProviderKind::Openai => Some(&openai::Openai),
        ProviderKind::Anthropic => Some(&anthropic::Anthropic),
        ProviderKind::Gemini => Some(&gemini::Gemini),
        _ => None,
    }
}

/// Fails for a body that was cut short, so that it is fetched again rather than taken to lack results.
fn each_line(body: &str, mut take: impl FnMut(&Value)) -> Result<(), Fault> {
    serde_json::Deserializer::from_str(body)
        .into_iter()
        .try_for_each(|line| line.map(|line| take(&line)).map_err(unreadable))
}

/// A page of a list in the form that OpenAI and Anthropic share.
fn page(body: &str, read: impl Fn(&Value) -> Listed) -> Result<(Vec<Listed>, Option<String>), Fault> {
    let page = json::parse(body, "data")?;
    Ok((json::items(&page["data"]).map(read).collect(), string(&page["last_id"]).filter(|_| page["has_more"] == true)))
}

/// The part of a query that asks for the page at `cursor`.
fn from_cursor(name: &str, cursor: Option<&str>) -> String {
    cursor.map(|cursor| format!("&{name}={}", super::url_piece(cursor))).unwrap_or_default()
}
