use rowmill_table::RowId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// What a person has said about one row's answer. Both kinds of value serve as labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    #[schemars(with = "String")]
    pub row: RowId,
    /// The input columns that the node read for this row.
    pub reads: Vec<String>,
    /// A hash of the row's cells in those columns. The correction holds for as long as it matches.
    pub input: String,
    /// Values that take the place of the model's, by field.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(as = "Option<Map<String, Value>>", optional)]
    pub fixed: Map<String, Value>,
    /// Values that the model gave and that were found right. They change no later answer.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(as = "Option<Map<String, Value>>", optional)]
    pub confirmed: Map<String, Value>,
}
