//! Bringing branches together.

use std::collections::HashMap;
use std::sync::Arc;

use crate::lineage::Lineage;
use crate::value::Typing;
use crate::{Cell, Cells, Column, Heading, RowStatus, Table, unused_name};

/// A column of the result, and the column that fills it in each table, if any does.
struct Slot<'a> {
    heading: Heading,
    members: Vec<Option<&'a Column>>,
}

/// One table's copy of a row. Copies of the same row sort together, in their source's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowCopy {
    /// Of the row's first copy: its source, its rank there, and its position among all copies.
    place: (usize, u32, usize),
    table: usize,
    row: usize,
}

impl Table {
    /// The rows of all `branches`, in their original order, together with the rows in `held` that were
    /// held back from any of them. Rows from different sources follow one another.
    ///
    /// A row that is in several branches becomes one, with the columns of each. Columns of the same
    /// name become one where no row can have both.
    pub fn merge(origin: &str, branches: &[Table], held: &[Table]) -> Table {
        let rejoins = |held: &&Table| branches.iter().any(|branch| branch.lineage.shares_a_maker_with(&held.lineage));
        let tables: Vec<&Table> = branches.iter().chain(held.iter().filter(rejoins)).collect();
        let (mut copies, mut places) = (Vec::new(), HashMap::new());
        for (at, table) in tables.iter().enumerate() {
            let source = tables.iter().position(|other| other.lineage.source == table.lineage.source).unwrap_or(at);
            for (row, id) in table.ids.iter().enumerate() {
                let place = *places.entry(id).or_insert((source, table.rank(row), copies.len()));
                copies.push(RowCopy { place, table: at, row });
            }
        }
        copies.sort();
        let rows = || copies.chunk_by(|a, b| a.place == b.place);

        let fill = |Slot { heading, members }| {
            let cell_of = |copy: &RowCopy| members[copy.table].map(|column: &Column| column.cell(copy.row));
            let cells: Cells = rows()
                .map(|row| row.iter().filter_map(cell_of).find(|cell| *cell != Cell::Missing).unwrap_or(Cell::Missing))
                .collect();
            Column::new(heading, cells, shared_typing(&members))
        };
        let worst_status = |row: &[RowCopy]| {
            row.iter().map(|copy| &tables[copy.table].statuses[copy.row]).max_by_key(|status| severity(status)).cloned()
        };
        let lineages: Vec<&Lineage> = tables.iter().map(|table| &*table.lineage).collect();
        let lineage = Lineage::merged(origin, &lineages[..branches.len()], &lineages[branches.len()..]);
        Table {
            columns: slots(origin, &tables, branches.len()).into_iter().map(fill).collect(),
            ids: rows().map(|row| tables[row[0].table].ids[row[0].row]).collect(),
            statuses: rows().filter_map(worst_status).collect(),
            coverage: branches.iter().find_map(Table::coverage),
            ranks: (lineage.source != origin).then(|| rows().map(|row| row[0].place.1).collect()),
            lineage: Arc::new(lineage),
        }
    }
}

/// Only the first `branches` of `tables` bring columns of their own.
fn slots<'a>(origin: &str, tables: &[&'a Table], branches: usize) -> Vec<Slot<'a>> {
    let mut slots = Vec::<Slot>::new();
    let (mut by_heading, mut by_name) = (HashMap::<&Heading, usize>::new(), HashMap::<String, usize>::new());
    for (at, table) in tables.iter().enumerate() {
        for column in table.columns() {
            let Heading { name, origin: maker, .. } = column.heading();
            let can_share = |&position: &usize| {
                let mut fillers = slots[position].members.iter().zip(tables).filter(|(member, _)| member.is_some());
                fillers.all(|(_, other)| other.lineage.excludes(&table.lineage))
            };
            let position = match (by_heading.get(column.heading()), by_name.get(name).copied().filter(can_share)) {
                (Some(same), _) => *same,
                _ if at >= branches => continue,
                (None, Some(shared)) => {
                    slots[shared].heading =
                        Heading { name: name.clone(), origin: origin.to_owned(), field: name.clone() };
                    shared
                }
                (None, None) => {
                    let is_taken = |name: &str| by_name.contains_key(name);
                    let name =
                        if is_taken(name) { unused_name(&format!("{maker}_{name}"), is_taken) } else { name.clone() };
                    by_name.insert(name.clone(), slots.len());
                    slots.push(Slot {
                        heading: Heading { name, ..column.heading().clone() },
                        members: vec![None; tables.len()],
                    });
                    slots.len() - 1
                }
            };
            by_heading.insert(column.heading(), position);
            slots[position].members[at] = Some(column);
        }
    }
    slots
}

/// The type that the members agree on, which a subset of their cells might not show by itself.
fn shared_typing(members: &[Option<&Column>]) -> Typing {
    let mut members = members.iter().flatten();
    let first = members.next().filter(|first| members.all(|other| other.reading() == first.reading()));
    first.map_or(Typing::Inferred { point_is_usual: false }, |first| first.settled_typing())
}

fn severity(status: &RowStatus) -> u8 {
    match status {
        RowStatus::Ok => 0,
        RowStatus::Possible => 1,
        RowStatus::Pending => 2,
        RowStatus::NotRun => 3,
        RowStatus::Failed(_) => 4,
    }
}
