//! A copy of a workflow in which each variant of one node is a node of its own.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};

use super::Draw;
use crate::Problem;
use crate::ai::placeholder;
use crate::check::{Checked, Restored};
use crate::kind::Outputs;
use crate::share::unique;
use crate::workflow::{CompareSetup, Edge, MAIN, Node, NodeId, Rule, Workflow, split_end};

/// How many of a variant's earlier settings are searched for the answer that a row had before.
const MOST_EARLIER: usize = 3;

pub struct Lineup {
    pub workflow: Workflow,
    /// The node as it is in the document.
    pub original: Node,
    pub setup: CompareSetup,
    /// The node's own settings first.
    pub entrants: Vec<Entrant>,
    /// Nodes that do nothing, and are there for a pass to end at.
    pub goals: HashMap<NodeId, Restored>,
    /// The end that each wire into the node comes from, and the port that it goes to.
    feeds: Vec<(String, String)>,
}

pub struct Entrant {
    pub name: String,
    pub node: NodeId,
    pub config: Map<String, Value>,
    /// With the settings that it had in past runs, the latest first. These are only ever previewed.
    pub earlier: Vec<NodeId>,
    pub judge: Option<NodeId>,
}

impl Lineup {
    /// `past` is the node as it was in recent runs and tests, the latest first.
    pub fn new(workflow: Workflow, original: Node, past: &[Node]) -> Lineup {
        let into_it = workflow.edges.iter().filter(|edge| split_end(&edge.to).0 == original.id.as_str());
        let feeds = into_it.map(|edge| (edge.from.clone(), split_end(&edge.to).1.to_owned())).collect();
        let (setup, entrants, goals) = (original.compare.clone().unwrap_or_default(), Vec::new(), HashMap::new());
        let mut lineup = Lineup { workflow, original: original.clone(), setup, entrants, goals, feeds };
        if let Some(shared) = lineup.setup.shared_in_use() {
            let rows: Value = shared.rows.iter().map(|row| Value::from(row.cells.clone())).collect();
            let source = lineup.add("shared rows", "table.inline", Map::from_iter([("rows".to_owned(), rows)]), &[]);
            lineup.feeds.retain(|(_, port)| port != MAIN);
            lineup.feeds.push((source.to_string(), MAIN.to_owned()));
        }
        for (name, config) in original.contenders() {
            let mut seen = HashSet::from([asked_with(&config)]);
            let earlier = past.iter().flat_map(Node::contenders).filter(|(other, _)| *other == name).map(|it| it.1);
            let earlier = earlier.filter(|config| seen.insert(asked_with(config))).take(MOST_EARLIER);
            let earlier = earlier.map(|config| lineup.add_beside("earlier", config)).collect();
            let node = lineup.add_beside(name, config.clone());
            lineup.entrants.push(Entrant { name: name.to_owned(), node, config, earlier, judge: None });
        }
        lineup
    }

    /// Puts a judge after each variant that has the field. It is told nothing of which variant it is judging, so
    /// one answer to a row is judged once.
    pub fn add_judges(&mut self, draw: &Draw, checked: &Checked) {
        let Some(judge) = judge_of(&self.setup) else { return };
        let input: String =
            draw.columns.iter().map(|name| format!("{}: {}\n", literal(name), placeholder(name))).collect();
        for position in 0..self.entrants.len() {
            let Entrant { name, node, .. } = &self.entrants[position];
            let shape = checked.nodes.get(node).and_then(|it| it.shapes.get(MAIN));
            let Some(answer) = shape.and_then(|shape| shape.field(node.as_str(), &draw.field.name)) else { continue };
            let mut config = judge.config.clone();
            config
                .insert("context".to_owned(), format!("Input\n{input}\nAnswer\n{}", placeholder(answer.name())).into());
            let (name, feeds) = (format!("judge of {name}"), [(node.to_string(), MAIN.to_owned())]);
            self.entrants[position].judge = Some(self.add(&name, &judge.kind, config, &feeds));
        }
    }

