use std::path::PathBuf;

use rowmill_engine::{BaseContents, BaseEntry, BaseId, Hit, SearchBy, Updated};
use tauri::{Window, command};

use super::{Answer, Shared, answer, aside};
use crate::dialogs;

const PASSAGES_SHOWN: usize = 8;

#[command]
pub async fn list_knowledge(engine: Shared<'_>) -> Answer<Vec<BaseEntry>> {
    aside(engine, |engine| engine.knowledge_bases()).await
}

#[command]
pub async fn knowledge_contents(engine: Shared<'_>, base: BaseId) -> Answer<BaseContents> {
    aside(engine, move |engine| engine.knowledge_contents(base)).await
}

/// The names of the workflows that search the base.
#[command]
pub async fn knowledge_users(engine: Shared<'_>, base: BaseId) -> Answer<Vec<String>> {
    aside(engine, move |engine| engine.knowledge_users(base)).await
}

#[command]
pub async fn create_knowledge(engine: Shared<'_>, name: String, model_id: Option<String>) -> Answer<BaseId> {
    aside(engine, move |engine| engine.create_knowledge_base(&name, model_id.as_deref())).await
}

#[command]
pub async fn rename_knowledge(engine: Shared<'_>, base: BaseId, name: String) -> Answer<()> {
    aside(engine, move |engine| engine.rename_knowledge_base(base, &name)).await
}

#[command]
pub async fn delete_knowledge(engine: Shared<'_>, base: BaseId) -> Answer<()> {
    aside(engine, move |engine| engine.delete_knowledge_base(base)).await
}

/// Empty if the user chose nothing.
#[command]
pub async fn choose_documents(engine: Shared<'_>, window: Window, folder: bool) -> Answer<Vec<PathBuf>> {
    aside(engine, move |_| {
        Ok(if folder { Vec::from_iter(dialogs::open_folder(&window, None)) } else { dialogs::open_documents(&window) })
    })
    .await
}

#[command]
pub async fn add_knowledge(engine: Shared<'_>, base: BaseId, paths: Vec<PathBuf>) -> Answer<()> {
    aside(engine, move |engine| engine.add_knowledge(base, &paths)).await
}

#[command]
pub async fn remove_knowledge(engine: Shared<'_>, base: BaseId, path: PathBuf) -> Answer<()> {
    aside(engine, move |engine| engine.remove_knowledge(base, &path)).await
}

/// Its progress is in `list_knowledge`, as is that of an update which a run began.
#[command]
pub async fn update_knowledge(engine: Shared<'_>, base: BaseId) -> Answer<Updated> {
    answer(engine.update_knowledge(base, |_| {}).await)
}

#[command]
pub fn stop_knowledge_update(engine: Shared<'_>, base: BaseId) {
    engine.stop_knowledge_update(base);
}

#[command]
pub async fn search_knowledge(engine: Shared<'_>, base: BaseId, query: String) -> Answer<Vec<Hit>> {
    answer(engine.search_knowledge(base, query, PASSAGES_SHOWN, SearchBy::Both).await)
}
