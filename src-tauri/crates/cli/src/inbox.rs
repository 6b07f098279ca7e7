//! `inbox`: approving rows and answering questions, and then going on with their run.

use std::ops::RangeInclusive;

use clap::{Args, Subcommand};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{AskView, Decision, Engine, Error, InboxEntry, RequestId, RequestKind, Result};
use serde_json::json;

use crate::{Exit, print, run};

#[derive(Subcommand)]
pub enum Action {
    /// Show a request's rows or questions
    Show {
        request: RequestId,
        /// The number of the first row to show
        #[arg(long, default_value_t = 1)]
        from: u32,
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
    /// Approve rows. Once every row is decided, the run goes on
    Approve(Rows),
    /// Reject rows. Once every row is decided, the run goes on
    Reject(Rows),
    /// Take back the decisions on rows that have not gone on yet
    Undo {
        request: RequestId,
        #[arg(required = true, value_parser = span)]
        rows: Vec<RangeInclusive<u32>>,
    },
    /// Change a cell of a row before deciding it
    Edit {
        request: RequestId,
        row: u32,
        column: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Answer an agent's question, and go on with its run
    Answer {
        request: RequestId,
        row: u32,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Go on with the rows that are decided, and leave the rest for later
    Continue { request: RequestId },
    /// Stop the request's run. Resuming it brings the request back
    Stop { request: RequestId },
}

#[derive(Args)]
pub struct Rows {
    request: RequestId,
    /// Row numbers, or ranges such as 3-10
    #[arg(required_unless_present = "rest", conflicts_with = "rest", value_parser = span)]
    rows: Vec<RangeInclusive<u32>>,
    /// Every row that is not decided yet
    #[arg(long)]
    rest: bool,
}

fn span(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let span = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    span.filter(|span| !span.is_empty()).ok_or("give a row's number, or a range such as 3-10")
}

pub async fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<Exit> {
    let now = Timestamp::now();
    let Some(action) = action else { return list(engine, json) };
    let entry = engine.inbox_entry(action.request())?;
    let decide = |rows: Option<Vec<_>>, decision| {
        let numbers = rows.map(|spans| numbers(spans, &entry)).transpose()?;
        engine.decide(entry.id, numbers, decision, now)?;
        Ok::<_, Error>(decision.is_some() && engine.next_open(entry.id, 0)?.is_none())
    };
    let goes_on = match action {
        Action::Show { from, limit, .. } => return show(&entry, &engine.asks(entry.id, from, limit)?, json),
        Action::Stop { .. } => return run::withdraw(engine, entry.run, json).await,
        Action::Approve(Rows { rows, rest, .. }) => decide((!rest).then_some(rows), Some(Decision::Approved))?,
        Action::Reject(Rows { rows, rest, .. }) => decide((!rest).then_some(rows), Some(Decision::Rejected))?,
        Action::Undo { rows, .. } => decide(Some(rows), None)?,
        Action::Edit { row, column, text, .. } => {
            engine.edit_ask(entry.id, row, &column, &text, now).map(|()| false)?
        }
        Action::Answer { row, text, .. } => engine.answer_ask(entry.id, row, &text, now).map(|()| true)?,
        Action::Continue { .. } => true,
    };
    if goes_on {
        engine.release(entry.id, now)?;
        return run::go_on(engine, entry.run, json).await;
    }
    let entry = engine.inbox_entry(entry.id)?;
    if json {
        print::json(&entry);
    } else {
        print::line(standing(&entry));
    }
    if entry.approved + entry.rejected > 0 {
        print::message(format!("To go on with those that are decided: rowmill inbox continue {}", entry.id));
    }
    Ok(Exit::Done)
}

impl Action {
    fn request(&self) -> RequestId {
        use Action::*;
        let (Show { request, .. }
        | Approve(Rows { request, .. })
        | Reject(Rows { request, .. })
        | Undo { request, .. }
        | Edit { request, .. }
        | Answer { request, .. }
        | Continue { request }
        | Stop { request }) = self;
        *request
    }
}

fn numbers(spans: Vec<RangeInclusive<u32>>, entry: &InboxEntry) -> Result<Vec<u32>> {
    match spans.iter().find(|span| *span.end() as usize > entry.total) {
        Some(span) => Err(Error::Refused(format!("There is no row {} in request {}.", span.end(), entry.id))),
        None => Ok(spans.into_iter().flatten().collect()),
    }
}

fn local(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn standing(entry: &InboxEntry) -> String {
    let open = match entry.form.kind {
        RequestKind::Approval => format!("{} to review", counted(entry.open, "row")),
        RequestKind::Question => counted(entry.open, "question"),
    };
    let decided =
        [(entry.approved, "approved"), (entry.rejected, "rejected")].into_iter().filter(|(rows, _)| *rows > 0);
    decided.fold(open, |line, (rows, word)| format!("{line} · {} {word}", thousands(rows)))
}

fn list(engine: &Engine, json: bool) -> Result<Exit> {
    let entries = engine.inbox()?;
    let row = |entry: &InboxEntry| {
        let InboxEntry { id, run, name, form, deadline, .. } = entry;
        let deadline = deadline.map(local).unwrap_or_default();
        [id.to_string(), run.to_string(), name.clone(), form.title.clone(), standing(entry), deadline]
    };
    match entries[..] {
        _ if json => print::json(&entries),
        [] => print::line("Nothing is waiting for you."),
        _ => print::aligned(["REQUEST", "RUN", "WORKFLOW", "NODE", "WAITING", "TIMES OUT"], entries.iter().map(row)),
    }
    Ok(Exit::Done)
}

fn show(entry: &InboxEntry, asks: &[AskView], json: bool) -> Result<Exit> {
    if json {
        print::json(&json!({ "request": entry, "rows": asks }));
        return Ok(Exit::Done);
    }
    print::line(format!("{} · {}: {}", entry.name, entry.form.title, standing(entry)));
    if !entry.form.instructions.is_empty() {
        print::line(&entry.form.instructions);
    }
    // A cell's later lines are set in, so that none can pass for another row.
    let field = |name: &str, text: &str| print::line(format!("  {name}: {}", text.replace('\n', "\n      ")));
    for AskView { number, shown, edits, answer, decision, released } in asks {
        let word = match decision {
            None => "open",
            Some(Decision::Approved) => "approved",
            Some(Decision::Rejected) => "rejected",
            Some(Decision::Answered) => "answered",
            Some(Decision::TimedOut) => "timed out",
        };
        print::line(format!("\nRow {number} · {word}{}", if *released { " · gone on" } else { "" }));
        for (column, cell) in entry.form.columns.iter().zip(&shown.cells) {
            match edits.get(column) {
                Some(text) => field(&format!("{column} (edited)"), text),
                None => field(column, cell),
            }
        }
        let exchange = [("Question", &shown.question), ("Choices", &shown.choices.join(" · ")), ("Answer", answer)];
        exchange.iter().filter(|(_, text)| !text.is_empty()).for_each(|(name, text)| field(name, text));
    }
    if let Some(last) = asks.last().filter(|last| (last.number as usize) < entry.total) {
        print::message(format!("For more: rowmill inbox show {} --from {}", entry.id, last.number + 1));
    }
    Ok(Exit::Done)
}
