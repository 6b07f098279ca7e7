//! The step of a node that runs a script.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexMap;
use rowmill_table::{Cells, ColumnType, Field, RowId, RowStatus, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::Program;
use super::clock::{Clock, timed};
use super::sandbox::Call;
use super::values::{Returned, returned, row_json, rows_json};
use super::world::World;
use crate::background::blocking;
use crate::kind::plain::require_clear_columns;
use crate::kind::{Inputs, Outputs, Step, main_output};
use crate::run::{Context, Halt, RowResults, Tally, Unanswered};
use crate::template::Template;
use crate::web::{Client, mention};
use crate::workflow::NodeId;

/// How many rows may be waiting for `fetch` at a time, each in a sandbox of its own.
const AT_ONCE: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    #[default]
    #[schemars(title = "Each row")]
    Entry,
    #[schemars(title = "All rows")]
    Table,
    #[schemars(title = "New rows")]
    Payload,
}

pub struct ScriptStep {
    pub program: Program,
    pub mode: Mode,
    pub columns: Vec<String>,
    pub secrets: Vec<String>,
    pub client: Arc<Client>,
    /// Gives the workflow's variables, and those that nodes have set, as JSON.
    pub variables: Template,
}

impl Mode {
    pub fn parameters(self) -> &'static str {
        if self == Mode::Entry { "row, rowIndex" } else { "rows" }
    }

    pub fn example(self) -> &'static str {
        match self {
            Mode::Entry => "return row.price * 2;",
            Mode::Table => "return rows.filter((row) => row.price > 100);",
            Mode::Payload => "return rows.length;",
        }
    }

    /// Room for the script's `columns` beside `rows`. Without any, what it returns is one column, unless
    /// that is the rows themselves.
    pub fn results(self, rows: Table, node: &NodeId, columns: &[String]) -> RowResults {
        let result = (columns.is_empty() && self != Mode::Table).then(|| "result".to_owned());
        let fields: Vec<_> =
            columns.iter().cloned().chain(result).map(|name| Field { name, kind: ColumnType::Text }).collect();
        RowResults::new(rows, node, "", &fields)
    }
}

fn fill((_, cells): &Returned, columns: &mut [Cells]) {
    columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push_json(cell));
}

fn usable(table: &Table) -> Vec<usize> {
    (0..table.len()).filter(|&row| table.statuses()[row].is_usable()).collect()
}

impl ScriptStep {
    /// What the harness is told, as JSON.
    fn setup(&self, cx: &Context, inputs: &Inputs) -> Result<String, Halt> {
        let raw = |json: String| RawValue::from_string(json).map_err(|error| Halt::Failed(error.to_string()));
        let main = inputs.main();
        require_clear_columns(&self.program.code, inputs.lookups().map(|(_, table)| table).chain([&main]))?;
        let variables = self.variables.render(&cx.moment().bindings(inputs.main(), inputs), None)?;
        let mut lookups = IndexMap::new();
        for (node, table) in inputs.lookups() {
            lookups.insert(node.as_str(), raw(rows_json(&table.filter_by_status(RowStatus::is_usable)))?);
        }
        let secrets: IndexMap<_, _> = self.secrets.iter().map(|name| (name, mention::of(name))).collect();
        Ok(json!({
            "mode": self.mode, "columns": self.columns, "secrets": secrets, "variables": raw(variables)?, "lookups": lookups,
            "now": cx.moment().now.timestamp(), "numRows": inputs.main().len(),
        })
        .to_string())
    }

    fn width(&self) -> usize {
        self.columns.len().max(usize::from(self.mode != Mode::Table))
    }

    fn in_sandbox<T>(
        &self,
        cx: &Context,
        clock: &Clock,
        setup: &str,
        work: impl FnOnce(Call, &World) -> T,
    ) -> Result<T, Halt> {
        let world = Rc::new(World::new(cx.clone(), self.client.clone()));
        match self.program.start(setup, cx.control(), clock, Some(world.clone()), |call| work(call, &world)) {
            Ok(outcome) => Ok(outcome),
            Err(Unanswered::Halted(halt)) => Err(halt),
            Err(Unanswered::Failed(reason)) => Err(Halt::Failed(reason)),
            Err(_) => Err(Halt::Failed("The script calls fetch before it has begun.".to_owned())),
        }
    }

    fn run_rows(
        &self,
        cx: &Context,
        clock: &Clock,
        setup: &str,
        table: &Table,
        results: &RowResults,
        rows: &[usize],
    ) -> Result<Tally, Halt> {
        let (reach, mut bytes) = (cx.reach(), 0);
        self.in_sandbox(cx, clock, setup, |call, world| {
            let run_row = |&row: &usize| {
                world.turn_to(table.ids()[row], reach.covers(row, table.ids()[row]));
                let mut answer = || {
                    let json = if table.statuses()[row].is_ok() {
                        call(&row_json(table, row), row)?
                    } else {
                        Err(Unanswered::Pending)?
                    };
                    bytes += json.len();
                    if bytes > self.program.limits.megabytes * 1_000_000 {
                        return Err(self.program.limits.out_of_memory().into());
                    }
                    for cells in returned(&json, self.width())?.iter().take(1) {
                        results.answer([row], |columns| fill(cells, columns));
                    }
                    Ok(Tally { done: 1, failed: 0 })
                };
                answer().or_else(|unanswered: Unanswered| unanswered.mark(results, row))
            };
            rows.iter().map(run_row).sum()
        })?
    }

