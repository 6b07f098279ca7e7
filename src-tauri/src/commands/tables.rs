use std::path::Path;

use rowmill_engine::table::{ColumnProfile, RowId, Table};
use rowmill_engine::{
    ColumnValues, Correction, Engine, Error, Judgement, PinnedRow, Result, RowDetail, RowQuery, RowWindow, TableRef,
    View,
};
use tauri::ipc::Response;
use tauri::{Window, command};

use super::{Answer, Shared, aside};
use crate::dialogs;

#[command]
pub async fn read_rows(engine: Shared<'_>, table: TableRef, query: RowQuery) -> Answer<Option<RowWindow>> {
    aside(engine, move |engine| engine.read_rows(&table, &query)).await
}

#[command]
pub async fn read_cells(
    engine: Shared<'_>,
    table: TableRef,
    query: RowQuery,
    columns: Vec<String>,
) -> Answer<Vec<Vec<String>>> {
    aside(engine, move |engine| engine.read_cells(&table, &query, &columns)).await
}

#[command]
pub async fn row_ids(engine: Shared<'_>, table: TableRef, query: RowQuery) -> Answer<Vec<RowId>> {
    aside(engine, move |engine| engine.row_ids(&table, &query)).await
}

#[command]
pub async fn rows_to_pin(engine: Shared<'_>, table: TableRef, rows: Vec<RowId>) -> Answer<Vec<PinnedRow>> {
    aside(engine, move |engine| engine.rows_to_pin(&table, &rows)).await
}

#[command]
pub async fn column_values(
    engine: Shared<'_>,
    table: TableRef,
    view: View,
    column: String,
    search: String,
) -> Answer<ColumnValues> {
    aside(engine, move |engine| engine.column_values(&table, &view, &column, &search)).await
}

#[command]
pub fn column_placeholder(column: &str) -> String {
    rowmill_engine::placeholder(column)
}

#[command]
pub async fn profile_columns(engine: Shared<'_>, table: TableRef) -> Answer<Vec<ColumnProfile>> {
    aside(engine, move |engine| engine.profile_columns(&table)).await
}

#[command]
pub async fn inspect_row(engine: Shared<'_>, table: TableRef, index: usize) -> Answer<RowDetail> {
    aside(engine, move |engine| engine.inspect_row(&table, index)).await
}

/// No bytes where the row has no image.
#[command]
pub async fn row_image(engine: Shared<'_>, table: TableRef, row: RowId) -> Answer<Response> {
    aside(engine, move |engine| engine.row_image(&table, row))
        .await
        .map(|bytes| Response::new(bytes.unwrap_or_default()))
}

#[command]
pub async fn inspect_prompt(engine: Shared<'_>, table: TableRef, index: usize) -> Answer<RowDetail> {
    aside(engine, move |engine| engine.inspect_prompt(&table, index)).await
}

#[command]
pub async fn inspect_answer(engine: Shared<'_>, table: TableRef, row: RowId) -> Answer<RowDetail> {
    aside(engine, move |engine| engine.inspect_answer(&table, row)).await
}

#[command]
pub async fn judge_answer(
    engine: Shared<'_>,
    table: TableRef,
    row: RowId,
    judgement: Judgement,
) -> Answer<Vec<Correction>> {
    aside(engine, move |engine| engine.judge_answer(&table, row, judgement)).await
}

#[command]
pub async fn save_table(engine: Shared<'_>, window: Window, table: TableRef) -> Answer<Option<String>> {
    aside(engine, move |engine| {
        let rows =
            engine.table(&table)?.ok_or_else(|| Error::Refused("This node has no rows to save yet.".to_owned()))?;
        let suggested = table.workflow.map(|id| engine.suggest_path(id, " results.xlsx")).transpose()?;
        save_as(engine, &window, &rows, &suggested.unwrap_or("results.xlsx".into()))
    })
    .await
}

/// Asks where to save `table`, and says what was written.
pub fn save_as(engine: &Engine, window: &Window, table: &Table, suggested: &Path) -> Result<Option<String>> {
    dialogs::save_table(window, suggested).map(|path| engine.save_table(table, &path)).transpose()
}
