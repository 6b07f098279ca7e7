use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

const PDF: &str = "application/pdf";

/// An image or a PDF for the model to look at.
#[derive(Clone)]
pub struct Attachment {
    pub(crate) name: String,
    pub(crate) media_type: &'static str,
    /// An image is one page.
    pub(crate) pages: u32,
    bytes: Arc<[u8]>,
}

impl Attachment {
    /// None unless it is a PNG, JPEG, GIF or WebP. The content decides, because providers refuse an
    /// image whose stated type is wrong, and file names often are.
    pub fn image(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Option<Attachment> {
        let bytes = bytes.into();
        let media_type = match *bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        Some(Attachment { name: name.into(), media_type, pages: 1, bytes })
    }

    /// Providers charge by the page, so the worst case needs their number.
    pub fn pdf(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>, pages: u32) -> Attachment {
        Attachment { name: name.into(), media_type: PDF, pages, bytes: bytes.into() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn is_pdf(&self) -> bool {
        self.media_type == PDF
    }

    pub(crate) fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64())
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {} bytes)", self.name, self.media_type, self.bytes.len())
    }
}
