use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use jiff::civil::Time;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::date::Moment;
use crate::value::{Reading, Typing};
use crate::{Cell, Cells, ColumnType, Value};

/// A column that a node is going to add.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub kind: ColumnType,
}

/// What a column is called and where it came from.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    /// The node that made the column.
    pub origin: String,
    /// The name that the node gave it, before any prefix.
    pub field: String,
}

/// A column without its cells. `origin` is the node that made it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ColumnInfo {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ColumnType,
    pub origin: String,
}

#[derive(Debug)]
pub(crate) struct Stored {
    pub cells: Arc<Cells>,
    pub typing: Typing,
    /// Inferred on first use, since most columns are never calculated with.
    reading: OnceLock<Reading>,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub(crate) heading: Heading,
    pub(crate) stored: Arc<Stored>,
    /// Which stored cell each row shows, once rows have been picked.
    pub(crate) order: Option<Arc<[u32]>>,
}

impl Column {
    pub(crate) fn new(heading: Heading, cells: Cells, typing: Typing) -> Self {
        let stored = Arc::new(Stored { cells: cells.into(), typing, reading: OnceLock::new() });
        Column { heading, stored, order: None }
    }

    pub fn name(&self) -> &str {
        &self.heading.name
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn info(&self) -> ColumnInfo {
        ColumnInfo { name: self.heading.name.clone(), kind: self.kind(), origin: self.heading.origin.clone() }
    }

    pub fn kind(&self) -> ColumnType {
        self.reading().kind()
    }

    pub fn cell(&self, row: usize) -> Cell<'_> {
        self.stored.cells.get(self.order.as_ref().map_or(row, |order| order[row] as usize))
    }

    /// The cell as calculations see it.
    pub fn value(&self, row: usize) -> Value<'_> {
        self.reading().value(self.cell(row))
    }

    /// The time of day that goes with a date, where the cell gives one.
    pub fn time(&self, row: usize) -> Option<Time> {
        self.moment(row)?.time
    }

    /// How two of its rows, each with the value that it has here, are sorted.
    pub fn sort_order(&self, (a, a_row): (Value, usize), (b, b_row): (Value, usize)) -> Ordering {
        let by_time =
            || if matches!(a, Value::Date(_)) { self.time(a_row).cmp(&self.time(b_row)) } else { Ordering::Equal };
        a.sort_order(b).then_with(by_time)
    }

    /// A date in ISO form, with its time unless that is midnight. It compares and sorts as text does.
    pub fn iso_date(&self, row: usize) -> Option<String> {
        let Moment { date, time, .. } = self.moment(row)?;
        let time = time.filter(|time| *time != Time::midnight());
        Some(time.map_or_else(|| date.to_string(), |time| format!("{date} {time}")))
    }

    /// Whether its type is to follow from cells that it does not have yet, as when a formula's column is predicted.
    pub fn is_untyped(&self) -> bool {
        self.stored.cells.is_empty() && matches!(self.stored.typing, Typing::Inferred { .. })
    }

    pub fn is_doubtful(&self) -> bool {
        matches!(self.reading(), Reading::Doubtful(_))
    }

    /// Why the column is left as text though it looks like numbers or dates, and how to settle that.
    pub fn doubt(&self) -> Option<String> {
        self.reading().doubt(self.name(), &self.stored.cells)
    }

    /// The same cells, which are not copied, read in another way.
    pub(crate) fn typed(&self, typing: Typing) -> Column {
        let stored = Stored { cells: self.stored.cells.clone(), typing, reading: OnceLock::new() };
        Column { stored: Arc::new(stored), ..self.clone() }
    }

    /// The same column as text, even where its file stored numbers.
    pub fn as_text(&self) -> Column {
        let untyped = |cell| if let Cell::Json(text) = cell { Cell::Text(text) } else { cell };
        let cells = self.stored.cells.iter().map(untyped).collect();
        let column = Column::new(self.heading.clone(), cells, Typing::Declared(ColumnType::Text.into()));
        Column { order: self.order.clone(), ..column }
    }

    pub(crate) fn moment(&self, row: usize) -> Option<Moment> {
        self.reading().moment(self.cell(row))
    }

    pub(crate) fn len(&self) -> usize {
        self.order.as_ref().map_or(self.stored.cells.len(), |order| order.len())
    }

    /// A typing under which any of this column's cells read as they do here.
    pub(crate) fn settled_typing(&self) -> Typing {
        match self.stored.typing {
            Typing::Inferred { .. } => Typing::Settled(self.reading()),
            settled => settled,
        }
    }

    pub(crate) fn reading(&self) -> Reading {
        *self.stored.reading.get_or_init(|| self.stored.typing.resolve(&self.stored.cells))
    }
}

/// The position of `wanted` among `names`: the exact name, or else the only one that differs from
/// it just in letter case, or in spaces for underscores.
pub fn find_name<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    fn fold(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().flat_map(char::to_lowercase).map(|c| if c == '_' { ' ' } else { c })
    }
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| fold(name).eq(fold(wanted)));
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    })
}

/// `name` if it is free, or else the first of `name_2`, `name_3`… that is.
pub fn unused_name(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    for count in 2.. {
        if !taken(&candidate) {
            break;
        }
        candidate = format!("{name}_{count}");
    }
    candidate
}

impl Heading {
    /// Headings for the `fields` that node `origin` adds beside `existing`. A new column never
    /// overwrites an old one: on a clash it is named `<origin>_<field>`.
    pub fn for_fields<'a>(
        existing: impl Iterator<Item = &'a str>,
        origin: &str,
        prefix: &str,
        fields: &[Field],
    ) -> Vec<Heading> {
        let mut taken: Vec<String> = existing.map(str::to_lowercase).collect();
        let name_field = |field: &Field| {
            let is_taken = |name: &str| taken.contains(&name.to_lowercase());
            let mut name = format!("{prefix}{}", field.name);
            if is_taken(&name) {
                name = unused_name(&format!("{origin}_{name}"), is_taken);
            }
            taken.push(name.to_lowercase());
            Heading { name, origin: origin.to_owned(), field: field.name.clone() }
        };
        fields.iter().map(name_field).collect()
    }
}
