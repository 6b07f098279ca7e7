//! Switching triggers on and off.
//!
//! Edits are saved as they are typed, and half a prompt must not run unattended. So a trigger runs the workflow as it was
//! switched on, until it is switched on again.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;

use jiff::Timestamp;
use rowmill_llm::Usd;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::job::Prepared;
use super::{Engine, Job};
use crate::background::blocking;
use crate::run::Frozen;
use crate::scheduler::{self, token};
use crate::share::Need;
use crate::store::{Trigger, WorkflowId};
use crate::trigger::Cue;
use crate::workflow::{Node, Workflow, is_file};
use crate::{Error, Problem, Result, nodes};

/// Beneath those that systems hand to outgoing connections, one of which could be in the way at the next launch.
const PORTS: Range<u16> = 20_000..32_000;

/// What the user agrees to in switching a trigger on.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TriggerTerms {
    /// The most that each run may spend. Null is no cap.
    pub cap_usd: Option<Usd>,
    /// For a webhook. Null keeps its port, or finds it one.
    pub port: Option<u16>,
    /// Drops what the trigger had accepted and not yet run.
    pub discard: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TriggerStatus {
    pub workflow: WorkflowId,
    pub name: String,
    /// Such as "every Monday at 09:00".
    pub when: String,
    pub is_on: bool,
    /// The cap that it was last switched on with, or else the usual one.
    pub cap_usd: Option<Usd>,
    /// Whether the workflow, or one that it calls, has been edited since it was switched on.
    pub is_behind: bool,
    #[ts(type = "string | null")]
    pub next_at: Option<Timestamp>,
    /// How many times, files, posts or events wait for their runs.
    pub queued: usize,
    /// Where a webhook takes posts.
    pub address: Option<String>,
    /// What is in its way, or why it was switched off.
    pub trouble: Option<String>,
}

/// When the workflow would start itself, as it is drawn.
fn when_drawn(workflow: &Workflow) -> Option<String> {
    let enabled = workflow.nodes.iter().filter(|node| !node.disabled);
    let mut needs = enabled.filter_map(|node| Some((nodes::find(&node.kind)?.needs)(&node.config))).flatten();
    needs.find_map(|(_, need)| if let Need::Trigger(when) = need { Some(when) } else { None })
}

/// The nodes, here and in called workflows, that would leave rows unanswered with nobody there to see it.
fn unsettled(frozen: &Frozen) -> Vec<Problem> {
    const CURE: &str = "Set Run on to All, since a triggered run would leave the other rows unanswered.";
    let is_unsettled = |node: &&Node| {
        let has_run_on = nodes::find(&node.kind).is_some_and(|kind| kind.schema()["properties"]["runOn"].is_object());
        has_run_on && node.config.get("runOn").is_none_or(|run_on| run_on != "all")
    };
    let problems_of = |workflow: &Workflow| {
        let problem = |node: &Node| Problem { setting: Some("runOn".to_owned()), ..Problem::of_node(&node.id, CURE) };
        workflow.enabled().nodes.iter().filter(is_unsettled).map(problem).collect::<Vec<_>>()
    };
    let called = frozen.called.values().map(|called| &called.workflow).chain(&frozen.workflow.uses.workflows);
    let inner = called.flat_map(|called| {
        problems_of(called)
            .into_iter()
            .map(|problem| Problem::of_workflow(format!("In \"{}\", {problem}", called.name)))
    });
    problems_of(&frozen.workflow).into_iter().chain(inner).collect()
}

impl Engine {
    /// The workflows that have a trigger, or are switched on.
    pub fn triggers(&self, now: Timestamp) -> Result<Vec<TriggerStatus>> {
        let heads = self.store().workflows(crate::Shelf::Ready)?;
        heads.into_iter().filter_map(|head| self.trigger(head.id, now).transpose()).collect()
    }

    pub fn trigger(&self, id: WorkflowId, now: Timestamp) -> Result<Option<TriggerStatus>> {
        let (drawn, last) = (self.store().workflow(id)?, self.store().trigger(id)?);
        let on = last.as_ref().filter(|trigger| trigger.is_on);
        let Some(when) = on.map(|trigger| trigger.summary.clone()).or_else(|| when_drawn(&drawn)) else {
            return Ok(None);
        };
        let next_at = on.and_then(|trigger| match &trigger.cue {
            Cue::Schedule(timetable) => timetable.calendar().ok()?.after(now.max(trigger.fired_until)).next(),
            _ => None,
        });
        let port = on.filter(|trigger| matches!(trigger.cue, Cue::Post { .. })).and_then(|trigger| trigger.port);
        Ok(Some(TriggerStatus {
            workflow: id,
            when,
            is_on: on.is_some(),
            cap_usd: last.as_ref().map_or(self.settings()?.cap_usd, |trigger| trigger.cap),
            is_behind: on.is_some() && !self.is_abreast(&self.store().trigger_frozen(id)?, &drawn),
            next_at,
            queued: self.store().count_firings(id)?,
            address: port.map(|port| scheduler::address(port, id)),
            trouble: last.and_then(|trigger| trigger.obstacle.or(trigger.note)),
            name: drawn.name,
        }))
    }

