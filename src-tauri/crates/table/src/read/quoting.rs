//! Ways of quoting that the parser would misread without a word, found by following a file's characters.

use crate::Separator;

const PADDING_LINES: usize = 100;

/// Where in a row the file has got to.
#[derive(Clone, Copy)]
pub(super) struct Follower {
    separator: Option<char>,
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

/// How the cells that start with a quote go on.
#[derive(Default)]
pub(super) struct Quotes {
    pub enclose_a_cell: bool,
    /// Where text first follows a closing quote, as in `"Fine" he said`.
    pub first_stray: Option<usize>,
}

impl Follower {
    pub fn new(separator: Option<Separator>) -> Follower {
        Follower { separator: separator.map(|separator| separator.byte().into()), place: Place::LineStart }
    }

    /// Moves past `character`. Returns false for padding, which is a space after a separator.
    pub fn keeps(&mut self, character: char) -> bool {
        self.place = match (self.place, character) {
            (Place::AfterSeparator, ' ') => return false,
            (Place::Quoted, '"') => Place::Closing,
            (Place::Quoted, _) | (Place::LineStart | Place::AfterSeparator | Place::Closing, '"') => Place::Quoted,
            (Place::Closing, ' ') => Place::Closing,
            (_, '\r' | '\n') => Place::LineStart,
            _ if Some(character) == self.separator => Place::AfterSeparator,
            _ => Place::Plain,
        };
        true
    }

    /// Whether `sample` is laid out as `id, name, "Smith, J"` is, with no separator that plain text follows at once.
    pub fn is_padded(mut self, sample: &str) -> bool {
        let (mut is_padded, mut previous) = (false, None);
        for character in sample.split_inclusive(['\r', '\n']).take(PADDING_LINES).flat_map(str::chars) {
            let follows_separator = self.place == Place::AfterSeparator && previous == self.separator;
            is_padded |= !self.keeps(character);
            if follows_separator && self.place == Place::Plain {
                return false;
            }
            previous = Some(character);
        }
        is_padded
    }

    pub fn quotes_in(mut self, sample: &str) -> Quotes {
        let mut quotes = Quotes::default();
        for (at, character) in sample.char_indices().chain([(sample.len(), '\n')]) {
            let before = self.place;
            self.keeps(character);
            match (before, self.place) {
                (Place::Closing, Place::Plain) => quotes.first_stray = quotes.first_stray.or(Some(at)),
                (Place::Closing, Place::LineStart | Place::AfterSeparator) => quotes.enclose_a_cell = true,
                _ => {}
            }
        }
        quotes
    }
}

/// Whether quotes within a cell are written `\"`, as databases export them. In other files a quote after a
/// backslash is doubled, or ends its cell.
pub(super) fn escapes_quotes(sample: &str, separator: Option<Separator>) -> bool {
    let ends = ['"', '\r', '\n', separator.map_or(0, Separator::byte).into()];
    sample.split("\\\"").skip(1).any(|after| after.starts_with(|next| !ends.contains(&next)))
}
