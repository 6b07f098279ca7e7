//! From what a model wants to what the user is shown: merged, held to its bounds, and only then checked.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rowmill_llm::Secret;
use serde_json::json;

use super::session::Session;
use super::{Assignment, Engine, Job, Target};
use crate::assistant::{Bounds, Draft, Edits, NodeChange, Proposal, blindfold, merge, retell};
use crate::check::{Checked, Restored};
use crate::files::{Access, Sources, resolve, stage};
use crate::keys::Sieve;
use crate::kind::Widget;
use crate::run::Frozen;
use crate::store::WorkflowId;
use crate::workflow::{Bundle, FORMAT, NodeId, Workflow};
use crate::{Error, Problem, Result};

const UNCHECKED: &str = "It is disabled, or comes after a node that is, so it cannot be added or changed.";

/// The user's workflow, against which drafts are weighed.
#[derive(Clone)]
pub(super) struct Drafts {
    engine: Engine,
    session: Arc<Session>,
    pub frozen: Arc<Frozen>,
    checked: Arc<Checked>,
    library: Bundle,
    keys: Vec<Secret>,
}

pub(super) struct Weighed {
    draft: Draft,
    pub workflow: Workflow,
    pub checked: Arc<Checked>,
    reaches: Vec<String>,
    left: Vec<Problem>,
    faults: Vec<Problem>,
}

impl Engine {
    /// What `draft` comes to for the workflow as it is now.
    pub fn review_draft(&self, id: WorkflowId, draft: Draft) -> Result<Proposal> {
        let drafts = Drafts::on(self.clone(), &Assignment::Existing(Box::new(Job::of_saved(id))))?;
        Ok(drafts.propose(drafts.weigh(draft)))
    }

    /// Accepts `draft`: into the file at `output`, or else into the workflow itself or, for a new one, the library.
    pub fn apply_draft(&self, on: &Assignment, draft: Draft, output: Option<&Path>) -> Result<()> {
        let drafts = Drafts::on(self.clone(), on)?;
        let Weighed { mut workflow, faults, .. } = drafts.weigh(draft);
        if !faults.is_empty() {
            return Err(Error::Invalid(faults));
        }
        let target = match (output, on) {
            (Some(path), _) => Some(Target::File(path.to_owned())),
            (None, Assignment::Existing(job)) => Some(job.target.clone()),
            (None, Assignment::New { .. }) => None,
        };
        let base = &drafts.frozen.access.base;
        let anchor = |workflow: &mut Workflow| {
            for widget in [Widget::Read, Widget::Write] {
                let whole = |path: &str| base.join(path).to_string_lossy().into_owned();
                workflow.nodes.iter_mut().for_each(|node| node.rewrite(widget, whole));
            }
        };
        match target {
            Some(Target::Saved(id)) => self.save_workflow(id, &workflow).map(drop),
            Some(Target::File(path)) => {
                let path = resolve(&path);
                if path.parent() != Some(base) {
                    anchor(&mut workflow);
                }
                stage(&path, |out| out.write_all(workflow.to_json().as_bytes()))
                    .and_then(|(staged, ())| staged.persist(&path).map(drop).map_err(|failure| failure.error))
                    .map_err(|error| Error::Failed(format!("{} could not be written: {error}.", path.display())))
            }
            None => {
                anchor(&mut workflow);
                self.create_workflow(&Workflow { name: self.store().free_name(&workflow.name)?, ..workflow }).map(drop)
            }
        }
    }
}

impl Drafts {
    pub fn on(engine: Engine, assignment: &Assignment) -> Result<Drafts> {
        let (mut frozen, session) = match assignment {
            Assignment::Existing(job) => (engine.freeze(job)?, engine.session_of(job)),
            Assignment::New { folder, .. } => {
                let empty = json!({ "rowmill": FORMAT, "name": "Untitled workflow", "nodes": [] });
                let empty = serde_json::from_value(empty).expect("all else has a default");
                (Frozen::of(empty, String::new(), Access::new(resolve(folder), true)), Arc::default())
            }
        };
        let checked = engine.check_frozen(&mut frozen, &session.sources, &HashMap::new());
        let (library, keys) = (engine.store().bundle()?, engine.store().known_keys()?);
        Ok(Drafts { engine, session, frozen: Arc::new(frozen), checked, library, keys })
    }

