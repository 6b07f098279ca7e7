//! The `rowmill` command. Progress and messages go to standard error, and results to standard output.

mod arguments;
mod assist;
mod budget;
mod compare;
mod function;
mod inbox;
mod knowledge;
mod mcp;
mod model;
mod print;
mod provider;
mod records;
mod run;
mod runs;
mod secret;
mod serve;
mod share;
mod template;
mod trace;
mod trigger;
mod undo;

use std::process::ExitCode;

use clap::Parser;
use rowmill_engine::{Engine, Error, Result, RunStatus};
use serde_json::json;

use crate::arguments::{Arguments, Command};

#[derive(Debug, Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Invalid = 2,
    Incomplete = 3,
    Paused = 4,
}

impl From<RunStatus> for Exit {
    fn from(status: RunStatus) -> Exit {
        match status {
            RunStatus::Done => Exit::Done,
            RunStatus::Failed => Exit::Failed,
            RunStatus::Incomplete => Exit::Incomplete,
            RunStatus::Running | RunStatus::Paused | RunStatus::Waiting | RunStatus::Stopped => Exit::Paused,
        }
    }
}

// One thread drives every call. The journal and the work on whole tables have threads of their own.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    rowmill_engine::document::serve_if_asked();
    let Arguments { command, json } = Arguments::parse();
    let is_run = matches!(command, Command::Run { .. } | Command::Resume { .. });
    let exit = execute(command, json).await.unwrap_or_else(|error| {
        print::message(&error);
        if json {
            let problems = if let Error::Invalid(problems) = &error { problems.as_slice() } else { &[] };
            let mut report = json!({ "status": "failed", "message": error.to_string(), "problems": problems });
            if let (true, Some(fields)) = (is_run, report.as_object_mut()) {
                let nothing = [
                    ("run", json!(null)),
                    ("calls", json!(0)),
                    ("reused", json!(0)),
                    ("costUsd", json!(0)),
                    ("nodes", json!({})),
                ];
                fields.extend(nothing.map(|(name, value)| (name.to_owned(), value)));
            }
            print::json(&report);
        }
        match error {
            Error::Invalid(_) | Error::Refused(_) => Exit::Invalid,
            Error::Failed(_) | Error::Library(_) => Exit::Failed,
        }
    });
    ExitCode::from(exit as u8)
}

async fn execute(command: Command, json: bool) -> Result<Exit> {
    match command {
        Command::Run { job, wait } => return run::run(&open()?, job, wait, json).await,
        Command::Resume { run, budget, resend, wait } => {
            return run::resume(&open()?, run, budget, resend, wait, json).await;
        }
        Command::Cancel { run } => run::cancel(&open()?, run, json).await?,
        Command::Inbox { action } => return inbox::manage(&open()?, action, json).await,
        Command::Compare(arguments) => return compare::compare(&open()?, arguments, json).await,
        Command::Assist(arguments) => return assist::assist(&open()?, arguments, json).await,
        Command::Check(job) => run::check(&open()?, job, json).await?,
        Command::Quote(job) => run::quote(&open()?, job, json).await?,
        Command::Import(arguments) => share::import(&open()?, arguments, json)?,
        Command::Export(arguments) => share::export(&open()?, arguments, json).await?,
        Command::Runs(arguments) => runs::show(&open()?, &arguments, json)?,
        Command::Undo { run, list: true } => undo::list(&open()?, run, json)?,
        Command::Undo { run, list: false } => return undo::undo(&open()?, run, json),
        Command::Records { action } => records::manage(&open()?, action, json)?,
        Command::Budget { cap, allowance } => budget::manage(&open()?, cap, allowance, json)?,
        Command::Provider { action } => provider::manage(&open()?, action, json).await?,
        Command::Secret { action } => secret::manage(&open()?, action, json).await?,
        Command::Mcp { action } => mcp::manage(&open()?, action, json).await?,
        Command::Function { action } => function::manage(&open()?, action, json)?,
        Command::Knowledge { action } => return knowledge::manage(&open()?, action, json).await,
        Command::Suggest { job, node, unsure } => model::suggest(&open()?, job, &node, unsure, json).await?,
        Command::Model { id, folder } => model::manage(&open()?, id.as_deref(), folder.as_deref(), json)?,
        Command::Template { id: None } => template::list(json),
        Command::Template { id: Some(id) } => template::add(&open()?, &id, json)?,
        Command::Trigger { action } => trigger::manage(&open()?, action, json).await?,
        Command::Serve => serve::serve(&open()?, json).await?,
        Command::Nodes { kind } => nodes(kind.as_deref(), json)?,
    }
    Ok(Exit::Done)
}

fn open() -> Result<Engine> {
    let engine = Engine::open(&Engine::default_home()?)?.with_desktop();
    if let Err(error) = rowmill_engine::log_to(engine.home()) {
        print::message(error);
    }
    Ok(engine)
}

fn nodes(wanted: Option<&str>, json: bool) -> Result<()> {
    let mut kinds = rowmill_engine::kinds();
    kinds.retain(|kind| wanted.is_none_or(|wanted| kind.about.kind == wanted));
    if kinds.is_empty() {
        return Err(Error::Refused("There is no such kind of node. rowmill nodes lists them all.".to_owned()));
    }
    if json {
        print::json(&kinds);
    } else {
        print::line(kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n").trim_end());
    }
    Ok(())
}
