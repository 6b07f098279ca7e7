//! A table as a series of byte strings, for storage.
//!
//! A column's cells are a part of their own, which is the same in every table that shares the column. Rows that are
//! added or changed leave the bytes of the others as they were, so a store can keep those once.

use std::any::Any;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::lineage::Lineage;
use crate::value::Typing;
use crate::{Cells, Column, Coverage, Heading, RowId, Table, steps};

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

/// Positions of rows in another table.
struct Order(Arc<[u32]>);

impl Serialize for Order {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        steps::serialize(self.0.iter().map(|&row| row as usize), serializer)
    }
}

impl<'de> Deserialize<'de> for Order {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Order, D::Error> {
        Ok(Order(steps::deserialize(deserializer)?.map(|row| row as u32).collect()))
    }
}

/// A piece of a table, which is encoded only if it is asked for.
pub struct Part<'a> {
    /// None where no other table can have the very same part.
    pub origin: Option<Origin>,
    encode: Box<dyn FnOnce() -> Cow<'a, [u8]> + 'a>,
}

/// Parts of the same origin have the same bytes.
pub struct Origin {
    /// An address in memory, and which of the parts that are made from it.
    key: (usize, usize),
    /// Keeps the address from being used for anything else.
    _data: Box<dyn Any + Send + Sync>,
}

impl PartialEq for Origin {
    fn eq(&self, other: &Origin) -> bool {
        self.key == other.key
    }
}

impl Eq for Origin {}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl<'a> Part<'a> {
    pub fn bytes(self) -> Cow<'a, [u8]> {
        (self.encode)()
    }

    fn new(encode: impl FnOnce() -> Cow<'a, [u8]> + 'a) -> Part<'a> {
        Part { origin: None, encode: Box::new(encode) }
    }

    fn of(value: impl Serialize + 'a) -> Part<'a> {
        Part::new(move || postcard::to_stdvec(&value).expect("plain data always encodes").into())
    }

    fn of_order(order: &Option<Arc<[u32]>>) -> Part<'a> {
        let part = Part::of(order.clone().map(Order));
        if let Some(order) = order { part.made_from(order, 0) } else { part }
    }

    fn made_from<T: ?Sized + Send + Sync + 'static>(self, data: &Arc<T>, number: usize) -> Part<'a> {
        let origin = Origin { key: (Arc::as_ptr(data).addr(), number), _data: Box::new(Arc::downgrade(data)) };
        Part { origin: Some(origin), ..self }
    }
}

pub fn encode(table: &Table) -> impl Iterator<Item = Part<'_>> {
    let outline = Outline {
        rows: table.len(),
        columns: table.columns.iter().map(|column| (column.heading.clone(), column.stored.typing)).collect(),
        coverage: table.coverage,
        lineage: table.lineage.clone(),
    };
    let ids = table.ids.chunks(IDS_PER_PART).enumerate().map(|(number, ids)| {
        Part::new(|| ids.iter().flat_map(|id| id.0.to_le_bytes()).collect()).made_from(&table.ids, number)
    });
    let columns = table.columns.iter().flat_map(|Column { stored, order, .. }| {
        let cells = &stored.cells;
        let text = Part::new(|| cells.text.as_bytes().into());
        [text.made_from(cells, 0), Part::of(cells).made_from(cells, 1), Part::of_order(order)]
    });
    [Part::of(outline), Part::of(&table.statuses), Part::of_order(&table.ranks)].into_iter().chain(ids).chain(columns)
}

pub fn decode(parts: impl IntoIterator<Item = Vec<u8>>) -> Result<Table, Damaged> {
    let mut parts = parts.into_iter();
    let outline: Outline = from_part(parts.next())?;
    let (statuses, ranks) = (from_part(parts.next())?, order_from(parts.next())?);
    let ids = Vec::from_iter(parts.by_ref().take(outline.rows.div_ceil(IDS_PER_PART))).concat();
    let ids: Arc<[RowId]> = ids.as_chunks().0.iter().map(|bytes| RowId(u64::from_le_bytes(*bytes))).collect();
    if ids.len() != outline.rows {
        return Err(Damaged);
    }
    let read_column = |(heading, typing)| {
        let text = parts.next().and_then(|part| String::from_utf8(part).ok()).ok_or(Damaged)?;
        let mut cells: Cells = from_part(parts.next())?;
        cells.text = text;
        let column = Column { order: order_from(parts.next())?, ..Column::new(heading, cells, typing) };
        if column.len() == ids.len() { Ok(column) } else { Err(Damaged) }
    };
    let columns = outline.columns.into_iter().map(read_column).collect::<Result<_, _>>()?;
    Ok(Table { columns, ids, statuses, ranks, coverage: outline.coverage, lineage: outline.lineage })
}

fn order_from(part: Option<Vec<u8>>) -> Result<Option<Arc<[u32]>>, Damaged> {
    Ok(from_part::<Option<Order>>(part)?.map(|Order(rows)| rows))
}

fn from_part<T: for<'a> Deserialize<'a>>(part: Option<Vec<u8>>) -> Result<T, Damaged> {
    postcard::from_bytes(&part.ok_or(Damaged)?).map_err(|_| Damaged)
}
