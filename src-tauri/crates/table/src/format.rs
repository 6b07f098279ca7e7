use std::path::Path;

use serde::{Deserialize, Serialize};

/// A kind of table file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Json,
}

impl Format {
    pub const EXTENSIONS: [&str; 3] = ["csv", "tsv", "json"];

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "json" => Some(Format::Json),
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
