use std::path::PathBuf;

use rowmill_engine::{Choices, Export, Extra, ImportReview, TypedKey, Workflow, WorkflowId};
use tauri::{Window, command};

use super::{Answer, Shared, answer, aside};
use crate::dialogs;

#[command]
pub async fn plan_export(engine: Shared<'_>, id: WorkflowId, extras: Vec<Extra>) -> Answer<Export> {
    answer(engine.export(id, extras).await)
}

#[command]
pub async fn export_workflow(
    engine: Shared<'_>,
    window: Window,
    id: WorkflowId,
    extras: Vec<Extra>,
) -> Answer<Option<PathBuf>> {
    let export = answer(engine.export(id, extras).await)?;
    aside(engine, move |engine| {
        let path = dialogs::save_workflow(&window, &engine.suggest_path(id, ".rowmill.json")?);
        path.map(|path| export.write(&path).map(|()| path)).transpose()
    })
    .await
}

#[command]
pub async fn typed_keys(engine: Shared<'_>, workflow: Workflow) -> Answer<Vec<TypedKey>> {
    aside(engine, move |engine| engine.typed_keys(&workflow)).await
}

#[command]
pub async fn move_typed_keys(engine: Shared<'_>, workflow: Workflow) -> Answer<Workflow> {
    answer(engine.move_typed_keys(&workflow).await)
}

/// Which of the paths that were dropped on the window are workflows.
#[command]
pub async fn workflows_among(engine: Shared<'_>, paths: Vec<PathBuf>) -> Answer<Vec<PathBuf>> {
    aside(engine, |_| Ok(paths.into_iter().filter(|path| Workflow::is_in(path)).collect())).await
}

/// Asks for the file where none is given.
#[command]
pub async fn import_workflow(engine: Shared<'_>, window: Window, path: Option<PathBuf>) -> Answer<Option<WorkflowId>> {
    aside(engine, move |engine| {
        path.or_else(|| dialogs::open_workflow(&window)).map(|path| engine.import(&path)).transpose()
    })
    .await
}

#[command]
pub async fn review_import(engine: Shared<'_>, id: WorkflowId, choices: Choices) -> Answer<ImportReview> {
    aside(engine, move |engine| engine.review(id, &choices)).await
}

#[command]
pub async fn allow_import(engine: Shared<'_>, id: WorkflowId, choices: Choices) -> Answer<()> {
    aside(engine, move |engine| engine.allow(id, &choices)).await
}

#[command]
pub async fn discard_import(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| engine.discard_import(id)).await
}
