//! From a request to a checked workflow.

use std::collections::HashMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::ZonedDateTime;
use rowmill_llm::Usd;
use rowmill_table::RowId;
use serde::Deserialize;
use ts_rs::TS;

use super::Engine;
use super::session::Session;
use crate::ai::RunOn;
use crate::background::blocking;
use crate::check::{self, Callees, Checked, Outline, Restored, Surroundings};
use crate::error::unknown;
use crate::files::{Access, Sources, resolve};
use crate::journal::Limits;
use crate::keys::Sieve;
use crate::kind::Widget;
use crate::run::{Control, Course, Focus, Frozen, Halt, Mode, Quote, Run, Sample, Trial};
use crate::share::require_consent;
use crate::store::WorkflowId;
use crate::workflow::{NodeId, Workflow};
use crate::{Error, Problem, Result};

#[derive(Debug, Clone)]
pub enum Target {
    Saved(WorkflowId),
    File(PathBuf),
}

/// What the editor can ask of a run. `runOn` overrides every node's own.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RunRequest {
    pub run_on: Option<RunOn>,
    pub focus: Option<Focus>,
    /// Try the whole workflow on its sample rows.
    pub test: Option<Trial>,
    /// The source rows for `test` to take, in place of the ticked ones.
    pub selected: Option<Vec<RowId>>,
    /// Run only this node, and what it needs.
    pub up_to: Option<NodeId>,
}

/// A workflow, and how to run it.
#[derive(Debug, Clone)]
pub struct Job {
    pub target: Target,
    pub request: RunRequest,
    /// Other files for these nodes to read.
    pub inputs: Vec<(String, PathBuf)>,
    /// Other files for these nodes to write.
    pub outputs: Vec<(String, PathBuf)>,
    pub variables: Vec<(String, String)>,
    /// Overrides the cap in the settings. `Some(None)` is no cap.
    pub cap: Option<Option<Usd>>,
    /// Ask again, whatever the journal holds.
    pub fresh: bool,

    /// Let a file's workflow reach outside its folder, call the web, and use secrets and saved functions.
    pub trust: bool,
}

impl Job {
    /// A real run of a saved workflow, just as it is.
    pub fn of_saved(id: WorkflowId) -> Job {
        Job::of(Target::Saved(id))
    }

    pub fn of(target: Target) -> Job {
        let (request, inputs, outputs, variables) = Default::default();
        Job { target, request, inputs, outputs, variables, cap: None, fresh: false, trust: false }
    }

    pub(super) fn workflow_id(&self) -> Option<WorkflowId> {
        match self.target {
            Target::Saved(id) => Some(id),
            Target::File(_) => None,
        }
    }

    fn mode(&self) -> Mode {
        if self.request.test.is_some() || self.request.focus.is_some() { Mode::Test } else { Mode::Real }
    }
}

pub(super) struct Prepared {
    pub frozen: Frozen,
    pub checked: Arc<Checked>,
    pub course: Course,
}

impl Engine {
    /// The file at `name` if there is one, or else the saved workflow of that name.
    pub fn target(&self, name: &str) -> Result<Target> {
        if Path::new(name).is_file() { Ok(Target::File(name.into())) } else { self.saved(name).map(Target::Saved) }
    }

    /// The workflow's problems and columns. It spends nothing, and leaves the keychain alone.
    pub async fn outline(&self, job: Job) -> Result<Outline> {
        let session = self.session_of(&job);
        let checked = self.prepare(job, session).await?.checked;
        Ok(blocking(move || checked.outline()).await)
    }

    /// Fails with everything that would keep the job from starting, a key that is out of reach included.
    pub async fn check(&self, job: Job) -> Result<()> {
        let session = self.session_of(&job);
        self.prepare(job, session).await?.require_ready().await
    }

    pub async fn quote(&self, job: Job) -> Result<Quote> {
        let session = self.session_of(&job);
        let Prepared { checked, course, .. } = self.prepare(job, session).await?;
        checked.require_sound(course.goal())?;
        self.dry_run(course, checked, Control::default()).await
    }

    pub(super) async fn dry_run(&self, course: Course, checked: Arc<Checked>, control: Control) -> Result<Quote> {
        let run = Arc::new(Run::new(None, course, checked, control, Arc::default(), self.library.clone()));
        run.execute().await;
        match run.control.cause() {
            Some(Halt::Failed(message) | Halt::Paused(message)) => Err(Error::Failed(message.clone())),
            _ => Ok(run.quote()),
        }
    }

    pub(super) fn session_of(&self, job: &Job) -> Arc<Session> {
        job.workflow_id().map(|id| self.session(id)).unwrap_or_default()
    }

