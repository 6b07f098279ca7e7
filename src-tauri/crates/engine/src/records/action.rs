//! One reversible action on one record, as an agent takes it.

use indexmap::IndexMap;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::layout::Slot;
use super::record::{Record, RecordId};
use super::{Author, Clerk, DEFAULT_KEY, Place, RecordTable};
use crate::{Error, Result};

/// A field that is new is added to the table, and `Create` makes a table that is new.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Action {
    AddTag {
        key: String,
        tag: String,
    },
    RemoveTag {
        key: String,
        tag: String,
    },
    /// Never the key, the status or the tags, which are granted apart.
    SetField {
        key: String,
        field: String,
        value: String,
    },
    SetStatus {
        key: String,
        status: String,
    },
    /// Without a key, the record is given the next number.
    Create {
        key: Option<String>,
        status: String,
        tags: Vec<String>,
        fields: IndexMap<String, String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acted {
    pub key: String,
    /// Such as `add the tag "vip" to ada in contacts`.
    pub description: String,
    /// False where it was only described.
    pub is_applied: bool,
}

impl Action {
    /// Takes the action, or gives the reason why it cannot be taken. A place is acted on once.
    pub fn take(
        &self,
        db: &Connection,
        table: &str,
        (author, place): (&Author, Place),
        is_dry: bool,
    ) -> Result<Result<Acted, String>> {
        let taken = self.clerk(db, table, author, is_dry).and_then(|(mut clerk, is_made)| {
            if let Some(outcome) = clerk.recall(place)? {
                return Ok(outcome);
            }
            let planned = Error::as_refusal(self.plan(&mut clerk, is_made))?;
            let outcome = planned.as_ref().map_err(Clone::clone).map(|(_, new)| Acted {
                key: new.key.clone(),
                description: self.describe(&format!("{} in {}", new.key, clerk.table.name)),
                is_applied: !is_dry,
            });
            clerk.remember(place, &outcome)?;
            planned.iter().try_for_each(|(old, new)| clerk.put(old.as_ref(), new))?;
            clerk.finish().map(|_| outcome)
        });
        Ok(Error::as_refusal(taken)?.and_then(|outcome| outcome))
    }

    /// A clerk, and whether its table was there. A test may come before the run that will make the table.
    fn clerk<'a>(
        &self,
        db: &'a Connection,
        table: &str,
        author: &'a Author,
        is_dry: bool,
    ) -> Result<(Clerk<'a>, bool)> {
        Ok(match RecordTable::named(db, table) {
            Err(Error::Refused(_)) if is_dry || matches!(self, Action::Create { .. }) => {
                (Clerk::making(db, author, table, DEFAULT_KEY, is_dry)?, false)
            }
            found => (Clerk::new(db, author, found?, is_dry), true),
        })
    }

    /// The record as it is, and as it is to be.
    fn plan(&self, clerk: &mut Clerk, is_made: bool) -> Result<(Option<(RecordId, Record)>, Record)> {
        let key = match self {
            Action::Create { key: None, .. } => &clerk.free_key()?,
            Action::Create { key: Some(key), .. }
            | Action::AddTag { key, .. }
            | Action::RemoveTag { key, .. }
            | Action::SetField { key, .. }
            | Action::SetStatus { key, .. } => key,
        };
        let old = clerk.find(key)?;
        let mut new = match (&old, matches!(self, Action::Create { .. })) {
            (Some(_), true) => return Err(clerk.key_is_taken(key)),
            (Some((_, old)), false) => old.clone(),
            (None, false) if is_made => return Err(clerk.table.lacks(key)),
            (None, _) => Record::new(key)?,
        };
        let mut set_field = |new: &mut Record, field: &str, value| match clerk.table.slot_or_new(field)? {
            slot @ Slot::Field(_) => new.set(slot, value),
            _ => Err(Error::Refused(format!("\"{field}\" is not a field, and cannot be set as one."))),
        };
        match self {
            Action::AddTag { tag, .. } => new.add_tag(tag)?,
            Action::RemoveTag { tag, .. } => new.remove_tag(tag),
            Action::SetField { field, value, .. } => set_field(&mut new, field, value)?,
            Action::SetStatus { status, .. } => new.set(Slot::Status, status)?,
            Action::Create { status, tags, fields, .. } => {
                new.set(Slot::Status, status)?;
                tags.iter().try_for_each(|tag| new.add_tag(tag))?;
                fields.iter().try_for_each(|(field, value)| set_field(&mut new, field, value))?;
            }
        }
        Ok((old, new))
    }

    fn describe(&self, record: &str) -> String {
        match self {
            Action::AddTag { tag, .. } => format!("add the tag \"{tag}\" to {record}"),
            Action::RemoveTag { tag, .. } => format!("remove the tag \"{tag}\" from {record}"),
            Action::SetField { field, value, .. } => format!("set {field} of {record} to \"{value}\""),
            Action::SetStatus { status, .. } => format!("set the status of {record} to \"{status}\""),
            Action::Create { .. } => format!("create the record {record}"),
        }
    }
}
