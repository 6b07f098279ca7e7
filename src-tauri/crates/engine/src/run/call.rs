//! One call to a model: a turn from the limiter, a reservation, the call, and its settlement.

use std::time::{Duration, Instant};

use jiff::ZonedDateTime;
use rowmill_llm::{Fault, FaultKind, Message, Reply, Request, Stop, Usd};

use super::{Context, Halt};
use crate::background::blocking;
use crate::journal::{
    Account, Attempt, AttemptId, Booking, Charge, Limit, PackText, Purpose, Seat, Settlement, Shortfall,
};
use crate::models::Model;

/// Near a limit, a call's output limit is lowered so that its worst case still fits, but never below
/// this for each row, or twice the node's longest answer so far.
const LEAST_OUTPUT_TOKENS: u32 = 32;
/// The same, before the node has had any answer.
const LEAST_FIRST_OUTPUT_TOKENS: u32 = 256;
/// How often a call that waits for other reservations checks whether their process has died.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Call<'a> {
    pub model: &'a Model,
    pub timeout: Duration,
    pub seats: Vec<Seat>,
    pub purpose: Purpose,
}

pub struct Called {
    /// For the first of its rows.
    pub attempt: AttemptId,
    pub outcome: Result<Reply, Fault>,
    pub cost: Usd,
    pub elapsed: Duration,
}

/// An attempt that is in the journal, with its worst case reserved.
struct Admitted {
    booking: Booking,
    /// The limit for which the output limit was lowered, if it was.
    squeezed_by: Option<Limit>,
}

impl Context {
    pub async fn call(&self, call: Call<'_>, mut request: Request) -> Result<Called, Halt> {
        let (connection, control) = (&call.model.connection, self.control());
        let client = connection.client().await?;
        let permit = control.unless_halted(connection.limiter.acquire()).await?;
        let Admitted { booking, squeezed_by } = self.admit(&call, &mut request).await?;

        let began = Instant::now();
        let outcome = match control.check() {
            Ok(()) => {
                self.mark_dispatched(call.seats.iter().map(|seat| seat.row_id).collect()).await?;
                control.unless_abandoned(client.send(&request, call.timeout)).await?
            }
            Err(_) => Err(Fault::new(FaultKind::Unreachable, "the run stopped before this was sent")),
        };
        permit.finish(&outcome);
        let elapsed = began.elapsed();
        let settlement = settlement(call.model, &outcome, elapsed);
        let (attempt, cost, rows) = (booking.first, settlement.charge.known(), booking.rows as u64);
        self.run.library.journal.settle(booking, settlement);

        match (&outcome, squeezed_by) {
            // A pack that is cut short still has answers for some of its rows.
            (Ok(Reply { stop: Stop::Truncated, .. }), Some(limit)) if rows == 1 => {
                self.state().saw_output(request.max_output_tokens.into());
                return Err(self.halt_at(limit).await);
            }
            (Ok(reply), _) => self.state().saw_output(reply.usage.map_or(0, |usage| usage.output.div_ceil(rows))),
            (Err(fault), _) => {
                control.note_fault(fault);
                control.check()?;
                tracing::warn!(node = %self.node, model = %call.model.id, fault = ?fault.kind, "a call failed");
            }
        }
        Ok(Called { attempt, outcome, cost, elapsed })
    }

    pub fn account(&self, model: &Model) -> Account {
        let run = self.run.id.expect("only a recorded run makes calls");
        Account { run, node: self.booked_node().clone(), model: model.id.clone(), day: ZonedDateTime::now().date() }
    }

    /// What the journal is to hold of `request`.
    pub fn attempt(&self, Call { model, seats, purpose, .. }: &Call, request: &Request) -> Attempt {
        let pack = match &request.messages[..] {
            [Message::User(prompt)] if seats.len() > 1 => {
                Some(PackText { system: request.system.as_deref().map(str::to_owned), prompt: prompt.clone() })
            }
            _ => None,
        };
        let reserved =
            model.pricing.ceiling(&request.worst_case_at(model.connection.endpoint.kind())).unwrap_or_default();
        Attempt {
            account: self.account(model),
            seats: seats.clone(),
            purpose: *purpose,
            reserved,
            pack,
            is_batched: false,
        }
    }

