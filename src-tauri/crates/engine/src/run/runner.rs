//! Starts each node when its inputs are complete, and keeps what it gives.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{RowCounts, RowStatus, Table, counted};
use tokio::task::JoinSet;

use super::rows::route_failures;
use super::{Context, Ending, Halt, Mode, NodeRecord, Reach, Run};
use crate::background::blocking;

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

/// Routes, shows and saves what a node gave, which after a halt is the rows that it got to.
fn close(cx: &Context, outcome: Result<Outputs, Halt>) -> Option<Outputs> {
    let Context { run, node } = cx;
    let is_restored = run.checked.nodes[node].is_restored;
    let (mut outputs, ending) = match outcome {
        Ok(outputs) => (outputs, Ending::Finished),
        Err(halt) => {
            let ending = if matches!(halt, Halt::Failed(_)) { Ending::Failed } else { Ending::Halted };
            cx.halt(halt);
            let results = cx.state().work.as_ref().map(|work| work.results.clone());
            (results.map(|results| main_output(results.table().without_pending())).unwrap_or_default(), ending)
        }
    };
    let unrouted = outputs.clone();
    if ending == Ending::Finished && !is_restored && run.checked.graph.is_wired(node, ERROR) {
        route_failures(&mut outputs, node);
    }
    run.board.show(node, &outputs, || run.id.is_none() && run.control.is_halted());

    let record = complete_record(cx, ending, &unrouted, &outputs);
    if let Some(id) = run.id.filter(|_| run.course.mode == Mode::Real && !is_restored) {
        tracing::info!(run = %id, %node, ?ending, counts = ?record.counts, "a node ended");
        if let Err(error) = run.library.store.save_node(id, node, &record, &outputs) {
            cx.halt(error.into());
            return None;
        }
    }
    (ending == Ending::Finished).then_some(outputs)
}

/// `unrouted` is `outputs` before any failed row left by the error port.
fn complete_record(cx: &Context, ending: Ending, unrouted: &Outputs, outputs: &Outputs) -> NodeRecord {
    let checked = &cx.run.checked.nodes[&cx.node];
    // A test answers for the rows that it tried, whatever is known about the others.
    let tried = if cx.run.course.focus.is_some() && !checked.whole_table { cx.reach() } else { Reach::ALL };
    let statuses = || unrouted.values().flat_map(|table| tried.statuses_in(table));
    let mut failures = statuses().filter_map(RowStatus::failure).filter(|failure| failure.node == cx.node.as_str());
    let failure_note = failures.next().map(|first| match failures.count() {
        0 => format!("1 row failed: {}", first.reason),
        others => format!("{} failed. The first: {}", counted(1 + others, "row"), first.reason),
    });

    let record = &mut cx.state().record;
    record.ending = ending;
    record.fingerprint = checked.fingerprint;
    record.asks = checked.run_on.is_some();
    record.is_final = ending == Ending::Finished && failure_note.is_none();
    record.is_complete = ending == Ending::Finished && outputs.values().all(Table::is_complete);
    record.counts = match cx.mode() {
        Mode::Test => RowCounts::of(statuses()),
        Mode::Preview | Mode::Real => RowCounts::of(outputs.values().flat_map(Table::statuses)),
    };
    record.ports = outputs.iter().map(|(port, table)| (port.clone(), table.len())).collect();
    let coverage_note =
        outputs.get(MAIN).and_then(Table::coverage).map(|part| format!("Incomplete: made from {part}."));
    record.notes.extend(checked.notes.iter().cloned().chain(failure_note).chain(coverage_note));
    record.clone()
}
