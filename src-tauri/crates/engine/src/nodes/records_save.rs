use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::{Cell, Cells, Column, ColumnType, Field, Table, find_name, thousands};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::records_find::FOUND;
use crate::Error;
use crate::background::blocking;
use crate::check::Scope;
use crate::kind::plain::{column, columns};
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::records::{
    Actor, Clerk, ROWS_PER_COMMIT, RecordTable, STATUS, Saved, TAGS, Upsert, Which, faulty_keys, record_column,
};
use crate::run::{Context, Halt, RowResults};
use crate::share::Need;
use crate::template::{RenderError, Template};
use crate::workflow::{MAIN, NodeId, texts_in};

const SAVED: &str = "saved";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordsSave {
    /// A table on the library's Data screen. One that is not there is made.
    #[schemars(title = "Table", extend("x-widget" = "recordTable"))]
    table: String,
    /// The column that tells which record a row is. If left unset, the one that is called as the table's key is.
    #[schemars(title = "Key", extend("x-widget" = "inputColumn"))]
    key: Option<String>,
    /// What is done with rows whose key is new, and with those whose key is known.
    #[serde(default)]
    #[schemars(title = "Records", extend("default" = "all"))]
    records: Which,
    /// Each fills the field of its name, or the status or the tags. If none is chosen, all but those that were read from the table.
    #[serde(default)]
    #[schemars(title = "Columns to save", extend("x-widget" = "columns"))]
    columns: Vec<String>,
    /// Where it comes out empty, the record keeps its status.
    #[schemars(title = "Set the status", extend("x-widget" = "line"))]
    status: Option<String>,
    /// With commas between them.
    #[schemars(title = "Add tags", extend("x-widget" = "line"))]
    add_tags: Option<String>,
    /// With commas between them.
    #[schemars(title = "Remove tags", extend("x-widget" = "line"))]
    remove_tags: Option<String>,
}

impl Kind for RecordsSave {
    const ABOUT: About = About {
        kind: "records.save",
        title: "Save records",
        description: "Adds or updates a record for each row, by its key, in a lasting table such as your contacts. A run's changes can be undone together.",
        category: Category::Output,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[Example::plain(
            "One contact is known, and one is new",
            r#"{ "table": "contacts", "key": "email", "addTags": "replied" }"#,
            "email,name\nada@example.com,Ada\ncy@example.com,Cy\n",
            "email,name,saved\nada@example.com,Ada,updated\ncy@example.com,Cy,created\n",
        )],
    };

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        texts_in(config.get("table")).map(|table| ("table", Need::ChangeRecords(table.to_owned()))).collect()
    }

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.offer_names(true);
        let known = scope.record_table("table", &self.table, Need::ChangeRecords);
        let input = scope.input()?;
        scope.predict(&results_for(&input, scope.node()).table());
        let known = known?;
        scope.summarise(known.as_ref().map_or(&self.table, |known| &known.name));
        let usual = known.as_ref().map(|known| known.key.as_str()).filter(|key| input.column(key).is_some());
        let Some(key) = self.key.as_deref().or(usual) else {
            return scope.refuse(Some("key"), "Choose the column that tells one record from another, such as an id.");
        };
        let key = scope.accept("key", column(&input, key))?.name().to_owned();
        let names = self.names_to_save(scope, &input, &key)?;
        let mut template = |setting, source: &Option<String>| match source.as_deref().map(str::trim) {
            None | Some("") => Some(None),
            Some(source) => scope.template(setting, source).map(Some),
        };
        let (status, added) = (template("status", &self.status), template("addTags", &self.add_tags));
        let templates = [template("removeTags", &self.remove_tags)?, status?, added?];
        let save = Save { table: self.table, which: self.records, key, names, templates };

        if known.is_none() {
            scope.detail(format!("The first run makes the table {}.", save.table));
        }
        let mut table = scope.accept("key", known.map_or_else(|| RecordTable::draft(&save.table, &save.key), Ok))?;
        let upsert = scope.accept("columns", save.upsert(&input, Default::default()))?;
        scope.accept("columns", upsert.slots(&mut table))?;
        if !save.names.is_empty() {
            scope.detail(format!("Saves {}.", save.names.join(", ")));
        }
        Some(Arc::new(save))
    }
}

impl RecordsSave {
    /// What was read from the table is not written back unasked, or it would undo whatever has changed since. Nor
    /// does a record take on the status and the tags of one in another table.
    fn names_to_save(&self, scope: &mut Scope, input: &Table, key: &str) -> Option<Vec<String>> {
        let is_news = |column: &&Column| {
            scope.records_node_of(column).is_none_or(|node| {
                !node.is_about(&self.table) && ![FOUND, SAVED, STATUS, TAGS].contains(&column.heading().field.as_str())
            })
        };
        let chosen = match &self.columns[..] {
            [] => input.columns().iter().filter(is_news).collect(),
            names => scope.accept("columns", columns(input, names))?,
        };
        let has_status = self.status.as_ref().is_some_and(|status| !status.trim().is_empty());
        let is_replaced = |name: &str| name == key || has_status && find_name([STATUS].into_iter(), name).is_some();
        Some(chosen.into_iter().map(Column::name).filter(|name| !is_replaced(name)).map(str::to_owned).collect())
    }
}

