//! Reading and writing files, from bytes to bytes.

mod text;
mod types;
mod workbooks;

use std::path::{Path, PathBuf};

use rowmill_table::read::{self, Options};
use rowmill_table::{Format, Table, write};

fn load(bytes: impl AsRef<[u8]>, format: Format) -> Result<read::Loaded, read::Error> {
    read::from_bytes(bytes.as_ref(), format, "source", &Options::default())
}

fn csv(bytes: impl AsRef<[u8]>) -> Table {
    load(bytes, Format::Csv).unwrap().table
}

fn save(table: &Table, format: Format) -> String {
    let mut out = Vec::new();
    write::to_writer(table, format, None, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn grid(table: &Table) -> Vec<Vec<String>> {
    let row = |row| table.columns().iter().map(|column| column.cell(row).text().to_owned()).collect();
    [table.names().map(str::to_owned).collect()].into_iter().chain((0..table.len()).map(row)).collect()
}

/// A folder of public files beside the project, if that is there, and what each should give.
fn public(kind: &str) -> Option<(PathBuf, serde_json::Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data").join(kind);
    let expected = std::fs::read(folder.join("expected.json"))
        .inspect_err(|_| eprintln!("skipped: the public files are not in {}", folder.display()));
    Some((folder, serde_json::from_slice(&expected.ok()?).unwrap()))
}
