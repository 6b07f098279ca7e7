use std::sync::Arc;

use crate::{Reply, Schema, Usage};

/// The tool that a model must call under [`Output::Tool`].
pub const ANSWER_TOOL: &str = "submit_structured_output";

/// Tokens that a provider may add of its own: role markers, and a preamble about tools or schemas.
const MAX_FRAMING_TOKENS: u64 = 64;

#[derive(Debug, Clone)]
pub struct Request {
    pub model: String,
    /// Fixed text, which providers can cache across rows.
    pub system: Option<Arc<str>>,
    pub messages: Vec<Message>,
    pub output: Output,
    pub max_output_tokens: u32,
    pub temperature: Option<f64>,
}

#[derive(Debug, Clone)]
pub enum Message {
    User(String),
    /// An earlier reply, replayed as its provider sent it.
    Assistant(Box<Reply>),
    /// What came of the tool call with this id.
    ToolResult {
        call_id: String,
        content: String,
    },
}

/// The form of the answer. A schema is the user's full one, with an object at its root; an adapter
/// cuts it down to what its provider accepts, so the caller must still validate the reply.
#[derive(Debug, Clone)]
pub enum Output {
    Text,
    /// Any JSON value.
    Json,
    /// JSON held to the schema by the provider itself.
    Schema(Arc<Schema>),
    /// The arguments of a call to [`ANSWER_TOOL`].
    Tool(Arc<Schema>),
}

impl Request {
    /// The size of everything that the model will read.
    pub fn input_bytes(&self) -> usize {
        let message = |message: &Message| match message {
            Message::User(text) | Message::ToolResult { content: text, .. } => text.len(),
            Message::Assistant(reply) => reply.turn.to_string().len(),
        };
        let schema = match &self.output {
            Output::Text | Output::Json => 0,
            Output::Schema(schema) | Output::Tool(schema) => schema.text().len(),
        };
        self.system.as_deref().map_or(0, str::len) + self.messages.iter().map(message).sum::<usize>() + schema
    }

    /// The most that this request can use, for a reservation. No token is shorter than a byte.
    pub fn worst_case(&self) -> Usage {
        Usage::plain(self.input_bytes() as u64 + MAX_FRAMING_TOKENS, self.max_output_tokens.into())
    }
}
