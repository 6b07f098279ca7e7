//! Asking the assistant, and mending its drafts. Nothing here saves a workflow.

use std::path::PathBuf;

use jiff::ZonedDateTime;
use rowmill_llm::Usd;
use rowmill_table::{Table, thousands};
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::drafts::{Drafts, Weighed};
use super::one_off::OneOff;
use super::{Engine, Job};
use crate::ai::AiKind;
use crate::assistant::{Briefing, Consent, Draft, Drafting, EDITS, Edits, MESSAGE, Proposal, Turn, mending, merge};
use crate::background::blocking;
use crate::journal::Limits;
use crate::keys::{Place, Sieve};
use crate::run::{Control, Course, Mode, RunStatus};
use crate::store::WorkflowId;
use crate::workflow::{Node, Workflow};
use crate::{Error, Problem, Result};

/// The first draft, and two tries at mending it.
const MAX_DRAFTS: usize = 3;
const MAX_COST: Usd = Usd::dollars(1);
const MAX_OUTPUT_TOKENS: u32 = 8192;
const MAX_REQUEST_CHARS: usize = 8000;
const MAX_MESSAGE_BYTES: usize = 400_000;
/// Older ones are forgotten.
const MAX_TURNS: usize = 10;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AssistRequest {
    pub words: String,
    pub turns: Vec<Turn>,
    /// The one that is on show, which the request follows up.
    pub draft: Option<Draft>,
    /// Whether the model may see a few rows of each table that is read.
    pub with_rows: bool,
    /// Null for the default one.
    pub model_id: Option<String>,
}

/// What the assistant works on.
#[derive(Debug, Clone)]
pub enum Assignment {
    Existing(Box<Job>),
    /// A workflow that is yet to be made, with paths that start in `folder`. `cap` is as a job's.
    New {
        folder: PathBuf,
        cap: Option<Option<Usd>>,
    },
}

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Assistance {
    pub reply: String,
    /// Null where the assistant only had something to say, or failed.
    pub proposal: Option<Proposal>,
    pub failure: Option<String>,
    /// What was still wrong with the last draft, if that is why it failed.
    pub faults: Vec<Problem>,
    pub calls: usize,
    /// Null where the price is unknown.
    pub cost_usd: Option<Usd>,
    pub possibly_billed_usd: Usd,
}

impl Engine {
    /// The most that one request may cost. None only where the user has chosen to have no cap.
    pub fn assistant_cap(&self) -> Result<Option<Usd>> {
        Ok(self.settings()?.cap_usd.map(|cap| cap.min(MAX_COST)))
    }

