//! Reading tables from files as people really save them.

mod delimited;
mod json;
mod layout;

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub use json::from_json;

use crate::{Format, Separator, Table, thousands};

pub const MAX_FILE_BYTES: u64 = 2_000_000_000;
pub const MAX_COLUMNS: usize = 16_384;
pub const MAX_HEADER_LINE: u64 = 1000;
/// Bounds a small file of short rows under a very wide header.
pub const MAX_CELLS: usize = 500_000_000;

/// Guessing is slow, so it sees only this much after the first byte that is not ASCII.
const ENCODING_SAMPLE_BYTES: usize = 256 * 1024;

/// Overrides for what is otherwise worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub separator: Option<Separator>,
    /// A label such as `utf-8` or `windows-1252`.
    pub encoding: Option<String>,
    /// The line that holds the column names, from 1. 0 means that there is none.
    pub header_line: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct Loaded {
    pub table: Table,
    /// The separator, encoding and header line that were used, where the format leaves a choice.
    pub layout: Option<String>,
    /// Anything that was left out or did not fit.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such file")]
    NotFound,
    #[error("{0}")]
    Io(std::io::Error),
    #[error("only {} files can be read; save it as CSV", Format::EXTENSIONS.join(", "))]
    UnknownFormat,
    #[error("it is larger than the limit of {} GB", MAX_FILE_BYTES / 1_000_000_000)]
    TooLarge,
    #[error("it has more than the limit of {} columns or {} cells", thousands(MAX_COLUMNS), thousands(MAX_CELLS))]
    TooManyCells,
    #[error("\"{0}\" is not a known encoding; try utf-8 or windows-1252")]
    UnknownEncoding(String),
    #[error("it is not {0} text; set its encoding, or save it again as CSV UTF-8")]
    NotText(&'static str),
    #[error("it is empty")]
    Empty,
    #[error("it has no line {0} to take column names from, among its first {MAX_HEADER_LINE}")]
    NoHeaderLine(u64),
    #[error("a quote that opens in the row on line {0} is never closed, which would swallow the rows after it")]
    UnclosedQuote(u64),
    #[error("{0}")]
    Csv(#[from] csv::Error),
    #[error("it is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("item {0} is not an object; a JSON table is a list such as [{{\"name\": \"Ada\"}}]")]
    NotAnObject(usize),
    #[error("item {item} has the key \"{key}\" twice")]
    RepeatedKey { item: usize, key: String },
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Error::NotFound,
            _ => Error::Io(error),
        }
    }
}

/// Reads the file at `path`, in the format that its ending names. Its columns remember `origin`.
pub fn from_path(path: &Path, origin: &str, options: &Options) -> Result<Loaded, Error> {
    let size = path.metadata()?.len();
    let format = Format::of(path).ok_or(Error::UnknownFormat)?;
    if size > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    from_bytes(&std::fs::read(path)?, format, origin, options)
}

pub fn from_bytes(bytes: &[u8], format: Format, origin: &str, options: &Options) -> Result<Loaded, Error> {
    let encoding = match &options.encoding {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::UnknownEncoding(label.clone()))?,
        None => guess_encoding(bytes),
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Error::NotText(encoding.name()));
    }
    match format {
        Format::Csv | Format::Tsv => delimited::read(&text, encoding.name(), origin, options),
        Format::Json => Ok(Loaded { table: from_json(&text, origin)?, layout: None, notes: Vec::new() }),
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    if columns > MAX_COLUMNS || rows * columns > MAX_CELLS { Err(Error::TooManyCells) } else { Ok(()) }
}
