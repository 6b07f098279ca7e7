use serde_json::Value;

use crate::Usd;
use crate::headers::Headroom;

#[derive(Debug, Clone, Default)]
pub struct Reply {
    /// What the model said, without the thinking that the provider set apart.
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    /// The pages that a web search drew on, each once.
    pub sources: Vec<Source>,
    pub stop: Stop,
    /// None where the provider did not say.
    pub usage: Option<Usage>,
    /// The provider's own figure, where it gives one.
    pub billed: Option<Usd>,
    /// The model that really answered.
    pub served_model: Option<String>,
    /// The provider's name for the level of service, which can change the price.
    pub service_tier: Option<String>,
    /// The model's turn in the provider's own form, thinking included, to be replayed unchanged.
    pub(crate) turn: Value,
    pub(crate) headroom: Option<Headroom>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub url: String,
    pub title: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text, as far as the model kept to it.
    pub arguments: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Stop {
    #[default]
    Finished,
    /// The output limit or the context ran out.
    Truncated,
    /// With the model's or the filter's reason.
    Refused(String),
}

/// Counts that do not overlap, so each is priced once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Neither read from the cache nor written to it.
    pub uncached_input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// Reasoning included.
    pub output: u64,
    /// Web searches, which have a fee of their own.
    pub searches: u64,
}

impl Usage {
    pub fn plain(input: u64, output: u64) -> Usage {
        Usage { uncached_input: input, output, ..Usage::default() }
    }

    /// From an input count that includes the cached tokens, as most providers give it.
    pub(crate) fn inclusive(input: u64, cache_read: u64, cache_write: u64, output: u64) -> Usage {
        let uncached_input = input.saturating_sub(cache_read).saturating_sub(cache_write);
        Usage { uncached_input, cache_read, cache_write, output, searches: 0 }
    }

    pub fn input(&self) -> u64 {
        self.uncached_input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}
