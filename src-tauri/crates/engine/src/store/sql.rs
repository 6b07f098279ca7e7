//! How Rust values are kept in columns.

use jiff::Timestamp;
use rowmill_llm::Usd;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value kept as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

/// A variant of a plain enum, kept as its name.
pub struct Word<T>(pub T);

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match serde_json::to_value(&self.0) {
            Ok(serde_json::Value::String(name)) => Ok(name.into()),
            _ => Err(rusqlite::Error::ToSqlConversionFailure("not a plain variant".into())),
        }
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(value.as_str()?.into()).map(Word).map_err(FromSqlError::other)
    }
}

pub trait RowExt {
    fn json<T: DeserializeOwned>(&self, column: usize) -> rusqlite::Result<T>;
    fn word<T: DeserializeOwned>(&self, column: usize) -> rusqlite::Result<T>;
    /// None for null.
    fn usd(&self, column: usize) -> rusqlite::Result<Option<Usd>>;
    fn time(&self, column: usize) -> rusqlite::Result<Timestamp>;
}

impl RowExt for Row<'_> {
    fn json<T: DeserializeOwned>(&self, column: usize) -> rusqlite::Result<T> {
        self.get(column).map(|Json(value)| value)
    }

    fn word<T: DeserializeOwned>(&self, column: usize) -> rusqlite::Result<T> {
        self.get(column).map(|Word(value)| value)
    }

    fn usd(&self, column: usize) -> rusqlite::Result<Option<Usd>> {
        Ok(self.get::<_, Option<i64>>(column)?.map(Usd::from_picodollars))
    }

    fn time(&self, column: usize) -> rusqlite::Result<Timestamp> {
        let milliseconds = self.get(column)?;
        Timestamp::from_millisecond(milliseconds)
            .map_err(|_| rusqlite::Error::IntegralValueOutOfRange(column, milliseconds))
    }
}

pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// Every row of a query, each read by `read`.
pub fn all<T>(
    db: &Connection,
    query: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(query)?.query_map(params, read)?.collect()
}

/// Defines the id of a table's rows.
macro_rules! row_id {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        $(#[$attribute])*
        pub struct $name(i64);

        impl rusqlite::ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
                self.0.to_sql()
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                value.as_i64().map($name)
            }
        }
    };
}
pub(crate) use row_id;
