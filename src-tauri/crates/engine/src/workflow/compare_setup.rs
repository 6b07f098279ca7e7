//! How an AI node is compared and scored. It is part of the document, and changes no run but for its label column.

use rowmill_table::counted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{Node, key_order};
use crate::error::unknown;
use crate::share::unique;
use crate::{Error, Result};

/// What the node's own settings are called among its variants.
pub const CURRENT: &str = "Current";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CompareSetup {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Variant>>", optional)]
    pub variants: Vec<Variant>,
    /// How many rows are drawn at random.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// Another seed draws other rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// The part of the answer that is compared, by default the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The input column that holds the right answers. No prompt of the workflow can read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_column: Option<String>,
    /// The workflow's own label column, which stays hidden while a comparison takes its labels from another.
    #[serde(skip)]
    pub former_label_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// The score that came with an export. Its rows take the place of the sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<SharedScore>,
    /// Draws from the node's input although there is a shared score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub own_rows: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    /// Only the settings in which it differs from its node. Null unsets one.
    #[serde(default, with = "key_order")]
    #[ts(as = "Map<String, Value>")]
    #[schemars(with = "Map<String, Value>")]
    pub config: Map<String, Value>,
}

/// When an answer is right. A text or a pattern that is left empty is each row's label.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields, tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Rule {
    #[default]
    Equals,
    Contains {
        #[serde(default)]
        text: String,
    },
    Regex {
        #[serde(default)]
        pattern: String,
    },
    Judge {
        #[serde(default)]
        rubric: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        model_id: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SharedScore {
    pub model: String,
    pub rows: Vec<SharedRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SharedRow {
    /// Only the columns that the node reads.
    #[serde(with = "key_order")]
    #[ts(as = "Map<String, Value>")]
    #[schemars(with = "Map<String, Value>")]
    pub cells: Map<String, Value>,
    pub label: Option<String>,
    /// Whether the model got it right.
    pub right: bool,
}

impl CompareSetup {
    pub(crate) fn label_column(&self) -> Option<&str> {
        self.label_column.as_deref().filter(|name| !name.trim().is_empty())
    }

    /// The shared score, where it is its rows that are compared on.
    pub(crate) fn shared_in_use(&self) -> Option<&SharedScore> {
        self.shared.as_ref().filter(|_| !self.own_rows)
    }
}

impl Variant {
    /// The variant that turns `base` into `wanted`.
    fn between(name: String, base: &Map<String, Value>, wanted: &Map<String, Value>) -> Variant {
        let differences = super::changes::differing(base, wanted).into_iter();
        Variant { name, config: differences.map(|(setting, _, value)| (setting.to_owned(), value.clone())).collect() }
    }

    fn over(&self, base: &Map<String, Value>) -> Map<String, Value> {
        let mut config = base.clone();
        config.extend(self.config.clone());
        config.retain(|_, value| !value.is_null());
        config
    }
}

impl Node {
    /// A node with nothing but its settings.
    pub(crate) fn bare(id: &str, kind: &str, config: Map<String, Value>) -> Node {
        serde_json::from_value(serde_json::json!({ "id": id, "kind": kind }))
            .map(|node| Node { config, ..node })
            .expect("all else has a default")
    }

    fn variants(&self) -> &[Variant] {
        self.compare.as_ref().map_or(&[], |setup| &setup.variants)
    }

    /// The score that came with it, in words.
    pub(crate) fn shared_score(&self) -> Option<String> {
        let SharedScore { model, rows } = self.compare.as_ref()?.shared.as_ref()?;
        let (right, rows) = (rows.iter().filter(|row| row.right).count(), counted(rows.len(), "row"));
        Some(format!("Score of “{}”: {right} of {rows} right on {model}", self.title()))
    }

    /// The name and the whole settings of the node itself, and then of each variant.
    pub(crate) fn contenders(&self) -> impl Iterator<Item = (&str, Map<String, Value>)> {
        [(CURRENT, self.config.clone())]
            .into_iter()
            .chain(self.variants().iter().map(|it| (&*it.name, it.over(&self.config))))
    }

    /// The node with a variant's settings. Its own become a variant, and every other keeps those that it had.
    pub fn adopting(&self, variant: usize) -> Result<Node> {
        let names = || self.variants().iter().map(|variant| variant.name.as_str());
        let adopted = self.variants().get(variant).map(|adopted| adopted.over(&self.config));
        let config = adopted.ok_or_else(|| Error::Refused(unknown("variant", &variant.to_string(), names())))?;
        let previous = unique("Previous", " ", |name| names().enumerate().any(|it| it.0 != variant && it.1 == name));
        let restated = |(position, other): (usize, &Variant)| match position == variant {
            true => Variant::between(previous.clone(), &config, &self.config),
            false => Variant::between(other.name.clone(), &config, &other.over(&self.config)),
        };
        let variants = self.variants().iter().enumerate().map(restated).collect();
        let compare = self.compare.clone().map(|setup| CompareSetup { variants, ..setup });
        Ok(Node { config, compare, ..self.clone() })
    }
}