    /// A model that fails gives an outcome too, since that may have cost money. `watch` is told the number of each
    /// draft as it is begun, from 1.
    pub async fn assist(&self, on: Assignment, request: AssistRequest, watch: impl Fn(usize)) -> Result<Assistance> {
        let (workflow, cap) = match &on {
            Assignment::Existing(job) => (job.workflow_id(), job.cap),
            Assignment::New { cap, .. } => (None, *cap),
        };
        let control = Control::default();
        workflow.into_iter().for_each(|id| *self.session(id).assisting.lock() = control.clone());
        let cap = cap.unwrap_or(self.assistant_cap()?);
        self.require_sendable(&request.words).await?;
        let (engine, earlier) = (self.clone(), request.draft.clone());
        let drafts = blocking(move || Drafts::on(engine, &on)).await?;
        let turns = &request.turns[request.turns.len().saturating_sub(MAX_TURNS)..];
        let requests: Vec<_> = request.turns.iter().map(|turn| &*turn.request).chain([&*request.words]).collect();
        let base = drafts.frozen.workflow.clone();
        let start = Draft {
            wanted: earlier.map_or(base.clone(), |earlier| merge(&earlier, &base).0),
            consent: Consent { words: requests.join("\n"), with_rows: request.with_rows },
            base,
        };
        let course = self.course(&drafts.frozen, cap, ZonedDateTime::now())?;
        let briefing = self.brief(&drafts, &start, turns, &request.words, &course).await?;

        let config = json!({
            "mode": "payload", "runOn": "all", "maxOutputTokens": MAX_OUTPUT_TOKENS, "modelId": request.model_id,
        });
        let asker = Node::bare("assistant", Drafting::ABOUT.kind, config.as_object().cloned().unwrap_or_default());
        let (mut outcome, mut message) =
            (Assistance { cost_usd: Some(Usd::ZERO), ..Default::default() }, briefing.clone());
        for number in 1..=MAX_DRAFTS {
            watch(number);
            let spent = outcome.cost_usd.unwrap_or_default() + outcome.possibly_billed_usd;
            let limits = Limits { cap: cap.map(|cap| cap - spent.min(cap)), ..course.limits };
            let (answer, report) = self
                .ask_once(OneOff {
                    asker: asker.clone(),
                    input: Table::of_texts(MESSAGE, [(MESSAGE, Some(&*message))]),
                    field: EDITS,
                    frozen: &drafts.frozen,
                    course: Course { limits, ..course.clone() },
                    workflow,
                    control: control.clone(),
                })
                .await?;
            outcome.calls += report.calls;
            outcome.cost_usd = outcome.cost_usd.zip(report.cost_usd).map(|(before, more)| before + more);
            outcome.possibly_billed_usd += report.possibly_billed_usd;
            let (edits, json) = match answer.and_then(|json| Ok((Edits::read(&json)?, json))) {
                _ if report.status == RunStatus::Stopped => return Ok(outcome.failed("It was stopped.")),
                Err(reason) => return Ok(outcome.failed(&reason)),
                Ok(read) => read,
            };
            let (reply, drafts, start) = (edits.reply.clone(), drafts.clone(), start.clone());
            match blocking(move || drafts.try_out(&edits, start)).await {
                Ok(proposal) => {
                    let proposal = Some(*proposal).filter(|it| it.changes_anything() || !it.left.is_empty());
                    return Ok(Assistance { reply, proposal, faults: Vec::new(), ..outcome });
                }
                Err((faults, told)) => (outcome.faults, message) = (faults, mending(&briefing, &json, &told)),
            }
        }
        let failure = format!("None of its {MAX_DRAFTS} drafts passed the check, so nothing is proposed.");
        Ok(Assistance { failure: Some(failure), ..outcome })
    }

    /// Asks for no further draft. The call in flight finishes, unless this is called again.
    pub fn stop_assistant(&self, id: WorkflowId) {
        self.session(id).assisting.lock().stop();
    }

    async fn require_sendable(&self, words: &str) -> Result<()> {
        self.sweep_keys().await?;
        let fault = if words.trim().is_empty() {
            "Say what the workflow should do.".to_owned()
        } else if words.chars().count() > MAX_REQUEST_CHARS {
            format!("A request can have at most {} characters.", thousands(MAX_REQUEST_CHARS))
        } else {
            return Sieve::certain(&self.store().known_keys()?).require_none(words, false).map_err(Error::Refused);
        };
        Err(Error::Refused(fault))
    }

    async fn brief(
        &self,
        drafts: &Drafts,
        start: &Draft,
        turns: &[Turn],
        request: &str,
        course: &Course,
    ) -> Result<String> {
        let (own, draft) = (drafts.clone(), start.clone());
        let (Weighed { workflow, checked, .. }, problems) = blocking(move || {
            let weighed = own.weigh(draft);
            let problems = own.retold(&weighed, &weighed.checked.problems);
            (weighed, problems)
        })
        .await;
        let tables = match start.consent.with_rows {
            true => Some(self.show(Course { mode: Mode::Preview, ..course.clone() }, &checked).await),
            false => None,
        };
        let (workflow, tables): (&Workflow, _) = (&workflow, tables.as_deref());
        let text = Briefing { workflow, checked: &checked, problems: &problems, tables, turns, request }.text();
        if text.len() > MAX_MESSAGE_BYTES {
            let limit = MAX_MESSAGE_BYTES / 1000;
            return Err(Error::Refused(format!(
                "The workflow is too large for the assistant, whose limit is {limit} kB."
            )));
        }
        Ok(Sieve::certain(&self.store().known_keys()?).cleaned(&text, &Place::default()).unwrap_or(text))
    }
}

impl Assistance {
    fn failed(self, reason: &str) -> Assistance {
        // A pause tells how to resume its run, which is no way on from here.
        let sentences = reason.split_inclusive(". ").filter(|sentence| !sentence.to_lowercase().contains("resume"));
        Assistance { failure: Some(sentences.collect::<String>().trim().to_owned()), faults: Vec::new(), ..self }
    }
}
