use std::path::{Path, PathBuf};

use rowmill_engine::table::RowId;
use rowmill_engine::{
    ActionId, ImportSource, Imported, RecordDetail, RecordEdit, RecordImport, RecordLabels, RecordQuery, RecordTable,
    RecordTableId, RunChanges, RunId, TableEdit, Undone,
};
use tauri::{Window, command};

use super::tables::save_as;
use super::{Answer, Shared, aside};

#[command]
pub async fn record_tables(engine: Shared<'_>) -> Answer<Vec<RecordTable>> {
    aside(engine, |engine| engine.record_tables()).await
}

#[command]
pub async fn create_record_table(engine: Shared<'_>, name: String, key: String) -> Answer<RecordTable> {
    aside(engine, move |engine| engine.create_record_table(&name, &key)).await
}

#[command]
pub async fn edit_record_table(engine: Shared<'_>, id: RecordTableId, edit: TableEdit) -> Answer<()> {
    aside(engine, move |engine| engine.edit_record_table(id, &edit)).await
}

#[command]
pub async fn erase_record_table(engine: Shared<'_>, id: RecordTableId) -> Answer<()> {
    aside(engine, move |engine| engine.erase_record_table(id)).await
}

#[command]
pub async fn record_detail(engine: Shared<'_>, table: String, row: RowId) -> Answer<RecordDetail> {
    aside(engine, move |engine| engine.record_detail(&table, row)).await
}

#[command]
pub async fn record_labels(engine: Shared<'_>, table: String) -> Answer<RecordLabels> {
    aside(engine, move |engine| engine.record_labels(&table)).await
}

#[command]
pub async fn edit_records(engine: Shared<'_>, table: String, edit: RecordEdit) -> Answer<Option<ActionId>> {
    aside(engine, move |engine| engine.edit_records(&table, &edit)).await
}

#[command]
pub async fn undo_edit(engine: Shared<'_>, edit: ActionId) -> Answer<Undone> {
    aside(engine, move |engine| engine.undo_edit(edit)).await
}

#[command]
pub async fn import_source(engine: Shared<'_>, path: PathBuf, sheet: Option<String>) -> Answer<ImportSource> {
    aside(engine, move |engine| engine.import_source(&path, sheet)).await
}

#[command]
pub async fn import_records(engine: Shared<'_>, request: RecordImport) -> Answer<Imported> {
    aside(engine, move |engine| engine.import_records(request)).await
}

#[command]
pub async fn export_records(engine: Shared<'_>, window: Window, table: String) -> Answer<Option<String>> {
    aside(engine, move |engine| {
        let records = engine.find_records(&table, &RecordQuery::default())?;
        save_as(engine, &window, &records, Path::new(&format!("{}.xlsx", table.replace(['/', '\\'], " "))))
    })
    .await
}

#[command]
pub async fn run_changes(engine: Shared<'_>, run: RunId) -> Answer<RunChanges> {
    aside(engine, move |engine| engine.run_changes(run)).await
}

#[command]
pub async fn undo_run(engine: Shared<'_>, run: RunId) -> Answer<Undone> {
    aside(engine, move |engine| engine.undo_run(run)).await
}