    async fn each_row(self: Arc<Self>, cx: &Context, table: Table, setup: Arc<str>) -> Result<Table, Halt> {
        let (rows, results) = (usable(&table), Arc::new(self.mode.results(table.clone(), cx.node(), &self.columns)));
        let run = |rows: &[usize]| {
            let (step, context, setup, table, results, rows) =
                (self.clone(), cx.clone(), setup.clone(), table.clone(), results.clone(), rows.to_vec());
            timed(self.program.limits, cx.control(), move |clock| {
                step.run_rows(&context, clock, &setup, &table, &results, &rows)
            })
        };
        if self.client.can_call() && cx.run_id().is_some() && !cx.has_focus() {
            cx.work_through(&results, &rows, 1, AT_ONCE, run).await?;
        } else {
            run(&rows).await?;
        }
        Ok(blocking(move || results.table()).await)
    }

    fn whole_table(&self, cx: &Context, clock: &Clock, table: &Table, setup: &str) -> Result<Table, Halt> {
        let seen = usable(table);
        let coverage = table.coverage_using(seen.len());
        let outcome = match coverage {
            _ if table.has_pending() => Err(Unanswered::Pending),
            Some(_) if seen.is_empty() => Err(Unanswered::NotRun),
            _ => self.in_sandbox(cx, clock, setup, |call, _| call(&rows_json(&table.pick(seen.iter().copied())), 0))?,
        };
        let made = outcome.and_then(|json| {
            let rows = returned(&json, self.width())?;
            let base =
                if self.mode == Mode::Table { kept(table, &seen, &rows)? } else { new_rows(cx.node(), rows.len()) };
            let results = self.mode.results(base, cx.node(), &self.columns);
            rows.iter().enumerate().for_each(|(row, cells)| results.answer([row], |columns| fill(cells, columns)));
            Ok(results.table())
        });
        let made = made.or_else(|unanswered: Unanswered| {
            let base = if self.mode == Mode::Table { table.clone() } else { new_rows(cx.node(), 1) };
            let (rows, results) = (usable(&base), self.mode.results(base, cx.node(), &self.columns));
            rows.into_iter().try_for_each(|row| unanswered.clone().mark(&results, row).map(drop))?;
            Ok::<_, Halt>(results.table())
        })?;
        Ok(made.with_coverage(coverage))
    }
}

fn new_rows(node: &NodeId, count: usize) -> Table {
    Table::of_rows(node.as_str(), (0..count as u64).map(|index| RowId(0).derive(index)))
}

/// The input rows that the script returned, in its order, and then those that it was not shown.
fn kept(table: &Table, seen: &[usize], rows: &[Returned]) -> Result<Table, String> {
    let mut taken = HashSet::new();
    let source = |(position, _): &Returned| seen.get((*position)?).copied().filter(|row| taken.insert(*row));
    let order: Option<Vec<usize>> = rows.iter().map(source).collect();
    let order = order.ok_or("It returns a row twice. To make more rows than it was given, run it on New rows.")?;
    Ok(table.pick(order.into_iter().chain((0..table.len()).filter(|&row| !table.statuses()[row].is_usable()))))
}

#[async_trait]
impl Step for ScriptStep {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let mut table = inputs.main();
        if inputs.are_provisional() {
            let wait = |status: &RowStatus| if status.is_ok() { RowStatus::Pending } else { status.clone() };
            table = table.with_statuses(table.statuses().iter().map(wait).collect::<Vec<_>>());
        }
        // What is made from part of a lookup table must not pass for complete.
        let lacking = inputs.lookups().find_map(|(_, lookup)| lookup.coverage_using(usable(lookup).len()));
        table = table.with_coverage(table.coverage().or(lacking));

        let (step, context) = (self.clone(), cx.clone());
        let setup = blocking(move || step.setup(&context, &inputs.without_pending())).await?;
        Ok(main_output(match self.mode {
            Mode::Entry => self.each_row(&cx, table, setup.into()).await?,
            Mode::Table | Mode::Payload => {
                let control = cx.control().clone();
                timed(self.program.limits, &control, move |clock| self.whole_table(&cx, clock, &table, &setup)).await?
            }
        }))
    }

    fn overreach(&self) -> Option<&'static str> {
        self.client
            .can_call()
            .then_some("A script that may call hosts could change something there. Use a web request.")
    }
}
