//! Comparing the variants of an AI node.

use std::sync::Arc;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde_json::Map;

use super::job::Prepared;
use super::session::Session;
use super::{Engine, Job, RunHandle};
use crate::ai::Estimate;
use crate::background::blocking;
use crate::check::Checked;
use crate::compare::{Comparison, Draw, Entrant, Lineup, Reading};
use crate::error::unknown;
use crate::kind::{Category, Inputs, Moment};
use crate::run::{Board, Control, Course, Focus, Frozen, Mode, Run};
use crate::store::WorkflowId;
use crate::workflow::{CompareSetup, Node, NodeId, Variant, Workflow};
use crate::{Error, Problem, Result, nodes};

/// How many runs and tests are searched for the settings that a variant had before.
const RUNS_RECALLED: usize = 20;

/// Which node to compare, and what to do otherwise than its document says.
#[derive(Debug, Clone, Default)]
pub struct CompareRequest {
    /// May be left out where only one node could be meant.
    pub node: Option<NodeId>,
    /// Each becomes a further variant.
    pub models: Vec<String>,
    pub rows: Option<usize>,
    pub seed: Option<u32>,
    pub label_column: Option<String>,
    pub field: Option<String>,
    /// Draws from the node's input although the workflow came with a score.
    pub own_rows: bool,
}

/// A comparison whose sample is drawn. Making one, and reading it, spends nothing.
#[derive(Clone)]
pub struct Bench {
    engine: Engine,
    workflow: Option<WorkflowId>,
    session: Arc<Session>,
    /// The workflow as its document has it, which is what a run records.
    frozen: Arc<Frozen>,
    lineup: Arc<Lineup>,
    draw: Arc<Draw>,
    checked: Arc<Checked>,
    buying: Course,
    showing: Course,
}

impl Engine {
    pub async fn bench(&self, job: Job, request: CompareRequest) -> Result<Bench> {
        let (engine, session, workflow) = (self.clone(), self.session_of(&job), job.workflow_id());
        let (frozen, mut lineup, course, shown_at) = blocking(move || engine.line_up(&job, request)).await?;
        let at_input = lineup.goal_at_input();
        let (lineup, checked) = self.check_lineup(lineup, &frozen, &session).await;
        let own = &lineup.original.id;
        if checked.skipped.contains(&at_input) || lineup.original.disabled {
            return Err(Error::Invalid(vec![Problem::of_node(own, "It is disabled, or a node that it needs is.")]));
        }
        checked.require_sound(Some(&at_input))?;
        let showing = Course { mode: Mode::Preview, fresh: false, now: shown_at, ..course.clone() };
        let board = self.show(Course { up_to: Some(at_input), ..showing.clone() }, &checked).await;

        let (engine, now) = (self.clone(), showing.now.clone());
        let (mut lineup, draw, checked) = blocking(move || {
            let moment = Moment { now: &now, variables: &checked.variables, store: engine.store() };
            draw_sample(&lineup, &checked, &board, &moment).map(|draw| (lineup, draw, checked))
        })
        .await?;
        lineup.add_judges(&draw, &checked);
        let is_sound = |node: &&NodeId| lineup.problems_of(node, &checked, Some(&draw)).is_empty();
        let entrants = || lineup.entrants.iter().filter(|entrant| is_sound(&&entrant.node));
        let bought: Vec<_> = entrants().map(|it| it.judge.as_ref().unwrap_or(&it.node).clone()).collect();
        let earlier = entrants().flat_map(|entrant| &entrant.earlier).filter(is_sound);
        let shown = bought.iter().chain(earlier).cloned().collect();
        let [bought, shown] = [bought, shown].map(|nodes| {
            let rows = draw.rows.iter().map(|row| row.id).collect();
            Some(Focus { node: lineup.goal_after(nodes), rows, fresh: false, pinned: false })
        });
        let (lineup, checked) = self.check_lineup(lineup, &frozen, &session).await;
        Ok(Bench {
            engine: self.clone(),
            frozen: frozen.into(),
            lineup: lineup.into(),
            draw: draw.into(),
            buying: Course { mode: Mode::Test, focus: bought, keeps_to_focus: true, ..course },
            showing: Course { focus: shown, keeps_to_focus: true, ..showing },
            workflow,
            session,
            checked,
        })
    }

