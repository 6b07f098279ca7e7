//! Steps that only compute.

use std::sync::Arc;

use async_trait::async_trait;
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
