use std::collections::HashSet;
use std::sync::Arc;

use rowmill_table::{Keys, counted};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{columns, plain};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Kind, Step, main_output};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dedupe {
    /// Rows are duplicates where these are all alike. Every column if none is chosen.
    #[serde(default)]
    #[schemars(title = "Compare", extend("x-widget" = "columns"))]
    by: Vec<String>,
    /// Takes "ACME  Ltd" for "Acme Ltd".
    #[serde(default)]
    #[schemars(title = "Ignore case and spacing")]
    ignore_case: bool,
}

impl Kind for Dedupe {
    const ABOUT: About = About {
        kind: "table.dedupe",
        title: "Remove duplicates",
        description: "Keeps the first of each set of rows that are alike.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "One row for each address",
            r#"{ "by": ["email"], "ignoreCase": true }"#,
            "id,email\n1,ada@example.com\n2,Ada@Example.com\n3,bo@example.com\n",
            "id,email\n1,ada@example.com\n3,bo@example.com\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        let shape = scope.input()?;
        scope.summarise(if self.by.is_empty() {
            "By every column".to_owned()
        } else {
            format!("By {}", self.by.join(", "))
        });
        scope.predict(&shape);
        scope.accept("by", columns(&shape, &self.by))?;
        plain(move |cx, inputs| {
            let table = inputs.main();
            let by = if self.by.is_empty() { table.columns().iter().collect() } else { columns(&table, &self.by)? };
            let (mut keys, mut seen) = (Keys::new(by, self.ignore_case), HashSet::new());
            let unique =
                table.pick((0..table.len()).filter(|&row| !table.statuses()[row].is_ok() || seen.insert(keys.of(row))));
            cx.note(format!("Removed {}.", counted(table.len() - unique.len(), "duplicate")));
            Ok(main_output(unique))
        })
    }
}
