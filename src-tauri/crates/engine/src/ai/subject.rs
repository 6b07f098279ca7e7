//! What a node asks about: each row of its input, or one row that stands for the whole of it.

use rowmill_table::{Cell, Column, RowId, RowStatus, Table};

use super::Asked;
use crate::kind::Inputs;
use crate::run::Reach;
use crate::template::Bindings;
use crate::workflow::NodeId;

pub struct Subject {
    /// The rows that get answers.
    pub rows: Table,
    /// The rows that templates see.
    pub seen: Table,
    pub bindings: Bindings,
    pub inputs: Inputs,
    per_row: bool,
    /// What a web search found for each row.
    findings: Option<Column>,
}

impl Subject {
    /// Without `whole`, each row. With it, one row that the named node makes of the rows in that reach.
    pub fn new(
        inputs: &Inputs,
        whole: Option<(&NodeId, Reach)>,
        findings: Option<Column>,
        bind: impl Fn(Table) -> Bindings,
    ) -> Subject {
        let main = inputs.main();
        let (rows, seen) = match &whole {
            None => (main.clone(), main),
            Some((node, reach)) => {
                let goes_in = |&row: &usize| main.statuses()[row].is_usable() && reach.covers(row, main.ids()[row]);
                let (seen, one) =
                    (main.pick((0..main.len()).filter(goes_in)), Table::of_rows(node.as_str(), [RowId(0)]));
                let coverage = main.coverage_using(seen.len());
                let is_left_out = matches!(reach, Reach::First(0)) || seen.is_empty() && coverage.is_some();
                (if is_left_out { one.with_statuses([RowStatus::NotRun]) } else { one.with_coverage(coverage) }, seen)
            }
        };
        Subject { rows, bindings: bind(seen.clone()), seen, inputs: inputs.clone(), per_row: whole.is_none(), findings }
    }

    /// The row as templates know it, which is none for the whole table.
    pub fn template_row(&self, row: usize) -> Option<usize> {
        self.per_row.then_some(row)
    }

    /// The rows of `seen` that the answer for `row` is about.
    pub fn seen_rows(&self, row: usize) -> std::ops::Range<usize> {
        if self.per_row { row..row + 1 } else { 0..self.seen.len() }
    }

    pub fn findings(&self, row: usize) -> Option<Cell<'_>> {
        self.findings.as_ref().map(|column| column.cell(row))
    }

    pub fn asked<'a>(&'a self, row: usize, text: &'a str) -> Asked<'a> {
        Asked { text, bindings: &self.bindings, row: self.template_row(row) }
    }
}
