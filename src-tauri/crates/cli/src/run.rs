//! `run`, `resume`, `cancel`, `check` and `quote`.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{Engine, Estimate, Progress, Result, RunHandle, RunId, RunReport, RunStatus};
use serde_json::json;

use crate::arguments::{Budget, JobArguments};
use crate::{Exit, print, runs};

const FIRST_LOOK: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(60);

pub async fn run(engine: &Engine, arguments: JobArguments, wait: bool, json: bool) -> Result<Exit> {
    follow(engine, engine.start(arguments.into_job(engine)?).await?, wait, json).await
}

pub async fn resume(
    engine: &Engine,
    run: RunId,
    budget: Option<Budget>,
    resend: bool,
    wait: bool,
    json: bool,
) -> Result<Exit> {
    if resend {
        engine.allow_resend(run)?;
    }
    follow(engine, engine.resume(run, budget.map(|Budget(cap)| cap)).await?, wait, json).await
}

pub async fn cancel(engine: &Engine, run: RunId, json: bool) -> Result<()> {
    let report = engine.cancel_batches(run).await?;
    report.message.iter().for_each(print::message);
    print::message(format!("To collect them: rowmill resume {run} --wait"));
    if json {
        print::json(&report);
    }
    Ok(())
}

pub async fn go_on(engine: &Engine, run: RunId, json: bool) -> Result<Exit> {
    if let Some(handle) = engine.go_on(run, Timestamp::now()).await? {
        return follow(engine, handle, false, json).await;
    }
    let report = engine.run_report(run)?;
    print::message(format!("Run {run} is going on in another program. To follow it: rowmill runs {run}"));
    if json {
        print::json(&report);
    }
    Ok(report.status.into())
}

pub async fn withdraw(engine: &Engine, run: RunId, json: bool) -> Result<Exit> {
    let report = engine.withdraw(run).await?;
    print::message(format!("Run {run} is out of the Inbox. To bring it back: rowmill resume {run}"));
    if json {
        print::json(&report);
    }
    Ok(Exit::Done)
}

async fn follow(engine: &Engine, mut run: RunHandle, wait: bool, json: bool) -> Result<Exit> {
    let (report, unsaved_result) = loop {
        let unsaved_result = run.unsaved_result();
        let report = watch(run).await?;
        runs::describe(&report).into_iter().for_each(print::message);
        if !(wait && report.status == RunStatus::Waiting) {
            break (report, unsaved_result());
        }
        drop(unsaved_result);
        tokio::select! {
            due = until_due(engine, report.run) => due?,
            _ = tokio::signal::ctrl_c() => break (report, None),
        }
        run = engine.pick_up(report.run, Timestamp::now()).await?;
    };
    match report.status {
        RunStatus::Paused | RunStatus::Stopped if !report.test => {
            print::message(format!("To go on: rowmill resume {}", report.run))
        }
        RunStatus::Waiting if report.in_inbox > 0 => print::message("To see what waits: rowmill inbox"),
        RunStatus::Waiting => {
            print::message(format!("To go on: rowmill resume {}, with --wait to stay until it is answered", report.run))
        }
        _ => {}
    }
    match unsaved_result {
        _ if json => print::json(&report),
        Some(table) if report.status != RunStatus::Waiting => print::table(&table, false),
        _ => {}
    }
    Ok(report.status.into())
}

/// Runs to the end, with a progress bar, and with Ctrl+C as Stop.
pub async fn watch(run: RunHandle) -> Result<RunReport> {
    let (bar, stop) = (progress_bar(), run.stopper());
    let listener = tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            stop();
            print::message("Stopping once the calls in flight have finished. Press Ctrl+C again to drop them.");
        }
    });
    let report = run.finish_in_public(|progress| show(&bar, &progress)).await;
    listener.abort();
    bar.finish_and_clear();
    report
}

async fn until_due(engine: &Engine, run: RunId) -> Result<()> {
    let mut pause = FIRST_LOOK;
    loop {
        tokio::time::sleep(pause).await;
        if engine.is_due(run, Timestamp::now()).await? {
            return Ok(());
        }
        pause = LONGEST_BETWEEN_LOOKS.min(pause * 2);
    }
}

pub fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {msg}");
    ProgressBar::no_length().with_style(style.expect("the template is valid"))
}

/// Without a name for the `work`, the count is of the built-in model's bytes.
pub fn show_count(bar: &ProgressBar, work: Option<String>, done: usize, total: usize) {
    let (prefix, unit) = work.map_or(("Fetching the built-in model (MB)".to_owned(), 1_000_000), |work| (work, 1));
    bar.set_prefix(prefix);
    bar.set_length(total as u64 / unit);
    bar.set_position(done as u64 / unit);
}

fn show(bar: &ProgressBar, progress: &Progress) {
    let Some((id, node)) = progress.nodes.iter().find(|(_, node)| !node.finished && node.total > 0) else { return };
    let failed = (node.failed > 0).then(|| format!("{} failed", thousands(node.failed)));
    let left = node.seconds_left.map(|seconds| format!("{seconds:.0} s left"));
    let work = (!node.downloading).then(|| node.stage.map_or(id.to_string(), |stage| format!("{id} ({stage})")));
    show_count(bar, work, node.done, node.total);
    bar.set_message(
        [Some(print::cost(progress.cost_usd)), failed, left].into_iter().flatten().collect::<Vec<_>>().join(" · "),
    );
}

pub async fn check(engine: &Engine, arguments: JobArguments, json: bool) -> Result<()> {
    engine.check(arguments.into_job(engine)?).await?;
    if json {
        print::json(&json!({ "status": "ok", "problems": [] }))
    } else {
        print::line("No problems found.")
    }
    Ok(())
}

pub async fn quote(engine: &Engine, arguments: JobArguments, json: bool) -> Result<()> {
    let quote = engine.quote(arguments.into_job(engine)?).await?;
    if json {
        print::json(&quote);
        return Ok(());
    }
    if quote.nodes.len() > 1 {
        quote.nodes.iter().for_each(|(id, estimate)| print::line(format!("{id}: {}", describe(estimate))));
    }
    print::line(describe(&quote.total));
    Ok(())
}

pub fn describe(estimate: &Estimate) -> String {
    let range = match [estimate.low_usd, estimate.high_usd].map(print::cost) {
        [low, high] if low == high => low,
        [low, high] => format!("{low} to {high}"),
    };
    let rows = if estimate.rows > estimate.calls {
        format!(" about {}", counted(estimate.rows, "row"))
    } else {
        String::new()
    };
    let batched = if estimate.batched > 0 { " · by batch, within 24 hours" } else { "" };
    format!("{}{rows} · {} reused · {range}{batched}", counted(estimate.calls, "call"), thousands(estimate.reused))
}
