use std::sync::Arc;

use rowmill_table::{Keys, RowId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{columns, plain};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct New {
    /// The columns that tell a row from the others, such as its id. Every column if none is chosen.
    #[serde(default)]
    #[schemars(title = "Key", extend("x-widget" = "columns"))]
    key: Vec<String>,
}

impl Kind for New {
    const ABOUT: About = About {
        kind: "table.new",
        title: "Only new rows",
        description: "Keeps the rows that no earlier real run of this workflow has finished. A row that failed or was not run comes again.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "In a first run, every row is new",
            r#"{ "key": ["id"] }"#,
            "id,text\n1,a\n2,b\n",
            "id,text\n1,a\n2,b\n",
        )],
    };
    const CAN_ONLY_READ: bool = false;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let shape = scope.input()?;
        scope.summarise(if self.key.is_empty() {
            "By every column".to_owned()
        } else {
            format!("By {}", self.key.join(", "))
        });
        scope.detail("These rows are what the next run would take. Those of earlier runs are in the Runs tab.");
        scope.predict(&shape);
        scope.reads_the_world();
        scope.accept("key", columns(&shape, &self.key))?;
        plain(move |cx, inputs| {
            let table = inputs.main();
            let mut keys = Keys::new(
                if self.key.is_empty() { table.columns().iter().collect() } else { columns(&table, &self.key)? },
                false,
            );
            // A row with no key of its own is known by its id, or the first such row would hide all the others.
            let key = |row| keys.of_filled(row).map_or(table.ids()[row], |key| RowId(key as u64));
            Ok(cx.only_unfinished(&table, (0..table.len()).map(key).collect())?)
        })
    }
}
