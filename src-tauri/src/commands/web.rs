//! Named secrets and saved functions. A secret's value comes in through these commands, and never goes out.

use rowmill_engine::{NamedSecret, RunId, SavedFunction};
use tauri::command;

use super::settings::secret as typed;
use super::{Answer, Shared, answer, aside};

#[command]
pub async fn list_secrets(engine: Shared<'_>) -> Answer<Vec<NamedSecret>> {
    aside(engine, |engine| engine.secrets()).await
}

#[command]
pub async fn save_secret(engine: Shared<'_>, secret: NamedSecret, value: Option<String>) -> Answer<()> {
    answer(engine.save_secret(secret, typed(value)).await)
}

#[command]
pub async fn delete_secret(engine: Shared<'_>, name: String) -> Answer<()> {
    answer(engine.delete_secret(&name).await)
}

#[command]
pub async fn list_functions(engine: Shared<'_>) -> Answer<Vec<SavedFunction>> {
    aside(engine, |engine| engine.functions()).await
}

#[command]
pub async fn save_function(engine: Shared<'_>, saved: SavedFunction) -> Answer<()> {
    aside(engine, move |engine| engine.save_function(&saved)).await
}

#[command]
pub async fn delete_function(engine: Shared<'_>, name: String) -> Answer<()> {
    aside(engine, move |engine| engine.delete_function(&name)).await
}

#[command]
pub async fn unknown_calls(engine: Shared<'_>, run: RunId) -> Answer<usize> {
    aside(engine, move |engine| engine.unknown_calls(run)).await
}

#[command]
pub async fn allow_resend(engine: Shared<'_>, run: RunId) -> Answer<()> {
    aside(engine, move |engine| engine.allow_resend(run)).await
}
