//! The workflow as a document: what is saved, exported and frozen with each run.

mod bundle;
mod changes;
mod compare_setup;
mod correction;
mod disabled;
mod editing;
mod grants;
mod graph;
mod key_order;
mod paths;
mod references;
mod schema;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rowmill_table::RowId;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

pub use bundle::Bundle;
pub(crate) use changes::{Change, differing};
pub use compare_setup::{CURRENT, CompareSetup, Rule, SharedRow, SharedScore, Variant};
pub use correction::Correction;
pub(crate) use grants::SECRETS;
pub(crate) use graph::{Graph, Source, Wire};
pub(crate) use paths::is_file;
pub(crate) use references::texts_in;
pub use schema::file_schema;

use crate::error::unknown;
use crate::keys::Sieve;
use crate::{Error, Result};

/// The version of the file format that this release reads and writes.
pub const FORMAT: u32 = 1;
/// The port that an edge means when it names only a node.
pub const MAIN: &str = "main";
const MAX_FILE_BYTES: u64 = 100_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
pub struct NodeId(Arc<str>);

impl NodeId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn is_well_formed(&self) -> bool {
        !self.0.is_empty() && self.0.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    }
}

impl From<&str> for NodeId {
    fn from(id: &str) -> NodeId {
        NodeId(id.into())
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    /// Where a text editor finds the JSON Schema. Rowmill ignores it.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub schema: Option<String>,
    pub rowmill: u32,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(as = "Option<Map<String, Value>>", optional)]
    pub variables: Map<String, Value>,
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub edges: Vec<Edge>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Note>>", optional)]
    pub notes: Vec<Note>,
    #[serde(default, skip_serializing_if = "Bundle::is_empty")]
    #[ts(as = "Option<Bundle>", optional)]
    pub uses: Bundle,
}

/// `config` holds only what the user set, and need not be valid: a draft is saved as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Node {
    pub id: NodeId,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub disabled: bool,
    #[serde(default, with = "key_order")]
    #[ts(as = "Map<String, Value>")]
    #[schemars(with = "Map<String, Value>")]
    pub config: Map<String, Value>,
    /// The input rows that tests use.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<String>>")]
    pub sample: Option<Vec<RowId>>,
    /// Rows that are kept by value, and that the node can be tested on in place of its input.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "key_order")]
    #[ts(as = "Option<Vec<Map<String, Value>>>", optional)]
    #[schemars(with = "Vec<Map<String, Value>>")]
    pub pinned: Vec<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Correction>>", optional)]
    pub corrections: Vec<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<CompareSetup>,
}

impl Node {
    pub(crate) fn title(&self) -> String {
        title_of(self.id.as_str(), self.label.as_deref())
    }
}

/// A node's label, or else its id as words.
pub(crate) fn title_of(id: &str, label: Option<&str>) -> String {
    let mut letters = id.chars().map(|c| if matches!(c, '_' | '-') { ' ' } else { c });
    let as_words = || letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    label.filter(|label| !label.is_empty()).map_or_else(as_words, str::to_owned)
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Position {
    pub x: f64,
    pub y: f64,
}

/// Each end is `node`, for its main port, or `node.port`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edge {
    pub from: String,
    pub to: String,
}

/// The node and the port that an end of an edge names.
pub(crate) fn split_end(end: &str) -> (&str, &str) {
    end.split_once('.').unwrap_or((end, MAIN))
}

/// Text on the canvas, for whoever reads the workflow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub text: String,
    pub position: Position,
    pub width: u32,
    pub height: u32,
}

impl Workflow {
    pub fn read(path: &Path) -> Result<Workflow> {
        let refuse =
            |cause: &dyn fmt::Display| Error::Refused(format!("{} cannot be opened: {cause}.", path.display()));
        if path.metadata().map_err(|error| refuse(&error))?.len() > MAX_FILE_BYTES {
            return Err(refuse(&format!("it is larger than the limit of {} MB", MAX_FILE_BYTES / 1_000_000)));
        }
        let text = std::fs::read_to_string(path).map_err(|error| refuse(&error))?;
        let workflow = Workflow::parse(text.trim_start_matches('\u{feff}')).map_err(|cause| refuse(&cause))?;
        Ok(Sieve::certain(&[]).clean(workflow))
    }

    pub(crate) fn parse(text: &str) -> Result<Workflow, String> {
        // The version is read first, since a newer file may differ in any other way.
        #[derive(Deserialize)]
        struct Version {
            rowmill: u32,
        }
        let not_a_workflow = |error| format!("it is not a Rowmill workflow: {error}");
        match serde_json::from_str::<Version>(text).map_err(not_a_workflow)?.rowmill {
            FORMAT => serde_json::from_str(text).map_err(not_a_workflow),
            format => Err(format!(
                "it needs a newer release of Rowmill, one that reads format {format}; this one reads format {FORMAT}"
            )),
        }
    }

    /// Whether a file is a workflow, of any release, and not a table in JSON.
    pub fn is_in(path: &Path) -> bool {
        let names = |text: String| {
            serde_json::from_str::<HashMap<String, IgnoredAny>>(text.trim_start_matches('\u{feff}')).ok()
        };
        let is_candidate = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
            && path.metadata().is_ok_and(|about| about.is_file() && about.len() <= MAX_FILE_BYTES);
        is_candidate
            && std::fs::read_to_string(path).ok().and_then(names).is_some_and(|names| names.contains_key("rowmill"))
    }

    /// The file's text: stable and ordered, so that it diffs well.
    pub fn to_json(&self) -> String {
        key_order::unmarked(&serde_json::to_string_pretty(self).expect("a workflow is plain data")) + "\n"
    }

    /// Whether the two differ only in names, labels and positions.
    pub(crate) fn does_the_same_as(&self, other: &Workflow) -> bool {
        let same =
            |(a, b): (&Node, &Node)| (&a.id, &a.kind, a.disabled, &a.config) == (&b.id, &b.kind, b.disabled, &b.config);
        (&self.edges, &self.variables, self.nodes.len()) == (&other.edges, &other.variables, other.nodes.len())
            && self.nodes.iter().zip(&other.nodes).all(same)
    }

    pub(crate) fn node_mut(&mut self, id: &str) -> Result<&mut Node> {
        match self.nodes.iter().position(|node| node.id.as_str() == id) {
            Some(position) => Ok(&mut self.nodes[position]),
            None => Err(Error::Refused(unknown("node", id, self.nodes.iter().map(|node| node.id.as_str())))),
        }
    }
}
