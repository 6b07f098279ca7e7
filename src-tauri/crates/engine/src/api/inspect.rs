//! One row, in full: its cells, its prompt as sent, and each attempt.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::ZonedDateTime;

use rowmill_table::{RowId, Table};
use serde::Serialize;
use ts_rs::TS;

use super::{CellView, Engine, Job, TableRef};
use crate::ai::PromptView;
use crate::check::{Checked, Restored};
use crate::files::Sources;
use crate::journal::{AttemptView, Reader};
use crate::kind::{Inputs, Moment};
use crate::run::RunId;
use crate::store::WorkflowId;
use crate::workflow::{Graph, NodeId, Wire};
use crate::{Error, Result};

/// `prompt` is null where the node has none, or where `problem` says why it cannot be made.
#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct RowDetail {
    pub cells: Vec<CellView>,
    pub prompt: Option<PromptView>,
    pub problem: Option<String>,
    pub attempts: Vec<AttemptView>,
}

impl Engine {
    /// Row `index` of a table.
    pub fn inspect_row(&self, at: &TableRef, index: usize) -> Result<RowDetail> {
        let Some(table) = self.table(at)?.filter(|table| index < table.len()) else { return Ok(RowDetail::default()) };
        let id = table.ids()[index];
        let in_input = |input: &Table| input.ids().iter().position(|other| *other == id).unwrap_or(0);
        let detail = self.explain(at.workflow, at.run.map(|run| (run, id)), &at.node, in_input)?;
        Ok(RowDetail { cells: CellView::of_row(&table, index, usize::MAX), ..detail })
    }

    /// What the saved workflow would ask about row `index` of a node's input.
    pub fn inspect_prompt(&self, workflow: WorkflowId, node: &NodeId, index: usize) -> Result<RowDetail> {
        self.explain(Some(workflow), None, node, |_| index)
    }

    fn explain(
        &self,
        workflow: Option<WorkflowId>,
        past: Option<(RunId, RowId)>,
        node: &NodeId,
        row: impl Fn(&Table) -> usize,
    ) -> Result<RowDetail> {
        let run = past.map(|(run, _)| run);
        let (checked, now) = self.checked_at(workflow, run, node)?;
        let Some(asking) = checked.nodes.get(node).filter(|node| node.run_on.is_some()) else {
            return Ok(RowDetail::default());
        };
        let table_on = |Wire { from: source, .. }: &Wire| {
            self.table(&TableRef { workflow, node: source.node.clone(), port: source.port.clone(), run }).ok().flatten()
        };
        let step = asking.step.as_ref();
        let inputs = Inputs::gather(&asking.wires, table_on);
        let explanation = step.zip(inputs).and_then(|(step, inputs)| {
            step.explain(
                &inputs,
                &Moment { now: &now, variables: &checked.variables, store: self.store() },
                row(&inputs.main()),
            )
        });

        let mut detail = RowDetail::default();
        let mut key = None;
        match explanation {
            Some(Ok(explanation)) => (detail.prompt, key) = (Some(explanation.prompt), Some(explanation.key)),
            Some(Err(problem)) => detail.problem = Some(problem),
            None => {
                detail.problem = checked
                    .problems
                    .iter()
                    .find(|problem| problem.node.as_ref() == Some(node))
                    .map(|problem| problem.message.clone())
            }
        }
        let journal = Reader::open(self.store())?;
        let last = match past.map(|(run, row)| journal.last_attempt(run, node, row)).transpose()?.flatten() {
            Some(own) => Some(own),
            None => key.map(|key| journal.verdict(key)).transpose()?.flatten().and_then(|verdict| verdict.last_attempt),
        };
        detail.attempts = last.map(|last| journal.trace(last)).transpose()?.unwrap_or_default();
        Ok(detail)
    }

    /// The workflow as it stands, or as a past run had it, and the time that its prompts were made with.
    fn checked_at(
        &self,
        workflow: Option<WorkflowId>,
        run: Option<RunId>,
        node: &NodeId,
    ) -> Result<(Arc<Checked>, ZonedDateTime)> {
        let session = self.session(workflow);
        let Some(run) = run else {
            let workflow = workflow.ok_or_else(|| Error::Refused("Name a workflow or a run.".to_owned()))?;
            let checked =
                self.check_frozen(&mut self.freeze(&Job::of_saved(workflow))?, &session.sources, &HashMap::new());
            return Ok((checked, self.shown_time(workflow)?));
        };
        let mut frozen = self.store().frozen(run)?;
        let graph = Graph::new(&frozen.workflow, &mut Vec::new());
        let needed = graph.with_upstream(node);
        frozen.workflow.nodes.retain(|other| needed.contains(&other.id));
        let earlier = needed.iter().filter(|id| **id != node || graph.wires_into(node).is_empty());
        let restored = earlier
            .map(|id| {
                Ok((
                    (*id).clone(),
                    Restored {
                        outputs: session.saved_outputs(self.store(), run, id)?,
                        fingerprint: Default::default(),
                    },
                ))
            })
            .collect::<Result<_>>()?;
        let checked = self.check_frozen(&mut frozen, &Sources::default(), &restored);
        Ok((checked, self.store().run(run)?.local_start()))
    }
}