fn results_for(input: &Table, node: &NodeId) -> RowResults {
    RowResults::new(input.clone(), node, "", &[Field { name: SAVED.to_owned(), kind: ColumnType::Text }])
}

struct Save {
    table: String,
    which: Which,
    key: String,
    names: Vec<String>,
    /// The tags to remove, the status, and the tags to add.
    templates: [Option<Template>; 3],
}

impl Save {
    /// With what its `templates` came to.
    fn upsert(&self, input: &Table, rendered: [Option<Cells>; 3]) -> Result<Upsert, String> {
        let [remove_tags, status, add_tags] = rendered.map(|cells| Some(record_column(STATUS, cells?)));
        let columns = columns(input, &self.names)?.into_iter().cloned().chain(status).collect();
        Ok(Upsert { which: self.which, key: column(input, &self.key)?.clone(), columns, add_tags, remove_tags })
    }

    /// What is to be saved, and from which rows. The others are told why not.
    fn prepare(&self, cx: &Context, inputs: &Inputs, results: &RowResults) -> Result<(Upsert, Vec<usize>), Halt> {
        let input = inputs.main();
        let bindings = cx.moment().bindings(input.clone(), inputs);
        let mut is_due = Vec::from_iter(input.statuses().iter().map(|status| status.is_ok()));
        (0..input.len()).filter(|&row| input.statuses()[row].is_pending()).for_each(|row| results.expect(row));
        let mut render = |template: &Template| {
            let mut cells = Cells::default();
            for (row, is_due) in is_due.iter_mut().enumerate() {
                cx.control().check()?;
                let text = if *is_due { template.render(&bindings, Some(row)) } else { Ok(String::new()) };
                let is_guess = *is_due && bindings.has_guessed();
                match &text {
                    Err(error @ RenderError::TooMuchWork) => return Err(Halt::Failed(format!("{error}."))),
                    _ if is_guess => results.expect(row),
                    Err(error) => results.fail([row], &format!("Its status or tags cannot be worked out: {error}.")),
                    Ok(_) => {}
                }
                *is_due &= text.is_ok() && !is_guess;
                cells.push(text.as_deref().ok().filter(|text| !text.trim().is_empty()).map_or(Cell::Null, Cell::Text));
            }
            Ok(cells)
        };
        let [removed, status, added] = self.templates.each_ref().map(|it| it.as_ref().map(&mut render).transpose());
        let upsert = self.upsert(&input, [removed?, status?, added?])?;
        for (row, reason) in Vec::from_iter(faulty_keys(&upsert.key, (0..input.len()).filter(|&row| is_due[row]))) {
            results.fail([row], &reason);
            is_due[row] = false;
        }
        Ok((upsert, (0..input.len()).filter(|&row| is_due[row]).collect()))
    }
}

#[async_trait]
impl Step for Save {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let input = inputs.main();
        let results = Arc::new(results_for(&input, cx.node()));
        let (save, context, shared) = (self.clone(), cx.clone(), results.clone());
        let (upsert, rows) = blocking(move || save.prepare(&context, &inputs, &shared)).await?;
        let (upsert, mut by_outcome) = (Arc::new(upsert), Saved::ALL.map(|_| Vec::new()));
        // With no row to save, the table is still made.
        for some in rows.chunks(ROWS_PER_COMMIT).chain(rows.is_empty().then_some(&[][..])) {
            cx.control().check()?;
            let (save, upsert) = (self.clone(), upsert.clone());
            let named = Vec::from_iter(some.iter().map(|&row| (row, input.ids()[row])));
            let work = cx.work_on_records(Actor::Node, move |db, author, is_dry| {
                let mut clerk = Clerk::making(db, author, &save.table, &save.key, is_dry)?;
                let slots = upsert.slots(&mut clerk.table)?;
                let save =
                    |(row, id)| Error::as_refusal(upsert.save(&mut clerk, &slots, row, author.run.and(Some(id))));
                let outcomes = named.into_iter().map(save).collect::<crate::Result<Vec<_>>>()?;
                clerk.finish().map(|_| outcomes)
            });
            for (&row, outcome) in some.iter().zip(work.await?) {
                match outcome {
                    Ok(saved) => by_outcome[saved as usize].push(row),
                    Err(reason) => results.fail([row], &reason),
                }
            }
        }
        let mut tally = Vec::new();
        for (saved, rows) in Saved::ALL.into_iter().zip(by_outcome).filter(|(_, rows)| !rows.is_empty()) {
            tally.push(format!("{} {}", thousands(rows.len()), saved.word()));
            results.answer(rows, |cells| cells[0].push(Cell::Text(saved.word())));
        }
        let lead = if cx.changes_records() { "Saved to" } else { "Would save to" };
        cx.note(format!(
            "{lead} {}: {}.",
            self.table,
            if tally.is_empty() { "nothing".into() } else { tally.join(", ") }
        ));
        Ok(main_output(blocking(move || results.table()).await))
    }

    /// The memo is stamped with the table's revision, and no pass that has effects uses it.
    fn is_pure(&self) -> bool {
        true
    }
}
