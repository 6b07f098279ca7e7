//! The part of a request that is the same for every row.

use std::sync::Arc;

use rowmill_llm::Output;
use serde_json::json;

use super::AnswerForm;
use super::settings::Structuring;
use crate::journal::Key;
use crate::models::Model;

pub struct Question {
    /// The model to ask, and then its fallbacks.
    pub models: Vec<Model>,
    pub form: AnswerForm,
    pub structuring: Structuring,
    pub temperature: Option<f64>,
    guidance: Vec<String>,
    hash: [u8; 32],
}

impl Question {
    pub fn new(
        models: Vec<Model>,
        guidance: &[&str],
        form: AnswerForm,
        structuring: Structuring,
        temperature: Option<f64>,
    ) -> Question {
        let guidance: Vec<String> =
            guidance.iter().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()).collect();
        // Stored answers are found by this hash, so nothing here may change between releases. Limits
        // are left out: an answer is as good whichever limits it was given within.
        let logical = json!([
            models[0].connection.endpoint.base_url(),
            models[0].name,
            guidance,
            form.identity(),
            structuring == Structuring::Tool && form.has_schema(),
            temperature
        ]);
        let hash = blake3::hash(logical.to_string().as_bytes()).into();
        Question { models, form, structuring, temperature, guidance, hash }
    }

    pub fn model(&self) -> &Model {
        &self.models[0]
    }

    /// The system text and the form of output, by schema mode or else by tool.
    pub fn framing(&self, by_tool: bool) -> (Option<Arc<str>>, Output) {
        let (rule, output) = self.form.request(by_tool);
        let text = self.guidance.iter().cloned().chain(rule).collect::<Vec<_>>().join("\n\n");
        ((!text.is_empty()).then(|| text.into()), output)
    }

    /// Whether identical rows are to get separate answers.
    pub fn varies(&self) -> bool {
        self.temperature.is_some_and(|temperature| temperature > 0.0)
    }

    pub fn hash_with(&self, text: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.hash, text).into()
    }

    pub fn key(&self, prompt: &str) -> Key {
        shorten(self.hash_with(prompt.as_bytes()))
    }

    /// The key for a later row with the same prompt as `first`, where answers vary.
    pub fn key_of_repeat(&self, first: Key, occurrence: u64) -> Key {
        // No prompt holds the byte 0xff, so this is never also the key of one.
        if occurrence == 0 {
            first
        } else {
            shorten(self.hash_with(&[&[0xff], &first.0[..], &occurrence.to_le_bytes()].concat()))
        }
    }
}

fn shorten(hash: [u8; 32]) -> Key {
    Key(*hash.first_chunk().expect("a key is shorter than a hash"))
}
