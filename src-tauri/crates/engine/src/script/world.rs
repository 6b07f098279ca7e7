//! All that a script can do outside its sandbox: log a line, and `fetch` the way that any node does.

use std::cell::Cell;
use std::sync::Arc;

use rowmill_table::RowId;
use tokio::runtime::Handle;

use crate::run::{Context, Errand, Halt, Reuse, Unanswered};
use crate::web::{Client, Request, mention};

/// Waiting is not counted against the time limit, so this is what ends a loop of calls.
const MAX_CALLS: u32 = 1000;

pub struct World {
    cx: Context,
    client: Arc<Client>,
    next: Cell<Errand>,
}

impl World {
    pub fn new(cx: Context, client: Arc<Client>) -> World {
        World { cx, client, next: Errand { row: RowId(0), step: 0, is_due: true, reuse: Reuse::Never }.into() }
    }

    pub fn turn_to(&self, row: RowId, is_due: bool) {
        self.next.set(Errand { row, step: 0, is_due, reuse: Reuse::Never });
    }

    pub fn log(&self, line: &str) {
        if self.next.get().is_due {
            self.cx.note_if_room(format!("Logged: {line}"));
        }
    }

    /// From a request as JSON to its response as JSON. It blocks.
    pub fn fetch(&self, request: &str) -> Result<String, Unanswered> {
        let errand = self.next.get();
        self.next.set(Errand { step: errand.step + 1, ..errand });
        if errand.step >= MAX_CALLS {
            return Err(
                Halt::Failed(format!("The script calls fetch more than the limit of {MAX_CALLS} times.")).into()
            );
        }
        let request: Request = serde_json::from_str(request)
            .map_err(|_| "fetch takes the methods GET, POST, PUT, PATCH and DELETE.".to_owned())?;
        // A site may store or rework what is in an address or a body, and hand it back past the scrubbing.
        if request.body.iter().chain([&request.url]).any(|text| mention::names(text).next().is_some()) {
            return Err("A script can put a secret in a header only.".to_owned().into());
        }
        let response = Handle::current().block_on(self.cx.fetch(&self.client, &request, errand))?;
        Ok(serde_json::to_string(&response).expect("a response is plain data"))
    }
}
