//! `compare`.

use std::num::NonZeroUsize;

use clap::Args;
use rowmill_engine::table::counted;
use rowmill_engine::{
    CompareRequest, Comparison, Engine, Error, Problem, Result, RunReport, RunStatus, Score, VariantResult,
};
use serde_json::json;

use crate::arguments::WorkflowArguments;
use crate::{Exit, print, run};

#[derive(Args)]
pub struct CompareArguments {
    #[command(flatten)]
    workflow: WorkflowArguments,
    /// The AI node to compare, where the workflow has several
    node: Option<String>,
    /// Also try the node with this model, as provider/model. May be given again
    #[arg(long, value_name = "MODEL")]
    model: Vec<String>,
    /// The column that holds the right answers
    #[arg(long, value_name = "COLUMN")]
    labels: Option<String>,
    /// The part of the answer to compare [default: the first]
    #[arg(long)]
    field: Option<String>,
    /// How many rows to draw at random [default: 50]
    #[arg(long, value_name = "N|all", value_parser = rows)]
    rows: Option<usize>,
    /// Draw other rows
    #[arg(long)]
    seed: Option<u32>,
    /// Exit with 1 if the accuracy is lower: the node's own, or with --model that of any of those
    #[arg(long, value_name = "0..1", value_parser = share)]
    min_score: Option<f64>,
    /// Spend nothing: show what is known already, and the price of the rest
    #[arg(long, conflicts_with = "min_score")]
    quote: bool,
}

fn rows(text: &str) -> Result<usize, &'static str> {
    let count = text.parse().map(NonZeroUsize::get).map_err(|_| "expected all, or a number of rows");
    if text == "all" { Ok(usize::MAX) } else { count }
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a share from 0 to 1, such as 0.9")
}

pub async fn compare(engine: &Engine, arguments: CompareArguments, json: bool) -> Result<Exit> {
    let CompareArguments { workflow, node, model: models, labels, field, rows, seed, min_score, quote } = arguments;
    let (job, added) = (workflow.into_job(engine)?, models.len());
    let (node, own_rows) = (node.as_deref().map(Into::into), !job.inputs.is_empty());
    let request = CompareRequest { node, models, rows, seed, label_column: labels, field: field.clone(), own_rows };
    let mut bench = engine.bench(job, request).await?;
    let mut comparison = bench.results().await?;
    let asked_about = if added == 0 { 0..1 } else { comparison.variants.len() - added..comparison.variants.len() };
    require_sound(&comparison, &comparison.variants[asked_about.clone()], field)?;
    if min_score.is_some() && !comparison.can_be_scored {
        return Err(Error::Refused("No row has a label to score against. Name their column with --labels.".to_owned()));
    }

    print::message(format!("Quote: {}", run::describe(&comparison.quote)));
    let mut report = None;
    if !quote {
        report = Some(run::watch(bench.start().await?).await?);
        comparison = bench.results().await?;
    }
    let (status, message, exit) = outcome(report.as_ref(), &comparison.variants[asked_about], min_score);
    if json {
        let (run, calls) = (report.as_ref().map(|report| report.run), report.as_ref().map_or(0, |it| it.calls));
        let cost = report.as_ref().map_or(json!(0), |report| json!(report.cost_usd));
        let mut all = json!({ "status": status, "message": message, "run": run, "calls": calls, "costUsd": cost });
        all.as_object_mut().into_iter().zip(json!(comparison).as_object()).for_each(|(all, it)| all.extend(it.clone()));
        print::json(&all);
    } else {
        show(&comparison);
    }
    report
        .iter()
        .for_each(|it| print::message(format!("{} · {}", counted(it.calls, "call"), print::cost(it.cost_usd))));
    message.into_iter().for_each(print::message);
    if matches!(exit, Exit::Paused) {
        print::message("To go on, compare again. The answers so far will be reused.");
    }
    Ok(exit)
}

