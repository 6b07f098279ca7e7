//! `runs`: history and receipts.

use jiff::tz::TimeZone;
use rowmill_engine::table::{counted, thousands};
use rowmill_engine::{ClassAgreement, Engine, NodeReport, Result, RunReport, Usd};

use crate::arguments::RunsArguments;
use crate::print;

pub fn show(engine: &Engine, arguments: &RunsArguments, json: bool) -> Result<()> {
    if let Some((run, row)) = arguments.run.zip(arguments.steps) {
        return crate::trace::show(&engine.traces(run, row.map(|row| row.get() - 1))?, json);
    }
    match (arguments.run, arguments.spend) {
        (Some(run), _) if arguments.rows => print::table(&engine.receipt(run)?, json),
        (Some(run), _) if json => print::json(&engine.run_report(run)?),
        (Some(run), _) => describe(&engine.run_report(run)?).into_iter().for_each(print::line),
        (None, Some(days)) => print::table(&engine.spending_table(None, days)?, json),
        (None, None) if json => print::json(&engine.runs(None, arguments.limit)?),
        (None, None) => {
            let row = |report: RunReport| {
                let started =
                    report.started_at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string();
                let [calls, reused] = [report.calls, report.reused].map(thousands);
                [
                    report.run.to_string(),
                    started,
                    status(&report),
                    calls,
                    reused,
                    print::cost(report.cost_usd),
                    report.started_by.unwrap_or_else(|| "hand".to_owned()),
                    report.name,
                ]
            };
            let heading = ["RUN", "STARTED", "STATUS", "CALLS", "REUSED", "COST", "BY", "WORKFLOW"];
            print::aligned(heading, engine.runs(None, arguments.limit)?.into_iter().map(row));
        }
    }
    Ok(())
}

fn status(report: &RunReport) -> String {
    format!("{:?}", report.status).to_lowercase()
}

/// A line for each node and each of its notes, and then the total.
pub fn describe(report: &RunReport) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, node) in &report.nodes {
        lines.push(format!("{id}: {}", describe_node(node)));
        lines.extend(node.notes.iter().map(|note| format!("  {note}")));
        lines.extend(node.cascade.iter().flat_map(|cascade| &cascade.classes).map(describe_class));
    }
    lines.push(total(report));
    lines.extend(report.message.clone());
    lines
}

pub fn total(report: &RunReport) -> String {
    let mut total = format!(
        "{} {} {}: {} · {} reused · {} · {:.1} s",
        if report.test { "Test" } else { "Run" },
        report.run,
        status(report),
        counted(report.calls, "call"),
        thousands(report.reused),
        print::cost(report.cost_usd),
        report.elapsed_ms as f64 / 1000.0
    );
    if report.possibly_billed_usd > Usd::ZERO {
        total += &format!(" · up to {} more possibly billed", report.possibly_billed_usd);
    }
    if report.reserved_usd > Usd::ZERO {
        total += &format!(" · up to {} more for batches under way", report.reserved_usd);
    }
    total.extend(report.started_by.iter().map(|cause| format!(" · started by {cause}")));
    total
}

fn describe_class(
    ClassAgreement { name, cheap, strong, checked, agreed, agreement, is_weak }: &ClassAgreement,
) -> String {
    let [cheap, strong, checked, agreed] = [cheap, strong, checked, agreed].map(|rows| thousands(*rows));
    let agreement = agreement.map_or("none checked".to_owned(), |share| {
        format!("{agreed} of {checked} checked agreed · about {:.0}% agreement", (share * 100.0).floor())
    });
    format!(
        "    {name}: {cheap} cheap · {strong} strong · {agreement}{}",
        if *is_weak { ", below the target" } else { "" }
    )
}

fn describe_node(node: &NodeReport) -> String {
    let some = |count: usize, label: &str| (count > 0).then(|| format!("{} {label}", thousands(count)));
    let parts = [
        Some(counted(node.counts.rows, "row")),
        some(node.counts.failed, "failed"),
        some(node.counts.not_run, "not run"),
        some(node.held_back, "held back"),
        some(node.reused, "reused"),
        (node.calls > 0).then(|| format!("{} · {}", counted(node.calls, "call"), print::cost(node.last_run_cost_usd))),
    ];
    let branches = node
        .ports
        .iter()
        .filter(|(port, _)| *port != "main")
        .map(|(port, rows)| format!("{port}: {}", thousands(*rows)));
    parts.into_iter().flatten().chain(branches).collect::<Vec<_>>().join(" · ")
}
