mod database;

use std::sync::Arc;

use rowmill_table::Table;
use schemars::JsonSchema;
use serde::Deserialize;

use self::database::Database;
use crate::check::Scope;
use crate::kind::plain::{made_from, plain, sound_rows};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Step, main_output};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
pub struct Sql {
    /// One SELECT, as SQLite writes it. The table that is wired in is called input, and any others are offered as you type.
    #[schemars(title = "Query", extend("x-widget" = "sql"))]
    query: String,
}

impl Kind for Sql {
    const ABOUT: About = About {
        kind: "table.sql",
        title: "SQL query",
        description: "Runs a read-only SQLite query over the tables that are wired to it.",
        category: Category::Table,
        inputs: &[InputPort { name: MAIN, description: "The tables to query", required: true, many: true }],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Numbers compare as numbers, and selected cells keep their spelling",
            r#"{ "query": "SELECT id, price, price * 2 AS twice FROM input WHERE price > 9" }"#,
            "id,price\n007,10.00\n008,2.50\n",
            "id,price,twice\n007,10.00,20\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        scope.needs_every_row();
        let inputs = scope.input().and(scope.inputs())?;
        scope.makes_new_rows(false);
        scope.generate(
            "query",
            named(&inputs)
                .into_iter()
                .map(|(name, table)| (name, table.names().collect::<Vec<_>>()))
                .collect::<serde_json::Value>(),
        );
        if self.query.trim().is_empty() {
            return scope.refuse(Some("query"), "Write the query, such as SELECT * FROM input.");
        }
        let shape = scope
            .accept("query", Database::holding(named(&inputs)).and_then(|db| db.shape_of(&self.query, scope.node())))?;
        scope.predict(&shape);
        plain(move |cx, inputs| {
            let sound: Vec<(String, Table)> =
                named(inputs).into_iter().map(|(name, table)| (name, sound_rows(table))).collect();
            let result = Database::holding(sound.iter().map(|(name, table)| (name.clone(), table)).collect())?
                .query(&self.query, cx)?;
            Ok(main_output(made_from(result, &inputs.all_main().collect::<Vec<_>>(), usize::MAX, cx)))
        })
    }
}

/// A table that comes from a branch is named `<node>_<port>`.
fn named(inputs: &Inputs) -> Vec<(String, &Table)> {
    let name = |source: &crate::workflow::Source| {
        if source.port == MAIN { source.node.to_string() } else { format!("{}_{}", source.node, source.port) }
    };
    inputs.wired_to(MAIN).map(|(source, table)| (name(source), table)).collect()
}
