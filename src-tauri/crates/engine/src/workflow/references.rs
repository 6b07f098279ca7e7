//! The settings by which a node refers to files, models and the library, found through its kind's schema.

use serde_json::{Map, Value};

use super::{Node, Workflow};
use crate::kind::Widget;
use crate::nodes;

impl Node {
    pub(crate) fn settings(&self, widget: Widget) -> impl Iterator<Item = &'static str> + use<> {
        nodes::find(&self.kind).into_iter().flat_map(move |kind| kind.settings(widget))
    }

    /// Each text that is filled in, with its setting.
    pub(crate) fn texts(&self, widget: Widget) -> impl Iterator<Item = (&'static str, &str)> {
        self.settings(widget).flat_map(|setting| texts_in(self.config.get(setting)).map(move |text| (setting, text)))
    }

    /// The nodes that it holds in its settings, each with that setting.
    pub(crate) fn inner_nodes(&self) -> impl Iterator<Item = (&'static str, Node)> {
        self.settings(Widget::Capabilities).flat_map(|setting| {
            let entries = self.config.get(setting).and_then(Value::as_array).into_iter().flatten();
            entries.filter_map(move |entry| Some((setting, inner_node(entry)?)))
        })
    }

    /// Its own settings, and its variants'.
    pub(super) fn configs_mut(&mut self) -> impl Iterator<Item = &mut Map<String, Value>> {
        let variants = self.compare.iter_mut().flat_map(|setup| &mut setup.variants);
        [&mut self.config].into_iter().chain(variants.map(|variant| &mut variant.config))
    }

    /// Its variants' settings are rewritten too, as are those of the nodes within it.
    pub(crate) fn rewrite(&mut self, widget: Widget, mut change: impl FnMut(&str) -> String) {
        self.rewrite_own(widget, &mut change);
        for setting in self.settings(Widget::Capabilities) {
            for entry in self.configs_mut().filter_map(|config| config.get_mut(setting)?.as_array_mut()).flatten() {
                if let Some(mut inner) = inner_node(entry) {
                    inner.rewrite_own(widget, &mut change);
                    entry["config"] = inner.config.into();
                }
            }
        }
    }

    fn rewrite_own(&mut self, widget: Widget, change: &mut impl FnMut(&str) -> String) {
        for setting in self.settings(widget) {
            let values = self.configs_mut().flat_map(|config| match config.get_mut(setting) {
                Some(Value::Array(items)) => items.iter_mut().collect(),
                other => Vec::from_iter(other),
            });
            for value in values {
                if let Some(text) = value.as_str().filter(|text| !text.trim().is_empty()) {
                    *value = change(text).into();
                }
            }
        }
    }
}

fn inner_node(entry: &Value) -> Option<Node> {
    Some(Node::bare("", entry["kind"].as_str()?, entry["config"].as_object()?.clone()))
}

/// The texts that are filled in, of a setting that takes one or a list.
pub(crate) fn texts_in(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let values =
        value.into_iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    values.filter_map(Value::as_str).filter(|text| !text.trim().is_empty())
}

impl Workflow {
    /// Its own nodes, and those of the workflows that go with it.
    pub(crate) fn all_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().chain(self.uses.workflows.iter().flat_map(|called| &called.nodes))
    }

    pub(crate) fn all_nodes_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut().chain(self.uses.workflows.iter_mut().flat_map(|called| &mut called.nodes))
    }
}
