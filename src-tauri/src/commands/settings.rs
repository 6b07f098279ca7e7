//! Providers, presets and budgets. A key comes in through these commands, and never goes out.

use rowmill_engine::{
    BuiltInEntry, ModelEntry, Preset, PriceList, Provider, ProviderEntry, ProviderKindInfo, Secret, Settings,
};
use tauri::{Window, command};

use super::{Answer, Shared, answer, aside};
use crate::dialogs;

pub(super) fn secret(key: Option<String>) -> Option<Secret> {
    key.filter(|key| !key.trim().is_empty()).map(|key| Secret::new(&key))
}

#[command]
pub async fn list_providers(engine: Shared<'_>) -> Answer<Vec<ProviderEntry>> {
    aside(engine, |engine| engine.providers()).await
}

#[command]
pub async fn save_provider(engine: Shared<'_>, provider: Provider, key: Option<String>) -> Answer<()> {
    answer(engine.save_provider(provider, secret(key)).await)
}

#[command]
pub async fn delete_provider(engine: Shared<'_>, name: String) -> Answer<()> {
    answer(engine.delete_provider(&name).await)
}

#[command]
pub async fn set_default_provider(engine: Shared<'_>, name: String) -> Answer<()> {
    aside(engine, move |engine| engine.set_default_provider(&name)).await
}

#[command]
pub async fn list_models(engine: Shared<'_>, provider: Provider, key: Option<String>) -> Answer<Vec<ModelEntry>> {
    answer(engine.list_models(provider, secret(key)).await)
}

#[command]
pub fn provider_kinds() -> Vec<ProviderKindInfo> {
    rowmill_engine::provider_kinds()
}

#[command]
pub async fn find_local_servers(engine: Shared<'_>) -> Answer<Vec<Provider>> {
    Ok(engine.find_local_servers().await)
}

#[command]
pub async fn price_list(engine: Shared<'_>) -> Answer<PriceList> {
    aside(engine, |engine| engine.price_list()).await
}

#[command]
pub async fn refresh_prices(engine: Shared<'_>) -> Answer<PriceList> {
    answer(engine.refresh_prices().await)
}

#[command]
pub async fn builtin_models(engine: Shared<'_>) -> Answer<Vec<BuiltInEntry>> {
    aside(engine, |engine| engine.built_in_models()).await
}

#[command]
pub async fn choose_model_folder(engine: Shared<'_>, window: Window, id: String) -> Answer<()> {
    aside(engine, move |engine| {
        dialogs::open_model_folder(&window).map_or(Ok(()), |folder| engine.set_model_folder(&id, Some(&folder)))
    })
    .await
}

#[command]
pub async fn forget_model_folder(engine: Shared<'_>, id: String) -> Answer<()> {
    aside(engine, move |engine| engine.set_model_folder(&id, None)).await
}

#[command]
pub async fn list_presets(engine: Shared<'_>) -> Answer<Vec<Preset>> {
    aside(engine, |engine| engine.presets()).await
}

#[command]
pub async fn save_preset(engine: Shared<'_>, preset: Preset) -> Answer<()> {
    aside(engine, move |engine| engine.save_preset(&preset)).await
}

#[command]
pub async fn delete_preset(engine: Shared<'_>, id: String) -> Answer<()> {
    aside(engine, move |engine| engine.delete_preset(&id)).await
}

#[command]
pub async fn get_settings(engine: Shared<'_>) -> Answer<Settings> {
    aside(engine, |engine| engine.settings()).await
}

#[command]
pub async fn save_settings(engine: Shared<'_>, settings: Settings) -> Answer<()> {
    aside(engine, move |engine| engine.save_settings(&settings)).await
}
