use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rowmill_table::Table;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::file_read::Reading;
use crate::check::Scope;
use crate::files::file_name;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::share::Need;
use crate::trigger::{Cause, Cue, Watch};
use crate::workflow::{MAIN, texts_in};

const QUIET_SECONDS: u32 = 10;
const DETAILS: [&str; 3] = ["name", "path", "modified"];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = only_for_rows)]
pub struct FileTrigger {
    /// Each file that arrives or changes here starts a run, unless this workflow wrote it. A run by hand takes the newest.
    #[schemars(title = "Folder", extend("x-widget" = "openFolder"))]
    folder: String,
    /// Such as tickets-*.csv, or one file's name.
    #[schemars(title = "Names", extend("x-half" = true, "default" = "*"))]
    pattern: Option<String>,
    /// A file is read once it has not changed for this long.
    #[schemars(title = "Seconds to settle", range(min = 1, max = 3600), extend("x-half" = true, "default" = QUIET_SECONDS))]
    quiet_seconds: Option<u32>,
    /// Either way, every node can read ctx.name, ctx.path and ctx.modified.
    #[serde(default)]
    #[schemars(title = "Give", extend("default" = "rows"))]
    gives: Gives,
    #[serde(flatten)]
    reading: Reading,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Gives {
    #[default]
    #[schemars(title = "The file's rows")]
    Rows,
    #[schemars(title = "Its name and path")]
    Details,
}

fn only_for_rows(schema: &mut Schema) {
    let reading = schemars::schema_for!(Reading);
    for name in reading.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys) {
        if let Some(property) = schema.pointer_mut(&format!("/properties/{name}")) {
            property["x-when"] = json!({ "gives": ["rows"] });
        }
    }
}

fn when(folder: &str, pattern: Option<&str>) -> String {
    format!("when {} changes in {}", pattern.filter(|pattern| *pattern != "*").unwrap_or("a file"), file_name(folder))
}

impl Kind for FileTrigger {
    const ABOUT: About = About {
        kind: "trigger.file",
        title: "When a file arrives",
        description: "Starts the workflow with each file that arrives or changes in a folder, once it has been written in full.",
        category: Category::Trigger,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "Run by hand, it reads the newest match",
            r#"{ "folder": ".", "pattern": "in*.csv" }"#,
            "id,text\n007,Late again\n",
            "id,text\n007,Late again\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.folder.trim().is_empty() {
            return scope.refuse(Some("folder"), "Choose the folder to watch.");
        }
        scope.summarise(format!("Starts {}", when(&self.folder, self.pattern.as_deref())));
        let watch = Watch {
            folder: scope.accept("folder", scope.access().readable(&self.folder))?,
            pattern: self.pattern.unwrap_or_else(|| "*".to_owned()),
            tables_only: self.gives == Gives::Rows,
            quiet_seconds: self.quiet_seconds.unwrap_or(QUIET_SECONDS),
        };
        let file = match scope.cause() {
            Some(Cause::File { path, stamp }) => Some((path.clone(), *stamp)),
            _ => scope.newest_file("folder", &watch)?,
        };
        scope.waits_for(Cue::File(watch));
        let Some((path, stamp)) = file else {
            if self.gives == Gives::Rows {
                return scope.refuse(
                    Some("folder"),
                    "No table in the folder matches. Put one there, so that its columns are known.",
                );
            }
            let nothing = Table::of_texts(scope.node().as_str(), DETAILS.map(|name| (name, Some("")))).pick([]);
            return scope.give_with_payload(nothing.clone(), nothing);
        };

        let modified = Timestamp::from_second(stamp.modified_ns / 1_000_000_000).unwrap_or_default();
        let modified = TimeZone::system().to_datetime(modified).strftime("%F %T").to_string();
        let texts = [file_name(&path), path.to_string_lossy().into_owned(), modified];
        scope.depends_on(&(&texts, stamp));
        scope.note(format!("Took {}.", texts[0]));
        let details =
            Table::of_texts(scope.node().as_str(), DETAILS.into_iter().zip(texts.iter().map(|text| Some(&**text))));
        let rows = match self.gives {
            Gives::Rows => self.reading.table(scope, "folder", &texts[1], false)?,
            Gives::Details => details.clone(),
        };
        scope.give_with_payload(rows, details)
    }

    fn needs(config: &Map<String, Value>) -> Vec<(&'static str, Need)> {
        let [folder, pattern] = ["folder", "pattern"].map(|name| texts_in(config.get(name)).next());
        vec![("pattern", Need::Trigger(when(folder.unwrap_or("a folder"), pattern)))]
    }
}
