//! Reversible actions on records. A grant fixes the action, the table and the field, and may fix the record and the values.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::records::require_table;
use super::{argument, slug};
use crate::ai::agent::{Done, Offer, Setback, Tool, Visit};
use crate::ai::same_label;
use crate::ai::schemas::{object, one_of, text};
use crate::check::Scope;
use crate::kind::plain::column;
use crate::records::{Action, Actor};
use crate::share::Need;

const MAX_TAGS_LISTED: usize = 100;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct RecordGrant {
    #[schemars(title = "Action")]
    action: Verb,
    #[schemars(title = "Table")]
    table: String,
    /// The column that holds the key of the one record that a row may touch. Without it, the agent names any record.
    #[schemars(title = "Record")]
    key_column: Option<String>,
    /// The one that `setField` sets, or those that `create` fills.
    #[schemars(title = "Fields")]
    fields: Vec<String>,
    /// The only tags, values or statuses that it may use. Without any: a tag that is in use, or any value or status.
    #[schemars(title = "Pool")]
    pool: Vec<String>,
    #[schemars(title = "May make up new tags")]
    allow_new: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Verb {
    #[default]
    #[schemars(title = "Add a tag")]
    AddTag,
    #[schemars(title = "Remove a tag")]
    RemoveTag,
    #[schemars(title = "Set a field")]
    SetField,
    #[schemars(title = "Set the status")]
    SetStatus,
    #[schemars(title = "Create a record")]
    Create,
}

impl RecordGrant {
    /// The table that it makes, if that is not there.
    pub fn makes(&self) -> Option<&str> {
        (self.action == Verb::Create).then_some(&self.table)
    }

    pub fn offer(&self, scope: &mut Scope, made: &[&str]) -> Option<Offer> {
        let RecordGrant { action, table, fields, pool, .. } = self;
        require_table(scope, table, Need::ChangeRecords, made)?;
        if let Some(name) = self.key_column() {
            let input = scope.input().and(scope.inputs())?.main();
            scope.accept("", column(&input, name))?;
        }
        let flaw = match action {
            Verb::SetField if fields.len() != 1 => Some(format!("Name the one field of {table} that it may set.")),
            Verb::Create if fields.is_empty() => Some(format!("Name the fields of {table} that it may fill.")),
            _ if self.allow_new && !pool.is_empty() => {
                Some("It keeps to its pool, so it cannot also make up tags.".to_owned())
            }
            _ => None,
        };
        scope.accept("", flaw.map_or(Ok(()), Err))?;

        let whose = match self.key_column() {
            Some(_) => format!("this row's record in {table}"),
            None => format!("a record in {table}"),
        };
        let (name, description, value) = match action {
            Verb::AddTag => ("add_tag".to_owned(), format!("Adds a tag to {whose}."), "tag"),
            Verb::RemoveTag => ("remove_tag".to_owned(), format!("Removes a tag from {whose}."), "tag"),
            Verb::SetField => (format!("set_{}", slug(&fields[0])), format!("Sets {} of {whose}.", fields[0]), "value"),
            Verb::SetStatus => ("set_status".to_owned(), format!("Sets the status of {whose}."), "status"),
            Verb::Create => ("create".to_owned(), format!("Creates a record in {table}."), "status"),
        };
        let free = text(if self.keeps_to_tags_in_use() { "One that is in use already." } else { "" });
        let creates = *action == Verb::Create;
        let properties = [
            (self.key_column().is_none() && !creates).then(|| ("key", text("The record's key."))),
            creates.then(|| ("fields", object(fields.iter().map(|field| (field.as_str(), text("")))))),
            if pool.is_empty() {
                (!creates).then_some((value, free))
            } else {
                Some((value, one_of(pool.iter().map(String::as_str))))
            },
        ];
        let tool = Act { grant: self.clone(), value, tags_in_use: OnceCell::new() };
        Some(Offer::acting(
            format!("{name}_in_{}", slug(table)),
            description,
            object(properties.into_iter().flatten()),
            tool,
        ))
    }

    fn key_column(&self) -> Option<&str> {
        self.key_column.as_deref().filter(|name| !name.is_empty())
    }

    fn keeps_to_tags_in_use(&self) -> bool {
        matches!(self.action, Verb::AddTag | Verb::RemoveTag) && self.pool.is_empty() && !self.allow_new
    }
}

struct Act {
    grant: RecordGrant,
    /// The name of the argument that the pool binds.
    value: &'static str,
    tags_in_use: OnceCell<Vec<String>>,
}

impl Act {
    fn key(&self, arguments: &Value, visit: &Visit) -> Result<Option<String>, String> {
        let Some(name) = self.grant.key_column() else { return Ok(arguments["key"].as_str().map(str::to_owned)) };
        let rows = visit.rows();
        match rows.len() {
            1 => Ok(Some(column(&rows, name)?.cell(0).text().to_owned())),
            _ => Err("It is working on the whole table, so no one row has a record.".to_owned()),
        }
    }

    async fn value(&self, arguments: &Value, visit: &Visit<'_>) -> Result<String, Setback> {
        let value = argument(arguments, self.value);
        if !self.grant.keeps_to_tags_in_use() {
            return Ok(value.to_owned());
        }
        let tags = self.tags_in_use.get_or_try_init(|| visit.cx.tags_in_use(&self.grant.table)).await?;
        let found = tags.iter().find(|tag| *tag == value).or_else(|| tags.iter().find(|tag| same_label(tag, value)));
        found.cloned().ok_or_else(|| {
            let listed = Value::from(&tags[..tags.len().min(MAX_TAGS_LISTED)]);
            Setback::Refused(format!("The tag \"{value}\" is not in use, and it may make up none. These are: {listed}"))
        })
    }
}

#[async_trait]
impl Tool for Act {
    async fn call(&self, arguments: Value, visit: &Visit<'_>) -> Result<Done, Setback> {
        let RecordGrant { action, table, fields, .. } = &self.grant;
        let (given_key, value) = (self.key(&arguments, visit)?, self.value(&arguments, visit).await?);
        let key = given_key.clone().unwrap_or_default();
        let action = match action {
            Verb::AddTag => Action::AddTag { key, tag: value },
            Verb::RemoveTag => Action::RemoveTag { key, tag: value },
            Verb::SetField => Action::SetField { key, field: fields[0].clone(), value },
            Verb::SetStatus => Action::SetStatus { key, status: value },
            Verb::Create => {
                let fields = fields.iter().map(|name| (name.clone(), argument(&arguments["fields"], name).to_owned()));
                Action::Create { key: given_key, status: value, tags: Vec::new(), fields: fields.collect() }
            }
        };
        let acted = visit.cx.act_on_record(Actor::Agent, (visit.row, visit.number), table, action).await??;
        Ok(Done::acted(acted.description))
    }
}
