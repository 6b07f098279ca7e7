//! ODS can repeat a cell or a row any number of times, so a few bytes can stand for a vast sheet,
//! which the library would lay out in full.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Error, MAX_SHEET_AREA, MAX_UNPACKED_BYTES};

const CONTENT: &str = "content.xml";

pub(super) fn is_one(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| archive.index_for_name(CONTENT).is_some())
}

/// Refuses sheets that together reach over too many cells, or hold too much text.
pub(super) fn check_area(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    let content = archive.by_name(CONTENT).map_err(Error::damaged)?;
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier_sheets, mut width, mut area, mut row, mut column) = (0, 0, 0, 0, 0);
    let (mut rows, mut copies, mut text_bytes) = (1, 0, 0_u64);
    loop {
        let mut length = 0;
        match reader.read_event_into(&mut buffer).map_err(Error::damaged)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().into_inner() {
                "table" => (earlier_sheets, width, area, row) = (earlier_sheets + area, 0, 0, 0),
                "table-row" => {
                    rows = repeats(&tag, "table:number-rows-repeated");
                    (row, column, copies) = (row + rows, 0, 0);
                }
                "table-cell" | "covered-table-cell" => {
                    let columns = repeats(&tag, "table:number-columns-repeated");
                    (column, copies) = (column + columns, 0);
                    if matches!(tag.try_get_attribute("office:value-type"), Ok(Some(_))) {
                        width = column.max(width);
                        area = row.saturating_mul(width);
                        copies = rows * columns;
                        length = tag.attributes().flatten().map(|it| it.value.len() as u64).max().unwrap_or(0);
                    }
                }
                // A run of spaces.
                "s" => length = repeats(&tag, "text:c"),
                _ => length = 1,
            },
            Event::Text(text) => length = text.len() as u64,
            Event::Eof => return Ok(()),
            _ => {}
        }
        text_bytes = text_bytes.saturating_add(length.saturating_mul(copies));
        if area > MAX_SHEET_AREA as u64 - earlier_sheets {
            return Err(Error::AreaTooLarge);
        } else if text_bytes > MAX_UNPACKED_BYTES {
            return Err(Error::TooLargeUnpacked(MAX_UNPACKED_BYTES));
        }
        buffer.clear();
    }
}

fn repeats(tag: &BytesStart, attribute: &str) -> u64 {
    let count = tag.try_get_attribute(attribute).ok().flatten().and_then(|count| count.value.parse::<u32>().ok());
    count.unwrap_or(1).into()
}
