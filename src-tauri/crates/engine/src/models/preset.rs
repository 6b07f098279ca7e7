use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The preset that every library has: the default provider's model, and nothing else.
pub const DEFAULT_PRESET: &str = "system/ai-node-agent";

/// A saved model, standing instructions and parameters, which a node names as its `agentId`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub id: String,
    pub name: String,
    pub model_id: Option<String>,
    /// Takes its place in a node that has Thinking on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub thinking_model_id: Option<String>,
    pub instructions: String,
    pub temperature: Option<f64>,
}

impl Preset {
    pub(crate) fn model_for(&self, thinking: bool) -> Option<&str> {
        let ids = [self.thinking_model_id.as_deref().filter(|_| thinking), self.model_id.as_deref()];
        ids.into_iter().flatten().find(|id| !id.is_empty())
    }
}

impl Default for Preset {
    fn default() -> Preset {
        Preset {
            id: DEFAULT_PRESET.to_owned(),
            name: "Default".to_owned(),
            model_id: None,
            thinking_model_id: None,
            instructions: String::new(),
            temperature: None,
        }
    }
}
