//! CSV and its relatives.

use std::io::{self, Read};

use csv::StringRecord;

use super::draft::Draft;
use super::error::QUOTE_CURE;
use super::grid::Grid;
use super::quoting::{Follower, Quotes, escapes_quotes};
use super::text::Text;
use super::{Error, MAX_ROW_BYTES, Options, separator};
use crate::{Cell, Separator, counted};

/// How much of a file the separator is worked out from.
const SAMPLE_BYTES: u64 = 1 << 20;
/// Read after the file's own text. The parser accepts a quote that is never closed, and this row
/// then goes missing with the rest.
const END_MARK: &str = "\u{1f}end\u{1f}";
const DOS_END_MARK: &str = "\u{1a}";

pub(super) fn read(mut text: Text, options: &Options) -> Result<Draft, Error> {
    let sample = text.start(SAMPLE_BYTES)?;
    let (declared, skipped) = separator::declared_separator(&sample).unzip();
    let separator = options.separator.or(declared).or_else(|| separator::guess_separator(&sample));
    let skipped = skipped.unwrap_or(0);
    let (sample, skipped) = (&sample[skipped..], skipped as u64);
    // To set the separator is to have the file split at it, and nothing more done.
    let (is_free, follower) = (options.separator.is_none() && !options.literal_quotes, Follower::new(separator));
    text.padding = (is_free && follower.is_padded(sample)).then_some(follower);
    let escape = (is_free && escapes_quotes(sample, separator)).then_some(b'\\');
    let may_stray = !options.literal_quotes && escape.is_none() && sample.contains('"');
    let quotes = if may_stray { follower.quotes_in(sample) } else { Quotes::default() };
    let quotes_are_text = is_free && quotes.first_stray.is_some() && !quotes.enclose_a_cell;
    let mut input = text.open()?.chain("\n".as_bytes()).chain(END_MARK.as_bytes());
    io::copy(&mut input.by_ref().take(skipped), &mut io::sink())?;

    let line_at = |offset| text.line_at(skipped + offset);
    let mut grid = Grid::new(options, "line", &line_at);
    let mut parser = separator::parser(separator)
        .quoting(!options.literal_quotes && !quotes_are_text)
        .escape(escape)
        .from_reader(input.take(MAX_ROW_BYTES));
    let (mut row, mut offset, mut closed, mut first_suspect) = (StringRecord::new(), 0, false, None);
    let (mut width, mut rejoined) = (0, 0);
    loop {
        let start = parser.position().clone();
        let outcome = parser.read_record(&mut row);
        if parser.get_ref().limit() == 0 {
            return Err(Error::RowTooLong(line_at(start.byte())));
        } else if !outcome? {
            break;
        }
        parser.get_mut().set_limit(MAX_ROW_BYTES);
        (offset, closed) = (start.byte(), row.as_slice() == END_MARK);
        if closed || row.as_slice() == DOS_END_MARK {
            continue;
        }
        if !row.as_slice().bytes().any(|byte| byte == b'\n' || byte == b'\r') {
            // The parser passes over empty lines without a word.
            grid.skip_blanks((parser.position().line() - start.line()).saturating_sub(1) as usize);
        } else if first_suspect.is_none() && holds_other_rows(&row, separator) {
            first_suspect = Some(offset);
        }
        if let Some(whole) =
            separator.filter(|_| is_free && row.len() > width).and_then(|separator| rejoin(&row, separator, width))
        {
            (row, rejoined) = (whole, rejoined + 1);
        }
        width = row.len();
        grid.push(offset, row.iter().map(Cell::Text))?;
    }
    if !closed {
        return Err(Error::UnclosedQuote(line_at(offset)));
    }

    let split = separator.map_or("One column".to_owned(), |separator| format!("Separated by {}", separator.plural()));
    let mut draft = grid.finish(&format!("{split} · {}", text.encoding.name()))?;
    draft.has_decimal_commas |= separator == Some(Separator::Semicolon);
    draft.notes.extend(first_suspect.map(line_at).map(|line| {
        format!("A quote in the row on line {line} encloses lines that look like rows of their own. If they are, {QUOTE_CURE}.")
    }));
    let first_stray = quotes.first_stray.filter(|_| !quotes_are_text && first_suspect.is_none());
    draft.notes.extend(first_stray.map(|at| {
        let line = 1 + sample[..at].matches('\n').count();
        format!("A cell on line {line} goes on after its closing quote, and has lost its quotes. To keep them, turn on Literal quotes.")
    }));
    let liberties = [
        text.padding.map(|_| "Left out the spaces after each separator".to_owned()),
        escape.map(|_| "Read \\\" between quotes as a quote".to_owned()),
        quotes_are_text.then(|| "Read quotes as text, since none encloses a whole cell".to_owned()),
        (rejoined > 0).then(|| format!("Read a separator after a backslash as text, in {}", counted(rejoined, "row"))),
    ];
    draft.notes.extend(liberties.iter().flatten().map(|note| format!("{note}. If that is wrong, set Separator.")));
    Ok(draft)
}

/// The row with `\,` read as a comma, if that makes it `width` cells wide.
fn rejoin(row: &StringRecord, separator: Separator, width: usize) -> Option<StringRecord> {
    let (mut whole, mut start) = (StringRecord::new(), String::new());
    for cell in row {
        match cell.strip_suffix('\\') {
            Some(cut) => start.extend(cut.chars().chain([separator.byte().into()])),
            None => whole.push_field(&(std::mem::take(&mut start) + cell)),
        }
    }
    (whole.len() == width && start.is_empty()).then_some(whole)
}

/// Whether a row of several lines may be several rows, joined by a stray quote that a later quote happened to close.
fn holds_other_rows(row: &StringRecord, separator: Option<Separator>) -> bool {
    let Some(separator) = separator.map(|separator| char::from(separator.byte())) else {
        return row.as_slice().matches('"').count() % 2 == 1;
    };
    let unquoted = row.iter().collect::<Vec<_>>().join(&separator.to_string());
    let lines = unquoted.split(['\r', '\n']).filter(|line| !line.is_empty());
    let widths: Vec<usize> = lines.map(|line| line.split(separator).count()).collect();
    // Sentences put a space after a comma, and tables do not.
    let is_prose = unquoted.matches(&format!("{separator} ")).count() * 2 >= unquoted.matches(separator).count();
    let as_wide = widths.iter().filter(|width| **width >= row.len().max(2)).count();
    !is_prose && as_wide > 1 && as_wide * 2 > widths.len()
}
