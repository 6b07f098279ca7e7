use std::sync::Arc;

use async_trait::async_trait;
use jiff::SignedDuration;
use rowmill_table::{Cell, Cells, Column, ColumnType, Field, Table, counted};
use serde_json::value::RawValue;

use crate::background::blocking;
use crate::inbox::{Ask, Decision, Heard, Reply, RequestForm, Shown};
use crate::kind::plain::columns;
use crate::kind::ports::Branch;
use crate::kind::{Inputs, Outputs, Step};
use crate::run::{Context, Halt, Mode, Routes, RowResults, shown_cells};
use crate::workflow::NodeId;

pub const PORTS: [&str; 3] = ["approved", "rejected", "timedOut"];
const APPROVED: usize = 0;
const REJECTED: usize = 1;
const TIMED_OUT: usize = 2;

pub struct ApprovalStep {
    pub form: RequestForm,
    pub patience: Option<SignedDuration>,
    pub branches: Vec<Branch>,
}

pub fn results_for(input: Table, node: &NodeId) -> RowResults {
    let fields = [("decision", ColumnType::Text), ("edited", ColumnType::Boolean)];
    RowResults::new(input, node, "", &fields.map(|(name, kind)| Field { name: name.to_owned(), kind }))
}

impl ApprovalStep {
    /// What is known about each row. One that is not sound is put to nobody.
    fn hear(&self, cx: &Context, table: &Table) -> Result<Vec<Heard<Reply>>, Halt> {
        let shown = columns(table, &self.form.columns)?;
        let rows: Vec<usize> = (0..table.len()).filter(|&row| table.statuses()[row].is_ok()).collect();
        let ask = |&row: &usize| Ask {
            row: table.ids()[row],
            step: 0,
            shown: Shown { cells: shown_cells(shown.iter().copied(), row), ..Shown::default() },
        };
        let mut all = vec![Heard::Unasked; table.len()];
        for (&row, heard) in rows.iter().zip(cx.consult(&self.form, self.patience, rows.iter().map(ask))?) {
            all[row] = heard;
        }
        Ok(all)
    }

    fn route(&self, cx: &Context, input: &Table) -> Result<Outputs, Halt> {
        let heard = self.hear(cx, input)?;
        let results = results_for(with_edits(input, &heard), cx.node());
        let decide = |row: usize, branch: usize, is_edited: bool| {
            results.answer([row], |columns| {
                columns[0].push(Cell::Text(PORTS[branch]));
                columns[1].push(Cell::Json(if is_edited { "true" } else { "false" }));
            });
            Some(branch)
        };
        let expect = |row: usize, branch: Option<usize>| {
            results.expect(row);
            branch
        };
        let is_dry_test = cx.mode() == Mode::Test && !cx.has_effects();
        let branch_of = |(row, heard): (usize, &Heard<Reply>)| match heard {
            _ if !input.statuses()[row].is_usable() => None,
            Heard::Answered(Reply { decision: Decision::Approved, edits, .. }) => {
                decide(row, APPROVED, !edits.is_empty())
            }
            Heard::Answered(Reply { edits, .. }) => decide(row, REJECTED, !edits.is_empty()),
            Heard::Expired => decide(row, TIMED_OUT, false),
            Heard::Unasked if is_dry_test => decide(row, APPROVED, false),
            // Later nodes need rows to be set up with. They stay pending, so none passes for approved.
            Heard::Unasked if cx.mode() == Mode::Preview => expect(row, Some(APPROVED)),
            // A quote allows for the row on every branch.
            _ if cx.mode() == Mode::Real && cx.run_id().is_none() => expect(row, None),
            Heard::Waiting | Heard::Unasked => None,
        };
        let taken: Vec<Option<usize>> = heard.iter().enumerate().map(branch_of).collect();
        let (table, mut routes) = (results.table(), Routes::new(&self.branches));
        for (row, (branch, status)) in taken.into_iter().zip(table.statuses()).enumerate() {
            match branch {
                Some(branch) => routes.send(row, branch),
                None => routes.hold(row, status, cx),
            }
        }
        if cx.mode() == Mode::Test {
            let then =
                if is_dry_test { "In a test they go on as approved" } else { "A test cannot wait, so none goes on" };
            cx.note(format!("Would ask for approval of {}. {then}.", counted(input.counts().ok(), "row")));
        }
        Ok(routes.outputs(&table, cx.node()))
    }
}

/// `table`, with the cells that people changed. A column that nobody changed is not copied.
fn with_edits(table: &Table, heard: &[Heard<Reply>]) -> Table {
    let edited = |column: &Column| {
        let edit = |row: usize| match &heard[row] {
            Heard::Answered(reply) => reply.edits.get(column.name()),
            _ => None,
        };
        if (0..table.len()).all(|row| edit(row).is_none()) {
            return column.clone();
        }
        let mut cells = Cells::default();
        for row in 0..table.len() {
            match (column.cell(row), edit(row).map(|text| (text, serde_json::from_str::<&RawValue>(text)))) {
                (cell, None) => cells.push(cell),
                // A number or a list stays one, where it was retyped as one.
                (Cell::Json(_), Some((_, Ok(json)))) => cells.push_json(json),
                (_, Some((text, _))) => cells.push(Cell::Text(text)),
            }
        }
        column.refilled(cells)
    };
    table.with_columns(table.columns().iter().map(edited))
}

#[async_trait]
impl Step for ApprovalStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        blocking(move || self.route(&cx, &inputs.main())).await
    }
}
