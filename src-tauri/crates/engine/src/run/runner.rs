//! Starts each node when its inputs are complete, and keeps what it gives.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{RowCounts, Table};
use tokio::task::JoinSet;

use super::rows::route_failures;
use super::{Context, Ending, Halt, Mode, Run};
use crate::background::blocking;
use crate::error::counted;
use crate::kind::{ERROR, Inputs, Outputs, Step, main_output};
use crate::workflow::{MAIN, NodeId};

impl Run {
    /// Runs every node that can run. Independent branches run together.
    pub async fn execute(self: &Arc<Run>) {
        let mut waiting: Vec<_> =
            self.nodes.keys().filter_map(|id| Some((id, self.checked.nodes[id].step.as_ref()?))).collect();
        let mut finished = HashMap::<NodeId, Outputs>::new();
        let mut running = JoinSet::new();
        loop {
            waiting.retain(|(id, step)| {
                let inputs = Inputs::gather(&self.checked.graph, id, |source| {
                    finished.get(&source.node)?.get(&source.port).cloned()
                });
                let Some(inputs) = inputs.filter(|_| !self.control.is_halted()) else { return true };
                running.spawn(run_node(Context { run: self.clone(), node: (*id).clone() }, Arc::clone(step), inputs));
                false
            });
            match running.join_next().await {
                None => return,
                Some(Ok(outputs)) => finished.extend(outputs),
                Some(Err(error)) => {
                    tracing::error!(panicked = error.is_panic(), "a node ended unexpectedly");
                    self.control
                        .halt(Halt::Failed("A node ended unexpectedly. This is a fault in Rowmill.".to_owned()));
                }
            }
        }
    }
}

/// Returns the node's outputs if it finished.
async fn run_node(cx: Context, step: Arc<dyn Step>, inputs: Inputs) -> Option<(NodeId, Outputs)> {
    cx.state().started = true;
    let outcome = step.run(cx.clone(), inputs).await;
    blocking(move || {
        let outputs = close(&cx, outcome);
        cx.state().ended = true;
        Some((cx.node, outputs?))
    })
    .await
}

fn close(cx: &Context, outcome: Result<Outputs, Halt>) -> Option<Outputs> {
    let Context { run, node } = cx;
    let checked = &run.checked.nodes[node];
    let (mut outputs, ending) = match outcome {
        Ok(outputs) => (outputs, Ending::Finished),
        Err(halt) => {
            let ending = if matches!(halt, Halt::Failed(_)) { Ending::Failed } else { Ending::Halted };
            cx.halt(halt);
            let results = cx.state().work.as_ref().map(|work| work.results.clone());
            (results.map(|results| main_output(results.table().without_pending())).unwrap_or_default(), ending)
        }
    };
    let failures = outputs.values().flat_map(Table::statuses).filter_map(|status| status.failure());
    let mut failures = failures.filter(|failure| failure.node == node.as_str());
    let first_failure = failures
        .next()
        .map(|first| format!("{} failed. The first: {}", counted(1 + failures.count(), "row"), first.reason));
    if ending == Ending::Finished && !checked.is_restored && run.checked.graph.is_wired(node, ERROR) {
        route_failures(&mut outputs, node);
    }
    run.board.show(node, &outputs, || run.id.is_none() && run.control.is_halted());

    let record = {
        let record = &mut cx.state().record;
        record.ending = ending;
        record.fingerprint = checked.fingerprint;
        record.asks = checked.run_on.is_some();
        record.is_final = ending == Ending::Finished && first_failure.is_none();
        record.is_complete = ending == Ending::Finished && outputs.values().all(Table::is_complete);
        record.counts = RowCounts::of(outputs.values().flat_map(Table::statuses));
        record.ports = outputs.iter().map(|(port, table)| (port.clone(), table.len())).collect();
        record.notes.extend(first_failure);
        record
            .notes
            .extend(outputs.get(MAIN).and_then(Table::coverage).map(|part| format!("Incomplete: made from {part}.")));
        record.clone()
    };
    if let Some(id) = run.id.filter(|_| run.course.mode == Mode::Real && !checked.is_restored) {
        tracing::info!(run = %id, %node, ?ending, counts = ?record.counts, "a node ended");
        if let Err(error) = run.library.store.save_node(id, node, &record, &outputs) {
            cx.halt(error.into());
            return None;
        }
    }
    (ending == Ending::Finished).then_some(outputs)
}
