//! `rowmill undo`, and lists of changes to records.

use jiff::tz::TimeZone;
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{Engine, RecordChange, Result, RunId};

use crate::{Exit, print};

pub fn list(engine: &Engine, run: RunId, json: bool) -> Result<()> {
    let found = engine.run_changes(run)?;
    if json {
        print::json(&found)
    } else {
        print_changes(&found.changes)
    }
    if found.changes.len() < found.total {
        print::message(format!("These are {} of {}.", found.changes.len(), counted(found.total, "change")));
    }
    Ok(())
}

pub fn undo(engine: &Engine, run: RunId, json: bool) -> Result<Exit> {
    let outcome = engine.undo_run(run)?;
    print::message(match (outcome.undone, outcome.left) {
        (0, 0) => format!("Run {run} has no change to records to undo."),
        (undone, 0) => format!("Undid {}.", counted(undone, "change")),
        (undone, left) => {
            format!(
                "Undid {}, and left {} where the record was edited since.",
                counted(undone, "change"),
                thousands(left)
            )
        }
    });
    if json {
        print::json(&outcome);
    } else if outcome.left > 0 {
        print_changes(&outcome.conflicts);
    }
    Ok(if outcome.left > 0 { Exit::Incomplete } else { Exit::Done })
}

pub fn print_changes(changes: &[RecordChange]) {
    let line = |change: &RecordChange| {
        [
            change.at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string(),
            change.run.map_or_else(|| change.actor.clone(), |run| format!("{}, run {run}", change.actor)),
            change.table.clone(),
            change.key.clone(),
            format!("{}{}", change.description.replace('\n', " "), if change.undone { " (undone)" } else { "" }),
        ]
    };
    print::aligned(["WHEN", "WHO", "TABLE", "RECORD", "CHANGE"], changes.iter().map(line));
}
