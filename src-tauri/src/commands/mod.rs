//! What the page can ask for.

mod assistant;
mod compare;
mod history;
mod inbox;
mod knowledge;
mod mcp;
mod records;
mod runs;
mod settings;
mod sharing;
mod tables;
mod triggers;
mod web;
mod workflows;

use rowmill_engine::Engine;
use tauri::ipc::Invoke;

type Shared<'a> = tauri::State<'a, Engine>;

/// An error is a sentence that is fit to show.
type Answer<T> = Result<T, String>;

fn answer<T>(outcome: rowmill_engine::Result<T>) -> Answer<T> {
    outcome.map_err(|error| error.to_string())
}

/// Does `work` on a thread where waiting for the disk, or for a dialog, holds up neither the window nor a run.
async fn aside<T: Send + 'static>(
    engine: Shared<'_>,
    work: impl FnOnce(&Engine) -> rowmill_engine::Result<T> + Send + 'static,
) -> Answer<T> {
    let engine = engine.inner().clone();
    answer(tauri::async_runtime::spawn_blocking(move || work(&engine)).await.map_err(|error| error.to_string())?)
}

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        workflows::kinds,
        workflows::functions,
        workflows::list_workflows,
        workflows::create_workflow,
        workflows::templates,
        workflows::create_from_template,
        workflows::open_workflow,
        workflows::save_workflow,
        workflows::delete_workflow,
        workflows::restore_workflow,
        workflows::list_shelf,
        workflows::duplicate_workflow,
        workflows::erase_workflow,
        workflows::check_workflow,
        workflows::preview_workflow,
        workflows::choose_file,
        workflows::folders_among,
        sharing::plan_export,
        sharing::export_workflow,
        sharing::typed_keys,
        sharing::move_typed_keys,
        sharing::workflows_among,
        sharing::import_workflow,
        sharing::review_import,
        sharing::allow_import,
        sharing::discard_import,
        history::list_versions,
        history::compare_versions,
        history::restore_version,
        history::storage,
        history::count_old_runs,
        history::keep_runs_for,
        knowledge::list_knowledge,
        knowledge::knowledge_contents,
        knowledge::knowledge_users,
        knowledge::create_knowledge,
        knowledge::rename_knowledge,
        knowledge::delete_knowledge,
        knowledge::choose_documents,
        knowledge::add_knowledge,
        knowledge::remove_knowledge,
        knowledge::update_knowledge,
        knowledge::stop_knowledge_update,
        knowledge::search_knowledge,
        runs::quote_run,
        runs::start_run,
        runs::quote_resume,
        runs::resume_run,
        runs::pick_up_run,
        runs::cancel_batches,
        runs::stop_run,
        runs::suggest_categories,
        runs::quote_economies,
        runs::try_economies,
        runs::list_runs,
        runs::run_workflow,
        runs::open_written,
        runs::spending,
        runs::save_spending,
        runs::save_receipt,
        inbox::inbox,
        inbox::read_asks,
        inbox::next_open,
        inbox::decide,
        inbox::edit_ask,
        inbox::answer_ask,
        inbox::release_request,
        inbox::go_on,
        inbox::withdraw_run,
        compare::comparison,
        compare::start_comparison,
        compare::adopt_variant,
        compare::compare_texts,
        tables::read_rows,
        tables::profile_columns,
        tables::inspect_row,
        tables::row_image,
        tables::inspect_prompt,
        tables::inspect_answer,
        tables::judge_answer,
        tables::read_cells,
        tables::row_ids,
        tables::rows_to_pin,
        tables::column_values,
        tables::column_placeholder,
        tables::save_table,
        records::record_tables,
        records::create_record_table,
        records::edit_record_table,
        records::erase_record_table,
        records::record_detail,
        records::record_labels,
        records::edit_records,
        records::undo_edit,
        records::import_source,
        records::import_records,
        records::export_records,
        records::run_changes,
        records::undo_run,
        triggers::trigger_status,
        triggers::check_trigger,
        triggers::switch_on,
        triggers::switch_off,
        triggers::replace_token,
        triggers::workflow_map,
        triggers::follow_activity,
        triggers::triggers_here,
        triggers::go_to_tray,
        web::list_secrets,
        web::save_secret,
        web::delete_secret,
        web::list_functions,
        web::save_function,
        web::delete_function,
        assistant::assist,
        assistant::review_draft,
        assistant::stop_assistant,
        assistant::assistant_cap,
        mcp::list_mcp_connections,
        mcp::save_mcp_connection,
        mcp::test_mcp_connection,
        mcp::mark_mcp_tool,
        mcp::delete_mcp_connection,
        web::unknown_calls,
        web::allow_resend,
        settings::list_providers,
        settings::save_provider,
        settings::delete_provider,
        settings::set_default_provider,
        settings::list_models,
        settings::provider_kinds,
        settings::find_local_servers,
        settings::price_list,
        settings::refresh_prices,
        settings::builtin_models,
        settings::choose_model_folder,
        settings::forget_model_folder,
        settings::list_presets,
        settings::save_preset,
        settings::delete_preset,
        settings::get_settings,
        settings::save_settings,
    ]
}
