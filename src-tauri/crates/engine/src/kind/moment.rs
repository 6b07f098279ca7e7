use jiff::ZonedDateTime;
use rowmill_table::Table;
use serde_json::{Map, Value};

use super::Inputs;
use crate::Result;
use crate::journal::Reader;
use crate::store::Store;
use crate::template::Bindings;

/// What a step reads, besides its inputs, to work out its requests. It can change nothing.
pub struct Moment<'a> {
    pub now: &'a ZonedDateTime,
    pub variables: &'a Map<String, Value>,
    pub store: &'a Store,
}

impl Moment<'_> {
    /// What templates see, with `table` as their rows.
    pub fn bindings(&self, table: Table, inputs: &Inputs) -> Bindings {
        Bindings::new(table, inputs, self.variables, self.now)
    }

    pub fn read_journal(&self) -> Result<Reader> {
        Reader::open(self.store)
    }
}