    pub(super) async fn prepare(&self, job: Job, session: Arc<Session>) -> Result<Prepared> {
        let engine = self.clone();
        blocking(move || {
            let mut frozen = engine.freeze(&job)?;
            let checked = engine.check_frozen(&mut frozen, &session.sources, &HashMap::new());
            let cap = job.cap.unwrap_or(engine.settings()?.cap_usd);
            let memo = job.workflow_id().map(|_| session.memo.clone());
            let course = Course {
                mode: job.mode(),
                sample: job
                    .request
                    .test
                    .filter(|_| job.request.focus.is_none())
                    .map(|trial| Sample::of(&frozen.workflow, trial, job.request.selected)),
                focus: job.request.focus,
                memo,
                ..engine.course(&frozen, cap, ZonedDateTime::now())?
            };
            if let Some(node) =
                course.goal().filter(|node| !frozen.workflow.nodes.iter().any(|other| other.id == **node))
            {
                return Err(Error::Refused(format!("There is no node {node}.")));
            }
            Ok(Prepared { frozen, checked, course })
        })
        .await
    }

    pub(super) fn course(&self, frozen: &Frozen, cap: Option<Usd>, now: ZonedDateTime) -> Result<Course> {
        let limits = Limits { cap, shared: None, allowance: self.settings()?.allowance_usd };
        Ok(Course {
            mode: Mode::Real,
            run_on: frozen.run_on,
            fresh: frozen.fresh,
            focus: None,
            keeps_to_focus: false,
            up_to: frozen.up_to.clone(),
            sample: None,
            identity: frozen.identity.clone(),
            resumes: None,
            waited: None,
            now,
            limits,
            memo: None,
        })
    }

    /// Any workflow or saved function that `frozen` calls is frozen with it from now on.
    pub(super) fn check_frozen(
        &self,
        frozen: &mut Frozen,
        sources: &Sources,
        restored: &HashMap<NodeId, Restored>,
    ) -> Arc<Checked> {
        let callees =
            Callees::knowing(take(&mut frozen.called), take(&mut frozen.functions), take(&mut frozen.field_counts));
        let around = Surroundings {
            store: self.store(),
            models: &self.library.models,
            knowledge: &self.library.knowledge,
            access: &frozen.access,
            sources,
            callees: &callees,
            restored,
            labels: &Default::default(),
            identity: &frozen.identity,
            cause: frozen.firing.as_ref().map(|firing| &firing.cause),
        };
        let checked = check::check(&frozen.workflow, &around);
        frozen.called = callees.read.into_inner();
        frozen.functions = callees.functions.into_inner();
        frozen.field_counts = callees.field_counts.into_inner();
        Arc::new(checked)
    }

    pub(super) fn freeze(&self, job: &Job) -> Result<Frozen> {
        let (mut workflow, mut access) = match &job.target {
            Target::File(path) => {
                let folder = resolve(path).parent().map(Path::to_owned).unwrap_or_default();
                (
                    Sieve::certain(&self.store().known_keys()?).clean(Workflow::read(path)?),
                    Access::new(folder, job.trust),
                )
            }
            Target::Saved(id) => {
                let workflow = self.store().workflow(*id)?;
                let folder = self.folder_of(&workflow);
                (workflow, Access { chosen: self.store().chosen_files()?, ..Access::new(folder, true) })
            }
        };
        for (overrides, usage) in [(&job.inputs, Widget::Read), (&job.outputs, Widget::Write)] {
            for (node, path) in overrides {
                let path = resolve(path);
                workflow.set_path(node, usage, &path)?;
                access.chosen.insert(path);
            }
        }
        if !access.trusted {
            require_consent(&workflow, &access, self.store())?;
        }

        for (name, _) in job.variables.iter().filter(|(name, _)| !workflow.to_json().contains(name.as_str())) {
            // A spare variable is harmless, but one that is a slip for the workflow's own would leave that at its default.
            if workflow.variables.keys().any(|own| strsim::damerau_levenshtein(own, name) <= 2) {
                return Err(Error::Refused(unknown("variable", name, workflow.variables.keys().map(String::as_str))));
            }
        }
        workflow.variables.extend(job.variables.iter().map(|(name, value)| (name.clone(), value.as_str().into())));

        let identity = match &job.target {
            Target::File(path) => resolve(path).display().to_string(),
            Target::Saved(id) => id.identity(),
        };
        let RunRequest { run_on, up_to, .. } = job.request.clone();
        Ok(Frozen { run_on, up_to, fresh: job.fresh, ..Frozen::of(workflow, identity, access) })
    }
}

impl Prepared {
    /// Finds, before any call, what only matters once money is to be spent.
    pub async fn require_ready(&self) -> Result<()> {
        let Prepared { checked, course, .. } = self;
        checked.require_sound(course.goal())?;

        let mut problems = Vec::new();
        for (id, node) in course.nodes(checked) {
            for secret in &node.secrets {
                problems.extend(secret.require_value().await.err().map(|cause| Problem::of_node(id, cause)));
            }
            for model in &node.models {
                if let Err(error) = model.connection.client().await {
                    problems.push(Problem::of_node(id, error.to_string()));
                } else if course.limits.cap.is_some() && model.pricing.price().is_none() {
                    problems.push(Problem::of_node(id, format!(
                        "The price of {} is unknown, so no cap can hold. Give its provider a price (--price), or choose no cap (--budget none).",
                        model.id
                    )));
                }
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
    }
}
