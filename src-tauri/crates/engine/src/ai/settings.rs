//! The settings that every AI node has.

use std::sync::Arc;
use std::time::Duration;

use rowmill_table::{Cell, Table, thousands};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::attachments::Attachments;
use super::economy::Economy;
use super::economy::cascade::with_stages;
use super::grounding::{self, GroundingSettings};
use super::question::{Manner, Respondent};
use super::step::{AiStep, Limits};
use super::{AiKind, Brief, RunOn, search};
use crate::check::Scope;
use crate::error::unknown;
use crate::kind::{About, Kind, Step};
use crate::models::{DEFAULT_PRESET, Preset};
use crate::run::{Dispatching, RowResults};
use crate::share::Need;
use crate::workflow::texts_in;

const DEFAULT_MAX_OUTPUT_TOKENS: u32 = 4096;
const THINKING_MAX_OUTPUT_TOKENS: u32 = 4 * DEFAULT_MAX_OUTPUT_TOKENS;
const DEFAULT_RETRIES: u32 = 3;
const SHORT_TIMEOUT: Duration = Duration::from_secs(30);
const LONG_TIMEOUT: Duration = Duration::from_secs(300);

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
    #[serde(flatten)]
    grounding: GroundingSettings,
    /// Extra guidance, which is sent apart from the rows.
    #[schemars(title = "Instructions", extend("x-tab" = "settings", "x-widget" = "textarea"))]
    instructions: Option<String>,
    /// Ways to pay less for the same answers.
    #[serde(default)]
    #[schemars(title = "Economy", extend("x-tab" = "settings", "x-widget" = "group"))]
    economy: Economy,
    /// Lets the model reason at length first, which is slower and dearer. The agent may name a stronger model for it.
    #[serde(default)]
    #[schemars(title = "Thinking", extend("x-tab" = "settings"))]
    thinking: bool,
    /// Searches the web first, about these columns and nothing else, and adds a sources column. Providers charge a fee for each search.
    #[serde(default)]
    #[schemars(title = "Web search on", extend("x-tab" = "settings", "x-widget" = "columns"))]
    web_search: Vec<String>,
    /// Columns that hold the paths of images or PDFs, to send with the text.
    #[serde(default)]
    #[schemars(title = "Attachments", extend("x-tab" = "settings", "x-widget" = "columns"))]
    attachments: Vec<String>,
    /// How the model is held to the output columns. Automatic uses the provider's schema mode, or else a tool call.
    #[serde(default)]
    #[schemars(title = "Structured output", extend("x-tab" = "settings", "default" = "auto"))]
    structured_output: Structuring,
    /// A longer prompt fails its row before it is sent. Nothing is cut.
    #[schemars(title = "Most input tokens", range(min = 1), extend("x-tab" = "settings", "x-half" = true))]
    max_input_tokens: Option<u64>,
    /// A reply that reaches this limit fails its row. With thinking, the default is four times as many.
    #[schemars(title = "Most output tokens", range(min = 1, max = 1_000_000))]
    #[schemars(extend("x-tab" = "settings", "x-half" = true, "default" = DEFAULT_MAX_OUTPUT_TOKENS))]
    max_output_tokens: Option<u32>,
    /// For each call: 30 seconds, or five minutes for a prompt of your own, a whole table, thinking or a local model. One that times out may be billed, so it is tried only once more, with twice as long.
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
    /// For rows that are records: a status that each gets when its request is sent, and not when it is answered.
    #[schemars(title = "Status on dispatch", extend("x-tab" = "settings"))]
    status_on_dispatch: Option<String>,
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

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        let on_columns = |setting, need: fn(String) -> Need| {
            let columns = Vec::from_iter(texts_in(config.get(setting))).join(", ");
            (!columns.is_empty()).then(|| (setting, need(columns)))
        };
        let common = on_columns("webSearch", Need::Search).into_iter().chain(on_columns("attachments", Need::Attach));
        common.chain(Dispatching::need(config)).chain(K::needs(config)).collect()
    }

    fn tailor(schema: &mut Value) {
        K::tailor(schema);
    }

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let per_row = self.mode == CallMode::Entry;
        scope.asks(self.run_on, !per_row);
        let preset = scope.preset("agentId", self.agent_id.as_deref().unwrap_or(DEFAULT_PRESET));
        let respondent = self.respondent(scope, &preset.clone().unwrap_or_default());
        let attachments = self.attachments(scope, respondent.as_ref());
        let grounding = self.grounding.check(scope, matches!(respondent, Some(Respondent::BuiltIn(_))));
        let has_sources = self.grounding.is_on() || !self.web_search.is_empty();
        let Brief { message, frame, fields, branching, temperature, is_open_ended, conduct } = self.own.brief(scope)?;
        if fields.iter().any(|field| field.name == "confidence") {
            let is_computed = matches!(respondent, Some(Respondent::BuiltIn(_)));
            scope.detail(if is_computed {
                "Confidence is a probability, from how close the text is to each label."
            } else {
                "Confidence is the model's own statement."
            });
        }

        let prefix = self.output_prefix.as_deref().map_or(String::new(), column_prefix);
        let base = if per_row { scope.input() } else { Some(Table::of_rows(scope.node().as_str(), [])) };
        let shape = base.map(|base| RowResults::new(base, scope.node(), &prefix, &fields).table());
        let shape = shape.map(|shape| {
            if has_sources { search::with_sources(&shape, scope.node(), &prefix, None, |_| Vec::new()) } else { shape }
        });
        let shape = shape.map(|shape| match self.economy.cascade {
            Some(_) => with_stages(&shape, scope.node(), &prefix, vec![Cell::Missing; shape.len()]),
            None => shape,
        });
        match &branching {
            Some(branching) => scope.predict_branches(shape.as_ref(), &branching.branches),
            None => scope.predict(shape.as_ref()?),
        }

        let (preset, respondent, message) = (preset?, respondent?, message?);
        if matches!(respondent, Respondent::BuiltIn(_)) && message.varies_its_guidance() {
            return scope.refuse(
                Some("modelId"),
                "The built-in model cannot use descriptions that change from row to row. Connect a provider.",
            );
        }
        let is_local = matches!(&respondent, Respondent::Models(models) if models.iter().any(|model| model.connection.endpoint.is_local()));
        let is_slow = is_open_ended || !per_row || self.thinking || is_local;
        let own_words =
            [message.fixed_text(), vec![preset.instructions, self.instructions.unwrap_or_default()]].concat();
        let rules = grounding.as_ref().map(|_| grounding::RULE).into_iter().chain(message.data_rule(has_sources));
        let guidance = own_words
            .iter()
            .map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty())
            .chain(rules.map(str::to_owned))
            .collect();
        let temperature = temperature.or(preset.temperature);
        let mut step = AiStep {
            manner: Manner {
                respondent,
                guidance,
                structuring: self.structured_output,
                temperature,
                thinking: self.thinking,
                searches: false,
            },
            limits: Limits {
                max_input_tokens: self.max_input_tokens,
                max_output_tokens: self.max_output_tokens.unwrap_or(if self.thinking {
                    THINKING_MAX_OUTPUT_TOKENS
                } else {
                    DEFAULT_MAX_OUTPUT_TOKENS
                }),
                timeout: self
                    .timeout_ms
                    .map_or(if is_slow { LONG_TIMEOUT } else { SHORT_TIMEOUT }, Duration::from_millis),
                retries: self.retries.unwrap_or(DEFAULT_RETRIES),
            },
            node: scope.node().clone(),
            run_on: self.run_on,
            economy: self.economy,
            cascade: None,
            search: None,
            corrections: scope.corrections().to_vec(),
            pinned: scope.pinned_ids(),
            labels: scope.labels().clone(),
            grounding,
            message,
            frame,
            fields,
            branching,
            conduct,
            attachments,
            prefix,
            per_row,
        };
        step.economy.check(&step, scope);
        step.conduct.iter().for_each(|conduct| conduct.check(&step, scope));
        let searches = !self.web_search.is_empty();
        step.cascade = step.economy.cascade.as_ref().and_then(|own| own.check(&step, K::ABOUT.kind, searches, scope));
        if !self.web_search.is_empty() {
            let purpose = format!("{} {} {}", K::ABOUT.description, own_words.join(" ").trim(), step.message.source());
            step.search = Some(search::step(scope, &self.web_search, &purpose, &step)?);
        }
        Dispatching::around(Arc::new(step), self.status_on_dispatch.as_deref(), scope)
    }
}

