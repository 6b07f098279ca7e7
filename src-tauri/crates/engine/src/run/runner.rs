//! Starts each node when its inputs are complete, and keeps what it gives.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{RowCounts, RowStatus, Table, counted};
use tokio::task::JoinSet;

use super::routing::route_failures;
use super::{Context, Ending, Halt, Mode, NodeRecord, Reach, Run, Sample};
use crate::background::blocking;

use crate::kind::ports::{CTX, ERROR, HELD, ONLY_ROW, is_hidden};
use crate::kind::{Given, Inputs, Outputs, Step, main_output};
use crate::workflow::{MAIN, NodeId, Source, Wire};

impl Run {
    /// Runs every node that can run. Independent branches run together.
    pub async fn execute(self: &Arc<Run>) {
        let mut waiting: Vec<_> = self.nodes.keys().filter_map(|id| Some((id, self.step_of(id)?))).collect();
        let mut finished = HashMap::<NodeId, Outputs>::new();
        let mut running = JoinSet::new();
        loop {
            waiting.retain(|(id, step)| {
                let inputs =
                    Inputs::gather(&self.checked.nodes[*id].wires, |wire| self.carried_by(wire, id, &finished));
                let Some(inputs) = inputs.filter(|_| !self.control.is_halted() && !self.is_too_early_for(id)) else {
                    return true;
                };
                running.spawn(run_node(Context { run: self.clone(), node: (*id).clone() }, Arc::clone(step), inputs));
                false
            });
            match running.join_next().await {
                None => break,
                Some(Ok(outputs)) => finished.extend(outputs),
                Some(Err(error)) => {
                    tracing::error!(panicked = error.is_panic(), "a node ended unexpectedly");
                    self.control
                        .halt(Halt::Failed("A node ended unexpectedly. This is a fault in Rowmill.".to_owned()));
                }
            }
        }
        self.sessions.close().await;
        // A row is finished only once it has been through every node.
        if self.id.is_some() && self.course.mode == Mode::Real && !self.ends_early() {
            let run = self.clone();
            if let Err(error) = blocking(move || run.remember_finished(&finished)).await {
                self.control.halt(error.into());
            }
        }
    }

    fn ends_early(&self) -> bool {
        self.nodes.len() < self.checked.nodes.len()
            || self.caller.as_ref().is_some_and(|caller| caller.cx.run.ends_early())
    }

    fn step_of(&self, id: &NodeId) -> Option<Arc<dyn Step>> {
        match self.caller.as_ref().and_then(|caller| caller.given.get(id)) {
            Some(outputs) => Some(Arc::new(Given(outputs.clone()))),
            None => self.checked.nodes[id].step.clone(),
        }
    }

    /// What `wire` brings to `target`, once that is there.
    fn carried_by(&self, wire: &Wire, target: &NodeId, finished: &HashMap<NodeId, Outputs>) -> Option<Table> {
        let Source { node, port } = &wire.from;
        if self.course.pinned_at() == Some(target) && wire.brings_rows() {
            let pinned = self.checked.nodes[target].pinned.as_ref().filter(|_| wire.port == MAIN);
            return pinned.or(self.checked.nodes[node].shapes.get(port)).cloned();
        }
        let table = finished.get(node)?.get(port)?;
        Some(self.sample_on(wire, target).map_or_else(|| table.clone(), |sample| sample.take_from(table)))
    }

    /// The sample, where it is all of the rows of `source` that go on.
    fn sample_from(&self, source: &NodeId) -> Option<&Sample> {
        self.course.sample.as_ref()?;
        let wires = self.checked.nodes.iter().flat_map(|(id, node)| node.wires.iter().map(move |wire| (wire, id)));
        wires.filter(|(wire, _)| wire.from.node == *source).find_map(|(wire, target)| self.sample_on(wire, target))
    }

    /// In a test of the whole workflow, a source's rows are cut down to the sample on their way to a
    /// result. A table that is only consulted stays whole, and a caller's rows have been cut already.
    fn sample_on(&self, wire: &Wire, target: &NodeId) -> Option<&Sample> {
        let source = &self.checked.nodes[&wire.from.node];
        let is_cut = |sample: &&Sample| {
            wire.port == MAIN
                && source.wires.iter().all(|wire| wire.port == CTX)
                && !source.is_restored
                && sample.reaches(target, &self.checked.graph)
        };
        self.course.sample.as_ref().filter(is_cut)
    }
}

