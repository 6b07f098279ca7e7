//! A chart of the workbook's own, which follows edits to its cells.

use rust_xlsxwriter::ChartType;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    #[schemars(title = "Columns")]
    Column,
    #[schemars(title = "Bars")]
    Bar,
    #[schemars(title = "Line")]
    Line,
    #[schemars(title = "Pie")]
    Pie,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chart {
    pub kind: ChartKind,
    /// The column that names the points.
    pub labels: String,
    /// A column of numbers for each series.
    pub values: Vec<String>,
}

impl Chart {
    /// The chart over the first `rows` rows of `sheet`. None if `position_of` does not know one of its columns.
    pub(super) fn draw(
        &self,
        sheet: &str,
        rows: u32,
        position_of: impl Fn(&str) -> Option<u16>,
    ) -> Option<rust_xlsxwriter::Chart> {
        let mut chart = rust_xlsxwriter::Chart::new(match self.kind {
            ChartKind::Column => ChartType::Column,
            ChartKind::Bar => ChartType::Bar,
            ChartKind::Line => ChartType::Line,
            ChartKind::Pie => ChartType::Pie,
        });
        let labels = position_of(&self.labels)?;
        for name in &self.values {
            let values = position_of(name)?;
            let series = chart.add_series().set_name((sheet, 0, values));
            series.set_categories((sheet, 1, labels, rows, labels)).set_values((sheet, 1, values, rows, values));
        }
        // One series is named by the chart's title.
        if self.values.len() == 1 && self.kind != ChartKind::Pie {
            chart.legend().set_hidden();
        }
        Some(chart)
    }
}
