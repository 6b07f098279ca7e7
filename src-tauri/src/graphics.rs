//! How the page is drawn on Linux.

use std::path::Path;

use tauri::WebviewWindow;
use webkit2gtk::{HardwareAccelerationPolicy, SettingsExt, WebViewExt};

/// The kernel's graphics devices, NVIDIA's own, and WSL's.
const DEVICES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];

/// With no graphics card, as on a virtual desktop, WebKit would draw through Mesa's emulation of one. That is several
/// times slower than plain drawing, and crashes the page now and then.
pub fn suit_the_machine(window: &WebviewWindow) -> tauri::Result<()> {
    if DEVICES.iter().any(|device| Path::new(device).exists()) {
        return Ok(());
    }
    window.with_webview(|webview| {
        if let Some(settings) = WebViewExt::settings(&webview.inner()) {
            settings.set_hardware_acceleration_policy(HardwareAccelerationPolicy::Never);
        }
    })
}
