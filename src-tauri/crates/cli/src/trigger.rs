//! `rowmill trigger`.

use clap::Subcommand;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rowmill_engine::{Engine, Link, Result, TriggerStatus, TriggerTerms, WorkflowId};
use serde_json::json;

use crate::arguments::Budget;
use crate::print;

#[derive(Subcommand)]
pub enum Action {
    /// List the workflows that have a trigger, and say which are on
    List,
    /// Let a workflow of the library start itself, as it stands now. Do this again to have it take on later edits
    On {
        name: String,
        /// The most that each run may spend [default: as last time, or else the cap in the settings]
        #[arg(long, value_name = "USD|none")]
        budget: Option<Budget>,
        /// The port for a webhook [default: as last time, or else a free one]
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
        port: Option<u16>,
        /// Drop the posts, files and events that it accepted and has not run
        #[arg(long)]
        discard: bool,
    },
    /// Keep a workflow from starting itself. A run that is under way goes on
    Off { name: String },
    /// Give a webhook a new token, and print it. The old one stops working
    Token { name: String },
    /// Say which workflows start which
    Map,
}

pub async fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<()> {
    let now = Timestamp::now();
    match action.unwrap_or(Action::List) {
        Action::List if json => print::json(&engine.triggers(now)?),
        Action::List => list(engine, &engine.triggers(now)?)?,
        Action::On { name, budget, port, discard } => {
            let id = engine.saved(&name)?;
            let usual = engine.trigger(id, now)?.map_or(engine.settings()?.cap_usd, |status| status.cap_usd);
            let terms = TriggerTerms { cap_usd: budget.map_or(usual, |Budget(cap)| cap), port, discard };
            let token = engine.switch_on(id, terms, now).await?;
            confirm(engine, id, token, json)?;
        }
        Action::Off { name } => {
            let id = engine.saved(&name)?;
            engine.switch_off(id)?;
            confirm(engine, id, None, json)?;
        }
        Action::Token { name } => {
            let id = engine.saved(&name)?;
            confirm(engine, id, Some(engine.replace_token(id)?), json)?;
        }
        Action::Map if json => print::json(&engine.map(now)?),
        Action::Map => {
            let map = engine.map(now)?;
            let name = |id| {
                map.workflows.iter().find(|workflow| workflow.id == id).map(|it| it.name.clone()).unwrap_or_default()
            };
            let row = |Link { from, node, branch, event, to }: &Link| {
                let how = json!(event).as_str().unwrap_or("call").to_owned();
                [name(*from), node.clone(), branch.clone().unwrap_or_default(), how, name(*to)]
            };
            print::aligned(["WORKFLOW", "NODE", "BRANCH", "BY", "STARTS"], map.links.iter().map(row));
        }
    }
    Ok(())
}

fn cap(status: &TriggerStatus) -> String {
    status.cap_usd.map_or("none".to_owned(), |cap| cap.to_string())
}

fn next(status: &TriggerStatus) -> Option<String> {
    status.next_at.map(|time| time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string())
}

fn list(engine: &Engine, triggers: &[TriggerStatus]) -> Result<()> {
    let row = |status: &TriggerStatus| {
        let state = if status.is_on { "on" } else { "off" }.to_owned();
        let next = next(status).or(status.address.clone()).unwrap_or_default();
        [status.name.clone(), state, status.when.clone(), cap(status), status.queued.to_string(), next]
    };
    print::aligned(["WORKFLOW", "STATE", "STARTS", "CAP", "QUEUED", "AT"], triggers.iter().map(row));
    for TriggerStatus { name, trouble, is_behind, .. } in triggers {
        trouble.iter().for_each(|trouble| print::message(format!("{name}: {trouble}")));
        if *is_behind {
            print::message(format!(
                "{name}: It runs as it was switched on. To take on the edits since, switch it on again."
            ));
        }
    }
    remind(engine, triggers.iter().any(|status| status.is_on))
}

/// Only the token goes to standard output, for a script to keep.
fn confirm(engine: &Engine, id: WorkflowId, token: Option<String>, json: bool) -> Result<()> {
    let status = engine.trigger(id, Timestamp::now())?;
    match &status {
        Some(status) if status.is_on => {
            print::message(format!(
                "\"{}\" is on, and starts {}. Cap on each run: {}.",
                status.name,
                status.when,
                cap(status)
            ));
            next(status).iter().for_each(|next| print::message(format!("Next: {next}")));
            status.address.iter().for_each(|address| print::message(format!("POST JSON to {address}")));
        }
        _ => print::message("It is off."),
    }
    if json {
        print::json(&json!({ "trigger": status, "token": token }));
    } else if let Some(token) = token {
        print::message("Send this token as Authorization: Bearer TOKEN. It cannot be shown again.");
        print::line(token);
    }
    remind(engine, status.is_some_and(|status| status.is_on))
}

fn remind(engine: &Engine, is_any_on: bool) -> Result<()> {
    if is_any_on && !engine.has_scheduler()? {
        print::message("Triggers fire only while the app or rowmill serve is running, and neither is.");
    }
    Ok(())
}
