//! A PDF's text, page by page.

use std::path::Path;

use pdf_extract::{Document, Object, OutputError, PlainTextOutput, output_doc_page};

/// The text, and the pages that have a picture and no words. A page number or a stamp of digits is no word.
pub fn read(path: &Path) -> Result<(String, Vec<u32>), OutputError> {
    let mut document = Document::load(path)?;
    if document.is_encrypted() {
        document.decrypt("")?;
    }
    // The library would take a picture's bytes for drawing instructions.
    for stream in document.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image") {
            stream.set_plain_content(Vec::new());
        }
    }
    let (mut text, mut scanned) = (String::new(), Vec::new());
    for (number, page) in document.get_pages() {
        let start = text.len();
        output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number)?;
        let draws_a_picture = || {
            let content = document.get_and_decode_page_content(page);
            content.is_ok_and(|content| content.operations.iter().any(|step| matches!(&*step.operator, "Do" | "BI")))
        };
        if !text[start..].contains(char::is_alphabetic) && draws_a_picture() {
            scanned.push(number);
        }
        text.push_str("\n\n");
    }
    Ok((crate::tidy(&text), scanned))
}
