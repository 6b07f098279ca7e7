//! Sending rows out by ports. The same code shapes a node's ports during a check, with no rows.

use rowmill_table::{Cell, ColumnType, Field, Heading, RowStatus, Table};

use super::{Context, Mode};
use crate::kind::ports::{Branch, ERROR, HELD, is_hidden};
use crate::kind::{Outputs, main_output};
use crate::workflow::{MAIN, NodeId};

/// Which of a node's branches each row takes.
pub struct Routes<'a> {
    branches: &'a [Branch],
    rows: Vec<Vec<u32>>,
    held: Vec<usize>,
    undecided: Vec<usize>,
}

impl<'a> Routes<'a> {
    pub fn new(branches: &'a [Branch]) -> Routes<'a> {
        Routes { branches, rows: vec![Vec::new(); branches.len()], held: Vec::new(), undecided: Vec::new() }
    }

    /// Rows are to be given in order.
    pub fn send(&mut self, row: usize, branch: usize) {
        self.rows[branch].push(row as u32);
    }

    /// For a row that has failed, was not run, or waits for an answer that its branch depends on. A
    /// quote allows for the last kind on every branch.
    pub fn hold(&mut self, row: usize, status: &RowStatus, cx: &Context) {
        if status.is_pending() && cx.mode() != Mode::Preview {
            self.undecided.push(row);
            self.rows.iter_mut().for_each(|rows| rows.push(row as u32));
        } else if !cx.leaves_by_error_port(status) {
            self.held.push(row);
        }
    }

    /// For a failed row that is sent down one branch all the same, and so is missing from the others.
    pub fn send_in_doubt(&mut self, row: usize, branch: usize) {
        self.send(row, branch);
        self.held.push(row);
    }

    /// A table for each branch, beside the whole of `table` as the main output.
    pub fn outputs(self, table: &Table, node: &NodeId) -> Outputs {
        let mut outputs = main_output(table.clone());
        let sent = table.with_changed_statuses(self.undecided.iter().map(|&row| (row, RowStatus::Possible)));
        for (Branch { port, is_exclusive, .. }, rows) in self.branches.iter().zip(self.rows) {
            let missing = self.held.iter().filter(|&&row| rows.binary_search(&(row as u32)).is_err()).count();
            let taken = sent.pick(rows.into_iter().map(|row| row as usize)).holding_back(node.as_str(), missing);
            outputs.insert(port.clone(), if *is_exclusive { taken.turned(node.as_str(), port) } else { taken });
        }
        outputs.insert(HELD.to_owned(), table.pick(self.held).held_at(node.as_str()));
        outputs
    }
}

pub fn failed_at(status: &RowStatus, node: &NodeId) -> bool {
    status.failure().is_some_and(|failure| failure.node == node.as_str())
}

/// Sends the rows that failed at `node` out by its error port, where they count as handled.
pub fn route_failures(outputs: &mut Outputs, node: &NodeId) {
    let Some(failed) = outputs.get(MAIN).map(|main| main.filter_by_status(|status| failed_at(status, node))) else {
        return;
    };
    let fork = format!("{node}.{ERROR}");
    for (_, table) in outputs.iter_mut().filter(|(port, _)| !is_hidden(port)) {
        *table = table.filter_by_status(|status| !failed_at(status, node)).turned(&fork, "no");
    }
    let field = Field { name: ERROR.to_owned(), kind: ColumnType::Text };
    let heading = Heading::for_fields(failed.names(), node.as_str(), "", &[field]).remove(0);
    let reasons = failed.statuses().iter().filter_map(RowStatus::failure).map(|failure| Cell::Text(&failure.reason));
    let handled = failed
        .with_column(heading, ColumnType::Text, reasons.collect())
        .with_statuses(vec![RowStatus::Ok; failed.len()]);
    outputs.insert(ERROR.to_owned(), handled.turned(&fork, "yes"));
}
