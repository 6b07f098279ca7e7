//! What each release left in `tests/releases` opens, whole, in this one.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::desk::*;

/// For each release, a desk with a copy of its library and its workflow file, and its folder.
fn releases() -> Vec<(Desk, PathBuf)> {
    let all = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/releases");
    let folders = all.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let with_desk = |folder: PathBuf| {
        let desk = Desk::bare();
        std::fs::create_dir(desk.home()).unwrap();
        std::fs::copy(folder.join("rowmill.db"), desk.home().join("rowmill.db")).unwrap();
        std::fs::copy(folder.join("workflow.json"), desk.path("workflow.json")).unwrap();
        (desk, folder)
    };
    let releases = Vec::from_iter(folders.map(with_desk));
    assert!(!releases.is_empty());
    releases
}

/// A later release may say more than `then`, and nothing else.
fn still_says(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(name, then)| still_says(&now[name], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| still_says(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn each_releases_library_gives_the_answers_that_it_gave_and_its_waiting_run_goes_on() {
    for (desk, folder) in releases() {
        let then: Value = serde_json::from_slice(&std::fs::read(folder.join("printed.json")).unwrap()).unwrap();
        for (command, then) in then.as_object().unwrap() {
            let now = desk.rowmill(&format!("{command} --json")).exits(0).json();
            assert!(still_says(&now, then), "{command} in {}:\n{now:#}", folder.display());
        }
        desk.rowmill("inbox approve 2 --rest").exits(0);
        assert_eq!(desk.rowmill("records show tickets --json").json().as_array().unwrap().len(), 3);
    }
}

#[test]
fn each_releases_workflow_file_is_imported_and_its_answers_are_found_again() {
    for (desk, _) in releases() {
        desk.rowmill("check workflow.json --trust").exits(0);
        let name = desk.rowmill("import workflow.json --trust --json").exits(0).json()["name"].clone();
        let quote = desk.command(ROWMILL).args(["quote", name.as_str().unwrap(), "--json"]).output().unwrap();
        assert_eq!(Outcome::from(quote).exits(0).json()["nodes"]["topic"]["reused"], 3);
    }
}
