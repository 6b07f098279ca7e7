//! Giving each row the record that matches it.

use ahash::HashMap;
use rowmill_table::{Cell, Column, ColumnType, Field, Heading, RowId, Table, counted, thousands};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::kind::plain::column;
use crate::records::folded_key;
use crate::workflow::NodeId;

pub const FOUND: &str = "found";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pair {
    #[schemars(title = "Column", extend("x-widget" = "inputColumn"))]
    column: String,
    /// The key if left empty.
    #[schemars(title = "Field, or else the key")]
    field: String,
}

impl Pair {
    pub fn field(&self) -> &String {
        &self.field
    }
}

pub struct Lookup {
    pairs: Vec<Pair>,
    /// The records' columns that the rows get.
    added: Vec<String>,
}

/// Where a row's new cells are.
#[derive(Clone, Copy)]
enum Match {
    Record(usize),
    /// At this row of what the node gave before the run was resumed.
    Earlier(usize),
    None,
    /// The row has failed, or is not run.
    Unasked,
}

impl Match {
    fn cell<'a>(self, now: Option<&'a Column>, before: Option<&'a Column>) -> Cell<'a> {
        match self {
            Match::Record(row) => now.map_or(Cell::Null, |column| column.cell(row)),
            Match::Earlier(row) => before.map_or(Cell::Null, |column| column.cell(row)),
            Match::None => Cell::Null,
            Match::Unasked => Cell::Missing,
        }
    }
}

/// The texts of a row in some columns, each with whether it is a key. None where any is empty.
fn texts(columns: &[(&Column, bool)], row: usize) -> Option<Vec<String>> {
    let text = |&(column, is_key): &(&Column, bool)| {
        let text = Some(column.cell(row).text().trim()).filter(|text| !text.is_empty())?;
        Some(if is_key { folded_key(text).into_owned() } else { text.to_lowercase() })
    };
    columns.iter().map(text).collect()
}

impl Lookup {
    /// The first of the `shown` columns of `records` is their key.
    pub fn new(mut pairs: Vec<Pair>, input: &Table, records: &Table, shown: &[String]) -> Result<Lookup, String> {
        let key = &shown[0];
        if pairs.is_empty() && input.column(key).is_none() {
            return Err(format!(
                "Choose the column that holds each row's {key}. For all the records, remove the wire."
            ));
        } else if pairs.is_empty() {
            pairs.push(Pair { column: key.clone(), field: String::new() });
        }
        for pair in &mut pairs {
            let field = if pair.field.is_empty() { key } else { &pair.field };
            pair.field = column(records, field)?.name().to_owned();
            pair.column = column(input, &pair.column)?.name().to_owned();
        }
        let is_there = |name: &&String| pairs.iter().any(|pair| pair.column == **name && pair.field == **name);
        Ok(Lookup { added: shown.iter().filter(|name| !is_there(name)).cloned().collect(), pairs })
    }

    /// The rows with their records' columns, and a line about them. A row that was looked up `earlier` in the run
    /// keeps what it got then, since the run itself may have changed its record.
    pub fn join(
        &self,
        input: &Table,
        records: &Table,
        earlier: Option<&Table>,
        node: &NodeId,
    ) -> Result<(Table, String), String> {
        let names = [FOUND].into_iter().chain(self.added.iter().map(String::as_str));
        let fields = Vec::from_iter(names.map(|name| Field { name: name.to_owned(), kind: ColumnType::Text }));
        let headings = Heading::for_fields(input.names(), node.as_str(), "", &fields);
        let before = |heading: &Heading| earlier.and_then(|table| table.column(&heading.name));
        let (matches, ambiguous) = self.matches(input, records, earlier.zip(before(&headings[0])))?;

        let flags = matches.iter().map(|found| match *found {
            Match::Record(_) => Cell::Json("true"),
            Match::None => Cell::Json("false"),
            other => other.cell(None, before(&headings[0])),
        });
        let count = flags.clone().filter(|flag| flag.text() == "true").count();
        let table = input.with_column(headings[0].clone(), ColumnType::Boolean, flags.collect());
        let mut columns = table.columns().to_vec();
        for (name, heading) in self.added.iter().zip(&headings[1..]) {
            let (now, before) = (column(records, name)?, before(heading));
            let cells = matches.iter().map(|found| found.cell(Some(now), before)).collect();
            columns.push(now.refilled(cells).renamed(heading.clone()));
        }
        let mut note = format!("Found a record for {} of {}.", thousands(count), counted(input.len(), "row"));
        if ambiguous > 0 {
            note += &format!(" {} matched several, and got the first.", counted(ambiguous, "row"));
        }
        Ok((table.with_columns(columns), note))
    }

    /// Each row's match, and how many rows have several. `earlier` comes with its column of whether each was found.
    fn matches(
        &self,
        input: &Table,
        records: &Table,
        earlier: Option<(&Table, &Column)>,
    ) -> Result<(Vec<Match>, usize), String> {
        let (mut asked, mut held) = (Vec::new(), Vec::new());
        for Pair { column: name, field } in &self.pairs {
            let is_key = records.names().next() == Some(field);
            asked.push((column(input, name)?, is_key));
            held.push((column(records, field)?, is_key));
        }
        let mut firsts = HashMap::<Vec<String>, (usize, bool)>::default();
        for (row, texts) in (0..records.len()).filter_map(|row| Some((row, texts(&held, row)?))) {
            firsts.entry(texts).and_modify(|(_, has_more)| *has_more = true).or_insert((row, false));
        }
        let mut known = HashMap::<RowId, usize>::default();
        if let Some((table, flags)) = earlier {
            let looked_up = (0..table.len()).filter(|&row| flags.cell(row) != Cell::Missing);
            known.extend(looked_up.map(|row| (table.ids()[row], row)));
        }
        let mut ambiguous = 0;
        let match_of = |row: usize| match known.get(&input.ids()[row]) {
            _ if !input.statuses()[row].is_usable() || asked.iter().any(|(it, _)| it.cell(row) == Cell::Missing) => {
                Match::Unasked
            }
            Some(&before) => Match::Earlier(before),
            None => {
                texts(&asked, row).and_then(|texts| firsts.get(&texts)).map_or(Match::None, |&(first, has_more)| {
                    ambiguous += usize::from(has_more);
                    Match::Record(first)
                })
            }
        };
        let matches = (0..input.len()).map(match_of).collect();
        Ok((matches, ambiguous))
    }
}
