//! XLS stores a text once however many cells show it, and the library makes a copy for each of them.
//! So a small file can stand for a vast amount of text.

use std::io::{Cursor, Read};

use super::{Error, MAX_UNPACKED_BYTES};

/// The kinds of record that matter here, from [MS-XLS] 2.3.
const BEGIN: usize = 0x809;
const END: usize = 0x0A;
const SHEET: usize = 0x85;
const SHARED_TEXTS: usize = 0xFC;
const CONTINUE: usize = 0x3C;
const SHARED_TEXT_CELL: usize = 0xFD;

/// Refuses sheets that together hold too much. What cannot be made out is left for the library to refuse.
pub(super) fn check_unpacked_size(bytes: &[u8]) -> Result<(), Error> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(Error::damaged)?;
    let mut book = Vec::new();
    if let Ok(mut stream) = file.open_stream("Workbook").or_else(|_| file.open_stream("Book")) {
        stream.read_to_end(&mut book).map_err(Error::damaged)?;
    }
    let mut texts = part(&book).skip_while(|(kind, _)| *kind != SHARED_TEXTS);
    let first = texts.next().and_then(|(_, data)| data.get(8..)).unwrap_or_default();
    let mut texts = Texts { data: first, later: texts.take_while(|(kind, _)| *kind == CONTINUE).map(|(_, data)| data) };
    let lengths = Vec::from_iter(std::iter::from_fn(|| texts.next_length()));

    let sheets =
        part(&book).filter(|(kind, _)| *kind == SHEET).filter_map(|(_, data)| book.get(number(data.get(..4)?)..));
    let mut total = 0;
    for (kind, data) in sheets.flat_map(part) {
        let text = data.get(6..10).filter(|_| kind == SHARED_TEXT_CELL).and_then(|index| lengths.get(number(index)));
        total += (4 + data.len() + text.unwrap_or(&0)) as u64;
        if total > MAX_UNPACKED_BYTES {
            return Err(Error::TooLargeUnpacked(MAX_UNPACKED_BYTES));
        }
    }
    Ok(())
}

fn number(bytes: &[u8]) -> usize {
    bytes.iter().rfold(0, |number, byte| number << 8 | usize::from(*byte))
}

/// The records of the part that starts here, such as a sheet with the charts inside it.
fn part(mut bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let (head, rest) = bytes.split_at_checked(4)?;
        let (kind, data) = (number(&head[..2]), rest.get(..number(&head[2..]))?);
        bytes = &rest[data.len()..];
        depth += i32::from(kind == BEGIN) - i32::from(kind == END);
        (kind != END || depth > 0).then_some((kind, data))
    })
}

/// The shared texts, which run on from one record into `later` ones.
struct Texts<'a, L> {
    data: &'a [u8],
    later: L,
}

impl<'a, L: Iterator<Item = &'a [u8]>> Texts<'a, L> {
    /// How many bytes the next text takes in the file ([MS-XLS] 2.5.293).
    fn next_length(&mut self) -> Option<usize> {
        while self.data.is_empty() {
            self.data = self.later.next()?;
        }
        let (mut characters, mut flags) = (self.take(2)?, self.take(1)?);
        let formatting = if flags & 8 == 0 { 0 } else { self.take(2)? * 4 };
        let mut extra = formatting + if flags & 4 == 0 { 0 } else { self.take(4)? };
        let mut length = 0;
        while characters > 0 {
            let width = 1 + (flags & 1);
            let here = characters.min(self.data.len() / width);
            (characters, length, self.data) = (characters - here, length + here * width, &self.data[here * width..]);
            if characters > 0 {
                self.data = self.later.next()?;
                flags = self.take(1)?;
            }
        }
        while extra > self.data.len() {
            (extra, self.data) = (extra - self.data.len(), self.later.next()?);
        }
        self.data = &self.data[extra..];
        Some(length)
    }

    fn take(&mut self, bytes: usize) -> Option<usize> {
        self.data.split_off(..bytes).map(number)
    }
}
