//! Saving rows, a few thousand to a commit.

use std::sync::Arc;

use ahash::HashMap;
use async_trait::async_trait;
use rowmill_table::{Cell, Cells, Column, ColumnType, Field, Table, thousands};

use crate::Error;
use crate::background::blocking;
use crate::kind::plain::{column, columns};
use crate::kind::{Inputs, Outputs, Step, main_output};
use crate::records::{Actor, Clerk, ROWS_PER_COMMIT, STATUS, Saved, Upsert, Which, faulty_keys, record_column};
use crate::run::{Context, Halt, RowResults};
use crate::template::{RenderError, Template};
use crate::workflow::NodeId;

pub const SAVED: &str = "saved";

pub fn results_for(input: &Table, node: &NodeId) -> RowResults {
    RowResults::new(input.clone(), node, "", &[Field { name: SAVED.to_owned(), kind: ColumnType::Text }])
}

pub struct Save {
    pub table: String,
    pub which: Which,
    pub key: String,
    pub names: Vec<String>,
    /// The columns that were read from the table.
    pub read_back: Vec<String>,
    /// The status, the tags to add, and the tags to remove.
    pub templates: [Option<Template>; 3],
}

/// The cells of `column` that have changed since they were read, as at an approval, unless none has. To write back
/// the others would undo whatever has happened to their records meanwhile.
fn changed_cells(column: &Column, inputs: &Inputs) -> Option<Column> {
    let (input, heading) = (inputs.main(), column.heading());
    let (read, then) =
        inputs.records_read().find_map(|read| Some((read, read.field(&heading.origin, &heading.field)?)))?;
    let rows_then = (read.ids() != input.ids()).then(|| HashMap::from_iter(read.ids().iter().zip(0..)));
    let row_then = |row| rows_then.as_ref().map_or(Some(row), |rows| rows.get(&input.ids()[row]).copied());
    let has_changed = |row| row_then(row).is_some_and(|before| then.cell(before) != column.cell(row));
    let rows = (0..input.len()).map(|row| has_changed(row).then_some(row));
    rows.clone().any(|row| row.is_some()).then(|| column.gathered(rows, Cell::Missing))
}

/// The rows that changed nothing before the run was resumed, and are as they were then. The log has no trace of them,
/// and to save them now would overwrite whatever has happened to their records since.
fn idle_before(input: &Table, cx: &Context) -> Result<HashMap<usize, Saved>, Halt> {
    let Some(earlier) = cx.earlier_rows()? else { return Ok(HashMap::default()) };
    let rows_then: HashMap<_, usize> = earlier.ids().iter().zip(0..).collect();
    let outcomes = earlier.field(cx.node().as_str(), SAVED);
    let pairs = Vec::from_iter(input.columns().iter().map(|now| (now, earlier.column(now.name()))));
    let idle = |row: usize| {
        let before = *rows_then.get(&input.ids()[row])?;
        let word = outcomes?.cell(before).text();
        let saved = [Saved::Unchanged, Saved::Skipped].into_iter().find(|saved| saved.word() == word)?;
        let is_same = pairs.iter().all(|(now, then)| then.is_some_and(|then| then.cell(before) == now.cell(row)));
        is_same.then_some((row, saved))
    };
    Ok((0..input.len()).filter_map(idle).collect())
}

impl Save {
    /// With what its `templates` came to.
    pub fn upsert(&self, inputs: &Inputs, rendered: [Option<Cells>; 3]) -> Result<Upsert, String> {
        let input = &inputs.main();
        let changed = columns(input, &self.read_back)?.into_iter().filter_map(|column| changed_cells(column, inputs));
        let [status, add_tags, remove_tags] = rendered.map(|cells| Some(record_column(STATUS, cells?)));
        let columns = columns(input, &self.names)?.into_iter().cloned().chain(changed).chain(status).collect();
        Ok(Upsert { which: self.which, key: column(input, &self.key)?.clone(), columns, add_tags, remove_tags })
    }

