//! All that an AI kind has to supply.

use std::sync::Arc;

use rowmill_embed::Label;
use rowmill_table::{Cell, ColumnType, Field};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::agent::Conduct;
use super::{AnswerForm, Message, Pick, Rejection};
use crate::check::Scope;
use crate::kind::ports::{Branch, ERROR, InputPort};
use crate::kind::{About, Category, Example, Inputs};
use crate::run::Context;
use crate::share::Need;
use crate::template::Bindings;
use crate::workflow::MAIN;

/// The settings that are particular to one AI kind. [`Ai`](super::Ai) adds those that they all have.
pub trait AiKind: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;

    /// None where not even the node's columns can be told.
    fn brief(self, scope: &mut Scope) -> Option<Brief>;

    /// As [`Kind::tailor`](crate::kind::Kind::tailor).
    fn tailor(_schema: &mut Value) {}

    /// As [`Kind::needs`](crate::kind::Kind::needs), for the kind's own settings.
    fn needs(_config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        Vec::new()
    }
}

pub const fn about(
    kind: &'static str,
    title: &'static str,
    description: &'static str,
    examples: &'static [Example],
) -> About {
    About {
        kind,
        title,
        description,
        category: Category::Ai,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples,
    }
}

pub(super) type FrameMaker = Box<dyn Fn(&Inputs) -> Result<Arc<Frame>, String> + Send + Sync>;

pub struct Brief {
    /// What is said about each row. None where it has a problem.
    pub message: Option<Message>,
    pub frame: FrameMaker,
    pub fields: Vec<Field>,
    pub branching: Option<Branching>,
    pub temperature: Option<f64>,
    /// Whether an answer may well take minutes.
    pub is_open_ended: bool,
    /// Set where a row is worked on in steps.
    pub conduct: Option<Arc<Conduct>>,
}

impl Brief {
    /// With a column for each property of the answer.
    pub fn new(message: Option<Message>, frame: Frame) -> Brief {
        let (fields, frame) = (frame.form.fields(), Arc::new(frame));
        Brief { fields, ..Brief::framed_by(message, move |_| Ok(frame.clone())) }
    }

    /// For a frame that depends on a lookup table, and so can only be made during a run.
    pub fn framed_by(
        message: Option<Message>,
        frame: impl Fn(&Inputs) -> Result<Arc<Frame>, String> + Send + Sync + 'static,
    ) -> Brief {
        Brief {
            message,
            frame: Box::new(frame),
            fields: Vec::new(),
            branching: None,
            temperature: None,
            is_open_ended: false,
            conduct: None,
        }
    }

    pub fn with_fields(self, fields: &[(&str, ColumnType)]) -> Brief {
        Brief { fields: fields.iter().map(|&(name, kind)| Field { name: name.to_owned(), kind }).collect(), ..self }
    }
}

/// The row that an answer is about.
pub struct Asked<'a> {
    /// The text that the model was given to work on.
    pub text: &'a str,
    pub bindings: &'a Bindings,
    pub row: Option<usize>,
}

type Reading = Box<dyn Fn(Value, &Asked) -> Result<Option<Value>, Rejection> + Send + Sync>;

/// What is the same for every row: the instructions, and what counts as an answer.
pub struct Frame {
    pub instructions: String,
    pub form: AnswerForm,
    pub reading: Option<Reading>,
    /// Set where the built-in model can give the answer.
    pub choices: Option<Choices>,
    /// Set where the answer comes down to one choice, which is then all that a person corrects.
    pub pick: Option<Pick>,
    pub blank_is_null: bool,
    /// Whether its form is that of the first of several steps, and so not that of the cells.
    pub is_of_steps: bool,
}

impl Frame {
    pub fn new(instructions: impl Into<String>, form: AnswerForm) -> Frame {
        Frame {
            instructions: instructions.into(),
            form,
            reading: None,
            choices: None,
            pick: None,
            blank_is_null: false,
            is_of_steps: false,
        }
    }

    pub fn picking(self, pick: Pick) -> Frame {
        Frame { pick: Some(pick), ..self }
    }

    /// `read` takes an answer that fits the form. It checks the kind's own rules, and returns an object
    /// with a value for each field, or None to take the answer as it is. It is applied to stored answers
    /// too, so a setting that only `read` uses, such as a threshold, can be changed at no cost.
    pub fn read_by(
        self,
        read: impl Fn(Value, &Asked) -> Result<Option<Value>, Rejection> + Send + Sync + 'static,
    ) -> Frame {
        Frame { reading: Some(Box::new(read)), ..self }
    }
}

type Wording = Box<dyn Fn(&[(&str, f64)], &str) -> Value + Send + Sync>;

/// A question that comes down to choosing among labels.
pub struct Choices {
    pub labels: Vec<Label>,
    names: Vec<String>,
    wording: Wording,
}

impl Choices {
    /// `names` are what an answer calls the labels. `wording` gives the answer that a language model
    /// would have, from the names with their probabilities, the likeliest first, and a reason.
    pub fn new(
        labels: Vec<Label>,
        names: Vec<String>,
        wording: impl Fn(&[(&str, f64)], &str) -> Value + Send + Sync + 'static,
    ) -> Choices {
        Choices { labels, names, wording: Box::new(wording) }
    }

    pub(super) fn answer(&self, probabilities: &[f32]) -> Value {
        let mut ranked: Vec<_> = self
            .names
            .iter()
            .zip(probabilities)
            .map(|(name, &probability)| (name.as_str(), f64::from(probability)))
            .collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.iter_mut().for_each(|(_, probability)| *probability = (*probability * 1000.0).round() / 1000.0);
        let runner_up =
            ranked.get(1).map(|(name, probability)| format!(", then {name} ({probability:.2})")).unwrap_or_default();
        (self.wording)(&ranked, &format!("Closest in meaning to {}{runner_up}.", ranked[0].0))
    }
}

type Ways = Box<dyn Fn(Cell, &Context) -> Vec<usize> + Send + Sync>;

/// How answered rows leave by ports.
pub struct Branching {
    pub branches: Vec<Branch>,
    /// The field that decides.
    pub field: &'static str,
    /// The positions of the branches that a row with this cell takes.
    pub ways: Ways,
    /// The branch that a row takes, still marked, when it fails here and `error` is not wired.
    pub on_failure: Option<usize>,
}
