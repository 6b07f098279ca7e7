use rowmill_engine::{Activity, Error, Problem, Timestamp, TriggerStatus, TriggerTerms, WorkflowId, WorkflowMap};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State, command};

use super::{Answer, Shared, answer, aside};
use crate::scheduling::Scheduling;
use crate::tray;

#[command]
pub async fn trigger_status(engine: Shared<'_>, id: WorkflowId) -> Answer<Option<TriggerStatus>> {
    aside(engine, move |engine| engine.trigger(id, Timestamp::now())).await
}

/// What keeps the workflow from being switched on.
#[command]
pub async fn check_trigger(engine: Shared<'_>, id: WorkflowId, has_cap: bool) -> Answer<Vec<Problem>> {
    match engine.check_trigger(id, has_cap).await {
        Err(Error::Invalid(problems)) => Ok(problems),
        other => answer(other.map(|()| Vec::new())),
    }
}

#[command]
pub async fn switch_on(engine: Shared<'_>, id: WorkflowId, terms: TriggerTerms) -> Answer<Option<String>> {
    answer(engine.switch_on(id, terms, Timestamp::now()).await)
}

#[command]
pub async fn switch_off(engine: Shared<'_>, id: WorkflowId) -> Answer<()> {
    aside(engine, move |engine| engine.switch_off(id)).await
}

#[command]
pub async fn replace_token(engine: Shared<'_>, id: WorkflowId) -> Answer<String> {
    aside(engine, move |engine| engine.replace_token(id)).await
}

#[command]
pub async fn workflow_map(engine: Shared<'_>) -> Answer<WorkflowMap> {
    aside(engine, |engine| engine.map(Timestamp::now())).await
}

/// Goes on for as long as the page listens.
#[command]
pub async fn follow_activity(
    engine: Shared<'_>,
    scheduling: State<'_, Scheduling>,
    news: Channel<Activity>,
) -> Answer<()> {
    let mut follower = engine.follow(scheduling.since);
    while news.send(answer(follower.next().await)?).is_ok() {}
    Ok(())
}

#[command]
pub async fn triggers_here(engine: Shared<'_>, app: AppHandle) -> Answer<usize> {
    aside(engine, move |engine| app.state::<Scheduling>().triggers_here(engine)).await
}

/// False where there is no tray to go to.
#[command]
pub async fn go_to_tray(engine: Shared<'_>, app: AppHandle) -> Answer<bool> {
    aside(engine, move |engine| {
        let is_hidden = tray::enter(&app).unwrap_or(false);
        if is_hidden {
            engine
                .show_notice(
                    "Rowmill is in the tray",
                    "It goes on firing your triggers. Open or quit it from its icon.",
                )
                .ok();
        }
        Ok(is_hidden)
    })
    .await
}