    /// The proposal that `edits` make of `start`, or else their faults: for the user, and as a model may be told them.
    pub fn try_out(&self, edits: &Edits, start: Draft) -> Result<Box<Proposal>, (Vec<Problem>, Vec<Problem>)> {
        let wanted = edits.apply(&start.wanted).map_err(|faults| (faults.clone(), faults))?;
        let weighed = self.weigh(Draft { wanted: Sieve::certain(&self.keys).clean(wanted), ..start });
        match weighed.faults.is_empty() {
            true => Ok(Box::new(self.propose(weighed))),
            false => Err((weighed.faults.clone(), self.retold(&weighed, &weighed.faults))),
        }
    }

    pub fn weigh(&self, draft: Draft) -> Weighed {
        let now = &self.frozen.workflow;
        let bounds = Bounds { now, consent: &draft.consent, library: &self.library };
        let (mut workflow, given_way) = merge(&draft, now);
        let mut held = bounds.hold(&mut workflow);
        let checked = self.check(workflow.clone(), &self.session.sources, &HashMap::new());

        let needs = bounds.new_needs(&workflow);
        let untrusted: Vec<_> = needs.iter().filter_map(|need| self.frozen.access.allow(need).err()).collect();
        let new = checked.problems.iter().filter(|problem| !self.is_the_users_own(problem, &workflow)).cloned();
        let (unfinished, mut faults): (Vec<_>, Vec<_>) = new.partition(|problem| {
            untrusted.contains(&problem.message) || bounds.is_for_the_user(&workflow, problem, &held)
        });
        // A check passes these by, so it cannot vouch for them.
        let unchecked = checked.skipped.iter().filter(|id| workflow.node(id) != now.node(id));
        faults.extend(unchecked.map(|id| Problem::of_node(id, UNCHECKED)));
        held.retain(|note| !unfinished.iter().any(|it| (&it.node, &it.setting) == (&note.node, &note.setting)));
        let reaches = needs.iter().map(ToString::to_string).collect();
        Weighed { workflow, checked, reaches, left: [given_way, held, unfinished].concat(), faults, draft }
    }

    pub fn propose(&self, Weighed { draft, workflow, checked, reaches, left, faults }: Weighed) -> Proposal {
        let (now, outline) = (&self.frozen.workflow, self.checked.outline());
        let (workflow, new_outline, reaches) = match faults.is_empty() {
            true => (workflow, checked.outline(), reaches),
            false => (now.clone(), outline.clone(), Vec::new()),
        };
        Proposal {
            nodes: NodeChange::between((now, &outline), (&workflow, &new_outline)),
            added_wires: workflow.wires_not_in(now),
            removed_wires: now.wires_not_in(&workflow),
            outline: new_outline,
            draft,
            workflow,
            reaches,
            left,
            faults,
        }
    }

    /// `problems`, in words that quote no cell.
    pub fn retold(&self, Weighed { workflow, checked, .. }: &Weighed, problems: &[Problem]) -> Vec<Problem> {
        let (blind, restored) = blindfold(workflow, checked);
        let blind = self.check(blind, &Sources::default(), &restored);
        let (safe, others): (Vec<_>, Vec<_>) = problems.iter().cloned().partition(|it| it.message == UNCHECKED);
        [safe, retell(&others, &blind)].concat()
    }

    /// Whether the user's workflow has the problem already, though its message may now list other columns.
    fn is_the_users_own(&self, problem: &Problem, workflow: &Workflow) -> bool {
        let value_in = |workflow: &Workflow| {
            let node = workflow.node(problem.node.as_ref()?)?;
            Some(node.config.get(problem.setting.as_ref()?).cloned())
        };
        let before = value_in(&self.frozen.workflow);
        let is_untouched = before.is_some() && before == value_in(workflow);
        let is_same_place = |old: &Problem| (&old.node, &old.setting) == (&problem.node, &problem.setting);
        self.checked.problems.iter().any(|old| old == problem || is_untouched && is_same_place(old))
    }

    fn check(&self, workflow: Workflow, sources: &Sources, restored: &HashMap<NodeId, Restored>) -> Arc<Checked> {
        self.engine.check_frozen(&mut Frozen { workflow, ..(*self.frozen).clone() }, sources, restored)
    }
}
