use async_trait::async_trait;
use serde_json::Value;

use super::{argument, with_optional};
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit, rows_for_a_model};
use crate::ai::schemas::{object, one_of};
use crate::check::Scope;
use crate::records::Query;
use crate::share::Need;

/// A table that is not there must be one that the workflow saves to, or one of those that the agent has `made`.
pub(super) fn require_table(scope: &mut Scope, name: &str, need: fn(String) -> Need, made: &[&str]) -> Option<()> {
    let is_there = scope.record_table("", name, need)?.is_some();
    if is_there || scope.saver_of(name).is_some() || made.iter().any(|table| table.eq_ignore_ascii_case(name)) {
        return Some(());
    }
    scope.refuse(None, format!("There is no table of records \"{name}\". Make it under Data."))
}

pub fn find_records(scope: &mut Scope, tables: &[String], made: &[&str]) -> Option<Offer> {
    tables.iter().try_for_each(|name| require_table(scope, name, Need::ReadRecords, made))?;
    let filters = [
        ("key", "Only the record with this key."),
        ("status", "Only records with this status."),
        ("tag", "Only records with this tag."),
        ("search", "Only records that hold this text somewhere."),
    ];
    let arguments = with_optional(object([("table", one_of(tables.iter().map(String::as_str)))]), filters);
    let description =
        "Gives the records of a table that pass every filter that you set. A record's first column is its key.";
    Some(Offer::reading("find_records", description, arguments, FindRecords))
}

struct FindRecords;

#[async_trait]
impl Tool for FindRecords {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let given = |name| Some(argument(&arguments, name).to_owned()).filter(|text| !text.trim().is_empty());
        let query = Query {
            key: given("key"),
            statuses: given("status").into_iter().collect(),
            tags: given("tag").into_iter().collect(),
            search: given("search"),
            ..Query::default()
        };
        let found = visit.cx.find_records(argument(&arguments, "table"), query).await??;
        Ok(Done::found(rows_for_a_model(&found)?))
    }
}
