//! Drafting categories for a node from a sample of its rows.

use std::collections::HashSet;

use rowmill_llm::Usd;
use rowmill_table::{RowId, Table};
use serde::Serialize;
use ts_rs::TS;

use super::job::Prepared;
use super::one_off::OneOff;
use super::{Engine, Job};
use crate::ai::{AiKind, unsure_rows};
use crate::nodes::suggest::{self, Category, Suggest};
use crate::run::Control;
use crate::workflow::{MAIN, Node, NodeId};
use crate::{Error, Result};

/// `examples` are quotations, each checked to be in the sample.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    pub categories: Vec<Category>,
    pub cost_usd: Option<Usd>,
}

impl Engine {
    /// Makes one call, which counts as a test, about a random sample of the node's input or of the rows
    /// that it was unsure of.
    pub async fn suggest_categories(&self, job: Job, node: &NodeId, from_unsure: bool) -> Result<Suggestion> {
        let (session, workflow) = (self.session_of(&job), job.workflow_id());
        let prepared = self.prepare(job, session).await?;
        let (shown, input) = self.show_input(&prepared, node).await;
        let Prepared { frozen, checked, course } = prepared;
        let original = frozen.workflow.nodes.iter().find(|other| other.id == *node && other.kind == "ai.classify");
        let original = original.ok_or_else(|| Error::Refused(format!("{node} is not a Classify node.")))?;

        let among = from_unsure.then(|| {
            shown
                .table(node, MAIN)
                .iter()
                .flat_map(|answered| unsure_rows(answered).map(|row| answered.ids()[row]).collect::<Vec<_>>())
                .collect()
        });
        let sample = input
            .map(|input| sample_of(&checked.labels.hidden_in(&input), among.as_ref()))
            .filter(|sample| !sample.is_empty());
        let sample = sample.ok_or_else(|| {
            Error::Refused(format!(
                "{node} has no {}rows to take a sample of.",
                if from_unsure { "unsure " } else { "" }
            ))
        })?;

        let config = suggest::config_for(&original.config, from_unsure);
        let asker = Node::bare(&format!("{node}_suggestions"), Suggest::ABOUT.kind, config);
        let (field, control) = (suggest::FIELD, Control::default());
        let question = OneOff { asker, input: sample, field, frozen: &frozen, course, workflow, control };
        let (answer, report) = self.ask_once(question).await?;
        let categories = answer.and_then(|json| serde_json::from_str(&json).map_err(|error| error.to_string()));
        Ok(Suggestion {
            categories: categories.map_err(|reason| Error::Failed(format!("No categories came back. {reason}")))?,
            cost_usd: report.cost_usd,
        })
    }
}

/// Ids are hashes, so the lowest make a random sample that is the same each time, and is paid for once.
fn sample_of(table: &Table, among: Option<&HashSet<RowId>>) -> Table {
    let is_eligible =
        |&row: &usize| table.statuses()[row].is_ok() && among.is_none_or(|ids| ids.contains(&table.ids()[row]));
    let mut rows: Vec<usize> = (0..table.len()).filter(is_eligible).collect();
    rows.sort_unstable_by_key(|&row| table.ids()[row].0);
    table.pick(rows.into_iter().take(suggest::SAMPLE_ROWS))
}
