//! Some files put spaces after each separator, as in `id, name, "Smith, J"`. They are layout and not
//! part of a cell, and they would hide the quote that follows them from the parser.

use crate::Separator;

const SAMPLE_LINES: usize = 100;

/// Follows a file a character at a time, and knows which are padding.
#[derive(Clone, Copy)]
pub(super) struct Padding {
    separator: char,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    LineStart,
    AfterSeparator,
    Plain,
    Quoted,
    /// After a quote that closes the cell, unless another follows.
    Closing,
}

impl Padding {
    /// Some where `sample` has padding, and no separator that plain text follows at once.
    pub fn of(sample: &str, separator: Separator) -> Option<Padding> {
        let start = Padding { separator: separator.byte().into(), place: Place::LineStart };
        let (mut padding, mut is_padded, mut previous) = (start, false, ' ');
        for character in sample.split_inclusive(['\r', '\n']).take(SAMPLE_LINES).flat_map(str::chars) {
            let follows_separator = padding.place == Place::AfterSeparator && previous == start.separator;
            is_padded |= !padding.keeps(character);
            if follows_separator && padding.place == Place::Plain {
                return None;
            }
            previous = character;
        }
        is_padded.then_some(start)
    }

    pub fn keeps(&mut self, character: char) -> bool {
        self.place = match (self.place, character) {
            (Place::AfterSeparator, ' ') => return false,
            (Place::Quoted, '"') => Place::Closing,
            (Place::Quoted, _) | (Place::LineStart | Place::AfterSeparator | Place::Closing, '"') => Place::Quoted,
            (_, '\r' | '\n') => Place::LineStart,
            _ if character == self.separator => Place::AfterSeparator,
            _ => Place::Plain,
        };
        true
    }
}
