//! The assistant. The editor takes an accepted proposal as one more edit, so no command here saves anything.

use rowmill_engine::{Assignment, AssistRequest, Assistance, Draft, Job, Proposal, Usd, WorkflowId};
use tauri::command;
use tauri::ipc::Channel;

use super::{Answer, Shared, answer, aside};

#[command]
pub async fn assist(
    engine: Shared<'_>,
    id: WorkflowId,
    request: AssistRequest,
    progress: Channel<usize>,
) -> Answer<Assistance> {
    let on = Assignment::Existing(Box::new(Job::of_saved(id)));
    answer(engine.assist(on, request, |draft| drop(progress.send(draft))).await)
}

#[command]
pub async fn review_draft(engine: Shared<'_>, id: WorkflowId, draft: Draft) -> Answer<Proposal> {
    aside(engine, move |engine| engine.review_draft(id, draft)).await
}

#[command]
pub fn stop_assistant(engine: Shared<'_>, id: WorkflowId) {
    engine.stop_assistant(id);
}

#[command]
pub async fn assistant_cap(engine: Shared<'_>) -> Answer<Option<Usd>> {
    aside(engine, |engine| engine.assistant_cap()).await
}
