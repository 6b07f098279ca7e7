//! Which settings a model takes changes with every release, so no table of models is kept. A model
//! that refuses a setting, which costs nothing, is asked again without it, and that is remembered.

use std::collections::HashMap;
use std::sync::RwLock;

use crate::{Fault, FaultKind, Output, Request};

/// How requests to one model depart from what we would rather send.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Concessions {
    pub no_forced_tool: bool,
    pub no_temperature: bool,
    pub no_cache_marks: bool,
    pub no_json_mode: bool,
    /// The model wants `max_completion_tokens` for `max_tokens`.
    pub new_limit_name: bool,
    /// How many of the adapter's ways to set thinking were refused.
    pub thinking_refusals: usize,
    /// The largest context that Ollama was asked for. A smaller one would make it load the model again.
    pub context_tokens: u64,
}

impl Concessions {
    /// These, and the setting that `fault` complains of. None if it names no setting.
    pub fn widened_by(mut self, fault: &Fault, request: &Request) -> Option<Concessions> {
        if !matches!(fault.kind, FaultKind::Rejected | FaultKind::SchemaUnsupported) {
            return None;
        }
        let message = fault.message.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        if says(&["tool_choice", "tool choice", "forced tool", "forced function"]) {
            self.no_forced_tool = true;
        } else if says(&["temperature"]) && says(&["support", "deprecated", "not allowed", "not permitted"]) {
            self.no_temperature = true;
        } else if says(&["prompt_cache", "cache_control"]) {
            self.no_cache_marks = true;
        } else if says(&["max_tokens"]) && says(&["max_completion_tokens"]) {
            self.new_limit_name = true;
        } else if fault.kind == FaultKind::SchemaUnsupported && matches!(request.output, Output::Json) {
            self.no_json_mode = true;
        } else if says(&["think", "reasoning", "'none' is not supported", "'low' is not supported"]) {
            self.thinking_refusals += 1;
        } else {
            return None;
        }
        Some(self)
    }
}

/// By model, without and with thinking, since a model takes different settings in each.
#[derive(Debug, Default)]
pub(crate) struct Memory(RwLock<HashMap<String, [Concessions; 2]>>);

impl Memory {
    pub fn recall(&self, request: &Request) -> Concessions {
        let models = self.0.read().expect("no holder panics");
        models.get(&request.model).map_or_else(Concessions::default, |both| both[usize::from(request.thinking)])
    }

    pub fn keep(&self, request: &Request, concessions: Concessions) {
        let mut models = self.0.write().expect("no holder panics");
        models.entry(request.model.clone()).or_default()[usize::from(request.thinking)] = concessions;
    }
}
