//! The one expression language: minijinja, with cells that keep their spelling, names that are
//! checked before any row is rendered, and operators that refuse to guess.

mod bindings;
mod computed;
mod direct;
mod functions;
mod guard;
mod names;
mod pieces;
mod slips;
mod values;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::machinery::{self, CodeGenerator, Instructions};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value};
use serde::Serialize;
use ts_rs::TS;

pub(crate) use bindings::Bindings;
pub(crate) use computed::Computed;
use computed::Evaluator;
use direct::Direct;
pub use functions::{Function, functions};
pub use names::Variable;
pub(crate) use names::{Names, member};
pub(crate) use pieces::Piece;
pub(crate) use values::{rounded, rounded_sum, without_guesses};

/// Bounds one rendering to about this many steps, and 64 times as many bytes.
const FUEL: u64 = 5_000_000;
/// Private-use characters that bracket inserted text, for [`Template::render_parts`].
const INSERTED: [char; 2] = ['\u{10fffc}', '\u{10fffd}'];

static PLAIN: LazyLock<Environment> = LazyLock::new(|| environment(|text| text));
static PARTS: LazyLock<Environment> =
    LazyLock::new(|| environment(|text| format!("{}{text}{}", INSERTED[0], INSERTED[1]).into()));
static DATA: LazyLock<Environment> = LazyLock::new(|| environment(|text| as_data(&text).into()));

/// `text` between markers that it cannot hold itself, since they derive from its hash.
pub(crate) fn as_data(text: &str) -> String {
    let tag = &blake3::hash(text.as_bytes()).to_hex()[..12];
    format!("<data-{tag}>{text}</data-{tag}>")
}

/// `insert` gives the text that goes into the output for a value's own.
fn environment(insert: fn(Cow<str>) -> Cow<str>) -> Environment<'static> {
    let mut env = Environment::new();
    env.set_undefined_behavior(UndefinedBehavior::Strict);
    env.set_debug(false);
    env.set_fuel(Some(FUEL));
    env.set_formatter(move |out, _, value| Ok(out.write_str(&insert(values::display(value)?))?));
    guard::install(&mut env);
    functions::install(&mut env);
    env
}

struct Program<'source> {
    instructions: Instructions<'source>,
    blocks: BTreeMap<&'source str, Instructions<'source>>,
}

self_cell::self_cell! {
    struct Compiled {
        owner: String,
        #[covariant]
        dependent: Program,
    }
}

