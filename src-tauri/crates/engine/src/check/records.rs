//! The tables of records that a node names, or that its rows come from.

use rowmill_table::{Column, Table};

use super::Scope;
use super::scope::hash;
use crate::records::{DEFAULT_KEY, RecordTable};
use crate::share::Need;
use crate::workflow::Node;

const FIND: &str = "records.find";
const SAVE: &str = "records.save";

/// A node that finds or saves records.
pub struct RecordsNode<'a> {
    pub id: &'a str,
    pub saves: bool,
    pub table: &'a str,
    /// The column that it saves by, if it names one.
    pub key: Option<&'a str>,
}

impl<'a> RecordsNode<'a> {
    fn of(node: &'a Node) -> Option<RecordsNode<'a>> {
        let text = |setting| node.config.get(setting)?.as_str();
        let table = text("table").filter(|_| node.kind == FIND || node.kind == SAVE)?;
        Some(RecordsNode { id: node.id.as_str(), saves: node.kind == SAVE, table, key: text("key") })
    }

    pub fn is_about(&self, table: &str) -> bool {
        self.table.trim().to_lowercase() == table.trim().to_lowercase()
    }
}

impl<'a> Scope<'a> {
    /// Holds the node to its `need` of the table called `name`. The inner None is for a table that is not there yet.
    pub fn record_table(&mut self, setting: &str, name: &str, need: fn(String) -> Need) -> Option<Option<RecordTable>> {
        if name.trim().is_empty() {
            return self.refuse(Some(setting), "Choose a table of records.");
        }
        self.require(setting, [need(name.to_owned())])?;
        let found = self.accept(setting, self.find_record_table(name))?;
        let state = found.as_ref().map(|table| (table.id, table.revision));
        self.found.records_seen = hash(&(self.found.records_seen, state));
        Some(found)
    }

    pub fn find_record_table(&self, name: &str) -> crate::Result<Option<RecordTable>> {
        RecordTable::find(&self.around.store.db(), name)
    }

    /// The records of a table as they are now. One that the workflow is yet to make has none.
    pub fn read_records(&mut self, setting: &str, name: &str) -> Option<Table> {
        let is_there = self.record_table(setting, name, Need::ReadRecords)?.is_some();
        let records = match self.saver_of(name).filter(|_| !is_there) {
            Some(saver) => RecordTable::draft(name, saver.key.unwrap_or(DEFAULT_KEY)).map(|it| it.shape()),
            None => self.around.store.snapshot(name, false),
        };
        self.accept(setting, records)
    }

    /// The fields that the table has gained since the run began. As columns of its rows, they would change what later
    /// nodes have asked and done already.
    pub fn late_fields(&mut self, setting: &str, name: &str) -> Option<Vec<String>> {
        let fields = self.accept(setting, self.find_record_table(name))?.map(|table| table.fields).unwrap_or_default();
        let count = *self.around.callees.field_counts.borrow_mut().entry(name.to_owned()).or_insert(fields.len());
        Some(fields.into_iter().skip(count).filter(|field| !field.deleted).map(|field| field.name).collect())
    }

    /// A node of this workflow that saves to the table, and so makes it and its fields if need be.
    pub fn saver_of(&self, table: &str) -> Option<RecordsNode<'a>> {
        self.workflow.nodes.iter().filter_map(RecordsNode::of).find(|node| node.saves && node.is_about(table))
    }

    /// The node that made `column`, if that is one for records.
    pub fn records_node_of(&self, column: &Column) -> Option<RecordsNode<'a>> {
        self.workflow.nodes.iter().find(|node| node.id.as_str() == column.heading().origin).and_then(RecordsNode::of)
    }
}
