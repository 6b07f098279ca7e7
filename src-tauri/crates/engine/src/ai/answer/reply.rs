//! Finding the answer in a reply. Anything in doubt fails.

use rowmill_llm::{ANSWER_TOOL, Output, Reply, Stop};
use rowmill_table::thousands;
use serde_json::{Value, json};

use super::{AnswerForm, describe};
use crate::ai::conform::Conformer;
use crate::ai::search::{FINDINGS, SOURCES};

/// Why a reply is not an answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rejection {
    /// A request for a correction may help.
    Malformed(String),
    Truncated,
    Refused(String),
    /// The reply is sound, and lacks what the row needs. Asking for it again would invite a guess.
    Wanting(String),
}

impl Rejection {
    /// What is wrong with an answer that a person gave.
    pub fn broken_rule(self) -> String {
        match self {
            Rejection::Malformed(flaw) => format!("It breaks a rule of the node: {flaw}."),
            other => other.explain(0),
        }
    }

    /// Why the row failed, once no more is to be tried.
    pub fn explain(self, max_output_tokens: u32) -> String {
        match self {
            Rejection::Malformed(flaw) => {
                format!("The reply was malformed, also after a request to correct it: {flaw}.")
            }
            Rejection::Refused(reason) => format!("The model refused: {reason}"),
            Rejection::Wanting(reason) => reason,
            Rejection::Truncated => format!(
                "The reply was truncated, by the limit of {} output tokens or by the model's context.",
                thousands(max_output_tokens as usize)
            ),
        }
    }
}

impl AnswerForm {
    /// The answer in `reply`, as JSON text.
    pub fn read(&self, reply: &Reply, output: &Output) -> Result<String, Rejection> {
        match &reply.stop {
            Stop::Truncated => return Err(Rejection::Truncated),
            Stop::Refused(reason) => return Err(Rejection::Refused(reason.clone())),
            Stop::Finished => {}
        }
        let said = match (output, &reply.tool_calls[..]) {
            (Output::Tool(_), [call]) if call.name == ANSWER_TOOL => Ok(call.arguments.trim()),
            (Output::Tool(_), [] | [_]) => Err(format!("it did not call {ANSWER_TOOL}")),
            (Output::Tool(_), _) => Err("it made more than one tool call".to_owned()),
            _ => without_thinking(&reply.text),
        };
        said.and_then(|said| self.validate(said, reply)).map_err(Rejection::Malformed)
    }

    /// As `read`, for one row's answer in a pack's `reply`.
    pub fn read_part(&self, json: &str, reply: &Reply) -> Result<String, String> {
        match self {
            AnswerForm::Text => {
                self.validate(serde_json::from_str::<String>(json).map_err(|_| "it is not text")?.trim(), reply)
            }
            _ => self.validate(json, reply),
        }
    }

    fn validate(&self, said: &str, reply: &Reply) -> Result<String, String> {
        if said.is_empty() {
            return Err("it is empty".to_owned());
        }
        match self {
            AnswerForm::Text => return plain_text(said).map(|text| Value::from(text).to_string()),
            AnswerForm::Findings => return Ok(
                json!({ FINDINGS: said, SOURCES: reply.sources.iter().map(|source| &source.url).collect::<Vec<_>>() })
                    .to_string(),
            ),
            AnswerForm::Json | AnswerForm::Schema(_) => {}
        }
        let parse = |text| {
            let json = without_fence(text);
            serde_json::from_str::<Value>(json).map(|value| (json, value))
        };
        // Some chat templates open the thinking themselves, so that only its closing tag comes back.
        let parsed =
            parse(said).or_else(|error| said.split_once("</think>").map_or(Err(error), |(_, rest)| parse(rest.trim())));
        let (json, mut value) = parsed.map_err(|error| format!("it is not one JSON value ({error})"))?;
        let AnswerForm::Schema(structured) = self else { return Ok(json.to_owned()) };
        if let Some((asked, given)) = self.properties().zip(value.as_object()).filter(|(_, given)| !given.is_empty())
            && !given.keys().any(|name| asked.contains_key(name))
        {
            return Err("it has none of the properties that were asked for".to_owned());
        }
        let mut conformer =
            Conformer { root: structured.schema.full(), mends_labels: structured.mends_labels, has_mended: false };
        conformer.conform(&mut value, structured.schema.full());
        structured.validator.validate(&value).map_err(|error| describe(&error))?;
        // The model's own text keeps every digit of its numbers.
        Ok(if conformer.has_mended { value.to_string() } else { json.to_owned() })
    }
}

pub fn without_thinking(text: &str) -> Result<&str, String> {
    match text.trim().strip_prefix("<think>") {
        None => Ok(text.trim()),
        Some(thinking) => thinking
            .split_once("</think>")
            .map(|(_, rest)| rest.trim())
            .ok_or_else(|| "it holds only thinking".to_owned()),
    }
}

/// Text, less any thinking that only its closing tag marks, and one fence around the whole of it.
fn plain_text(said: &str) -> Result<&str, String> {
    let text = said
        .split_once("</think>")
        .filter(|(before, _)| !before.contains("<think>"))
        .map_or(said, |(_, rest)| rest.trim());
    let fenced =
        text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")).and_then(|inside| inside.split_once('\n'));
    let text = fenced.filter(|(_, inside)| !inside.contains("```")).map_or(text, |(_, inside)| inside.trim_end());
    if text.is_empty() { Err("it is empty".to_owned()) } else { Ok(text) }
}

/// The text inside one code fence around the whole of `text`. Backticks within it are its own.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.strip_prefix("json").or(inside.strip_prefix("JSON")).unwrap_or(inside).trim())
}