pub(crate) struct Template {
    compiled: Compiled,
    reads_clock: bool,
    reads_all_rows: bool,
    reads_position: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RenderError {
    #[error("the template does more than the limit of {} steps", rowmill_table::thousands(FUEL as usize))]
    TooMuchWork,
    #[error("{0}")]
    Other(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct PromptPart {
    pub text: String,
    pub inserted: bool,
}

impl From<minijinja::Error> for RenderError {
    fn from(error: minijinja::Error) -> RenderError {
        if error.kind() == ErrorKind::OutOfFuel {
            RenderError::TooMuchWork
        } else {
            RenderError::Other(describe(&error))
        }
    }
}

impl Template {
    /// Compiles `source`, and checks what it names against `names`.
    pub fn new(source: &str, names: &Names) -> Result<Template, String> {
        Template::compile(source, false, names)
    }

    /// An expression on its own, which may have braces around it.
    pub fn formula(source: &str, names: &Names) -> Result<Template, String> {
        // A spreadsheet's formulas start with =.
        let source = source.trim().trim_start_matches('=');
        Template::compile(
            source.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).unwrap_or(source),
            true,
            names,
        )
    }

    fn compile(source: &str, is_formula: bool, names: &Names) -> Result<Template, String> {
        let tokens: Vec<_> =
            machinery::tokenize(source, is_formula, SyntaxConfig::default()).map_while(Result::ok).collect();
        let unread = &source[tokens.last().map_or(0, |(_, span)| span.end_offset as usize)..];
        slips::check_unread(unread)?;
        slips::check(tokens.iter().map(|(token, _)| token), is_formula)?;
        let compiled = Compiled::try_new(functions::expand(source, &tokens), |source| compile(source, is_formula))?;
        let used = names.check(&compiled.borrow_dependent().instructions)?;
        Ok(Template {
            reads_clock: used.contains(&"now"),
            reads_all_rows: used.contains(&"rows") || used.contains(&"numRows"),
            reads_position: used.contains(&"rowIndex"),
            compiled,
        })
    }

    /// For working out a formula's value, or a template's text, row after row.
    pub fn evaluator<'a>(&'a self, bindings: &'a Bindings) -> Evaluator<'a> {
        Evaluator {
            template: self,
            bindings,
            direct: Direct::new(&self.compiled.borrow_dependent().instructions, bindings.main()),
        }
    }

    pub fn source(&self) -> &str {
        self.compiled.borrow_owner()
    }

    /// Whether it renders differently from one run to the next.
    pub fn reads_clock(&self) -> bool {
        self.reads_clock
    }

    pub fn reads_position(&self) -> bool {
        self.reads_position
    }

    pub fn reads_all_rows(&self) -> bool {
        self.reads_all_rows
    }

    /// Renders for one row, or without one for the whole table.
    pub fn render(&self, bindings: &Bindings, row: Option<usize>) -> Result<String, RenderError> {
        Ok(self.run_in(&PLAIN, bindings, row)?.1)
    }

    /// Whether it is plain text, with nothing to fill in.
    pub fn is_fixed(&self) -> bool {
        !["{{", "{%", "{#"].iter().any(|opening| self.source().contains(opening))
    }

    /// As `render`, with each inserted value between data markers.
    pub fn render_marked(&self, bindings: &Bindings, row: Option<usize>) -> Result<String, RenderError> {
        Ok(self.run_in(&DATA, bindings, row)?.1)
    }

    /// As `render`, with the inserted values told apart from the template's own text.
    pub fn render_parts(&self, bindings: &Bindings, row: Option<usize>) -> Result<Vec<PromptPart>, RenderError> {
        let (_, marked) = self.run_in(&PARTS, bindings, row)?;
        let part = |(position, text): (usize, &str)| PromptPart { text: text.to_owned(), inserted: position % 2 == 1 };
        Ok(marked.split(INSERTED).enumerate().map(part).filter(|part| !part.text.is_empty()).collect())
    }

    fn run_in(
        &self,
        env: &Environment,
        bindings: &Bindings,
        row: Option<usize>,
    ) -> Result<(Option<Value>, String), RenderError> {
        let Program { instructions, blocks } = self.compiled.borrow_dependent();
        let mut text = String::new();
        let mut out = machinery::make_string_output(&mut text);
        match machinery::eval(env, instructions, bindings.root(row), blocks, &mut out, AutoEscape::None) {
            Ok((value, _)) => Ok((value, text)),
            Err(error) => Err(error.into()),
        }
    }
}

fn compile(source: &str, is_formula: bool) -> Result<Program<'_>, String> {
    let unreadable = |error| format!("It cannot be read: {}.", describe(&error));
    let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build().map_err(unreadable)?;
    let mut generator = CodeGenerator::new("template", source);
    if is_formula {
        generator.compile_expr(&machinery::parse_expr(source).map_err(unreadable)?);
    } else {
        generator.compile_stmt(&machinery::parse(source, "template", syntax).map_err(unreadable)?);
    }
    let (mut instructions, blocks) = generator.finish();
    guard::rewrite(&mut instructions)?;
    Ok(Program { instructions, blocks })
}

fn describe(error: &minijinja::Error) -> String {
    let cause = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    let cause = match cause.trim_end_matches('.') {
        cause if cause.contains("end of input, expected end of variable block") => "a {{ is not closed with }}",
        cause if cause.contains("end of input, expected end of block") => {
            "a {% is not closed with %}, or a block lacks its end"
        }
        cause => cause,
    };
    error.line().map_or_else(|| cause.to_owned(), |line| format!("{cause} (line {line})"))
}
