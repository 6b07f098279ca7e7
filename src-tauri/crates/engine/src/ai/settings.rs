//! The settings that every AI node has.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use rowmill_table::Table;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::question::Question;
use super::step::AiStep;
use super::{AiKind, Brief};
use crate::check::Scope;
use crate::kind::{About, Kind, Step};
use crate::models::DEFAULT_PRESET;
use crate::run::RowResults;

const DEFAULT_MAX_OUTPUT_TOKENS: u32 = 4096;
const DEFAULT_RETRIES: u32 = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ai<K> {
    /// A saved preset of model, standing instructions and temperature.
    #[schemars(title = "Agent", extend("x-widget" = "agent", "x-half" = true, "default" = DEFAULT_PRESET))]
    agent_id: Option<String>,
    /// As provider/model. Overrides the agent's.
    #[schemars(title = "Model", extend("x-widget" = "model", "x-half" = true))]
    model_id: Option<String>,
    #[serde(flatten)]
    own: K,
    /// Once for the whole table gives a single row.
    #[serde(default)]
    #[schemars(title = "Call the model", extend("default" = "entry"))]
    mode: CallMode,
    /// How many rows a run asks about. The others stay in the table, marked as not run.
    #[serde(default)]
    #[schemars(title = "Run on", extend("x-widget" = "runOn"))]
    run_on: RunOn,
    /// Extra guidance, which is sent apart from the rows.
    #[schemars(title = "Instructions", extend("x-tab" = "settings", "x-widget" = "textarea"))]
    instructions: Option<String>,
    /// How the model is held to the output columns. Automatic uses the provider's schema mode, or else a tool call.
    #[serde(default)]
    #[schemars(title = "Structured output", extend("x-tab" = "settings", "default" = "auto"))]
    structured_output: Structuring,
    /// A longer prompt fails its row before it is sent. Nothing is cut.
    #[schemars(title = "Most input tokens", range(min = 1), extend("x-tab" = "settings", "x-half" = true))]
    max_input_tokens: Option<u64>,
    /// A reply that reaches this limit fails its row.
    #[schemars(title = "Most output tokens", range(min = 1, max = 1_000_000))]
    #[schemars(extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_MAX_OUTPUT_TOKENS))]
    max_output_tokens: Option<u32>,
    /// For each call. One that times out may be billed, so it is tried only once more, with twice as long.
    #[schemars(title = "Time limit (ms)", range(min = 1, max = 86_400_000), extend("x-tab" = "settings", "x-half" = true))]
    timeout_ms: Option<u64>,
    /// Further attempts after a passing fault. Waiting for a rate limit uses none.
    #[schemars(title = "Retries", range(max = 10), extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_RETRIES))]
    retries: Option<u32>,
    /// Other models to try, in order, when the first gives no reply.
    #[serde(default)]
    #[schemars(title = "Fallbacks", length(max = 3), extend("x-tab" = "settings", "x-widget" = "models"))]
    fallbacks: Vec<String>,
    /// Goes in front of the new columns' names, so that two nodes do not collide.
    #[schemars(title = "Column prefix", extend("x-tab" = "settings"))]
    output_prefix: Option<String>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum CallMode {
    #[default]
    #[schemars(title = "Once per row")]
    Entry,
    #[schemars(title = "Once for the whole table")]
    Payload,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Structuring {
    #[default]
    #[schemars(title = "Automatic")]
    Auto,
    #[schemars(title = "Schema mode")]
    Schema,
    #[schemars(title = "Tool call")]
    Tool,
}

impl<K: AiKind> Kind for Ai<K> {
    const ABOUT: About = K::ABOUT;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let per_row = self.mode == CallMode::Entry;
        scope.asks(self.run_on, !per_row);
        let preset = scope.preset("agentId", self.agent_id.as_deref().unwrap_or(DEFAULT_PRESET));
        let model_id = self.model_id.filter(|id| !id.is_empty()).or_else(|| preset.as_ref()?.model_id.clone());
        let mut models = vec![scope.model("modelId", model_id.as_deref())];
        models.extend(self.fallbacks.iter().map(|id| scope.model("fallbacks", Some(id))));
        scope.summarise(
            models[0]
                .as_ref()
                .map_or(K::ABOUT.title.to_owned(), |model| format!("{} · {}", K::ABOUT.title, model.name)),
        );

        let Brief { prompt, form, temperature, timeout } = self.own.brief(scope)?;
        let prefix = self.output_prefix.as_deref().map_or(String::new(), column_prefix);
        let base = if per_row { scope.input()? } else { Table::of_rows(scope.node().as_str(), []) };
        scope.predict(&RowResults::new(base, scope.node(), &prefix, &form.fields()).table());

        let preset = preset?;
        let guidance = [preset.instructions.as_str(), self.instructions.as_deref().unwrap_or_default()];
        let temperature = temperature.or(preset.temperature);
        Some(Arc::new(AiStep {
            question: Question::new(
                models.into_iter().collect::<Option<_>>()?,
                &guidance,
                form,
                self.structured_output,
                temperature,
            ),
            prompt: prompt?,
            per_row,
            node: scope.node().clone(),
            prefix,
            variables: scope.variables().clone(),
            max_input_tokens: self.max_input_tokens,
            max_output_tokens: self.max_output_tokens.unwrap_or(DEFAULT_MAX_OUTPUT_TOKENS),
            timeout: self.timeout_ms.map_or(timeout, Duration::from_millis),
            retries: self.retries.unwrap_or(DEFAULT_RETRIES),
            run_on: self.run_on,
        }))
    }
}

/// `draft` gives `draft_reply`, as does `draft_`.
fn column_prefix(typed: &str) -> String {
    if typed.ends_with(char::is_alphanumeric) { format!("{typed}_") } else { typed.to_owned() }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(into = "Value", try_from = "Value")]
#[ts(type = r#""test" | 1 | 10 | 20 | 100 | "all""#)]
pub enum RunOn {
    /// A run makes no call. Only tests do.
    #[default]
    Test,
    First(usize),
    All,
}

impl RunOn {
    pub(crate) fn rows(self) -> usize {
        match self {
            RunOn::Test => 0,
            RunOn::First(count) => count,
            RunOn::All => usize::MAX,
        }
    }
}

impl FromStr for RunOn {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<RunOn, Self::Err> {
        match (text, text.parse()) {
            ("test", _) => Ok(RunOn::Test),
            ("all", _) => Ok(RunOn::All),
            (_, Ok(count @ 1..)) => Ok(RunOn::First(count)),
            _ => Err("expected all, or a number of rows"),
        }
    }
}

impl TryFrom<Value> for RunOn {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<RunOn, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<RunOn> for Value {
    fn from(run_on: RunOn) -> Value {
        match run_on {
            RunOn::Test => "test".into(),
            RunOn::First(count) => count.into(),
            RunOn::All => "all".into(),
        }
    }
}

impl JsonSchema for RunOn {
    fn schema_name() -> Cow<'static, str> {
        "RunOn".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let counts = [1, 10, 20, 100].map(|count| json!({ "const": count, "title": count.to_string() }));
        let choices = [
            &[json!({ "const": "test", "title": "Test only" })],
            &counts[..],
            &[json!({ "const": "all", "title": "All" })],
        ];
        json_schema!({ "oneOf": choices.concat() })
    }
}
