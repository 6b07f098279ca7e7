//! `run`, `resume`, `check` and `quote`.

use indicatif::{ProgressBar, ProgressStyle};
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{Engine, Estimate, Progress, Result, RunHandle, RunId, RunStatus};
use serde_json::json;

use crate::arguments::{Budget, JobArguments};
use crate::{Exit, print, runs};

pub async fn run(engine: &Engine, arguments: JobArguments, json: bool) -> Result<Exit> {
    follow(engine.start(arguments.into_job(engine)?).await?, json).await
}

pub async fn resume(engine: &Engine, run: RunId, budget: Option<Budget>, resend: bool, json: bool) -> Result<Exit> {
    if resend {
        engine.allow_resend(run)?;
    }
    follow(engine.resume(run, budget.map(|Budget(cap)| cap)).await?, json).await
}

async fn follow(run: RunHandle, json: bool) -> Result<Exit> {
    let style =
        ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {msg}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let (stop, unsaved_result) = (run.stopper(), run.unsaved_result());
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            stop();
            print::message("Stopping once the calls in flight have finished. Press Ctrl+C again to drop them.");
        }
    });
    let report = run.finish(|progress| show(&bar, &progress)).await?;
    bar.finish_and_clear();

    runs::describe(&report).into_iter().for_each(print::message);
    if matches!(report.status, RunStatus::Paused | RunStatus::Stopped) && !report.test {
        print::message(format!("To go on: rowmill resume {}", report.run));
    }
    match unsaved_result() {
        _ if json => print::json(&report),

        Some(table) => print::table(&table, false),
        None => {}
    }
    Ok(report.status.into())
}

fn show(bar: &ProgressBar, progress: &Progress) {
    let Some((id, node)) = progress.nodes.iter().find(|(_, node)| !node.finished && node.total > 0) else { return };
    let failed = (node.failed > 0).then(|| format!("{} failed", thousands(node.failed)));
    let left = node.seconds_left.map(|seconds| format!("{seconds:.0} s left"));
    let (prefix, unit) = if node.downloading {
        ("Fetching the built-in model (MB)".to_owned(), 1_000_000)
    } else {
        (node.stage.map_or(id.to_string(), |stage| format!("{id} ({stage})")), 1)
    };
    bar.set_prefix(prefix);
    bar.set_length(node.total as u64 / unit);
    bar.set_position(node.done as u64 / unit);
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

fn describe(estimate: &Estimate) -> String {
    let range = match [estimate.low_usd, estimate.high_usd].map(print::cost) {
        [low, high] if low == high => low,
        [low, high] => format!("{low} to {high}"),
    };
    format!("{} · {} reused · {range}", counted(estimate.calls, "call"), thousands(estimate.reused))
}
