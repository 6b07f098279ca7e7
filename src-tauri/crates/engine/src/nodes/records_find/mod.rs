mod lookup;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rowmill_table::{Cell, Cells, Column, Heading, Table, counted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::lookup::FOUND;
use self::lookup::{Lookup, Pair};
use crate::check::Scope;
use crate::kind::plain::{column, plain};
use crate::kind::ports::{InputPort, RECORDS_READ};
use crate::kind::{About, Category, Example, Kind, Outputs, Step};
use crate::records::{Query, record_column};
use crate::run::{Context, Halt};
use crate::share::Need;
use crate::workflow::{MAIN, NodeId, texts_in};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordsFind {
    /// A table on the library's Data tab.
    #[schemars(title = "Table", extend("x-widget" = "recordTable"))]
    table: String,
    /// Each row that is wired in gets the first record that matches it. If left empty, by the column with the same name as the key.
    #[serde(default)]
    #[schemars(title = "Look up by", extend("x-widget" = "recordLookup"))]
    on: Vec<Pair>,
    /// Only records that have one of these.
    #[serde(default)]
    #[schemars(title = "Status", extend("x-widget" = "recordStatuses"))]
    status: Vec<String>,
    /// Only records that have all of these.
    #[serde(default)]
    #[schemars(title = "With tags", extend("x-widget" = "recordTags"))]
    tags: Vec<String>,
    /// Only records that have none of these.
    #[serde(default)]
    #[schemars(title = "Without tags", extend("x-widget" = "recordTags"))]
    without_tags: Vec<String>,
    /// Only records that hold this text in each of these, whatever its letter case.
    #[serde(default, rename = "where")]
    #[schemars(title = "Where", with = "BTreeMap<String, String>", extend("x-widget" = "recordTests"))]
    tests: IndexMap<String, String>,
    /// The fields to take, beside the key, the status and the tags. All of them if none is chosen.
    #[serde(default)]
    #[schemars(title = "Fields", extend("x-widget" = "recordFields"))]
    fields: Vec<String>,
}

impl Kind for RecordsFind {
    const ABOUT: About = About {
        kind: "records.find",
        title: "Find records",
        description: "Gives the records of a lasting table, such as your contacts, by status, tags and fields. With rows wired in, it looks up the record of each.",
        category: Category::Input,
        inputs: &[InputPort { name: MAIN, description: "Rows to look up, if any", required: false, many: false }],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Which senders are contacts",
            r#"{ "table": "contacts", "fields": ["name"] }"#,
            "email\nada@example.com\ncy@example.com\n",
            "email,found,status,tags,name\nada@example.com,true,active,vip,Ada\ncy@example.com,false,,,\n",
        )],
    };
    const CAN_ONLY_READ: bool = true;

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        texts_in(config.get("table")).map(|table| ("table", Need::ReadRecords(table.to_owned()))).collect()
    }

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let records = scope.read_records("table", &self.table)?.pick([]);
        scope.summarise([&self.table].into_iter().chain(&self.status).cloned().collect::<Vec<_>>().join(" · "));
        let is_growing = scope.saver_of(&self.table).is_some();
        let mut known = |setting, names: Vec<&String>| -> Option<Vec<String>> {
            let mut name_of = |name: &String| match column(&records, name) {
                Err(_) if is_growing && !name.trim().is_empty() => Some(name.clone()),
                found => scope.accept(setting, found).map(|column| column.name().to_owned()),
            };
            names.into_iter().map(&mut name_of).collect()
        };
        let matched = self.on.iter().map(Pair::field).filter(|field| !field.is_empty()).collect();
        let (tested, matched) = (known("where", self.tests.keys().collect()), known("on", matched));
        let chosen = known("fields", self.fields.iter().collect())?;
        let late = scope.late_fields("table", &self.table)?;
        let own = records.names().filter(|name| !late.iter().any(|field| field == name));
        let own = own.take(if chosen.is_empty() { usize::MAX } else { BUILT_IN_COLUMNS });
        let shown = Vec::from_iter(IndexSet::<String>::from_iter(own.map(str::to_owned).chain(chosen)));
        let named = [shown.clone(), tested?, matched?].concat();
        let query = Query {
            statuses: self.status,
            tags: self.tags,
            without_tags: self.without_tags,
            fields: self.tests.into_iter().collect(),
            ..Query::default()
        };
        let find = Find { table: self.table, query, shape: with_blanks(&records, &named), shown };

        let Some(input) = scope.inputs()?.at(MAIN).cloned() else {
            predict(&find.as_source(&find.shape, scope.node()), scope);
            return plain(move |cx, _| {
                let found = match cx.earlier_rows()? {
                    Some(earlier) => earlier,
                    None => find.as_source(&find.read(cx)?, cx.node()),
                };
                cx.note(format!("Found {} in {}.", counted(found.len(), "record"), find.table));
                Ok(outputs(found))
            });
        };
        let lookup = scope.accept("on", Lookup::new(self.on, &input, &find.shape, &find.shown))?;
        predict(&lookup.join(&input, &find.shape, None, scope.node()).ok()?.0, scope);
        plain(move |cx, inputs| {
            let (table, note) = lookup.join(&inputs.main(), &find.read(cx)?, cx.earlier_rows()?.as_ref(), cx.node())?;
            cx.note(note);
            Ok(outputs(table))
        })
    }
}

fn outputs(table: Table) -> Outputs {
    [MAIN, RECORDS_READ].into_iter().map(|port| (port.to_owned(), table.clone())).collect()
}

fn predict(shape: &Table, scope: &mut Scope) {
    outputs(shape.clone()).iter().for_each(|(port, shape)| scope.predict_port(port, shape));
}

/// The key, the status and the tags.
const BUILT_IN_COLUMNS: usize = 3;

struct Find {
    table: String,
    query: Query,
    /// The table's columns at the check, with those that the workflow is yet to add.
    shape: Table,
    /// The columns that go on, the key first.
    shown: Vec<String>,
}

/// `records`, with an empty column for each of `names` that they lack.
fn with_blanks(records: &Table, names: &[String]) -> Table {
    names.iter().fold(records.clone(), |table, name| {
        if table.column(name).is_some() {
            return table;
        }
        let mut cells = Cells::default();
        cells.pad(table.len(), Cell::Text(""));
        table.with_columns(table.columns().iter().cloned().chain([record_column(name, cells)]))
    })
}

impl Find {
    /// The wanted records as they are now, which may be after an earlier node has saved some.
    fn read(&self, cx: &Context) -> Result<Table, Halt> {
        let Some(records) = cx.records_now(&self.table)? else { return Ok(self.shape.clone()) };
        let names = Vec::from_iter(self.shape.names().map(str::to_owned));
        Ok(self.query.select(&with_blanks(&records, &names))?)
    }

    fn as_source(&self, records: &Table, node: &NodeId) -> Table {
        let own = |column: &Column| column.renamed(Heading { origin: node.to_string(), ..column.heading().clone() });
        let columns = self.shown.iter().filter_map(|name| records.column(name)).map(own);
        let rows = Table::of_rows(node.as_str(), records.ids().iter().copied());
        rows.with_columns(columns).keyed_by(&records.columns()[0])
    }
}
