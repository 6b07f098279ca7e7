//! What the editor draws a workflow from.

use indexmap::IndexMap;
use rowmill_table::{Column, ColumnInfo};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{Checked, CheckedNode};
use crate::Problem;
use crate::ai::RunOn;
use crate::kind::ports::Branch;
use crate::template::Variable;
use crate::workflow::NodeId;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Outline {
    pub problems: Vec<Problem>,
    pub nodes: IndexMap<NodeId, NodeOutline>,
    /// Each node that another holds in its settings as `outer/inner`, and what it takes in as `outer/inner/port`.
    pub inner: IndexMap<String, NodeOutline>,
    /// The disabled nodes, and those that they cut off.
    pub skipped: Vec<NodeId>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NodeOutline {
    /// A line for under the node's title.
    pub summary: String,
    pub notes: Vec<String>,
    /// Set for a node that calls a model.
    pub run_on: Option<RunOn>,
    /// Whether the node gives one row for the whole table.
    pub whole_table: bool,
    /// The ports that can be wired.
    pub outputs: Vec<PortOutline>,
    pub variables: Vec<Variable>,
    /// What the node makes from its other settings, by the setting that it goes with.
    pub generated: Map<String, Value>,
}

/// `columns` is empty where they are not known yet.
#[derive(Debug, Clone, Serialize, TS)]
pub struct PortOutline {
    pub port: String,
    pub label: String,
    pub columns: Vec<ColumnInfo>,
}

impl Checked {
    pub fn outline(&self) -> Outline {
        Outline {
            problems: self.problems.clone(),
            inner: self.nodes.values().flat_map(|node| node.inner.clone()).collect(),
            skipped: self.skipped.clone(),
            nodes: self.nodes.iter().map(|(id, node)| (id.clone(), node.outline())).collect(),
        }
    }
}

impl CheckedNode {
    pub(super) fn outline(&self) -> NodeOutline {
        let port = |Branch { port, label, .. }: &Branch| PortOutline {
            port: port.clone(),
            label: label.clone(),
            columns: self.shapes.get(port).iter().flat_map(|shape| shape.columns()).map(Column::info).collect(),
        };
        NodeOutline {
            summary: self.summary.clone(),
            notes: [&self.details[..], &self.notes].concat(),
            run_on: self.run_on,
            whole_table: self.whole_table,
            outputs: self.ports.iter().map(port).collect(),
            variables: self.variables.clone(),
            generated: self.generated.clone(),
        }
    }
}
