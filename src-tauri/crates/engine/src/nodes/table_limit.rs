use std::sync::Arc;

use rowmill_table::counted;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::kind::plain::plain;
use crate::kind::ports::{InputPort, PUT_OFF};
use crate::kind::{About, Category, Example, Kind, Step, main_output};
use crate::workflow::MAIN;

const DEFAULT_COUNT: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Limit {
    /// How many rows to keep.
    #[schemars(title = "Rows", extend("default" = DEFAULT_COUNT))]
    count: Option<usize>,
    /// Takes them from all over the table, in their own order, and not from its top.
    #[serde(default)]
    #[schemars(title = "At random", extend("x-half" = true))]
    sample: bool,
    /// The same seed picks the same rows.
    #[serde(default)]
    #[schemars(title = "Seed", extend("x-half" = true, "x-when" = { "sample": [true] }))]
    seed: u64,
}

impl Kind for Limit {
    const ABOUT: About = About {
        kind: "table.limit",
        title: "Keep some rows",
        description: "Keeps the first rows, or a random sample that is the same each time.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain("The first two", r#"{ "count": 2 }"#, "name\nAda\nBo\nCy\n", "name\nAda\nBo\n")],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        let count = self.count.unwrap_or(DEFAULT_COUNT);
        scope.summarise(format!("{} {}", if self.sample { "A sample of" } else { "The first" }, counted(count, "row")));
        scope.predict(&scope.input()?);
        plain(move |_, inputs| {
            let table = inputs.main();
            let mut rows: Vec<usize> = (0..table.len()).collect();
            if self.sample && count < rows.len() {
                // By a hash of each row's id, so that adding rows to the file changes little of the sample.
                rows.select_nth_unstable_by_key(count, |&row| table.ids()[row].derive(self.seed).0);
                rows[..count].sort_unstable();
            }
            let left_out = table.pick(rows.split_off(count.min(rows.len())));
            // A row that failed might have been among the first, had it been sorted by its answer.
            let is_in_doubt = left_out.statuses().iter().any(|status| !status.is_usable());
            let coverage = table.coverage_using(if is_in_doubt { table.counts().ok() } else { table.len() });
            let mut outputs = main_output(table.pick(rows).with_coverage(coverage));
            outputs.insert(PUT_OFF.to_owned(), left_out.with_columns([]));
            Ok(outputs)
        })
    }
}
