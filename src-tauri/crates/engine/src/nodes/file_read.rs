use std::collections::BTreeMap;
use std::sync::Arc;

use rowmill_table::{Column, ColumnType, Locale, Separator, Table, read};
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
    /// A workbook, or a CSV, TSV, JSON or JSONL file. A name such as tickets-*.csv reads the newest match.
    #[schemars(title = "File", extend("x-widget" = "openFile"))]
    path: String,
    #[serde(flatten)]
    reading: Reading,
    /// Read every file that a pattern matches, and add a file column
    #[serde(default)]
    #[schemars(title = "All matches", extend("x-tab" = "settings"))]
    all_matches: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// The first with anything in it if left unset.
    #[schemars(title = "Sheet", extend("x-widget" = "sheet"))]
    sheet: Option<String>,
    /// A column that tells rows apart, such as an id. Without one, a row is known by all its cells.
    #[schemars(title = "Key column", extend("x-widget" = "column"))]
    key_column: Option<String>,
    /// The row that holds the column names, or 0 if none does. Found if left empty.
    #[schemars(title = "Header row", range(max = read::MAX_HEADER_LINE), extend("x-half" = true))]
    header_row: Option<u64>,
    /// How many rows to leave out at the end. If left empty, only a Total row that adds up is left out.
    #[schemars(title = "Footer rows", extend("x-half" = true))]
    footer_rows: Option<usize>,
    /// How the file writes numbers and dates. It settles 03/04/2026 and 1.234.
    #[schemars(title = "Locale")]
    locale: Option<Locale>,
    /// What columns count as in calculations, where that is not to be worked out. Cells keep their text.
    #[serde(default)]
    #[schemars(title = "Column types", extend("x-widget" = "columnTypes", "x-expects" = "an object of column names, each with text, number, date or boolean"))]
    types: BTreeMap<String, Declared>,
    /// What stands between cells. Worked out from the file if left unset.
    #[schemars(title = "Separator", extend("x-tab" = "settings", "x-half" = true))]
    separator: Option<Separator>,
    /// Such as utf-8, windows-1252 or gbk. Worked out from the file if left empty.
    #[schemars(title = "Encoding", extend("x-tab" = "settings", "x-half" = true))]
    encoding: Option<String>,
    /// Quotes are ordinary characters, and never enclose a cell
    #[serde(default)]
    #[schemars(title = "Literal quotes", extend("x-tab" = "settings"))]
    literal_quotes: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Declared {
    Text,
    Number,
    Date,
    Boolean,
}

impl From<Declared> for ColumnType {
    fn from(declared: Declared) -> ColumnType {
        match declared {
            Declared::Text => ColumnType::Text,
            Declared::Number => ColumnType::Number,
            Declared::Date => ColumnType::Date,
            Declared::Boolean => ColumnType::Boolean,
        }
    }
}

impl Kind for FileRead {
    const ABOUT: About = About {
        kind: "file.read",
        title: "Read a file",
        description: "Takes the rows of an Excel workbook or a CSV, TSV or JSON file, with every cell as it was written.",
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
    const CAN_ONLY_READ: bool = true;

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.path.trim().is_empty() {
            return scope.refuse(Some("path"), "Choose the file to read.");
        }
        scope.summarise(file_name(&self.path));
        let table = self.reading.table(scope, "path", &self.path, self.all_matches)?;
        scope.give(table)
    }
}

impl Reading {
    /// The table at `path`, which `setting` gave. With `all`, a pattern stands for every match.
    pub fn table(self, scope: &mut Scope, setting: &str, path: &str, all: bool) -> Option<Table> {
        let options = read::Options {
            sheet: self.sheet.filter(|name| !name.is_empty()),
            separator: self.separator,
            encoding: self.encoding.filter(|label| !label.trim().is_empty()),
            header_line: self.header_row,
            footer_rows: self.footer_rows,
            literal_quotes: self.literal_quotes,
            locale: self.locale,
            types: self.types.iter().map(|(name, kind)| (name.clone(), (*kind).into())).collect(),
        };
        let mut table = scope.read_table(setting, path, all, options)?;
        for name in self.types.keys() {
            match table.column(name).map(Column::doubt) {
                None => scope.problem(Some("types"), unknown("column", name, table.names())),
                Some(Some(doubt)) => scope.problem(Some("locale"), doubt),
                Some(None) => {}
            }
        }
        if let Some(name) = &self.key_column {
            match table.column(name) {
                Some(key) => table = table.keyed_by(key),
                None => scope.problem(Some("keyColumn"), unknown("column", name, table.names())),
            }
        }
        Some(table)
    }
}
