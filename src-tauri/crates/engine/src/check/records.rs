//! The tables of records that a node names.

use super::Scope;
use crate::records::RecordTable;
use crate::share::Need;

impl Scope<'_> {
    /// Holds the node to its `need` of the table called `name`. The inner None is for a table that is not there yet.
    pub fn record_table(&mut self, setting: &str, name: &str, need: fn(String) -> Need) -> Option<Option<RecordTable>> {
        if name.trim().is_empty() {
            return self.refuse(Some(setting), "Choose a table of records.");
        }
        self.require(setting, [need(name.to_owned())])?;
        let found = RecordTable::find(&self.around.store.db(), name);
        self.accept(setting, found)
    }
}
