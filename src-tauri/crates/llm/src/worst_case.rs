//! The most that a request can use, for a reservation.

use crate::request::MAX_SEARCHES;
use crate::schema::Dialect;
use crate::{Attachment, Message, Output, ProviderKind, Request, Usage};

/// Role markers, a chat template's own preamble, and the sentence that we may add about the output.
const FRAMING_TOKENS: u64 = 64;
const MARKER_TOKENS_PER_MESSAGE: u64 = 8;
/// Providers state no limit for these two, so they are generous allowances rather than bounds.
const TEXT_TOKENS_PER_PAGE: u64 = 5_000;
const RESULT_TOKENS_PER_SEARCH: u64 = 25_000;

/// The most tokens that a provider adds of its own.
struct Overhead {
    tools: u64,
    schema: u64,
    image: u64,
}

impl Overhead {
    fn of(kind: ProviderKind) -> Overhead {
        use ProviderKind::*;
        match kind {
            // OpenAI's smallest models count an image as tens of thousands of their cheap tokens.
            Openai | Azure => Overhead { tools: 300, schema: 50, image: 50_000 },
            Anthropic => Overhead { tools: 1_000, schema: 400, image: 5_000 },
            Gemini => Overhead { tools: 300, schema: 50, image: 5_000 },
            Ollama => Overhead { tools: 300, schema: 0, image: 5_000 },
            OpenaiCompatible => Overhead { tools: 1_000, schema: 0, image: 50_000 },
            // Any of the others may be behind it.
            Openrouter => Overhead { tools: 1_000, schema: 400, image: 50_000 },
        }
    }

    fn attachment(&self, attachment: &Attachment) -> u64 {
        u64::from(attachment.pages) * (self.image + if attachment.is_pdf() { TEXT_TOKENS_PER_PAGE } else { 0 })
    }
}

impl Request {
    /// The most that this request can use at any provider. [`Request::worst_case_at`] is tighter.
    pub fn worst_case(&self) -> Usage {
        ProviderKind::ALL.iter().map(|&kind| self.worst_case_at(kind)).max_by_key(Usage::input).unwrap_or_default()
    }

    /// The most that this request can use at a provider of this kind.
    pub fn worst_case_at(&self, kind: ProviderKind) -> Usage {
        // No token is shorter than a byte.
        let prompt = self.input_bytes() as u64 + self.hidden_tokens(kind);
        let searches = if self.web_search { MAX_SEARCHES } else { 0 };
        // The prompt is read again after each search.
        let input = prompt * (searches + 1) + searches * RESULT_TOKENS_PER_SEARCH;
        Usage { searches, ..Usage::plain(input, self.max_output_tokens.into()) }
    }

    /// The most input that [`Request::input_bytes`] does not show.
    pub(crate) fn hidden_tokens(&self, kind: ProviderKind) -> u64 {
        let overhead = Overhead::of(kind);
        let has_tools = self.web_search || !self.tools.is_empty() || matches!(self.output, Output::Tool(_));
        let tools = if has_tools { overhead.tools } else { 0 };
        let schema = self.output.schema().map_or(0, |schema| overhead.schema + schema.growth(Dialect::of(kind)) as u64);
        let message = |message: &Message| match message {
            // Its thinking is replayed sealed, and may be longer than the seal.
            Message::Assistant(reply) => {
                MARKER_TOKENS_PER_MESSAGE
                    + reply.usage.map_or(0, |usage| usage.output.min(self.max_output_tokens.into()))
            }
            _ => MARKER_TOKENS_PER_MESSAGE,
        };
        let attachments: u64 = self.attachments.iter().map(|attachment| overhead.attachment(attachment)).sum();
        FRAMING_TOKENS + tools + schema + attachments + self.messages.iter().map(message).sum::<u64>()
    }
}
