//! Which records are wanted.

use rowmill_table::{Column, Table};

use super::record::{folded_key, is_alike, tags_in};
use super::{STATUS, TAGS};
use crate::kind::plain::column;

/// A record must pass every test that is given. Except in a key that is no email address, letter case is ignored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query {
    pub key: Option<String>,
    /// Any one of these.
    pub statuses: Vec<String>,
    /// All of these.
    pub tags: Vec<String>,
    /// None of these.
    pub without_tags: Vec<String>,
    /// Fields, each with the text that it is to hold.
    pub fields: Vec<(String, String)>,
    /// Text that is somewhere in the record.
    pub search: Option<String>,
}

impl Query {
    /// The wanted rows of a table of records, whose first column is their key.
    pub fn select(&self, records: &Table) -> Result<Table, String> {
        let mut rows: Vec<usize> = (0..records.len()).collect();
        let mut keep = |column: &Column, passes: &dyn Fn(&str) -> bool| {
            rows.retain(|&row| passes(&column.cell(row).flat_text()));
        };
        if let Some(key) = &self.key {
            keep(&records.columns()[0], &|text| folded_key(text) == folded_key(key));
        }
        if !self.statuses.is_empty() {
            keep(column(records, STATUS)?, &|text| self.statuses.iter().any(|status| is_alike(status, text)));
        }
        for (field, value) in &self.fields {
            keep(column(records, field)?, &|text| is_alike(value, text));
        }
        if !self.tags.is_empty() || !self.without_tags.is_empty() {
            keep(column(records, TAGS)?, &|text| {
                let has = |wanted: &String| tags_in(text).any(|tag| is_alike(tag, wanted));
                self.tags.iter().all(has) && !self.without_tags.iter().any(has)
            });
        }
        if let Some(search) = self.search.as_deref().map(str::to_lowercase) {
            let holds = |column: &Column, row| column.cell(row).text().to_lowercase().contains(&search);
            rows.retain(|&row| records.columns().iter().any(|column| holds(column, row)));
        }
        Ok(if rows.len() == records.len() { records.clone() } else { records.pick(rows) })
    }
}
