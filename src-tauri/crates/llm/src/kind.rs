use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProviderKind {
    Openai,
    Azure,
    Anthropic,
    Gemini,
    Openrouter,
    Ollama,
    /// Any server that speaks Chat Completions.
    OpenaiCompatible,
}

impl ProviderKind {
    pub const ALL: &[ProviderKind] = &[
        Self::Openai,
        Self::Azure,
        Self::Anthropic,
        Self::Gemini,
        Self::Openrouter,
        Self::Ollama,
        Self::OpenaiCompatible,
    ];

    /// As files and the command line spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Openai => "openai",
            Self::Azure => "azure",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::Openrouter => "openrouter",
            Self::Ollama => "ollama",
            Self::OpenaiCompatible => "openai-compatible",
        }
    }

    /// As people spell it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Openai => "OpenAI",
            Self::Azure => "Azure OpenAI",
            Self::Anthropic => "Anthropic",
            Self::Gemini => "Google Gemini",
            Self::Openrouter => "OpenRouter",
            Self::Ollama => "Ollama",
            Self::OpenaiCompatible => "OpenAI-compatible",
        }
    }

    /// None where only the user knows the address.
    pub fn default_base_url(self) -> Option<&'static str> {
        match self {
            Self::Openai => Some("https://api.openai.com/v1"),
            Self::Anthropic => Some("https://api.anthropic.com/v1"),
            Self::Gemini => Some("https://generativelanguage.googleapis.com/v1beta"),
            Self::Openrouter => Some("https://openrouter.ai/api/v1"),
            Self::Ollama => Some("http://localhost:11434"),
            Self::Azure | Self::OpenaiCompatible => None,
        }
    }

    /// The other kinds take a key too, if their server wants one.
    pub fn needs_key(self) -> bool {
        !self.is_self_hosted()
    }

    /// Whether the model is shown the schema of [`Output::Schema`](crate::Output::Schema). A
    /// self-hosted server only turns it into a grammar, so the prompt must describe it.
    pub fn reads_schema(self) -> bool {
        !self.is_self_hosted()
    }

    /// Whether a request may ask for `web_search`.
    pub fn can_search(self) -> bool {
        !self.is_self_hosted()
    }

    /// Whether it has a batch service, which answers within a day at half price.
    pub fn has_batches(self) -> bool {
        matches!(self, Self::Openai | Self::Anthropic | Self::Gemini)
    }

    fn is_self_hosted(self) -> bool {
        matches!(self, Self::Ollama | Self::OpenaiCompatible)
    }

    /// Where the API lies under a bare host, which is all that Azure's portal shows.
    pub(crate) fn api_root(self) -> &'static str {
        match self {
            Self::Openai | Self::Anthropic => "/v1",
            Self::Azure => "/openai/v1",
            Self::Gemini => "/v1beta",
            Self::Openrouter => "/api/v1",
            Self::Ollama | Self::OpenaiCompatible => "/",
        }
    }
}
