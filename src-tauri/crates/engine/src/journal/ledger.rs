//! Running totals of what is spent and reserved, and the limits on them.
//!
//! A reservation is made in the transaction that records its attempt, so neither parallel calls nor
//! a second process can pass a limit. A batch outlives its process, and so keeps its reservation itself.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::civil::Date;
use rowmill_llm::Usd;
use rusqlite::{Connection, params};

use super::{Account, Attempt, Booking, Charge, Settlement};
use crate::run::RunId;
use crate::store::sql::RowExt;

const WITH_CAUSED_RUNS: &str = "run IN (SELECT ?1 UNION ALL SELECT t.run FROM triggered_runs t WHERE first_run = ?1)";

#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    pub cap: Option<Usd>,
    /// The run that led to this one, and its cap, which covers both.
    pub shared: Option<(RunId, Usd)>,
    pub allowance: Option<Usd>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Cap(Usd),
    SharedCap(RunId, Usd),
    Allowance(Usd),
}

/// Why an attempt's worst case cannot be reserved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortfall {
    /// There may be room once the calls in flight are settled.
    ForNow,
    Reached(Limit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Pot {
    /// With the runs that it led to.
    Run(RunId),
    Month(Date),
}

#[derive(Debug, Clone, Copy)]
struct Standing {
    /// With what is reserved for batches, which no call should wait for.
    spent: Usd,
    held: Usd,
}

/// Changes to one line of `spend`, with money in trillionths of a dollar.
#[derive(Debug, Default)]
struct Change {
    calls: i64,
    unpriced: i64,
    input_tokens: u64,
    output_tokens: u64,
    cost: i64,
    held: i64,
    doubtful: i64,
}

fn pots(account: &Account, limits: Limits) -> impl Iterator<Item = (Pot, Usd, Limit)> + Clone + use<> {
    let pots = [
        limits.cap.map(|cap| (Pot::Run(account.run), cap, Limit::Cap(cap))),
        limits.shared.map(|(first, cap)| (Pot::Run(first), cap, Limit::SharedCap(first, cap))),
        limits.allowance.map(|most| (Pot::Month(account.day.first_of_month()), most, Limit::Allowance(most))),
    ];
    pots.into_iter().flatten()
}

/// The ledger during one transaction.
pub(super) struct Ledger<'a> {
    db: &'a Connection,
    changes: Vec<(&'a Account, Change)>,
    standings: HashMap<Pot, Standing>,
}

impl<'a> Ledger<'a> {
    pub fn new(db: &'a Connection) -> Ledger<'a> {
        Ledger { db, changes: Vec::new(), standings: HashMap::new() }
    }

    pub fn settle(&mut self, booking: &'a Booking, settlement: &Settlement) {
        let (change, reserved) = (self.change(&booking.account), booking.reserved.picodollars());
        let usage = settlement.usage.unwrap_or_default();
        change.held -= if booking.is_batched { 0 } else { reserved };
        change.input_tokens += usage.input();
        change.output_tokens += usage.output;
        match settlement.charge {
            Charge::Unsent => change.calls -= 1,
            Charge::Known(cost) => change.cost += cost.picodollars(),
            Charge::Doubtful => change.doubtful += reserved,
            Charge::Unpriced => {
                change.unpriced += 1;
                change.doubtful += reserved;
            }
        }
    }

    /// Reserves the attempt's worst case, unless that would pass a limit. Settlements count only once
    /// they are posted.
    pub fn reserve(&mut self, attempt: &'a Attempt, limits: Limits) -> rusqlite::Result<Result<(), Shortfall>> {
        let Attempt { account, reserved, is_batched, .. } = attempt;
        let pots = pots(account, limits).filter(|_| *reserved > Usd::ZERO);
        let mut is_blocked = false;
        for (pot, most, limit) in pots.clone() {
            let Standing { spent, held } = *self.standing(pot)?;
            if spent + *reserved > most {
                return Ok(Err(Shortfall::Reached(limit)));
            }
            is_blocked |= spent + held + *reserved > most;
        }
        if is_blocked {
            return Ok(Err(Shortfall::ForNow));
        }
        for (pot, ..) in pots {
            self.standing(pot)?.held += *reserved;
        }
        let change = self.change(account);
        change.calls += 1;
        change.held += if *is_batched { 0 } else { reserved.picodollars() };
        Ok(Ok(()))
    }

    /// How much more may be reserved. None for no limit.
    pub fn room(&mut self, account: &Account, limits: Limits) -> rusqlite::Result<Option<Usd>> {
        let left = |(pot, most, _)| self.standing(pot).map(|&mut Standing { spent, held }| most - spent - held);
        Ok(pots(account, limits).map(left).collect::<rusqlite::Result<Vec<_>>>()?.into_iter().min())
    }

    /// Writes the changes made so far.
    pub fn post(&mut self) -> rusqlite::Result<()> {
        let mut upsert = self.db.prepare_cached(
            "INSERT INTO spend VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, max(?10, 0), ?11) ON CONFLICT DO UPDATE SET
                calls = calls + ?5, unpriced = unpriced + ?6, input_tokens = input_tokens + ?7, output_tokens = output_tokens + ?8,
                cost = cost + ?9, held = max(held + ?10, 0), doubtful = max(doubtful + ?11 + min(held + ?10, 0), 0)",
        )?;
        for (Account { run, node, model, day }, change) in self.changes.drain(..) {
            let Change { calls, unpriced, input_tokens, output_tokens, cost, held, doubtful } = change;
            let (node, day) = (node.as_str(), day.to_string());
            upsert.execute(params![
                run,
                node,
                model,
                day,
                calls,
                unpriced,
                input_tokens,
                output_tokens,
                cost,
                held,
                doubtful
            ])?;
        }
        Ok(())
    }

    fn change(&mut self, account: &'a Account) -> &mut Change {
        let position = self.changes.iter().position(|(changed, _)| *changed == account).unwrap_or_else(|| {
            self.changes.push((account, Change::default()));
            self.changes.len() - 1
        });
        &mut self.changes[position].1
    }

    fn standing(&mut self, pot: Pot) -> rusqlite::Result<&mut Standing> {
        let read = |row: &rusqlite::Row| {
            Ok(Standing { spent: row.usd(0)?.unwrap_or_default(), held: row.usd(1)?.unwrap_or_default() })
        };
        let select = |condition| {
            self.db.prepare_cached(&format!(
                "SELECT coalesce(sum(cost + doubtful), 0) + (SELECT coalesce(sum(reserved), 0) FROM batches WHERE {condition}),
                 sum(held) FROM spend WHERE {condition}"
            ))
        };
        Ok(match self.standings.entry(pot) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(match pot {
                Pot::Run(run) => select(WITH_CAUSED_RUNS)?.query_row([run], read)?,
                Pot::Month(first) => select("day >= ?1")?.query_row([first.to_string()], read)?,
            }),
        })
    }
}
