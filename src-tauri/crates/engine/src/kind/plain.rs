//! Steps that only compute.

use std::sync::Arc;

use async_trait::async_trait;
use regex::Regex;
use rowmill_table::{Column, RowId, RowStatus, Table};

use super::{Inputs, Outputs, Step};
use crate::background::blocking;
use crate::error::unknown;
use crate::run::{Context, Halt, Mode};

struct Plain<F>(F);

/// A step that is just `work`, which is done off the threads that drive calls.
pub fn plain(
    work: impl Fn(&Context, &Inputs) -> Result<Outputs, Halt> + Send + Sync + 'static,
) -> Option<Arc<dyn Step>> {
    Some(Arc::new(Plain(work)))
}

#[async_trait]
impl<F: Fn(&Context, &Inputs) -> Result<Outputs, Halt> + Send + Sync + 'static> Step for Plain<F> {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        blocking(move || (self.0)(&cx, &inputs)).await
    }

    fn is_pure(&self) -> bool {
        true
    }
}

pub fn column<'a>(table: &'a Table, name: &str) -> Result<&'a Column, String> {
    table.column(name).ok_or_else(|| unknown("column", name, table.names()))
}

pub fn columns<'a>(table: &'a Table, names: &[String]) -> Result<Vec<&'a Column>, String> {
    names.iter().map(|name| column(table, name)).collect()
}

/// The rows of `table` that a whole-table result is made from.
pub fn sound_rows(table: &Table) -> Table {
    if table.statuses().iter().all(RowStatus::is_ok) { table.clone() } else { table.filter_by_status(RowStatus::is_ok) }
}

/// `result`, marked with what `inputs` lacked. A quote cannot know the rows that pending ones will
/// make, and allows for up to `most_new` of them.
pub fn made_from(result: Table, inputs: &[&Table], most_new: usize, cx: &Context) -> Table {
    let pending: usize =
        inputs.iter().map(|input| input.statuses().iter().filter(|status| status.is_pending()).count()).sum();
    if pending == 0 || cx.mode() == Mode::Preview {
        return result.with_coverage(inputs.iter().find_map(|input| input.coverage_using(input.counts().ok())));
    }
    let unknown = Table::of_rows("", (0..pending.min(most_new) as u64).map(RowId));
    let parts = [(result, RowStatus::Pending), (unknown, RowStatus::Possible)];
    Table::merge(cx.node().as_str(), &parts.map(|(table, status)| table.with_statuses(vec![status; table.len()])), &[])
}

impl From<String> for Halt {
    fn from(cause: String) -> Halt {
        Halt::Failed(cause)
    }
}

/// As `column`, for one whose values are to be compared or added up.
pub fn calculable<'a>(table: &'a Table, name: &str) -> Result<&'a Column, String> {
    let column = column(table, name)?;
    column.doubt().map_or(Ok(column), Err)
}

/// Refuses `code` in another language that would get wrong answers from the columns that it names. To
/// SQLite and JavaScript an ambiguous column, or one with a stray word among its numbers, is text, and
/// both calculate with text without a word.
pub fn require_clear_columns<'a>(code: &str, tables: impl IntoIterator<Item = &'a Table>) -> Result<(), String> {
    for column in tables.into_iter().flat_map(Table::columns) {
        let name = format!(r#"(\w+\.|\w+\[)?["'`\[]?{}["'`]?\]?"#, regex::escape(column.name()));
        let occurs =
            |pattern: String| Regex::new(&format!("(?i){pattern}")).is_ok_and(|pattern| pattern.is_match(code));
        if !code.to_lowercase().contains(&column.name().to_lowercase()) || !occurs(format!(r"(^|\W){name}(\W|$)")) {
            continue;
        }
        column.doubt().map_or(Ok(()), Err)?;
        let calculated = format!(
            r"(\b(sum|avg|total|min|max|round|abs)\(|[-+*/<]=?|[^=]>=?)\s*{name}(\W|$)|(^|\W){name}\s*([-+*/<>]|between\b)"
        );
        if occurs(calculated) && column.is_nearly_numbers() {
            return Err(format!(
                "{} Put that right, or set its type where the file is read.",
                column.why_not_numbers()
            ));
        }
    }
    Ok(())
}
