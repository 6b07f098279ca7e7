//! Whether a node's wires fit its ports, and the hidden wires that it inherits.

use indexmap::IndexMap;

use super::{CheckedNode, Scope};
use crate::error::unknown;
use crate::kind::About;
use crate::kind::ports::{CORRECTIONS, CTX, KEYS, PUT_OFF, is_hidden};
use crate::workflow::{MAIN, NodeId, Source, Wire};

/// `own`, and a hidden wire for each hidden port of every node upstream.
pub fn with_inherited(own: &[Wire], nodes: &IndexMap<NodeId, CheckedNode>) -> Vec<Wire> {
    let mut wires = own.to_vec();
    for Source { node, .. } in own.iter().filter(|wire| !is_hidden(&wire.port)).map(|wire| &wire.from) {
        let source = &nodes[node];
        let passed_on = source.wires.iter().cloned();
        let offered = source
            .shapes
            .keys()
            .map(|port| Wire { from: Source { node: node.clone(), port: port.clone() }, port: port.clone() });
        for wire in passed_on
            .chain(offered)
            .filter(|wire| is_hidden(&wire.port) && ![CORRECTIONS, CTX, KEYS, PUT_OFF].contains(&wire.port.as_str()))
        {
            if !wires.contains(&wire) {
                wires.push(wire);
            }
        }
    }
    wires
}

pub fn check(about: &About, wires: &[Wire], nodes: &IndexMap<NodeId, CheckedNode>, scope: &mut Scope) {
    for Wire { from, port } in wires.iter().filter(|wire| !is_hidden(&wire.port)) {
        if about.inputs.is_empty() {
            scope.problem(None, format!("It takes no input. Remove the wire from {}.", from.node));
        } else if !about.inputs.iter().any(|input| input.name == port) {
            scope.problem(None, unknown("input port", port, about.inputs.iter().map(|input| input.name)));
        }
        // A node with problems of its own may not have said what its ports are.
        let source = &nodes[&from.node];
        if source.step.is_some() && !source.ports.iter().any(|output| output.port == from.port) {
            let cause = unknown("output port", &from.port, source.ports.iter().map(|output| output.port.as_str()));
            scope.problem(None, format!("The wire from {} is loose. {cause}", from.node));
        }
    }
    for input in about.inputs {
        match wires.iter().filter(|wire| wire.port == input.name).count() {
            0 if input.required && input.name == MAIN => scope.problem(None, "Wire a table into it."),
            0 if input.required => scope.problem(None, format!("Wire a table into its {} input.", input.name)),
            2.. if !input.many => {
                scope.problem(
                    None,
                    format!("Its {} input takes only one wire. Bring several together with Merge.", input.name),
                );
            }
            _ => {}
        }
    }
}
