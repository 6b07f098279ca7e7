use std::sync::Arc;

use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::{calculable, plain};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Kind, Step, main_output};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct Sort {
    /// The first column decides, and each later one breaks ties. Empty cells come last.
    #[serde(default)]
    #[schemars(title = "Sort by", extend("x-widget" = "records"))]
    by: Vec<Criterion>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Criterion {
    #[schemars(title = "Column", extend("x-widget" = "inputColumn"))]
    column: String,
    #[schemars(title = "Largest first")]
    descending: bool,
}

impl Kind for Sort {
    const ABOUT: About = About {
        kind: "table.sort",
        title: "Sort",
        description: "Orders the rows by one or more columns. Rows that tie keep their order.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "The largest first",
            r#"{ "by": [{ "column": "total", "descending": true }, { "column": "name" }] }"#,
            "name,total\nbo,9\nCy,NA\nAda,9.0\nDi,10\n",
            "name,total\nDi,10\nAda,9.0\nbo,9\nCy,NA\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        let shape = scope.input()?;
        scope.predict(&shape);
        if self.by.is_empty() {
            return scope.refuse(Some("by"), "Choose a column to sort by.");
        }
        scope.summarise(format!("By {}", self.by.iter().map(|by| by.column.as_str()).collect::<Vec<_>>().join(", ")));
        scope.accept("by", self.sorted(&shape))?;
        plain(move |_, inputs| Ok(main_output(self.sorted(&inputs.main())?)))
    }
}

impl Sort {
    fn sorted(&self, table: &Table) -> Result<Table, String> {
        let mut rows: Vec<usize> = (0..table.len()).collect();
        // Stable sorts, from the least important column to the most, hold one column's values at a time.
        for Criterion { column, descending } in self.by.iter().rev() {
            rows = calculable(table, column)?.sorted(rows, *descending);
        }
        Ok(table.reordered(rows))
    }
}
