use std::path::Path;

use serde::{Deserialize, Serialize};

/// A kind of table file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Json,
    Jsonl,
    Xlsx,
    Xls,
    Ods,
}

impl Format {
    pub const READABLE: [&str; 10] = ["xlsx", "xlsm", "xls", "ods", "csv", "tsv", "txt", "json", "jsonl", "ndjson"];
    pub const WRITABLE: [&str; 5] = ["xlsx", "csv", "tsv", "json", "jsonl"];

    /// As `of`, among the formats that can be written.
    pub fn to_write(path: &Path) -> Option<Format> {
        let ending = path.extension()?;
        Format::of(path).filter(|_| Format::WRITABLE.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" | "txt" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "json" => Some(Format::Json),
            "jsonl" | "ndjson" => Some(Format::Jsonl),
            "xlsx" | "xlsm" => Some(Format::Xlsx),
            "xls" => Some(Format::Xls),
            "ods" => Some(Format::Ods),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub enum Separator {
    #[serde(rename = ",")]
    #[schemars(title = "Comma")]
    Comma,
    #[serde(rename = ";")]
    #[schemars(title = "Semicolon")]
    Semicolon,
    #[serde(rename = "\t")]
    #[schemars(title = "Tab")]
    Tab,
    #[serde(rename = "|")]
    #[schemars(title = "Bar")]
    Bar,
}

impl Separator {
    /// From the least to the most telling: a comma is the likeliest to turn up inside text.
    pub(crate) const ALL: [Separator; 4] = [Separator::Comma, Separator::Bar, Separator::Semicolon, Separator::Tab];

    pub(crate) fn byte(self) -> u8 {
        match self {
            Separator::Comma => b',',
            Separator::Semicolon => b';',
            Separator::Tab => b'\t',
            Separator::Bar => b'|',
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Separator::Comma => "commas",
            Separator::Semicolon => "semicolons",
            Separator::Tab => "tabs",
            Separator::Bar => "bars",
        }
    }
}
