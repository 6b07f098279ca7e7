//! ODS can repeat a cell or a row any number of times, so a few bytes can stand for a vast sheet,
//! which the library would lay out in full.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Error, MAX_ODS_CELLS};

/// Refuses sheets that together reach over too many cells. Anything that is not ODS passes.
pub(super) fn check_area(bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let Ok(content) = archive.by_name("content.xml") else { return Ok(()) };
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier_sheets, mut width, mut area, mut row, mut column) = (0, 0, 0, 0, 0);
    loop {
        match reader.read_event_into(&mut buffer).map_err(Error::damaged)? {
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().into_inner() {
                "table" => (earlier_sheets, width, area, row) = (earlier_sheets + area, 0, 0, 0),
                "table-row" => (row, column) = (row + repeats(&tag, "table:number-rows-repeated"), 0),
                "table-cell" | "covered-table-cell" => {
                    column += repeats(&tag, "table:number-columns-repeated");
                    if matches!(tag.try_get_attribute("office:value-type"), Ok(Some(_))) {
                        width = column.max(width);
                        area = row.saturating_mul(width);
                    }
                }
                _ => {}
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
        if area > MAX_ODS_CELLS as u64 - earlier_sheets {
            return Err(Error::OdsTooLarge);
        }
        buffer.clear();
    }
}

fn repeats(tag: &BytesStart, attribute: &str) -> u64 {
    let count = tag.try_get_attribute(attribute).ok().flatten().and_then(|count| count.value.parse::<u32>().ok());
    count.unwrap_or(1).into()
}
