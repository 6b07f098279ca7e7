//! The rows that attempts and verdicts are kept as.

use rowmill_llm::Usd;
use rusqlite::{Connection, params};

use super::{Attempt, AttemptId, Booking, Charge, Key, Seat, Settlement, Share, Verdict};
use crate::store::sql::{self, Json, Word};

pub fn insert_attempt(db: &Connection, attempt: &Attempt) -> rusqlite::Result<Booking> {
    let Attempt { account, seats, purpose, reserved, pack, is_batched } = attempt;
    let query = "INSERT INTO attempts (run, node, row_id, row_index, previous, purpose, model, sent_at, reserved, rows_in_call, lead, pack, batched)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let (mut insert, mut lead) = (db.prepare_cached(query)?, None);
    for (Seat { row_id, row_index, previous }, share) in seats.iter().zip(Share::each_of(seats.len())) {
        let id = insert.insert(params![
            account.run,
            account.node.as_str(),
            row_id.0.cast_signed(),
            row_index,
            previous,
            Word(purpose),
            account.model,
            sql::now(),
            share.of_money(*reserved).picodollars(),
            seats.len(),
            lead,
            pack.as_ref().filter(|_| lead.is_none()).map(Json),
            is_batched
        ])?;
        lead.get_or_insert(AttemptId(id));
    }
    let first = lead.expect("a call is about some row");
    Ok(Booking { first, rows: seats.len(), account: account.clone(), reserved: *reserved, is_batched: *is_batched })
}

pub fn settle_attempt(db: &Connection, booking: &Booking, settlement: &Settlement) -> rusqlite::Result<()> {
    let Settlement { charge, elapsed, served_model, usage, reply, error } = settlement;
    let cost = match charge {
        Charge::Known(cost) => Some(*cost),
        Charge::Unsent => Some(Usd::ZERO),
        Charge::Unpriced | Charge::Doubtful => None,
    };
    let query = "UPDATE attempts SET elapsed_ms = ?, served_model = ?, input_tokens = ?, cache_read_tokens = ?,
                 cache_write_tokens = ?, output_tokens = ?, cost = ?, reply = ?, error = ? WHERE id = ?";
    let mut update = db.prepare_cached(query)?;
    for share in Share::each_of(booking.rows) {
        let usage = usage.map(|usage| share.of_usage(usage));
        update.execute(params![
            elapsed.as_millis() as u64,
            served_model,
            usage.map(|usage| usage.input()),
            usage.map(|usage| usage.cache_read),
            usage.map(|usage| usage.cache_write),
            usage.map(|usage| usage.output),
            cost.map(|cost| share.of_money(cost).picodollars()),
            reply.as_ref().filter(|_| share.position == 0),
            error,
            booking.first.of_share(share)
        ])?;
    }
    Ok(())
}

pub fn insert_verdict(db: &Connection, key: Key, verdict: &Verdict) -> rusqlite::Result<()> {
    let Verdict { run, last_attempt, answer, served_model, usage, cost, share_size } = verdict;
    let (Ok(text) | Err(text)) = answer;
    db.prepare_cached("INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
        key.0,
        run,
        last_attempt,
        answer.is_ok(),
        text,
        served_model,
        usage.input(),
        usage.cache_read,
        usage.output,
        cost.picodollars(),
        share_size
    ])?;
    Ok(())
}
