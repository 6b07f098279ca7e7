//! Choosing how a column's cells are read. Where they can be read in two ways, neither is chosen.

use crate::date::{self, DateOrder};
use crate::number::{CURRENCIES, DecimalMark};
use crate::value::{Reading, Typing, Value, is_null_marker};
use crate::{Cell, Cells, ColumnType};

pub(crate) const POINT: Reading = Reading::Number(DecimalMark::Point);
const TEXT: Reading = Reading::Other(ColumnType::Text);

/// Every way to read a type.
fn readings_of(kind: ColumnType) -> Vec<Reading> {
    match kind {
        ColumnType::Number => vec![POINT, Reading::Number(DecimalMark::Comma)],
        ColumnType::Date => {
            [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst].map(Reading::Date).into()
        }
        other => vec![Reading::Other(other)],
    }
}

impl Typing {
    pub fn resolve(self, cells: &Cells) -> Reading {
        match self {
            Typing::Declared(reading) | Typing::Settled(reading) | Typing::OfWorkbook(reading) => reading,
            Typing::Inferred { point_is_usual } => infer(cells, point_is_usual.then_some(POINT).as_slice()),
        }
    }
}

/// The first type that every cell fits. `usual` readings win over others that fit as well.
pub(crate) fn infer(cells: &Cells, usual: &[Reading]) -> Reading {
    if cells.iter().all(|cell| is_null_marker(cell.text())) {
        return TEXT;
    }
    // Dollars and euros do not add up.
    let mixes_currencies = || CURRENCIES.iter().filter(|sign| cells.holds(**sign)).count() > 1;
    let fitting = |kind| choose(kind, cells, usual, |reading| reading.misfits(cells).next().is_none());
    (fitting(ColumnType::Number).filter(|_| !mixes_currencies()))
        .or_else(|| [ColumnType::Boolean, ColumnType::Date, ColumnType::Json].into_iter().find_map(fitting))
        .unwrap_or(TEXT)
}

/// The reading of `kind` that the most cells fit.
pub(crate) fn best_as(kind: ColumnType, cells: &Cells, usual: &[Reading]) -> Reading {
    let misfits = |reading: Reading| reading.misfits(cells).count();
    let fewest = readings_of(kind).into_iter().map(misfits).min();
    choose(kind, cells, usual, |reading| Some(misfits(reading)) == fewest).unwrap_or(TEXT)
}

fn choose(kind: ColumnType, cells: &Cells, usual: &[Reading], fits: impl Fn(Reading) -> bool) -> Option<Reading> {
    let mut readings = readings_of(kind);
    readings.sort_by_key(|reading| !usual.contains(reading));
    let mut readings = readings.into_iter();
    let first = readings.find(|reading| fits(*reading))?;
    let is_rival = |other| cells.iter().any(|cell| first.differs_from(other, cell)) && fits(other);
    Some(if !usual.contains(&first) && readings.any(is_rival) { Reading::Doubtful(kind) } else { first })
}

impl Reading {
    /// The positions of the cells that hold something, but nothing of this type.
    pub fn misfits(self, cells: &Cells) -> impl Iterator<Item = usize> {
        let is_misfit = move |cell: Cell| self.parse(cell).is_none() && !is_null_marker(cell.text());
        (0..cells.len()).filter(move |row| is_misfit(cells.get(*row)))
    }

    fn differs_from(self, other: Reading, cell: Cell) -> bool {
        let is_plain = match self {
            Reading::Date(_) => date::starts_with_year(cell.text()),
            _ => !cell.text().contains(['.', ',']),
        };
        !is_plain && self.parse(cell) != other.parse(cell)
    }

    /// For a doubtful column, a cell with two meanings and the setting that decides between them.
    pub fn doubt(self, column: &str, cells: &Cells) -> Option<String> {
        let Reading::Doubtful(kind) = self else { return None };
        let readings = readings_of(kind);
        let example = cells.iter().find_map(|cell| {
            let mut meanings = readings.iter().filter_map(|reading| reading.parse(cell));
            let one = meanings.next()?;
            let other = meanings.find(|other| *other != one)?;
            Some(format!("{} could be {} or {}", cell.text().trim(), spelled_out(one), spelled_out(other)))
        });
        let cause = example.unwrap_or_else(|| "its cells are written in more than one way".to_owned());
        Some(format!("The column \"{column}\" is ambiguous: {cause}. Set Locale where the file is read."))
    }
}

fn spelled_out(value: Value) -> String {
    match value {
        Value::Date(date) => date.strftime("%-d %B %Y").to_string(),
        number => number.as_f64().unwrap_or_default().to_string(),
    }
}
