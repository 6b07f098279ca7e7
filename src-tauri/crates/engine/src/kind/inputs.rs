use rowmill_table::Table;

use crate::workflow::{Graph, MAIN, NodeId, Source};

/// The port for tables that a node's templates can read in full.
pub const LOOKUPS: &str = "lookups";

/// The tables on a node's input ports. During a check they have their columns but no rows.
#[derive(Debug, Clone)]
pub struct Inputs(Vec<Input>);

#[derive(Debug, Clone)]
struct Input {
    port: String,
    from: NodeId,
    table: Table,
}

impl Inputs {
    /// The tables that `table_at` finds for the wires into `node`, or None if any is not there.
    pub fn gather(graph: &Graph, node: &NodeId, table_at: impl Fn(&Source) -> Option<Table>) -> Option<Inputs> {
        let wires = graph.wires_into(node).iter();
        let inputs = wires.map(|wire| {
            Some(Input { port: wire.port.clone(), from: wire.from.node.clone(), table: table_at(&wire.from)? })
        });
        inputs.collect::<Option<_>>().map(Inputs)
    }

    /// The main input, which is empty if nothing is wired to it.
    pub fn main(&self) -> Table {
        self.at(MAIN).next().map_or_else(|| Table::of_rows([]), |(_, table)| table.clone())
    }

    pub fn lookups(&self) -> impl Iterator<Item = (&NodeId, &Table)> {
        self.at(LOOKUPS)
    }

    pub fn without_pending(&self) -> Inputs {
        Inputs(self.0.iter().map(|input| Input { table: input.table.without_pending(), ..input.clone() }).collect())
    }

    fn at(&self, port: &'static str) -> impl Iterator<Item = (&NodeId, &Table)> {
        self.0.iter().filter(move |input| input.port == port).map(|input| (&input.from, &input.table))
    }
}
