//! Printing. A reader that has gone, as `head` does, is no fault of ours.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use rowmill_engine::table::{Format, Table, write};
use rowmill_engine::{Price, Usd};
use serde::Serialize;

pub fn line(text: impl Display) {
    writeln!(io::stdout(), "{}", inert(&text)).ok();
}

pub fn message(text: impl Display) {
    writeln!(io::stderr(), "{}", inert(&text)).ok();
}

/// A message may quote a file or a model, whose control codes must not reach the terminal.
fn inert(text: &impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

pub fn json(value: &impl Serialize) {
    writeln!(io::stdout(), "{}", serde_json::to_string(value).expect("reports are plain data")).ok();
}

/// Text that is JSON already.
pub fn document(text: &str) {
    io::stdout().write_all(text.as_bytes()).ok();
}

pub fn table(table: &Table, json: bool) {
    write::to_writer(table, if json { Format::Json } else { Format::Csv }, None, BufWriter::new(io::stdout().lock()))
        .ok();
}

/// Lines whose cells are padded to line up.
pub fn aligned<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    let rows: Vec<_> = [heading.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        line(cells.join("  ").trim_end());
    }
}

pub fn cost(cost: Option<Usd>) -> String {
    cost.map_or("cost unknown".to_owned(), |cost| cost.to_string())
}

pub fn price(price: Option<Price>) -> String {
    price.map_or("unknown".to_owned(), |price| {
        format!("${} in, ${} out", f64::from(price.input), f64::from(price.output))
    })
}
