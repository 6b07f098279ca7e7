//! The text of documents: plain text, Markdown, HTML, DOCX and PDF.

mod docx;
mod html;
mod pdf;
mod pdf_pages;

use std::path::Path;

pub use html::html_to_text;
pub use pdf::serve_if_asked;
use rowmill_table::read;

pub const MAX_FILE_BYTES: u64 = 200_000_000;
/// Of a Word document, which is compressed.
pub const MAX_UNPACKED_BYTES: u64 = 500_000_000;
pub const MAX_TEXT_BYTES: usize = 50_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DocumentKind {
    Text,
    Markdown,
    Html,
    Docx,
    Pdf,
    Image,
}

impl DocumentKind {
    /// The kind that a file's ending names.
    pub fn of(path: &Path) -> Option<DocumentKind> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" | "log" => Some(DocumentKind::Text),
            "md" | "markdown" => Some(DocumentKind::Markdown),
            "html" | "htm" => Some(DocumentKind::Html),
            "docx" => Some(DocumentKind::Docx),
            "pdf" => Some(DocumentKind::Pdf),
            "png" | "jpg" | "jpeg" | "gif" | "webp" => Some(DocumentKind::Image),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            DocumentKind::Text => "text",
            DocumentKind::Markdown => "markdown",
            DocumentKind::Html => "html",
            DocumentKind::Docx => "docx",
            DocumentKind::Pdf => "pdf",
            DocumentKind::Image => "image",
        }
    }

    /// Whether a model can be shown the file itself.
    pub fn is_attachable(self) -> bool {
        matches!(self, DocumentKind::Pdf | DocumentKind::Image)
    }
}

/// Each reads as the end of "… cannot be read: ".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is larger than the limit of {} MB", MAX_FILE_BYTES / 1_000_000)]
    TooLarge,
    #[error("it has more than the limit of {} MB of text", MAX_TEXT_BYTES / 1_000_000)]
    TooMuchText,
    #[error("it is not text in any known encoding; save it again as UTF-8")]
    NotText,
    #[error("{0}")]
    Archive(read::Error),
    #[error("it is damaged or has a password ({0}); open it and save it again")]
    Damaged(String),
    #[error("it took longer than the limit of {} seconds; print it to a new PDF", pdf::TIME_LIMIT.as_secs())]
    TooSlow,
}

impl Error {
    fn damaged(cause: impl ToString) -> Error {
        Error::Damaged(cause.to_string())
    }
}

/// What a document says.
#[derive(Debug, Default)]
pub struct Text {
    /// None where it is only pictures, as an image or a scan is.
    pub words: Option<String>,
    /// The pages of a PDF, from 1, that have a picture and no text.
    pub scanned_pages: Vec<u32>,
}

pub fn text_of(path: &Path, kind: DocumentKind) -> Result<Text, Error> {
    if path.metadata()?.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    let decoded = || read::decode(&std::fs::read(path)?).map_err(|_| Error::NotText);
    let (text, scanned_pages) = match kind {
        DocumentKind::Image => return Ok(Text::default()),
        DocumentKind::Text | DocumentKind::Markdown => (decoded()?, Vec::new()),
        DocumentKind::Html => (html_to_text(&decoded()?), Vec::new()),
        DocumentKind::Docx => (docx::text(&std::fs::read(path)?)?, Vec::new()),
        DocumentKind::Pdf => pdf::text(path)?,
    };
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::TooMuchText);
    }
    let may_be_pictures = matches!(kind, DocumentKind::Pdf | DocumentKind::Docx);
    Ok(Text { words: Some(text).filter(|text| !(may_be_pictures && text.trim().is_empty())), scanned_pages })
}

/// `text` with no spaces at the ends of its lines, and never two blank lines together.
fn tidy(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.join("\n")
}
