use std::collections::HashMap;

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use rowmill_table::{Cell, ColumnType, Field, Heading, counted};
use serde_json::Value;

use super::{argument, slug};
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit, rows_for_a_model};
use crate::ai::schemas::{object, text};
use crate::check::{Callee, Scope, entry_outputs};
use crate::kind::Inputs;
use crate::run::{Halt, Patience, SideEnd};
use crate::workflow::{MAIN, NodeId};

const REQUEST: &str = "request";

pub fn run_workflow(scope: &mut Scope, name: &str, hours: u32) -> Option<Offer> {
    let inputs = with_request(&scope.input().and(scope.inputs())?, scope.node(), "");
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

fn with_request(inputs: &Inputs, node: &NodeId, request: &str) -> Inputs {
    let (rows, field) = (inputs.main(), Field { name: REQUEST.to_owned(), kind: ColumnType::Text });
    let heading = Heading::for_fields(rows.names(), node.as_str(), "", &[field]).remove(0);
    inputs.with_main(&rows.with_column(
        heading,
        ColumnType::Text,
        rows.ids().iter().map(|_| Cell::Text(request)).collect(),
    ))
}

struct Delegate {
    callee: Callee,
    hours: u32,
}

#[async_trait]
impl Tool for Delegate {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let Callee { checked, entry, exit, name, .. } = &self.callee;
        let inputs = with_request(visit.inputs, visit.cx.node(), argument(&arguments, REQUEST));
        let given = HashMap::from([(entry.clone(), entry_outputs(&inputs))]);
        let patience = Patience { since: visit.since, most: SignedDuration::from_hours(self.hours.into()) };
        let expired =
            || Setback::Expired(format!("\"{name}\" did not finish within {}.", counted(self.hours as usize, "hour")));
        let board = match visit.cx.run_aside(checked, given, visit.id(), Some(patience)).await {
            Ok(SideEnd::Finished(board)) => board,
            Ok(SideEnd::WithAPerson) => return Err(Setback::WithAPerson),
            Ok(SideEnd::Expired) => return Err(expired()),
            Err(Halt::Waiting(_)) if !patience.left_at(Timestamp::now()).is_positive() => return Err(expired()),
            Err(halt) => return Err(halt.into()),
        };
        let rows = board.table(exit, MAIN).ok_or_else(|| format!("\"{name}\" gave no rows."))?;
        // A test does run it, and lists what its own nodes would change.
        let action = visit.cx.has_effects().then(|| format!("run the workflow \"{name}\""));
        Ok(Done { action, ..Done::found(rows_for_a_model(&rows)?) })
    }
}