    pub fn count_triggers_on(&self) -> Result<usize> {
        Ok(self.store().triggers_on()?.len())
    }

    fn is_abreast(&self, frozen: &Frozen, drawn: &Workflow) -> bool {
        let store = self.store();
        let current = |key: &str| match is_file(key) {
            true => Workflow::read(key.as_ref()),
            false => store.workflow(store.workflow_named(key)?),
        };
        frozen.workflow.does_the_same_as(drawn)
            && frozen
                .called
                .iter()
                .all(|(key, called)| current(key).is_ok_and(|now| now.does_the_same_as(&called.workflow)))
            && frozen.functions.iter().all(|(name, code)| store.function_code(name).is_ok_and(|now| now == *code))
    }

    /// Fails with everything that keeps the workflow from being switched on, under any cap or with none.
    pub async fn check_trigger(&self, id: WorkflowId, has_cap: bool) -> Result<()> {
        self.prepare_trigger(id, has_cap.then_some(Usd::ZERO)).await.map(drop)
    }

    async fn prepare_trigger(&self, id: WorkflowId, cap: Option<Usd>) -> Result<(Frozen, Cue)> {
        let prepared = self.prepare(Job { cap: Some(cap), ..Job::of_saved(id) }, self.session(id)).await?;
        let mut problems = match prepared.require_ready().await {
            Err(Error::Invalid(problems)) => problems,
            other => other.map(|()| Vec::new())?,
        };
        let Prepared { frozen, checked, .. } = prepared;
        problems.extend(unsettled(&frozen));
        if !problems.is_empty() {
            return Err(Error::Invalid(problems));
        }
        self.require_no_keys(&frozen.workflow).await?;
        let cue = checked.nodes.values().find_map(|node| node.cue.clone());
        let none = || Error::Refused(format!("\"{}\" has no trigger that could start it.", frozen.workflow.name));
        cue.ok_or_else(none).map(|cue| (frozen, cue))
    }

    /// Lets the workflow, as it stands, start itself from `now` on. A webhook that had no token is given one, which is
    /// returned here and can never be read again.
    pub async fn switch_on(&self, id: WorkflowId, terms: TriggerTerms, now: Timestamp) -> Result<Option<String>> {
        let ((frozen, cue), engine) = (self.prepare_trigger(id, terms.cap_usd).await?, self.clone());
        blocking(move || {
            let last = engine.store().trigger(id)?;
            let (mut port, mut token_hash) = last.as_ref().map(|last| (last.port, last.token_hash)).unwrap_or_default();
            let mut issued = None;
            if let Cue::Post { .. } = cue {
                port = Some(terms.port.or(port).filter(|port| *port > 0).map_or_else(|| engine.usual_port(), Ok)?);
                issued = token_hash.is_none().then(token::new).transpose()?;
                token_hash = token_hash.or(issued.as_deref().map(token::hash));
            }
            // Taking on edits must not let a time or a file slip by.
            let goes_on = last.filter(|last| last.is_on && last.cue == cue);
            let present = match &cue {
                Cue::File(watch) if goes_on.is_none() => {
                    let unreadable =
                        |error| Error::Failed(format!("{} cannot be read: {error}.", watch.folder.display()));
                    Some(watch.look().map_err(unreadable)?.0)
                }
                _ => None,
            };
            let trigger = Trigger {
                workflow: id,
                is_on: true,
                summary: when_drawn(&frozen.workflow).unwrap_or_default(),
                cap: terms.cap_usd,
                fired_until: goes_on.map_or(now, |last| last.fired_until),
                note: None,
                obstacle: None,
                cue,
                port,
                token_hash,
            };
            engine.store().switch_on(&trigger, &frozen, present, terms.discard).map(|()| issued)
        })
        .await
    }

    /// A run that is under way goes on.
    pub fn switch_off(&self, id: WorkflowId) -> Result<()> {
        self.store().switch_off(id, None)
    }

    /// The old token stops working at once.
    pub fn replace_token(&self, id: WorkflowId) -> Result<String> {
        if self.store().trigger(id)?.is_none_or(|trigger| trigger.token_hash.is_none()) {
            return Err(Error::Refused("Only a webhook that has been switched on has a token.".to_owned()));
        }
        let token = token::new()?;
        self.store().save_token_hash(id, &token::hash(&token)).map(|()| token)
    }

    /// The one that the library's other webhooks are on, or else one that is free.
    fn usual_port(&self) -> Result<u16> {
        let is_free = |port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
        let in_use = self.store().triggers_on()?.into_iter().find_map(|trigger| trigger.port);
        let port = in_use.or_else(|| (fastrand::u16(PORTS)..PORTS.end).find(is_free));
        port.ok_or_else(|| Error::Failed("No free port could be found for the webhook. Name one (--port).".to_owned()))
    }
}
