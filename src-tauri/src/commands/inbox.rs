use rowmill_engine::{AskView, Decision, InboxEntry, Progress, RequestId, RunId, RunReport, Timestamp, Undo};
use tauri::command;
use tauri::ipc::Channel;

use super::runs::follow;
use super::{Answer, Shared, answer, aside};

#[command]
pub async fn inbox(engine: Shared<'_>) -> Answer<Vec<InboxEntry>> {
    aside(engine, |engine| engine.inbox()).await
}

#[command]
pub async fn read_asks(engine: Shared<'_>, request: RequestId, first: u32, limit: u32) -> Answer<Vec<AskView>> {
    aside(engine, move |engine| engine.asks(request, first, limit)).await
}

#[command]
pub async fn next_open(engine: Shared<'_>, request: RequestId, after: u32) -> Answer<Option<u32>> {
    aside(engine, move |engine| engine.next_open(request, after)).await
}

#[command]
pub async fn decide(
    engine: Shared<'_>,
    request: RequestId,
    rows: Option<Vec<u32>>,
    decision: Option<Decision>,
) -> Answer<Undo> {
    aside(engine, move |engine| engine.decide(request, rows, decision, Timestamp::now())).await
}

#[command]
pub async fn edit_ask(engine: Shared<'_>, request: RequestId, row: u32, column: String, text: String) -> Answer<()> {
    aside(engine, move |engine| engine.edit_ask(request, row, &column, &text, Timestamp::now())).await
}

#[command]
pub async fn answer_ask(engine: Shared<'_>, request: RequestId, row: u32, text: String) -> Answer<()> {
    aside(engine, move |engine| engine.answer_ask(request, row, &text, Timestamp::now())).await
}

#[command]
pub async fn release_request(engine: Shared<'_>, request: RequestId) -> Answer<usize> {
    aside(engine, move |engine| engine.release(request, Timestamp::now())).await
}

#[command]
pub async fn go_on(engine: Shared<'_>, run: RunId, progress: Channel<Progress>) -> Answer<Option<RunReport>> {
    let Some(run) = answer(engine.go_on(run, Timestamp::now()).await)? else { return Ok(None) };
    follow(run, progress).await.map(Some)
}

#[command]
pub async fn withdraw_run(engine: Shared<'_>, run: RunId) -> Answer<RunReport> {
    answer(engine.withdraw(run).await)
}
