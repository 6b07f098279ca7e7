//! The decisions about a request that are the same in every format.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::ollama;
use crate::concessions::Concessions;
use crate::schema::Dialect;
use crate::{ANSWER_TOOL, Attachment, Fault, FaultKind, Message, Output, ProviderKind, Request, Tool};

const ASK_FOR_JSON: &str = "Reply with JSON alone.";
const ASK_FOR_TOOL: &str = "Give your final answer by calling submit_structured_output.";

/// A request on its way to one model.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub request: &'a Request,
    pub kind: ProviderKind,
    pub concessions: Concessions,
}

/// A tool as it is declared.
pub struct Function<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub parameters: &'a Value,
    /// Whether `parameters` is in OpenAI's strict form.
    pub strict: bool,
}

/// A message, with what its format may need from the others.
pub enum Turn<'a> {
    User { text: &'a str, attachments: &'a [Attachment] },
    Assistant(&'a Value),
    ToolResult { call_id: &'a str, content: &'a str, earlier: &'a [Message] },
}

impl<'a> Call<'a> {
    pub fn new(request: &'a Request, kind: ProviderKind, mut concessions: Concessions) -> Result<Call<'a>, Fault> {
        if request.web_search && !kind.can_search() {
            return Err(Fault::new(FaultKind::Rejected, format!("{} providers have no web search", kind.title())));
        }
        if kind == ProviderKind::Ollama {
            concessions.context_tokens = concessions.context_tokens.max(ollama::context_tokens(request));
        }
        Ok(Call { request, kind, concessions })
    }

    /// The caller's text, and a request for whatever form of answer the provider will not enforce.
    pub fn system(&self) -> Option<Cow<'a, str>> {
        let ask = match self.request.output {
            // OpenAI's JSON mode demands the word in the prompt, and Anthropic has no such mode.
            Output::Json if self.kind.reads_schema() || !self.uses_json_mode() => Some(ASK_FOR_JSON),
            Output::Tool(_) if !self.forces_tool() => Some(ASK_FOR_TOOL),
            _ => None,
        };
        match (self.request.system.as_deref().filter(|system| !system.is_empty()), ask) {
            (Some(system), Some(ask)) => Some(format!("{system}\n\n{ask}").into()),
            (system, ask) => system.or(ask).map(Cow::Borrowed),
        }
    }

    pub fn turns(&self) -> impl Iterator<Item = Turn<'a>> {
        let messages = &self.request.messages;
        let mut unsent = self.request.attachments.as_slice();
        messages.iter().enumerate().map(move |(position, message)| match message {
            Message::User(text) => Turn::User { text, attachments: std::mem::take(&mut unsent) },
            Message::Assistant(reply) => Turn::Assistant(&reply.turn),
            Message::ToolResult { call_id, content } => {
                Turn::ToolResult { call_id, content, earlier: &messages[..position] }
            }
        })
    }

    /// The caller's tools, whose schemas go as they are, and then the answer tool.
    pub fn functions(&self) -> impl Iterator<Item = Function<'a>> {
        let answer = match &self.request.output {
            Output::Tool(schema) => {
                let (parameters, strict) = match self.kind {
                    // For these the tool is the way out for a schema that they cannot enforce.
                    ProviderKind::Anthropic | ProviderKind::Ollama => (schema.full(), false),
                    kind => schema.nearest(Dialect::of(kind)),
                };
                Some(Function { name: ANSWER_TOOL, description: "Submit the answer.", parameters, strict })
            }
            _ => None,
        };
        let function = |Tool { name, description, parameters }: &'a Tool| Function {
            name,
            description,
            parameters: parameters.full(),
            strict: false,
        };
        self.request.tools.iter().map(function).chain(answer)
    }

    /// Whether the model is made to call some tool. That would keep it from searching first, and
    /// Claude from thinking, and Ollama has no way to say it.
    pub fn forces_tool(&self) -> bool {
        let is_possible = match self.kind {
            ProviderKind::Ollama => false,
            ProviderKind::Anthropic | ProviderKind::Openrouter => !self.request.thinking,
            _ => true,
        };
        matches!(self.request.output, Output::Tool(_))
            && is_possible
            && !self.request.web_search
            && !self.concessions.no_forced_tool
    }

    pub fn uses_json_mode(&self) -> bool {
        matches!(self.request.output, Output::Json) && !self.concessions.no_json_mode
    }

    pub fn temperature(&self) -> Option<f64> {
        self.request.temperature.filter(|_| !self.concessions.no_temperature)
    }

    /// The first way that the model has not refused to turn thinking `on` or `off`, as the request
    /// wants it. None leaves the model to its habit.
    pub fn thinking<T: Clone>(&self, on: &[T], off: &[T]) -> Option<T> {
        if self.request.thinking { on } else { off }.get(self.concessions.thinking_refusals).cloned()
    }
}

impl Function<'_> {
    /// As Chat Completions and Ollama declare it.
    pub fn nested(self) -> Value {
        let Function { name, description, parameters, strict } = self;
        let function = json!({ "name": name, "description": description, "parameters": parameters, "strict": strict.then_some(true) });
        json!({ "type": "function", "function": super::json::pruned(function) })
    }
}

/// The name of the tool that was last called under `call_id`, and the turn that called it.
pub fn caller<'a>(earlier: &'a [Message], call_id: &str) -> Result<(&'a str, &'a Value), Fault> {
    let called = earlier.iter().rev().find_map(|message| match message {
        Message::Assistant(reply) => {
            reply.tool_calls.iter().find(|call| call.id == call_id).map(|call| (call.name.as_str(), &reply.turn))
        }
        _ => None,
    });
    called.ok_or_else(|| Fault::new(FaultKind::Rejected, format!("no tool call has the id {call_id}")))
}

/// Messages of alternating roles, each with its parts under `key`, for the formats that want the
/// results of parallel calls in one message and refuse an empty one.
pub fn alternating(turns: impl IntoIterator<Item = (&'static str, Vec<Value>)>, key: &str) -> Vec<Value> {
    let mut merged: Vec<(&str, Vec<Value>)> = Vec::new();
    for (role, parts) in turns.into_iter().filter(|(_, parts)| !parts.is_empty()) {
        match merged.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(parts),
            _ => merged.push((role, parts)),
        }
    }
    merged.into_iter().map(|(role, parts)| json!({ "role": role, key: parts })).collect()
}
