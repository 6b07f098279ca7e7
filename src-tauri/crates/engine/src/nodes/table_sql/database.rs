//! Tables in a SQLite database of their own, which a query can read and nothing more.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rowmill_table::{Cell, Cells, Column, Heading, RowId, Table, Value, thousands, unused_name};
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{ColumnMetadata, Connection, ErrorCode, Statement};

use crate::kind::plain::require_clear_columns;
use crate::run::{Context, Halt};
use crate::template::rounded;
use crate::workflow::NodeId;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_RESULT_ROWS: usize = 5_000_000;
const MAX_RESULT_BYTES: usize = 1_000_000_000;
const MAX_VALUE_BYTES: i32 = 50_000_000;
const STEPS_BETWEEN_CHECKS: i32 = 10_000;

pub struct Database<'a> {
    db: Connection,
    tables: Vec<(String, &'a Table)>,
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn refused(error: rusqlite::Error) -> String {
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => format!("The query cannot be run: {msg}."),
        rusqlite::Error::MultipleStatement => "Write one query only.".to_owned(),
        _ if error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied) => {
            "A query can only read: start it with SELECT or WITH.".to_owned()
        }
        _ if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => {
            format!("The query took longer than the limit of {} seconds.", TIME_LIMIT.as_secs())
        }
        _ => format!("The query cannot be run: {error}."),
    }
}

fn stored(column: &Column, row: usize) -> ToSqlOutput<'_> {
    match column.value(row) {
        Value::Text(text) | Value::Json(text) if !text.is_empty() => text.into(),
        Value::Null | Value::Text(_) | Value::Json(_) => rusqlite::types::Null.into(),
        Value::Bool(yes) => yes.into(),
        Value::Int(whole) => whole.into(),
        Value::Float(number) => number.into(),
        Value::Date(_) => ToSqlOutput::Owned(column.iso_date(row).into()),
    }
}

