//! The models that a workflow names, and the user's own that take their place.

use std::collections::BTreeMap;

use rowmill_llm::ProviderKind;
use serde_json::Value;

use crate::kind::Widget;
use crate::models::{BUILT_IN, Models, Preset, Provider};
use crate::nodes;
use crate::store::Store;
use crate::workflow::{Bundle, Node, Rule, Workflow, texts_in};

/// Within a node's economy.
const CHEAP_STAGE: &str = "/cascade/modelId";

fn preset_of<'a>(node: &Node, bundles: &[&'a Bundle]) -> Option<&'a Preset> {
    let (_, id) = node.texts(Widget::Preset).next()?;
    bundles.iter().find_map(|bundle| bundle.preset(id))
}

/// The model that an AI node asks first, which is empty for the default one.
fn first_model(node: &Node, bundles: &[&Bundle]) -> Option<(&'static str, String)> {
    let setting = node.settings(Widget::Model).next()?;
    let thinks = node.config.get("thinking") == Some(&Value::Bool(true));
    let id = texts_in(node.config.get(setting)).next().or_else(|| preset_of(node, bundles)?.model_for(thinks));
    Some((setting, id.unwrap_or_default().to_owned()))
}

pub fn asked_by(node: &Node, bundles: &[&Bundle]) -> impl Iterator<Item = (&'static str, String)> {
    let first = node.settings(Widget::Model).next();
    let of_roles = node.texts(Widget::Model).filter(move |(setting, _)| Some(*setting) != first);
    let fallbacks = of_roles.chain(node.texts(Widget::Fallbacks)).map(|(setting, id)| (setting, id.to_owned()));
    let cheaper = node.config.get("economy").and_then(|economy| economy.pointer(CHEAP_STAGE)?.as_str());
    let cheaper = cheaper.filter(|id| !id.is_empty() && !is_built_in(id)).map(|id| ("economy", id.to_owned()));
    first_model(node, bundles).into_iter().chain(fallbacks).chain(cheaper).collect::<Vec<_>>().into_iter()
}

fn is_built_in(id: &str) -> bool {
    id.split('/').next() == Some(BUILT_IN)
}

/// The user's model that is nearest to `id`, where none of their providers has the name in it.
pub fn stand_in(id: &str, providers: &[Provider]) -> Option<String> {
    let (name, model) = id.split_once('/').unwrap_or((id, ""));
    if id.is_empty() || is_built_in(id) || providers.iter().any(|provider| provider.name == name) {
        return None;
    }
    let with_the_model = providers.iter().find(|provider| provider.model == model);
    match with_the_model.or_else(|| providers.iter().find(|provider| provider.kind.name() == name && !model.is_empty()))
    {
        Some(provider) => Some(format!("{}/{model}", provider.name)),
        None => providers.first().map(|provider| format!("{}/{}", provider.name, provider.model)),
    }
}

pub fn replace(whole: &mut Workflow, chosen: &BTreeMap<String, String>, library: &Bundle) {
    let replaced = |id: &str| chosen.get(id).map_or(id, String::as_str).to_owned();
    let own = Bundle { presets: whole.uses.presets.clone(), ..Bundle::default() };
    for node in whole.all_nodes_mut() {
        node.rewrite(Widget::Fallbacks, replaced);
        if let Some(Value::String(id)) =
            node.config.get_mut("economy").and_then(|economy| economy.pointer_mut(CHEAP_STAGE))
        {
            *id = replaced(id);
        }
        let Some((setting, id)) = first_model(node, &[&own, library]) else { continue };
        node.rewrite(Widget::Model, replaced);
        if let Some(Rule::Judge { model_id, .. }) = node.compare.as_mut().and_then(|setup| setup.rule.as_mut()) {
            *model_id = Some(replaced(model_id.as_deref().unwrap_or_default())).filter(|id| !id.is_empty());
        }
        let is_its_presets =
            !id.is_empty() && node.texts(Widget::Model).next().is_none() && preset_of(node, &[&own]).is_some();
        if let Some(id) = chosen.get(&id).filter(|_| !is_its_presets) {
            node.config.insert(setting.to_owned(), id.as_str().into());
        }
    }
    let of_presets =
        whole.uses.presets.iter_mut().flat_map(|preset| [&mut preset.model_id, &mut preset.thinking_model_id]);
    of_presets.flatten().filter(|id| !id.is_empty()).for_each(|id| *id = replaced(id));
}

/// What `node` asks for that the model `id` cannot give.
pub fn lacks(id: &str, node: &Node, bundles: &[&Bundle], models: &Models, store: &Store) -> Vec<String> {
    let has = |setting| texts_in(node.config.get(setting)).next().is_some();
    let (title, only_chooses) = (node.title(), nodes::find(&node.kind).is_some_and(|kind| kind.about.built_in));
    let has_no_provider = store.providers().is_ok_and(|all| all.is_empty());
    let flags = if is_built_in(id) || id.is_empty() && only_chooses && has_no_provider {
        vec![
            (!only_chooses, format!("The built-in model cannot write, which “{title}” needs.")),
            (has("webSearch"), format!("The built-in model has no web search, which “{title}” uses.")),
            (has("attachments"), format!("The built-in model cannot see the attachments of “{title}”.")),
        ]
    } else {
        let model = match models.resolve(store, Some(id).filter(|id| !id.is_empty())) {
            Ok(model) => model,
            Err(_) if has_no_provider => {
                return vec!["You have no provider yet. Connect one before you run it.".to_owned()];
            }
            Err(error) => return vec![error.to_string()],
        };
        let (id, kind) = (&model.id, model.connection.endpoint.kind());
        let temperature = node.config.get("temperature").and_then(Value::as_f64);
        let is_too_hot = temperature.or_else(|| preset_of(node, bundles)?.temperature) > Some(1.0);
        vec![
            (has("webSearch") && !kind.can_search(), format!("{id} has no web search, which “{title}” uses.")),
            (
                is_too_hot && kind == ProviderKind::Anthropic,
                format!("{id} takes no temperature above 1, which “{title}” asks for."),
            ),
            (model.pricing.price().is_none(), format!("The price of {id} is unknown, so no cap can hold.")),
        ]
    };
    flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect()
}
