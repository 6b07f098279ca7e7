//! Checking a node's templates and formulas against what it will be given.

use rowmill_table::Table;

use super::Scope;
use crate::template::{Names, Template};

impl Scope<'_> {
    /// Says whether the node's templates are rendered for each row or once, and so what they can name.
    pub fn offer_names(&mut self, per_row: bool) {
        self.per_row = per_row;
        self.found.needs_every_row |= !per_row;
        self.found.variables = self.names().map(|names| names.variables()).unwrap_or_default();
    }

    pub fn is_per_row(&self) -> bool {
        self.per_row
    }

    fn names(&self) -> Option<Names> {
        let can_stand_alone = self.found.whole_table && !self.found.asks;
        self.inputs()
            .filter(|_| can_stand_alone || self.input().is_some())
            .map(|inputs| Names::new(&inputs, self.variables(), self.per_row))
    }

    pub fn template(&mut self, setting: &str, source: &str) -> Option<Template> {
        let outcome = Template::new(source, &self.names()?);
        let with_labels = Names::new(self.inputs.as_ref()?, self.variables(), self.per_row);
        if outcome.is_err() && Template::new(source, &with_labels).is_ok() {
            return self.refuse(Some(setting), "This names a column that is marked as labels, which no model may see.");
        }
        self.compiled(setting, outcome)
    }

    /// As `template`, for one that must be filled in. `hint` says what belongs there.
    pub fn required_template(&mut self, setting: &str, source: &str, hint: &str) -> Option<Template> {
        if source.trim().is_empty() { self.refuse(Some(setting), hint) } else { self.template(setting, source) }
    }

    /// An expression on its own, with or without braces around it.
    pub fn formula(&mut self, setting: &str, source: &str) -> Option<Template> {
        self.compiled(setting, Template::formula(source, &self.names()?))
    }

    /// As `formula`, for rows with the columns of `shape`.
    pub fn formula_over(&mut self, setting: &str, name: &str, source: &str, shape: &Table) -> Option<Template> {
        let names = Names::new(&self.inputs.as_ref()?.with_main(shape), self.variables(), true);
        self.compiled(setting, Template::formula(source, &names).map_err(|cause| format!("In {name}: {cause}")))
    }

    fn compiled(&mut self, setting: &str, outcome: Result<Template, String>) -> Option<Template> {
        let template = self.accept(setting, outcome)?;
        for (name, value) in self.variables().iter().filter(|_| template.source().contains("variables")) {
            self.require_whole(setting, &format!("the variable {name}"), value.as_str().unwrap_or_default())?;
        }
        self.found.reads_clock |= template.reads_clock();
        self.found.needs_every_row |= template.reads_all_rows() || template.reads_position();
        self.depends_on(self.variables());
        Some(template)
    }
}
