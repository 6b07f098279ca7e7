//! The window. Its commands only forward to the engine, and open native dialogs.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;

use rowmill_engine::Engine;
use tauri::{App, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

fn main() -> tauri::Result<()> {
    rowmill_engine::document::serve_if_asked();
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(commands::handler())
        .setup(|app| {
            match Engine::default_home().and_then(|home| Engine::open(&home)) {
                Ok(engine) => {
                    rowmill_engine::log_to(engine.home()).unwrap_or_else(|error| eprintln!("{error}"));
                    app.manage(engine);
                }
                Err(error) => refuse_to_start(app, &error.to_string())?,
            }
            Ok(())
        })
        .run(tauri::generate_context!())
}

fn refuse_to_start(app: &App, reason: &str) -> tauri::Result<()> {
    eprintln!("{reason}");
    app.webview_windows().values().try_for_each(|window| window.hide())?;
    let handle = app.handle().clone();
    app.dialog()
        .message(reason)
        .title("Rowmill cannot start")
        .kind(MessageDialogKind::Error)
        .show(move |_| handle.exit(1));
    Ok(())
}
