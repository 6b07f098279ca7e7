//! Ports whose names mean something to the engine.
//!
//! A name that starts with `#` is a hidden port. The user cannot wire it: what a node gives there
//! reaches every node after it.

use serde::Serialize;
use ts_rs::TS;

use crate::workflow::MAIN;

/// Tables that a node's templates can read in full.
pub const LOOKUPS: &str = "lookups";
/// Where it is wired, failed rows leave a node by it.
pub const ERROR: &str = "error";
/// The branch for rows that take no other.
pub const OTHERWISE: &str = "otherwise";

/// Rows that took no branch because they had failed or were not run.
pub const HELD: &str = "#held";
/// Rows as they left a node that read records, to tell which of their cells have changed since.
pub const RECORDS_READ: &str = "#recordsRead";
pub const VARIABLES: &str = "#variables";
/// A node's output, where that is a single row.
pub const ONLY_ROW: &str = "#row";
/// A trigger's payload, which reaches every node that takes input.
pub const CTX: &str = "#ctx";

/// A key for each row of the main output, to be remembered once that row is finished.
pub const KEYS: &str = "#keys";
/// Rows that were left for a later run.
pub const PUT_OFF: &str = "#putOff";

/// How the node's corrections stand, with a row for each.
pub const CORRECTIONS: &str = "#corrections";

pub fn is_hidden(port: &str) -> bool {
    port.starts_with('#')
}

/// Whether a branch of the user's may not have this name.
pub fn is_reserved(port: &str) -> bool {
    is_hidden(port) || [MAIN, ERROR, OTHERWISE].contains(&port)
}

#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct InputPort {
    pub name: &'static str,
    pub description: &'static str,
    pub required: bool,
    /// Whether it takes more than one wire.
    pub many: bool,
}

impl InputPort {
    pub(crate) const ROWS: InputPort =
        InputPort { name: MAIN, description: "The rows to work on", required: true, many: false };
    pub(crate) const LOOKUPS: InputPort = InputPort {
        name: LOOKUPS,
        description: "Tables that templates can read in full, as lookups.<node>",
        required: false,
        many: true,
    };
}

/// An output port that takes some of a node's rows.
#[derive(Debug, Clone)]
pub struct Branch {
    pub port: String,
    pub label: String,
    /// Whether a row that takes it can take no other exclusive branch of the node.
    pub is_exclusive: bool,
}

impl Branch {
    pub fn new(port: impl Into<String>) -> Branch {
        let port = port.into();
        Branch { label: port.clone(), port, is_exclusive: true }
    }
}
