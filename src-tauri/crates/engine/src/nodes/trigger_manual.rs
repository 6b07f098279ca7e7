use std::sync::Arc;

use rowmill_table::{ColumnType, Table, counted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::check::Scope;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct Manual {
    /// What to ask for before each run. Every node can read an answer as ctx.<name>, and --var NAME=VALUE gives one.
    #[serde(default)]
    #[schemars(title = "Inputs", extend("x-widget" = "inputs"))]
    inputs: Vec<Input>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    #[serde(default)]
    #[schemars(title = "Name")]
    name: String,
    #[serde(default, rename = "type")]
    #[schemars(title = "Type", extend("default" = "text"))]
    kind: InputType,
    #[serde(default)]
    #[schemars(title = "Value", extend("x-data" = true))]
    value: Value,
    #[serde(default)]
    #[schemars(title = "Required")]
    required: bool,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum InputType {
    #[default]
    #[schemars(title = "Text")]
    Text,
    #[schemars(title = "Number")]
    Number,
    #[schemars(title = "Yes/no")]
    Boolean,
    #[schemars(title = "Date")]
    Date,
}

impl Kind for Manual {
    const ABOUT: About = About {
        kind: "trigger.manual",
        title: "Ask before running",
        description: "A small form to fill in before a run. Its answers are one row, and every node can read them.",
        category: Category::Trigger,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "A topic and a limit",
            config: r#"{ "inputs": [{ "name": "topic", "value": "Refunds", "required": true }, { "name": "limit", "type": "number", "value": 5 }] }"#,
            input: "",
            replies: &[],
            port: MAIN,
            output: "topic,limit\nRefunds,5\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.summarise(counted(self.inputs.len(), "input"));
        let text_of = |input: &Input| match scope.variables().get(&input.name).unwrap_or(&input.value) {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let texts: Vec<String> = self.inputs.iter().map(text_of).collect();
        scope.depends_on(&texts);
        let row = Table::of_texts(
            scope.node().as_str(),
            self.inputs.iter().zip(&texts).map(|(input, text)| (input.name.as_str(), Some(text.as_str()))),
        );
        for ((Input { name, kind, required, .. }, text), column) in self.inputs.iter().zip(&texts).zip(row.columns()) {
            let (wanted, in_words) = match kind {
                InputType::Text => (column.kind(), "text"),
                InputType::Number => (ColumnType::Number, "a number"),
                InputType::Boolean => (ColumnType::Boolean, "yes or no"),
                InputType::Date => (ColumnType::Date, "a date such as 2026-07-02"),
            };
            match text.trim() {
                _ if column.name() != name => scope.problem(Some("inputs"), "Give each input a name of its own."),
                "" if *required => scope
                    .problem(Some("inputs"), format!("Fill in {name}. On the command line, add --var {name}=VALUE.")),
                "" => {}
                _ if column.kind() != wanted => scope.problem(Some("inputs"), format!("{name} must be {in_words}.")),
                _ => {}
            }
        }
        scope.give_payload(row)
    }
}
