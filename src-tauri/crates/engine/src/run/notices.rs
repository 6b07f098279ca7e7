//! A node's way to the desktop. It applies test mode and the journal to each notice.

use rowmill_table::{RowId, thousands};

use super::{Context, Halt};

/// More would bury the desktop.
const MOST_SHOWN: usize = 5;

pub struct Notice {
    pub row: RowId,
    pub title: String,
    pub body: String,
}

impl Context {
    /// Shows those of `notices` that this run has not shown yet. A desktop that refuses one fails no row, and the
    /// report then has its text. It blocks.
    pub fn show_notices(&self, mut notices: Vec<Notice>) -> Result<(), Halt> {
        let run = self.run_id().filter(|_| self.has_effects());
        if let Some(run) = run {
            notices = self.run.library.store.claim_notices(run, &self.path(), notices)?;
        }
        if let Some(first) = notices.get(MOST_SHOWN) {
            let body = format!("And {} more.", thousands(notices.len() - MOST_SHOWN));
            let rest = Notice { row: first.row, title: self.run.checked.nodes[&self.node].title.clone(), body };
            notices.splice(MOST_SHOWN.., [rest]);
        }
        for Notice { title, body, .. } in notices {
            self.note(match run.map(|_| self.run.library.desktop.show(&title, &body)) {
                None => format!("Would show: {title}: {body}"),
                Some(Ok(())) => format!("Showed: {title}: {body}"),
                Some(Err(error)) => format!("Not shown: {title}: {body} ({error})"),
            });
        }
        Ok(())
    }
}