/// Returns the node's outputs if it finished.
async fn run_node(cx: Context, step: Arc<dyn Step>, inputs: Inputs) -> Option<(NodeId, Outputs)> {
    cx.state().started = true;
    if let Some(node) = inputs.wanting_lookup() {
        cx.note(format!("No row was worked on, because the lookup table from {node} has no finished row."));
    }
    if cx.publishes() {
        let (own, inputs) = (cx.clone(), inputs.clone());
        blocking(move || own.publish_request(&inputs)).await.unwrap_or_else(|error| cx.halt(error.into()));
    }
    let outcome = outputs_of(step, &cx, inputs.held_to_lookups()).await;
    blocking(move || {
        let outputs = close(&cx, outcome);
        cx.state().ended = true;
        Some((cx.node, outputs?))
    })
    .await
}

/// Runs `step`, unless it is pure and an earlier pass has.
async fn outputs_of(step: Arc<dyn Step>, cx: &Context, inputs: Inputs) -> Result<Outputs, Halt> {
    if !step.is_pure() {
        return step.run(cx.clone(), inputs).await;
    }
    if let Some((outputs, notes)) = cx.kept::<(Outputs, Vec<String>)>().as_deref() {
        cx.state().record.notes.clone_from(notes);
        return Ok(outputs.clone());
    }
    let outputs = step.run(cx.clone(), inputs).await?;
    cx.keep(Arc::new((outputs.clone(), cx.state().record.notes.clone())));
    Ok(outputs)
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
    let mut unrouted = outputs.get(MAIN).cloned();
    if run.checked.nodes[node].whole_table {
        outputs.extend(unrouted.clone().map(|row| (ONLY_ROW.to_owned(), row)));
    }
    if ending == Ending::Finished && !is_restored && cx.is_wired(ERROR) {
        route_failures(&mut outputs, node);
    }
    let mut shown = outputs.clone();
    if let Some((sample, main)) = run.sample_from(node).zip(shown.get_mut(MAIN)) {
        *main = sample.take_from(main);
        unrouted = Some(main.clone());
    }
    if cx.is_on_show() {
        run.board.show(node, &shown, || run.id.is_none() && run.control.is_halted());
    }

    let record = complete_record(cx, ending, unrouted.as_ref(), &shown);
    if let Some(id) = run.id.filter(|_| run.course.focus.is_none() && !is_restored && cx.saves_its_tables()) {
        tracing::info!(run = %id, %node, ?ending, counts = ?record.counts, "a node ended");
        let (path, events) = (cx.path().as_str().into(), cx.closing_events(&record, &shown));
        if let Err(error) = run.library.store.save_node(id, &path, &record, &shown, &events, &run.saved_parts) {
            cx.halt(error.into());
            return None;
        }
    }
    // While a person has every row, there is nothing for later nodes to do, and no file worth writing.
    let has_nothing_yet = record.in_inbox > 0 && record.counts.ok() == 0;
    (ending == Ending::Finished && !has_nothing_yet).then_some(outputs)
}

/// `unrouted` is the main output before any failed row left by the error port.
fn complete_record(cx: &Context, ending: Ending, unrouted: Option<&Table>, outputs: &Outputs) -> NodeRecord {
    let checked = &cx.run.checked.nodes[&cx.node];
    // A test answers for the rows that it tried, whatever is known about the others.
    let tried = if cx.run.course.focus.is_some() && !checked.whole_table { cx.reach() } else { Reach::ALL };
    let statuses = || unrouted.into_iter().flat_map(|table| tried.statuses_in(table));
    let mut failures = statuses().filter_map(RowStatus::failure).filter(|failure| failure.node == cx.node.as_str());
    let failure_note = failures.next().map(|first| match failures.count() {
        0 => format!("1 row failed: {}", first.reason),
        others => format!("{} failed. The first: {}", counted(1 + others, "row"), first.reason),
    });

    let rows = || [MAIN, ERROR].into_iter().filter_map(|port| outputs.get(port));
    let has_final_inputs = cx.has_final_inputs();
    let state = &mut *cx.state();
    let (record, is_finished) = (&mut state.record, ending == Ending::Finished);
    record.ending = ending;
    record.fingerprint = checked.fingerprint;
    record.asks = checked.asks;
    let has_more_to_do = failure_note.is_some() || record.in_inbox > 0 || state.has_unfinished_inside;
    record.is_final = is_finished && has_final_inputs && !has_more_to_do;
    record.is_complete = is_finished && rows().all(Table::is_complete) && !state.has_incomplete_inside;
    record.counts = match cx.mode() {
        Mode::Test => RowCounts::of(statuses()),
        Mode::Preview | Mode::Real => RowCounts::of(rows().flat_map(Table::statuses)),
    };
    record.ports =
        outputs.iter().filter(|(port, _)| !is_hidden(port)).map(|(port, table)| (port.clone(), table.len())).collect();
    record.held_back = outputs.get(HELD).map_or(0, Table::len);
    let lack = outputs.get(MAIN).and_then(Table::incompleteness).map(|how| format!("Incomplete: {how}."));
    record.notes.extend(checked.notes.iter().cloned().chain(failure_note).chain(lack));
    record.clone()
}
