//! Telling which rows a model was unsure of.

use rowmill_table::{Cell, Column, Table};

/// The field in which a kind marks the rows that fall short of its threshold.
pub const BELOW_THRESHOLD: &str = "belowThreshold";
/// No better than a toss-up, whatever the threshold is.
const TOSS_UP: f64 = 0.5;

/// The columns of the last node in a table that chose something and gave its reasons.
pub struct Doubt<'a> {
    /// Empty where the node would not commit itself.
    pub choice: &'a Column,
    reasoning: &'a Column,
    confidence: Option<&'a Column>,
}

impl<'a> Doubt<'a> {
    pub fn of(table: &'a Table) -> Option<Doubt<'a>> {
        let (source, columns) = (&table.columns().first()?.heading().origin, table.columns().iter());
        let reasoning = columns
            .clone()
            .rfind(|column| column.heading().field == "reasoning" && column.heading().origin != *source)?;
        let origin = &reasoning.heading().origin;
        let choice = columns.clone().find(|column| column.heading().origin == *origin)?;
        Some(Doubt { choice, reasoning, confidence: table.field(origin, "confidence") })
    }

    pub fn is_about(&self, row: usize) -> bool {
        let is_weak = |confidence: &Column| confidence.value(row).as_f64().is_some_and(|value| value <= TOSS_UP);
        // A row with no text has neither a choice nor a reason.
        matches!(self.reasoning.cell(row), Cell::Text(_))
            && (self.choice.cell(row) == Cell::Null || self.confidence.is_some_and(is_weak))
    }
}

pub fn unsure_rows(table: &Table) -> impl Iterator<Item = usize> {
    Doubt::of(table).into_iter().flat_map(|doubt| (0..table.len()).filter(move |&row| doubt.is_about(row)))
}
