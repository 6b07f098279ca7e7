//! The attempts at a row, or at several that are asked about together.

use std::time::Duration;

use rowmill_llm::{Attachment, Fault, Message, Reply, Usage};

use super::subject::Subject;
use super::survey::Job;
use crate::journal::{Purpose, Seat, Share, Verdict};
use crate::run::Called;

pub struct Trail<'a> {
    /// Each with what has been spent on it so far.
    pub rows: Vec<(&'a Job, Verdict)>,
    pub attachments: Vec<Attachment>,
    pub purpose: Purpose,
    /// For all of its calls together.
    pub time_left: Duration,
}

/// What a pack or a batch has spent on a row without answering it.
pub struct Start {
    pub verdict: Verdict,
    pub step: Step,
}

/// What comes next for such a row.
pub enum Step {
    Ask(Purpose),
    /// With the reply, and what is wrong with it.
    Repair(Box<Reply>, String),
    /// The first model is not to be asked again.
    GiveUp(Fault),
}

impl<'a> Trail<'a> {
    pub fn new(rows: Vec<(&'a Job, Verdict)>) -> Trail<'a> {
        Trail { rows, attachments: Vec::new(), purpose: Purpose::First, time_left: Duration::MAX }
    }

    pub fn of(job: &'a Job, verdict: Verdict) -> Trail<'a> {
        Trail::new(vec![(job, verdict)])
    }

    pub fn seats(&self, subject: &Subject) -> Vec<Seat> {
        let seat = |(job, verdict): &(&Job, Verdict)| Seat {
            row_id: subject.rows.ids()[job.row],
            row_index: job.row,
            previous: verdict.last_attempt,
        };
        self.rows.iter().map(seat).collect()
    }

    pub fn add(&mut self, called: Called) -> Result<Reply, Fault> {
        for (share, (_, verdict)) in Share::each_of(self.rows.len()).zip(&mut self.rows) {
            charge(verdict, &called, share);
        }
        self.purpose = Purpose::Retry;
        self.time_left = self.time_left.saturating_sub(called.elapsed);
        called.outcome
    }
}

/// Adds a row's share of a call to what its request has taken.
pub fn charge(verdict: &mut Verdict, Called { attempt, outcome, cost, .. }: &Called, share: Share) {
    verdict.last_attempt = Some(attempt.of_share(share));
    verdict.cost += share.of_money(*cost);
    if let Ok(reply) = outcome {
        let (before, usage) = (verdict.usage, share.of_usage(reply.usage.unwrap_or_default()));
        let uncached = before.uncached_input + usage.uncached_input + usage.cache_write;
        verdict.usage = Usage {
            cache_read: before.cache_read + usage.cache_read,
            ..Usage::plain(uncached, before.output + usage.output)
        };
        verdict.served_model.clone_from(&reply.served_model);
    }
}

/// The model's own turn, and what was wrong with it. Each tool call must have a result.
pub fn correction(reply: Reply, flaw: &str) -> Vec<Message> {
    let request =
        format!("That reply cannot be used: {flaw}. Give the whole answer again, in the form that was asked for.");
    let result =
        |call: &rowmill_llm::ToolCall| Message::ToolResult { call_id: call.id.clone(), content: request.clone() };
    let mut messages: Vec<Message> = reply.tool_calls.iter().map(result).collect();
    if messages.is_empty() {
        messages.push(Message::User(request));
    }
    // Providers refuse a turn with nothing in it.
    if !(reply.text.trim().is_empty() && reply.tool_calls.is_empty()) {
        messages.insert(0, Message::Assistant(Box::new(reply)));
    }
    messages
}
