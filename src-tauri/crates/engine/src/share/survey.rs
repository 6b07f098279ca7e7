//! The one list of what a workflow would read, write, contact and use.

use std::collections::HashSet;

use super::gather::called;
use super::{Need, Purpose, gather, models};
use crate::compare::judge_of;
use crate::files::Access;
use crate::kind::Widget;
use crate::script::members;
use crate::store::Store;
use crate::workflow::{Bundle, Graph, Node, Workflow, is_file};
use crate::{Error, Problem, Result, nodes};

/// A need, and the node that has it.
pub struct Use<'a> {
    pub need: Need,
    /// The called workflow that the node is in.
    pub within: Option<&'a str>,
    pub node: &'a Node,
    pub setting: &'static str,
    /// Whether a run would pass the node by, as it does one that is disabled or whose rows a caller's replace.
    pub is_idle: bool,
}

/// `whole` has been gathered. `library` holds the user's presets and functions.
pub fn survey<'a>(whole: &'a Workflow, library: &Bundle) -> Vec<Use<'a>> {
    let workflows = [(None, whole)].into_iter().chain(whole.uses.workflows.iter().map(|it| (Some(&*it.name), it)));
    let mut uses = Vec::new();
    for (within, workflow) in workflows {
        let entries = within.map(|_| entries(workflow, whole)).unwrap_or_default();
        let enabled = workflow.enabled();
        for node in &workflow.nodes {
            let is_replaced = entries.len() == 1 && entries.contains(&Some(node.id.to_string()));
            let is_idle = is_replaced || !enabled.nodes.iter().any(|other| other.id == node.id);
            let needs = needs_of(node, &whole.uses, library).into_iter();
            uses.extend(needs.map(|(setting, need)| Use { need, within, node, setting, is_idle }));
            // Only a comparison runs these, and its check holds them to their needs.
            let variants = node.contenders().skip(1).map(|(_, config)| Node::bare("", &node.kind, config));
            let others = variants.chain(node.compare.as_ref().and_then(judge_of));
            let needs = others.flat_map(|other| needs_of(&other, &whole.uses, library));
            let mut seen: HashSet<_> = needs_of(node, &whole.uses, library).into_iter().map(|it| it.1).collect();
            let needs = needs.filter(|(_, need)| seen.insert(need.clone()));
            uses.extend(needs.map(|(setting, need)| Use { need, within, node, setting, is_idle: true }));
        }
    }
    uses
}

/// The nodes of `called` at which the rows of its callers go in.
fn entries(called: &Workflow, whole: &Workflow) -> HashSet<Option<String>> {
    let graph = Graph::new(&called.enabled(), &mut Vec::new());
    let callers = whole.all_nodes().filter(|node| node.texts(Widget::Workflow).any(|(_, name)| name == called.name));
    let entry = |caller: &Node| {
        let end = |setting| caller.config.get(setting).and_then(|id| id.as_str()).filter(|id| !id.is_empty());
        graph.ends(end("input"), end("output")).ok().map(|(entry, _)| entry.to_string())
    };
    callers.map(entry).collect()
}

/// Each with its setting. `own` goes with the workflow.
pub fn needs_of(node: &Node, own: &Bundle, library: &Bundle) -> Vec<(&'static str, Need)> {
    let each =
        |widget, need: fn(String) -> Need| node.texts(widget).map(move |(setting, text)| (setting, need(text.into())));
    let mut needs: Vec<_> = each(Widget::Read, Need::Read).chain(each(Widget::Write, Need::Write)).collect();
    needs.extend(each(Widget::Knowledge, Need::Knowledge));
    needs.extend(models::asked_by(node, &[own, library]).map(|(setting, id)| (setting, Need::Model(id))));
    needs.extend(nodes::find(&node.kind).into_iter().flat_map(|kind| (kind.needs)(&node.config)));
    for (setting, name) in node.texts(Widget::Workflow).filter(|(_, name)| own.workflow(name).is_none()) {
        needs.push((setting, if is_file(name) { Need::Read(name.into()) } else { Need::Workflow(name.into()) }));
    }
    for (setting, code) in node.texts(Widget::Script) {
        let functions: Vec<_> = members(code, "functions").flat_map(|name| called(name, &[own, library])).collect();
        let all_code = functions.iter().filter_map(|(_, code)| *code).chain([code]);
        let secrets = all_code.flat_map(|code| members(code, "secrets")).map(|name| Need::Secret(name.into()));
        let users = functions.iter().filter(|(name, _)| own.function(name).is_none());
        let users = users.map(|(name, _)| Need::Function((*name).into()));
        needs.extend([Need::Script].into_iter().chain(users).chain(secrets).map(|need| (setting, need)));
    }
    for (setting, inner) in node.inner_nodes() {
        needs.extend(needs_of(&inner, own, library).into_iter().map(|(_, need)| (setting, need)));
    }
    let mut seen = HashSet::new();
    needs.retain(|(_, need)| seen.insert(need.clone()));
    needs
}

/// Fails with all that `workflow` wants beyond what `access` allows, before any of it is checked or read.
pub fn require_consent(workflow: &Workflow, access: &Access, store: &Store) -> Result<()> {
    let whole = gather(workflow.clone(), access, store, Purpose::Inspect)?;
    let problem = |Use { need, within, node, setting, .. }| {
        let own =
            Problem { setting: Some(setting.to_owned()), ..Problem::of_node(&node.id, access.allow(&need).err()?) };
        Some(within.map_or(own.clone(), |name| Problem::of_workflow(format!("In \"{name}\", {own}"))))
    };
    let uses = survey(&whole, &store.bundle()?).into_iter().filter(|it| !it.is_idle);
    let problems: Vec<_> = uses.filter_map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error::Invalid(problems)) }
}