    /// What is to be saved, and from which rows. The others are told why not.
    fn prepare(&self, cx: &Context, inputs: &Inputs, results: &RowResults) -> Result<(Upsert, Vec<usize>), Halt> {
        let input = inputs.main();
        let bindings = cx.moment().bindings(input.clone(), inputs);
        let mut is_due = Vec::from_iter(input.statuses().iter().map(|status| status.is_ok()));
        (0..input.len()).filter(|&row| input.statuses()[row].is_pending()).for_each(|row| results.expect(row));
        let mut render = |template: &Template| {
            let mut cells = Cells::default();
            for (row, is_due) in is_due.iter_mut().enumerate() {
                cx.control().check()?;
                let text = if *is_due { template.render(&bindings, Some(row)) } else { Ok(String::new()) };
                let is_guess = *is_due && bindings.has_guessed();
                match &text {
                    Err(error @ RenderError::TooMuchWork) => return Err(Halt::Failed(format!("{error}."))),
                    _ if is_guess => results.expect(row),
                    Err(error) => results.fail([row], &format!("Its status or tags cannot be worked out: {error}.")),
                    Ok(_) => {}
                }
                *is_due &= text.is_ok() && !is_guess;
                cells.push(text.as_deref().ok().filter(|text| !text.trim().is_empty()).map_or(Cell::Null, Cell::Text));
            }
            Ok(cells)
        };
        let [status, added, removed] = self.templates.each_ref().map(|it| it.as_ref().map(&mut render).transpose());
        let upsert = self.upsert(inputs, [status?, added?, removed?])?;
        for (row, reason) in Vec::from_iter(faulty_keys(&upsert.key, (0..input.len()).filter(|&row| is_due[row]))) {
            results.fail([row], &reason);
            is_due[row] = false;
        }
        Ok((upsert, (0..input.len()).filter(|&row| is_due[row]).collect()))
    }
}

#[async_trait]
impl Step for Save {
    async fn run(self: Arc<Self>, cx: Context, inputs: Inputs) -> Result<Outputs, Halt> {
        let input = inputs.main();
        let results = Arc::new(results_for(&input, cx.node()));
        let (save, context, shared) = (self.clone(), cx.clone(), results.clone());
        let prepare =
            move || Ok::<_, Halt>((save.prepare(&context, &inputs, &shared)?, idle_before(&inputs.main(), &context)?));
        let ((upsert, mut rows), idle) = blocking(prepare).await?;
        let (upsert, mut by_outcome) = (Arc::new(upsert), Saved::ALL.map(|_| Vec::new()));
        for row in rows.extract_if(.., |row| idle.contains_key(row)) {
            by_outcome[idle[&row] as usize].push(row);
        }
        // With no row to save, the table is still made.
        for some in rows.chunks(ROWS_PER_COMMIT).chain(rows.is_empty().then_some(&[][..])) {
            cx.control().check()?;
            let (save, upsert) = (self.clone(), upsert.clone());
            let named = Vec::from_iter(some.iter().map(|&row| (row, input.ids()[row])));
            let work = cx.work_on_records(Actor::Node, move |db, author, is_dry| {
                let mut clerk = Clerk::making(db, author, &save.table, &save.key, is_dry)?;
                let slots = upsert.slots(&mut clerk.table)?;
                let save =
                    |(row, id)| Error::as_refusal(upsert.save(&mut clerk, &slots, row, author.run.and(Some(id))));
                let outcomes = named.into_iter().map(save).collect::<crate::Result<Vec<_>>>()?;
                clerk.finish().map(|_| outcomes)
            });
            for (&row, outcome) in some.iter().zip(work.await?) {
                match outcome {
                    Ok(saved) => by_outcome[saved as usize].push(row),
                    Err(reason) => results.fail([row], &reason),
                }
            }
        }
        let mut tally = Vec::new();
        for (saved, rows) in Saved::ALL.into_iter().zip(by_outcome).filter(|(_, rows)| !rows.is_empty()) {
            tally.push(format!("{} {}", thousands(rows.len()), saved.word()));
            results.answer(rows, |cells| cells[0].push(Cell::Text(saved.word())));
        }
        let lead = if cx.changes_records() { "Saved to" } else { "Would save to" };
        cx.note(format!(
            "{lead} {}: {}.",
            self.table,
            if tally.is_empty() { "nothing".into() } else { tally.join(", ") }
        ));
        Ok(main_output(blocking(move || results.table()).await))
    }

    /// The memo is stamped with the table's revision, and no pass that has effects uses it.
    fn is_pure(&self) -> bool {
        true
    }
}