    /// What keeps one of the variants' nodes from being compared. `draw` says which field it must have.
    pub fn problems_of(&self, node: &NodeId, checked: &Checked, draw: Option<&Draw>) -> Vec<Problem> {
        let (found, about) = (&checked.nodes[node], |message: String| Problem::of_node(node, message));
        let own = checked.problems.iter().filter(|problem| problem.node.as_ref() == Some(node)).cloned();
        let lacks = |field: &&str| found.shapes.get(MAIN).is_some_and(|it| it.field(node.as_str(), field).is_none());
        let lacking = draw.map(|draw| draw.field.name.as_str()).filter(lacks);
        let whole =
            found.whole_table.then(|| about("Only a model that is called once per row can be compared.".to_owned()));
        own.chain(whole).chain(lacking.map(|field| about(format!("Its answers have no {field}.")))).collect()
    }

    pub fn judge_problem(&self, checked: &Checked) -> Option<String> {
        if matches!(&self.setup.rule, Some(Rule::Judge { rubric, .. }) if rubric.trim().is_empty()) {
            return Some("Write the rubric that the judge is to hold each answer to.".to_owned());
        }
        let is_judges =
            |problem: &&Problem| self.entrants.iter().any(|it| it.judge.is_some() && it.judge == problem.node);
        checked.problems.iter().find(is_judges).map(|problem| format!("The judge cannot run. {}", problem.message))
    }

    /// A goal that needs the node's inputs, and no more.
    pub fn goal_at_input(&mut self) -> NodeId {
        self.goal(&self.feeds.clone())
    }

    pub fn goal_after(&mut self, nodes: Vec<NodeId>) -> NodeId {
        self.goal(&nodes.iter().map(|node| (node.to_string(), MAIN.to_owned())).collect::<Vec<_>>())
    }

    fn goal(&mut self, feeds: &[(String, String)]) -> NodeId {
        let id = self.add("goal", &self.original.kind.clone(), Map::new(), feeds);
        self.goals.insert(id.clone(), Restored { outputs: Outputs::new(), fingerprint: Default::default() });
        id
    }

    /// It has none of the node's corrections, and no cheaper stage, so its answers are the model's own.
    fn add_beside(&mut self, name: &str, mut config: Map<String, Value>) -> NodeId {
        config.shift_remove("economy");
        self.add(name, &self.original.kind.clone(), config, &self.feeds.clone())
    }

    /// The ledger shows its id, which is made from `name`.
    fn add(&mut self, name: &str, kind: &str, config: Map<String, Value>, feeds: &[(String, String)]) -> NodeId {
        let Workflow { nodes, edges, .. } = &mut self.workflow;
        let wanted =
            format!("{}-{}", self.original.id, name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-"));
        let id = unique(&wanted, "-", |id| nodes.iter().any(|node| node.id.as_str() == id));
        nodes.push(Node::bare(&id, kind, config));
        edges.extend(feeds.iter().map(|(from, port)| Edge { from: from.clone(), to: format!("{id}.{port}") }));
        id.as_str().into()
    }
}

/// The node that judges answers, where the rule is a rubric. It has yet to be told what to look at.
pub fn judge_of(setup: &CompareSetup) -> Option<Node> {
    let Some(Rule::Judge { rubric, model_id }) = &setup.rule else { return None };
    let question = format!("Does the answer, which was written for the input, meet all of this rubric?\n{rubric}");
    let config = json!({ "question": question, "modelId": model_id });
    Some(Node::bare("judge", "ai.ask", config.as_object()?.clone()))
}

/// The settings as text, less those that a comparison pays no heed to.
fn asked_with(config: &Map<String, Value>) -> String {
    let mut settings: Vec<_> =
        config.iter().filter(|(name, _)| !["runOn", "economy"].contains(&name.as_str())).collect();
    settings.sort_by_key(|(name, _)| *name);
    json!(settings).to_string()
}

/// A column's name is the user's text, and so no template.
fn literal(text: &str) -> String {
    format!("{{{{ {} }}}}", Value::from(text))
}