    /// The setup that each scored node is to be exported with.
    pub(super) async fn scores_to_share(&self, id: WorkflowId) -> Result<Vec<(NodeId, CompareSetup)>> {
        let (workflow, held_in) = self.store().workflow_as_stored(id)?;
        let is_scored = |node: &Node| held_in.is_none() && (node.compare.is_some() || !node.corrections.is_empty());
        let mut setups = Vec::new();
        for node in workflow.nodes.into_iter().filter(is_scored) {
            let request = CompareRequest { node: Some(node.id.clone()), ..CompareRequest::default() };
            // A node that cannot be compared has no score, and is exported like any other.
            let Ok(bench) = self.bench(Job::of_saved(id), request).await else { continue };
            let nothing = std::iter::empty::<Estimate>().sum();
            if let Some(shared) = bench.read(move |reading| reading.to_share(&reading.comparison(nothing)?)).await? {
                let setup = node.compare.unwrap_or_default();
                setups.push((node.id, CompareSetup { shared: Some(shared), own_rows: false, ..setup }));
            }
        }
        Ok(setups)
    }

    /// Also gives the course of a run that began now, and the time at which the last one did.
    fn line_up(&self, job: &Job, request: CompareRequest) -> Result<(Frozen, Lineup, Course, ZonedDateTime)> {
        let mut frozen = self.freeze(job)?;
        let id = request.node_in(&frozen.workflow)?;
        let node = frozen.workflow.node_mut(id.as_str())?;
        request.amend(node.compare.get_or_insert_default());
        let node = node.clone();

        let past = self.store().latest_of(job.workflow_id(), &frozen.identity, RUNS_RECALLED)?;
        let course = self.course(&frozen, job.cap.unwrap_or(self.settings()?.cap_usd), ZonedDateTime::now())?;
        let course = Course { memo: job.workflow_id().map(|id| self.session(id).memo.clone()), ..course };
        let shown_at = past.first().map_or(course.now.clone(), |(at, _)| at.to_zoned_datetime(TimeZone::system()));
        let past = past.into_iter().flat_map(|(_, frozen)| frozen.workflow.nodes);
        let past: Vec<_> = past.filter(|other| (&other.id, &other.kind) == (&node.id, &node.kind)).collect();
        let lineup = Lineup::new(frozen.workflow.clone(), node, &past);
        Ok((frozen, lineup, course, shown_at))
    }

    async fn check_lineup(&self, lineup: Lineup, frozen: &Frozen, session: &Arc<Session>) -> (Lineup, Arc<Checked>) {
        let (engine, session) = (self.clone(), session.clone());
        let mut frozen = Frozen { workflow: lineup.workflow.clone(), ..frozen.clone() };
        blocking(move || {
            let checked = engine.check_frozen(&mut frozen, &session.sources, &lineup.goals);
            (lineup, checked)
        })
        .await
    }

    pub(super) async fn show(&self, course: Course, checked: &Arc<Checked>) -> Arc<Board> {
        let run = Run::new(None, course, checked.clone(), Control::default(), Arc::default(), self.library.clone());
        let run = Arc::new(run);
        run.execute().await;
        run.board.clone()
    }
}

