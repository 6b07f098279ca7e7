//! Images and PDFs that go with a row. A cell names its file by path, or several in a list.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;
use rowmill_llm::Attachment;
use rowmill_table::Cell;

use super::subject::Subject;
use crate::files::{Access, Stamp};

const MAX_FILE_BYTES: i64 = 20_000_000;
/// About what providers count for an image, or for a page of a PDF.
const TOKENS_PER_PAGE: u64 = 1000;

/// A preview needs the digest of every attachment at every edit, and must not read them all each time.
static DIGESTS: LazyLock<Mutex<HashMap<PathBuf, (Stamp, Digest)>>> = LazyLock::new(Mutex::default);

#[derive(Clone, Copy)]
pub struct Digest {
    pub hash: [u8; 32],
    pub tokens: u64,
}

#[derive(Clone)]
pub struct Attachments {
    pub columns: Vec<String>,
    pub access: Access,
}

impl Attachments {
    /// The files that go with `row`, where the workflow may read them.
    pub fn paths(&self, subject: &Subject, row: usize) -> Result<Vec<PathBuf>, String> {
        let columns = self.columns.iter().filter_map(|name| subject.seen.column(name));
        let cells = columns.flat_map(|column| subject.seen_rows(row).map(|row| column.cell(row)));
        let named = cells.flat_map(|cell| match cell {
            Cell::Json(list) => serde_json::from_str(list).unwrap_or_else(|_| vec![list.to_owned()]),
            other => vec![other.text().to_owned()],
        });
        named.filter(|path| !path.trim().is_empty()).map(|path| self.access.readable(path.trim())).collect()
    }
}

pub fn digest(path: &Path) -> Result<Digest, String> {
    let stamp = Stamp::of(path).map_err(|error| unusable(path, &error))?;
    let known = DIGESTS.lock().get(path).filter(|(held, _)| *held == stamp).map(|(_, digest)| *digest);
    known.map_or_else(|| load(path).map(|(_, digest)| digest), Ok)
}

pub fn load(path: &Path) -> Result<(Attachment, Digest), String> {
    let stamp = Stamp::of(path).map_err(|error| unusable(path, &error))?;
    if stamp.bytes > MAX_FILE_BYTES || !path.is_file() {
        return Err(unusable(path, &format!("it is not a file of at most {} MB", MAX_FILE_BYTES / 1_000_000)));
    }
    let bytes = std::fs::read(path).map_err(|error| unusable(path, &error))?;
    let (name, hash) = (path.file_name().unwrap_or_default().to_string_lossy(), blake3::hash(&bytes).into());
    let (attachment, pages) = if bytes.starts_with(b"%PDF") {
        let pages = lopdf::Document::load_metadata_mem(&bytes)
            .map_err(|error| unusable(path, &format!("the PDF is damaged ({error})")))?
            .page_count;
        (Attachment::pdf(name, bytes, pages.max(1)), pages.max(1))
    } else {
        (Attachment::image(name, bytes).ok_or_else(|| unusable(path, &"it is not a PDF, PNG, JPEG, GIF or WebP"))?, 1)
    };
    let digest = Digest { hash, tokens: u64::from(pages) * TOKENS_PER_PAGE };
    DIGESTS.lock().insert(path.to_owned(), (stamp, digest));
    Ok((attachment, digest))
}

fn unusable(path: &Path, cause: &dyn std::fmt::Display) -> String {
    format!("{} cannot be attached: {cause}.", path.display())
}
