use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rowmill_table::{Cell, Cells, Column, Heading, RowStatus, Table, counted};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{column, columns, plain};
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Inputs, Kind, Step, main_output};
use crate::run::{Context, Halt};
use crate::template::{RenderError, Template};
use crate::workflow::{MAIN, NodeId};

#[derive(Deserialize, JsonSchema)]
pub struct Columns {
    /// A formula for each new column, much as in Excel. Start typing a column's or a function's name to choose it. A name that exists replaces that column.
    #[serde(default)]
    #[schemars(title = "Formulas", with = "BTreeMap<String, String>", extend("x-widget" = "formulas"))]
    set: IndexMap<String, String>,
    /// The new name for each of these columns.
    #[serde(default)]
    #[schemars(title = "Rename", with = "BTreeMap<String, String>", extend("x-widget" = "renames"))]
    rename: IndexMap<String, String>,
    /// Columns to leave out.
    #[serde(default)]
    #[schemars(title = "Drop", extend("x-widget" = "columns"))]
    drop: Vec<String>,
    /// These come first, in the order that they are chosen, and the others follow.
    #[serde(default)]
    #[schemars(title = "Put first", extend("x-widget" = "orderedColumns"))]
    order: Vec<String>,
}

impl Kind for Columns {
    const ABOUT: About = About {
        kind: "table.columns",
        title: "Edit columns",
        description: "Adds columns by formula, and renames, drops and reorders them.",
        category: Category::Table,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[Example::plain(
            "A total, and a tidy name",
            r#"{ "set": { "total": "row.qty * row.price", "name": "PROPER(TRIM(row.name))" }, "rename": { "qty": "quantity" }, "drop": ["price"] }"#,
            "name,qty,price\n ada LOVELACE,3,1.10\n",
            "name,quantity,total\nAda Lovelace,3,3.3\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.offer_names(true);
        scope.summarise(if self.set.is_empty() { String::new() } else { counted(self.set.len(), "formula") });
        let (mut shape, mut formulas) = (scope.input()?, Vec::new());
        for (name, source) in &self.set {
            formulas.push(match (name.trim(), source.trim()) {
                ("", _) | (_, "") => scope.refuse(Some("set"), "Give each formula a name and a value."),
                (name, _) => scope.formula_over("set", name, source, &shape).map(|formula| (name.to_owned(), formula)),
            });
            shape = with_cells(&shape, scope.node(), name.trim(), Cells::default());
        }
        let arranged = self.arrange(&shape).map_err(|(setting, cause)| scope.problem(Some(setting), cause)).ok()?;
        scope.predict(&arranged);
        let formulas: Vec<_> = formulas.into_iter().collect::<Option<_>>()?;
        plain(move |cx, inputs| {
            let table = formulas
                .iter()
                .try_fold(inputs.main(), |table, (name, formula)| calculate(&table, name, formula, cx, inputs))?;
            Ok(main_output(self.arrange(&table).map_err(|(_, cause)| cause)?))
        })
    }
}

impl Columns {
    /// Every setting names columns as they were before any was renamed. An error comes with its setting.
    fn arrange(&self, table: &Table) -> Result<Table, (&'static str, String)> {
        let dropped = columns(table, &self.drop).map_err(|cause| ("drop", cause))?;
        let first = columns(table, &self.order).map_err(|cause| ("order", cause))?;
        let renames = self.rename.iter().map(|(old, new)| Ok((column(table, old)?.name(), new.trim())));
        let renames: IndexMap<&str, &str> = renames.collect::<Result<_, _>>().map_err(|cause| ("rename", cause))?;

        let ordered: IndexMap<&str, &Column> =
            first.into_iter().chain(table.columns()).map(|column| (column.name(), column)).collect();
        let kept = ordered.into_values().filter(|column| !dropped.iter().any(|other| other.name() == column.name()));
        let renamed = |column: &Column| match renames.get(column.name()) {
            Some(name) => column.renamed(Heading { name: (*name).to_owned(), ..column.heading().clone() }),
            None => column.clone(),
        };
        let arranged = table.with_columns(kept.map(renamed));
        if !renames.is_empty() {
            super::check_names("column", 0, arranged.names()).map_err(|cause| ("rename", cause))?;
        }
        if arranged.columns().is_empty() { Err(("drop", "Keep at least one column.".to_owned())) } else { Ok(arranged) }
    }
}

fn calculate(table: &Table, name: &str, formula: &Template, cx: &Context, inputs: &Inputs) -> Result<Table, Halt> {
    let bindings = cx.moment().bindings(table.clone(), inputs);
    let (mut cells, mut changes, mut evaluator) = (Cells::default(), Vec::new(), formula.evaluator(&bindings));
    let replaced = table.columns().iter().find(|column| column.name() == name);
    for (row, before) in table.statuses().iter().enumerate() {
        cx.control().check()?;
        let status = match before.is_usable().then(|| {
            evaluator.evaluate(row).and_then(|value| {
                if bindings.has_guessed() { Ok(false) } else { value.push_to(&mut cells).map(|()| true) }
            })
        }) {
            Some(Ok(true)) => continue,
            Some(Err(error @ RenderError::TooMuchWork)) => {
                return Err(format!("{name} cannot be worked out: {error}.").into());
            }
            Some(Err(error)) if !bindings.has_guessed() => {
                RowStatus::failed(cx.node().as_str(), format!("{name} cannot be worked out: {error}."))
            }
            Some(_) if before.is_ok() => RowStatus::Pending,
            _ => before.clone(),
        };
        // A row that is passed over keeps what it had.
        cells.push(replaced.filter(|_| !status.is_pending()).map_or(Cell::Missing, |column| column.cell(row)));
        changes.push((row, status));
    }
    Ok(with_cells(&table.with_changed_statuses(changes), cx.node(), name, cells))
}

fn with_cells(table: &Table, node: &NodeId, name: &str, cells: Cells) -> Table {
    let new =
        Column::inferred(Heading { name: name.to_owned(), origin: node.to_string(), field: name.to_owned() }, cells);
    let mut columns: IndexMap<&str, Column> =
        table.columns().iter().map(|column| (column.name(), column.clone())).collect();
    columns.insert(name, new);
    table.with_columns(columns.into_values())
}
