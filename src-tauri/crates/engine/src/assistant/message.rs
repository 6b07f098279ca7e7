//! What a model is told about one request: the workflow first and the request last, which suits a provider's cache.

use rowmill_table::{Column, Table};
use serde_json::{Map, Value, json};

use super::Turn;
use super::privacy::{holds_rows, settings_without_data};
use crate::Problem;
use crate::check::Checked;
use crate::run::Board;
use crate::template::as_data;
use crate::workflow::{MAIN, Node, Workflow};

const SAMPLE_ROWS: usize = 5;
const CELL_CHARS: usize = 200;

pub struct Briefing<'a> {
    pub workflow: &'a Workflow,
    pub checked: &'a Checked,
    /// They must quote no cell.
    pub problems: &'a [Problem],
    /// The workflow's tables, where the user lets samples be sent.
    pub tables: Option<&'a Board>,
    pub turns: &'a [Turn],
    pub request: &'a str,
}

impl Briefing<'_> {
    pub fn text(&self) -> String {
        let Briefing { workflow, problems, turns, .. } = self;
        let turn = |Turn { request, reply }: &Turn| format!("The analyst: {request}\nYou: {reply}");
        let sections = [
            data(
                &format!("The workflow “{}”, node by node", workflow.name),
                workflow.nodes.iter().map(|it| self.node(it)),
            ),
            data("Its wires", workflow.edges.iter().map(|edge| json!(edge))),
            data("Its variables", workflow.variables.keys()),
            data("Its problems", problems.iter()),
            data("Sample rows", workflow.nodes.iter().filter_map(|node| self.sample(node))),
            workflow.nodes.is_empty().then(|| "The workflow has no nodes yet.".to_owned()),
            (!turns.is_empty()).then(|| {
                let said = turns.iter().map(turn).collect::<Vec<_>>().join("\n");
                format!("# Earlier\nWhatever was kept of these is in the workflow above.\n{said}")
            }),
            Some(format!("# The analyst's request\n{}", self.request)),
        ];
        sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    fn node(&self, node: &Node) -> Value {
        let found = self.checked.nodes.get(&node.id);
        let shape = |port: &str| found.and_then(|found| found.shapes.get(port));
        let columns = |shape: Option<&Table>| -> Vec<Value> {
            let typed = |column: &Column| json!([column.name(), column.kind()]);
            shape.iter().flat_map(|shape| shape.columns()).map(typed).collect()
        };
        let input = self.checked.graph.wires_into(&node.id).iter().find(|wire| wire.port == MAIN);
        let taken = columns(input.and_then(|wire| self.checked.nodes[&wire.from.node].shapes.get(&wire.from.port)));
        let given = columns(shape(MAIN));
        let (how, columns) = match given.strip_prefix(&taken[..]) {
            Some(added) if !taken.is_empty() => ("addsColumns", added),
            _ => ("columns", &given[..]),
        };
        let mut entry = json!({
            "id": node.id,
            "kind": node.kind,
            "label": node.label,
            "disabled": node.disabled.then_some(true),
            "config": settings_without_data(node),
            "notShown": node.config.keys().filter(|setting| holds_rows(node, setting)).collect::<Vec<_>>(),
            "ports": found.iter().flat_map(|found| &found.ports).map(|port| &port.port).collect::<Vec<_>>(),
            how: columns,
        });
        entry.as_object_mut().into_iter().for_each(|all| all.retain(|_, it| !it.is_null() && *it != json!([])));
        entry
    }

    /// The first rows of a node that brings rows in, without any column that holds the right answers.
    fn sample(&self, node: &Node) -> Option<Value> {
        let table =
            self.tables?.table(&node.id, MAIN).filter(|_| self.checked.graph.wires_into(&node.id).is_empty())?;
        let table = self.checked.labels.hidden_in(&table);
        let row = |row| -> Map<String, Value> {
            let start = |column: &Column| column.cell(row).flat_text().chars().take(CELL_CHARS).collect::<String>();
            table.columns().iter().map(|column| (column.name().to_owned(), start(column).into())).collect()
        };
        Some(json!({ "node": node.id, "rows": (0..table.len().min(SAMPLE_ROWS)).map(row).collect::<Vec<_>>() }))
    }
}

fn data(title: &str, lines: impl Iterator<Item = impl ToString>) -> Option<String> {
    let text: String = lines.map(|line| line.to_string() + "\n").collect();
    (!text.is_empty()).then(|| format!("# {title}\n{}", as_data(&format!("\n{text}"))))
}

/// The message that follows `edits` which had these `faults`.
pub fn mending(briefing: &str, edits: &str, faults: &[Problem]) -> String {
    format!(
        "{briefing}\n\n# Your last reply\n{edits}\n\n{}\n\nNone of it was applied. Give the whole reply again, mended.",
        data("What the check found wrong with it", faults.iter()).unwrap_or_default()
    )
}