impl<K: AiKind> Ai<K> {
    fn respondent(&self, scope: &mut Scope, preset: &Preset) -> Option<Respondent> {
        let id = self.model_id.as_deref().filter(|id| !id.is_empty()).or(preset.model_for(self.thinking));
        if let Some(model) = scope.built_in("modelId", id, K::ABOUT.built_in) {
            if !K::ABOUT.built_in {
                let refusal = "The built-in model can only choose among labels, and this node needs one that writes. Connect a provider.";
                return scope.refuse(Some("modelId"), refusal);
            }
            scope.summarise_after(K::ABOUT.title, "built-in model");
            return model.map(Respondent::BuiltIn);
        }
        let mut models = vec![scope.model("modelId", id)];
        models.extend(self.fallbacks.iter().map(|id| scope.model("fallbacks", Some(id))));
        scope.summarise_after(K::ABOUT.title, &models[0].as_ref()?.name);
        models.into_iter().collect::<Option<_>>().map(Respondent::Models)
    }

    fn attachments(&self, scope: &mut Scope, respondent: Option<&Respondent>) -> Option<Attachments> {
        let input = scope.labels().hidden_in(&scope.input().filter(|_| !self.attachments.is_empty())?);
        if matches!(respondent, Some(Respondent::BuiltIn(_))) {
            scope.problem(Some("attachments"), "The built-in model reads only text. Connect a provider.");
        }
        for name in self.attachments.iter().filter(|name| input.column(name).is_none()) {
            scope.problem(Some("attachments"), unknown("column", name, input.names()));
        }
        Some(Attachments { columns: self.attachments.clone(), access: scope.access().clone() })
    }
}

impl Limits {
    /// Why a request of so many tokens may not be sent, if it may not.
    pub(super) fn excess(&self, size: u64) -> Option<String> {
        let most = self.max_input_tokens.filter(|most| size > *most)?;
        let [size, most] = [size, most].map(|tokens| thousands(tokens as usize));
        Some(format!("The input is too long: about {size} tokens, and the limit is {most}."))
    }

    pub(super) fn for_search(self) -> Limits {
        Limits {
            max_input_tokens: None,
            max_output_tokens: DEFAULT_MAX_OUTPUT_TOKENS,
            timeout: self.timeout.max(LONG_TIMEOUT),
            ..self
        }
    }
}

/// `draft` gives `draft_reply`, as does `draft_`.
fn column_prefix(typed: &str) -> String {
    if typed.ends_with(char::is_alphanumeric) { format!("{typed}_") } else { typed.to_owned() }
}
