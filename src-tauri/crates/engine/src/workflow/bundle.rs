use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Workflow;
use crate::models::Preset;
use crate::script::SavedFunction;

/// What goes with a workflow. Its nodes find these ahead of any in the library that have the same names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bundle {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Preset>>", optional)]
    pub presets: Vec<Preset>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SavedFunction>>", optional)]
    pub functions: Vec<SavedFunction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Workflow>>", optional)]
    pub workflows: Vec<Workflow>,
}

impl Bundle {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Bundle::default()
    }

    /// Each of them, in words.
    pub(crate) fn parts(&self) -> Vec<String> {
        let workflows = self.workflows.iter().map(|workflow| format!("Workflow “{}”", workflow.name));
        let presets = self.presets.iter().map(|preset| format!("Preset “{}”", preset.name));
        let functions = self.functions.iter().map(|function| format!("Function {}", function.name));
        workflows.chain(presets).chain(functions).collect()
    }

    pub(crate) fn preset(&self, id: &str) -> Option<&Preset> {
        self.presets.iter().find(|preset| preset.id == id)
    }

    pub(crate) fn function(&self, name: &str) -> Option<&str> {
        self.functions.iter().find(|function| function.name == name).map(|function| function.code.as_str())
    }

    pub(crate) fn workflow(&self, name: &str) -> Option<&Workflow> {
        self.workflows.iter().find(|workflow| workflow.name == name)
    }
}
