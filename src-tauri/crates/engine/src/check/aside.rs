//! Nodes that another node holds in its settings, and runs on tables of its own making.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Map;

use super::{Checked, Restored, Scope, Surroundings, check};
use crate::files::Sources;
use crate::kind::Outputs;
use crate::kind::ports::CTX;
use crate::template::Variable;
use crate::workflow::{Edge, Node, NodeId, Workflow};

impl Scope<'_> {
    /// Checks `node` as it would be after nodes that gave these outputs, each wired to the named port of it. Takes on
    /// its secrets, files and problems. The editor offers `variables` first in its templates.
    pub fn aside(
        &mut self,
        setting: &str,
        node: Node,
        given: &HashMap<NodeId, Outputs>,
        wires: &[(NodeId, &str)],
        variables: Vec<Variable>,
    ) -> Option<Arc<Checked>> {
        let source = |(id, outputs): (&NodeId, &Outputs)| {
            Node::bare(
                id.as_str(),
                if outputs.contains_key(CTX) { "trigger.manual" } else { "table.inline" },
                Map::new(),
            )
        };
        let wire = |(from, port): &(NodeId, &str)| Edge { from: from.to_string(), to: format!("{}.{port}", node.id) };
        let (id, edges) = (node.id.clone(), wires.iter().map(wire).collect());
        let workflow = Workflow {
            schema: None,
            rowmill: self.workflow.rowmill,
            name: String::new(),
            description: None,
            variables: self.variables().clone(),
            nodes: given.iter().map(source).chain([node]).collect(),
            edges,
            notes: Vec::new(),
            uses: self.workflow.uses.clone(),
        };
        let restored = |(id, outputs): (&NodeId, &Outputs)| {
            (id.clone(), Restored { outputs: outputs.clone(), fingerprint: Default::default() })
        };
        let restored = given.iter().map(restored).collect();
        let checked =
            check(&workflow, &Surroundings { sources: &Sources::default(), restored: &restored, ..*self.around });
        for problem in &checked.problems {
            let path = problem.setting.as_ref().map_or(setting.to_owned(), |inner| format!("{setting}.{inner}"));
            self.problem(Some(&path), &problem.message);
        }
        let (inner, name) = (checked.nodes.get(&id)?, format!("{}/{id}", self.node()));
        self.take_on(inner);
        for (from, port) in wires.iter().rev() {
            self.found.inner.insert(format!("{name}/{port}"), checked.nodes.get(from)?.outline());
        }
        let mut outline = inner.outline();
        outline
            .variables
            .retain(|usual| !variables.iter().any(|own| own.expression.starts_with(&format!("{}.", usual.expression))));
        outline.variables.splice(..0, variables);
        self.found.inner.insert(name, outline);
        checked.problems.is_empty().then(|| Arc::new(checked))
    }
}
