//! Native file dialogs. A path that comes from one was chosen by the user, which the page cannot fake.

use std::path::{Path, PathBuf};

use rowmill_engine::table::Format;
use tauri::{Window, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

fn dialog(window: &Window, title: &str, near: Option<&Path>) -> FileDialogBuilder<Wry> {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    match near.and_then(Path::parent).filter(|folder| folder.is_dir()) {
        Some(folder) => dialog.set_directory(folder),
        None => dialog,
    }
}

pub fn open_table(window: &Window, near: Option<&Path>) -> Option<PathBuf> {
    only(dialog(window, "Open a table", near), "Tables", &Format::READABLE).blocking_pick_file()?.into_path().ok()
}

pub fn open_documents(window: &Window) -> Vec<PathBuf> {
    let endings = ["pdf", "docx", "md", "markdown", "txt", "text", "html", "htm"];
    let chosen = only(dialog(window, "Add documents", None), "Documents", &endings).blocking_pick_files();
    chosen.into_iter().flatten().filter_map(|file| file.into_path().ok()).collect()
}

/// GTK's filters tell capitals from small letters.
fn only(dialog: FileDialogBuilder<Wry>, name: &str, endings: &[&str]) -> FileDialogBuilder<Wry> {
    let endings: Vec<String> = endings.iter().flat_map(|ending| [ending.to_string(), ending.to_uppercase()]).collect();
    dialog.add_filter(name, &Vec::from_iter(endings.iter().map(String::as_str)))
}

pub fn open_workflow(window: &Window) -> Option<PathBuf> {
    dialog(window, "Import a workflow", None).add_filter("Workflows", &["json"]).blocking_pick_file()?.into_path().ok()
}

pub fn open_folder(window: &Window, near: Option<&Path>) -> Option<PathBuf> {
    dialog(window, "Open a folder", near).blocking_pick_folder()?.into_path().ok()
}

pub fn open_model_folder(window: &Window) -> Option<PathBuf> {
    dialog(window, "Choose the model's folder", None).blocking_pick_folder()?.into_path().ok()
}

pub fn save_table(window: &Window, suggested: &Path) -> Option<PathBuf> {
    save(dialog(window, "Save a table", Some(suggested)).add_filter("Tables", &Format::WRITABLE), suggested)
}

pub fn save_workflow(window: &Window, suggested: &Path) -> Option<PathBuf> {
    save(dialog(window, "Export workflow", Some(suggested)).add_filter("Workflows", &["json"]), suggested)
}

fn save(dialog: FileDialogBuilder<Wry>, suggested: &Path) -> Option<PathBuf> {
    let name = suggested.file_name().unwrap_or_default().to_string_lossy();
    let path = dialog.set_file_name(name).blocking_save_file()?.into_path().ok()?;
    // The dialog asked about replacing the name as typed, so a longer one must be free.
    let completed = path.with_extension(suggested.extension().unwrap_or_default());
    Some(if path.extension().is_none() && !completed.exists() { completed } else { path })
}
