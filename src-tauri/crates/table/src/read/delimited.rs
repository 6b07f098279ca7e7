//! CSV and its relatives.

use std::io::Read;

use csv::StringRecord;

use super::layout::{self, is_blank, span};
use super::{Error, Loaded, MAX_HEADER_LINE, Options, check_size};
use crate::value::Typing;
use crate::{Cell, Cells, Separator, Table, counted};

/// Read after the file's own text. The parser accepts a quote that is never closed, and this row
/// then goes missing with the rest.
const END_MARK: &str = "\u{1f}end\u{1f}";

pub(super) fn read(text: &str, encoding: &str, origin: &str, options: &Options) -> Result<Loaded, Error> {
    let (declared, text) = layout::declared_separator(text).map_or((None, text), |(sep, rest)| (Some(sep), rest));
    let separator = options.separator.or(declared).or_else(|| layout::guess_separator(text));
    let sample = layout::sample(text, separator);
    if sample.is_empty() {
        return Err(Error::Empty);
    }
    let (first_line, has_header) = match options.header_line {
        Some(line @ ..=MAX_HEADER_LINE) => (line, line > 0),
        Some(line) => return Err(Error::NoHeaderLine(line)),
        None => {
            let start = layout::find_start(&sample);
            (line_at(offset_of(&sample[start.row], text), text), start.is_header)
        }
    };

    let mut grid = Grid { names: (!has_header).then(Vec::new), ..Grid::default() };
    let mut titles = 0;
    let mut closed = false;
    let mut offset = 0;
    let mut in_table = false;
    let mut row = StringRecord::new();
    let input = text.as_bytes().chain("\n".as_bytes()).chain(END_MARK.as_bytes());
    let mut parser = layout::parser(separator).from_reader(input);
    while parser.read_record(&mut row)? {
        closed = row.as_slice() == END_MARK;
        if closed || is_blank(&row) {
            continue;
        }
        offset = offset_of(&row, text);
        in_table = in_table || line_at(offset, text) >= first_line;
        if in_table { grid.push(&row, offset)? } else { titles += 1 }
    }
    if !closed {
        return Err(Error::UnclosedQuote(line_at(offset, text)));
    }
    let names = grid.names.ok_or(Error::NoHeaderLine(first_line))?;

    let split = separator.map_or("One column".to_owned(), |separator| format!("Separated by {}", separator.plural()));
    let header = if has_header { format!("column names on line {first_line}") } else { "no column names".to_owned() };
    let layout = Some(format!("{split} · {encoding} · {header}"));
    let mut notes = Vec::new();
    if titles > 0 {
        notes.push(format!("Left out {} above the table.", counted(titles, "line")));
    }
    if let Some(offset) = grid.first_overflow.filter(|_| has_header) {
        let line = line_at(offset, text);
        notes.push(format!("Line {line} has more cells than there are column names; they are kept in added columns."));
    }
    let names = names.into_iter().chain(std::iter::repeat(String::new()));
    // A separator at the end of each line makes a column with no name and nothing in it.
    let named = names.zip(grid.columns).filter(|(name, cells)| !(name.is_empty() && cells.is_blank())).collect();
    let typing = Typing::Inferred { point_is_usual: separator != Some(Separator::Semicolon) };
    Ok(Loaded { table: Table::from_source(origin, grid.rows, named, typing), layout, notes })
}

/// Where in the text a row starts.
fn offset_of(row: &StringRecord, text: &str) -> usize {
    // The parser's position is where it began to look, before any empty lines.
    let position = row.position().map_or(0, |position| position.byte() as usize);
    text.len() - text.get(position..).unwrap_or("").trim_start_matches(['\r', '\n']).len()
}

/// The line at `offset`, from 1. The parser's own count misses lines that end in a lone `\r`.
fn line_at(offset: usize, text: &str) -> u64 {
    let before = &text[..offset];
    (1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()) as u64
}

#[derive(Default)]
struct Grid {
    /// None until the header row has been seen.
    names: Option<Vec<String>>,
    columns: Vec<Cells>,
    rows: usize,
    first_overflow: Option<usize>,
}

impl Grid {
    fn push(&mut self, row: &StringRecord, offset: usize) -> Result<(), Error> {
        let width = self.columns.len().max(span(row));
        check_size(self.rows + 1, width)?;
        if self.names.is_none() {
            self.names = Some(row.iter().map(|name| name.trim().to_owned()).collect());
            self.columns.resize(width, Cells::default());
            return Ok(());
        }
        while self.columns.len() < width {
            self.first_overflow.get_or_insert(offset);
            self.columns.push(std::iter::repeat_n(Cell::Text(""), self.rows).collect());
        }
        for (position, cells) in self.columns.iter_mut().enumerate() {
            cells.push(Cell::Text(row.get(position).unwrap_or("")));
        }
        self.rows += 1;
        Ok(())
    }
}
