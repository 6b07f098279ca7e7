//! Categories that are typed, or taken from a lookup table.

use rowmill_embed::Label;
use rowmill_table::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::check::Scope;
use crate::error::unknown;
use crate::kind::Inputs;
use crate::nodes::check_names;

pub const EXPECTED: &str = "a list of names or of objects with name, description and examples; or an object whose lookup names a \
                            node and whose name, description and examples name its columns";
const MAX_CATEGORIES: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Categories {
    Typed(Vec<Entry>),
    Looked { lookup: String, name: String, description: Option<String>, examples: Option<String> },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Entry {
    Name(String),
    Described(Category),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "SuggestedCategory")]
pub struct Category {
    pub name: String,
    pub description: String,
    #[schemars(extend("x-data" = true))]
    pub examples: Vec<String>,
}

impl Default for Categories {
    fn default() -> Categories {
        Categories::Typed(Vec::new())
    }
}

impl Categories {
    pub fn check(&self, scope: &mut Scope) -> bool {
        let outcome = match (self, scope.inputs()) {
            (Categories::Typed(entries), _) => check(entries.iter().map(Entry::label).collect()).map(drop),
            (Categories::Looked { .. }, Some(inputs)) => self.in_lookup(&inputs).map(drop),
            (Categories::Looked { .. }, None) => return false,
        };
        scope.accept("categories", outcome).is_some()
    }

    pub fn labels(&self, inputs: &Inputs) -> Result<Vec<Label>, String> {
        match self {
            Categories::Typed(entries) => Ok(entries.iter().map(Entry::label).collect()),
            Categories::Looked { lookup, .. } => match self.in_lookup(inputs)? {
                // Its rows are yet to come, or have failed. Either way no row is asked about.
                (table, labels) if labels.is_empty() && !table.is_complete() => {
                    Ok(vec![Entry::Name(lookup.clone()).label()])
                }
                (_, labels) => check(labels).map_err(|cause| format!("In the table from {lookup}: {cause}")),
            },
        }
    }

    /// Rows with the same name make one category, so a table of labelled examples will do.
    fn in_lookup<'a>(&self, inputs: &'a Inputs) -> Result<(&'a Table, Vec<Label>), String> {
        let Categories::Looked { lookup, name, description, examples } = self else {
            unreachable!("only called for a lookup")
        };
        let found = inputs.lookups().find(|(node, _)| node.as_str() == lookup).map(|(_, table)| table);
        let table = found.ok_or_else(|| {
            unknown("table wired to the lookups port called", lookup, inputs.lookups().map(|(node, _)| node.as_str()))
        })?;
        let column = |name: &String| table.column(name).ok_or_else(|| unknown("column", name, table.names()));
        let optional = |name: &Option<String>| name.as_ref().filter(|name| !name.is_empty()).map(column).transpose();
        let columns = [Some(column(name)?), optional(description)?, optional(examples)?];

        let mut labels = indexmap::IndexMap::<String, Label>::new();
        for row in (0..table.len()).filter(|&row| table.statuses()[row].is_ok()) {
            let [name, description, example] = columns
                .map(|column| column.map(|column| column.cell(row).flat_text().trim().to_owned()).unwrap_or_default());
            if !name.is_empty() {
                let label =
                    labels.entry(name.to_lowercase()).or_insert(Label { name, description, examples: Vec::new() });
                label.examples.extend(Some(example).filter(|example| !example.is_empty()));
            }
        }
        Ok((table, labels.into_values().collect()))
    }
}

impl Entry {
    fn label(&self) -> Label {
        let Category { name, description, examples } = match self {
            Entry::Name(name) => Category { name: name.clone(), ..Category::default() },
            Entry::Described(category) => category.clone(),
        };
        let examples = examples.into_iter().filter(|example| !example.trim().is_empty()).collect();
        Label { name: name.trim().to_owned(), description: description.trim().to_owned(), examples }
    }
}

fn check(labels: Vec<Label>) -> Result<Vec<Label>, String> {
    if labels.len() > MAX_CATEGORIES {
        return Err(format!("There are more than the limit of {MAX_CATEGORIES} categories."));
    }
    check_names("category", 1, labels.iter().map(|label| label.name.as_str()))?;
    Ok(labels)
}

/// A category's line in the instructions. Examples are quoted, so that they read as text and not as orders.
pub fn describe(label: &Label) -> String {
    let mut line = format!("- {}", label.name);
    if !label.description.is_empty() {
        line += &format!(": {}", label.description);
    }
    if !label.examples.is_empty() {
        line += &format!(" (for example: {})", serde_json::Value::from(label.examples.clone()));
    }
    line
}
