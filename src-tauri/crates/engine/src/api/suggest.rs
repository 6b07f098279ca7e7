//! Drafting categories for a node from a sample of its rows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rowmill_llm::Usd;
use rowmill_table::{RowId, Table};
use serde::Serialize;
use ts_rs::TS;

use super::job::Prepared;
use super::session::Session;
use super::{Engine, Job};
use crate::ai::unsure_rows;
use crate::check::Restored;
use crate::kind::main_output;
use crate::nodes::suggest::{self, Category, Suggest};
use crate::run::{Course, Focus, Frozen, Mode};
use crate::workflow::{Edge, MAIN, Node, NodeId, Workflow};
use crate::{Error, Result, ai};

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

        let source = Node {
            id: "sample".into(),
            kind: "table.inline".to_owned(),
            config: Default::default(),
            ..original.clone()
        };
        let kind = <Suggest as ai::AiKind>::ABOUT.kind.to_owned();
        let asker = Node {
            id: format!("{node}_suggestions").as_str().into(),
            kind,
            config: suggest::config_for(&original.config, from_unsure),
            corrections: Vec::new(),
            ..original.clone()
        };
        let (id, edges) = (asker.id.clone(), vec![Edge { from: source.id.to_string(), to: asker.id.to_string() }]);
        let restored = HashMap::from([(
            source.id.clone(),
            Restored { outputs: main_output(sample), fingerprint: Default::default() },
        )]);
        let mut frozen = Frozen {
            workflow: Workflow { nodes: vec![source, asker], edges, ..frozen.workflow.clone() },
            run_on: None,
            ..frozen
        };
        let session = Arc::new(Session::default());
        let checked = self.check_frozen(&mut frozen, &session.sources, &restored);
        let course = Course {
            mode: Mode::Test,
            run_on: None,
            memo: None,
            focus: Some(Focus { node: id.clone(), rows: Vec::new(), fresh: false, pinned: false }),
            ..course
        };
        let report = self
            .launch(Prepared { frozen, checked, course }, workflow, session.begin_run()?)
            .await?
            .finish(drop)
            .await?;

        let table = session.board.table(&id, MAIN).filter(|table| table.counts().ok() == 1);
        let categories =
            table.and_then(|table| serde_json::from_str(table.field(id.as_str(), suggest::FIELD)?.cell(0).text()).ok());
        let reason = report.message.or_else(|| report.nodes.get(&id)?.notes.first().cloned()).unwrap_or_default();
        Ok(Suggestion {
            categories: categories.ok_or_else(|| Error::Failed(format!("No categories came back. {reason}")))?,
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
