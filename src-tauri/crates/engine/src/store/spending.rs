//! Receipts: what was spent, by run, node, row, day, workflow and model.

use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};
use rowmill_llm::Usd;
use rowmill_table::{Cell, Cells, ColumnType, Heading, RowId, Table};
use rusqlite::types::ValueRef;
use rusqlite::{Params, params};
use serde::Serialize;
use ts_rs::TS;

use super::sql::{self, RowExt};
use super::{Store, WorkflowId};
use crate::Result;
use crate::run::RunId;
use crate::workflow::NodeId;

const OF_PERIOD: &str = "day >= ?1 AND (?2 IS NULL OR workflow = ?2)";

/// `costUsd` is what is known: it leaves out the `unpriced` calls, and those that were possibly billed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SpendLine {
    pub label: String,
    pub calls: usize,
    pub unpriced: usize,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: Usd,
    /// The most that calls with no known outcome can have cost.
    pub possibly_billed_usd: Usd,
}

impl SpendLine {
    /// The whole cost, or None if any call had no price.
    pub fn exact_cost(&self) -> Option<Usd> {
        (self.unpriced == 0).then_some(self.cost_usd)
    }
}

/// Runs and tests over a number of days. Days come in order, and the other lists dearest first.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spending {
    pub total: SpendLine,
    /// What the reused answers had cost when they were first bought.
    pub saved_usd: Usd,
    /// Across the library, as it counts against the allowance.
    pub this_month_usd: Usd,
    pub by_day: Vec<SpendLine>,
    pub by_workflow: Vec<SpendLine>,
    pub by_node: Vec<SpendLine>,
    pub by_model: Vec<SpendLine>,
}

fn first_of_last(days: u16) -> Date {
    ZonedDateTime::now().date().saturating_sub((i64::from(days) - 1).days())
}

impl Store {
    /// A line for each node of the run that made a call, labelled with its id.
    pub fn spend_by_node(&self, run: RunId) -> Result<Vec<SpendLine>> {
        self.spend_lines("node", "run = ?", [run])
    }

    pub fn longest_output(&self, run: RunId, node: &NodeId) -> Result<Option<u64>> {
        let query = "SELECT max(output_tokens) FROM attempts WHERE run = ? AND node = ?";
        Ok(self.connect()?.query_row(query, params![run, node.as_str()], |row| row.get(0))?)
    }

    /// How many batches the run waits for, and what is reserved for its own.
    pub fn batches_of_run(&self, run: RunId) -> Result<(usize, Usd)> {
        let query = "SELECT (SELECT count(*) FROM awaited WHERE run = ?1), sum(reserved) FROM batches WHERE run = ?1";
        Ok(self.db().query_one(query, [run], |row| Ok((row.get(0)?, row.usd(1)?.unwrap_or_default())))?)
    }

    pub fn spend_of_run(&self, run: RunId) -> Result<SpendLine> {
        Ok(self.spend_lines("'Total'", "run = ?", [run])?.pop().unwrap_or_default())
    }

    pub fn spending(&self, workflow: Option<WorkflowId>, days: u16) -> Result<Spending> {
        let since = first_of_last(days);
        let by = |label| self.spend_lines(label, OF_PERIOD, params![since.to_string(), workflow]);
        let spent = by("day")?;
        let line_of = |day: Date| {
            let label = day.to_string();
            spent
                .iter()
                .find(|line| line.label == label)
                .cloned()
                .unwrap_or(SpendLine { label, ..SpendLine::default() })
        };
        let month = self.spend_lines("''", "day >= ?", [ZonedDateTime::now().date().first_of_month().to_string()])?;
        let query = "SELECT record ->> 'savedUsd' FROM run_nodes JOIN runs ON id = run
                     WHERE date(started_at / 1000, 'unixepoch', 'localtime') >= ?1 AND (?2 IS NULL OR workflow = ?2)";
        let saved = sql::all(&self.db(), query, params![since.to_string(), workflow], |row| row.get::<_, f64>(0))?;
        Ok(Spending {
            total: by("'Total'")?.pop().unwrap_or_default(),
            saved_usd: saved.into_iter().filter_map(|dollars| Usd::try_from(dollars).ok()).sum(),
            this_month_usd: month.iter().map(|line| line.cost_usd + line.possibly_billed_usd).sum(),
            by_day: since.series(1.day()).take(days.into()).map(line_of).collect(),
            by_workflow: by("name")?,
            by_node: by(if workflow.is_some() { "node" } else { "name || ' / ' || node" })?,
            by_model: by("model")?,
        })
    }

