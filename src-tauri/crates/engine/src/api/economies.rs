//! "Make it cheaper": a test of one node on a sample, in which each economy that suits it is tried.

use std::collections::HashMap;
use std::sync::Arc;

use rowmill_table::{RowId, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::job::Prepared;
use super::{Engine, Job};
use crate::ai::{Candidate, EconomyOffer, EconomyTrial, Estimate};
use crate::background::blocking;
use crate::run::{Control, Course, Focus, Frozen, Mode, Progress, RunReport};
use crate::workflow::NodeId;
use crate::{Error, Result};

/// A classifier has to learn from the sample, where a pack only has to be compared.
const ROWS_WITH_A_CASCADE: usize = 200;
const ROWS_WITHOUT: usize = 60;
const ROWS_PER_CALL: usize = 20;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EconomyRequest {
    pub node: NodeId,
    /// Also tried as a cascade's cheap stage.
    pub cheaper_model: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EconomyQuote {
    pub sample_rows: usize,
    pub table_rows: usize,
    /// Whether a cascade suits the node, and the table is large enough for one.
    pub has_cascade: bool,
    /// With whatever earlier nodes need for the sample.
    pub estimate: Estimate,
}

/// A trial that was cut short has the offers that it got to.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Economies {
    pub offers: Vec<EconomyOffer>,
    pub report: RunReport,
}

struct Readied {
    prepared: Prepared,
    trial: Arc<EconomyTrial>,
    sample_rows: usize,
}

impl Engine {
    pub async fn quote_economies(&self, job: Job, request: EconomyRequest) -> Result<EconomyQuote> {
        let Readied { prepared, trial, sample_rows } = self.ready_trial(job, request).await?;
        let estimate = self.dry_run(prepared.course, prepared.checked, Control::default()).await?.total;
        Ok(EconomyQuote {
            sample_rows,
            table_rows: trial.table_rows,
            has_cascade: has_cascade(&trial.candidates),
            estimate,
        })
    }

    /// It counts as a test, and the node's own answers to the sample are reused by later runs.
    pub async fn try_economies(
        &self,
        job: Job,
        request: EconomyRequest,
        watch: impl FnMut(Progress),
    ) -> Result<Economies> {
        let (claim, workflow) = (self.session_of(&job).begin_run()?, job.workflow_id());
        let Readied { prepared, trial, .. } = self.ready_trial(job, request).await?;
        let report = self.launch(prepared, workflow, claim).await?.finish(watch).await?;
        let offers = std::mem::take(&mut *trial.offers.lock());
        Ok(Economies { offers, report })
    }

    async fn ready_trial(&self, job: Job, request: EconomyRequest) -> Result<Readied> {
        let (engine, session) = (self.clone(), self.session_of(&job));
        let prepared = self.prepare(job, session.clone()).await?;
        let (_, input) = self.show_input(&prepared, &request.node).await;
        blocking(move || {
            let Prepared { frozen, course, .. } = prepared;
            let EconomyRequest { node, cheaper_model } = &request;
            let check = |economy| {
                engine.check_frozen(&mut with_economy(&frozen, node, economy), &session.sources, &HashMap::new())
            };
            let mut checked = check(json!({}));
            checked.require_sound(Some(node))?;
            let own = Arc::get_mut(&mut checked).and_then(|checked| checked.nodes.get_mut(node));
            let own = own
                .filter(|own| own.run_on.is_some())
                .ok_or_else(|| Error::Refused(format!("{node} is not an AI node.")))?;

            let mut rows = input.as_ref().map(usable_rows).unwrap_or_default();
            let mut ways = vec![("batch", json!(true)), ("pack", json!(ROWS_PER_CALL))];
            if rows.len() >= 2 * ROWS_WITH_A_CASCADE {
                ways.extend(cheaper_model.iter().map(|id| ("cascade", json!({ "agreement": 0.95, "modelId": id }))));
                // Last, since it may have a model to download, and that may fail.
                ways.push(("cascade", json!({ "agreement": 0.95 })));
            }
            let mut candidates = Vec::new();
            for (setting, value) in ways {
                let variant = check(json!({ setting: value }));
                match variant.require_sound(Some(node)) {
                    Ok(()) => {
                        own.models.extend(variant.nodes[node].models.iter().skip(own.models.len()).cloned());
                        candidates.extend(variant.nodes[node].step.clone().map(|step| Candidate {
                            setting,
                            value,
                            step,
                        }));
                    }
                    // The user named this model, and is owed the reason.
                    Err(error) if value.get("modelId").is_some() => return Err(error),
                    Err(_) => {}
                }
            }
            if candidates.is_empty() {
                return Err(Error::Refused("No economy suits this node. They are for a provider's model that is called once per row, and the built-in one is free already.".to_owned()));
            } else if rows.is_empty() {
                return Err(Error::Refused("This node has no rows to try it on yet.".to_owned()));
            }

            let table_rows = rows.len();
            rows.truncate(if has_cascade(&candidates) { ROWS_WITH_A_CASCADE } else { ROWS_WITHOUT });
            let plain = own.step.clone().expect("a sound node has a step");
            let trial = Arc::new(EconomyTrial { plain, candidates, table_rows, offers: Default::default() });
            own.step = Some(trial.clone());
            let sample_rows = rows.len();
            let focus = Some(Focus { node: node.clone(), rows, fresh: false, pinned: false });
            let course = Course { mode: Mode::Test, focus, ..course };
            Ok(Readied { prepared: Prepared { frozen, checked, course }, trial, sample_rows })
        })
        .await
    }
}

fn has_cascade(candidates: &[Candidate]) -> bool {
    candidates.iter().any(|candidate| candidate.setting == "cascade")
}

/// Ids are hashes, so in their order the first rows are a random sample, which is the same each time.
fn usable_rows(input: &Table) -> Vec<RowId> {
    let usable = input.ids().iter().zip(input.statuses().iter()).filter(|(_, status)| status.is_usable());
    let mut ids = Vec::from_iter(usable.map(|(id, _)| *id));
    ids.sort_unstable_by_key(|id| id.0);
    ids
}

fn with_economy(frozen: &Frozen, node: &NodeId, economy: Value) -> Frozen {
    let mut frozen = frozen.clone();
    if let Some(node) = frozen.workflow.nodes.iter_mut().find(|other| other.id == *node) {
        node.config.insert("economy".to_owned(), economy);
    }
    frozen
}
