//! A part that a model plays.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::Conduct;
use super::toolbox::{CALLS, calls_in};
use crate::ai::question::{Manner, Question, Respondent};
use crate::ai::step::AiStep;
use crate::ai::{AnswerForm, Frame, Rejection, search};
use crate::check::Scope;
use crate::models::Model;

/// The role that a tool consults to search the web. It is shown the query, and nothing of the row.
pub const SEARCHER: &str = "searcher";
const SEARCH_INSTRUCTIONS: &str = "Search the web about the subject below. Report only what you found, in a few short \
                                   sentences with names, figures and dates, and say so where you found nothing reliable.";

#[derive(Clone)]
pub struct Role {
    pub name: &'static str,
    pub instructions: String,
    /// Of what it says at each step. Its `calls`, if it has any, are checked one by one as they are made.
    pub schema: Value,
    /// Takes the place of the node's first model. The fallbacks stay.
    pub model: Option<Model>,
    /// What is wrong with a step that fits the schema, if anything is.
    pub flaw: fn(&Value) -> Option<&'static str>,
}

impl Role {
    pub fn new(name: &'static str, instructions: impl Into<String>, schema: Value) -> Role {
        Role { name, instructions: instructions.into(), schema, model: None, flaw: |_| None }
    }

    pub fn searcher() -> Role {
        Role::new(SEARCHER, SEARCH_INSTRUCTIONS, Value::Null)
    }

    pub(super) fn calls_tools(&self) -> bool {
        self.schema["properties"].get(CALLS).is_some()
    }

    pub(super) fn frame(&self) -> Frame {
        if self.name == SEARCHER {
            return Frame::new(&self.instructions, AnswerForm::Findings);
        }
        let (flaw, calls_tools) = (self.flaw, self.calls_tools());
        let form = AnswerForm::built(self.schema.clone(), if calls_tools { &[CALLS] } else { &[] });
        // A label that is nearly one tool's must not be taken for it in a call of another.
        let form = if calls_tools { form.mending_no_labels() } else { form };
        Frame::new(&self.instructions, form).read_by(move |step, _| {
            if calls_tools {
                calls_in(&step).map_err(Rejection::Malformed)?;
            }
            flaw(&step).map_or(Ok(None), |flaw| Err(Rejection::Malformed(flaw.to_owned())))
        })
    }

    pub(super) fn question(&self, step: &AiStep, run_began: Timestamp) -> Question {
        let mut manner = step.manner.clone();
        if let (Some(own), Respondent::Models(models)) = (&self.model, &mut manner.respondent) {
            models[0] = own.clone();
        }
        if self.name == SEARCHER {
            let guidance = step.message.data_rule(true).map(str::to_owned).into_iter().collect();
            manner = Manner { guidance, searches: true, thinking: false, temperature: None, ..manner };
        }
        Question::new(manner, Arc::new(self.frame()), Vec::new(), run_began)
    }
}

impl Conduct {
    /// Finds what the node's models cannot do.
    pub(in crate::ai) fn check(&self, step: &AiStep, scope: &mut Scope) {
        scope.reads_the_world();
        if let Respondent::Models(models) = &step.manner.respondent
            && self.roles.iter().any(|role| role.name == SEARCHER)
        {
            scope.accept("grants.webSearch", search::require_ability(models));
        }
    }
}
