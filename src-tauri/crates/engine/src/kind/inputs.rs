use rowmill_table::{RowStatus, Table};

use super::ports::{CTX, HELD, LOOKUPS, ONLY_ROW, RECORDS_READ, VARIABLES};
use crate::check::LabelColumns;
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
        self.wired_to(LOOKUPS).map(|(source, table)| (&source.node, table))
    }

    pub fn at(&self, port: &'static str) -> Option<&Table> {
        self.tables_at(port).next()
    }

    pub fn wired_to(&self, port: &'static str) -> impl Iterator<Item = (&Source, &Table)> {
        self.0.iter().filter(move |input| input.port == port).map(|input| (&input.from, &input.table))
    }

    /// The rows that each branch upstream held back.
    pub fn held(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(HELD)
    }

    /// The output of each node upstream that read records.
    pub fn records_read(&self) -> impl Iterator<Item = &Table> {
        self.tables_at(RECORDS_READ)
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
        self.0
            .iter()
            .any(|input| ![MAIN, HELD, RECORDS_READ].contains(&input.port.as_str()) && input.table.has_pending())
    }

    /// A lookup table with rows that are all failed or not run.
    pub fn wanting_lookup(&self) -> Option<&NodeId> {
        self.lookups()
            .find(|(_, table)| table.usable_coverage().is_some_and(|coverage| coverage.used == 0))
            .map(|(node, _)| node)
    }

    /// The same inputs, with the main one no better than the lookup tables that its rows will consult.
    pub fn held_to_lookups(&self) -> Inputs {
        let Some(lacking) = self.lookups().find_map(|(_, table)| table.usable_coverage()) else { return self.clone() };
        let main = self.main();
        let hold = |status: &RowStatus| if status.is_usable() { RowStatus::NotRun } else { status.clone() };
        self.with_main(&match self.wanting_lookup() {
            Some(_) => main.with_statuses(main.statuses().iter().map(hold).collect::<Vec<_>>()),
            None => main.with_coverage(main.coverage().or(Some(lacking))),
        })
    }

    pub fn with_main(&self, table: &Table) -> Inputs {
        self.map(|input| if input.port == MAIN { table.clone() } else { input.table.clone() })
    }

    /// The names of the columns that `without` takes away.
    pub fn labels(&self, labels: &LabelColumns) -> Vec<String> {
        let columns = self.0.iter().flat_map(|input| input.table.columns());
        columns.filter(|column| labels.holds(column.heading())).map(|column| column.name().to_owned()).collect()
    }

    pub fn without(&self, labels: &LabelColumns) -> Inputs {
        self.map(|input| labels.hidden_in(&input.table))
    }

    pub fn without_pending(&self) -> Inputs {
        self.map(|input| input.table.without_pending())
    }

    fn map(&self, table_for: impl Fn(&Input) -> Table) -> Inputs {
        Inputs(self.0.iter().map(|input| Input { table: table_for(input), ..input.clone() }).collect())
    }

    fn tables_at(&self, port: &'static str) -> impl Iterator<Item = &Table> {
        self.wired_to(port).map(|(_, table)| table)
    }
}
