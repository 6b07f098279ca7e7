mod step;

use std::sync::Arc;

use rowmill_table::{Column, Table, find_name};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use self::step::{SAVED, Save, results_for};
use super::records_find::FOUND;
use crate::check::Scope;
use crate::kind::plain::{column, columns};
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Kind, Step};
use crate::records::{RecordTable, STATUS, TAGS, Which};
use crate::share::Need;
use crate::workflow::{MAIN, texts_in};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecordsSave {
    /// A table on the library's Data tab. One that is not there is made.
    #[schemars(title = "Table", extend("x-widget" = "recordTable"))]
    table: String,
    /// The column that tells which record a row is. If left unset, the one with the same name as the table's key.
    #[schemars(title = "Key", extend("x-widget" = "inputColumn"))]
    key: Option<String>,
    /// What is done with rows whose key is new, and with those whose key is known.
    #[serde(default)]
    #[schemars(title = "Records", extend("default" = "all"))]
    records: Which,
    /// Each fills the field of its name, or the status or the tags. If none is chosen, all of them, except for cells that are as they were read from the table.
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
        let [names, read_back] = self.names_to_save(scope, &input, &key)?;
        let mut template = |setting, source: &Option<String>| match source.as_deref().map(str::trim) {
            None | Some("") => Some(None),
            Some(source) => scope.template(setting, source).map(Some),
        };
        let (status, added) = (template("status", &self.status), template("addTags", &self.add_tags));
        let removed = template("removeTags", &self.remove_tags);
        let templates = [status?, added?, removed?];
        let save = Save { table: self.table, which: self.records, key, names, read_back, templates };

        if known.is_none() {
            scope.detail(format!("The first run makes the table {}.", save.table));
        }
        let mut table = scope.accept("key", known.map_or_else(|| RecordTable::draft(&save.table, &save.key), Ok))?;
        let upsert = save.upsert(&scope.inputs()?, Default::default());
        let upsert = scope.accept("columns", upsert)?;
        scope.accept("columns", upsert.slots(&mut table))?;
        if !save.names.is_empty() {
            scope.detail(format!("Saves {}.", save.names.join(", ")));
        }
        scope.detail("Here, the column saved says what the next run would do.");
        Some(Arc::new(save))
    }
}

impl RecordsSave {
    /// The columns to save, and those that were read from the table, which are saved where they have changed.
    fn names_to_save(&self, scope: &mut Scope, input: &Table, key: &str) -> Option<[Vec<String>; 2]> {
        let (mut whole, mut read_back) = (scope.accept("columns", columns(input, &self.columns))?, Vec::new());
        for column in input.columns().iter().filter(|_| self.columns.is_empty()) {
            let field = column.heading().field.as_str();
            match scope.records_node_of(column).map(|node| node.is_about(&self.table)) {
                Some(_) if [FOUND, SAVED].contains(&field) => {}
                Some(true) => read_back.extend((column.name() == field).then_some(column)),
                // A record does not take on the standing of one in another table.
                Some(false) if [STATUS, TAGS].contains(&field) => {}
                Some(false) | None => whole.push(column),
            }
        }
        let has_status = self.status.as_ref().is_some_and(|status| !status.trim().is_empty());
        let is_kept = |name: &&str| *name != key && !(has_status && find_name([STATUS].into_iter(), name).is_some());
        Some(
            [whole, read_back]
                .map(|all| all.into_iter().map(Column::name).filter(is_kept).map(str::to_owned).collect()),
        )
    }
}
