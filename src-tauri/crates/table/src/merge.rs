//! Bringing branches together.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::lineage::Lineage;
use crate::value::Typing;
use crate::{Cell, Cells, Column, Heading, RowId, RowStatus, Table, unused_name};

/// A column of the result, and the column that fills it in each table, if any does.
struct Slot<'a> {
    heading: Heading,
    members: Vec<Option<&'a Column>>,
}

/// One table's copy of a row. Copies of the same row sort together, in their source's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowCopy {
    source: usize,
    /// The rank of the row's first copy, and that copy's place among all copies.
    place: (u32, usize),
    table: usize,
    row: usize,
}

impl Table {
    /// The rows of all `branches`, in their original order, together with any of the rows in `held`
    /// that come from the same source. Rows from different sources follow one another.
    ///
    /// A row that is in several branches becomes one, with the columns of each. Columns of the same
    /// name become one where no row can have both.
    pub fn merge(origin: &str, branches: &[Table], held: &[Table]) -> Table {
        let source_of =
            |table: &Table| branches.iter().position(|branch| branch.lineage.source == table.lineage.source);
        let tables: Vec<(usize, &Table)> =
            branches.iter().chain(held).filter_map(|table| Some((source_of(table)?, table))).collect();
        let (mut copies, mut places) = (Vec::new(), HashMap::new());
        for (at, &(source, table)) in tables.iter().enumerate() {
            for (row, id) in table.ids.iter().enumerate() {
                let place = *places.entry((source, id)).or_insert((table.rank(row), copies.len()));
                copies.push(RowCopy { source, place, table: at, row });
            }
        }
        copies.sort();
        let rows = || copies.chunk_by(|a, b| a.place == b.place);
        let tables: Vec<&Table> = tables.into_iter().map(|(_, table)| table).collect();

        let fill = |Slot { heading, members }| {
            let cell_of = |copy: &RowCopy| members[copy.table].map(|column: &Column| column.cell(copy.row));
            let cells: Cells = rows()
                .map(|row| row.iter().filter_map(cell_of).find(|cell| *cell != Cell::Missing).unwrap_or(Cell::Missing))
                .collect();
            Column::new(heading, cells, shared_typing(&members))
        };
        let mut taken = HashSet::new();
        let unique_id = |row: &[RowCopy]| {
            // Two files can hold the very same row.
            let candidates =
                std::iter::successors(Some(tables[row[0].table].ids[row[0].row]), |id: &RowId| Some(id.derive(0)));
            candidates.into_iter().find(|id| taken.insert(*id)).expect("the candidates never end")
        };
        let worst_status = |row: &[RowCopy]| {
            row.iter().map(|copy| &tables[copy.table].statuses[copy.row]).max_by_key(|status| severity(status)).cloned()
        };
        let has_one_source = branches.iter().all(|branch| source_of(branch) == Some(0));
        Table {
            columns: slots(origin, &tables, branches.len()).into_iter().map(fill).collect(),
            ids: rows().map(unique_id).collect(),
            statuses: rows().filter_map(worst_status).collect(),
            coverage: branches.iter().find_map(Table::coverage),
            ranks: has_one_source.then(|| rows().map(|row| row[0].place.0).collect()),
            lineage: Arc::new(match branches.first().filter(|_| has_one_source) {
                Some(first) => common_lineage(first, branches),
                None => Lineage { source: origin.to_owned(), ..Lineage::default() },
            }),
        }
    }
}

/// Only the first `branches` of `tables` bring columns of their own.
fn slots<'a>(origin: &str, tables: &[&'a Table], branches: usize) -> Vec<Slot<'a>> {
    let mut slots = Vec::<Slot>::new();
    for (at, table) in tables.iter().enumerate() {
        for column in table.columns() {
            let Heading { name, origin: maker, .. } = column.heading();
            let has_it = |slot: &Slot| slot.members.iter().flatten().any(|member| member.heading() == column.heading());
            let can_share = |slot: &Slot| {
                let mut fillers = slot.members.iter().zip(tables).filter(|(member, _)| member.is_some());
                slot.heading.name == *name && fillers.all(|(_, other)| other.lineage.excludes(&table.lineage))
            };
            let position = match (slots.iter().position(has_it), slots.iter().position(can_share)) {
                (Some(same), _) => same,
                _ if at >= branches => continue,
                (None, Some(shared)) => {
                    slots[shared].heading =
                        Heading { name: name.clone(), origin: origin.to_owned(), field: name.clone() };
                    shared
                }
                (None, None) => {
                    let is_taken = |name: &str| slots.iter().any(|slot| slot.heading.name == name);
                    let name =
                        if is_taken(name) { unused_name(&format!("{maker}_{name}"), is_taken) } else { name.clone() };
                    slots.push(Slot {
                        heading: Heading { name, ..column.heading().clone() },
                        members: vec![None; tables.len()],
                    });
                    slots.len() - 1
                }
            };
            slots[position].members[at] = Some(column);
        }
    }
    slots
}

/// The type that the members agree on, which a subset of their cells might not show by itself.
fn shared_typing(members: &[Option<&Column>]) -> Typing {
    let mut typings = members.iter().flatten().map(|column| column.settled_typing());
    let first = typings.next().filter(|first| typings.all(|other| other == *first));
    first.unwrap_or(Typing::Inferred { point_is_usual: false })
}

fn common_lineage(first: &Table, branches: &[Table]) -> Lineage {
    let mut lineage = Lineage { held_back: 0, ..Lineage::clone(&first.lineage) };
    lineage.turns.retain(|turn| branches.iter().all(|branch| branch.lineage.turns.contains(turn)));
    lineage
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
