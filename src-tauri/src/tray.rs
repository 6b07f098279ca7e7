//! Staying in the tray, so that triggers fire with the window closed.
//!
//! The window is hidden only where the icon can be seen, and comes back if the tray goes. A second launch brings it back too.

use std::time::Duration;

use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Emitter, Manager};

use crate::come_forward;

const ICON: &str = "rowmill";
const OPEN: &str = "tray-open";
const QUIT: &str = "tray-quit";
const BETWEEN_LOOKS: Duration = Duration::from_secs(5);

/// Hides the window behind an icon. False, with nothing done, on a desktop that has no tray. It blocks.
pub fn enter(app: &AppHandle) -> tauri::Result<bool> {
    if !is_there() {
        return Ok(false);
    }
    match app.tray_by_id(ICON) {
        Some(icon) => icon.set_visible(true)?,
        None => build(app)?,
    }
    app.webview_windows().values().try_for_each(|window| window.hide())?;
    let app = app.clone();
    std::thread::spawn(move || {
        while app.webview_windows().values().any(|window| window.is_visible().is_ok_and(|is_visible| !is_visible)) {
            if !is_there() {
                come_forward(&app);
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
    });
    Ok(true)
}

pub fn leave(app: &AppHandle) {
    if let Some(icon) = app.tray_by_id(ICON) {
        icon.set_visible(false).ok();
    }
}

fn build(app: &AppHandle) -> tauri::Result<()> {
    let menu = MenuBuilder::new(app).text(OPEN, "Open Rowmill").separator().text(QUIT, "Quit Rowmill").build()?;
    let tray = TrayIconBuilder::with_id(ICON).tooltip("Rowmill").menu(&menu).on_menu_event(|app, chosen| {
        if chosen.id() == OPEN {
            come_forward(app);
        } else if chosen.id() == QUIT {
            // The page asks first if a run is under way, and it can be answered only in view.
            come_forward(app);
            app.emit(QUIT, ()).unwrap_or_else(|_| app.exit(0));
        }
    });
    app.default_window_icon().into_iter().fold(tray, |tray, icon| tray.icon(icon.clone())).build(app).map(drop)
}

#[cfg(not(target_os = "linux"))]
fn is_there() -> bool {
    true
}

/// It takes a panel that shows such icons, which plain GNOME has not, and a library that Tauri panics without.
#[cfg(target_os = "linux")]
fn is_there() -> bool {
    use std::sync::LazyLock;

    use libloading::Library;
    use zbus::blocking::{Connection, Proxy};

    const WATCHER: &str = "org.kde.StatusNotifierWatcher";
    #[expect(unsafe_code, reason = "only loading it tells whether it can be loaded")]
    static INDICATOR: LazyLock<Option<Library>> = LazyLock::new(|| {
        // SAFETY: these are the very libraries that the tray goes on to load, and neither is ever unloaded.
        ["libayatana-appindicator3.so.1", "libappindicator3.so.1"]
            .into_iter()
            .find_map(|name| unsafe { Library::new(name) }.ok())
    });
    let has_panel = || {
        let watcher = Proxy::new(&Connection::session()?, WATCHER, "/StatusNotifierWatcher", WATCHER)?;
        watcher.get_property::<bool>("IsStatusNotifierHostRegistered")
    };
    has_panel().unwrap_or(false) && INDICATOR.is_some()
}
