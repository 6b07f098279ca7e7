use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use rowmill_table::{Table, counted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::check_names;
use crate::check::Scope;
use crate::kind::ports::{ERROR, InputPort};
use crate::kind::{About, Category, Example, Kind, Step};
use crate::script::{self, Limits, Mode, Program, ScriptStep};
use crate::share::Need;
use crate::web::{Client, Manners, Reaches};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CodeJs {
    /// Each row works out new cells for one row at a time. All rows can also filter and reorder them. New rows makes a new table.
    #[serde(default)]
    #[schemars(title = "Run on", extend("default" = "entry"))]
    mode: Mode,
    /// The body of an async function. It can also use variables, lookups, functions, secrets and fetch.
    #[schemars(title = "Code", extend("x-widget" = "javascript"))]
    code: String,
    /// The properties of the objects that it returns. Without any, what it returns goes into one column, result.
    #[serde(default)]
    #[schemars(title = "New columns", extend("x-widget" = "list"))]
    columns: Vec<String>,
    #[serde(flatten)]
    reaches: Reaches,
    /// For one row, or for the whole table, not counting the wait for fetch.
    #[schemars(title = "Time limit (ms)", range(min = 1, max = 600_000), extend("x-tab" = "settings", "x-half" = true, "default" = 3000))]
    timeout_ms: Option<u64>,
    /// For the script, and again for all that it returns.
    #[schemars(title = "Memory limit (MB)", range(min = 8, max = 4000), extend("x-tab" = "settings", "x-half" = true, "default" = 256))]
    max_megabytes: Option<usize>,
    /// For fetch, over all the rows, spaced evenly. No limit if left unset.
    #[schemars(title = "Calls a minute", range(min = 1, max = 60_000), extend("x-tab" = "settings", "x-half" = true))]
    per_minute: Option<u32>,
}

impl Kind for CodeJs {
    const ABOUT: About = About {
        kind: "code.js",
        title: "JavaScript",
        description: "Runs your own code on each row, or on the whole table, in a sandbox with no files.",
        category: Category::Tool,
        inputs: &[InputPort::ROWS, InputPort::LOOKUPS],
        outputs: &[MAIN, ERROR],
        built_in: false,
        examples: &[
            Example::asking(
                "Add a column. The other cells stay as they were",
                r#"{ "code": "return { total: row.price * row.count };", "columns": ["total"] }"#,
                "id,price,count\n00123,1.50,3\n",
                &[],
                "id,price,count,total\n00123,1.50,3,4.5\n",
            ),
            Example::asking(
                "Sort the rows, and rank them",
                r#"{ "mode": "table", "code": "return rows.sort((a, b) => b.price - a.price).map((row, i) => ({ ...row, rank: i + 1 }));", "columns": ["rank"] }"#,
                "id,price\n00123,1.00\n00124,2.50\n",
                &[],
                "id,price,rank\n00124,2.50,1\n00123,1.00,2\n",
            ),
            Example::asking(
                "Make a new table",
                r#"{ "mode": "payload", "code": "return [...new Set(rows.flatMap((row) => row.tags.split(' ')))].map((tag) => ({ tag }));", "columns": ["tag"] }"#,
                "tags\nred big\nred\n",
                &[],
                "tag\nred\nbig\n",
            ),
        ],
    };
    const SENDS: &[&str] = &["code"];
    const CAN_ONLY_READ: bool = true;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        let CodeJs { mode, code, columns, .. } = self;
        scope.works_on(mode == Mode::Entry);
        scope.accept("columns", check_names("column", 0, columns.iter().map(String::as_str)))?;
        let rows = if mode == Mode::Payload { Table::of_rows(scope.node().as_str(), []) } else { scope.input()? };
        scope.predict(&mode.results(rows, scope.node(), &columns).table());
        scope.generate("code", mode.example());
        if code.trim().is_empty() {
            return scope.refuse(Some("code"), format!("Write the code, such as: {}", mode.example()));
        }
        scope.summarise(if columns.is_empty() {
            counted(code.trim().lines().count(), "line")
        } else {
            columns.join(", ")
        });

        let functions = scope.saved_functions("code", &code);
        let all_code = functions.iter().flat_map(|functions| functions.values()).chain([&code]);
        let secrets =
            Vec::from_iter(all_code.flat_map(|code| script::members(code, "secrets")).collect::<IndexSet<_>>());
        let grant = self.reaches.check(scope, "code", None, &secrets)?;
        let secrets = secrets.into_iter().map(str::to_owned).collect();

        let usual = Limits::default();
        let limits = Limits {
            time: self.timeout_ms.map_or(usual.time, Duration::from_millis),
            megabytes: self.max_megabytes.unwrap_or(usual.megabytes),
        };
        // Nothing can stop a check, so it is never given longer than usual.
        let program = Program { code, parameters: mode.parameters(), functions: functions?, limits: usual };
        scope.accept("code", program.check())?;
        let client = Client::new(grant, Manners { per_minute: self.per_minute, ..Manners::default() });
        scope.sends(client.secrets());
        Some(Arc::new(ScriptStep {
            program: Program { limits, ..program },
            client: Arc::new(client),
            variables: scope.template("code", "{{ variables }}")?,
            mode,
            columns,
            secrets,
        }))
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        Reaches::needs(config, None)
    }
}
