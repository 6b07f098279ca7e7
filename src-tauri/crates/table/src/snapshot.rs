//! A table as a series of byte strings, for storage.
//!
//! A column's cells are a part of their own, which is the same in every table that shares the
//! column. A store that keeps each distinct part once therefore keeps each column once.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lineage::Lineage;
use crate::value::Typing;
use crate::{Cells, Column, Coverage, Heading, RowId, Table};

/// Ids have to be copied to be encoded, so that is done a few at a time.
const IDS_PER_PART: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("a saved table is damaged")]
pub struct Damaged;

#[derive(Serialize, Deserialize)]
struct Outline {
    rows: usize,
    columns: Vec<(Heading, Typing)>,
    coverage: Option<Coverage>,
    lineage: Arc<Lineage>,
}

/// The parts of `table`, each encoded only when it is asked for.
pub fn encode(table: &Table) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let outline = Outline {
        rows: table.len(),
        columns: table.columns.iter().map(|column| (column.heading.clone(), column.stored.typing)).collect(),
        coverage: table.coverage,
        lineage: table.lineage.clone(),
    };
    let ids = table.ids.chunks(IDS_PER_PART).map(|ids| ids.iter().flat_map(|id| id.0.to_le_bytes()).collect());
    let columns = table.columns.iter().flat_map(|Column { stored, order, .. }| {
        [stored.cells.text.as_bytes().into(), to_part(&stored.cells), to_part(order)]
    });
    [to_part(&outline), to_part(&table.statuses), to_part(&table.ranks)].into_iter().chain(ids).chain(columns)
}

pub fn decode(parts: impl IntoIterator<Item = Vec<u8>>) -> Result<Table, Damaged> {
    let mut parts = parts.into_iter();
    let outline: Outline = from_part(parts.next())?;
    let (statuses, ranks) = (from_part(parts.next())?, from_part(parts.next())?);
    let ids = Vec::from_iter(parts.by_ref().take(outline.rows.div_ceil(IDS_PER_PART))).concat();
    let ids: Arc<[RowId]> = ids.as_chunks().0.iter().map(|bytes| RowId(u64::from_le_bytes(*bytes))).collect();
    if ids.len() != outline.rows {
        return Err(Damaged);
    }
    let read_column = |(heading, typing)| {
        let text = parts.next().and_then(|part| String::from_utf8(part).ok()).ok_or(Damaged)?;
        let mut cells: Cells = from_part(parts.next())?;
        cells.text = text;
        let column = Column::new(heading, cells, typing);
        let column = Column { order: from_part(parts.next())?, ..column };
        if column.len() == ids.len() { Ok(column) } else { Err(Damaged) }
    };
    let columns = outline.columns.into_iter().map(read_column).collect::<Result<_, _>>()?;
    Ok(Table { columns, ids, statuses, ranks, coverage: outline.coverage, lineage: outline.lineage })
}

fn to_part(value: &impl Serialize) -> Cow<'static, [u8]> {
    postcard::to_stdvec(value).expect("plain data always encodes").into()
}

fn from_part<T: for<'a> Deserialize<'a>>(part: Option<Vec<u8>>) -> Result<T, Damaged> {
    postcard::from_bytes(&part.ok_or(Damaged)?).map_err(|_| Damaged)
}