impl<'a> Database<'a> {
    pub fn holding(tables: Vec<(String, &'a Table)>) -> Result<Database<'a>, String> {
        let mut database = Database { db: Connection::open_in_memory().map_err(refused)?, tables };
        database.fill().map_err(refused)?;
        Ok(database)
    }

    fn fill(&mut self) -> rusqlite::Result<()> {
        let db = &mut self.db;
        db.execute_batch("BEGIN")?;
        for (name, table) in &self.tables {
            db.execute_batch(&format!(
                "CREATE TABLE {} ({})",
                quoted(name),
                table.names().map(quoted).collect::<Vec<_>>().join(",")
            ))?;
            let mut insert = db.prepare(&format!(
                "INSERT INTO {} VALUES ({})",
                quoted(name),
                vec!["?"; table.columns().len()].join(",")
            ))?;
            for row in 0..table.len() {
                insert.execute(rusqlite::params_from_iter(table.columns().iter().map(|column| stored(column, row))))?;
            }
        }
        db.execute_batch(&format!(
            "CREATE VIEW IF NOT EXISTS input AS SELECT * FROM {}; COMMIT",
            quoted(&self.tables[0].0)
        ))?;
        // Otherwise a mistyped "column" is taken for text.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        db.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        db.authorizer(Some(|asked: AuthContext| match asked.action {
            AuthAction::Select | AuthAction::Read { .. } | AuthAction::Function { .. } | AuthAction::Recursive => {
                Authorization::Allow
            }
            _ => Authorization::Deny,
        }))
    }

    fn prepare(&self, query: &str) -> Result<Statement<'_>, String> {
        let statement = self.db.prepare(query).map_err(refused)?;
        if statement.readonly() && statement.column_count() > 0 {
            Ok(statement)
        } else {
            Err("A query can only read: start it with SELECT or WITH.".to_owned())
        }
    }

    pub fn shape_of(&self, query: &str, node: &NodeId) -> Result<Table, String> {
        let statement = self.prepare(query)?;
        Ok(self.assemble(&statement, vec![Cells::default(); statement.column_count()], node))
    }

    pub fn query(mut self, query: &str, cx: &Context) -> Result<Table, Halt> {
        require_clear_columns(query, self.tables.iter().map(|(_, table)| *table))?;
        let (control, deadline) = (cx.control().clone(), Instant::now() + TIME_LIMIT);
        self.db
            .progress_handler(STEPS_BETWEEN_CHECKS, Some(move || control.is_halted() || Instant::now() > deadline))
            .map_err(refused)?;
        let mut statement = self.prepare(query)?;
        let spellings: Vec<_> = statement.columns_with_metadata().map(|origin| self.spellings(&origin)).collect();
        let (mut columns, mut bytes) = (vec![Cells::default(); spellings.len()], 0);
        let mut rows = statement.raw_query();
        while let Some(row) =
            rows.next().map_err(|error| cx.control().check().err().unwrap_or(refused(error).into()))?
        {
            for (position, cells) in columns.iter_mut().enumerate() {
                let (text, is_number) = text_of(row.get_ref_unwrap(position));
                bytes += text.as_ref().map_or(0, String::len);
                cells.push(match text.as_ref().map(|text| (text, spellings[position].get(text))) {
                    None => Cell::Null,
                    Some((_, Some(spelled))) => *spelled,
                    Some((text, None)) => {
                        if is_number {
                            Cell::Json(text)
                        } else {
                            Cell::Text(text)
                        }
                    }
                });
            }
            if columns[0].len() > MAX_RESULT_ROWS || bytes > MAX_RESULT_BYTES {
                return Err(format!(
                    "The result is larger than the limit of {} rows or {} GB.",
                    thousands(MAX_RESULT_ROWS),
                    MAX_RESULT_BYTES / 1_000_000_000
                )
                .into());
            }
        }
        drop(rows);
        Ok(self.assemble(&statement, columns, cx.node()))
    }

    fn assemble(&self, statement: &Statement, cells: Vec<Cells>, node: &NodeId) -> Table {
        let rows = Table::of_rows(node.as_str(), vec![RowId(0); cells[0].len()]);
        let mut columns = Vec::<Column>::new();
        for (origin, cells) in statement.columns_with_metadata().zip(cells) {
            let name = unused_name(origin.name(), |name| columns.iter().any(|column| column.name() == name));
            let heading = Heading { field: name.clone(), name, origin: node.to_string() };
            // Cells that keep their spelling must keep their locale and their type too.
            columns.push(match self.source_of(&origin) {
                Some((source, _)) if !source.is_untyped() => source.refilled(cells).renamed(heading),
                _ => Column::inferred(heading, cells),
            });
        }
        rows.with_columns(columns).identified_by_content()
    }

    /// The column that a result column selects as it stands, and its table's length.
    fn source_of(&self, origin: &ColumnMetadata) -> Option<(&'a Column, usize)> {
        let (_, table) = self.tables.iter().find(|(name, _)| Some(name.as_str()) == origin.table_name())?;
        Some((table.column(origin.origin_name()?)?, table.len()))
    }

    /// Where a result column is one of a table's own, how each of its values was first spelled there.
    fn spellings(&self, origin: &ColumnMetadata) -> HashMap<String, Cell<'a>> {
        let Some((column, rows)) = self.source_of(origin) else { return HashMap::new() };
        let respelled = (0..rows).rev().filter(|&row| !matches!(column.value(row), Value::Text(_) | Value::Null));
        let entry = |row| match stored(column, row) {
            ToSqlOutput::Borrowed(value) => Some((text_of(value).0?, column.cell(row))),
            ToSqlOutput::Owned(value) => Some((text_of((&value).into()).0?, column.cell(row))),
            _ => None,
        };
        respelled.filter_map(entry).collect()
    }
}

/// The value's text, and whether it is a number.
fn text_of(value: ValueRef) -> (Option<String>, bool) {
    match value {
        ValueRef::Integer(whole) => (Some(whole.to_string()), true),
        ValueRef::Real(number) => (number.is_finite().then(|| rounded(number).to_string()), true),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            (Some(String::from_utf8_lossy(bytes).replace('\0', "")), false)
        }
        ValueRef::Null => (None, false),
    }
}
