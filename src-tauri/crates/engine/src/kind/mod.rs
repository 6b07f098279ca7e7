//! What a kind of node is: settings, a check that turns them into a step, and that step's behaviour.

mod fork;
mod inputs;
mod moment;
pub(crate) mod plain;
pub(crate) mod ports;
mod reference;
mod settings;

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use indexmap::IndexMap;
use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use ts_rs::TS;

pub(crate) use fork::Fork;
pub(crate) use inputs::Inputs;
pub(crate) use moment::Moment;
use ports::InputPort;
pub(crate) use settings::Widget;

use crate::ai::AiStep;
use crate::check::Scope;
use crate::run::{Context, Halt};
use crate::share::Need;
use crate::workflow::MAIN;

/// A kind of node. The implementing type is its settings, from which the editor's form, validation
/// and the reference all derive.
pub(crate) trait Kind: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    /// The settings that go into web requests, where a named secret can stand for a key.
    const SENDS: &[&str] = &[];
    /// Whether it can be set up so that it only reads or computes, and so serve as a Brain's capability.
    const CAN_ONLY_READ: bool = matches!(Self::ABOUT.category, Category::Table);

    /// Reports problems to `scope`, predicts the node's columns, and if all is well returns the step
    /// to run.
    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>>;

    /// What settings, which need not be valid, would have the node do, beyond the files, models, workflows and
    /// scripts that its schema marks. Each need comes with its setting.
    fn needs(_config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        Vec::new()
    }

    /// Adjusts the schema that was derived from its settings.
    fn tailor(_schema: &mut Value) {}
}

/// A table for each output port.
pub(crate) type Outputs = IndexMap<String, Table>;

pub(crate) fn main_output(table: Table) -> Outputs {
    Outputs::from([(MAIN.to_owned(), table)])
}

/// A node that has passed its check.
#[async_trait]
pub(crate) trait Step: Send + Sync {
    /// Does the node's work. It reaches the world only through `cx`, so the same code serves a
    /// preview, a quote, a test and a real run.
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt>;

    /// Whether the same inputs always give the same outputs, so that the editor need not work them out again.
    fn is_pure(&self) -> bool {
        false
    }

    /// Why it cannot be a Brain's capability as it is set up, where its kind can be one.
    fn overreach(&self) -> Option<&'static str> {
        None
    }

    /// For looking into the question and the answer of one row, if the step asks a model.
    fn as_ai(&self) -> Option<&AiStep> {
        None
    }
}

/// A step whose outputs were known before the run began.
pub(crate) struct Given(pub Outputs);

#[async_trait]
impl Step for Given {
    async fn run(self: Arc<Self>, _: Context, _: Inputs) -> Result<Outputs, Halt> {
        Ok(self.0.clone())
    }

    fn is_pure(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub kind: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub category: Category,
    pub inputs: &'static [InputPort],
    pub outputs: &'static [&'static str],
    /// Whether the built-in model can serve it.
    pub built_in: bool,
    pub examples: &'static [Example],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Category {
    Trigger,
    Input,
    Ai,
    Table,
    Flow,
    /// Calls to the web, and code.
    Tool,
    Output,
}

/// A use of a kind, which is shown in the reference and run as a test.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct Example {
    pub title: &'static str,
    /// The node's settings, as JSON.
    pub config: &'static str,
    /// The text of `in.csv`, which feeds the node if it takes rows.
    pub input: &'static str,
    /// What the model or the site says, call by call.
    pub replies: &'static [&'static str],
    /// The port that `output` leaves by.
    pub port: &'static str,
    /// The node's rows, as CSV.
    pub output: &'static str,
}

impl Example {
    pub(crate) const fn plain(
        title: &'static str,
        config: &'static str,
        input: &'static str,
        output: &'static str,
    ) -> Example {
        Example::asking(title, config, input, &[], output)
    }

    pub(crate) const fn asking(
        title: &'static str,
        config: &'static str,
        input: &'static str,
        replies: &'static [&'static str],
        output: &'static str,
    ) -> Example {
        Example { title, config, input, replies, port: MAIN, output }
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct KindInfo {
    #[serde(flatten)]
    pub about: About,
    /// A JSON Schema of the settings, with `x-widget`, `x-tab`, `x-half` and `x-when` as hints for the form.
    /// `x-offer` marks the setting that a column's menu fills in, and words that offer. `x-data` marks what may
    /// hold cells, and so is kept from the assistant.
    pub schema: &'static Value,
}

type Needs = fn(&Map<String, Value>) -> Vec<(&'static str, Need)>;

/// A [`Kind`] with its type erased, for the list of kinds.
pub(crate) struct Registered {
    pub about: About,
    pub sends: &'static [&'static str],
    pub can_only_read: bool,
    pub needs: Needs,
    schema: OnceLock<Value>,
    make_schema: fn() -> Value,
    parse_and_check: fn(Value, &mut Scope) -> Option<Arc<dyn Step>>,
}

impl Registered {
    pub const fn of<K: Kind>() -> Registered {
        Registered {
            about: K::ABOUT,
            sends: K::SENDS,
            can_only_read: K::CAN_ONLY_READ,
            needs: K::needs,
            schema: OnceLock::new(),
            make_schema: || {
                let mut schema = settings::schema_of::<K>();
                K::tailor(&mut schema);
                schema
            },
            parse_and_check: |config, scope| match serde_json::from_value::<K>(config) {
                Ok(settings) => settings.check(scope),
                Err(error) => scope.refuse(None, format!("Its settings cannot be read: {error}.")),
            },
        }
    }

    pub fn schema(&self) -> &Value {
        self.schema.get_or_init(self.make_schema)
    }

    pub fn check(&self, config: &Map<String, Value>, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let config = settings::validate(self.schema(), config, scope)?;
        (self.parse_and_check)(config, scope)
    }

    pub fn settings(&self, widget: Widget) -> impl Iterator<Item = &str> {
        settings::drawn_by(self.schema(), widget)
    }

    pub fn title_of<'a>(&'a self, setting: &'a str) -> &'a str {
        settings::title(&self.schema()["properties"][setting], setting)
    }
}
