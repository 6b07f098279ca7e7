//! Formulas' values.

use std::borrow::Cow;

use minijinja::Value;
use minijinja::value::ValueKind;
use rowmill_table::{Cell, Cells};

use super::direct::Direct;
use super::guard::{truth, typed};
use super::values::{display, to_json};
use super::{Bindings, PLAIN, RenderError, Template};

pub struct Evaluator<'a> {
    pub(super) template: &'a Template,
    pub(super) bindings: &'a Bindings,
    pub(super) direct: Option<Direct<'a>>,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, row: usize) -> Result<Computed, RenderError> {
        Ok(Computed(match &mut self.direct {
            Some(direct) => direct.evaluate(row)?,
            None => self
                .template
                .run_in(&PLAIN, self.bindings, Some(row))
                .map(|(value, text)| value.unwrap_or_else(|| text.into()))?,
        }))
    }
}

pub struct Computed(Value);

impl Computed {
    pub fn is_true(&self) -> Result<bool, String> {
        truth(&self.0).map_err(|cause| format!("the condition {cause}"))
    }

    pub fn text(&self) -> Result<Cow<'_, str>, String> {
        display(&self.0).map_err(|error| RenderError::from(error).to_string())
    }

    /// A number that was only passed on keeps its spelling, unless that is of another locale.
    pub fn push_to(&self, cells: &mut Cells) -> Result<(), RenderError> {
        let value = typed(&self.0);
        match value.kind() {
            ValueKind::None | ValueKind::Undefined => cells.push(Cell::Null),
            ValueKind::String | ValueKind::Plain => cells.push(Cell::Text(&display(value)?)),
            ValueKind::Number
                if !self.0.is_number() && display(&self.0)?.parse().ok() == f64::try_from(value.clone()).ok() =>
            {
                cells.push(Cell::Text(&display(&self.0)?));
            }
            _ => cells.push(Cell::Json(&to_json(value)?)),
        }
        Ok(())
    }
}
