//! Reading tables from files as people really save them.

mod archive;
mod delimited;
mod draft;
mod error;
mod footer;
mod grid;
mod header;
mod json;
mod ods;
mod quoting;
mod separator;
mod sheet_cell;
mod text;
mod workbook;
mod xls;

use std::path::{Path, PathBuf};

pub use archive::check_unpacked_size;
use draft::Draft;
pub use error::Error;
pub use json::from_json;
pub use text::decode;
use text::{Source, Text};

use crate::{ColumnType, Format, Locale, Separator, Table};

pub const MAX_FILE_BYTES: u64 = 2_000_000_000;
/// Of a workbook, which is compressed.
pub const MAX_UNPACKED_BYTES: u64 = 1_000_000_000;
pub const MAX_ROW_BYTES: u64 = 20_000_000;
pub const MAX_COLUMNS: usize = 16_384;
pub const MAX_HEADER_LINE: u64 = 1000;
/// Bounds a small file of short rows under a very wide header.
pub const MAX_CELLS: usize = 250_000_000;
/// Of all the sheets of an XLS or ODS file, from each one's first cell to its last.
pub const MAX_SHEET_AREA: usize = 20_000_000;
/// Of lists and objects within one JSON cell.
pub const MAX_NESTING: usize = 100;
const SNIFFED_BYTES: u64 = 1000;

/// Overrides for what is otherwise worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    pub sheet: Option<String>,
    pub separator: Option<Separator>,
    /// A label such as `utf-8` or `windows-1252`.
    pub encoding: Option<String>,
    /// The line that holds the column names, from 1. 0 means that there is none.
    pub header_line: Option<u64>,
    /// How many rows at the end are not part of the table. Without it only a total that adds up is left out.
    pub footer_rows: Option<usize>,
    /// Whether a quote is a character like any other.
    pub literal_quotes: bool,
    pub locale: Option<Locale>,
    /// Columns by name, with the type that each is to have.
    pub types: Vec<(String, ColumnType)>,
}

#[derive(Debug, Clone)]
pub struct Loaded {
    pub table: Table,
    /// The sheet, separator, encoding and header line that were used, where the format leaves a choice.
    pub layout: Option<String>,
    /// Anything that was left out or did not fit.
    pub notes: Vec<String>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
}

/// Reads the file at `path`, in the format that its ending names. Its columns remember `origin`.
pub fn from_path(path: &Path, origin: &str, options: &Options) -> Result<Loaded, Error> {
    Ok(draft_at(path, options)?.finish(origin, options))
}

/// Reads several files as one table, whose last column says which file each row is from.
pub fn from_paths(paths: &[PathBuf], origin: &str, options: &Options) -> Result<Loaded, Error> {
    if paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    let named_draft = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match draft_at(path, options) {
            Ok(draft) => Ok((name, draft)),
            Err(error) => Err(Error::InFile(name, error.into())),
        }
    };
    Ok(Draft::stack(paths.iter().map(named_draft))?.finish(origin, options))
}

pub fn from_bytes(bytes: &[u8], format: Format, origin: &str, options: &Options) -> Result<Loaded, Error> {
    Ok(draft_of(Source::Bytes(bytes), format, options)?.finish(origin, options))
}

fn draft_at(path: &Path, options: &Options) -> Result<Draft, Error> {
    let file = path.metadata()?;
    if !file.is_file() {
        return Err(Error::NotAFile);
    }
    let format = Format::of(path).ok_or(Error::UnknownFormat)?;
    if file.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    draft_of(Source::File(path), format, options)
}

fn draft_of(source: Source, format: Format, options: &Options) -> Result<Draft, Error> {
    let text = || Text::new(source, options.encoding.as_deref());
    // Exports are often misnamed, so what a file starts with counts for more than its ending.
    let start = source.first_bytes()?;
    match format {
        _ if workbook::is_one(&start) => workbook::read(&source.bytes()?, options),
        Format::Json | Format::Jsonl => json::read(&text()?.start(u64::MAX)?, options),
        Format::Csv | Format::Tsv => delimited::read(text()?, options),
        _ if text()?.start(SNIFFED_BYTES).map_err(Error::damaged)?.trim_start().starts_with('<') => Err(Error::Markup),
        Format::Xlsx | Format::Xls | Format::Ods => delimited::read(text()?, options),
    }
}

fn check_size(rows: usize, columns: usize) -> Result<(), Error> {
    if columns > MAX_COLUMNS || rows * columns > MAX_CELLS { Err(Error::TooManyCells) } else { Ok(()) }
}
