//! One call to a model: a turn from the limiter, a reservation, the call, and its settlement.

use std::time::{Duration, Instant};

use jiff::ZonedDateTime;
use rowmill_llm::{Fault, FaultKind, Reply, Request, Stop, Usd};
use rowmill_table::RowId;

use super::{Context, Halt};
use crate::background::blocking;
use crate::journal::{Account, Attempt, AttemptId, Charge, Limit, Purpose, Settlement, Shortfall};
use crate::models::Model;

/// Near a limit, a call's output limit is lowered so that its worst case still fits, but never below
/// this, or twice the node's longest answer so far.
const LEAST_OUTPUT_TOKENS: u32 = 32;
/// The same, before the node has had any answer.
const LEAST_FIRST_OUTPUT_TOKENS: u32 = 256;
/// How often a call that waits for other reservations checks whether their process has died.
const RECOVERY_INTERVAL: Duration = Duration::from_secs(1);

pub struct Call<'a> {
    pub model: &'a Model,
    pub timeout: Duration,
    pub row_id: RowId,
    pub row_index: usize,
    pub purpose: Purpose,
    pub previous: Option<AttemptId>,
}

pub struct Called {
    pub attempt: AttemptId,
    pub outcome: Result<Reply, Fault>,
    pub cost: Usd,
}

/// An attempt that is in the journal, with its worst case reserved.
struct Admitted {
    id: AttemptId,
    attempt: Attempt,
    /// The limit for which the output limit was lowered, if it was.
    squeezed_by: Option<Limit>,
}

impl Context {
    pub async fn call(&self, call: Call<'_>, mut request: Request) -> Result<Called, Halt> {
        let (connection, control) = (&call.model.connection, self.control());
        let client = connection.client().await?;
        let permit = control.unless_halted(connection.limiter.acquire()).await?;
        let Admitted { id, attempt, squeezed_by } = self.admit(&call, &mut request).await?;

        let began = Instant::now();
        let outcome = match control.check() {
            Ok(()) => control.unless_abandoned(client.send(&request, call.timeout)).await?,
            Err(_) => Err(Fault::new(FaultKind::Unreachable, "the run stopped before this was sent")),
        };
        permit.finish(&outcome);
        let settlement = settlement(call.model, &outcome, began.elapsed());
        let cost = if let Charge::Known(cost) = settlement.charge { cost } else { Usd::ZERO };
        self.run.library.journal.settle(id, attempt, settlement);

        match (&outcome, squeezed_by) {
            (Ok(Reply { stop: Stop::Truncated, .. }), Some(limit)) => {
                self.state().saw_output(request.max_output_tokens.into());
                return Err(pause_at(limit));
            }
            (Ok(reply), _) => self.state().saw_output(reply.usage.map_or(0, |usage| usage.output)),
            (Err(fault), _) => {
                control.check()?;
                tracing::warn!(node = %self.node, model = %call.model.id, fault = ?fault.kind, "a call failed");
            }
        }
        Ok(Called { attempt: id, outcome, cost })
    }

    async fn admit(&self, call: &Call<'_>, request: &mut Request) -> Result<Admitted, Halt> {
        let run = self.run.id.expect("only a recorded run makes calls");
        let (journal, store) = (&self.run.library.journal, &self.run.library.store);
        let mut squeezed_by = None;
        loop {
            self.control().check()?;
            let attempt = Attempt {
                account: Account {
                    run,
                    node: self.booked_node().clone(),
                    model: call.model.id.clone(),
                    day: ZonedDateTime::now().date(),
                },
                row_id: call.row_id,
                row_index: call.row_index,
                previous: call.previous,
                purpose: call.purpose,
                reserved: call
                    .model
                    .pricing
                    .ceiling(&request.worst_case_at(call.model.connection.endpoint.kind()))
                    .unwrap_or_default(),
            };
            let settlement = journal.next_settlement();
            match journal.begin(attempt.clone(), self.run.course.limits).await? {
                Ok(id) => return Ok(Admitted { id, attempt, squeezed_by }),
                Err(Shortfall::ForNow) => {
                    if self.control().unless_halted(tokio::time::timeout(RECOVERY_INTERVAL, settlement)).await?.is_err()
                    {
                        let store = store.clone();
                        blocking(move || store.recover_runs()).await?;
                    }
                }
                Err(Shortfall::Reached(limit)) => {
                    let seen = self.state().longest_output;
                    let (store, node) = (store.clone(), attempt.account.node);
                    // Before this leg has had any reply, those of the run's earlier legs tell.
                    let seen =
                        if seen.is_some() { seen } else { blocking(move || store.longest_output(run, &node)).await? };
                    let least = match seen {
                        None => LEAST_FIRST_OUTPUT_TOKENS,
                        Some(longest) => {
                            LEAST_OUTPUT_TOKENS.max(longest.saturating_mul(2).try_into().unwrap_or(u32::MAX))
                        }
                    };
                    if request.max_output_tokens <= least {
                        return Err(pause_at(limit));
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
        Limit::Allowance(most) => {
            format!("One more call could pass this month's allowance of {most}. Raise it, and resume.")
        }
    })
}

fn settlement(model: &Model, outcome: &Result<Reply, Fault>, elapsed: Duration) -> Settlement {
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
