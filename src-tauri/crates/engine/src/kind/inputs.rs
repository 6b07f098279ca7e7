use rowmill_table::Table;

use super::ports::{CTX, HELD, LOOKUPS, ONLY_ROW, VARIABLES};
use crate::workflow::{MAIN, NodeId, Source, Wire};

/// The tables that reach a node. During a check they have their columns but no rows.
#[derive(Debug, Clone)]
pub struct Inputs(Vec<Input>);

#[derive(Debug, Clone)]
struct Input {
    port: String,
    from: Source,
    table: Table,
}

impl Inputs {
    /// The tables that `table_on` finds for `wires`, or None if any is not there.
    pub fn gather(wires: &[Wire], table_on: impl Fn(&Wire) -> Option<Table>) -> Option<Inputs> {
        let input =
            |wire: &Wire| Some(Input { port: wire.port.clone(), from: wire.from.clone(), table: table_on(wire)? });
        wires.iter().map(input).collect::<Option<_>>().map(Inputs)
    }

    /// The main input, which is empty if nothing is wired to it.
    pub fn main(&self) -> Table {
        self.all_main().next().cloned().unwrap_or_else(|| Table::of_rows("", []))
    }

    pub fn all_main(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(MAIN)
    }

    pub fn lookups(&self) -> impl Iterator<Item = (&NodeId, &Table)> {
        self.0.iter().filter(|input| input.port == LOOKUPS).map(|input| (&input.from.node, &input.table))
    }

    /// Each main input, with the output that it comes from.
    pub fn sourced_main(&self) -> impl Iterator<Item = (&Source, &Table)> {
        self.0.iter().filter(|input| input.port == MAIN).map(|input| (&input.from, &input.table))
    }

    /// The rows that each branch upstream held back.
    pub fn held(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(HELD)
    }

    /// The output of each node upstream that gives just one row.
    pub fn only_rows(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(ONLY_ROW)
    }

    /// A row of variables from each node upstream that sets any, the earliest first.
    pub fn variables(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(VARIABLES)
    }

    /// The trigger's payload, as one row.
    pub fn ctx(&self) -> Option<&Table> {
        self.tables_at(CTX).next()
    }

    /// Whether a table that templates see in full still has answers to come.
    pub fn are_provisional(&self) -> bool {
        self.0.iter().any(|input| input.port != MAIN && input.port != HELD && input.table.has_pending())
    }

    pub fn with_main(&self, table: &Table) -> Inputs {
        self.map(|input| if input.port == MAIN { table.clone() } else { input.table.clone() })
    }

    pub fn without_pending(&self) -> Inputs {
        self.map(|input| input.table.without_pending())
    }

    fn map(&self, table_for: impl Fn(&Input) -> Table) -> Inputs {
        Inputs(self.0.iter().map(|input| Input { table: table_for(input), ..input.clone() }).collect())
    }

    fn tables_at(&self, port: &'static str) -> impl Iterator<Item = &Table> {
        self.0.iter().filter(move |input| input.port == port).map(|input| &input.table)
    }
}
