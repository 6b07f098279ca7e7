use std::sync::Arc;

use rowmill_table::{Cell, Cells, Column, ColumnType, Field, Heading, RowId, Table};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;
use text_splitter::TextSplitter;

use crate::check::Scope;
use crate::kind::plain::{column, plain};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Kind, Step, main_output};
use crate::workflow::{MAIN, NodeId};

const DEFAULT_SEPARATOR: &str = ";";
const DEFAULT_CHUNK_CHARS: usize = 4000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Split {
    /// Its cell is replaced by each part in turn.
    #[schemars(title = "Column", extend("x-widget" = "inputColumn"))]
    column: String,
    /// Items are those of a list, or of text with separators. Chunks break long text at paragraphs and sentences.
    #[serde(default)]
    #[schemars(title = "Into", extend("default" = "items"))]
    into: Parts,
    /// What stands between the items in a text, such as a comma. For a new line, type \n.
    #[schemars(title = "Separator", extend("default" = DEFAULT_SEPARATOR, "x-when" = { "into": ["items"] }))]
    separator: Option<String>,
    /// The longest that a chunk may be.
    #[schemars(title = "Most characters", range(min = 20), extend("default" = DEFAULT_CHUNK_CHARS, "x-when" = { "into": ["chunks"] }))]
    max_chars: Option<usize>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Parts {
    #[default]
    #[schemars(title = "Items")]
    Items,
    #[schemars(title = "Chunks")]
    Chunks,
}

impl Kind for Split {
    const ABOUT: About = About {
        kind: "table.split",
        title: "Split into rows",
        description: "Makes a row for each item of a list, or for each chunk of a long text, and numbers them in a part column.",
        category: Category::Table,
        inputs: &[InputPort::ROWS],
        outputs: &[MAIN],
        built_in: false,
        examples: &[Example::plain(
            "A row for each tag. A row with none stays",
            r#"{ "column": "tags" }"#,
            "id,tags\n1,late; damaged\n2,\n",
            "id,tags,part\n1,late,1\n1,damaged,2\n2,,\n",
        )],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.column.is_empty() {
            return scope.refuse(Some("column"), "Choose the column to split.");
        }
        scope.summarise(&self.column);
        scope.makes_new_rows(false);
        let shape = scope.accept("column", self.split(&scope.input()?, scope.node()))?;
        scope.predict(&shape);
        plain(move |cx, inputs| Ok(main_output(self.split(&inputs.main(), cx.node())?)))
    }
}

impl Split {
    fn split(&self, table: &Table, node: &NodeId) -> Result<Table, String> {
        let whole = column(table, &self.column)?;
        let (mut rows, mut ids, mut parts, mut numbers) = (Vec::new(), Vec::new(), Cells::default(), Cells::default());
        for (row, id) in table.ids().iter().enumerate() {
            if table.statuses()[row].is_usable() {
                self.push_parts(whole.cell(row), &mut parts);
            }
            for number in 1..=parts.len() - rows.len() {
                ids.push(id.derive(RowId::salt(node.as_str())).derive(number as u64));
                numbers.push(Cell::Json(&number.to_string()));
            }
            if parts.len() == rows.len() {
                parts.push(if whole.cell(row) == Cell::Json("[]") { Cell::Null } else { whole.cell(row) });
                ids.push(*id);
                numbers.push(if table.statuses()[row].is_ok() { Cell::Null } else { Cell::Missing });
            }
            rows.resize(parts.len(), row);
        }
        let (repeated, parts) = (table.pick(rows).with_ids(ids), Column::inferred(whole.heading().clone(), parts));
        let columns = repeated
            .columns()
            .iter()
            .map(|column| if column.name() == whole.name() { &parts } else { column })
            .cloned();
        let heading = Heading::for_fields(
            table.names(),
            node.as_str(),
            "",
            &[Field { name: "part".to_owned(), kind: ColumnType::Number }],
        )
        .remove(0);
        Ok(repeated.with_columns(columns).with_column(heading, ColumnType::Number, numbers))
    }

    fn push_parts(&self, cell: Cell, parts: &mut Cells) {
        let text = cell.text();
        if self.into == Parts::Chunks {
            TextSplitter::new(self.max_chars.unwrap_or(DEFAULT_CHUNK_CHARS))
                .chunks(text)
                .for_each(|chunk| parts.push(Cell::Text(chunk)));
        } else if let (Cell::Json(_), Ok(items)) = (cell, serde_json::from_str::<Vec<&RawValue>>(text)) {
            items.into_iter().for_each(|item| parts.push_json(item));
        } else {
            let separator = self
                .separator
                .as_deref()
                .filter(|typed| !typed.is_empty())
                .unwrap_or(DEFAULT_SEPARATOR)
                .replace("\\n", "\n");
            text.split(&separator)
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .for_each(|item| parts.push(Cell::Text(item)));
        }
    }
}
