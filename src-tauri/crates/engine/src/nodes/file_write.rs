use std::sync::Arc;

use async_trait::async_trait;
use rowmill_table::write::{Chart, ChartKind, Contents};
use rowmill_table::{ColumnType, Format, Separator, Table};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::Scope;
use crate::error::unknown;
use crate::files::{Destination, file_name};
use crate::kind::ports::InputPort;
use crate::kind::{About, Category, Example, Inputs, Kind, Outputs, Step, main_output};
use crate::run::{Context, Halt};
use crate::workflow::{MAIN, Source};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileWrite {
    /// Its ending sets the format: .xlsx, .csv, .tsv, .json or .jsonl. With no folder, it goes beside the input.
    #[schemars(title = "File", extend("x-widget" = "saveFile"))]
    path: String,
    /// For CSV; a comma if left unset. Excel expects semicolons where decimals have a comma.
    #[schemars(title = "Separator", extend("x-tab" = "settings"))]
    separator: Option<Separator>,
    /// Columns of numbers to draw on a workbook's first sheet. There is no chart without any.
    #[serde(default)]
    #[schemars(title = "Chart of", extend("x-widget" = "columns"))]
    chart_values: Vec<String>,
    /// Columns if left unset.
    #[schemars(title = "Chart type", extend("x-half" = true))]
    chart: Option<ChartKind>,
    /// The column that names the points. The first if left unset.
    #[schemars(title = "Chart labels", extend("x-widget" = "inputColumn", "x-half" = true))]
    chart_labels: Option<String>,
}

impl Kind for FileWrite {
    const ABOUT: About = About {
        kind: "file.write",
        title: "Save to a file",
        description: "Exports the rows to an Excel workbook, with a chart if you like, or to a CSV or JSON file. An incomplete table never replaces a complete one.",
        category: Category::Output,
        inputs: &[InputPort {
            name: MAIN,
            description: "The rows to save. A workbook takes a sheet from each wire",
            required: true,
            many: true,
        }],
        outputs: &[],
        built_in: false,
        examples: &[Example {
            title: "Text that looks like a formula stays text",
            config: r#"{ "path": "out.csv" }"#,
            input: "id,note\n00123,=1+1\n00124,-5\n",
            replies: &[],
            port: MAIN,
            output: "id,note\n00123,'=1+1\n00124,-5\n",
        }],
    };

    fn check(self, scope: &mut Scope) -> Option<Arc<dyn Step>> {
        if self.path.trim().is_empty() {
            return scope.refuse(Some("path"), "Choose where to save the rows.");
        }
        scope.summarise(file_name(&self.path));
        let destination = scope.destination("path", &self.path)?;
        let is_workbook = destination.format() == Format::Xlsx;
        if !is_workbook && scope.inputs().is_some_and(|inputs| inputs.all_main().count() > 1) {
            scope.problem(
                None,
                "This file takes only one wire. Bring several together with Merge, or save as .xlsx for a sheet each.",
            );
        }
        let chart = scope.input().and_then(|input| self.chart_of(&input, scope));
        if chart.is_some() && !is_workbook {
            scope.problem(Some("chartValues"), "Only a workbook can hold a chart. End the file's name in .xlsx.");
        }
        let sheet_names: Vec<_> = scope.inputs()?.wired_to(MAIN).map(|(source, _)| sheet_name(source, scope)).collect();
        if is_workbook {
            scope.detail(format!("A sheet for each wire, named after its node: {}", sheet_names.join(" · ")));
        }
        Some(Arc::new(Write { sheet_names, destination, separator: self.separator, chart }))
    }
}

impl FileWrite {
    fn chart_of(&self, input: &Table, scope: &mut Scope) -> Option<Chart> {
        if self.chart_values.is_empty() {
            return self.chart.and_then(|_| scope.refuse(Some("chartValues"), "Choose the columns to draw."));
        }
        for flaw in self.chart_values.iter().filter_map(|name| undrawable(input, name)) {
            scope.problem(Some("chartValues"), flaw);
        }
        let labels = self.chart_labels.as_deref().or(input.names().next())?;
        if input.column(labels).is_none() {
            scope.problem(Some("chartLabels"), unknown("column", labels, input.names()));
        }
        let kind = self.chart.unwrap_or(ChartKind::Column);
        Some(Chart { kind, labels: labels.to_owned(), values: self.chart_values.clone() })
    }
}

/// Why a column cannot be a series of a chart. A calculated one shows its type only in the run.
fn undrawable(table: &Table, name: &str) -> Option<String> {
    match table.column(name) {
        None => Some(unknown("column", name, table.names())),
        Some(column) if column.kind() == ColumnType::Number || column.is_untyped() => None,
        Some(column) => {
            column.doubt().or(Some(format!("\"{name}\" is not a column of numbers, so it cannot be drawn.")))
        }
    }
}

struct Write {
    sheet_names: Vec<String>,
    destination: Destination,
    separator: Option<Separator>,
    chart: Option<Chart>,
}

#[async_trait]
impl Step for Write {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let sheets =
            self.sheet_names.iter().cloned().zip(inputs.wired_to(MAIN).map(|(_, table)| table.clone())).collect();
        let drawn = self.chart.iter().flat_map(|chart| &chart.values);
        drawn.filter_map(|name| undrawable(&inputs.main(), name)).for_each(|flaw| cx.note(flaw));
        let contents = Contents { sheets, separator: self.separator, chart: self.chart.clone() };
        cx.write_table(&self.destination, contents).await?;
        Ok(main_output(inputs.main()))
    }
}

fn sheet_name(Source { node, port }: &Source, scope: &Scope) -> String {
    let title = scope.title_of(node);
    if port == MAIN { title } else { format!("{title} {port}") }
}
