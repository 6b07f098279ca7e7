//! A node's way to a person. It applies test mode and the journal to each ask.
//!
//! A node never sleeps on a person. It leaves the rows that wait not run, and finishes, so that its other rows go on.
//! The run then ends as waiting, and the node is run again when there is news.

use jiff::{SignedDuration, Timestamp};
use rowmill_table::{Column, Table};

use super::{Context, Halt, Mode, Run};
use crate::background::blocking;
use crate::inbox::{Ask, Heard, Query, Reply, RequestForm, RequestKind, Shown};
use crate::workflow::{MAIN, NodeId};

/// Few enough that the library is never held for long.
const ASKS_AT_ONCE: usize = 2000;

pub fn shown_cells<'a>(columns: impl IntoIterator<Item = &'a Column>, row: usize) -> Vec<String> {
    columns.into_iter().map(|column| column.cell(row).text().to_owned()).collect()
}

impl Context {
    /// Asks a person about one row of `table`, all of which they are shown. The same question gets the same answer
    /// each time that the run is resumed.
    pub async fn ask_person(&self, table: &Table, row: usize, query: Query) -> Result<Heard<String>, Halt> {
        let Query { step, text, choices, patience } = query;
        let form = RequestForm {
            kind: RequestKind::Question,
            title: self.run.checked.nodes[&self.node].title.clone(),
            instructions: String::new(),
            columns: table.names().map(str::to_owned).collect(),
            editable: Vec::new(),
        };
        let shown = Shown { cells: shown_cells(table.columns(), row), question: text, choices };
        let (cx, ask) = (self.clone(), Ask { row: table.ids()[row], step, shown });
        // What led to the question must outlast a crash, or it would not be asked alike again.
        self.run.library.journal.flush().await?;
        let mut heard = blocking(move || cx.consult(&form, Some(patience), [ask].into_iter())).await?;
        Ok(heard.remove(0).map(|reply| reply.answer))
    }

    /// What has become of each of `asks`. A preview hears what the last run did. It blocks.
    pub fn consult(
        &self,
        form: &RequestForm,
        patience: Option<SignedDuration>,
        mut asks: impl ExactSizeIterator<Item = Ask>,
    ) -> Result<Vec<Heard<Reply>>, Halt> {
        let (store, node) = (&self.run.library.store, self.path());
        let request = match (self.mode(), self.run_id(), self.resumes()) {
            _ if asks.len() == 0 => None,
            _ if self.waited().is_some_and(|wait| wait.winds_up) => return Err(Halt::Stopped),
            (Mode::Real, Some(run), _) => Some(store.open_request(run, &node, form)?),
            (Mode::Real, None, Some(run)) => store.request_at(run, &node)?,
            (Mode::Preview, ..) => store.latest_request(&self.run.course.identity, &node)?,
            (Mode::Real | Mode::Test, ..) => None,
        };
        let Some(request) = request else { return Ok(vec![Heard::Unasked; asks.len()]) };
        let (now, side) = (Timestamp::now(), self.side_run());
        let left = side.map_or(patience, |side| side.shorten(patience, now));
        let (deadline, mut heard) = (left.map(|left| now + left), Vec::new());
        while asks.len() > 0 {
            self.control().check()?;
            let some: Vec<Ask> = asks.by_ref().take(ASKS_AT_ONCE).collect();
            heard.extend(match self.run_id() {
                Some(_) => store.put(request, form, &some, deadline)?,
                None => store.hear(request, form, &some)?,
            });
        }
        side.filter(|_| heard.iter().any(|heard| matches!(heard, Heard::Expired)))
            .inspect(|side| side.saw_expiry(patience));
        if self.run_id().is_some() {
            let mut fresh = 0;
            for unasked in heard.iter_mut().filter(|heard| matches!(heard, Heard::Unasked)) {
                (*unasked, fresh) = (Heard::Waiting, fresh + 1);
            }
            self.state().record.in_inbox += heard.iter().filter(|heard| matches!(heard, Heard::Waiting)).count();
            self.call_attention(form, fresh);
        }
        Ok(heard)
    }

    /// An agent may ask about a thousand rows, and gets one notice.
    fn call_attention(&self, form: &RequestForm, fresh: usize) {
        if fresh == 0 || std::mem::replace(&mut self.outermost().state().has_called_attention, true) {
            return;
        }
        let body = match form.kind {
            RequestKind::Approval => format!("{} to review in the Inbox.", rowmill_table::counted(fresh, "row")),
            RequestKind::Question => "It has a question for you in the Inbox.".to_owned(),
        };
        // The Inbox has it either way.
        self.run.library.desktop.show(&format!("{} is waiting for you", form.title), &body).ok();
    }
}

impl Run {
    /// Whether `node` has to wait for rows that are with a person. One that takes each row by itself need not, but one
    /// that weighs them together would give the early rows results that the late ones then change.
    pub(super) fn is_too_early_for(&self, node: &NodeId) -> bool {
        let is_limited = (1..usize::MAX).contains(&self.course.reach(node, &self.checked).most());
        let needs_every_row = self.checked.nodes[node].needs_every_row || is_limited;
        let wires = self.checked.graph.wires_into(node).iter();
        wires.filter(|wire| needs_every_row || wire.port != MAIN).any(|wire| self.has_rows_to_come(&wire.from.node))
    }

    pub(super) fn has_rows_to_come(&self, node: &NodeId) -> bool {
        self.checked.graph.with_upstream(node).into_iter().any(|id| {
            let caller = self.caller.as_ref().filter(|caller| caller.given.contains_key(id)).map(|caller| &caller.cx);
            self.nodes.get(id).is_some_and(|state| state.lock().record.in_inbox > 0)
                || caller.is_some_and(|cx| cx.run.has_rows_to_come(&cx.node))
        })
    }
}
