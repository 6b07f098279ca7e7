use std::path::Path;

use rowmill_engine::{
    Economies, EconomyQuote, EconomyRequest, Error, Job, NodeId, Progress, Quote, RunHandle, RunId, RunReport,
    RunRequest, Spending, Suggestion, Timestamp, Usd, Workflow, WorkflowId,
};
use tauri::ipc::Channel;
use tauri::{Window, command};

use super::tables::save_as;
use super::{Answer, Shared, answer, aside};

#[command]
pub async fn quote_run(engine: Shared<'_>, id: WorkflowId, request: RunRequest) -> Answer<Quote> {
    answer(engine.quote(Job { request, ..Job::of_saved(id) }).await)
}

#[command]
pub async fn start_run(
    engine: Shared<'_>,
    id: WorkflowId,
    request: RunRequest,
    progress: Channel<Progress>,
) -> Answer<RunReport> {
    follow(answer(engine.start(Job { request, ..Job::of_saved(id) }).await)?, progress).await
}

#[command]
pub async fn quote_resume(engine: Shared<'_>, run: RunId) -> Answer<Quote> {
    answer(engine.quote_rest(run).await)
}

/// `cap_usd` is the cap for the whole run from now on, and null is no cap.
#[command]
pub async fn resume_run(
    engine: Shared<'_>,
    run: RunId,
    cap_usd: Option<Usd>,
    progress: Channel<Progress>,
) -> Answer<RunReport> {
    follow(answer(engine.resume(run, Some(cap_usd)).await)?, progress).await
}

#[command]
pub async fn pick_up_run(engine: Shared<'_>, run: RunId, progress: Channel<Progress>) -> Answer<RunReport> {
    follow(answer(engine.pick_up(run, Timestamp::now()).await)?, progress).await
}

#[command]
pub async fn cancel_batches(engine: Shared<'_>, run: RunId) -> Answer<RunReport> {
    answer(engine.cancel_batches(run).await)
}

pub(super) async fn follow(run: RunHandle, channel: Channel<Progress>) -> Answer<RunReport> {
    // The run goes on whether or not a page is still listening.
    answer(run.finish(|progress| drop(channel.send(progress))).await)
}

#[command]
pub async fn stop_run(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| {
        engine.stop(id);
        Ok(())
    })
    .await
}

#[command]
pub async fn quote_economies(engine: Shared<'_>, id: WorkflowId, request: EconomyRequest) -> Answer<EconomyQuote> {
    answer(engine.quote_economies(Job::of_saved(id), request).await)
}

#[command]
pub async fn try_economies(
    engine: Shared<'_>,
    id: WorkflowId,
    request: EconomyRequest,
    progress: Channel<Progress>,
) -> Answer<Economies> {
    answer(engine.try_economies(Job::of_saved(id), request, |now| drop(progress.send(now))).await)
}

#[command]
pub async fn suggest_categories(engine: Shared<'_>, id: WorkflowId, node: NodeId, unsure: bool) -> Answer<Suggestion> {
    answer(engine.suggest_categories(Job::of_saved(id), &node, unsure).await)
}

#[command]
pub async fn list_runs(engine: Shared<'_>, id: Option<WorkflowId>, most: usize) -> Answer<Vec<RunReport>> {
    aside(engine, move |engine| engine.runs(id, most)).await
}

#[command]
pub async fn run_workflow(engine: Shared<'_>, run: RunId) -> Answer<Workflow> {
    aside(engine, move |engine| engine.run_workflow(run)).await
}

#[command]
pub async fn spending(engine: Shared<'_>, id: Option<WorkflowId>, days: u16) -> Answer<Spending> {
    aside(engine, move |engine| engine.spending(id, days)).await
}

#[command]
pub async fn save_spending(
    engine: Shared<'_>,
    window: Window,
    id: Option<WorkflowId>,
    days: u16,
) -> Answer<Option<String>> {
    aside(engine, move |engine| save_as(engine, &window, &engine.spending_table(id, days)?, Path::new("spending.xlsx")))
        .await
}

#[command]
pub async fn save_receipt(engine: Shared<'_>, window: Window, run: RunId) -> Answer<Option<String>> {
    aside(engine, move |engine| {
        save_as(engine, &window, &engine.receipt(run)?, Path::new(&format!("receipt-{run}.xlsx")))
    })
    .await
}

/// Opens the file that a node saved in a run, with the program that the user has for it. The page names no path.
#[command]
pub async fn open_written(engine: Shared<'_>, run: RunId, node: NodeId) -> Answer<()> {
    aside(engine, move |engine| {
        let path = engine.run_report(run)?.nodes.swap_remove(&node).and_then(|report| report.written);
        let path = path
            .filter(|path| path.exists())
            .ok_or_else(|| Error::Refused("The file is no longer there.".to_owned()))?;
        open::that_detached(&path)
            .map_err(|error| Error::Failed(format!("{} could not be opened: {error}.", path.display())))
    })
    .await
}
