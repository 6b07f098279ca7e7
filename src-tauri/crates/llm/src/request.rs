use std::sync::Arc;

use crate::{Attachment, Reply, Schema};

/// The tool that a model must call under [`Output::Tool`].
pub const ANSWER_TOOL: &str = "submit_structured_output";

/// The most searches in one call, where the provider lets us say.
pub(crate) const MAX_SEARCHES: u64 = 3;

#[derive(Debug, Clone)]
pub struct Request {
    pub model: String,
    /// Fixed text, which providers can cache across rows.
    pub system: Option<Arc<str>>,
    pub messages: Vec<Message>,
    pub output: Output,
    /// Thinking included.
    pub max_output_tokens: u32,
    /// Left out for a model that takes none.
    pub temperature: Option<f64>,
    pub tools: Vec<Tool>,
    /// Sent with the first user message.
    pub attachments: Vec<Attachment>,
    /// Lets the model reason at length first. Otherwise it is asked to reason as little as it can.
    pub thinking: bool,
    pub web_search: bool,
}

/// A function that the model may ask the caller to run.
#[derive(Debug, Clone)]
pub struct Tool {
    /// Every provider takes up to 64 of `A-Za-z0-9_-`, starting with a letter.
    pub name: String,
    pub description: String,
    pub parameters: Arc<Schema>,
}

#[derive(Debug, Clone)]
pub enum Message {
    User(String),
    /// An earlier reply from the same provider, replayed as it was sent.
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

impl Output {
    pub(crate) fn schema(&self) -> Option<&Schema> {
        match self {
            Output::Text | Output::Json => None,
            Output::Schema(schema) | Output::Tool(schema) => Some(schema),
        }
    }
}

impl Request {
    /// A request for plain text, with nothing optional.
    pub fn new(model: impl Into<String>, messages: Vec<Message>, max_output_tokens: u32) -> Request {
        Request {
            model: model.into(),
            system: None,
            messages,
            output: Output::Text,
            max_output_tokens,
            temperature: None,
            tools: Vec::new(),
            attachments: Vec::new(),
            thinking: false,
            web_search: false,
        }
    }

    /// The size of all the text that the model will read.
    pub fn input_bytes(&self) -> usize {
        let message = |message: &Message| match message {
            Message::User(text) | Message::ToolResult { content: text, .. } => text.len(),
            Message::Assistant(reply) => reply.turn.to_string().len(),
        };
        let tool = |tool: &Tool| tool.name.len() + tool.description.len() + tool.parameters.text().len();
        self.system.as_deref().map_or(0, str::len)
            + self.messages.iter().map(message).sum::<usize>()
            + self.tools.iter().map(tool).sum::<usize>()
            + self.output.schema().map_or(0, |schema| schema.text().len())
    }
}
