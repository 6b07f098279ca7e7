use std::sync::Arc;

use rowmill_table::{Separator, read};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::error::unknown;
use crate::files::file_name;
use crate::kind::{About, Category, Example, Kind, Step};
use crate::workflow::MAIN;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileRead {
    /// A CSV, TSV or JSON file.
    #[schemars(title = "File", extend("x-widget" = "openFile"))]
    path: String,
    /// A column that tells rows apart, such as an id. Without one, a row is known by all its cells.
    #[schemars(title = "Key column", extend("x-widget" = "column"))]
    key_column: Option<String>,
    /// What stands between cells. Worked out from the file if left unset.
    #[schemars(title = "Separator", extend("x-half" = true))]
    separator: Option<Separator>,
    /// The line that holds the column names, or 0 if none does. Found if left empty.
    #[schemars(title = "Header line", range(max = read::MAX_HEADER_LINE), extend("x-half" = true))]
    header_row: Option<u64>,
    /// Such as utf-8, windows-1252 or gbk. Worked out from the file if left empty.
    #[schemars(title = "Encoding")]
    encoding: Option<String>,
}

impl Kind for FileRead {
    const ABOUT: About = About {
        kind: "file.read",
        title: "Read a file",
        description: "Takes the rows of a CSV, TSV or JSON file, with every cell as it was written.",
        category: Category::Input,
        inputs: &[],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example {
            title: "A title above the header, and semicolons",
            config: r#"{ "path": "in.csv" }"#,
            input: "Orders in March\n\nid;price\n00123;1,00\n00124;NA\n",
            replies: &[],
            port: MAIN,
            output: "id,price\n00123,\"1,00\"\n00124,NA\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.path.trim().is_empty() {
            return scope.refuse(Some("path"), "Choose the file to read.");
        }
        scope.summarise(file_name(&self.path));
        let encoding = self.encoding.filter(|label| !label.trim().is_empty());
        let options = read::Options { separator: self.separator, encoding, header_line: self.header_row };
        let mut table = scope.read_table("path", &self.path, options)?;
        if let Some(name) = &self.key_column {
            match table.column(name) {
                Some(key) => table = table.keyed_by(key),
                None => scope.problem(Some("keyColumn"), unknown("column", name, table.names())),
            }
        }
        scope.give(table)
    }
}
