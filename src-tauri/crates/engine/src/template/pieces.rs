//! A rendering in which inserted values stay apart from the template's own text, so that each can be
//! encoded for where it goes.

use std::sync::LazyLock;

use minijinja::{Environment, Value};

use super::values::{display, to_json};
use super::{Bindings, RenderError, Template, environment};

/// Random, so that no cell can hold it and pass for the template's own text.
static MARK: LazyLock<String> = LazyLock::new(|| format!("\u{10fffb}{}\u{10fffb}", fastrand::u128(..)));

static PIECES: LazyLock<Environment> = LazyLock::new(|| {
    let mut env = environment(|text| text);
    env.set_formatter(|out, _, value| {
        // What a macro or a captured block gives has been through here once already.
        let flat = value.as_str().filter(|text| text.contains(&*MARK)).map(|text| Value::from(flatten(text)));
        let (value, mark) = (flat.as_ref().unwrap_or(value), &*MARK);
        Ok(write!(out, "{mark}{}{mark}{}{mark}", display(value)?, to_json(value)?)?)
    });
    env
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Own(String),
    /// A value as it reads in a text, and as one JSON value.
    Inserted {
        text: String,
        json: String,
    },
}

impl Piece {
    pub fn text(&self) -> &str {
        let (Piece::Own(text) | Piece::Inserted { text, .. }) = self;
        text
    }
}

impl Template {
    pub fn render_pieces(&self, bindings: &Bindings, row: Option<usize>) -> Result<Vec<Piece>, RenderError> {
        Ok(split(&self.run_in(&PIECES, bindings, row)?.1))
    }
}

fn split(marked: &str) -> Vec<Piece> {
    let (mut parts, mut pieces) = (marked.split(&*MARK).map(str::to_owned), Vec::new());
    while let Some(own) = parts.next() {
        pieces.extend((!own.is_empty()).then_some(Piece::Own(own)));
        pieces.extend(parts.next().zip(parts.next()).map(|(text, json)| Piece::Inserted { text, json }));
    }
    pieces
}

fn flatten(marked: &str) -> String {
    split(marked).iter().map(Piece::text).collect()
}
