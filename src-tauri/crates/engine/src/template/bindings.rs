//! What the names in a template stand for during one run of one node.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use jiff::ZonedDateTime;
use minijinja::Value;
use minijinja::value::Object;
use rowmill_table::{RowStatus, Table};
use serde_json::{Map, Value as Json};

use super::values::{Clock, View, variable};
use crate::kind::Inputs;

pub struct Bindings(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    main: Arc<View>,
    lookups: Value,
    only_rows: Vec<Arc<View>>,
    ctx: Option<Arc<View>>,
    variables: Map<String, Json>,
    set_variables: Vec<Arc<View>>,
    now: Value,
    guessed: Arc<AtomicBool>,
}

impl Bindings {
    /// `table` stands for the main input. Of a lookup table, failed and not-run rows are left out.
    pub fn new(table: Table, inputs: &Inputs, variables: &Map<String, Json>, now: &ZonedDateTime) -> Bindings {
        let guessed = Arc::new(AtomicBool::new(false));
        let view = |table: &Table| View::new(table.clone(), guessed.clone());
        let lookups = inputs
            .lookups()
            .map(|(node, table)| (node.as_str(), view(&table.filter_by_status(RowStatus::is_usable)).rows()));
        Bindings(Arc::new(Shared {
            main: view(&table),
            lookups: Value::from_pairs(lookups),
            only_rows: inputs.only_rows().filter(|table| table.len() == 1).map(view).collect(),
            ctx: inputs.ctx().map(view),
            variables: variables.clone(),
            set_variables: inputs.variables().map(view).collect(),
            now: Value::from_object(Clock(now.clone())),
            guessed,
        }))
    }

    /// Whether, since this was last asked, a template has read an answer that is yet to come.
    pub fn has_guessed(&self) -> bool {
        self.0.guessed.swap(false, Ordering::Relaxed)
    }

    pub(super) fn main(&self) -> &View {
        &self.0.main
    }

    pub(super) fn root(&self, row: Option<usize>) -> Value {
        Value::from_object(Root { shared: self.0.clone(), row })
    }
}

#[derive(Debug)]
struct Root {
    shared: Arc<Shared>,
    row: Option<usize>,
}

impl Object for Root {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        let shared = &self.shared;
        Some(match name {
            "row" => shared.main.row(self.row?),
            "rowIndex" => self.row?.into(),
            "numRows" => shared.main.table.len().into(),
            "rows" => shared.main.rows(),
            "lookups" => shared.lookups.clone(),
            "outputs" => self.outputs(),
            "ctx" => shared.ctx.as_ref()?.row(0),
            "variables" => self.variables(),
            "now" => shared.now.clone(),
            _ => return None,
        })
    }
}

/// One cell: a table, a column's position and a row.
type Place = (Arc<View>, usize, usize);

/// Cells by name, each read only when a template asks for it, over values that are known already.
fn by_name(cells: IndexMap<String, Place>, others: Map<String, Json>) -> Value {
    Value::make_object_map(
        (cells, others),
        |(cells, others)| {
            Box::new(others.keys().filter(|name| !cells.contains_key(*name)).chain(cells.keys()).map(Value::from))
        },
        |(cells, others), name| match cells.get(name.as_str()?) {
            Some((view, column, row)) => Some(view.cell(&view.table.columns()[*column], *row)),
            None => others.get(name.as_str()?).map(variable),
        },
    )
}

impl Root {
    fn outputs(&self) -> Value {
        let this_row = self.row.map(|row| (&self.shared.main, row));
        let mut by_node = IndexMap::<&str, IndexMap<String, Place>>::new();
        for (view, row) in self.shared.only_rows.iter().map(|view| (view, 0)).chain(this_row) {
            for (position, heading) in view.table.columns().iter().map(|column| column.heading()).enumerate() {
                by_node
                    .entry(&heading.origin)
                    .or_default()
                    .insert(heading.field.clone(), (view.clone(), position, row));
            }
        }
        Value::from_pairs(by_node.into_iter().map(|(node, fields)| (node, by_name(fields, Map::new()))))
    }

    fn variables(&self) -> Value {
        let cells = (self.shared.set_variables.iter()).flat_map(|view| {
            view.table.names().enumerate().map(|(position, name)| (name.to_owned(), (view.clone(), position, 0)))
        });
        by_name(cells.collect(), self.shared.variables.clone())
    }
}
