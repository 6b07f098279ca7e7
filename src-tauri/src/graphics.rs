//! How the page is drawn on Linux.

use std::path::Path;

/// The kernel's graphics devices, NVIDIA's own, and WSL's.
const DEVICES: [&str; 3] = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
const PLAIN_DRAWING: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// With no graphics card, as on a virtual desktop, WebKit would draw through Mesa's emulation of one. That is several
/// times slower than plain drawing, and crashes the page now and then. It must be called before any thread is started.
#[expect(unsafe_code, reason = "WebKit's own setting for this applies only after it has started the emulation")]
pub fn suit_the_machine() {
    if std::env::var_os(PLAIN_DRAWING).is_none() && !DEVICES.iter().any(|device| Path::new(device).exists()) {
        // SAFETY: there is no other thread yet that could be reading the environment.
        unsafe { std::env::set_var(PLAIN_DRAWING, "1") };
    }
}
