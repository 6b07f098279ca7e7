//! `rowmill assist`.

use std::path::PathBuf;

use clap::Args;
use rowmill_engine::table::counted;
use rowmill_engine::{
    Assignment, AssistRequest, Assistance, ChangeMark, Engine, Error, Job, Proposal, Result, Stretch, Target,
};

use crate::arguments::Budget;
use crate::{Exit, print, share};

#[derive(Args)]
pub struct AssistArguments {
    /// The job, or the change
    request: String,
    /// A workflow file, or the name of a workflow in the library. Without one, a new workflow is drafted
    #[arg(value_name = "FILE|NAME")]
    workflow: Option<String>,
    /// Let the model see the first five rows of each table that is read
    #[arg(long)]
    with_rows: bool,
    /// As provider/model [default: the default provider's]
    #[arg(long)]
    model: Option<String>,
    /// The most that it may cost [default: $1, or the cap in the settings if that is lower]
    #[arg(long, value_name = "USD|none")]
    budget: Option<Budget>,
    /// Change the file or the library's workflow, or add the new one to the library
    #[arg(long, conflicts_with = "output")]
    apply: bool,
    /// Write the changed workflow to this file, which must not exist
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// As for run
    #[arg(long)]
    trust: bool,
}

pub async fn assist(engine: &Engine, arguments: AssistArguments, json: bool) -> Result<Exit> {
    let AssistArguments { request, workflow, with_rows, model, budget, apply, output, trust } = arguments;
    if let Some(path) = output.as_ref().filter(|path| path.exists()) {
        return Err(Error::Refused(format!("{} exists. Choose another name, or use --apply.", path.display())));
    }
    let (target, cap) = (workflow.map(|name| engine.target(&name)).transpose()?, budget.map(|Budget(cap)| cap));
    if let Some(Target::Saved(id)) = target {
        share::require_allowed(engine, id, trust)?;
    }
    let on = match target.clone() {
        Some(target) => Assignment::Existing(Box::new(Job { cap, trust, ..Job::of(target) })),
        None => Assignment::New { folder: PathBuf::from("."), cap },
    };
    let request = AssistRequest { words: request, with_rows, model_id: model, ..AssistRequest::default() };
    let watch = |draft| print::message(if draft == 1 { "Drafting…" } else { "Mending the draft…" });
    let outcome = engine.assist(on.clone(), request, watch).await?;

    let changes = outcome.proposal.as_ref().filter(|proposal| proposal.changes_anything());
    if let Some(proposal) = changes.filter(|_| apply || output.is_some()) {
        engine.apply_draft(&on, proposal.draft.clone(), output.as_deref())?;
    }
    if json {
        print::json(&outcome);
    } else {
        show(&outcome);
    }
    let next = match changes {
        None => "",
        Some(_) if apply || output.is_some() => " It is applied.",
        Some(_) => " Nothing was changed. To take this proposal at no further cost, add --apply or --output.",
    };
    print::message(format!("{}, {}.{next}", counted(outcome.calls, "call"), print::cost(outcome.cost_usd)));
    Ok(if outcome.failure.is_some() { Exit::Failed } else { Exit::Done })
}

fn show(Assistance { reply, proposal, failure, faults, .. }: &Assistance) {
    if let Some(failure) = failure {
        print::message(failure);
        return faults.iter().for_each(print::message);
    }
    print::line(reply);
    let Some(Proposal { nodes, added_wires, removed_wires, reaches, left, .. }) = proposal else { return };
    print::line("");
    for node in nodes {
        let sign = match node.mark {
            ChangeMark::Added => '+',
            ChangeMark::Changed => '~',
            ChangeMark::Removed => '-',
        };
        print::line(format!("{sign} {} ({}): {}", node.id, node.kind, node.title));
        for setting in &node.settings {
            let text: String = setting.text.iter().map(marked).collect();
            print::line(format!("    {}: {}", setting.words, text.replace('\n', "\n      ")));
        }
        if !node.columns.is_empty() {
            print::line(format!("    New columns: {}", node.columns.join(", ")));
        }
    }
    for (sign, wires) in [('-', removed_wires), ('+', added_wires)] {
        wires.iter().for_each(|wire| print::line(format!("{sign} {} → {}", wire.from, wire.to)));
    }
    reaches.iter().for_each(|need| print::line(format!("It {need}.")));
    left.iter().for_each(|problem| print::line(format!("Left for you: {problem}")));
}

/// As `git diff --word-diff` writes it.
fn marked(stretch: &Stretch) -> String {
    match stretch {
        Stretch::Same(text) => text.clone(),
        Stretch::Removed(text) => format!("[-{text}-]"),
        Stretch::Added(text) => format!("{{+{text}+}}"),
    }
}
