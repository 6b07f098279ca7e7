//! Word documents: the body and its notes, with tracked changes accepted.

use std::io::{BufRead, BufReader, Cursor};

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;
use rowmill_table::read::check_unpacked_size;
use zip::ZipArchive;

use crate::{Error, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES};

const NOTES: [&str; 2] = ["word/footnotes.xml", "word/endnotes.xml"];

pub fn text(bytes: &[u8]) -> Result<String, Error> {
    check_unpacked_size(bytes, MAX_UNPACKED_BYTES).map_err(Error::Archive)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut text = String::new();
    read_part(BufReader::new(archive.by_name("word/document.xml").map_err(Error::damaged)?), &mut text)?;
    for name in NOTES {
        if let Ok(part) = archive.by_name(name) {
            read_part(BufReader::new(part), &mut text)?;
        }
    }
    Ok(crate::tidy(&text))
}

fn read_part(xml: impl BufRead, text: &mut String) -> Result<(), Error> {
    let (mut reader, mut buffer, mut skipped) = (quick_xml::Reader::from_reader(xml), Vec::new(), Vec::new());
    let mut in_text = false;
    while text.len() <= MAX_TEXT_BYTES {
        match reader.read_event_into(&mut buffer).map_err(Error::damaged)? {
            Event::Start(tag) => match tag.local_name().into_inner() {
                "t" => in_text = true,
                // Tab stops, text that was moved away, and a second copy for older readers.
                "tabs" | "moveFrom" | "Fallback" => {
                    reader.read_to_end_into(tag.name(), &mut skipped).map_err(Error::damaged)?;
                }
                _ => {}
            },
            Event::End(tag) => match tag.local_name().into_inner() {
                "t" => in_text = false,
                "p" | "tr" => text.push('\n'),
                "tc" => {
                    text.truncate(text.strip_suffix('\n').unwrap_or(text).len());
                    text.push('\t');
                }
                _ => {}
            },
            Event::Empty(tag) => match tag.local_name().into_inner() {
                "p" | "br" | "cr" => text.push('\n'),
                "tab" => text.push('\t'),
                "noBreakHyphen" => text.push('-'),
                _ => {}
            },
            Event::Text(run) if in_text => text.push_str(&run),
            Event::GeneralRef(entity) if in_text => match entity.resolve_char_ref().map_err(Error::damaged)? {
                Some(character) => text.push(character),
                None => text.extend(resolve_predefined_entity(&entity)),
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
    Err(Error::TooMuchText)
}