    fn spend_lines(&self, label: &str, condition: &str, params: impl Params) -> Result<Vec<SpendLine>> {
        let query = format!(
            "SELECT {label}, sum(calls), sum(unpriced), sum(input_tokens), sum(output_tokens), sum(cost), sum(doubtful)
             FROM spend JOIN runs ON id = run WHERE {condition} GROUP BY 1 ORDER BY 6 DESC, 2 DESC"
        );
        Ok(sql::all(&self.db(), &query, params, |row| {
            Ok(SpendLine {
                label: row.get(0)?,
                calls: row.get(1)?,
                unpriced: row.get(2)?,
                input_tokens: row.get(3)?,
                output_tokens: row.get(4)?,
                cost_usd: row.usd(5)?.unwrap_or_default(),
                possibly_billed_usd: row.usd(6)?.unwrap_or_default(),
            })
        })?)
    }

    /// A line for each day, run, node and model.
    pub fn spending_table(&self, workflow: Option<WorkflowId>, days: u16) -> Result<Table> {
        let query = format!(
            "SELECT day, name AS workflow, run, iif(test, 'test', 'run') AS kind, node, model, calls, input_tokens, output_tokens,
                    iif(unpriced, 'unknown', cost) AS cost_usd, doubtful AS possibly_billed_usd
             FROM spend JOIN runs ON id = run WHERE {OF_PERIOD} ORDER BY day, run"
        );
        self.table_of(&query, params![first_of_last(days).to_string(), workflow])
    }

    /// A line for each row that the run made a call for. Rows are numbered from 1.
    pub fn receipt(&self, run: RunId) -> Result<Table> {
        let query = "SELECT node, row_index + 1 AS row, count(*) AS attempts, group_concat(DISTINCT coalesce(served_model, model)) AS model,
                            sum(input_tokens) AS input_tokens, sum(cache_read_tokens) AS cached_input_tokens,
                            sum(output_tokens) AS output_tokens, sum(elapsed_ms) AS milliseconds,
                            iif(sum(cost IS NULL AND elapsed_ms IS NOT NULL AND error IS NULL), 'unknown', coalesce(sum(cost), 0)) AS cost_usd,
                            sum(iif(cost IS NULL, reserved, 0)) AS possibly_billed_usd,
                            max(rows_in_call) AS rows_in_call, iif(max(batched), 'yes', 'no') AS batch
                     FROM attempts WHERE run = ? GROUP BY node, row_index ORDER BY node, row_index";
        self.table_of(query, [run])
    }

    /// The result of a query as a table. Columns whose names end in `_usd` are written as dollars.
    fn table_of(&self, query: &str, params: impl Params) -> Result<Table> {
        let db = self.connect()?;
        let mut statement = db.prepare(query)?;
        let mut columns: Vec<_> = statement.column_names().map(|name| (name.to_owned(), Cells::default())).collect();
        let mut rows = statement.query(params)?;
        while let Some(row) = rows.next()? {
            for (position, (name, cells)) in columns.iter_mut().enumerate() {
                match row.get_ref(position)? {
                    ValueRef::Integer(amount) if name.ends_with("_usd") => {
                        cells.push(Cell::Json(&f64::from(Usd::from_picodollars(amount)).to_string()));
                    }
                    ValueRef::Integer(number) => cells.push(Cell::Json(&number.to_string())),
                    other => cells.push(other.as_str().map_or(Cell::Null, Cell::Text)),
                }
            }
        }
        let table = Table::of_rows("", (0..columns[0].1.len() as u64).map(RowId));
        Ok(columns.into_iter().fold(table, |table, (name, cells)| {
            table.with_column(Heading { field: name.clone(), name, origin: String::new() }, ColumnType::Text, cells)
        }))
    }
}
