use std::io;

use super::{MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_HEADER_LINE, MAX_NESTING, MAX_ROW_BYTES, MAX_SHEET_AREA};
use crate::{Format, thousands};

pub(super) const QUOTE_CURE: &str = "remove the quote, or turn on Literal quotes";

/// Each reads as the end of "… cannot be read: ".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such file")]
    NotFound,
    #[error("it is not a file; to read a folder of documents, use Read a folder")]
    NotAFile,
    #[error("{0}")]
    Io(io::Error),
    #[error("in {0}, {1}")]
    InFile(String, Box<Error>),
    #[error("only {} files can be read; save it as one of those", Format::READABLE.join(", "))]
    UnknownFormat,
    #[error("it is larger than the limit of {} GB", MAX_FILE_BYTES / 1_000_000_000)]
    TooLarge,
    #[error("unpacked, it is larger than the limit of {} MB", thousands((.0 / 1_000_000) as usize))]
    TooLargeUnpacked(u64),
    #[error("it has more than the limit of {} columns or {} cells", thousands(MAX_COLUMNS), thousands(MAX_CELLS))]
    TooManyCells,
    #[error(
        "it reaches over more than the limit of {} cells for XLS and ODS; save it as XLSX",
        thousands(MAX_SHEET_AREA)
    )]
    AreaTooLarge,
    #[error("the row on line {0} is longer than the limit of {mb} MB; a quote in it may never be closed", mb = MAX_ROW_BYTES / 1_000_000)]
    RowTooLong(u64),
    #[error("\"{0}\" is not a known encoding; try utf-8 or windows-1252")]
    UnknownEncoding(String),
    #[error("it is not {0} text; set its encoding, or save it again as CSV UTF-8")]
    NotText(&'static str),
    #[error(
        "it holds NUL characters, so it is not text or it is UTF-16; set its encoding, or save it again as CSV UTF-8"
    )]
    HoldsNul,
    #[error("it is a web page or XML with a workbook's name; open it in a spreadsheet and save it as XLSX")]
    Markup,
    #[error("it is empty")]
    Empty,
    #[error("it has no line {0} to take column names from, among its first {MAX_HEADER_LINE}")]
    NoHeaderLine(u64),
    #[error(
        "a quote that opens in the row on line {0} is never closed, which would swallow the rows after it; {QUOTE_CURE}"
    )]
    UnclosedQuote(u64),
    #[error("it is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("item {0} is not an object; a JSON table is a list such as [{{\"name\": \"Ada\"}}]")]
    NotAnObject(usize),
    #[error("item {item} has the key \"{key}\" twice")]
    RepeatedKey { item: usize, key: String },
    #[error("item {0} is nested deeper than the limit of {MAX_NESTING} levels")]
    TooDeep(usize),
    #[error("it is damaged, has a password, or is not what its name says ({0}); open it and save it again")]
    Damaged(String),
    #[error("it has no sheet \"{wanted}\"; its sheets are {}", .sheets.join(", "))]
    NoSheet { wanted: String, sheets: Vec<String> },
    #[error("the sheet \"{wanted}\" is empty; its sheets are {}", .sheets.join(", "))]
    EmptySheet { wanted: String, sheets: Vec<String> },
}

impl Error {
    pub(super) fn damaged(cause: impl ToString) -> Error {
        Error::Damaged(cause.to_string())
    }

    /// The sheets that could be chosen instead of one that cannot be read.
    pub fn sheets(&self) -> &[String] {
        match self {
            Error::NoSheet { sheets, .. } | Error::EmptySheet { sheets, .. } => sheets,
            Error::InFile(_, error) => error.sheets(),
            _ => &[],
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Error::NotFound,
            // The decoder is a reader, so its own errors arrive wrapped.
            _ => error.downcast().unwrap_or_else(Error::Io),
        }
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        let cause = error.to_string();
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            _ => Error::Damaged(cause),
        }
    }
}
