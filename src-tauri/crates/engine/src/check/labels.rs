//! Columns that hold the right answers, and so are kept from every prompt.

use std::collections::HashSet;
use std::sync::Arc;

use rowmill_table::{Column, Heading, Table, find_name};

use super::Checked;
use crate::kind::{Category, Widget};
use crate::nodes;
use crate::workflow::{MAIN, Node, Workflow};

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
        let mut marks: Vec<Mark> = workflow.nodes.iter().filter_map(|node| Mark::at(node, workflow, checked)).collect();
        let inherited = headings().filter(|heading| self.holds(heading));
        marks.extend(inherited.map(|heading| Mark::of(heading, None)));
        if marks.is_empty() {
            return self.clone();
        }
        let is_label = |heading: &&Heading| {
            let maker = workflow.nodes.iter().find(|node| node.id.as_str() == heading.origin);
            marks.iter().any(|mark| mark.covers(heading, maker, checked))
        };
        let found = headings().filter(is_label).map(|heading| (heading.origin.clone(), heading.field.clone()));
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

    fn at(node: &'a Node, workflow: &'a Workflow, checked: &'a Checked) -> Option<Mark<'a>> {
        let name = node.compare.as_ref()?.label_column()?;
        let wire = checked.graph.wires_into(&node.id).iter().find(|wire| wire.port == MAIN);
        let column = wire.and_then(|wire| checked.nodes[&wire.from.node].shapes.get(&wire.from.port)?.column(name));
        let Some(heading) = column.map(Column::heading) else {
            return Some(Mark { heading: None, names: [name; 2], sources: None });
        };
        let maker = heading.origin.as_str().into();
        let upstream = checked.graph.with_upstream(&maker);
        Some(Mark::of(heading, Some(workflow.nodes.iter().filter(|node| upstream.contains(&node.id)).collect())))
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
            || self.names.iter().any(|name| find_name([*name].into_iter(), &heading.field).is_some())
                && !maker.is_some_and(|maker| is_answer(maker) || is_other_source(maker))
    }
}

/// A resumed run does not look for its files again, so their settings have to tell.
fn reads_the_same(a: &Node, b: &Node) -> bool {
    let files =
        |node: &Node| node.texts(Widget::Read).map(|(_, path)| crate::files::file_name(path)).collect::<Vec<_>>();
    files(a).iter().any(|file| files(b).contains(file))
}
