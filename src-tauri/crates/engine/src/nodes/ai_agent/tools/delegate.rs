use std::collections::HashMap;

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use rowmill_table::{Cell, ColumnType, Field, RowStatus, Table, counted};
use serde_json::Value;

use super::{argument, slug};
use crate::ai::Estimate;
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit, rows_for_a_model};
use crate::ai::schemas::{object, text};
use crate::check::{Callee, Checked, Scope, entry_outputs};
use crate::kind::Inputs;
use crate::run::{Board, Context, Halt, Patience, RowResults, SideEnd};
use crate::workflow::{MAIN, NodeId};

const REQUEST: &str = "request";

pub fn run_workflow(scope: &mut Scope, name: &str, hours: u32) -> Option<Offer> {
    let inputs = with_request(&scope.input().and(scope.inputs())?, scope.node(), None);
    let callee = scope.called("", name, (None, None), &inputs)?;
    let purpose = callee.description.clone().unwrap_or_default();
    let description =
        format!("Runs the workflow \"{}\" on this row, and gives the rows that come of it. {purpose}", callee.name);
    let arguments = object([(REQUEST, text("What you want of it, which it gets as a column."))]);
    Some(Offer::acting(
        format!("run_{}", slug(&callee.name)),
        description.trim_end(),
        arguments,
        Delegate { callee, hours },
    ))
}

/// With no `request`, that is an answer yet to come.
fn with_request(inputs: &Inputs, node: &NodeId, request: Option<&str>) -> Inputs {
    let (rows, field) = (inputs.main(), Field { name: REQUEST.to_owned(), kind: ColumnType::Text });
    let results = RowResults::new(rows.clone(), node, "", &[field]);
    match request {
        Some(text) => results.answer(0..rows.len(), |columns| columns[0].push(Cell::Text(text))),
        None => (0..rows.len()).for_each(|row| results.expect(row)),
    }
    inputs.with_main(&results.table())
}

/// Why a row failed at any node, also at one that is not on the way to the result.
fn failure_on(board: &Board, checked: &Checked) -> Option<String> {
    let failure_in = |table: Table| Some(table.statuses().iter().find_map(RowStatus::failure)?.reason.clone());
    checked.nodes.keys().filter_map(|id| board.table(id, MAIN)).find_map(failure_in)
}

struct Delegate {
    callee: Callee,
    hours: u32,
}

#[async_trait]
impl Tool for Delegate {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let Callee { checked, entry, exit, name, .. } = &self.callee;
        let inputs = with_request(visit.inputs, visit.cx.node(), Some(argument(&arguments, REQUEST)));
        let given = HashMap::from([(entry.clone(), entry_outputs(&inputs))]);
        let patience = Patience { since: visit.since, most: SignedDuration::from_hours(self.hours.into()) };
        let expired =
            || Setback::Expired(format!("\"{name}\" did not finish within {}.", counted(self.hours as usize, "hour")));
        let ending = visit.cx.run_aside(checked, given, visit.id(), Some(patience)).await;
        if matches!(ending, Ok(SideEnd::Finished(_) | SideEnd::Expired) | Err(Halt::Failed(_))) {
            // A model that was told of a failure would try again, and the effect might come twice.
            visit.cx.require_known_outcomes(visit.id(), name).await.map_err(|why| Setback::of(why, name))?;
        }
        let board = match ending {
            Ok(SideEnd::Finished(board)) => board,
            Ok(SideEnd::WithAPerson) => return Err(Setback::WithAPerson),
            Ok(SideEnd::Expired) => return Err(expired()),
            Err(Halt::Waiting(_)) if !patience.left_at(Timestamp::now()).is_positive() => return Err(expired()),
            Err(halt) => return Err(halt.into()),
        };
        failure_on(&board, checked).map_or(Ok(()), Err)?;
        let rows = board.table(exit, MAIN).ok_or_else(|| format!("\"{name}\" gave no rows."))?;
        // A test does run it, and lists what its own nodes would change.
        let action = visit.cx.has_effects().then(|| format!("run the workflow \"{name}\""));
        Ok(Done { action, ..Done::found(rows_for_a_model(&rows)?) })
    }

    async fn quote(&self, cx: &Context, inputs: &Inputs) -> Option<Estimate> {
        let Callee { checked, entry, .. } = &self.callee;
        checked.nodes.values().find(|node| node.asks)?;
        let given = HashMap::from([(entry.clone(), entry_outputs(&with_request(inputs, cx.node(), None)))]);
        Some(cx.quote_aside(checked, given).await)
    }
}
