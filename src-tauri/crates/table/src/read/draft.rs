//! What every format is read into, before its columns have types and its rows have ids.

use super::{Error, Loaded, Options, check_size};
use crate::date::DateOrder;
use crate::infer::{self, POINT};
use crate::value::{Reading, Typing};
use crate::{Cell, Cells, ColumnType, Table, counted, thousands};

const SERIAL: Reading = Reading::Date(DateOrder::Serial);
const MISFITS_SHOWN: usize = 3;
const MISFIT_CHARS_SHOWN: usize = 30;

#[derive(Default)]
pub(super) struct Draft {
    pub rows: usize,
    pub columns: Vec<(String, Cells)>,
    /// Whether there is reason to think that `1.234` may not be a little over one.
    pub has_decimal_commas: bool,
    /// Whether the file itself says which cells are numbers and dates.
    pub is_workbook: bool,
    pub layout: Option<String>,
    pub notes: Vec<String>,
    pub sheets: Vec<String>,
}

impl Draft {
    /// The rows of several named files, one after another, with their columns matched by name.
    pub fn stack(files: impl Iterator<Item = Result<(String, Draft), Error>>) -> Result<Draft, Error> {
        let (mut all, mut sources) = (Draft::default(), Cells::default());
        for (position, file) in files.enumerate() {
            let (file, draft) = file?;
            let (known, mut unmatched) = (all.columns.len(), Vec::from_iter(0..all.columns.len()));
            check_size(all.rows + draft.rows, known + draft.columns.len())?;
            for (name, cells) in draft.columns {
                let matched = unmatched.iter().position(|slot| all.columns[*slot].0 == name);
                let slot = matched.map(|at| unmatched.remove(at)).unwrap_or_else(|| {
                    all.columns.push((name, std::iter::repeat_n(Cell::Text(""), all.rows).collect()));
                    all.columns.len() - 1
                });
                cells.iter().for_each(|cell| all.columns[slot].1.push(cell));
            }
            all.rows += draft.rows;
            all.columns.iter_mut().for_each(|(_, cells)| cells.pad(all.rows, Cell::Text("")));
            sources.pad(all.rows, Cell::Text(&file));
            all.notes.extend(draft.notes.iter().map(|note| format!("{file}: {note}")));
            all.has_decimal_commas |= draft.has_decimal_commas;
            all.is_workbook = draft.is_workbook && (position == 0 || all.is_workbook);
            if position == 0 {
                (all.layout, all.sheets) = (draft.layout, draft.sheets);
            } else if !unmatched.is_empty() || all.columns.len() > known {
                all.notes.push(format!("{file} has other columns than the files before it; the gaps are left empty."));
            }
        }
        all.columns.push(("file".to_owned(), sources));
        Ok(all)
    }

    pub fn finish(self, origin: &str, options: &Options) -> Loaded {
        let Draft { rows, columns, has_decimal_commas, is_workbook, layout, mut notes, sheets } = self;
        let point_is_usual = !has_decimal_commas;
        let mut table = Table::from_source(origin, rows, columns, Typing::Inferred { point_is_usual });
        let usual = match options.locale {
            Some(locale) => locale.readings().into(),
            None => Vec::from_iter(point_is_usual.then_some(POINT)),
        };
        let retyped = table.columns.iter().map(|column| {
            let is_named = |name: &str| table.column(name).is_some_and(|named| named.name() == column.name());
            let cells = &column.stored.cells;
            let typing = match options.types.iter().rfind(|(name, _)| is_named(name)) {
                Some((_, ColumnType::Text)) => return column.as_text(),
                Some((_, ColumnType::Date)) if SERIAL.misfits(cells).next().is_none() => {
                    return column.as_text().typed(Typing::Declared(SERIAL));
                }
                Some((_, kind)) => {
                    let local = usual.iter().find(|reading| options.locale.is_some() && reading.kind() == *kind);
                    let reading = local.copied().unwrap_or_else(|| infer::best_as(*kind, cells, &usual));
                    notes.extend(misfit_note(column.name(), reading, cells));
                    Typing::Declared(reading)
                }
                None if is_workbook => Typing::OfWorkbook(infer::infer(cells, &usual)),
                None if options.locale.is_some() => Typing::Settled(infer::infer(cells, &usual)),
                None => return column.clone(),
            };
            column.typed(typing)
        });
        table.columns = retyped.collect();
        Loaded { table, layout, notes, sheets }
    }
}

fn misfit_note(column: &str, reading: Reading, cells: &Cells) -> Option<String> {
    let expected = match reading.kind() {
        ColumnType::Number => "a number",
        ColumnType::Date => "a date",
        ColumnType::Boolean => "yes or no",
        ColumnType::Text | ColumnType::Json => return None,
    };
    let show = |row: usize| {
        let text: String = cells.get(row).text().chars().take(MISFIT_CHARS_SHOWN).collect();
        format!("\"{text}\" in row {}", thousands(row + 1))
    };
    let shown: Vec<_> = reading.misfits(cells).take(MISFITS_SHOWN).map(show).collect();
    let count = reading.misfits(cells).count();
    let more = if count > shown.len() { " and more" } else { "" };
    let (cells, shown) = (counted(count, "cell"), shown.join(", "));
    (count > 0)
        .then(|| format!("In \"{column}\", {cells} cannot be read as {expected}, and will stay text: {shown}{more}."))
}