    /// A limit is truly reached only once the run's batches have given back what they do not use.
    pub async fn halt_at(&self, limit: Limit) -> Halt {
        if let Limit::Allowance(_) = limit {
            self.control().note_lack_of_means();
        }
        let (store, run) = (self.run.library.store.clone(), self.run.id.expect("only a recorded run meets a limit"));
        match blocking(move || store.batches_of_run(run)).await {
            Ok((_, reserved)) if reserved > Usd::ZERO => Halt::Waiting(
                "Its other rows wait until the run's batches have ended, and have left room under the cap.".to_owned(),
            ),
            _ => pause_at(limit),
        }
    }

    async fn admit(&self, call: &Call<'_>, request: &mut Request) -> Result<Admitted, Halt> {
        let (journal, store) = (&self.run.library.journal, &self.run.library.store);
        let mut squeezed_by = None;
        loop {
            self.control().check()?;
            let settlement = journal.next_settlement();
            match journal.begin(self.attempt(call, request), self.run.course.limits).await? {
                Ok(booking) => return Ok(Admitted { booking, squeezed_by }),
                Err(Shortfall::ForNow) => {
                    if self.control().unless_halted(tokio::time::timeout(RECOVERY_INTERVAL, settlement)).await?.is_err()
                    {
                        let store = store.clone();
                        blocking(move || store.recover_runs()).await?;
                    }
                }
                Err(Shortfall::Reached(limit)) => {
                    let seen = self.state().longest_output;
                    let (store, Account { run, node, .. }) = (store.clone(), self.account(call.model));
                    // Before this leg has had any reply, those of the run's earlier legs tell.
                    let seen =
                        if seen.is_some() { seen } else { blocking(move || store.longest_output(run, &node)).await? };
                    let least = match seen {
                        None => LEAST_FIRST_OUTPUT_TOKENS,
                        Some(longest) => {
                            LEAST_OUTPUT_TOKENS.max(longest.saturating_mul(2).try_into().unwrap_or(u32::MAX))
                        }
                    };
                    let least = least.saturating_mul(call.seats.len() as u32);
                    if request.max_output_tokens <= least {
                        return Err(self.halt_at(limit).await);
                    }
                    request.max_output_tokens = least.max(request.max_output_tokens / 2);
                    squeezed_by = Some(limit);
                }
            }
        }
    }
}

fn pause_at(limit: Limit) -> Halt {
    Halt::Paused(match limit {
        Limit::Cap(cap) => {
            format!("One more call could pass the run's cap of {cap}. Resume with a higher cap to buy the rest.")
        }
        Limit::SharedCap(first, cap) => format!(
            "One more call could pass the cap of {cap} that this run shares with run {first}, which led to it. Resume with a cap of its own to buy the rest."
        ),
        Limit::Allowance(most) => {
            format!("One more call could pass this month's allowance of {most}. Raise it, and resume.")
        }
    })
}

pub fn settlement(model: &Model, outcome: &Result<Reply, Fault>, elapsed: Duration) -> Settlement {
    let charge = match outcome {
        Ok(reply) => model.pricing.cost(reply).map_or(Charge::Unpriced, Charge::Known),
        Err(fault) if fault.kind == FaultKind::Unreachable => Charge::Unsent,
        Err(fault) if fault.may_be_billed() => Charge::Doubtful,
        Err(_) => Charge::Known(Usd::ZERO),
    };
    let reply = outcome.as_ref().ok();
    Settlement {
        charge,
        elapsed,
        served_model: reply.and_then(|reply| reply.served_model.clone()),
        usage: reply.and_then(|reply| reply.usage),
        reply: reply.map(raw_text),
        error: outcome.as_ref().err().map(ToString::to_string),
    }
}

/// All that the model said, for the trace.
fn raw_text(reply: &Reply) -> String {
    let mut text = reply.text.clone();
    for call in &reply.tool_calls {
        text += &format!("{}{}({})", if text.is_empty() { "" } else { "\n" }, call.name, call.arguments);
    }
    match &reply.stop {
        Stop::Refused(reason) if text.is_empty() => reason.clone(),
        _ => text,
    }
}