/// A variant that was not asked about may name a model that only its author has, and is passed over.
fn require_sound(comparison: &Comparison, asked_about: &[VariantResult], field: Option<String>) -> Result<()> {
    let of_node = |message: String| Problem { node: Some(comparison.node.clone()), setting: None, message };
    let unknown = field.filter(|field| *field != comparison.field);
    let unknown = unknown.map(|field| format!("Its answers have no {field}, only {}.", comparison.fields.join(", ")));
    let own = asked_about.iter().flat_map(|variant| &variant.problems);
    let own = own.map(|problem| Problem { node: Some(comparison.node.clone()), ..problem.clone() });
    let problems: Vec<_> = own.chain(comparison.problems.iter().cloned().chain(unknown).map(of_node)).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
}

/// A score from only some of the rows never passes.
fn outcome(
    report: Option<&RunReport>,
    asked_about: &[VariantResult],
    min_score: Option<f64>,
) -> (serde_json::Value, Option<String>, Exit) {
    let Some(report) = report else { return (json!("quoted"), None, Exit::Done) };
    if !matches!(report.status, RunStatus::Done | RunStatus::Incomplete) {
        return (json!(report.status), report.message.clone(), report.status.into());
    }
    let Some(least) = min_score else { return (json!(report.status), None, report.status.into()) };
    for VariantResult { name, score, not_run, not_judged, .. } in asked_about {
        match score.as_ref().filter(|_| not_run + not_judged == 0) {
            None => {
                return (
                    json!("incomplete"),
                    Some(format!("{name} could not be scored on every row.")),
                    Exit::Incomplete,
                );
            }
            Some(Score { accuracy, .. }) if *accuracy < least => {
                let message = format!("{name} scores {}, which is below {}.", percent(*accuracy), percent(least));
                return (json!("belowScore"), Some(message), Exit::Failed);
            }
            Some(_) => {}
        }
    }
    (json!("done"), None, Exit::Done)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn accuracy(Score { right, of, accuracy, low, high, .. }: &Score) -> String {
    format!("{} ({} to {}), {right} of {of}", percent(*accuracy), percent(*low), percent(*high))
}

fn show(Comparison { node, field, variants, rows, among, shared, notes, .. }: &Comparison) {
    let or_dash = |text: Option<String>| text.unwrap_or("-".to_owned());
    print::line(format!("{field} of {node}, on {} of {}\n", rows.len(), counted(*among, "row")));
    let line = |it: &VariantResult| {
        [
            it.name.clone(),
            or_dash(it.model.clone()),
            or_dash(it.score.as_ref().map(accuracy)),
            or_dash(
                (it.not_run < rows.len())
                    .then(|| print::cost(it.per_thousand_usd) + if it.is_discounted { " with economy" } else { "" }),
            ),
            or_dash(it.median_ms.map(|ms| format!("{ms} ms"))),
            it.differs.to_string(),
            it.changed.to_string(),
            it.failed.to_string(),
            it.not_run.to_string(),
        ]
    };
    print::aligned(
        [
            "Variant",
            "Model",
            "Accuracy (95% interval)",
            "Per 1,000 rows",
            "A row",
            "Differ",
            "Changed",
            "Failed",
            "Not run",
        ],
        variants.iter().map(line),
    );
    let remarks = variants.iter().flat_map(|it| {
        let differences = it.against_current.iter().chain(&it.against_shared).map(|difference| &difference.words);
        differences
            .chain(it.problems.iter().map(|problem| &problem.message))
            .map(|words| format!("{}: {words}", it.name))
    });
    let shared = shared.iter().map(|it| format!("The shared score, on {}: {}", it.model, accuracy(&it.score)));
    let remarks: Vec<_> = shared.chain(remarks).chain(notes.iter().cloned()).collect();
    if !remarks.is_empty() {
        print::line(format!("\n{}", remarks.join("\n")));
    }
    for (name, score) in variants.iter().filter_map(|it| Some((&it.name, it.score.as_ref()?))) {
        let classes = score.classes.iter().map(|class| {
            let name = if class.name.is_empty() { "(none)" } else { &class.name };
            let [precision, recall] = [class.precision, class.recall].map(|share| or_dash(share.map(percent)));
            [name.to_owned(), class.labelled.to_string(), precision, recall]
        });
        if !score.classes.is_empty() {
            print::line("");
            print::aligned([name, "Labelled", "Precision", "Recall"], classes);
        }
    }
}
