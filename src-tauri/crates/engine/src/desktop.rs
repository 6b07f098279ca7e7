//! Desktop notices.

use notify_rust::Notification;

use crate::{Error, Result};

/// A desktop shows only a few lines, and some refuse a long message whole.
const MOST_CHARS: usize = 500;

/// Where notices go. A library that is opened for no person, as in a test, has no desktop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Desktop {
    Absent,
    Present,
}

impl Desktop {
    /// Shows `title` and `body` as they are written. It blocks.
    pub fn show(self, title: &str, body: &str) -> Result<()> {
        if self == Desktop::Absent {
            return Err(Error::Failed("There is no desktop to show the notice on.".to_owned()));
        }
        let body = if reads_markup() { escaped(&fitted(body)) } else { fitted(body) };
        let shown = Notification::new().appname("Rowmill").icon("rowmill").summary(&fitted(title)).body(&body).show();
        shown.map(drop).map_err(|error| Error::Failed(format!("The desktop did not take the notice: {error}.")))
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
fn reads_markup() -> bool {
    notify_rust::get_capabilities().is_ok_and(|all| all.iter().any(|capability| capability == "body-markup"))
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn reads_markup() -> bool {
    false
}

fn fitted(text: &str) -> String {
    let mut kept = text.chars().filter(|c| !c.is_control() || *c == '\n');
    let mut fitted: String = kept.by_ref().take(MOST_CHARS).collect();
    fitted.extend(kept.next().map(|_| '…'));
    fitted
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
