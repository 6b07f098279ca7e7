use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::{Cell, Cells, Column, Heading, Keys, RowId, Table, Value};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{calculable, column, columns, made_from, plain, sound_rows};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Kind, Step, main_output};
use crate::template::{rounded, rounded_sum};
use crate::workflow::{MAIN, NodeId};

/// How many groups a quote allows for, where the column to group by is yet to be filled.
const UNKNOWN_GROUPS: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// A row is made for each combination of these. With none, one row covers the whole table.
    #[serde(default)]
    #[schemars(title = "Group by", extend("x-widget" = "columns"))]
    by: Vec<String>,
    /// A column for each. Empty cells are left out of every one, except a count with no column, which counts rows.
    #[serde(default)]
    #[schemars(title = "Work out", with = "BTreeMap<String, Aggregate>", extend("x-widget" = "namedRecords", "x-expects" = EXPECTED))]
    aggregates: IndexMap<String, Aggregate>,
    /// Takes "ACME  Ltd" for "Acme Ltd".
    #[serde(default)]
    #[schemars(title = "Ignore case and spacing")]
    ignore_case: bool,
}

const EXPECTED: &str = "an object of names, each with an op (count, sum, mean, min, max or list) and a column";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Aggregate {
    #[schemars(title = "As", extend("default" = "count"))]
    op: Operation,
    #[schemars(title = "Of column", extend("x-widget" = "inputColumn"))]
    column: String,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Operation {
    #[default]
    #[schemars(title = "Count")]
    Count,
    #[schemars(title = "Sum")]
    Sum,
    #[schemars(title = "Average")]
    Mean,
    #[schemars(title = "Smallest")]
    Min,
    #[schemars(title = "Largest")]
    Max,
    #[schemars(title = "List")]
    List,
}

impl Kind for Group {
    const ABOUT: About = About {
        kind: "table.group",
        title: "Group and total",
        description: "Makes a row for each group, in order of first appearance, with its counts, sums and averages, like a pivot table.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Orders by customer",
            r#"{ "by": ["customer"], "aggregates": { "orders": { "op": "count" }, "spent": { "op": "sum", "column": "total" } } }"#,
            "customer,total\nAcme,0.10\nBirch,NA\nAcme,0.20\n",
            "customer,orders,spent\nAcme,2,0.3\nBirch,1,0\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        let shape = scope.input()?;
        scope.summarise(if self.by.is_empty() {
            "The whole table".to_owned()
        } else {
            format!("By {}", self.by.join(", "))
        });
        scope.makes_new_rows(self.by.is_empty());
        let by = scope.accept("by", columns(&shape, &self.by))?;
        scope.accept(
            "aggregates",
            super::check_names(
                "column",
                1,
                by.iter().map(|column| column.name()).chain(self.aggregates.keys().map(String::as_str)),
            ),
        )?;
        let grouped = scope.accept("aggregates", self.group(&shape, scope.node()))?;
        scope.predict(&grouped);
        plain(move |cx, inputs| {
            let table = inputs.main();
            let unknown = if self.by.is_empty() { 0 } else { UNKNOWN_GROUPS };
            Ok(main_output(made_from(self.group(&sound_rows(&table), cx.node())?, &[&table], unknown, cx)))
        })
    }
}

impl Group {
    fn group(&self, table: &Table, node: &NodeId) -> Result<Table, String> {
        let by = columns(table, &self.by)?;
        let (mut keys, mut groups) = (Keys::new(by.clone(), self.ignore_case), IndexMap::<_, Vec<u32>>::new());
        (0..table.len()).for_each(|row| groups.entry(keys.of(row)).or_default().push(row as u32));
        if by.is_empty() && groups.is_empty() {
            groups.insert(0, Vec::new());
        }
        let firsts = by
            .into_iter()
            .map(|column| Ok(column.gathered(groups.values().map(|rows| Some(*rows.first()? as usize)), Cell::Null)));
        let totals = self.aggregates.iter().map(|(name, aggregate)| {
            let heading =
                Heading { name: name.trim().to_owned(), origin: node.to_string(), field: name.trim().to_owned() };
            aggregate.column(table, groups.values(), heading).map_err(|cause| format!("{name}: {cause}"))
        });
        let rows = Table::of_rows(node.as_str(), groups.keys().map(|key| RowId(*key as u64)));
        Ok(rows.with_columns(firsts.chain(totals).collect::<Result<Vec<_>, _>>()?))
    }
}

impl Aggregate {
    fn column<'a>(
        &self,
        table: &Table,
        groups: impl Iterator<Item = &'a Vec<u32>>,
        heading: Heading,
    ) -> Result<Column, String> {
        let mut cells = Cells::default();
        if self.column.is_empty() && self.op == Operation::Count {
            groups.for_each(|rows| cells.push(Cell::Json(&rows.len().to_string())));
            return Ok(Column::inferred(heading, cells));
        } else if self.column.is_empty() {
            return Err("Choose its column.".to_owned());
        }
        let find = if matches!(self.op, Operation::Count | Operation::List) { column } else { calculable };
        let source = find(table, &self.column)?;
        let filled = groups.map(|rows| {
            rows.iter().map(|&row| (source.value(row as usize), row as usize)).filter(|(value, _)| !value.is_blank())
        });
        match self.op {
            Operation::Min => {
                return Ok(source
                    .gathered(filled.map(|rows| Some(rows.min_by(|&a, &b| source.sort_order(a, b))?.1)), Cell::Null)
                    .renamed(heading));
            }
            Operation::Max => {
                return Ok(source
                    .gathered(filled.map(|rows| Some(rows.max_by(|&a, &b| source.sort_order(a, b))?.1)), Cell::Null)
                    .renamed(heading));
            }
            Operation::Count => filled.for_each(|rows| cells.push(Cell::Json(&rows.count().to_string()))),
            Operation::List => {
                filled.for_each(|rows| cells.push(Cell::Json(&list(rows.map(|(_, row)| source.cell(row))))))
            }
            Operation::Sum | Operation::Mean => {
                for rows in filled {
                    let total = Total::of(rows.map(|(value, _)| value)).ok_or_else(|| source.why_not_numbers())?;
                    if !total.fraction.is_finite() {
                        return Err("The total is too large to work out.".to_owned());
                    }
                    cells.push(total.text(self.op == Operation::Mean).as_deref().map_or(Cell::Null, Cell::Json));
                }
            }
        }
        Ok(Column::inferred(heading, cells))
    }
}

