use std::sync::Arc;

use rowmill_table::{counted, read};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::check::Scope;

use crate::kind::{About, Category, Example, Kind, Step};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct TableInline {
    /// Type the rows, or paste them from a spreadsheet. They are saved in the workflow.
    #[schemars(title = "Rows", extend("x-widget" = "rows"))]
    rows: Vec<Map<String, Value>>,
}

impl Kind for TableInline {
    const ABOUT: About = About {
        kind: "table.inline",
        title: "Type a table",
        description: "A small table that is typed or pasted into the workflow itself.",
        category: Category::Input,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "Two teams",
            config: r#"{ "rows": [{ "team": "Billing", "code": "007" }, { "team": "Access" }] }"#,
            input: "",
            replies: &[],
            port: MAIN,
            output: "team,code\nBilling,007\nAccess,\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.summarise(counted(self.rows.len(), "typed row"));
        let json = self.rows.into_iter().map(Value::Object).collect::<Value>().to_string();
        match read::from_json(&json, scope.node().as_str()) {
            Ok(table) => scope.give(table),
            Err(error) => scope.refuse(Some("rows"), format!("The rows cannot be used: {error}.")),
        }
    }
}
