//! Columns that hold the right answers, and so are kept from every prompt.

use std::collections::HashSet;
use std::sync::Arc;

use rowmill_table::{Column, Heading, Table, find_name};

use super::Checked;
use crate::error::unknown;
use crate::kind::{Category, Widget};
use crate::workflow::{MAIN, Node, Workflow};
use crate::{Problem, nodes};

/// Each by the node that made it and the name that it was given there, which no renaming changes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LabelColumns(Arc<HashSet<(String, String)>>);

impl LabelColumns {
    /// These, the columns that `workflow` marks, and all their copies.
    pub(super) fn with_those_in(&self, workflow: &Workflow, checked: &Checked) -> LabelColumns {
        let headings = || {
            let shapes = checked.nodes.values().flat_map(|node| node.shapes.values());
            shapes.flat_map(Table::columns).map(Column::heading)
        };
        let mut marks: Vec<Mark> =
            marked(workflow).map(|(node, name)| Mark::at(node, name, workflow, checked)).collect();
        let inherited = headings().filter(|heading| self.holds(heading));
        marks.extend(inherited.map(|heading| Mark::of(heading, None)));
        if marks.is_empty() {
            return self.clone();
        }
        let mut found = HashSet::new();
        while let Some(mark) = marks.pop() {
            for heading in headings() {
                let maker = || workflow.nodes.iter().find(|node| node.id.as_str() == heading.origin);
                // A copy that has been renamed has copies under its other name too.
                if mark.covers(heading, maker(), checked)
                    && found.insert((&heading.origin, &heading.field, &heading.name))
                {
                    marks.push(Mark::of(heading, mark.sources.clone()));
                }
            }
        }
        let found = found.into_iter().map(|(origin, field, _)| (origin.clone(), field.clone()));
        LabelColumns(Arc::new(self.0.iter().cloned().chain(found).collect()))
    }

    pub fn holds(&self, heading: &Heading) -> bool {
        self.0.iter().any(|(origin, field)| (origin, field) == (&heading.origin, &heading.field))
    }

    pub fn hidden_in(&self, table: &Table) -> Table {
        match table.columns().iter().any(|column| self.holds(column.heading())) {
            true => table.with_columns(table.columns().iter().filter(|it| !self.holds(it.heading())).cloned()),
            false => table.clone(),
        }
    }
}

fn marked(workflow: &Workflow) -> impl Iterator<Item = (&Node, &str)> {
    let setups = workflow.nodes.iter().filter_map(|node| Some((node, node.compare.as_ref()?)));
    setups.flat_map(|(node, setup)| {
        setup.label_column().into_iter().chain(setup.former_label_column.as_deref()).map(move |name| (node, name))
    })
}

fn input_of<'a>(node: &Node, checked: &'a Checked) -> Option<&'a Table> {
    let wire = checked.graph.wires_into(&node.id).iter().find(|wire| wire.port == MAIN)?;
    checked.nodes[&wire.from.node].shapes.get(&wire.from.port)
}

/// A file may well have no labels. But where a column is all but called so, its labels would be sent.
pub(super) fn misspelt(workflow: &Workflow, checked: &Checked) -> Vec<Problem> {
    let problem = |(node, name): (&Node, &str)| {
        let input = input_of(node, checked).filter(|input| input.column(name).is_none())?;
        input.names().find(|other| strsim::damerau_levenshtein(other, name) == 1)?;
        Some(Problem::of_node(
            &node.id,
            format!("Its labels cannot be found. {}", unknown("column", name, input.names())),
        ))
    };
    marked(workflow).filter_map(problem).collect()
}

/// A column that is marked as labels.
struct Mark<'a> {
    /// None where the marked node's input is not known.
    heading: Option<&'a Heading>,
    names: [&'a str; 2],
    /// The nodes that the marked rows come from, where that is known.
    sources: Option<Vec<&'a Node>>,
}

impl<'a> Mark<'a> {
    fn of(heading: &'a Heading, sources: Option<Vec<&'a Node>>) -> Mark<'a> {
        Mark { heading: Some(heading), names: [&heading.name, &heading.field], sources }
    }

    fn at(node: &'a Node, name: &'a str, workflow: &'a Workflow, checked: &'a Checked) -> Mark<'a> {
        let column = input_of(node, checked).and_then(|input| input.column(name));
        let Some(heading) = column.map(Column::heading) else {
            return Mark { heading: None, names: [name; 2], sources: None };
        };
        let maker = heading.origin.as_str().into();
        let upstream = checked.graph.with_upstream(&maker);
        Mark::of(heading, Some(workflow.nodes.iter().filter(|node| upstream.contains(&node.id)).collect()))
    }

    /// A query or a formula makes the column anew under its name, and so does a second reading of its file. A model's
    /// answer, or a column of another file, only happens to be called the same.
    fn covers(&self, heading: &Heading, maker: Option<&Node>, checked: &Checked) -> bool {
        let is_answer = |maker: &Node| nodes::find(&maker.kind).is_some_and(|kind| kind.about.category == Category::Ai);
        let is_other_source = |maker: &Node| {
            let is_same = |source: &&Node| source.id == maker.id || reads_the_same(source, maker);
            checked.graph.wires_into(&maker.id).is_empty()
                && self.sources.as_ref().is_some_and(|sources| !sources.iter().any(is_same))
        };
        self.heading.is_some_and(|own| (&own.origin, &own.field) == (&heading.origin, &heading.field))
            || [&heading.field, &heading.name].iter().any(|name| find_name(self.names.into_iter(), name).is_some())
                && !maker.is_some_and(|maker| is_answer(maker) || is_other_source(maker))
    }
}

/// A resumed run does not look for its files again, so their settings have to tell.
fn reads_the_same(a: &Node, b: &Node) -> bool {
    let files =
        |node: &Node| node.texts(Widget::Read).map(|(_, path)| crate::files::file_name(path)).collect::<Vec<_>>();
    files(a).iter().any(|file| files(b).contains(file))
}