fn list<'a>(cells: impl Iterator<Item = Cell<'a>>) -> String {
    let mut json = String::from("[");
    for cell in cells {
        json += if json.len() > 1 { "," } else { "" };
        cell.write_json(&mut json);
    }
    json + "]"
}

/// Whole numbers are added exactly, and others with the error of each addition carried along.
#[derive(Default)]
struct Total {
    whole: i128,
    fraction: f64,
    error: f64,
    largest: f64,
    count: usize,
}

impl Total {
    /// None if any value is no number.
    fn of<'a>(values: impl Iterator<Item = Value<'a>>) -> Option<Total> {
        let mut total = Total::default();
        for value in values {
            total.count += 1;
            match value {
                Value::Int(whole) => total.whole += i128::from(whole),
                Value::Bool(yes) => total.whole += i128::from(yes),
                Value::Float(number) => {
                    let sum = total.fraction + number;
                    total.error += if total.fraction.abs() >= number.abs() {
                        total.fraction - sum + number
                    } else {
                        number - sum + total.fraction
                    };
                    (total.fraction, total.largest) = (sum, total.largest.max(number.abs()));
                }
                _ => return None,
            }
        }
        Some(total)
    }

    fn text(&self, is_mean: bool) -> Option<String> {
        let sum = rounded_sum(self.whole as f64 + self.fraction + self.error, self.largest);
        match is_mean {
            false if self.fraction == 0.0 => Some(self.whole.to_string()),
            false => Some(sum.to_string()),
            true => (self.count > 0).then(|| rounded(sum / self.count as f64).to_string()),
        }
    }
}
