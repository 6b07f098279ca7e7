use std::path::PathBuf;

use rowmill_engine::{
    Function, Job, KindInfo, Outline, Preview, Shelf, TemplateEntry, TypedKey, Workflow, WorkflowEntry, WorkflowId,
};
use serde::Deserialize;
use tauri::{Window, command};

use super::{Answer, Shared, answer, aside};
use crate::dialogs;

#[command(async)]
pub fn kinds() -> Vec<KindInfo> {
    rowmill_engine::kinds()
}

#[command]
pub fn functions() -> Vec<&'static Function> {
    rowmill_engine::functions().collect()
}

#[command]
pub async fn list_workflows(engine: Shared<'_>) -> Answer<Vec<WorkflowEntry>> {
    aside(engine, |engine| engine.workflows()).await
}

#[command]
pub async fn create_workflow(engine: Shared<'_>, workflow: Workflow) -> Answer<WorkflowId> {
    aside(engine, move |engine| engine.create_workflow(&workflow)).await
}

#[command]
pub fn templates() -> Vec<TemplateEntry> {
    rowmill_engine::templates()
}

#[command]
pub async fn create_from_template(engine: Shared<'_>, template: String) -> Answer<WorkflowId> {
    aside(engine, move |engine| engine.create_from_template(&template)).await
}

#[command]
pub async fn open_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<Workflow> {
    aside(engine, move |engine| engine.open_workflow(id)).await
}

#[command]
pub async fn save_workflow(engine: Shared<'_>, id: WorkflowId, workflow: Workflow) -> Answer<Vec<TypedKey>> {
    aside(engine, move |engine| engine.save_workflow(id, &workflow)).await
}

#[command]
pub async fn delete_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| engine.delete_workflow(id)).await
}

#[command]
pub async fn restore_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| engine.restore_workflow(id)).await
}

#[command]
pub async fn list_shelf(engine: Shared<'_>, shelf: Shelf) -> Answer<Vec<WorkflowEntry>> {
    aside(engine, move |engine| engine.workflows_on(shelf)).await
}

#[command]
pub async fn duplicate_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<WorkflowId> {
    aside(engine, move |engine| engine.duplicate_workflow(id)).await
}

#[command]
pub async fn erase_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| engine.erase_workflow(id)).await
}

#[command]
pub async fn check_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<Outline> {
    answer(engine.outline(Job::of_saved(id)).await)
}

#[command]
pub async fn preview_workflow(engine: Shared<'_>, id: WorkflowId) -> Answer<Option<Preview>> {
    answer(engine.preview(id).await)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    Open,
    Folder,
    Save,
}

#[command]
pub async fn choose_file(
    engine: Shared<'_>,
    window: Window,
    purpose: Purpose,
    current: Option<PathBuf>,
) -> Answer<Option<PathBuf>> {
    aside(engine, move |engine| match purpose {
        Purpose::Open => Ok(dialogs::open_table(&window, current.as_deref())),
        Purpose::Folder => Ok(dialogs::open_folder(&window, current.as_deref())),
        Purpose::Save => {
            let suggested = current.filter(|path| path.extension().is_some()).unwrap_or("results.xlsx".into());
            dialogs::save_table(&window, &suggested)
                .map(|path| engine.choose_destination(&path).map(|()| path))
                .transpose()
        }
    })
    .await
}

/// Which of the paths that were dropped on the window are folders.
#[command]
pub async fn folders_among(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().filter(|path| path.is_dir()).collect()
}
