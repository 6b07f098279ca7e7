//! Tables whose cells keep their text, and the files that hold them.
//!
//! A [`Table`] is cheap to clone: its columns are immutable and shared, so adding a column or
//! picking rows copies no cell.

mod cell;
mod column;
mod date;
mod format;
mod infer;
mod keys;
mod lineage;
mod locale;
mod merge;
mod months;
mod number;
mod offsets;
mod order;
mod profile;
pub mod read;
mod reshape;
mod row;
pub mod snapshot;
mod statuses;
mod steps;
mod table;
mod value;
pub mod write;

pub use cell::{Cell, Cells};
pub use column::{Column, ColumnInfo, Field, Heading, find_name, unused_name};
pub use date::is_iso;
pub use format::{Format, Separator};
pub use keys::{Key, Keys};
pub use locale::Locale;
pub use number::{counted, thousands};
pub use profile::ColumnProfile;
pub use row::{Failure, RowCounts, RowId, RowStatus};
pub use statuses::Statuses;
pub use table::{Coverage, Table};
pub use value::{ColumnType, Value};
