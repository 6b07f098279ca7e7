//! The window. Its commands only forward to the engine, and open native dialogs.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;
#[cfg(target_os = "linux")]
mod graphics;
mod scheduling;
mod tray;

use rowmill_engine::Engine;
use tauri::{App, AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tauri_plugin_window_state::StateFlags;

const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);

fn main() -> tauri::Result<()> {
    #[cfg(target_os = "linux")]
    graphics::suit_the_machine();
    rowmill_engine::document::serve_if_asked();
    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, _, _| come_forward(app)))
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).build())
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(commands::handler())
        .setup(|app| {
            match Engine::default_home().and_then(|home| Engine::open(&home)).map(Engine::with_desktop) {
                Ok(engine) => {
                    rowmill_engine::log_to(engine.home()).unwrap_or_else(|error| eprintln!("{error}"));
                    app.manage(scheduling::start(&engine));
                    app.manage(engine);
                }
                Err(error) => refuse_to_start(app, &error.to_string())?,
            }
            Ok(())
        })
        .run(tauri::generate_context!())
}

/// A second launch ends at once, and has this done in the first. So does the tray's Open.
fn come_forward(app: &AppHandle) {
    for window in app.webview_windows().values() {
        // A desktop may refuse either, and the window is then no worse off.
        let _ = (window.show(), window.unminimize(), window.set_focus());
    }
    tray::leave(app);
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
