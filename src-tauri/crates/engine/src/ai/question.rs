//! The part of a request that is the same for every row.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use rowmill_llm::{Output, Reply};
use rowmill_table::{Cell, Cells, Field};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::estimate::tokens_in;
use super::settings::Structuring;
use super::{Asked, Frame, Rejection};
use crate::journal::Key;
use crate::models::{BuiltIn, Model};

/// What a provider counts around the messages themselves.
const MESSAGE_TOKENS: u64 = 8;

#[derive(Clone)]
pub enum Respondent {
    /// The model to ask, and then its fallbacks.
    Models(Vec<Model>),
    BuiltIn(BuiltIn),
}

/// Who is asked, and how.
#[derive(Clone)]
pub struct Manner {
    pub respondent: Respondent,
    /// What follows the kind's own instructions.
    pub guidance: Vec<String>,
    pub structuring: Structuring,
    pub temperature: Option<f64>,
    pub thinking: bool,
    pub searches: bool,
}

pub struct Question {
    pub manner: Manner,
    pub frame: Arc<Frame>,
    fields: Vec<Field>,
    hash: [u8; 32],
}

impl Question {
    /// `run_began` sets a search apart from the same one in another run, since the web changes.
    pub fn new(manner: Manner, frame: Arc<Frame>, fields: Vec<Field>, run_began: jiff::Timestamp) -> Question {
        // Stored answers are found by this hash, so nothing here may change between releases. Limits
        // are left out: an answer is as good whichever limits it was given within.
        let logical = match &manner.respondent {
            Respondent::BuiltIn(model) => {
                json!([model.identity(), frame.instructions, frame.form.identity(), manner.guidance])
            }
            Respondent::Models(models) => json!([
                models[0].connection.endpoint.base_url(),
                models[0].name,
                frame.instructions,
                manner.guidance,
                frame.form.identity(),
                manner.structuring == Structuring::Tool && frame.form.has_schema(),
                manner.temperature,
                manner.thinking,
                manner.searches.then_some(run_began.as_millisecond()),
            ]),
        };
        Question { hash: blake3::hash(logical.to_string().as_bytes()).into(), manner, frame, fields }
    }

    /// The same question, whose answers the journal keeps apart.
    pub fn set_apart(self, purpose: &str) -> Question {
        Question { hash: self.hash_with(&[&[0xfe], purpose.as_bytes()].concat()), ..self }
    }

    pub fn models(&self) -> &[Model] {
        if let Respondent::Models(models) = &self.manner.respondent { models } else { &[] }
    }

    /// The system text and the form of output for `model`, by schema mode or else by tool.
    pub fn framing(&self, model: &Model, by_tool: bool) -> (Option<Arc<str>>, Output) {
        let (rule, output) = self.frame.form.request(by_tool, model.connection.endpoint.kind().reads_schema());
        let paragraphs = [&self.frame.instructions].into_iter().chain(&self.manner.guidance).chain(&rule);
        let text = paragraphs.map(|text| text.trim()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
        ((!text.is_empty()).then(|| text.into()), output)
    }

    /// The system text that the first model gets, and the tokens in a request besides its prompt.
    pub fn overhead(&self) -> (Option<Arc<str>>, u64) {
        let Some(model) = self.models().first() else { return (None, 0) };
        let (system, _) = self.framing(model, self.manner.structuring == Structuring::Tool);
        let schema = self.frame.form.identity();
        let apart = if system.as_ref().is_some_and(|text| text.contains(schema)) { 0 } else { tokens_in(schema) };
        (system.clone(), MESSAGE_TOKENS + apart + system.as_deref().map_or(0, tokens_in))
    }

    /// The answer in `reply`, as JSON text, if it is sound.
    pub fn accept(&self, reply: &Reply, output: &Output, asked: &Asked) -> Result<String, Rejection> {
        self.admit(self.frame.form.read(reply, output)?, asked)
    }

    /// An answer that fits the form, if it also keeps the kind's own rules.
    pub fn admit(&self, answer: String, asked: &Asked) -> Result<String, Rejection> {
        match self.cells(&answer, asked) {
            // It is kept, since it will do if the node comes to want less.
            Ok(_) | Err(Rejection::Wanting(_)) => Ok(answer),
            Err(rejection) => Err(rejection),
        }
    }

    /// What `fill` takes for an answer.
    pub fn cells<'a>(&self, answer: &'a str, asked: &Asked) -> Result<Cow<'a, str>, Rejection> {
        let Some(read) = &self.frame.reading else { return Ok(answer.into()) };
        let value: Value = serde_json::from_str(answer).map_err(|error| Rejection::Malformed(error.to_string()))?;
        Ok(read(value, asked)?.map_or(answer.into(), |cells| cells.to_string().into()))
    }

    /// Adds a cell to each of `columns`. A field that `json` leaves out was not found.
    pub fn fill(&self, json: &str, columns: &mut [Cells]) {
        let values: HashMap<String, &RawValue> = match (self.frame.form.is_one_value(), &self.fields[..]) {
            (true, [only]) => serde_json::from_str(json).into_iter().map(|value| (only.name.clone(), value)).collect(),
            _ => serde_json::from_str(json).unwrap_or_default(),
        };
        for (field, cells) in self.fields.iter().zip(columns) {
            match values
                .get(&field.name)
                .filter(|value| !(self.frame.blank_is_null && value.get().trim_matches(['"', ' ']).is_empty()))
            {
                Some(value) => cells.push_json(value),
                None => cells.push(Cell::Null),
            }
        }
    }

    /// Whether identical rows are to get separate answers.
    pub fn varies(&self) -> bool {
        !self.models().is_empty() && self.manner.temperature.is_some_and(|temperature| temperature > 0.0)
    }

    /// Stands for the question, whatever row it is asked about.
    pub fn identity(&self) -> Key {
        shorten(self.hash)
    }

    pub fn hash_with(&self, text: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.hash, text).into()
    }

    pub fn key(&self, prompt: &str) -> Key {
        shorten(self.hash_with(prompt.as_bytes()))
    }

    /// The key of a request that differs from `first` by something besides its prompt: an attachment,
    /// or which of several identical rows it is for.
    pub fn key_varied(&self, first: Key, by: &[u8]) -> Key {
        // No prompt holds the byte 0xff, so this is never also the key of one.
        shorten(self.hash_with(&[&[0xff], &first.0[..], by].concat()))
    }

    pub fn key_of_repeat(&self, first: Key, occurrence: u64) -> Key {
        if occurrence == 0 { first } else { self.key_varied(first, &occurrence.to_le_bytes()) }
    }
}

fn shorten(hash: [u8; 32]) -> Key {
    Key(*hash.first_chunk().expect("a key is shorter than a hash"))
}
