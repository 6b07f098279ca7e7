//! The loop that the Brain and the Agent share.
//!
//! Each step is an ordinary question: the row, and all that has been said and done about it so far. So a step has the
//! retries, fallbacks, validation, reuse and cap of any other, and any model can take over at any step. A kind supplies
//! a [`Conduct`]: the roles that models play, the tools that they may call, and a [`Policy`] for whose turn it is.

mod crew;
mod history;
mod quote;
mod role;
mod session;
mod tool;
mod toolbox;
mod view;

use std::sync::Arc;
use std::time::Duration;

use rowmill_table::{ColumnType, Table};
use serde_json::Value;

pub(crate) use history::History;
pub(crate) use role::{Role, SEARCHER};
pub(crate) use tool::{Done, Setback, Tool, Visit, rows_for_a_model};
pub(crate) use toolbox::{Offer, Toolbox};
pub use view::{StepView, TraceView};

use super::{Asked, Brief, Frame, Message, Rejection};
use crate::kind::{Inputs, Outputs};
use crate::run::Context;
use crate::workflow::MAIN;

pub struct Conduct {
    /// The first one begins.
    pub roles: Vec<Role>,
    pub tools: Toolbox,
    pub policy: Box<dyn Policy>,
    /// The fewest steps that a row can take, and the most that it may.
    pub steps: (usize, usize),
    /// For one row's calls and tools together. Waiting for a turn, or for a person, does not count.
    pub time: Duration,
    /// The port of the rows that must not pass for the others.
    pub siding: Option<String>,
    /// Tells the outcomes under these settings from those under any others.
    pub identity: String,
}

/// Why the work on a row ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stop {
    Finished,
    StepLimit,
    TimeLimit,
    /// A wait ran out.
    Expired(String),
    Failed(String),
    /// A call may or may not have had its effect, which only the user can settle.
    Unknown(String),
}

pub trait Policy: Send + Sync {
    /// The role whose turn it is, or None once the work is done.
    fn next(&self, history: &History, steps_left: usize) -> Option<&'static str>;

    /// What is kept of the row's work, for the kind's reading to make cells of, and how it ended in words.
    fn outcome(&self, history: &History, stop: Stop) -> (Value, String);

    /// What the node gives beside its rows, once they are all in `table`.
    fn hand_on(&self, _table: &Table, _cx: &Context, _inputs: &Inputs) -> Outputs {
        Outputs::new()
    }
}

impl Brief {
    /// For a kind that works in steps. `read` makes the cells of an outcome.
    pub fn conducted(
        message: Option<Message>,
        conduct: Conduct,
        fields: &[(&str, ColumnType)],
        read: impl Fn(Value) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Brief {
        let read = move |outcome, _: &Asked| read(outcome).map(Some).map_err(Rejection::Wanting);
        let frame = Frame { is_of_steps: true, ..conduct.roles[0].frame().read_by(read) };
        Brief { conduct: Some(Arc::new(conduct)), ..Brief::new(message, frame).with_fields(fields) }
    }
}

impl Conduct {
    /// Adds what the policy hands on. Where both the siding and the main port are wired, no row leaves by both.
    pub(super) fn complete(&self, outputs: &mut Outputs, cx: &Context, inputs: &Inputs) {
        let table = outputs[MAIN].clone();
        if let Some(port) = self.siding.as_ref().filter(|port| cx.is_wired(port) && cx.is_wired(MAIN)) {
            let siding = outputs[port].filter_by_status(|status| status.is_ok());
            let taken: ahash::HashSet<_> = siding.ids().iter().collect();
            let rest = table.pick((0..table.len()).filter(|&row| !taken.contains(&table.ids()[row])));
            outputs.insert(MAIN.to_owned(), rest);
        }
        outputs.extend(self.policy.hand_on(&table, cx, inputs));
    }
}

/// A node that works in steps has one call after another for each row, which can be neither packed nor batched.
pub fn without_economy(schema: &mut Value) {
    if let Some(settings) = schema["properties"].as_object_mut() {
        settings.shift_remove("economy");
    }
}