fn draw_sample(lineup: &Lineup, checked: &Checked, board: &Board, moment: &Moment) -> Result<Draw> {
    let (own, first) = (&lineup.original.id, &lineup.entrants[0].node);
    let refuse = |message| Error::Invalid(vec![Problem::of_node(own, message)]);
    let inputs = Inputs::gather(&checked.nodes[first].wires, |wire| board.table(&wire.from.node, &wire.from.port));
    let inputs = inputs.ok_or_else(|| refuse("A node before it has failed."))?;
    let problems = |entrant: &Entrant| lineup.problems_of(&entrant.node, checked, None);
    let sound = lineup.entrants.iter().filter(|entrant| problems(entrant).is_empty());
    let steps = sound.filter_map(|entrant| checked.nodes[&entrant.node].step.as_ref()?.as_ai());
    let variants = steps.map(|step| step.scrutinise(inputs.clone(), moment)).collect::<Result<Vec<_>>>()?;
    if variants.is_empty() {
        let as_own = |problem| Problem { node: Some(own.clone()), ..problem };
        return Err(Error::Invalid(problems(&lineup.entrants[0]).into_iter().map(as_own).collect()));
    }
    let draw = Draw::new(&lineup.setup, &lineup.original.corrections, &inputs.main(), &variants)?;
    if draw.rows.is_empty() {
        Err(refuse(
            "The sample has no rows. If they come from a query or a total over AI answers, run the nodes before it first.",
        ))
    } else {
        Ok(draw)
    }
}

impl Bench {
    /// What the journal holds for each variant, scored, and the price of the rest.
    pub async fn results(&self) -> Result<Comparison> {
        let quote = self.engine.dry_run(self.buying.clone(), self.checked.clone(), Control::default()).await?.total;
        self.read(move |reading| reading.comparison(quote)).await
    }

    /// Begins the test that buys what is missing. A variant with problems is left out of it.
    pub async fn start(&mut self) -> Result<RunHandle> {
        if let Some(problem) = self.lineup.judge_problem(&self.checked) {
            return Err(Error::Invalid(vec![Problem::of_node(&self.lineup.original.id, problem)]));
        }
        let (frozen, checked, course) = ((*self.frozen).clone(), self.checked.clone(), self.buying.clone());
        let claim = self.session.begin_run()?;
        let run = self.engine.launch(Prepared { frozen, checked, course }, self.workflow, claim).await?;
        self.showing.now = self.engine.store().run(run.id())?.local_start();
        Ok(run)
    }

    async fn read<T: Send + 'static>(&self, look: impl FnOnce(Reading) -> Result<T> + Send + 'static) -> Result<T> {
        let board = self.engine.show(self.showing.clone(), &self.checked).await;
        let Bench { engine, lineup, draw, checked, showing, .. } = self.clone();
        blocking(move || {
            let moment = Moment { now: &showing.now, variables: &checked.variables, store: engine.store() };
            look(Reading { lineup: &lineup, checked: &checked, draw: &draw, board: &board, moment: &moment })
        })
        .await
    }
}

impl CompareRequest {
    fn node_in(&self, workflow: &Workflow) -> Result<NodeId> {
        let asks = |node: &&Node| nodes::find(&node.kind).is_some_and(|kind| kind.about.category == Category::Ai);
        let all: Vec<&Node> = workflow.nodes.iter().filter(asks).collect();
        let set_up: Vec<_> = all.iter().filter(|node| node.compare.is_some()).collect();
        let ids = || all.iter().map(|node| node.id.as_str());
        match (&self.node, &all[..], &set_up[..]) {
            (Some(id), ..) if ids().any(|other| other == id.as_str()) => Ok(id.clone()),
            (Some(id), ..) => Err(Error::Refused(unknown("AI node", id.as_str(), ids()))),
            (None, [only], _) | (None, _, &[only]) => Ok(only.id.clone()),
            (None, [], _) => Err(Error::Refused("The workflow has no AI node to compare.".to_owned())),
            (None, ..) => {
                Err(Error::Refused(format!("Name the node to compare: {}.", Vec::from_iter(ids()).join(", "))))
            }
        }
    }

    fn amend(self, setup: &mut CompareSetup) {
        let variant =
            |id: String| Variant { config: Map::from_iter([("modelId".to_owned(), id.as_str().into())]), name: id };
        setup.variants.extend(self.models.into_iter().map(variant));
        setup.own_rows |= self.own_rows || self.label_column.is_some() || self.rows.is_some() || self.seed.is_some();
        (setup.rows, setup.seed) = (self.rows.or(setup.rows), self.seed.or(setup.seed));
        if let Some(column) = self.label_column {
            setup.former_label_column = setup.label_column.replace(column);
        }
        setup.field = self.field.or(setup.field.take());
    }
}
