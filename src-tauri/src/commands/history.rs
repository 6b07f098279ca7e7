//! Versions, and how long runs are kept.

use rowmill_engine::{ChangeView, Storage, VersionId, Versions, Workflow, WorkflowId};
use tauri::command;

use super::{Answer, Shared, aside};

#[command]
pub async fn list_versions(engine: Shared<'_>, id: WorkflowId) -> Answer<Versions> {
    aside(engine, move |engine| engine.versions(id)).await
}

#[command]
pub async fn compare_versions(
    engine: Shared<'_>,
    id: WorkflowId,
    from: Option<VersionId>,
    to: Option<VersionId>,
) -> Answer<Vec<ChangeView>> {
    aside(engine, move |engine| engine.compare_versions(id, from, to)).await
}

#[command]
pub async fn restore_version(engine: Shared<'_>, id: WorkflowId, version: VersionId) -> Answer<Workflow> {
    aside(engine, move |engine| engine.restore_version(id, version)).await
}

#[command]
pub async fn storage(engine: Shared<'_>) -> Answer<Storage> {
    aside(engine, |engine| engine.storage()).await
}

#[command]
pub async fn count_old_runs(engine: Shared<'_>, days: u16) -> Answer<usize> {
    aside(engine, move |engine| engine.count_old_runs(days)).await
}

#[command]
pub async fn keep_runs_for(engine: Shared<'_>, days: Option<u16>) -> Answer<()> {
    aside(engine, move |engine| engine.keep_runs_for(days)).await
}
